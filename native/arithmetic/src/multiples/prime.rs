//! Multiples on the prime curves, on whichever kernel suits the batch.

use num_bigint::BigUint;

use super::{
    multiplier::{LARGEST, Multiplier},
    multiply::{Endomorphism, FIXED_BASE_BYTES, FixedBase, Multiply},
    prime_lanes::on_lanes,
    windows::{self, Comb, PointLanes},
};
use crate::list_curves;
use crate::prime::{Affine, Family, G1, G2, PrimeCurve, Projective, Tower};

/// The scalar μ = p² mod r, by which the map (x, y) → (ωx, -y) multiplies G1 and G2.
fn eigenvalue<C: PrimeCurve>() -> BigUint {
    C::Fp::modulus().pow(2) % &C::constants().order
}

/// On a BLS12 curve μ is t², just above the root of r, so a division halves the scalar. On a BN
/// curve μ is much larger, and the scalar stays whole.
fn multiplier<C: PrimeCurve>(scalar: &[u8]) -> Multiplier {
    match C::FAMILY {
        Family::Bls12 => Multiplier::split(scalar, u128::from(C::T).pow(2)),
        Family::Bn => Multiplier::whole(scalar, C::constants().order.bits() as usize),
    }
}

fn fixed_base<V: PointLanes>(point: &V::Point, longest: &Multiplier) -> FixedBase<V::Point> {
    // No multiplier has more than 64 windows.
    const { assert!(64 * LARGEST * size_of::<V>() <= FIXED_BASE_BYTES) };
    let comb = Comb::<V>::new(point, longest.windows());
    Box::new(move |multipliers| comb.multiples(multipliers))
}

/// Not generic, so that the lanes' code is compiled here and not again in each crate that calls it.
macro_rules! multiply {
    (() $($(#[$doc:meta])* $curve:ident: $kind:ident $pairing:ident, $($fact:expr),+;)+) => {
        $(multiply!(@$kind $curve);)+
    };
    (@binary $curve:ident) => {};
    (@prime $curve:ident) => {
        multiply!(@side crate::prime::$curve, G1);
        multiply!(@side crate::prime::$curve, G2);
    };
    (@side $curve:ty, $side:ident) => {
        impl Multiply for Affine<$side<$curve>> {
            fn multiplier(scalar: &[u8]) -> Multiplier {
                multiplier::<$curve>(scalar)
            }

            fn multiples(terms: &[(Self, &Multiplier)]) -> Vec<Option<Self>> {
                on_lanes!($curve, terms.len(), L => windows::multiples::<Projective<$side<L>>>(terms))
            }

            fn sum_of_multiples(terms: &[(Self, &Multiplier)]) -> Self::Projective {
                on_lanes!($curve, terms.len(), L => windows::sum_of_multiples::<Projective<$side<L>>>(terms))
            }

            fn fixed_base(&self) -> FixedBase<Self> {
                let longest = &multiplier::<$curve>(&[]);
                on_lanes!($curve, usize::MAX, L => fixed_base::<Projective<$side<L>>>(self, longest))
            }

            fn to_affine(points: &[Self::Projective]) -> Vec<Option<Self>> {
                Projective::normalize(points)
            }
        }

        impl Endomorphism for Affine<$side<$curve>> {
            fn eigenvalue() -> BigUint {
                eigenvalue::<$curve>()
            }
        }
    };
}
list_curves!(multiply!());
