//! What a Miller loop multiplies its lines into.

use super::lines::Walk;
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::Field,
    points::affine::{Affine, G1, G2},
    secret::Mask,
    tower::{Fp12, Line, Tower},
};

/// The running product of a loop over the curve `L`, with its way of walking a pair.
pub trait Accumulator<L: PrimeCurve> {
    type Walk;

    fn start_walk(p: &Affine<G1<L>>, q: &Affine<G2<L>>) -> Self::Walk;
    /// As [`Walk::ended_well`].
    fn ended_well(walk: &Self::Walk) -> Mask;
    fn square12(&mut self);
    fn mul12(&mut self, other: &Fp12<L::Fp>);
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

    fn mul12(&mut self, other: &Self) {
        L::Fp::mul12(self, other);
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
