//! The η_T pairing on the supersingular curves y² + y = x³ + x + b over GF(2^m), m = 3 mod 4.

mod curves;
mod extension;
mod gf;
mod kernel;
mod miller;
mod point;
mod word;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::marker::PhantomData;

pub use curves::{Ss163, Ss283, Ss1223};
use num_bigint::BigUint;
pub use point::Affine;

use self::extension::Gf4;
use crate::{
    Curve,
    abelian::{Abelian, signed_digits},
    field::{Field, invert_all},
    pairing::{Checked, Extension, Factors, Gt, Miller, PairingCurve},
};

/// A curve with 2^m + 2^((m + 1)/2) + 1 points.
pub trait BinaryCurve: Copy + Send + Sync + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// The field's degree m.
    const M: usize;
    /// The field's modulus is z^m + 1 + the sum of z^tap. No tap exceeds m/2.
    const TAPS: &'static [usize];
    /// The constant term b.
    const B: bool;
    /// The number of points over r.
    const COFACTOR: u32;
    /// The generator's x, in hex. Its y is the even one.
    const GENERATOR: &'static str;
    /// An array of as many 128-bit words as an element needs.
    type Words<W: Copy + Send + Sync>: Copy + Send + Sync + AsRef<[W]> + AsMut<[W]>;
    /// Those words, all zero.
    const ZERO: Self::Words<u128>;
    /// The words of the element 1.
    const ONE: Self::Words<u128>;

    /// Those words, all the same.
    fn filled<W: Copy + Send + Sync>(word: W) -> Self::Words<W>;
}

/// The η_T pairing on the curve `C`.
pub struct EtaT<C>(PhantomData<C>);

impl<C: BinaryCurve> PairingCurve for EtaT<C> {
    const CURVE: Curve = C::CURVE;
    type G1 = Affine<C>;
    type G2 = Affine<C>;
    type Prepared = Checked<Affine<C>>;
    type Target = Gf4<C>;

    fn order() -> BigUint {
        let power = |exponent: usize| BigUint::from(1u8) << exponent;
        (power(C::M) + power(C::M.div_ceil(2)) + 1u8) / C::COFACTOR
    }

    fn prepare(points: &[Affine<C>]) -> Vec<Option<Self::Prepared>> {
        Checked::all(points)
    }

    fn miller_loops(products: &[Factors<'_, Self>]) -> Vec<Miller<Gf4<C>>> {
        word::run_on_best(miller::Loops(products))
    }

    /// The power (q² - 1)(q + 1 - 2^((m + 1)/2)), where q = 2^m.
    fn final_exponentiations(values: &[Miller<Gf4<C>>]) -> Vec<Gt<Gf4<C>>> {
        let mut inverses: Vec<_> = values.iter().map(|f| f.0).collect();
        invert_all(&mut inverses);
        let hard_part = |(f, inverse): (&Miller<Gf4<C>>, Gf4<C>)| {
            let f = f.0.conjugate() * inverse;
            Gt(f * f.frobenius() * f.square_times(C::M.div_ceil(2)).conjugate())
        };
        values.iter().zip(inverses).map(hard_part).collect()
    }

    fn in_gt(element: &Gf4<C>) -> bool {
        // Negative digits invert by conjugating, which the first condition justifies.
        (*element * element.conjugate()).equals(&Gf4::ONE).reveal()
            && Gt(*element).times(&signed_digits(&Self::order(), 5)).is_identity().reveal()
    }

    fn to_tate(value: &Gt<Gf4<C>>) -> Gt<Gf4<C>> {
        Gt(value.0.conjugate().frobenius())
    }

    fn to_textbook(values: &[Gt<Gf4<C>>]) -> Vec<Gt<Gf4<C>>> {
        values.to_vec()
    }

    fn from_textbook(value: &Gt<Gf4<C>>) -> Gt<Gf4<C>> {
        *value
    }
}
