//! The Miller loop, with a different product of pairs in each lane.

use std::cell::LazyCell;

use super::{
    Checked,
    accumulator::Accumulator,
    affine_walk::{AffineWalk, Points},
    prepared::{PreparedLanes, PreparedPair},
};
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::Field,
    kernels::gather::{Gather, Load},
    points::affine::{Affine, G1, G2},
    secret::Mask,
    tower::{Fp2, Fp12, Tower},
};

/// A pair whose lines are computed on the way.
pub type UnpreparedPair<C> = (Checked<Affine<G1<C>>>, Affine<G2<C>>);

/// Some of one product's pairs, for one lane.
pub struct Strand<'a, C: PrimeCurve> {
    pub unprepared: &'a [UnpreparedPair<C>],
    pub prepared: &'a [PreparedPair<'a, C>],
}

/// Runs the loop into `f`, which starts as 1, with a strand in each lane of `L`. Says in
/// which lanes every unprepared point has order r.
pub fn miller_loop<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>, A: Accumulator<L>>(
    f: &mut A,
    strands: &[Strand<'_, C>],
) -> Mask {
    let pairs = unprepared_pairs::<C, L>(strands);
    let mut walks: Vec<_> = pairs.map(|(p, q)| A::start_walk(&p, &q)).collect();
    let (mut prepared, mut is_one) = (prepared_pairs::<C, L>(strands), true);
    for (index, &step) in C::constants().steps.iter().enumerate() {
        if step == Step::Double && !is_one {
            f.square12();
        }
        walks.iter_mut().for_each(|walk| f.mul_by_step(walk, step));
        is_one &= walks.is_empty();
        prepared.iter_mut().for_each(|pairs| is_one &= !pairs.multiply(f, index));
    }
    walks.iter().fold(Mask::from_bit(1), |good, walk| good & A::ended_well(walk))
}

/// The value and the verdict of [`miller_loop`] for each vector of strands. They take each step
/// together, and share the inversion that an [`AffineWalk`] needs for it.
pub fn affine_miller_loops<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(
    vectors: &[&[Strand<'_, C>]],
) -> Vec<(Fp12<L::Fp>, Mask)> {
    let (mut pairs, mut loops) = (Vec::new(), Vec::with_capacity(vectors.len()));
    for strands in vectors {
        let first = pairs.len();
        pairs.extend(unprepared_pairs::<C, L>(strands));
        loops.push((Fp12::<L::Fp>::ONE, first..pairs.len(), prepared_pairs::<C, L>(strands)));
    }
    let (mut walks, mut inverses) = (AffineWalk::start_all(&pairs), Vec::new());
    for (index, &step) in C::constants().steps.iter().enumerate() {
        inverses.clear();
        inverses.extend(walks.iter().map(|walk| walk.run(step)));
        let vertical = Fp2::invert_all(&mut inverses);
        for (f, own, prepared) in &mut loops {
            if step == Step::Double && index > 0 {
                L::Fp::square12(f);
            }
            for i in own.clone() {
                let line = walks[i].step(step, &inverses[i], vertical[i]);
                L::Fp::mul_by_line(f, &line, &walks[i].at);
            }
            prepared.iter_mut().for_each(|pairs| _ = pairs.multiply::<L>(f, index));
        }
    }
    let verdict = |own: &[AffineWalk<L>]| {
        own.iter().fold(Mask::from_bit(1), |good, walk| good & walk.ended_well())
    };
    loops.into_iter().map(|(f, own, _)| (f, verdict(&walks[own]))).collect()
}

/// The strands' first unprepared pairs, then their second ones, and so on. A lane that has no more
/// evaluates the generator's lines at (0, 0), where the final exponentiation removes their values.
fn unprepared_pairs<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(
    strands: &[Strand<'_, C>],
) -> impl Iterator<Item = Points<L>> {
    let origin = Affine::<G1<C>> { x: C::Fp::ZERO, y: C::Fp::ZERO };
    let generator = LazyCell::new(Affine::<G2<C>>::from_constants);
    let slots = strands.iter().map(|strand| strand.unprepared.len()).max().unwrap_or(0);
    (0..slots).map(move |slot| {
        let pair = |lane: usize| strands.get(lane)?.unprepared.get(slot);
        let p = Affine::gather(&|lane| pair(lane).map_or(&origin, |pair| pair.0.point()));
        (p, Affine::gather(&|lane| pair(lane).map_or_else(|| &*generator, |pair| &pair.1)))
    })
}

/// The same for their prepared pairs.
fn prepared_pairs<'a, C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(
    strands: &[Strand<'a, C>],
) -> Vec<PreparedLanes<'a, C, L::Fp>> {
    let slots = strands.iter().map(|strand| strand.prepared.len()).max().unwrap_or(0);
    let pairs = |slot| strands.iter().map(|strand| strand.prepared.get(slot)).collect::<Vec<_>>();
    (0..slots).map(|slot| PreparedLanes::new::<L>(&pairs(slot))).collect()
}
