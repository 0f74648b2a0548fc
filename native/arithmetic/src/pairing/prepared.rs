//! Pairs whose point of G2 has its lines ready.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{
    accumulator::Accumulator,
    lines::Route,
    merged_lines::{MergedLine, Monomials, merge},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::{Field, invert_all},
    kernels::gather::{Gather, Load},
    points::affine::{Affine, G1, G2},
    tower::{Fp2, Line, Tower},
};

/// Merging a point's lines takes as long as it saves for this many pairs.
const WORTH_MERGING: usize = 64;

/// One line for each of the loop's steps, from a point of order r.
pub struct Lines<C: PrimeCurve> {
    route: Box<Route<C>>,
    each: Vec<Line<C::Fp>>,
    uses: AtomicUsize,
    merged: OnceLock<Vec<MergedLine<C::Fp>>>,
}

impl<C: PrimeCurve> Lines<C> {
    pub fn new(point: &Affine<G2<C>>, each: Vec<Line<C::Fp>>) -> Self {
        Self {
            route: Box::new(Route(*point)),
            each,
            uses: AtomicUsize::new(0),
            merged: OnceLock::new(),
        }
    }

    /// Counts one more pair, and merges the lines once there have been enough to repay that.
    pub fn count_use(&self) {
        if self.uses.fetch_add(1, Relaxed) + 1 >= WORTH_MERGING {
            self.merged.get_or_init(|| merge(&self.route, &self.each));
        }
    }
}

/// A point of G1, and the lines to evaluate there.
pub struct PreparedPair<'a, C: PrimeCurve> {
    point: &'a Affine<G1<C>>,
    /// -x/y and 1/y. Dividing a line's value by y, a factor that the final exponentiation removes,
    /// leaves 1 as one of its three coefficients.
    at: [C::Fp; 2],
    lines: &'a Lines<C>,
}

impl<'a, C: PrimeCurve> PreparedPair<'a, C> {
    /// For one inversion among them all.
    pub fn all(
        pairs: impl Iterator<Item = (&'a Affine<G1<C>>, &'a Lines<C>)> + Clone,
    ) -> Vec<Self> {
        let mut inverses: Vec<_> = pairs.clone().map(|(point, _)| point.y).collect();
        invert_all(&mut inverses);
        let pair = |((point, lines), inverse): ((&'a Affine<G1<C>>, _), _)| Self {
            point,
            at: [point.x.neg() * inverse, inverse],
            lines,
        };
        pairs.zip(inverses).map(pair).collect()
    }
}

/// A prepared pair in each lane of the field `F`.
pub enum PreparedLanes<'a, C: PrimeCurve, F> {
    /// With the arguments made to go with the lines as they are loaded.
    Separate(Vec<&'a [Line<C::Fp>]>, [F; 2]),
    /// With the functions that are still to come.
    Merged(Vec<&'a [MergedLine<C::Fp>]>, Box<Monomials<F>>),
}

impl<'a, C: PrimeCurve, F: Tower + Load<C::Fp>> PreparedLanes<'a, C, F> {
    /// From the pair of each lane that is in use. One that has none evaluates another's lines at
    /// (0, 0). Their values there lie in Fp2 or in Fp2·w³, which the final exponentiation removes.
    pub fn new<L: PrimeCurve<Fp = F>>(pairs: &[Option<&PreparedPair<'a, C>>]) -> Self {
        let spare = pairs.iter().flatten().next().expect("some lane has a pair");
        let pair = |lane: usize| *pairs.get(lane).unwrap_or(&pairs[0]);
        let merged = (0..F::WIDTH).map(|lane| Some(&pair(lane)?.lines.merged.get()?[..]));
        if let Some(merged) = merged.collect() {
            let point = Affine::<G1<L>>::gather(&|lane| pair(lane).unwrap_or(spare).point);
            return Self::Merged(merged, Box::new(Monomials::new(&point)));
        }
        let zeros = [C::Fp::ZERO; 2];
        let at = |i| F::gather(&|lane| &pair(lane).map_or(&zeros, |pair| &pair.at)[i]).corrected();
        let lines = (0..F::WIDTH).map(|lane| &pair(lane).unwrap_or(spare).lines.each[..]);
        Self::Separate(lines.collect(), [at(0), at(1)])
    }

    /// Multiplies by whatever is due after the step at `index`, and says whether anything was.
    pub fn multiply<L: PrimeCurve<Fp = F>>(
        &mut self,
        f: &mut impl Accumulator<L>,
        index: usize,
    ) -> bool {
        match self {
            Self::Separate(lanes, at) => {
                let load = |part: fn(&Line<C::Fp>) -> &Fp2<C::Fp>| Fp2 {
                    c0: F::load(|lane| &part(&lanes[lane][index]).c0),
                    c1: F::load(|lane| &part(&lanes[lane][index]).c1),
                };
                let (slope, offset) = (load(|line| &line.slope), load(|line| &line.offset));
                f.mul_by_line(&Line { slope, offset }, at);
            }
            Self::Merged(lanes, monomials) if lanes[0][0].last == index => {
                f.mul12(&monomials.evaluate(|lane| &lanes[lane][0]));
                lanes.iter_mut().for_each(|rest| *rest = &rest[1..]);
            }
            Self::Merged(..) => return false,
        }
        true
    }
}
