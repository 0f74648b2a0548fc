//! Elements of the cyclotomic subgroup, and their powers by public exponents.

use std::mem::take;

use super::{
    Gt,
    windows::{Link, Windows},
};
use crate::{
    abelian::public_combination,
    curves::prime_curve::PrimeCurve,
    field::{
        Field,
        lazy::{Lazy, reduced, settled, unreduced},
    },
    tower::{Coordinate, Fp2, Fp12, Tower},
};

/// The shortest run of compressed squarings that repays a decompression.
const WORTH_COMPRESSING: usize = 6;

/// Elements of order dividing p⁴ - p² + 1, in whatever form.
pub trait Cyclotomic: Clone {
    fn mul_in_place(&mut self, other: &Self);
    fn square_in_place(&mut self);
    fn invert_in_place(&mut self);
    /// The power p^times.
    fn frobenius(self, times: usize) -> Self;
    /// The power by the curve's parameter t.
    fn pow_t(&self) -> Self;

    fn mul(mut self, other: &Self) -> Self {
        self.mul_in_place(other);
        self
    }

    fn square(mut self) -> Self {
        self.square_in_place();
        self
    }

    fn inverse(mut self) -> Self {
        self.invert_in_place();
        self
    }

    fn over(mut self, other: &Self) -> Self {
        self.mul_by_signed(other, -1);
        self
    }

    /// Multiplies by `other` to the power -1, 0 or 1, whichever has this sign.
    fn mul_by_signed(&mut self, other: &Self, sign: i8) {
        match sign {
            0 => (),
            1.. => self.mul_in_place(other),
            _ => {
                self.invert_in_place();
                self.mul_in_place(other);
                self.invert_in_place();
            }
        }
    }

    /// The power by a positive public exponent.
    fn pow(&self, links: &[Link], digits: &[i8]) -> Self {
        let (&top, rest) = digits.split_last().expect("the exponent is positive");
        let mut larger: Vec<(i8, Self)> = Vec::with_capacity(links.len());
        let step = |power: &mut Self, larger: &[(i8, Self)], squarings: usize, digit: i8| {
            (0..squarings).for_each(|_| power.square_in_place());
            let known = larger.iter().find(|each| each.0 == digit.abs());
            power.mul_by_signed(known.map_or(self, |each| &each.1), digit);
        };
        for link in links {
            let mut power = larger.last().map_or(self, |each| &each.1).clone();
            step(&mut power, &larger, link.squarings, link.term);
            larger.push((link.power, power));
        }
        let mut power =
            larger.iter().find(|each| each.0 == top).map_or(self, |each| &each.1).clone();
        rest.iter().rev().for_each(|&digit| step(&mut power, &larger, 1, digit));
        power
    }
}

/// Elements that go through a formula together, and share its inversions.
#[derive(Clone)]
pub struct Elements<C: PrimeCurve>(pub Vec<Fp12<C::Fp>>);

impl<C: PrimeCurve> Cyclotomic for Elements<C> {
    fn mul_in_place(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| C::Fp::mul12(a, b));
    }

    fn square_in_place(&mut self) {
        self.0.iter_mut().for_each(C::Fp::cyclotomic_square);
    }

    fn invert_in_place(&mut self) {
        let odd = self.0.iter_mut().flat_map(|f| &mut f.0[1]);
        odd.for_each(|a| *a = a.neg());
    }

    fn frobenius(mut self, times: usize) -> Self {
        self.0.iter_mut().for_each(|f| C::constants().frobenius_in_place(f, times));
        self
    }

    fn pow_t(&self) -> Self {
        let windows = &C::constants().t_windows;
        let power = if const { C::T.trailing_zeros() as usize >= WORTH_COMPRESSING } {
            self.pow_sparse(windows)
        } else {
            self.pow(&windows.links, &windows.digits)
        };
        if C::T < 0 { power.inverse() } else { power }
    }
}

