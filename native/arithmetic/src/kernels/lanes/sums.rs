//! Sums of products in Fp2 that are made in the registers (Longa, "Efficient algorithms for large
//! prime characteristic fields and their application to bilinear pairings").
#![allow(unsafe_code)]

use std::{mem::MaybeUninit, ptr};

use super::radix::{Packed2, Radix};

/// Two factors.
pub type Term<'a, R> = (&'a Packed2<R>, &'a Packed2<R>);
/// The columns of both coefficients of a sum of products.
pub type Columns2<R> = [<R as Radix>::Columns; 2];

/// Where a sum goes, and in what form.
pub enum Sum<'a, R: Radix> {
    Columns(&'a mut [MaybeUninit<R::Columns>; 2]),
    /// Reduced. Unless it is `finished` as an element, it has no carries made, and is good only as a
    /// term of a sum that will be settled.
    Digits {
        room: &'a mut [MaybeUninit<R::Digits>; 2],
        finished: bool,
    },
}

/// A radix whose multiplier adds as it goes.
pub trait SumsOfProducts: Radix {
    /// Whether a factor can be so heavy that no sum need be settled to make one.
    const ROOMY: bool;

    /// Adds up the `starts` and the `terms`, and fills all of `out`.
    fn sum(out: Sum<'_, Self>, starts: &[&Columns2<Self>], terms: &[Term<'_, Self>]);
    /// The square in two products, where u² is -1.
    fn complex_square(a: &Packed2<Self>) -> Packed2<Self>;
    /// Fills the room with what [`square_times_four`](super::five_products::square_times_four) takes,
    /// as unfinished digits.
    fn five_products(room: &mut [MaybeUninit<Self::Digits>; 4], x: [&Self::Digits; 4]);

    #[inline(always)]
    fn square_in_fp4<'a>(
        room: &'a mut [MaybeUninit<Self::Digits>; 4],
        x: &Packed2<Self>,
        y: &Packed2<Self>,
    ) -> &'a [Self::Digits; 4] {
        Self::five_products(room, [&x.c0.0, &x.c1.0, &y.c0.0, &y.c1.0]);
        // SAFETY: `five_products` has filled all four.
        unsafe { &*ptr::from_ref(room).cast() }
    }

    #[inline(always)]
    fn columns<'a>(
        room: &'a mut [MaybeUninit<Self::Columns>; 2],
        starts: &[&Columns2<Self>],
        terms: &[Term<'_, Self>],
    ) -> &'a Columns2<Self> {
        Self::sum(Sum::Columns(room), starts, terms);
        // SAFETY: `sum` has filled both.
        unsafe { &*ptr::from_ref(room).cast() }
    }

    /// [`Sum::Digits`], in place of `out`.
    #[inline(always)]
    fn digits_into(
        out: &mut Packed2<Self>,
        finished: bool,
        starts: &[&Columns2<Self>],
        terms: &[Term<'_, Self>],
    ) {
        // SAFETY: an element of Fp2 is two rows of digits, and `sum` writes only digits.
        let room = unsafe { &mut *ptr::from_mut(out).cast() };
        Self::sum(Sum::Digits { room, finished }, starts, terms);
    }

    /// The same in the caller's room, which spares a copy.
    #[inline(always)]
    fn digits<'a>(
        room: &'a mut MaybeUninit<Packed2<Self>>,
        finished: bool,
        starts: &[&Columns2<Self>],
        terms: &[Term<'_, Self>],
    ) -> &'a Packed2<Self> {
        // SAFETY: an element of Fp2 is two rows of digits, and `sum` fills both.
        unsafe {
            Self::sum(
                Sum::Digits { room: &mut *room.as_mut_ptr().cast(), finished },
                starts,
                terms,
            );
            room.assume_init_ref()
        }
    }

    /// The sum as an element.
    #[inline(always)]
    fn element(terms: &[Term<'_, Self>]) -> Packed2<Self> {
        let mut room = MaybeUninit::uninit();
        Self::digits(&mut room, true, &[], terms);
        // SAFETY: `digits` has filled it.
        unsafe { room.assume_init() }
    }
}
