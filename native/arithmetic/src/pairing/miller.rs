//! The Miller loop, with a different product of pairs in each lane.

use super::{
    Checked,
    lines::{Lines, Walk},
};
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::{Field, invert_all},
    kernels::gather::{Gather, Load},
    points::affine::{Affine, G1, G2},
    secret::Mask,
    tower::{Fp2, Fp12, Line, Tower},
};

/// The running product of a loop over the curve `L`, with its way of walking a pair.
pub trait Accumulator<L: PrimeCurve> {
    type Walk;

    fn start_walk(p: &Affine<G1<L>>, q: &Affine<G2<L>>) -> Self::Walk;
    /// As [`Walk::ended_well`].
    fn ended_well(walk: &Self::Walk) -> Mask;
    fn square12(&mut self);
    /// Takes a step, and multiplies by its line's value.
    fn mul_by_step(&mut self, walk: &mut Self::Walk, step: Step);
    /// As [`Tower::mul_by_line`].
    fn mul_by_line(&mut self, line: &Line<L::Fp>, at: &[L::Fp; 2]);
}

impl<L: PrimeCurve> Accumulator<L> for Fp12<L::Fp> {
    /// With -x and y of the first point.
    type Walk = (Walk<L>, [L::Fp; 2]);

    fn start_walk(p: &Affine<G1<L>>, q: &Affine<G2<L>>) -> Self::Walk {
        (Walk::new(q), [p.x.neg(), p.y])
    }

    fn ended_well((walk, _): &Self::Walk) -> Mask {
        walk.ended_well()
    }

    fn square12(&mut self) {
        L::Fp::square12(self);
    }

    fn mul_by_step(&mut self, (walk, [minus_x, y]): &mut Self::Walk, step: Step) {
        let mut line = walk.step(step);
        (line[1], line[2]) = (line[1].scale(minus_x), line[2].scale(y));
        L::Fp::mul_by_sparse(self, &line);
    }

    fn mul_by_line(&mut self, line: &Line<L::Fp>, at: &[L::Fp; 2]) {
        L::Fp::mul_by_line(self, line, at);
    }
}

/// A pair whose lines are computed on the way.
pub type UnpreparedPair<C> = (Checked<Affine<G1<C>>>, Affine<G2<C>>);
/// A point's [`line_arguments`], and the lines to evaluate there.
pub type PreparedPair<'a, F> = ([F; 2], &'a Lines<F>);

/// Some of one product's pairs, for one lane.
pub struct Strand<'a, C: PrimeCurve> {
    pub unprepared: &'a [UnpreparedPair<C>],
    pub prepared: &'a [PreparedPair<'a, C::Fp>],
}

/// -x/y and 1/y for each point. Dividing a line's value by y, a factor that the final
/// exponentiation removes, leaves 1 as one of its three coefficients.
pub fn line_arguments<'a, C: PrimeCurve>(
    points: impl Iterator<Item = &'a Affine<G1<C>>> + Clone,
) -> Vec<[C::Fp; 2]> {
    let mut inverses: Vec<_> = points.clone().map(|point| point.y).collect();
    invert_all(&mut inverses);
    points.zip(inverses).map(|(point, inverse)| [point.x.neg() * inverse, inverse]).collect()
}

/// Runs the loop into `f`, which starts as 1, with a strand in each lane of `L`. Says in
/// which lanes every unprepared point has order r.
///
/// A lane that has fewer pairs than the others evaluates a valid point's lines at (0, 0). Their
/// values there lie in Fp2 or in Fp2·w³, which the final exponentiation removes.
pub fn miller_loop<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>, A: Accumulator<L>>(
    f: &mut A,
    strands: &[Strand<'_, C>],
) -> Mask {
    let slots =
        |length: fn(&Strand<'_, C>) -> usize| 0..strands.iter().map(length).max().unwrap_or(0);
    let mut walks: Vec<_> = slots(|strand| strand.unprepared.len())
        .map(|slot| unprepared_pairs::<C, L>(strands, slot))
        .map(|(p, q)| A::start_walk(&p, &q))
        .collect();
    let tables: Vec<_> = slots(|strand| strand.prepared.len())
        .map(|slot| start_table::<C, L>(strands, slot))
        .collect();
    for (index, &step) in C::constants().steps.iter().enumerate() {
        if step == Step::Double && index > 0 {
            f.square12();
        }
        walks.iter_mut().for_each(|walk| f.mul_by_step(walk, step));
        for (lanes, at) in &tables {
            let load = |part: fn(&Line<C::Fp>) -> &Fp2<C::Fp>| Fp2 {
                c0: L::Fp::load(|lane| &part(&lanes[lane].0[index]).c0),
                c1: L::Fp::load(|lane| &part(&lanes[lane].0[index]).c1),
            };
            f.mul_by_line(
                &Line { slope: load(|line| &line.slope), offset: load(|line| &line.offset) },
                at,
            );
        }
    }
    walks.iter().fold(Mask::from_bit(1), |good, walk| good & A::ended_well(walk))
}

/// Each strand's unprepared pair at `slot`.
fn unprepared_pairs<C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(
    strands: &[Strand<'_, C>],
    slot: usize,
) -> (Affine<G1<L>>, Affine<G2<L>>) {
    let pair = |lane: usize| strands.get(lane)?.unprepared.get(slot);
    let (origin, generator) = (
        Affine::<G1<C>> { x: C::Fp::ZERO, y: C::Fp::ZERO },
        std::cell::LazyCell::new(Affine::<G2<C>>::from_constants),
    );
    let p = Affine::<G1<L>>::gather(&|lane| pair(lane).map_or(&origin, |pair| pair.0.point()));
    let q = Affine::<G2<L>>::gather(&|lane| pair(lane).map_or_else(|| &*generator, |pair| &pair.1));
    (p, q)
}

/// Each lane's lines for the prepared pairs at `slot`, and the arguments to go with them as loaded.
fn start_table<'a, C: PrimeCurve, L: PrimeCurve<Fp: Load<C::Fp>>>(
    strands: &[Strand<'a, C>],
    slot: usize,
) -> (Vec<&'a Lines<C::Fp>>, [L::Fp; 2]) {
    let pair = |lane: usize| strands.get(lane)?.prepared.get(slot);
    let spare = (0..strands.len()).find_map(pair).expect("the longest strand has the slot");
    let padding = ([C::Fp::ZERO; 2], spare.1);
    let pairs: Vec<_> = (0..L::Fp::WIDTH).map(|lane| pair(lane).unwrap_or(&padding)).collect();
    let arguments = [0, 1].map(|i| L::Fp::gather(&|lane| &pairs[lane].0[i]).corrected());
    (pairs.iter().map(|pair| pair.1).collect(), arguments)
}
