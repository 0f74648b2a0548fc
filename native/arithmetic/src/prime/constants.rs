//! What follows from a curve's few parameters, derived on first use.

use std::{any::Any, array, sync::OnceLock};

use num_bigint::BigUint;

use super::{
    gather::Gather,
    tower::{Fp2, Fp12, Tower},
};
use crate::{abelian::signed_digits, field::Field, kernel::Kernel};

/// The polynomials in t that give p and r.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// With a positive t and a D-type twist, y² = x³ + b/ξ.
    Bn,
    /// With a negative t and an M-type twist, y² = x³ + bξ.
    Bls12,
}

/// One step of the Miller loop, and so one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Double,
    /// Adds Q, -Q, ψ(Q) or -ψ²(Q), by index.
    Add(usize),
}

pub struct Constants<F> {
    pub order: BigUint,
    pub b: F,
    /// The twist's b, and three times that.
    pub twist_b: Fp2<F>,
    pub twist_3b: Fp2<F>,
    /// 1/2.
    pub half: F,
    /// w^(i(p - 1)): the Frobenius map's factor for the coefficient of wⁱ.
    pub frobenius: [Fp2<F>; 6],
    /// w^(i(p² - 1)), which lies in Fp.
    pub frobenius_squared: [F; 6],
    /// The factors of x and y in ψ, the Frobenius map as seen on the twist.
    pub psi: [Fp2<F>; 2],
    /// The Miller loop's length: 6t + 2 on BN curves, and |t| on BLS12 curves.
    pub loop_digits: Vec<i8>,
    pub steps: Vec<Step>,
    /// |t| in digits of ±1, and in wider ones.
    pub t_digits: Vec<i8>,
    pub t_windows: Vec<i8>,
    pub to_textbook: Vec<i8>,
    pub from_textbook: Vec<i8>,
    /// The same constants in each kernel's lanes.
    copies: [OnceLock<Box<dyn Any + Send + Sync>>; Kernel::ALL.len()],
}

impl<F: Tower> Constants<F> {
    pub fn derive(family: Family, t: u64, b: u64, library_power: bool) -> Self {
        let (t, p) = (BigUint::from(t), F::modulus());
        let xi = Fp2::<F>::ONE.mul_by_xi();
        let gamma = xi.pow(&((&p - 1u8) / 6u8));
        let frobenius: [_; 6] = array::from_fn(|i| gamma.pow(&i.into()));
        let base_b = (0..b).fold(F::ZERO, |sum, _| sum + F::ONE);
        let b = Fp2 { c0: base_b, c1: F::ZERO };
        let (order, length, power, twist_b, psi) = match family {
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
        let power = if library_power { power } else { 1u8.into() };
        let loop_digits = sparse_digits(&length);
        Self {
            b: base_b,
            twist_b,
            twist_3b: twist_b.triple(),
            half: F::ONE.double().invert(),
            frobenius,
            frobenius_squared: frobenius.each_ref().map(Fp2::norm),
            psi,
            steps: steps(&loop_digits, family),
            loop_digits,
            t_digits: sparse_digits(&t),
            t_windows: signed_digits(&t, 4),
            to_textbook: signed_digits(&power.modinv(&order).expect("r is prime"), 5),
            from_textbook: signed_digits(&power, 5),
            order,
            copies: Default::default(),
        }
    }

    /// The constants in every lane of the kernel's field `G`.
    pub fn in_lanes<G: Tower + Gather<F>>(&self, kernel: Kernel) -> &Constants<G> {
        let copy = self.copies[kernel as usize].get_or_init(|| Box::new(self.splat::<G>()));
        copy.downcast_ref().expect("a kernel has one field for each curve")
    }

    fn splat<G: Tower + Gather<F>>(&self) -> Constants<G> {
        Constants {
            order: self.order.clone(),
            b: G::splat(&self.b),
            twist_b: Fp2::splat(&self.twist_b),
            twist_3b: Fp2::splat(&self.twist_3b),
            half: G::splat(&self.half),
            frobenius: self.frobenius.each_ref().map(Fp2::splat),
            frobenius_squared: self.frobenius_squared.each_ref().map(G::splat),
            psi: self.psi.each_ref().map(Fp2::splat),
            loop_digits: self.loop_digits.clone(),
            steps: self.steps.clone(),
            t_digits: self.t_digits.clone(),
            t_windows: self.t_windows.clone(),
            to_textbook: self.to_textbook.clone(),
            from_textbook: self.from_textbook.clone(),
            copies: Default::default(),
        }
    }

    /// The power p^times.
    pub fn frobenius(&self, f: &Fp12<F>, times: usize) -> Fp12<F> {
        let mut power = *f;
        for i in 0..6 {
            let coefficient = &mut power.0[i % 2][i / 2];
            if times % 2 == 1 {
                *coefficient = coefficient.conjugate();
            }
            if times % 2 == 1 && i > 0 {
                *coefficient = F::mul2(coefficient, &self.frobenius[i]);
            }
            for _ in (0..times / 2).filter(|_| i > 0) {
                *coefficient = coefficient.scale(&self.frobenius_squared[i]);
            }
        }
        power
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
