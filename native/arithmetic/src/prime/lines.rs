//! The half of the Miller loop that depends only on Q: its lines, and its subgroup check.
//!
//! The loop's last point is \[|t|\]Q on a BLS12 curve, and \[6t + 2\]Q + ψ(Q) - ψ²(Q) on a BN
//! curve. That is -ψ(Q), or -ψ³(Q), exactly when Q has order r, so the check is almost free.
//! A vertical line occurs only on the way from a point of some other order, and refuses it too.

use super::{
    Family, PrimeCurve,
    constants::Step,
    point::{Affine, G2},
    tower::{Line, Tower},
};
use crate::{
    abelian::Abelian,
    field::{Field, invert_all},
    pairing::Point,
    secret::Mask,
};

/// One line for each of the loop's steps, from a point of order r.
pub struct Lines<C: PrimeCurve>(Vec<Line<C::Fp>>);

impl<C: PrimeCurve> Lines<C> {
    #[inline(always)]
    pub fn at(&self, step: usize) -> &Line<C::Fp> {
        &self.0[step]
    }

    pub fn room_for(points: usize) -> Vec<Vec<Line<C::Fp>>> {
        (0..points).map(|_| Vec::with_capacity(C::constants().steps.len())).collect()
    }

    /// From each point's lines, and the verdict of the walk that made them.
    pub fn keep_good(
        lines: Vec<Vec<Line<C::Fp>>>,
        good: impl Fn(usize) -> Mask,
    ) -> Vec<Option<Self>> {
        lines
            .into_iter()
            .enumerate()
            .map(|(i, lines)| good(i).reveal().then_some(Self(lines)))
            .collect()
    }
}

/// The points that a walk from Q adds, in [`Step::Add`]'s order, and the one where it must end.
struct Route<C: PrimeCurve> {
    addends: [Affine<G2<C>>; 4],
    end: Affine<G2<C>>,
}

impl<C: PrimeCurve> Route<C> {
    fn new(q: &Affine<G2<C>>) -> Self {
        let psi = q.psi();
        let second = if C::FAMILY == Family::Bn { psi.psi().neg() } else { psi.neg() };
        let end = if C::FAMILY == Family::Bn { second.psi() } else { second };
        Self { addends: [*q, q.neg(), psi, second], end }
    }
}

/// The subgroup check by itself.
pub fn ends_where_expected<C: PrimeCurve>(q: &Affine<G2<C>>) -> Mask {
    let route = Route::new(q);
    let last = C::constants().steps.iter().fold(q.to_projective(), |t, step| match *step {
        Step::Double => t.double(),
        Step::Add(i) => t.add(&route.addends[i].to_projective()),
    });
    last.equals(&route.end)
}

/// `None` for each point outside the subgroup.
pub fn prepare<C: PrimeCurve>(points: &[Affine<G2<C>>]) -> Vec<Option<Lines<C>>> {
    if points.len() < C::Fp::AFFINE_FROM {
        return points.iter().map(walk_alone).collect();
    }
    let mut lines = Lines::<C>::room_for(points.len());
    let verdicts = walk_together(points, |i, line| lines[i].push(*line));
    Lines::keep_good(lines, |i| verdicts[i])
}

/// In projective coordinates, with one inversion at the end for all the lines.
fn walk_alone<C: PrimeCurve>(q: &Affine<G2<C>>) -> Option<Lines<C>> {
    let (route, mut t) = (Route::new(q), q.to_projective());
    let walk = |step: &Step| match *step {
        Step::Double => {
            let slope = t.x.square().triple();
            let (double, [offset, denominator]) = t.double_with_offset();
            t = double;
            (Line { slope, offset }, denominator)
        }
        Step::Add(i) => {
            let addend = route.addends[i];
            let (rise, run) = (t.y - addend.y * t.z, t.x - addend.x * t.z);
            t = t.add(&addend.to_projective());
            (Line { slope: rise, offset: rise * addend.x - run * addend.y }, run)
        }
    };
    let (mut lines, mut denominators): (Vec<_>, Vec<_>) =
        C::constants().steps.iter().map(walk).unzip();
    let verticals = invert_all(&mut denominators);
    for (line, inverse) in lines.iter_mut().zip(denominators) {
        *line = Line { slope: line.slope * inverse, offset: line.offset * inverse };
    }
    let good = verticals.into_iter().fold(t.equals(&route.end), |good, vertical| good & !vertical);
    good.reveal().then_some(Lines(lines))
}

/// In affine coordinates, with one inversion at each step for all the points.
/// Hands over each line with its point's index, and says which points have order r.
pub fn walk_together<C: PrimeCurve>(
    points: &[Affine<G2<C>>],
    mut emit: impl FnMut(usize, &Line<C::Fp>),
) -> Vec<Mask> {
    struct Walker<C: PrimeCurve> {
        t: Affine<G2<C>>,
        route: Route<C>,
        vertical: Mask,
    }
    let steps = &C::constants().steps;
    let start =
        |q: &Affine<G2<C>>| Walker { t: *q, route: Route::new(q), vertical: Mask::from_bit(0) };
    let mut walkers: Vec<_> = points.iter().map(start).collect();
    let mut runs = Vec::with_capacity(points.len());
    for &step in steps {
        runs.clear();
        runs.extend(walkers.iter().map(|Walker { t, route, .. }| match step {
            Step::Double => t.y.double(),
            Step::Add(i) => t.x - route.addends[i].x,
        }));
        let verticals = invert_all(&mut runs);
        for (index, walker) in walkers.iter_mut().enumerate() {
            let Walker { t, route, .. } = walker;
            let (rise, other_x) = match step {
                Step::Double => (t.x.square().triple(), &t.x),
                Step::Add(i) => (t.y - route.addends[i].y, &route.addends[i].x),
            };
            let slope = rise * runs[index];
            let (offset, x) = (slope * t.x - t.y, slope.square() - t.x - *other_x);
            *t = Affine { x, y: offset - slope * x };
            emit(index, &Line { slope, offset });
            walker.vertical = walker.vertical | verticals[index];
        }
    }
    let good = |Walker { t, route, vertical }: &Walker<C>| {
        t.x.equals(&route.end.x) & t.y.equals(&route.end.y) & !*vertical
    };
    walkers.iter().map(good).collect()
}
