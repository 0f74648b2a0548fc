//! Fp2 and Fp12 in lanes. Each radix names the formulas that suit its multiplier.

use num_bigint::BigUint;

use super::{
    packed::InColumns,
    packed2::InColumns2,
    radix::{Formulas, Packed, Radix, Single},
};
use crate::{
    curves::prime_curve::PrimeCurve,
    field::{
        Field,
        lazy::{Constant, Lazy, Linear, Unreduced, unreduced},
        limbs::WordField,
    },
    kernels::gather::Gather,
    tower::{Coordinate, Fp2, Fp12, Line, Tower, Twist, square_root},
};

impl<R: Radix> Tower for Packed<R> {
    const TWIST: Twist = Single::<R>::TWIST;
    const SQUARES_QUARTERS: bool = R::Formulas::SQUARES_QUARTERS;
    type Lazy2 = InColumns2<R>;

    fn modulus() -> BigUint {
        Single::<R>::modulus()
    }

    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: a.c0.sum(&b.c0), c1: a.c1.sum(&b.c1) }
    }

    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: a.c0.difference(&b.c0), c1: a.c1.difference(&b.c1) }
    }

    fn norm2(a: &Fp2<Self>) -> Self {
        // The element may be a factor of weight 2.
        const { assert!(4 * (1 + Single::<R>::MINUS_BETA) <= R::COLUMN_CAPACITY) }
        unreduced!(InColumns<R>: real = square(&a.c0), imaginary = square(&a.c1));
        InColumns::reduce(
            #[inline(always)]
            move |k| real.column(k) + imaginary.column(k).scaled(Single::<R>::MINUS_BETA),
        )
    }

    /// If a = (x + yu)² and u² = -1, then x² and -y² are (c0 ± √norm)/2. One power gives the root of
    /// whichever is at hand, and its inverse too.
    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self> {
        if const { !Self::ROOTS_ARE_POWERS || Single::<R>::MINUS_BETA != 1 } {
            return square_root::in_fp2(a);
        }
        let half = Self::splat(&R::Curve::constants().half);
        let square = (a.c0 + a.norm().sqrt()) * half;
        let square = Self::select(square.is_zero(), &a.c0, &square);
        let inverse = square.inverse_sqrt();
        let (root, other) = (square * inverse, a.c1 * inverse * half);
        let is_x = root.square().equals(&square);
        Fp2::select(is_x, &Fp2 { c0: root, c1: other }, &Fp2 { c0: other.neg(), c1: root })
    }

    #[inline(always)]
    fn mul_by_xi_and(a: &Fp2<Self>, factor: impl Constant) -> Fp2<Self> {
        InColumns2::settle(
            #[inline(always)]
            |i| a.digit(i).xi().scaled(factor()),
        )
    }

    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self> {
        InColumns2::settle(
            #[inline(always)]
            |i| a.digit(i).xi(),
        )
    }

    #[inline(always)]
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        R::Formulas::mul2(a, b)
    }

    #[inline(always)]
    fn square2(a: &Fp2<Self>) -> Fp2<Self> {
        R::Formulas::square2(a)
    }

    #[inline(always)]
    fn mul12(f: &mut Fp12<Self>, g: &Fp12<Self>) {
        R::Formulas::mul12(f, g);
    }

    #[inline(always)]
    fn square12(f: &mut Fp12<Self>) {
        R::Formulas::square12(f);
    }

    #[inline(always)]
    fn cyclotomic_square(f: &mut Fp12<Self>) {
        R::Formulas::cyclotomic_square(f);
    }

    #[inline(always)]
    fn compressed_square(a: [&mut Fp2<Self>; 4]) {
        R::Formulas::compressed_square(a);
    }

    #[inline(always)]
    fn mul_by_line(f: &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]) {
        R::Formulas::mul_by_line(f, line, at);
    }

    #[inline(always)]
    fn mul_by_sparse(f: &mut Fp12<Self>, abc: &[Fp2<Self>; 3]) {
        R::Formulas::mul_by_sparse(f, abc);
    }
}
