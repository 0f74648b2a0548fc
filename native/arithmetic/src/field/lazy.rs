//! Sums of products with one reduction, for formulas that are written once over Fp and Fp2.
//!
//! In lanes, a product is a row of columns and an element a row of digits, and either can be
//! scaled and added at little cost. The macros here say so in one line each, and fail to compile
//! if a sum could overflow. A field in 64-bit words runs the same formulas with [`Eager`].

use std::ops::{Add, Sub};

use super::Field;

/// What can be added up: an element, or one digit or column of one.
pub trait Linear: Copy + Add<Output = Self> + Sub<Output = Self> {
    /// The multiple by a constant from 1 to 31.
    #[inline(always)]
    fn scaled(self, factor: u64) -> Self {
        let mut sum = self;
        macro_rules! steps {
            ($($bit:literal)+) => {$(
                if factor >> $bit > 1 {
                    sum = if factor >> $bit & 1 == 1 { sum + sum + self } else { sum + sum };
                }
            )+};
        }
        steps!(3 2 1 0);
        sum
    }

    /// Adds a multiple by a constant from -31 to 31.
    #[inline(always)]
    fn add_scaled(self, other: Self, factor: i64) -> Self {
        match factor {
            0 => self,
            1.. => self + other.scaled(factor.unsigned_abs()),
            _ => self - other.scaled(factor.unsigned_abs()),
        }
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Linear for T {}

/// A number as a closure that captures nothing. Unlike an argument, it is still a constant inside
/// a function that is not inlined.
pub trait Constant: Fn() -> u64 + Copy {}

impl<F: Fn() -> u64 + Copy> Constant for F {}

/// A product that has not been reduced.
pub trait Unreduced<Part>: Copy {
    fn column(self, k: usize) -> Part;
}

/// How the field `F` puts off its reductions. A factor's *weight* is the number of elements that
/// were added up to make it, and a product's is the product of its factors' weights.
pub trait Lazy<F> {
    /// A digit or a column.
    type Part: Linear;
    /// Where a product is kept, since it is too large to return.
    type Room;
    type Product<'a>: Unreduced<Self::Part>;
    type Square<'a>: Unreduced<Self::Part>;
    /// The greatest weight of a factor. What is squared may have a weight of 2.
    const FACTOR_CAPACITY: u64;
    /// The greatest weight of a sum of products.
    const PRODUCT_CAPACITY: u64;

    fn room() -> Self::Room;
    fn digit(element: &F, i: usize) -> Self::Part;
    fn product<'a>(room: &'a mut Self::Room, a: &F, b: &F) -> Self::Product<'a>;
    fn square<'a>(room: &'a mut Self::Room, a: &F) -> Self::Square<'a>;
    /// From each column of a sum of products.
    fn reduce(column: impl Fn(usize) -> Self::Part) -> F;
    /// From each digit of a sum of elements, of weight 64 at most.
    fn settle(digit: impl Fn(usize) -> Self::Part) -> F;
    /// The same, but cheaper, and good only as a factor. The negative terms weigh `minus`.
    fn factor(minus: impl Constant, digit: impl Fn(usize) -> Self::Part) -> F;
}

/// Reduces at once, so that an element is its own only digit.
pub struct Eager;

#[derive(Clone, Copy)]
pub struct Reduced<F>(F);

impl<F: Field> Unreduced<F> for Reduced<F> {
    #[inline(always)]
    fn column(self, _: usize) -> F {
        self.0
    }
}

impl<F: Field> Lazy<F> for Eager {
    type Part = F;
    type Room = ();
    type Product<'a> = Reduced<F>;
    type Square<'a> = Reduced<F>;
    const FACTOR_CAPACITY: u64 = u64::MAX;
    const PRODUCT_CAPACITY: u64 = u64::MAX;

    fn room() {}

    #[inline(always)]
    fn digit(element: &F, _: usize) -> F {
        *element
    }

    #[inline(always)]
    fn product((): &mut (), a: &F, b: &F) -> Reduced<F> {
        Reduced(*a * *b)
    }

    #[inline(always)]
    fn square((): &mut (), a: &F) -> Reduced<F> {
        Reduced(a.square())
    }

    #[inline(always)]
    fn reduce(column: impl Fn(usize) -> F) -> F {
        column(0)
    }

    #[inline(always)]
    fn settle(digit: impl Fn(usize) -> F) -> F {
        digit(0)
    }

    #[inline(always)]
    fn factor(_: impl Constant, digit: impl Fn(usize) -> F) -> F {
        digit(0)
    }
}

/// `unreduced!(L: xx = square(&x), xy = product(&x, &y))` declares products, where `L` is a [`Lazy`].
macro_rules! unreduced {
    ($lazy:ty: $($name:ident = $operation:ident($($factor:expr),+)),+) => {$(
        let room = &mut <$lazy>::room();
        let $name = <$lazy>::$operation(room, $($factor),+);
    )+};
}
pub(crate) use unreduced;

/// `reduced!(L: 3 * xx, -8 * xy[4])` is an element. A weight above 1 follows its product.
macro_rules! reduced {
    ($lazy:ty: $k0:literal * $first:ident $([$w0:literal])?
     $(, $k:literal * $product:ident $([$w:literal])?)*) => {{
        use $crate::field::lazy::{Linear, Unreduced};
        const {
            let weight = $k0 $(* $w0)? $(+ i64::unsigned_abs($k) $(* $w)?)*;
            assert!(weight <= <$lazy>::PRODUCT_CAPACITY);
        }
        <$lazy>::reduce(
            #[inline(always)]
            move |k| $first.column(k).scaled($k0) $(.add_scaled($product.column(k), $k))*,
        )
    }};
}
pub(crate) use reduced;

/// `settled!(L: 1 * a, -3 * b)` is an element, from references to elements.
macro_rules! settled {
    ($lazy:ty: $k0:literal * $first:expr $(, $k:literal * $element:expr)*) => {{
        use $crate::field::lazy::Linear;
        const {
            let weight = $k0 $(+ i64::unsigned_abs($k))*;
            assert!(weight <= 64);
        }
        <$lazy>::settle(
            #[inline(always)]
            |i| <$lazy>::digit($first, i).scaled($k0) $(.add_scaled(<$lazy>::digit($element, i), $k))*,
        )
    }};
}
pub(crate) use settled;

/// As [`settled`], for a sum that is only going to be multiplied.
macro_rules! factor {
    ($lazy:ty: $k0:literal * $first:expr $(, $k:literal * $element:expr)*) => {{
        use $crate::field::lazy::Linear;
        const {
            let weight = $k0 $(+ i64::unsigned_abs($k))*;
            assert!(weight <= <$lazy>::FACTOR_CAPACITY);
        }
        <$lazy>::factor(
            || const { 0 $(+ (i64::abs($k) - $k).unsigned_abs() / 2)* },
            #[inline(always)]
            |i| <$lazy>::digit($first, i).scaled($k0) $(.add_scaled(<$lazy>::digit($element, i), $k))*,
        )
    }};
}
pub(crate) use factor;
