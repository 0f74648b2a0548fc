//! A curve as a kernel computes on it.

use super::gather::Load;
use crate::{
    Kernel,
    curves::prime_curve::PrimeCurve,
    field::Field,
    pairing::{
        final_exponentiation::{easy_part, hard_part},
        miller::{Strand, miller_loop},
    },
    points::{
        affine::{Affine, G1},
        subgroup::SubgroupCheck,
    },
    secret::Mask,
    tower::{Fp12, Tower},
};

/// A curve over a field that has an element in each lane. A curve in words is one, with one lane.
pub trait LaneCurve: PrimeCurve<Fp: Load<<<Self as LaneCurve>::Single as PrimeCurve>::Fp>> {
    const KERNEL: Kernel;
    /// The same curve in words.
    type Single: PrimeCurve;
    /// How this kernel computes pairings that are too few for a vector.
    type Lone: Lone<Self::Single>;
}

/// A way to compute one pairing at a time.
pub trait Lone<C: PrimeCurve> {
    /// Its time, in the unit of [`Kernel::vector_cost`].
    const COST: usize;

    /// Whether a point has order r.
    fn in_g1(point: &Affine<G1<C>>) -> Mask;
    /// The value of [`miller_loop`], and its verdict.
    fn miller_loop(strand: &[Strand<'_, C>; 1]) -> (Fp12<C::Fp>, Mask);
    fn final_exponentiations(values: &[Fp12<C::Fp>]) -> Vec<Fp12<C::Fp>>;
}

/// In the curve's own 64-bit words.
pub struct InWords;

impl<C: PrimeCurve<Fp = F>, F: Tower + Load<F>> Lone<C> for InWords {
    const COST: usize = Kernel::Portable.vector_cost();

    fn in_g1(point: &Affine<G1<C>>) -> Mask {
        G1::in_subgroup(point)
    }

    fn miller_loop(strand: &[Strand<'_, C>; 1]) -> (Fp12<C::Fp>, Mask) {
        let mut f = Fp12::ONE;
        let good = miller_loop::<C, C, _>(&mut f, strand);
        (f, good)
    }

    fn final_exponentiations(values: &[Fp12<C::Fp>]) -> Vec<Fp12<C::Fp>> {
        hard_part::<C, _>(&easy_part::<C>(values)).0
    }
}
