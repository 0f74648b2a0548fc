//! Multiples and powers on the prime curves, on whichever kernel suits the batch.

use num_bigint::BigUint;

use super::{
    lattice::Lattice,
    multiplier::Multiplier,
    multiply::{Endomorphism, FIXED_BASE_BYTES, FixedBase, FixedPowers, Multiply, Powers},
    prime_lanes::{GtLanes, on_lanes},
    windows::{self, Comb, GroupLanes, Table},
};
use crate::{
    abelian::Abelian,
    curves::prime_curve::PrimeCurve,
    list_curves,
    pairing::{Gt, ate::Ate},
    points::{
        affine::{Affine, G1, G2},
        projective::Projective,
    },
    tower::Tower,
};

/// The scalar μ = p² mod r, by which the map (x, y) → (ωx, -y) multiplies G1 and G2.
fn eigenvalue<C: PrimeCurve>() -> BigUint {
    C::Fp::modulus().pow(2) % &C::constants().order
}

fn fixed_base<V: GroupLanes>(
    element: &V::Element,
    lattice: &Lattice,
) -> impl Fn(&[&Multiplier]) -> Vec<V::Output> + use<V> {
    assert!(lattice.windows * size_of::<Table<V>>() <= FIXED_BASE_BYTES);
    let comb = Comb::<V>::new(element, lattice.windows);
    move |multipliers| comb.multiples(multipliers)
}

/// Not generic, so that the lanes' code is compiled here and not again in each crate that calls it.
macro_rules! multiply {
    (() $($(#[$doc:meta])* $curve:ident: $kind:ident $pairing:ident, $($fact:expr),+;)+) => {
        $(multiply!(@$kind $curve);)+
    };
    (@binary $curve:ident) => {};
    (@prime $curve:ident) => {
        multiply!(@side crate::prime::$curve, G1, halves);
        multiply!(@side crate::prime::$curve, G2, quarters);
        multiply!(@gt crate::prime::$curve);
    };
    (@gt $curve:ty) => {
        impl Powers for Ate<$curve> {
            fn exponent(scalar: &[u8]) -> Multiplier {
                <$curve>::constants().quarters.multiplier(scalar)
            }

            fn powers(terms: &[(Gt<Self::Target>, &Multiplier)]) -> Vec<Gt<Self::Target>> {
                on_lanes!($curve, terms.len(), L => windows::multiples::<GtLanes<L>>(terms))
            }

            fn product_of_powers(terms: &[(Gt<Self::Target>, &Multiplier)]) -> Gt<Self::Target> {
                let lanes = on_lanes!($curve, terms.len(), L => GtLanes::<L>::scatter(&[windows::lane_sums(terms)]));
                lanes.into_iter().reduce(|a, b| a.add(&b)).expect("there is a lane")
            }

            fn fixed_base(value: &Gt<Self::Target>) -> FixedPowers<Self::Target> {
                let lattice = &<$curve>::constants().quarters;
                on_lanes!($curve, usize::MAX, L => Box::new(fixed_base::<GtLanes<L>>(value, lattice)))
            }
        }
    };
    (@side $curve:ty, $side:ident, $lattice:ident) => {
        impl Multiply for Affine<$side<$curve>> {
            fn multiplier(scalar: &[u8]) -> Multiplier {
                <$curve>::constants().$lattice.multiplier(scalar)
            }

            fn multiples(terms: &[(Self, &Multiplier)]) -> Vec<Option<Self>> {
                on_lanes!($curve, terms.len(), L => windows::multiples::<Projective<$side<L>>>(terms))
            }

            fn sum_of_multiples(terms: &[(Self, &Multiplier)]) -> Self::Projective {
                on_lanes!($curve, terms.len(), L => windows::sum_of_multiples::<_, Projective<$side<L>>>(terms))
            }

            fn fixed_base(&self) -> FixedBase<Self> {
                let lattice = &<$curve>::constants().$lattice;
                on_lanes!($curve, usize::MAX, L => Box::new(fixed_base::<Projective<$side<L>>>(self, lattice)))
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
