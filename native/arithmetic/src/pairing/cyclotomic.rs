//! Elements of the cyclotomic subgroup, and their powers by public exponents.

use super::{
    Gt,
    windows::{Windows, prefixes},
};
use crate::{
    abelian::public_combination,
    curves::prime_curve::PrimeCurve,
    field::{
        Field, invert_all,
        lazy::{Lazy, factor, reduced, settled, unreduced},
    },
    tower::{Coordinate, Fp2, Fp12, Tower},
};

/// The shortest run of compressed squarings that repays a decompression.
const WORTH_COMPRESSING: usize = 6;

/// Elements of order dividing p⁴ - p² + 1, in whatever form.
pub trait Cyclotomic: Clone {
    fn mul_in_place(&mut self, other: &Self);
    fn square_in_place(&mut self);
    fn inverse(self) -> Self;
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

    /// The power by a positive public exponent.
    fn pow(&self, Windows { seed, digits }: &Windows) -> Self {
        let mut larger: Vec<(i8, Self)> = Vec::new();
        let mut running = self.clone();
        for prefix in prefixes(*seed).skip(1) {
            running.square_in_place();
            if prefix % 2 == 1 {
                running.mul_in_place(self);
                larger.push((prefix, running.clone()));
            }
        }
        let odd_power = |digit: i8| {
            larger.iter().find(|each| each.0 == digit.abs()).map_or(self, |each| &each.1)
        };
        let (&top, rest) = digits.split_last().expect("the exponent is positive");
        let first = if top == *seed { running } else { odd_power(top).clone() };
        rest.iter().rev().fold(first, |power, &digit| power.square().times(odd_power(digit), digit))
    }

    /// The product by `other` to the power -1, 0 or 1, whichever has this sign.
    fn times(self, other: &Self, sign: i8) -> Self {
        match sign {
            0 => self,
            1.. => self.mul(other),
            _ => self.inverse().mul(other).inverse(),
        }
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

    fn inverse(mut self) -> Self {
        let odd = self.0.iter_mut().flat_map(|f| &mut f.0[1]);
        odd.for_each(|a| (a.c0, a.c1) = (a.c0.neg(), a.c1.neg()));
        self
    }

    fn frobenius(mut self, times: usize) -> Self {
        self.0.iter_mut().for_each(|f| C::constants().frobenius_in_place(f, times));
        self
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
        let mut compressed: Vec<_> = self.0.iter().map(compress::<C>).collect();
        let mut runs = digits[1..].split_inclusive(|&digit| digit != 0).peekable();
        let (mut snapshots, mut signs) = (Vec::new(), Vec::new());
        while let Some(run) = runs.next_if(|run| run.len() >= WORTH_COMPRESSING) {
            for element in &mut compressed {
                run.iter().for_each(|_| C::Fp::compressed_square(element));
            }
            snapshots.extend_from_slice(&compressed);
            signs.push(run[run.len() - 1]);
        }
        // The last snapshot's square goes on, and the others are only factors.
        snapshots.iter_mut().for_each(unscale);
        let mut factors = decompress(&snapshots, self.0.len()).map(Self).zip(signs);
        let (mut square, sign) = factors.next().expect("t ends in a long run");
        let mut power = if sign < 0 { square.clone().inverse() } else { square.clone() };
        for (factor, sign) in factors {
            power = power.times(&factor, sign);
            square = factor;
        }
        for &digit in runs.flatten() {
            square = square.square();
            power = power.times(&square, digit);
        }
        power
    }
}

/// The coefficients of w, w², w⁴ and w⁵, as [`Tower::compressed_square`] takes them.
pub fn compress<C: PrimeCurve>(f: &Fp12<C::Fp>) -> [Fp2<C::Fp>; 4] {
    let quarter = C::Fp::SQUARES_QUARTERS.then(|| C::constants().half.square());
    [1, 2, 4, 5].map(|i| quarter.as_ref().map_or(*f.at(i), |quarter| f.at(i).scale(quarter)))
}

/// Undoes the scaling of [`compress`].
pub fn unscale<F: Tower>(compressed: &mut [Fp2<F>; 4]) {
    for a in compressed.iter_mut().filter(|_| F::SQUARES_QUARTERS) {
        *a = settled!(F::Lazy2: 4 * a);
    }
}

/// Recovers the coefficients of 1 and w³ (Karabina, "Squaring in cyclotomic subgroups"), and gives
/// the elements `count` at a time.
fn decompress<F: Tower>(
    elements: &[[Fp2<F>; 4]],
    count: usize,
) -> impl Iterator<Item = Vec<Fp12<F>>> {
    let special: Vec<_> = elements.iter().map(|[a1, ..]| a1.is_zero()).collect();
    let mut denominators: Vec<_> = (elements.iter().zip(&special))
        .map(|([a1, _, a4, _], &special)| Fp2::select(special, a4, &settled!(F::Lazy2: 4 * a1)))
        .collect();
    invert_all(&mut denominators);
    let complete = move |i: usize| {
        let [a1, a2, a4, a5] = &elements[i];
        let (a5_5, a2_2) = (a5.square().mul_by_xi(), a2.square());
        let usual = settled!(F::Lazy2: 1 * &a5_5, 3 * &a2_2, -2 * a4);
        // Where a4 is zero too, the element is 1, and the numerator is zero as it should be.
        let numerator = Fp2::select(special[i], &a2.product(&factor!(F::Lazy2: 2 * a5)), &usual);
        let a3 = numerator.product(&denominators[i]);
        unreduced!(F::Lazy2: a3_3 = square(&a3), a1_5 = product(a1, a5), a2_4 = product(a2, a4));
        let a0 = reduced!(F::Lazy2: 2 * a3_3, 1 * a1_5, -3 * a2_4).mul_by_xi() + Fp2::ONE;
        Fp12([[a0, *a2, *a4], [*a1, a3, *a5]])
    };
    (0..elements.len()).step_by(count).map(move |at| (at..at + count).map(&complete).collect())
}
