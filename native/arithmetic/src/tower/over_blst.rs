//! The fields of BLS12-381, on blst's kernels: β = -1 and ξ = 1 + u.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use blst::*;
use num_bigint::BigUint;

use super::{Coordinate, Fp2, Fp12, Line, Tower, Twist};
use crate::{
    field::{
        Field,
        lazy::Eager,
        limbs::{Limbs, WordField},
        operators,
    },
    kernels::gather::one_lane,
    secret::Mask,
};

const MODULUS: Limbs<6> = Limbs::from_hex(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
);

/// Calls a function of blst that writes its first argument and reads the others.
macro_rules! call {
    ($function:ident($($input:expr),+) -> $output:ty) => {{
        let mut output = MaybeUninit::<$output>::uninit();
        // SAFETY: our types have the layouts of blst's, which a test confirms. The function
        // fills its output, and keeps no pointer.
        unsafe {
            $function(output.as_mut_ptr().cast(), $(std::ptr::from_ref($input).cast()),+);
            output.assume_init()
        }
    }};
}

/// The same, where the output is also the first input, as blst allows.
macro_rules! update {
    ($function:ident($target:expr $(, $input:expr)*)) => {{
        let target = std::ptr::from_mut($target);
        // SAFETY: as for `call`.
        unsafe { $function(target.cast(), target.cast(), $(std::ptr::from_ref($input).cast()),*) }
    }};
}

/// In Montgomery form.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fp381(Limbs<6>);

operators!(impl [] Fp381 {
    Add::add = |a, b| call!(blst_fp_add(a, b) -> Self);
    Sub::sub = |a, b| call!(blst_fp_sub(a, b) -> Self);
    Mul::mul = |a, b| call!(blst_fp_mul(a, b) -> Self);
});

one_lane!([] Fp381);

impl WordField for Fp381 {
    const WORDS: usize = 6;
    const MODULUS: Limbs<6> = MODULUS;
    const MINUS_BETA: u64 = 1;
    const XI_0: u64 = 1;

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0.0
    }

    #[inline]
    fn from_words(below_2p: &Limbs<6>) -> Self {
        let (reduced, was_smaller) = below_2p.borrowing_sub(&MODULUS);
        Self(Limbs::select(was_smaller, below_2p, &reduced))
    }
}

impl Field for Fp381 {
    const ZERO: Self = Self(Limbs::ZERO);
    const ONE: Self = Self(MODULUS.reduce_power_of_two(384));
    const BYTES: usize = 48;

    #[inline(always)]
    fn square(&self) -> Self {
        call!(blst_fp_sqr(self) -> Self)
    }

    #[inline(always)]
    fn triple(&self) -> Self {
        call!(blst_fp_mul_by_3(self) -> Self)
    }

    fn invert(&self) -> Self {
        call!(blst_fp_inverse(self) -> Self)
    }

    #[inline]
    fn is_zero(&self) -> Mask {
        self.0.is_zero()
    }

    #[inline]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self(Limbs::select(mask, &if_true.0, &if_false.0))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Limbs::read_below(bytes, &MODULUS).map(|number| call!(blst_fp_from_uint64(&number) -> Self))
    }

    fn write(&self, out: &mut Vec<u8>) {
        call!(blst_uint64_from_fp(self) -> Limbs<6>).write(out);
    }
}

impl Coordinate for Fp381 {
    const DEGREE: usize = 1;
    type Lazy = Eager;

    fn sqrt(&self) -> Self {
        call!(blst_fp_sqrt(self) -> Self)
    }

    /// The double of a larger element wraps around the odd modulus.
    fn is_larger(&self) -> Mask {
        Mask::from_bit(call!(blst_uint64_from_fp(&self.double()) -> Limbs<6>).0[0] & 1)
    }
}

impl Tower for Fp381 {
    const TWIST: Twist = Twist::M;
    type Lazy2 = Eager;

    fn modulus() -> BigUint {
        MODULUS.to_biguint()
    }

    #[inline(always)]
    fn add2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        call!(blst_fp2_add(a, b) -> Fp2<Self>)
    }

    #[inline(always)]
    fn sub2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        call!(blst_fp2_sub(a, b) -> Fp2<Self>)
    }

    #[inline(always)]
    fn mul2(a: &Fp2<Self>, b: &Fp2<Self>) -> Fp2<Self> {
        call!(blst_fp2_mul(a, b) -> Fp2<Self>)
    }

    #[inline(always)]
    fn square2(a: &Fp2<Self>) -> Fp2<Self> {
        call!(blst_fp2_sqr(a) -> Fp2<Self>)
    }

    fn sqrt2(a: &Fp2<Self>) -> Fp2<Self> {
        call!(blst_fp2_sqrt(a) -> Fp2<Self>)
    }

    #[inline(always)]
    fn mul_by_xi(a: &Fp2<Self>) -> Fp2<Self> {
        Fp2 { c0: a.c0 - a.c1, c1: a.c0 + a.c1 }
    }

    fn mul12(a: &mut Fp12<Self>, b: &Fp12<Self>) {
        update!(blst_fp12_mul(a, b));
    }

    fn square12(a: &mut Fp12<Self>) {
        update!(blst_fp12_sqr(a));
    }

    fn cyclotomic_square(a: &mut Fp12<Self>) {
        update!(blst_fp12_cyclotomic_sqr(a));
    }

    fn compressed_square([a1, a2, a4, a5]: [&mut Fp2<Self>; 4]) {
        let (b_even, b_odd) = square_in_fp4(a1, a4);
        let (c_even, c_odd) = square_in_fp4(a2, a5);
        triple_plus_double(a1, &c_odd.mul_by_xi());
        triple_plus_double(a5, &b_odd);
        triple_minus_double(a2, &b_even);
        triple_minus_double(a4, &c_even);
    }

    /// The value is offset/y - slope·x/y·w² + w³.
    fn mul_by_line(f: &mut Fp12<Self>, line: &Line<Self>, at: &[Self; 2]) {
        let value = [line.offset.scale(&at[1]), line.slope.scale(&at[0]), Fp2::ONE];
        Self::mul_by_sparse(f, &value);
    }

    fn mul_by_sparse(f: &mut Fp12<Self>, abc: &[Fp2<Self>; 3]) {
        update!(blst_fp12_mul_by_xy00z0(f, abc));
    }
}

/// (x + y·w³)², as x² + ξy² and 2xy.
#[inline(always)]
fn square_in_fp4(x: &Fp2<Fp381>, y: &Fp2<Fp381>) -> (Fp2<Fp381>, Fp2<Fp381>) {
    let (xx, yy) = (x.square(), y.square());
    let mut odd = Fp381::add2(x, y);
    update!(blst_fp2_sqr(&mut odd));
    update!(blst_fp2_sub(&mut odd, &xx));
    update!(blst_fp2_sub(&mut odd, &yy));
    (Fp381::add2(&xx, &yy.mul_by_xi()), odd)
}

/// Replaces a with 3b + 2a.
#[inline(always)]
fn triple_plus_double(a: &mut Fp2<Fp381>, b: &Fp2<Fp381>) {
    let sum = Fp381::add2(b, a);
    *a = Fp381::add2(&sum, &sum);
    update!(blst_fp2_add(a, b));
}

/// Replaces a with 3b - 2a.
#[inline(always)]
fn triple_minus_double(a: &mut Fp2<Fp381>, b: &Fp2<Fp381>) {
    let difference = Fp381::sub2(b, a);
    *a = Fp381::add2(&difference, &difference);
    update!(blst_fp2_add(a, b));
}
