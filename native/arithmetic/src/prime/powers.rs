//! Batches of elements of the cyclotomic subgroup, and their powers by the curve's parameter.

use std::ops::Mul;

use super::{
    Family, PrimeCurve,
    fp12::Fp12,
    tower::{Fp2, Tower},
};
use crate::{
    abelian::Abelian,
    field::{Field, invert_all},
    pairing::{Extension, Gt},
};

/// The shortest run of compressed squarings that repays a decompression.
const WORTH_COMPRESSING: usize = 6;

/// Elements of order dividing p⁴ - p² + 1, which go through a formula together.
pub struct Batch<C: PrimeCurve>(pub Vec<Fp12<C::Fp>>);

impl<C: PrimeCurve> Mul<&Self> for Batch<C> {
    type Output = Self;

    fn mul(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a = C::Fp::mul12(a, b));
        self
    }
}

impl<C: PrimeCurve> Batch<C> {
    fn map(&self, operation: impl Fn(&Fp12<C::Fp>) -> Fp12<C::Fp>) -> Self {
        Self(self.0.iter().map(operation).collect())
    }

    pub fn inverse(&self) -> Self {
        self.map(Fp12::conjugate)
    }

    pub fn square(&self) -> Self {
        self.map(Fp12::cyclotomic_square)
    }

    /// The power p^times.
    pub fn frobenius(&self, times: usize) -> Self {
        self.map(|f| C::constants().frobenius(f, times))
    }

    /// The power t.
    pub fn pow_t(&self) -> Self {
        let constants = C::constants();
        let power = if constants.t_digits[..WORTH_COMPRESSING].iter().all(|&digit| digit == 0) {
            self.pow_sparse(&constants.t_digits)
        } else {
            self.map(|&f| Gt(f).times(&constants.t_windows).0)
        };
        if C::FAMILY == Family::Bls12 { power.inverse() } else { power }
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
        let squares = decompress(&snapshots);
        let power = |i: usize| {
            let signed = |f: Fp12<C::Fp>, sign: i8| if sign < 0 { f.conjugate() } else { f };
            let own = |run: usize| squares[run * self.0.len() + i];
            let mut power = signed(own(0), signs[0]);
            for (run, &sign) in signs.iter().enumerate().skip(1) {
                power = power * signed(own(run), sign);
            }
            let mut square = own(signs.len() - 1);
            for &digit in runs.clone().flatten() {
                square = square.cyclotomic_square();
                if digit != 0 {
                    power = power * signed(square, digit);
                }
            }
            power
        };
        Self((0..self.0.len()).map(power).collect())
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
