//! What follows from a curve's few parameters, derived on first use.

use std::{any::Any, array, sync::OnceLock};

use num_bigint::{BigInt, BigUint};

use super::family::{Family, Polynomials};
use crate::{
    Kernel,
    abelian::signed_digits,
    field::Field,
    kernels::gather::Gather,
    multiples::lattice::Lattice,
    pairing::windows::Windows,
    tower::{Fp2, Fp12, Tower, Twist},
};

/// One step of the Miller loop, and so one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Double,
    /// Adds Q, -Q, ψ(Q) or -ψ²(Q), by index. Where t is negative, the loop starts from -Q.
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
    /// In G1 and in G2, the cube root of unity ω for which (ωx, -y) is p² times (x, y).
    pub omega: [F; 2],
    /// For splitting a scalar among the powers of p², and among those of p.
    pub halves: Lattice,
    pub quarters: Lattice,
    /// The size of the Miller loop's length, which is 6t + 2 on BN curves and t on BLS12 curves.
    pub loop_digits: Vec<i8>,
    pub steps: Vec<Step>,
    /// |t| in digits of ±1, and in wider ones.
    pub t_digits: Vec<i8>,
    pub t_windows: Windows,
    /// The exponents between the two formats, as [`Lattice::public_parts`].
    pub to_textbook: Vec<Vec<i8>>,
    pub from_textbook: Vec<Vec<i8>>,
    /// The same constants in each kernel's lanes.
    copies: [OnceLock<Box<dyn Any + Send + Sync>>; Kernel::ALL.len()],
}

impl<F: Tower> Constants<F> {
    pub fn derive(family: Family, t: i128, larger: &[i8], b: u64, library_power: bool) -> Self {
        let t_windows = Windows::new(t.abs(), larger);
        let (t, p) = (BigInt::from(t), F::modulus());
        let xi = Fp2::<F>::ONE.mul_by_xi();
        let gamma = xi.pow(&((&p - 1u8) / 6u8));
        let frobenius: [_; 6] = array::from_fn(|i| gamma.pow(&i.into()));
        let base_b = (0..b).fold(F::ZERO, |sum, _| sum + F::ONE);
        let b = Fp2 { c0: base_b, c1: F::ZERO };
        let (twist_b, psi) = match F::TWIST {
            Twist::D => (b * xi.invert(), [frobenius[2], frobenius[3]]),
            Twist::M => (b * xi, [frobenius[2].invert(), frobenius[3].invert()]),
        };
        let at_t =
            |coefficients: &[i8]| coefficients.iter().rfold(BigInt::ZERO, |sum, c| sum * &t + c);
        let Polynomials { order, length, power, halves, quarters } = Polynomials::of(family);
        let order = at_t(order).into_parts().1;
        let power = if library_power { at_t(power) } else { 1.into() };
        let power = ((power + BigInt::from(order.clone())).into_parts().1) % &order;
        let quarters = Lattice::new(quarters.map(at_t).into(), &order);
        let loop_digits = sparse_digits(at_t(length).magnitude());
        Self {
            b: base_b,
            twist_b,
            twist_3b: twist_b.triple(),
            half: F::ONE.double().invert(),
            frobenius,
            frobenius_squared: frobenius.each_ref().map(Fp2::norm),
            psi,
            omega: [psi[0].norm().square(), psi[0].norm()],
            halves: Lattice::new(halves.map(at_t).into(), &order),
            steps: steps(&loop_digits, family, t < BigInt::ZERO),
            loop_digits,
            t_digits: sparse_digits(t.magnitude()),
            t_windows,
            to_textbook: quarters.public_parts(&power.modinv(&order).expect("r is prime")),
            from_textbook: quarters.public_parts(&power),
            quarters,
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
            omega: self.omega.each_ref().map(G::splat),
            halves: self.halves.clone(),
            quarters: self.quarters.clone(),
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
        self.frobenius_in_place(&mut power, times);
        power
    }

    pub fn frobenius_in_place(&self, f: &mut Fp12<F>, times: usize) {
        for i in 0..6 {
            let coefficient = &mut f.0[i % 2][i / 2];
            if times % 2 == 1 {
                coefficient.c1 = coefficient.c1.neg();
            }
            if times % 2 == 1 && i > 0 {
                *coefficient = F::mul2(coefficient, &self.frobenius[i]);
            }
            for _ in (0..times / 2).filter(|_| i > 0) {
                *coefficient = coefficient.scale(&self.frobenius_squared[i]);
            }
        }
    }
}

/// The non-adjacent form, but led by 2 + 1 in place of 4 - 1, which saves a doubling.
fn sparse_digits(number: &BigUint) -> Vec<i8> {
    let digits = signed_digits(number, 2);
    digits.strip_suffix(&[-1, 0, 1]).map_or(digits.clone(), |low| [low, &[1, 1]].concat())
}

fn steps(loop_digits: &[i8], family: Family, negative: bool) -> Vec<Step> {
    let mut steps = Vec::new();
    for &digit in loop_digits.iter().rev().skip(1) {
        steps.push(Step::Double);
        steps.extend((digit != 0).then_some(Step::Add(usize::from((digit < 0) != negative))));
    }
    if family == Family::Bn {
        steps.extend([Step::Add(2), Step::Add(3)]);
    }
    steps
}
