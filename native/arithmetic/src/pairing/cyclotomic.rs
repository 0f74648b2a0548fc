//! Elements of the cyclotomic subgroup, and their powers by public exponents.

use super::{Extension, Gt};
use crate::{
    abelian::public_combination,
    curves::prime_curve::PrimeCurve,
    field::{Field, invert_all},
    tower::{Fp2, Fp12, Tower},
};

/// The shortest run of compressed squarings that repays a decompression.
const WORTH_COMPRESSING: usize = 6;

/// Elements of order dividing p⁴ - p² + 1, in whatever form.
pub trait Cyclotomic: Clone {
    fn mul(self, other: &Self) -> Self;
    fn square(self) -> Self;
    fn inverse(&self) -> Self;
    /// The power p^times.
    fn frobenius(&self, times: usize) -> Self;
    /// The power by the curve's parameter t.
    fn pow_t(&self) -> Self;

    /// The power by a positive public exponent, given in `signed_digits`.
    fn pow(&self, digits: &[i8]) -> Self {
        let last = digits.iter().map(|digit| digit.unsigned_abs() / 2).max().unwrap_or(0);
        let mut odd_powers = vec![self.clone()];
        if last > 0 {
            let step = self.clone().square();
            (0..last.into()).for_each(|i: usize| odd_powers.push(odd_powers[i].clone().mul(&step)));
        }
        let odd_power = |digit: i8| &odd_powers[usize::from(digit.unsigned_abs() / 2)];
        let (&top, rest) = digits.split_last().expect("the exponent is positive");
        rest.iter().rev().fold(odd_power(top).clone(), |power, &digit| match digit {
            0 => power.square(),
            1.. => power.square().mul(odd_power(digit)),
            _ => power.square().mul(&odd_power(digit).inverse()),
        })
    }
}

/// Elements that go through a formula together, and share its inversions.
#[derive(Clone)]
pub struct Elements<C: PrimeCurve>(pub Vec<Fp12<C::Fp>>);

impl<C: PrimeCurve> Cyclotomic for Elements<C> {
    fn mul(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| C::Fp::mul12(a, b));
        self
    }

    fn square(mut self) -> Self {
        self.0.iter_mut().for_each(C::Fp::cyclotomic_square);
        self
    }

    fn inverse(&self) -> Self {
        Self(self.0.iter().map(Fp12::conjugate).collect())
    }

    fn frobenius(&self, times: usize) -> Self {
        Self(self.0.iter().map(|f| C::constants().frobenius(f, times)).collect())
    }

    fn pow_t(&self) -> Self {
        let constants = C::constants();
        let power = if const { C::T.trailing_zeros() as usize >= WORTH_COMPRESSING } {
            self.pow_sparse(&constants.t_digits)
        } else {
            self.pow(&constants.t_windows)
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

    /// Squares in compressed form for as long as the digits lie far apart.
    fn pow_sparse(&self, digits: &[i8]) -> Self {
        let mut compressed: Vec<_> =
            self.0.iter().map(|f| [1, 2, 4, 5].map(|i| *f.at(i))).collect();
        let mut runs = digits[1..].split_inclusive(|&digit| digit != 0).peekable();
        let (mut snapshots, mut signs) = (Vec::new(), Vec::new());
        while let Some(run) = runs.next_if(|run| run.len() >= WORTH_COMPRESSING) {
            for element in &mut compressed {
                run.iter().for_each(|_| C::Fp::compressed_square(element));
            }
            snapshots.extend_from_slice(&compressed);
            signs.push(run[run.len() - 1]);
        }
        let mut snapshots = decompress(&snapshots).into_iter();
        let mut next = || Self(snapshots.by_ref().take(self.0.len()).collect());
        let times = |power: Self, factor: &Self, sign: i8| match sign {
            0 => power,
            1.. => power.mul(factor),
            _ => power.mul(&factor.inverse()),
        };
        let mut square = next();
        let mut power = if signs[0] < 0 { square.inverse() } else { square.clone() };
        for &sign in &signs[1..] {
            square = next();
            power = times(power, &square, sign);
        }
        for &digit in runs.flatten() {
            square = square.square();
            power = times(power, &square, digit);
        }
        power
    }
}

/// Recovers the coefficients of 1 and w³ (Karabina, "Squaring in cyclotomic subgroups").
fn decompress<F: Tower>(elements: &[[Fp2<F>; 4]]) -> Vec<Fp12<F>> {
    let fraction = |&[a1, a2, a4, a5]: &[Fp2<F>; 4]| {
        let usual = a5.square().mul_by_xi() + a2.square().triple() - a4.double();
        // Where a4 is zero too, the element is 1, and the numerator is zero as it should be.
        let special = a1.is_zero();
        (
            Fp2::select(special, &(a2 * a5).double(), &usual),
            Fp2::select(special, &a4, &a1.double().double()),
        )
    };
    let (numerators, mut denominators): (Vec<_>, Vec<_>) = elements.iter().map(fraction).unzip();
    invert_all(&mut denominators);
    let complete = |(i, &[a1, a2, a4, a5]): (usize, &[Fp2<F>; 4])| {
        let a3 = numerators[i] * denominators[i];
        let a0 = (a3.square().double() + a1 * a5 - (a2 * a4).triple()).mul_by_xi() + Fp2::ONE;
        Fp12([[a0, a2, a4], [a1, a3, a5]])
    };
    elements.iter().enumerate().map(complete).collect()
}
