//! The half of the Miller loop that depends only on Q: its lines, and its subgroup check.
//!
//! The loop's last point is \[t\]Q on a BLS12 curve, and \[6t + 2\]Q + ψ(Q) - ψ²(Q) on a BN
//! curve. That is ψ(Q), or -ψ³(Q), exactly when Q has order r, so the check is almost free.
//! The addition has exceptional cases, but only on the way from a point of some other order. They
//! all leave z = 0, which then stays 0, so such a point is refused too.

use crate::{
    curves::{constants::Step, family::Family, prime_curve::PrimeCurve},
    field::{
        Field,
        lazy::{Lazy, factor, reduced, unreduced},
    },
    points::{
        affine::{Affine, G2, Side},
        projective::{Of, Projective},
    },
    secret::Mask,
    tower::{Coordinate, Fp2, Line},
};

/// The fixed points on a Miller loop's way, which all follow from Q.
pub struct Route<C: PrimeCurve>(pub Affine<G2<C>>);

impl<C: PrimeCurve> Route<C> {
    pub fn start(&self) -> Affine<G2<C>> {
        self.addend(usize::from(C::T < 0))
    }

    /// What a [`Step::Add`] adds.
    pub fn addend(&self, index: usize) -> Affine<G2<C>> {
        match index {
            0 => self.0,
            1 => self.0.neg(),
            2 => self.0.psi(),
            _ => self.0.psi().psi().neg(),
        }
    }

    /// Where the last step leads, if Q has order r.
    pub fn end(&self) -> Affine<G2<C>> {
        if C::FAMILY == Family::Bn { self.addend(3).psi() } else { self.0.psi() }
    }
}

/// The line run·y = rise·x - offset on the twist, as `[offset, rise, run]`. The offset is only
/// good as a factor.
pub type ProjectiveLine<F> = [Fp2<F>; 3];

/// The multiples of Q that a Miller loop goes through (Costello, Lange and Naehrig).
pub struct Walk<C: PrimeCurve> {
    pub route: Route<C>,
    /// The multiple so far.
    pub t: Projective<G2<C>>,
}

impl<C: PrimeCurve> Walk<C> {
    pub fn new(q: &Affine<G2<C>>) -> Self {
        let route = Route(*q);
        Self { t: route.start().to_projective(), route }
    }

    #[inline(always)]
    pub fn step(&mut self, step: Step) -> ProjectiveLine<C::Fp> {
        match step {
            Step::Double => self.double(),
            Step::Add(index) => self.add(&self.route.addend(index)),
        }
    }

    /// After the last step, whether Q has order r.
    pub fn ended_well(&self) -> Mask {
        self.t.equals(&self.route.end())
    }

    #[inline(never)]
    fn double(&mut self) -> ProjectiveLine<C::Fp> {
        let Projective { x, y, z } = &self.t;
        let sum = |a, b| factor!(Of<G2<C>>: 1 * a, 1 * b);
        unreduced!(Of<G2<C>>: xx = square(x), yy = square(y), zz = square(z));
        unreduced!(Of<G2<C>>: xy = square(&sum(x, y)), yz = square(&sum(y, z)));
        let xy = reduced!(Of<G2<C>>: 1 * xy[4], -1 * xx, -1 * yy);
        let run = reduced!(Of<G2<C>>: 1 * yz[4], -1 * yy, -1 * zz);
        let (rise, yy) = (reduced!(Of<G2<C>>: 3 * xx), reduced!(Of<G2<C>>: 1 * yy));
        let e = G2::<C>::times_3b(&reduced!(Of<G2<C>>: 1 * zz));
        self.t = Projective::double_from([&xy, &run, &yy, &e]);
        [factor!(Of<G2<C>>: 1 * &yy, -1 * &e), rise, run]
    }

    #[inline(never)]
    fn add(&mut self, q: &Affine<G2<C>>) -> ProjectiveLine<C::Fp> {
        let Projective { x, y, z } = &self.t;
        let (rise, run) = (*y - q.y.product(z), *x - q.x.product(z));
        let (rise2, run2) = (rise.square(), run.square());
        unreduced!(Of<G2<C>>: e = product(&run, &run2), f = product(z, &rise2), g = product(x, &run2));
        let h = reduced!(Of<G2<C>>: 1 * e, 1 * f, -2 * g);
        let (rest, run3) = (reduced!(Of<G2<C>>: 3 * g, -1 * e, -1 * f), reduced!(Of<G2<C>>: 1 * e));
        unreduced!(Of<G2<C>>: y0 = product(&rise, &rest), y1 = product(&run3, y));
        let y = reduced!(Of<G2<C>>: 1 * y0, -1 * y1);
        self.t = Projective { x: run.product(&h), y, z: z.product(&run3) };
        unreduced!(Of<G2<C>>: left = product(&rise, &q.x), right = product(&run, &q.y));
        [reduced!(Of<G2<C>>: 1 * left, -1 * right), rise, run]
    }
}

/// Each step's line, for one inversion among them all, and whether Q has order r.
pub fn prepare<C: PrimeCurve>(q: &Affine<G2<C>>) -> (Vec<Line<C::Fp>>, Mask) {
    let mut walk = Walk::new(q);
    let lines: Vec<_> = C::constants().steps.iter().map(|&step| walk.step(step)).collect();
    let mut inverses: Vec<_> = lines.iter().map(|[_, _, run]| *run).collect();
    Fp2::invert_all(&mut inverses);
    let normalized = lines.iter().zip(&inverses).map(|([offset, rise, _], inverse)| Line {
        slope: rise.product(inverse),
        offset: offset.product(inverse),
    });
    (normalized.collect(), walk.ended_well())
}
