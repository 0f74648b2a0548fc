//! The Miller loop's multiples of Q in affine coordinates.
//!
//! Each step needs an inversion, so this pays only for many pairs that take their steps together.
//! A line then has 1 as a coefficient, as a prepared one has, and is cheaper to multiply by.

use super::lines::Route;
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::{
        Field, invert_all,
        lazy::{Lazy, factor, reduced, settled, unreduced},
    },
    points::{
        affine::{Affine, G1, G2, Side},
        projective::Of,
    },
    secret::Mask,
    tower::{Coordinate, Fp2, Line},
};

/// A pairing's two arguments.
pub type Points<C> = (Affine<G1<C>>, Affine<G2<C>>);

/// One pair in each lane.
pub struct AffineWalk<C: PrimeCurve> {
    route: Route<C>,
    t: Affine<G2<C>>,
    /// -x/y and 1/2y of the first point, since the lines come with twice their offset.
    pub at: [C::Fp; 2],
    /// Whether a line was vertical, which only a point of some order other than r leads to.
    strayed: Mask,
}

impl<C: PrimeCurve> AffineWalk<C> {
    /// Starts each pair's walk, for one inversion. At the point (0, 0), a line's value is in Fp4.
    pub fn start_all(pairs: &[Points<C>]) -> Vec<Self> {
        let mut inverses: Vec<_> = pairs.iter().map(|(p, _)| p.y.double()).collect();
        invert_all(&mut inverses);
        let start = |((p, q), inverse): (&Points<C>, C::Fp)| {
            let (route, at) = (Route(*q), [p.x.double().neg() * inverse, inverse]);
            Self { t: route.start(), route, at, strayed: Mask::from_bit(0) }
        };
        pairs.iter().zip(inverses).map(start).collect()
    }

    /// The denominator of the next line's slope.
    pub fn run(&self, step: Step) -> Fp2<C::Fp> {
        match step {
            Step::Double => factor!(Of<G2<C>>: 2 * &self.t.y),
            Step::Add(index) => self.t.x - self.route.addend(index).x,
        }
    }

    /// Takes the step, given the inverse of its [`run`](Self::run) and whether that was zero.
    #[inline(never)]
    pub fn step(&mut self, step: Step, inverse: &Fp2<C::Fp>, vertical: Mask) -> Line<C::Fp> {
        let (Affine { x, y }, addend) = (&mut self.t, &mut None);
        let line = if let Step::Add(index) = step {
            let slope = (*y - addend.insert(self.route.addend(index)).y).product(inverse);
            let part = &slope.product(x);
            Line { offset: settled!(Of<G2<C>>: 2 * part, -2 * y), slope }
        } else {
            unreduced!(Of<G2<C>>: xx = square(x));
            // By the curve's equation, slope·x - y is (y² - 3b)/2y.
            let part = &G2::<C>::times_3b(inverse);
            Line {
                slope: reduced!(Of<G2<C>>: 3 * xx).product(inverse),
                offset: factor!(Of<G2<C>>: 1 * y, -2 * part),
            }
        };
        let (square, other_x) = (&line.slope.square(), addend.as_ref().map_or(&*x, |q| &q.x));
        let next_x = &settled!(Of<G2<C>>: 1 * square, -1 * x, -1 * other_x);
        let rise = &line.slope.product(&factor!(Of<G2<C>>: 1 * x, -1 * next_x));
        *y = settled!(Of<G2<C>>: 1 * rise, -1 * y);
        *x = *next_x;
        self.strayed = self.strayed | vertical;
        line
    }

    /// After the last step, whether Q has order r.
    pub fn ended_well(&self) -> Mask {
        let end = self.route.end();
        self.t.x.equals(&end.x) & self.t.y.equals(&end.y) & !self.strayed
    }
}
