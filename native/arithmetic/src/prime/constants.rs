//! What follows from a curve's few parameters, derived on first use.

use std::array;

use num_bigint::BigUint;

use super::{
    Family, PrimeCurve,
    fp12::Fp12,
    tower::{Fp2, Tower},
};
use crate::{abelian::signed_digits, field::Field};

/// One step of the Miller loop, and so one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Double,
    /// Adds Q, -Q, ψ(Q) or -ψ²(Q), by index.
    Add(usize),
}

pub struct Constants<C: PrimeCurve> {
    pub order: BigUint,
    /// The twist's b.
    pub twist_b: Fp2<C::Fp>,
    /// w^(i(p - 1)): the Frobenius map's factor for the coefficient of wⁱ.
    frobenius: [Fp2<C::Fp>; 6],
    /// w^(i(p² - 1)), which lies in Fp.
    pub frobenius_squared: [C::Fp; 6],
    /// The factors of x and y in ψ, the Frobenius map as seen on the twist.
    pub psi: [Fp2<C::Fp>; 2],
    /// The Miller loop's length: 6t + 2 on BN curves, and |t| on BLS12 curves.
    pub loop_digits: Vec<i8>,
    pub steps: Vec<Step>,
    /// |t| in digits of ±1, and in wider ones.
    pub t_digits: Vec<i8>,
    pub t_windows: Vec<i8>,
    pub to_textbook: Vec<i8>,
    pub from_textbook: Vec<i8>,
}

impl<C: PrimeCurve> Constants<C> {
    pub fn derive() -> Self {
        let (t, p) = (BigUint::from(C::T), C::Fp::modulus());
        let xi = Fp2::<C::Fp>::ONE.mul_by_xi();
        let gamma = xi.pow(&((&p - 1u8) / 6u8));
        let frobenius: [_; 6] = array::from_fn(|i| gamma.pow(&i.into()));
        let b = (0..C::B).fold(Fp2::ZERO, |sum, _| sum + Fp2::ONE);
        let (order, length, library_power, twist_b, psi) = match C::FAMILY {
            Family::Bn => (
                &p - 6u8 * t.pow(2),
                6u8 * &t + 2u8,
                2u8 * &t * (6u8 * t.pow(2) + 3u8 * &t + 1u8),
                b * xi.invert(),
                [frobenius[2], frobenius[3]],
            ),
            Family::Bls12 => (
                t.pow(4) - t.pow(2) + 1u8,
                t.clone(),
                3u8.into(),
                b * xi,
                [frobenius[2].invert(), frobenius[3].invert()],
            ),
        };
        let power = if C::LIBRARY_POWER { library_power } else { 1u8.into() };
        let loop_digits = sparse_digits(&length);
        Self {
            twist_b,
            frobenius,
            frobenius_squared: frobenius.each_ref().map(Fp2::norm),
            psi,
            steps: steps(&loop_digits, C::FAMILY),
            loop_digits,
            t_digits: sparse_digits(&t),
            t_windows: signed_digits(&t, 4),
            to_textbook: signed_digits(&power.modinv(&order).expect("r is prime"), 5),
            from_textbook: signed_digits(&power, 5),
            order,
        }
    }

    /// The power p^times.
    pub fn frobenius(&self, f: &Fp12<C::Fp>, times: usize) -> Fp12<C::Fp> {
        match times {
            0 => *f,
            1 => Fp12::from_fn(|i| f.at(i).conjugate() * self.frobenius[i]),
            _ => self.frobenius(
                &Fp12::from_fn(|i| f.at(i).scale(&self.frobenius_squared[i])),
                times - 2,
            ),
        }
    }
}

/// The non-adjacent form, but led by 2 + 1 in place of 4 - 1, which saves a doubling.
fn sparse_digits(number: &BigUint) -> Vec<i8> {
    let digits = signed_digits(number, 2);
    digits.strip_suffix(&[-1, 0, 1]).map_or(digits.clone(), |low| [low, &[1, 1]].concat())
}

fn steps(loop_digits: &[i8], family: Family) -> Vec<Step> {
    let mut steps = Vec::new();
    for &digit in loop_digits.iter().rev().skip(1) {
        steps.push(Step::Double);
        steps.extend((digit != 0).then_some(Step::Add(usize::from(digit < 0))));
    }
    if family == Family::Bn {
        steps.extend([Step::Add(2), Step::Add(3)]);
    }
    steps
}
