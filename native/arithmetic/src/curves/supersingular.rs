//! The constants of the three binary curves.

use super::binary_curve::BinaryCurve;
use crate::{
    Curve,
    kernels::carryless::dispatch::run_on_best,
    pairing::{
        Miller,
        eta_t_loop::{Factor, Loops, MillerLoops},
    },
    tower::gf4::Gf4,
};

macro_rules! words {
    ($count:literal) => {
        type Words<W: Copy + Send + Sync> = [W; $count];
        const ZERO: [u128; $count] = [0; $count];
        const ONE: [u128; $count] = {
            let mut one = Self::ZERO;
            one[0] = 1;
            one
        };

        #[inline(always)]
        fn filled<W: Copy + Send + Sync>(word: W) -> [W; $count] {
            [word; $count]
        }
    };
}

/// The curve `ss1223`.
#[derive(Clone, Copy)]
pub struct Ss1223;

impl BinaryCurve for Ss1223 {
    const CURVE: Curve = Curve::Ss1223;
    const M: usize = 1223;
    const TAPS: &'static [usize] = &[255];
    const B: bool = false;
    const COFACTOR: u32 = 5;
    const GENERATOR: &'static str = "\
        04ee99e312da14a00b3f6929d933b05391109554e0e7eea471461a7a0933b43eecd9522c593ae2652e0c8b\
        61015dc98efab14e91e79215c82d60d53a422dae63b28fb05847bdb24bc8daa12ae092ad39cf65f9637f50b4\
        1f154741bcf5c781e36f7487a8548fbea36613f86501f3ee296f3de36e671760e368b4e4a6364e555899dfaf\
        be8237f2004f802f44bc6f6dcb566b79cf7ed18fb62c";
    words!(10);
}

/// The curve `ss283`.
#[derive(Clone, Copy)]
pub struct Ss283;

impl BinaryCurve for Ss283 {
    const CURVE: Curve = Curve::Ss283;
    const M: usize = 283;
    const TAPS: &'static [usize] = &[12, 7, 5];
    const B: bool = true;
    const COFACTOR: u32 = 1;
    const GENERATOR: &'static str =
        "05f3d0cb7acff74d962898a607953d4a293bcabb2eda828c0f985693b60a1227fafdb700";
    words!(3);
}

/// The curve `ss163`.
#[derive(Clone, Copy)]
pub struct Ss163;

impl BinaryCurve for Ss163 {
    const CURVE: Curve = Curve::Ss163;
    const M: usize = 163;
    const TAPS: &'static [usize] = &[7, 6, 3];
    const B: bool = true;
    const COFACTOR: u32 = 1;
    const GENERATOR: &'static str = "05f232d9ad998ea60bc564671d15b562d8cdcbefcc";
    words!(2);
}

macro_rules! miller_loops {
    ($($curve:ty),+) => {$(
        impl MillerLoops for $curve {
            #[inline(never)]
            fn miller_loops(products: &[Vec<Factor<'_, Self>>]) -> Vec<Miller<Gf4<Self>>> {
                run_on_best(Loops(products))
            }
        }
    )+};
}
miller_loops!(Ss1223, Ss283, Ss163);
