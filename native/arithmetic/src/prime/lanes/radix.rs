//! How each curve's field is cut into digits.

use std::sync::LazyLock;

use super::{
    Four,
    columns::Complex,
    vector::{Array, Vector},
};
use crate::pairing::{Factors, Gt, Miller};
use crate::prime::{
    Affine, Ate, Bls12_381, Bn254, Bn254a, G2, PrimeCurve, blst_tower,
    bn::BnCurve,
    constants::Constants,
    fp12::Fp12,
    limbs::{Limbs, minus_inverse},
    lines::Lines,
};

/// An element is an even number of signed digits, each from -2^(BITS - 1) up to 2^(BITS - 1),
/// exclusive, in Montgomery form with R = 2^(BITS × digits). It lies between -2p and 3p, but no more
/// reduced than that. The sizes leave room in three places:
///
/// - Karatsuba's method on four levels adds up 16 digits, which still fit 32 signed bits.
/// - A column of 64 signed bits holds 36 products' worth on BLS12-381, and 204 on a BN curve.
///   A square in Fp12, the worst case, needs 34 and 146.
/// - R exceeds 2,500p, so that reducing any of those sums leaves under p/4 besides the
///   multiples of p that the reduction adds, which come to between -p/2 and 3p/2.
pub trait Radix: PrimeCurve<Fp: AsRef<[u64]> + AsMut<[u64]>> {
    const BITS: i64;
    type Digits: Array<Vector>;
    /// Twice as many.
    type Columns: Array<Vector>;
    type ComplexColumns: Array<Complex>;
    const MINUS_BETA: u64;
    const XI_0: u64;
    const MODULUS_WORDS: &'static [u64];
    const MODULUS: &'static Self::Digits;
    /// -1/p modulo 2^BITS, as a signed digit.
    const MINUS_INVERSE: i64 = minus_inverse(Self::MODULUS_WORDS[0]).cast_signed()
        << (64 - Self::BITS)
        >> (64 - Self::BITS);
    /// p times that, whose lowest digit is -1, without that digit.
    const FRIENDLY: &'static Self::Digits;
    const ZERO: Self::Digits;
    const ONE: Self::Digits;

    fn constants_in_lanes() -> &'static Constants<Four<Self>>;
    // Each curve has its own copy of the entry points, so that they are compiled in this crate.
    fn prepare(points: &[Affine<G2<Self>>]) -> Option<Vec<Option<Lines<Self>>>>;
    fn miller_loops(products: &[Factors<'_, Ate<Self>>]) -> Option<Vec<Miller<Fp12<Self::Fp>>>>;
    fn final_exponentiations(values: &[Miller<Fp12<Self::Fp>>]) -> Option<Vec<Gt<Fp12<Self::Fp>>>>;
}

macro_rules! radix {
    ($curve:ty: $count:literal digits of $bits:literal bits, $modulus:expr, $minus_beta:expr, $xi_0:expr) => {
        impl Radix for $curve {
            const BITS: i64 = $bits;
            type Digits = [Vector; $count];
            type Columns = [Vector; 2 * $count];
            type ComplexColumns = [Complex; 2 * $count];
            const MINUS_BETA: u64 = $minus_beta;
            const XI_0: u64 = $xi_0;
            const MODULUS_WORDS: &'static [u64] = &$modulus.0;
            const MODULUS: &'static Self::Digits = &signed(digits($modulus, $bits), $bits);
            const FRIENDLY: &'static Self::Digits =
                &signed(friendly(digits($modulus, $bits), Self::MINUS_INVERSE, $bits), $bits);
            const ZERO: Self::Digits = [Vector::ZERO; $count];
            const ONE: Self::Digits =
                signed(digits($modulus.reduce_power_of_two($count * $bits), $bits), $bits);

            fn constants_in_lanes() -> &'static Constants<Four<Self>> {
                static CONSTANTS: LazyLock<Constants<Four<$curve>>> = LazyLock::new(Constants::derive);
                &CONSTANTS
            }

            #[inline(never)]
            fn prepare(points: &[Affine<G2<Self>>]) -> Option<Vec<Option<Lines<Self>>>> {
                super::prepare(points)
            }

            #[inline(never)]
            fn miller_loops(products: &[Factors<'_, Ate<Self>>]) -> Option<Vec<Miller<Fp12<Self::Fp>>>> {
                super::miller_loops(products)
            }

            #[inline(never)]
            fn final_exponentiations(values: &[Miller<Fp12<Self::Fp>>]) -> Option<Vec<Gt<Fp12<Self::Fp>>>> {
                super::final_exponentiations::<Self>(values)
            }
        }
    };
    (bn $curve:ty) => {
        radix!($curve: 10 digits of 27 bits, <$curve as BnCurve>::MODULUS,
            <$curve as BnCurve>::MINUS_BETA, <$curve as BnCurve>::XI_0);
    };
}
radix!(Bls12_381: 14 digits of 28 bits, blst_tower::MODULUS, 1, 1);
radix!(bn Bn254);
radix!(bn Bn254a);

const fn digits<const WORDS: usize, const N: usize>(number: Limbs<WORDS>, bits: usize) -> [i64; N] {
    let (mut digits, mut i) = ([0; N], 0);
    while i < N {
        let (word, shift) = (i * bits / 64, i * bits % 64);
        let above = if word + 1 < WORDS { number.0[word + 1] as u128 } else { 0 };
        digits[i] = ((above << 64 | number.0[word] as u128) >> shift) as i64 & ((1 << bits) - 1);
        i += 1;
    }
    digits
}

/// (p × factor + 1)/2^bits, with its carries not yet made.
const fn friendly<const N: usize>(p: [i64; N], factor: i64, bits: usize) -> [i64; N] {
    let (mut columns, mut i) = ([0; N], 1);
    while i < N {
        columns[i - 1] = p[i] * factor;
        i += 1;
    }
    columns[0] += (p[0] * factor + 1) >> bits;
    columns
}

/// Makes the carries that leave signed digits, the same in every lane.
const fn signed<const N: usize>(columns: [i64; N], bits: usize) -> [Vector; N] {
    let (mut digits, mut carry, mut i) = ([Vector::ZERO; N], 0, 0);
    while i < N {
        let column = columns[i] + carry;
        carry = (column + (1 << (bits - 1))) >> bits;
        digits[i] = Vector::splat(column - (carry << bits));
        i += 1;
    }
    digits
}
