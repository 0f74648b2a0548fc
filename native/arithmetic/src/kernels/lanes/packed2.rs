//! Products in Fp2 as columns, which can be added up at will before one reduction.
//!
//! They are written into room that the caller lends, since returning them costs a third more.

use std::{
    marker::PhantomData,
    mem::MaybeUninit,
    ops::{Add, Sub},
};

use super::{
    array::{Array, room},
    packed::Packed,
    radix::{Radix, Single},
    simd::{Simd, splat},
};
use crate::{
    field::{
        lazy::{Lazy, Linear, Unreduced, factor},
        limbs::WordField,
    },
    tower::Fp2,
    unrolled::unrolled,
};

pub type Packed2<R> = Fp2<Packed<R>>;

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
        unrolled!(i < R::Digits::LEN => [c0[i], c1[i]] = digit(i).0);
        Fp2 { c0: Packed(c0), c1: Packed(c1) }
    }

    /// From each digit of a sum of elements, inside [`Simd::enter`].
    #[inline(always)]
    pub fn settled(digit: impl Fn(usize) -> Complex<R>) -> Self {
        let [mut c0, mut c1] = [R::ZERO; 2];
        unrolled!(i < R::Digits::LEN => c0[i] = digit(i).0[0]);
        let c0 = Packed(R::settled(c0));
        unrolled!(i < R::Digits::LEN => c1[i] = digit(i).0[1]);
        Fp2 { c0, c1: Packed(R::settled(c1)) }
    }

    /// A sum that is good only as a factor.
    #[inline(always)]
    pub fn loose_sum(&self, other: &Self) -> Self {
        factor!(InColumns2<R>: 1 * self, 1 * other)
    }
}

#[derive(Clone, Copy)]
pub struct Product<'a, R: Radix>([&'a R::Columns; 3]);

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
    pub fn new([mixed, cross]: &'a mut [MaybeUninit<R::Columns>; 2], a: &Packed2<R>) -> Self {
        const { assert!(2 * (1 + Single::<R>::MINUS_BETA) <= R::FACTOR_CAPACITY) }
        R::Vector::enter(
            #[inline(always)]
            move || {
                let (c0, c1, minus_beta) = (&a.c0.0, &a.c1.0, Single::<R>::MINUS_BETA);
                let sum = R::Digits::build(
                    #[inline(always)]
                    |i| c0[i] + c1[i],
                );
                let twisted = R::Digits::build(
                    #[inline(always)]
                    |i| c0[i] - c1[i].scaled(minus_beta),
                );
                Self([
                    R::product_of_sums(mixed, sum, twisted, 2 * minus_beta),
                    R::product(cross, c0, c1),
                ])
            },
        )
    }
}

impl<R: Radix> Unreduced<Complex<R>> for Square<'_, R> {
    #[inline(always)]
    fn column(self, k: usize) -> Complex<R> {
        let ([mixed, cross], minus_beta) = (self.0, Single::<R>::MINUS_BETA.cast_signed());
        Complex([mixed[k].add_scaled(cross[k], minus_beta - 1), cross[k] + cross[k]])
    }
}

/// A sum of products in Fp2, not yet reduced.
pub struct Wide<'a, R: Radix> {
    columns: [&'a mut R::Columns; 2],
}

impl<'a, R: Radix> Wide<'a, R> {
    #[inline(always)]
    pub fn new(
        [real, imaginary]: &'a mut [MaybeUninit<R::Columns>; 2],
        column: impl Fn(usize) -> Complex<R>,
    ) -> Self {
        let columns = R::Vector::enter(
            #[inline(always)]
            move || {
                R::Columns::fill_two(
                    [real, imaginary],
                    #[inline(always)]
                    |k| column(k).0,
                )
            },
        );
        Self { columns }
    }

    #[inline(always)]
    pub fn column(&self, k: usize) -> Complex<R> {
        Complex([self.columns[0][k], self.columns[1][k]])
    }

    /// Adds a sum of elements, of weight 32 at most.
    #[inline(always)]
    pub fn add(&mut self, digit: impl Fn(usize) -> Complex<R>) -> &Self {
        let [real, imaginary] = &mut self.columns;
        let (real, imaginary) = (&mut **real, &mut **imaginary);
        R::Vector::enter(
            #[inline(always)]
            move || {
                R::add_to(
                    real,
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[0],
                    ),
                );
                R::add_to(
                    imaginary,
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[1],
                    ),
                );
            },
        );
        self
    }

    #[inline(always)]
    pub fn reduce_into(&self, out: &mut Packed2<R>) {
        out.c0.reduce_into(self.columns[0]);
        out.c1.reduce_into(self.columns[1]);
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
        let room = &mut room();
        let [real, imaginary] = Wide::new(room, column).columns;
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
        let [real, imaginary] = &mut room();
        let [real, imaginary] = R::Vector::enter(
            #[inline(always)]
            move || {
                R::Digits::fill_two(
                    [real, imaginary],
                    #[inline(always)]
                    |i| digit(i).0,
                )
            },
        );
        Fp2 { c0: Packed(R::settle(real)), c1: Packed(R::settle(imaginary)) }
    }

    #[inline(always)]
    fn factor(minus: u64, digit: impl Fn(usize) -> Complex<R>) -> Packed2<R> {
        R::Vector::enter(
            #[inline(always)]
            move || Fp2 {
                c0: Packed(R::factor(
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[0],
                    ),
                    minus,
                )),
                c1: Packed(R::factor(
                    R::Digits::build(
                        #[inline(always)]
                        |i| digit(i).0[1],
                    ),
                    minus,
                )),
            },
        )
    }
}

/// A [`Wide`] from the formula for its column `k`, in the room given or in temporary room.
macro_rules! wide {
    ($k:ident => $column:expr) => {
        wide!(&mut $crate::kernels::lanes::array::room(), $k => $column)
    };
    ($room:expr, $k:ident => $column:expr) => {
        $crate::kernels::lanes::packed2::Wide::<R>::new($room, #[inline(always)] |$k| $column)
    };
}
pub(crate) use wide;
