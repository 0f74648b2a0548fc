//! The lines of several steps as one function, for a point of G2 that many pairs share (Costello and
//! Stebila, "Fixed argument pairings").
//!
//! A function on the twist is a sum of the monomials 1, X, Y, X², XY, X³ and so on, whose *orders*
//! at infinity are 0, 2, 3, 4, 5, 6 and so on. A vertical line's value lies in Fp6, which the final
//! exponentiation removes. With those divided out, four doublings make a function of order 17.

use std::array;

use super::lines::Route;
use crate::{
    curves::{constants::Step, prime_curve::PrimeCurve},
    field::{
        Field,
        lazy::{Lazy, reduced, unreduced},
    },
    kernels::gather::Load,
    points::affine::{Affine, G1},
    tower::{Coordinate, Fp2, Fp12, Line, Tower, Twist},
};

/// A function has orders below this, so that three monomials fall on each power of w.
const ORDERS: usize = 18;

/// The product of some steps' lines, each squared as often as the loop squares it until the last.
pub struct MergedLine<F> {
    /// The index of the last of those steps.
    pub last: usize,
    /// By the power of w that goes with each, and with the ξ that stands for w⁶ multiplied in.
    coefficients: [Fp2<F>; ORDERS],
}

/// The monomials' values at a point of G1, in the same order.
pub struct Monomials<F>([F; ORDERS]);

/// From the power of w to the order, or back. On a D-type twist the powers would be negative, and
/// the final exponentiation removes the factor w¹⁷ that makes them positive.
fn order_at<F: Tower>(power: usize) -> usize {
    if F::TWIST == Twist::M { power } else { ORDERS - 1 - power }
}

impl<F: Tower> Monomials<F> {
    pub fn new<C: PrimeCurve<Fp = F>>(point: &Affine<G1<C>>) -> Self {
        let mut values = [F::ZERO; ORDERS];
        values[..4].copy_from_slice(&[F::ONE, F::ZERO, point.x, point.y]);
        for order in 4..ORDERS {
            values[order] = values[order - 2].product(&point.x);
        }
        Self(array::from_fn(|power| values[order_at::<F>(power)]))
    }

    /// The value of each lane's function, but for a factor in Fp.
    #[inline(never)]
    pub fn evaluate<'a, T: 'static>(&self, line: impl Fn(usize) -> &'a MergedLine<T>) -> Fp12<F>
    where
        F: Load<T>,
    {
        let sum = |power: usize, part: fn(&Fp2<T>) -> &T| {
            let load = |at: usize| F::load(|lane| part(&line(lane).coefficients[at]));
            let [a, b, c] = [power, power + 6, power + 12];
            unreduced!(F::Lazy: a = product(&load(a), &self.0[a]), b = product(&load(b), &self.0[b]));
            unreduced!(F::Lazy: c = product(&load(c), &self.0[c]));
            reduced!(F::Lazy: 1 * a[2], 1 * b[2], 1 * c[2])
        };
        Fp12::from_fn(|power| Fp2 { c0: sum(power, |c| &c.c0), c1: sum(power, |c| &c.c1) })
    }
}

/// Merges each run of steps that fits one function.
pub fn merge<C: PrimeCurve>(route: &Route<C>, lines: &[Line<C::Fp>]) -> Vec<MergedLine<C::Fp>> {
    let (mut merged, mut x) = (Vec::new(), route.0.x);
    let mut running: Option<Function<C>> = None;
    for (index, (&step, line)) in C::constants().steps.iter().zip(lines).enumerate() {
        let own = Function(vec![line.offset, Fp2::ZERO, line.slope.neg(), Fp2::ONE]);
        // The function so far is zero at minus the multiple, and this line at the multiple itself.
        running = Some(match (running, step) {
            (Some(f), Step::Double) if 2 * f.order() - 1 < ORDERS => {
                f.square().times(line).over_vertical(&x).over_vertical(&x)
            }
            (Some(f), Step::Add(_)) if f.order() + 1 < ORDERS => f.times(line).over_vertical(&x),
            (full, _) => {
                merged.extend(full.map(|f| f.finish(index - 1)));
                own
            }
        });
        let other_x = if let Step::Add(addend) = step { route.addend(addend).x } else { x };
        x = line.slope.square() - x - other_x;
    }
    merged.extend(running.map(|f| f.finish(lines.len() - 1)));
    merged
}

/// The coefficient of each order's monomial. That of order 1 is zero, and the last is 1.
struct Function<C: PrimeCurve>(Vec<Fp2<C::Fp>>);

impl<C: PrimeCurve> Function<C> {
    fn order(&self) -> usize {
        self.0.len() - 1
    }

    /// Adds up products of two monomials, each given by their orders and a coefficient.
    fn sum(order: usize, terms: impl Iterator<Item = (usize, usize, Fp2<C::Fp>)>) -> Self {
        let (mut plain, mut times_b) = (vec![Fp2::ZERO; order + 1], vec![Fp2::ZERO; order + 1]);
        for (i, j, term) in terms {
            plain[i + j] = plain[i + j] + term;
            // Y² is X³ + b.
            if i % 2 == 1 && j % 2 == 1 {
                times_b[i + j - 6] = times_b[i + j - 6] + term;
            }
        }
        for order in (0..order - 5).step_by(2) {
            plain[order] = plain[order] + times_b[order] * C::constants().twist_b;
        }
        Self(plain)
    }

    fn terms(&self) -> impl Iterator<Item = (usize, &Fp2<C::Fp>)> {
        self.0.iter().enumerate().filter(|&(order, _)| order != 1)
    }

    fn square(&self) -> Self {
        let products = self.terms().flat_map(|(i, a)| {
            let lower = self.terms().take_while(move |&(j, _)| j < i);
            lower.map(move |(j, b)| (i, j, a.product(b).double())).chain([(i, i, a.square())])
        });
        Self::sum(2 * self.order(), products)
    }

    fn times(&self, Line { slope, offset }: &Line<C::Fp>) -> Self {
        let slope = slope.neg();
        let products = (self.terms())
            .flat_map(|(i, a)| [(i, 0, a.product(offset)), (i, 2, a.product(&slope)), (i, 3, *a)]);
        Self::sum(self.order() + 3, products)
    }

    /// The quotient by X - x, which must leave no remainder.
    fn over_vertical(mut self, x: &Fp2<C::Fp>) -> Self {
        self.0.drain(..2);
        for order in (0..self.0.len() - 2).rev().filter(|&order| order != 1) {
            self.0[order] = self.0[order] + self.0[order + 2].product(x);
        }
        self.0[1] = Fp2::ZERO;
        self
    }

    fn finish(self, last: usize) -> MergedLine<C::Fp> {
        let coefficients = array::from_fn(|power| {
            let own = self.0.get(order_at::<C::Fp>(power)).copied().unwrap_or(Fp2::ZERO);
            (0..power / 6).fold(own, |coefficient, _| coefficient.mul_by_xi())
        });
        MergedLine { last, coefficients }
    }
}