impl<C: PrimeCurve> Elements<C> {
    /// For values of GT, the power by an exponent that is given in `Lattice::public_parts`.
    pub fn pow_in_parts(mut self, parts: &[Vec<i8>]) -> Self {
        for f in &mut self.0 {
            let used = parts.iter().enumerate().filter(|(_, digits)| !digits.is_empty());
            let terms = used.map(|(i, digits)| (Gt(C::constants().frobenius(f, i)), &digits[..]));
            *f = public_combination(&terms.collect::<Vec<_>>()).0;
        }
        self
    }

    /// Squares in compressed form, and undoes that only where a digit is not zero.
    fn pow_sparse(&self, Windows { links, digits }: &Windows) -> Self {
        let mut square = self.clone();
        square.0.iter_mut().for_each(compress::<C>);
        let mut factors = Vec::new();
        let mut runs = digits[1..].split_inclusive(|&digit| digit != 0).peekable();
        while let Some(run) = runs.next() {
            for f in &mut square.0 {
                run.iter().for_each(|_| C::Fp::compressed_square(compressed(f)));
            }
            let kept = if runs.peek().is_some() { square.0.clone() } else { take(&mut square.0) };
            factors.push((Self(kept), run[run.len() - 1]));
        }
        decompress(&mut factors.iter_mut().flat_map(|each| &mut each.0.0).collect::<Vec<_>>());
        let powers = factors.into_iter().map(|(factor, digit)| {
            let power = if digit.abs() == 1 { factor } else { factor.pow(links, &[digit.abs()]) };
            if digit < 0 { power.inverse() } else { power }
        });
        powers.reduce(|product, power| product.mul(&power)).expect("t is not zero")
    }
}

/// The coefficients of w, w², w⁴ and w⁵.
pub fn compressed<F>(Fp12([[_, a2, a4], [a1, _, a5]]): &mut Fp12<F>) -> [&mut Fp2<F>; 4] {
    [a1, a2, a4, a5]
}

/// Scales those four as [`Tower::compressed_square`] takes them.
pub fn compress<C: PrimeCurve>(f: &mut Fp12<C::Fp>) {
    if const { C::Fp::SQUARES_QUARTERS } {
        let quarter = &C::constants().half.square();
        compressed(f).into_iter().for_each(|a| *a = a.scale(quarter));
    }
}

/// Undoes [`compress`].
pub fn unscale<F: Tower>(f: &mut Fp12<F>) {
    if const { F::SQUARES_QUARTERS } {
        compressed(f).into_iter().for_each(|a| *a = settled!(F::Lazy2: 4 * a));
    }
}

/// Recovers the coefficients of 1 and w³ (Karabina, "Squaring in cyclotomic subgroups").
fn decompress<F: Tower>(elements: &mut [&mut Fp12<F>]) {
    let mut denominators = Vec::with_capacity(elements.len());
    for f in elements.iter_mut() {
        unscale(f);
        let Fp12([[_, a2, a4], [a1, numerator, a5]]) = &mut **f;
        // Where a1 is zero, a3 is 2·a2·a5 over a4. If a4 is zero too, the element is 1, and so is
        // the numerator zero as it should be. Elsewhere a3 is ξa5² + 3a2² - 2a4 over 4a1.
        let special = a1.is_zero();
        let left = &Fp2::select(special, &a2.double(), &a5.mul_by_xi());
        let (product, square) = (&left.product(a5), &a2.square());
        let usual = &settled!(F::Lazy2: 1 * product, 3 * square, -2 * a4);
        *numerator = Fp2::select(special, product, usual);
        denominators.push(Fp2::select(special, a4, &settled!(F::Lazy2: 4 * a1)));
    }
    Fp2::invert_all(&mut denominators);
    for (f, inverse) in elements.iter_mut().zip(&denominators) {
        let Fp12([[a0, a2, a4], [a1, a3, a5]]) = &mut **f;
        *a3 = a3.product(inverse);
        unreduced!(F::Lazy2: a3_3 = square(a3), a1_5 = product(a1, a5), a2_4 = product(a2, a4));
        *a0 = reduced!(F::Lazy2: 2 * a3_3, 1 * a1_5, -3 * a2_4).mul_by_xi();
        a0.c0 = a0.c0 + F::ONE;
    }
}
