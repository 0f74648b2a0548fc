//! Products in Fp2 as columns, which can be added up at will before one reduction.
//!
//! They are written into room that the caller lends, since returning them costs a third more.

use std::{
    marker::PhantomData,
    mem::MaybeUninit,
    ops::{Add, Range, Sub},
};

use super::{
    array::{Array, room},
    radix::{Packed, Packed2, Radix, Single},
    simd::{Simd, splat},
};
use crate::{
    field::{
        lazy::{Constant, Lazy, Linear, Unreduced, factor},
        limbs::WordField,
    },
    tower::Fp2,
    unrolled::{inlined, unrolled},
};

/// One digit, or one column, of both coefficients of an element of Fp2.
#[derive(Clone, Copy)]
pub struct Complex<R: Radix>(pub [R::Vector; 2]);

impl<R: Radix> Add for Complex<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl<R: Radix> Sub for Complex<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}

impl<R: Radix> Complex<R> {
    pub const ZERO: Self = Self([splat(0); 2]);

    /// The product by ξ.
    #[inline(always)]
    pub fn xi(self) -> Self {
        let ([c0, c1], xi_0) = (self.0, Single::<R>::XI_0.cast_signed());
        let real = splat::<R::Vector>(0).add_scaled(c0, xi_0) - c1.scaled(Single::<R>::MINUS_BETA);
        Self([real, c0.add_scaled(c1, xi_0)])
    }
}

impl<R: Radix> Packed2<R> {
    #[inline(always)]
    pub fn digit(&self, i: usize) -> Complex<R> {
        Complex([self.c0.0[i], self.c1.0[i]])
    }

    /// From digits that are already an element's, inside [`Simd::enter`].
    #[inline(always)]
    pub fn from_digits(digit: impl Fn(usize) -> Complex<R>) -> Self {
        let [mut c0, mut c1] = [R::ZERO; 2];
        unrolled!(on R::Vector: i < R::Digits::LEN => [c0[i], c1[i]] = digit(i).0);
        Fp2 { c0: Packed(c0), c1: Packed(c1) }
    }

    /// From each digit of a sum of elements, inside [`Simd::enter`].
    #[inline(always)]
    pub fn settled(digit: impl Fn(usize) -> Complex<R>) -> Self {
        let [mut c0, mut c1] = [R::ZERO; 2];
        unrolled!(on R::Vector: i < R::Digits::LEN => c0[i] = digit(i).0[0]);
        let c0 = Packed(R::settled(c0));
        unrolled!(on R::Vector: i < R::Digits::LEN => c1[i] = digit(i).0[1]);
        Fp2 { c0, c1: Packed(R::settled(c1)) }
    }

    /// A sum that is good only as a factor.
    #[inline(always)]
    pub fn loose_sum(&self, other: &Self) -> Self {
        factor!(InColumns2<R>: 1 * self, 1 * other)
    }
}

#[derive(Clone, Copy)]
pub struct Product<'a, R: Radix>(pub [&'a R::Columns; 3]);

impl<'a, R: Radix> Product<'a, R> {
    #[inline(always)]
    pub fn new(room: &'a mut [MaybeUninit<R::Columns>; 3], a: &Packed2<R>, b: &Packed2<R>) -> Self {
        Self(R::product2(room, a, b))
    }
}

impl<R: Radix> Unreduced<Complex<R>> for Product<'_, R> {
    #[inline(always)]
    fn column(self, k: usize) -> Complex<R> {
        let [low, high, crossed] = self.0;
        if const { R::COMBINES } {
            Complex([low[k], high[k]])
        } else {
            Complex([
                low[k] - high[k].scaled(Single::<R>::MINUS_BETA),
                crossed[k] - low[k] - high[k],
            ])
        }
    }
}

/// The two products (c0 + c1)(c0 + βc1) and c0·c1 that make a square.
#[derive(Clone, Copy)]
pub struct Square<'a, R: Radix>([&'a R::Columns; 2]);

impl<'a, R: Radix> Square<'a, R> {
    /// The element may be a factor of weight 2.
    #[inline(always)]
    pub fn new(room: &'a mut [MaybeUninit<R::Columns>; 2], a: &Packed2<R>) -> Self {
        const { assert!(2 * (1 + Single::<R>::MINUS_BETA) <= R::FACTOR_CAPACITY) }
        Self(R::square2(room, a))
    }
}

impl<R: Radix> Unreduced<Complex<R>> for Square<'_, R> {
    #[inline(always)]
    fn column(self, k: usize) -> Complex<R> {
        let ([mixed, cross], minus_beta) = (self.0, Single::<R>::MINUS_BETA.cast_signed());
        Complex([mixed[k].add_scaled(cross[k], minus_beta - 1), cross[k] + cross[k]])
    }
}

/// `K` sums of products in Fp2, not yet reduced. Only their reduction is for use outside
/// [`Simd::enter`].
pub struct Wide<'a, R: Radix, const K: usize>(&'a mut [[R::Columns; 2]; K]);

