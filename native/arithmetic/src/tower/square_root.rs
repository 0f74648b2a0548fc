//! Square roots in any Fp and Fp2, in constant time. Where there is none, the result is anything.

use super::{Fp2, Tower};
use crate::field::Field;

/// u², which has no square root.
fn beta<F: Tower>() -> F {
    Fp2 { c0: F::ZERO, c1: F::ONE }.square().c0
}

/// Tonelli and Shanks. Where p is 3 modulo 4, it is the one power.
pub fn in_fp<F: Tower>(a: &F) -> F {
    let twos = (F::modulus() - 1u8).trailing_zeros().expect("p is not 1");
    let odd_part = F::modulus() >> twos;
    let half_power = a.pow(&(&odd_part >> 1));
    let mut root = half_power * *a;
    if twos > 1 {
        // root² = a·error, and each round halves the bound on the error's order.
        let (mut error, mut unit) = (root * half_power, beta::<F>().pow(&odd_part));
        for round in (0..twos - 1).rev() {
            let settled = (0..round).fold(error, |power, _| power.square()).equals(&F::ONE);
            root = F::select(settled, &root, &(root * unit));
            unit = unit.square();
            error = F::select(settled, &error, &(error * unit));
        }
    }
    root
}

/// If a = (x + yu)², then x² and βy² are (c0 ± √norm)/2, and only the first is a square.
pub fn in_fp2<F: Tower>(a: &Fp2<F>) -> Fp2<F> {
    let sum = a.c0 + a.norm().sqrt();
    let sum = F::select(sum.is_zero(), &a.c0.double(), &sum);
    // Roots of 4x² or of 4y², so that halving can wait for the one inversion.
    let (square, other_square) = (sum.double(), sum.double() * beta());
    let first = square.sqrt();
    let is_x = first.square().equals(&square);
    let root = F::select(is_x, &first, &other_square.sqrt());
    let (own, partner) = (sum, a.c1 * F::select(is_x, &F::ONE, &beta()));
    let root_of_a =
        Fp2 { c0: F::select(is_x, &own, &partner), c1: F::select(is_x, &partner, &own) };
    root_of_a.scale(&root.invert())
}
