//! Products in Fp2 as columns, which can be added up at will before one reduction.
//!
//! Columns wrap, so only the sum that is finally reduced must fit 64 signed bits. They are
//! written into room that the caller lends, since returning them by value costs a third more.

use std::{
    mem::MaybeUninit,
    ops::{Add, Sub},
};

use super::{
    digits::{self, convolve, quotient},
    quad::Quad,
    radix::Radix,
    vector::{Array, Vector, opaque, with_avx2},
};
use crate::{prime::tower::Fp2, unrolled::unrolled};

/// One digit, or one column, of both coefficients of an element of Fp2.
#[derive(Clone, Copy)]
pub struct Complex([Vector; 2]);

impl Add for Complex {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Sub for Complex {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

impl Complex {
    pub const ZERO: Self = Self([Vector::ZERO; 2]);

    #[inline(always)]
    pub fn scaled(self, factor: u64) -> Self {
        Self([self.0[0].scaled(factor), self.0[1].scaled(factor)])
    }

    #[inline(always)]
    pub fn xi<C: Radix>(self) -> Self {
        let [c0, c1] = self.0;
        Self([c0.scaled(C::XI_0) - c1.scaled(C::MINUS_BETA), c1.scaled(C::XI_0) + c0])
    }
}

impl<C: Radix> Fp2<Quad<C>> {
    #[inline(always)]
    pub fn digit(&self, i: usize) -> Complex {
        Complex([self.c0.0[i], self.c1.0[i]])
    }

    /// A sum whose digits are left to grow. It is good only as a factor.
    pub fn loose_sum(&self, other: &Self) -> Self {
        with_avx2(
            #[inline(always)]
            || Self {
                c0: Quad(loose_sum::<C>(&self.c0.0, &other.c0.0)),
                c1: Quad(loose_sum::<C>(&self.c1.0, &other.c1.0)),
            },
        )
    }

    /// From each digit of a small linear combination.
    #[inline(always)]
    pub fn settled(digit: impl Fn(usize) -> Complex) -> Self {
        Self {
            c0: Quad::settled(
                #[inline(always)]
                |i| digit(i).0[0],
            ),
            c1: Quad::settled(
                #[inline(always)]
                |i| digit(i).0[1],
            ),
        }
    }
}

#[inline(always)]
fn loose_sum<C: Radix>(a: &C::Digits, b: &C::Digits) -> C::Digits {
    C::Digits::build(
        #[inline(always)]
        |i| a[i] + b[i],
    )
}

/// Uninitialised room for `N` values.
#[inline(always)]
pub fn room<T, const N: usize>() -> [MaybeUninit<T>; N] {
    [const { MaybeUninit::uninit() }; N]
}

/// The three products of Karatsuba's method, put together as they are read.
#[derive(Clone, Copy)]
pub struct Product<'a, C: Radix>([&'a C::Columns; 3]);

impl<'a, C: Radix> Product<'a, C> {
    pub fn new(
        room: &'a mut [MaybeUninit<C::Columns>; 3],
        a: &Fp2<Quad<C>>,
        b: &Fp2<Quad<C>>,
    ) -> Self {
        with_avx2(
            #[inline(always)]
            move || {
                let ([low, high, crossed], a0, a1, b0, b1) =
                    (room, &a.c0.0, &a.c1.0, &b.c0.0, &b.c1.0);
                let crossed =
                    convolve::<C>(crossed, &loose_sum::<C>(a0, a1), &loose_sum::<C>(b0, b1));
                Self([convolve::<C>(low, a0, b0), convolve::<C>(high, a1, b1), crossed])
            },
        )
    }

    #[inline(always)]
    pub fn at(self, k: usize) -> Complex {
        let [low, high, crossed] = self.0;
        Complex([low[k] - high[k].scaled(C::MINUS_BETA), crossed[k] - low[k] - high[k]])
    }
}

/// The two products (c0 + c1)(c0 + βc1) and c0·c1 that make a square.
#[derive(Clone, Copy)]
pub struct Square<'a, C: Radix>([&'a C::Columns; 2]);

impl<'a, C: Radix> Square<'a, C> {
    pub fn new(room: &'a mut [MaybeUninit<C::Columns>; 2], a: &Fp2<Quad<C>>) -> Self {
        with_avx2(
            #[inline(always)]
            move || {
                let ([mixed, cross], c0, c1) = (room, &a.c0.0, &a.c1.0);
                let twisted = C::Digits::build(
                    #[inline(always)]
                    |i| c0[i] - c1[i].scaled(C::MINUS_BETA),
                );
                Self([
                    convolve::<C>(mixed, &loose_sum::<C>(c0, c1), &twisted),
                    convolve::<C>(cross, c0, c1),
                ])
            },
        )
    }

    #[inline(always)]
    pub fn at(self, k: usize) -> Complex {
        let [mixed, cross] = self.0;
        Complex([mixed[k] + cross[k].scaled(C::MINUS_BETA - 1), cross[k] + cross[k]])
    }
}

/// An element of Fp2, not yet reduced.
pub struct Wide<'a, C: Radix>(&'a mut C::ComplexColumns);

impl<'a, C: Radix> Wide<'a, C> {
    #[inline(always)]
    pub fn new(
        room: &'a mut MaybeUninit<C::ComplexColumns>,
        column: impl Fn(usize) -> Complex,
    ) -> Self {
        with_avx2(
            #[inline(always)]
            move || Self(Array::fill(room, column)),
        )
    }

    #[inline(always)]
    pub fn at(&self, k: usize) -> Complex {
        self.0[k]
    }

    /// Adds a small linear combination of elements. It loses its multiple of p first, since
    /// nothing else would stop it from growing from call to call.
    #[inline(always)]
    pub fn plus(&mut self, digit: impl Fn(usize) -> Complex) -> &Self {
        let columns = &mut *self.0;
        with_avx2(
            #[inline(always)]
            move || {
                let (p, count) = (opaque(C::MODULUS), C::Digits::LEN);
                let Complex([top0, top1]) = digit(count - 1);
                let (q0, q1) = (quotient::<C>(top0), quotient::<C>(top1));
                unrolled!(i < C::Digits::LEN => {
                    let multiple = Complex([q0.times(p[i]), q1.times(p[i])]);
                    columns[count + i] = columns[count + i] + digit(i) - multiple;
                });
            },
        );
        self
    }

    pub fn reduce_into(&self, out: &mut Fp2<Quad<C>>) {
        let columns = &*self.0;
        for (index, out) in [&mut out.c0, &mut out.c1].into_iter().enumerate() {
            with_avx2(
                #[inline(always)]
                move || {
                    out.0 = digits::reduce::<C>(
                        #[inline(always)]
                        |k| columns[k].0[index % 2],
                    );
                },
            );
        }
    }
}