impl<'a, R: Radix, const K: usize> Wide<'a, R, K> {
    pub const COLUMNS: Range<usize> = 0..R::Columns::LEN;

    #[inline(always)]
    pub fn new(
        room: &'a mut MaybeUninit<[[R::Columns; 2]; K]>,
        mut column: impl FnMut(usize) -> [Complex<R>; K],
    ) -> Self {
        Self(R::Columns::fill_pairs(
            room,
            inlined!(k => {
                let (column, mut pairs) = (column(k), [Complex::<R>::ZERO.0; K]);
                unrolled!(j < K => pairs[j] = column[j].0);
                pairs
            }),
        ))
    }

    #[inline(always)]
    pub fn column(&self, k: usize) -> [Complex<R>; K] {
        let mut column = [Complex::ZERO; K];
        unrolled!(j < K => column[j] = Complex([self.0[j][0][k], self.0[j][1][k]]));
        column
    }

    #[inline(always)]
    pub fn set(&mut self, k: usize, column: [Complex<R>; K]) {
        unrolled!(j < K => [self.0[j][0][k], self.0[j][1][k]] = column[j].0);
    }

    /// Adds a sum of elements to each.
    #[inline(always)]
    pub fn add(&mut self, digit: impl Fn(usize) -> [Complex<R>; K]) {
        for i in 0..R::Digits::LEN {
            let (mut column, digit) = (self.column(R::Digits::LEN + i), digit(i));
            unrolled!(j < K => column[j] = column[j] + digit[j]);
            self.set(R::Digits::LEN + i, column);
        }
    }

    #[inline(always)]
    pub fn reduce_into(&self, out: [&mut Packed2<R>; K]) {
        for (out, [real, imaginary]) in out.into_iter().zip(&*self.0) {
            out.c0.reduce_into(real);
            out.c1.reduce_into(imaginary);
        }
    }
}

/// Puts off the reductions of [`Packed2`].
pub struct InColumns2<R>(PhantomData<R>);

impl<R: Radix> Lazy<Packed2<R>> for InColumns2<R> {
    type Part = Complex<R>;
    type Room = [MaybeUninit<R::Columns>; 3];
    type Product<'a> = Product<'a, R>;
    type Square<'a> = Square<'a, R>;
    const FACTOR_CAPACITY: u64 = R::FACTOR_CAPACITY2;
    /// A coefficient of a product is a0·b0 + β·a1·b1.
    const PRODUCT_CAPACITY: u64 = R::COLUMN_CAPACITY / (1 + Single::<R>::MINUS_BETA);

    #[inline(always)]
    fn room() -> Self::Room {
        room()
    }

    #[inline(always)]
    fn digit(element: &Packed2<R>, i: usize) -> Complex<R> {
        element.digit(i)
    }

    #[inline(always)]
    fn product<'a>(room: &'a mut Self::Room, a: &Packed2<R>, b: &Packed2<R>) -> Product<'a, R> {
        Product::new(room, a, b)
    }

    #[inline(always)]
    fn square<'a>([two @ .., _]: &'a mut Self::Room, a: &Packed2<R>) -> Square<'a, R> {
        Square::new(two, a)
    }

    #[inline(always)]
    fn reduce(column: impl Fn(usize) -> Complex<R>) -> Packed2<R> {
        if const { R::INLINES } {
            return R::Vector::enter(
                #[inline(always)]
                move || Fp2 {
                    c0: Packed::reduce_here(
                        #[inline(always)]
                        |k| column(k).0[0],
                    ),
                    c1: Packed::reduce_here(
                        #[inline(always)]
                        |k| column(k).0[1],
                    ),
                },
            );
        }
        let room = &mut MaybeUninit::uninit();
        let [[real, imaginary]] = R::Vector::enter(
            #[inline(always)]
            move || R::Columns::fill_pairs(room, inlined!(k => [column(k).0])),
        );
        Fp2 { c0: Packed::reduce(real), c1: Packed::reduce(imaginary) }
    }

    #[inline(always)]
    fn settle(digit: impl Fn(usize) -> Complex<R>) -> Packed2<R> {
        if const { R::INLINES } {
            return R::Vector::enter(
                #[inline(always)]
                move || Fp2::settled(digit),
            );
        }
        let room = &mut MaybeUninit::uninit();
        let [[real, imaginary]] = R::Vector::enter(
            #[inline(always)]
            move || R::Digits::fill_pairs(room, inlined!(i => [digit(i).0])),
        );
        Fp2 { c0: Packed(R::settle(real)), c1: Packed(R::settle(imaginary)) }
    }

    #[inline(always)]
    fn factor(minus: impl Constant, digit: impl Fn(usize) -> Complex<R>) -> Packed2<R> {
        R::Vector::enter(
            #[inline(always)]
            move || Fp2 {
                c0: Packed(R::factor(
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[0],
                    ),
                    minus(),
                )),
                c1: Packed(R::factor(
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[1],
                    ),
                    minus(),
                )),
            },
        )
    }
}
