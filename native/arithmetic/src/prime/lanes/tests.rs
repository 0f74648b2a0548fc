//! The lanes against the scalar tower, at the ends of the digits' range.

use std::array;

use super::{
    quad::Quad,
    radix::Radix,
    scatter12,
    vector::{Array, Vector},
};
use crate::{
    cpu,
    field::Field,
    prime::{
        Bls12_381, Bn254, Bn254a,
        fp12::Fp12,
        tests::on_every_curve,
        tower::{Fp2, Line, Tower},
    },
};

on_every_curve!(no_digit_and_no_column_overflows, forms_convert_and_zero_is_recognised);

/// Each of the twelve coefficients has all its digits lowest, or all highest, by a bit of `signs`.
fn extreme<C: Radix>(signs: [usize; 4]) -> Fp12<Quad<C>> {
    let coefficient = |bit: usize| {
        let digit = |signs: usize| {
            ((signs >> bit & 1) as u64 * ((1 << C::BITS) - 1)).wrapping_sub(1 << (C::BITS - 1))
        };
        let top = Vector::from_lanes(C::MODULUS[C::Digits::LEN - 1].lanes().map(|top| 2 * top));
        Quad(C::Digits::build(|i| {
            if i + 1 < C::Digits::LEN { Vector::from_lanes(signs.map(digit)) } else { top }
        }))
    };
    Fp12::from_fn(|i| Fp2 { c0: coefficient(2 * i), c1: coefficient(2 * i + 1) })
}

/// Every kernel of the tower. The formulas need no particular subgroup to agree.
fn everything<F: Tower>(a: &Fp12<F>, b: &Fp12<F>) -> [Fp12<F>; 5] {
    let mut with_line = *a;
    F::mul_by_line(
        &mut with_line,
        &Line { slope: *b.at(0), offset: *b.at(1) },
        &[b.at(2).c0, b.at(2).c1],
    );
    let (x, y) = (*a.at(0), *b.at(0));
    let in_fp2 =
        Fp12([[x * y, x.square(), x.mul_by_xi()], [x + y, x - y, x.scale(&y.c0.triple())]]);
    [*a * *b, a.square(), F::cyclotomic_square(a), with_line, in_fp2]
}

fn no_digit_and_no_column_overflows<C: Radix>() {
    if !cpu::has_avx2() {
        return;
    }
    for first in (0..4096).step_by(4) {
        let signs = array::from_fn(|lane| first + lane);
        let a = extreme::<C>(signs);
        for b in [a, extreme(signs.map(|signs| signs * 1365))] {
            let results = everything(&a, &b).map(|result| scatter12(&result));
            for (lane, (a, b)) in scatter12(&a).iter().zip(&scatter12(&b)).enumerate() {
                assert_eq!(
                    results.map(|lanes| lanes[lane].to_bytes()),
                    everything(a, b).map(Field::to_bytes)
                );
            }
        }
    }
}

fn forms_convert_and_zero_is_recognised<C: Radix>() {
    if !cpu::has_avx2() {
        return;
    }
    let mut element = C::Fp::ONE;
    for _ in 0..500 {
        let lanes = [element, C::Fp::ZERO, element.neg(), C::Fp::ONE];
        let quad = Quad::<C>::gather(lanes.each_ref());
        assert_eq!(quad.to_bytes(), lanes.map(Field::to_bytes).concat());
        assert_eq!(quad.invert().to_bytes(), lanes.map(|lane| lane.invert().to_bytes()).concat());
        for zero in [quad.is_zero(), (quad * Quad(*C::MODULUS) + quad).is_zero()] {
            assert_eq!(
                [0, 1, 2, 3].map(|lane| zero.lane(lane).reveal()),
                [false, true, false, false]
            );
        }
        assert!((0..4).all(|lane| Quad::<C>(*C::MODULUS).is_zero().lane(lane).reveal()));
        element = element.square().triple() + C::Fp::ONE;
    }
}
