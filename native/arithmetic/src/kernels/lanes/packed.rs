//! A vector of elements of Fp as one [`Field`]. Whatever is rare goes through the words.

use std::{array, marker::PhantomData, mem::MaybeUninit, ptr};

use super::{
    array::Array,
    radix::{Packed, Radix, Single},
    simd::{MAX_WIDTH, Simd, Words, splat},
};
use crate::{
    field::{
        Field, TABLE, invert_all,
        lazy::{Constant, Lazy, Unreduced, settled},
        limbs::{Limbs, WordField},
        operators,
    },
    kernels::gather::{Gather, Load},
    secret::Mask,
    tower::{Coordinate, Tower, square_root},
    unrolled::unrolled,
};

operators!(impl [R: Radix] Packed<R> {
    Add::add = Self::sum;
    Sub::sub = Self::difference;
    Mul::mul = Self::product;
});

impl<R: Radix> Packed<R> {
    pub fn sum(&self, other: &Self) -> Self {
        settled!(InColumns<R>: 1 * self, 1 * other)
    }

    pub fn difference(&self, other: &Self) -> Self {
        settled!(InColumns<R>: 1 * self, -1 * other)
    }

    #[inline(always)]
    pub fn reduce(columns: &R::Columns) -> Self {
        Self(R::reduced(columns))
    }

    /// From each column of a sum of products, inside [`Simd::enter`].
    #[inline(always)]
    pub fn reduce_here(column: impl Fn(usize) -> R::Vector) -> Self {
        let mut columns = R::Columns::build(
            #[inline(always)]
            |_| splat(0),
        );
        unrolled!(on R::Vector: k < R::Digits::LEN => columns[k] = column(k));
        unrolled!(on R::Vector: k < R::Digits::LEN => {
            columns[R::Digits::LEN + k] = column(R::Digits::LEN + k);
        });
        Self(R::reduce(&columns))
    }

    #[inline(always)]
    pub fn reduce_into(&mut self, columns: &R::Columns) {
        R::Vector::enter(
            #[inline(always)]
            move || self.0 = R::reduce(columns),
        );
    }

    /// Cuts words into unsigned digits.
    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> R::Vector) -> Self {
        let mut words = [splat(0); 7];
        unrolled!(j < Single::<R>::WORDS => words[j] = word(j));
        let mut digits = R::ZERO;
        unrolled!(on R::Vector: i < R::Digits::LEN => {
            let (j, shift) = (R::BITS * i / 64, R::BITS * i % 64);
            digits[i] = words[j].shift_right(shift);
            if shift + R::BITS > 64 {
                digits[i] = digits[i] | words[j + 1].shift_left(64 - shift);
            }
            digits[i] = digits[i] & splat((1 << R::BITS) - 1);
        });
        Self(digits)
    }

    /// As `array::from_fn`, which is not inlined here, and then costs more than the loading.
    #[inline(always)]
    fn each_lane<'a, T>(source: impl Fn(usize) -> &'a T) -> [&'a T; MAX_WIDTH] {
        let mut lanes = [source(0); MAX_WIDTH];
        unrolled!(i < R::Vector::WIDTH - 1 => lanes[i + 1] = source(i + 1));
        lanes
    }

    fn load_lanes(lanes: &[&Single<R>; MAX_WIDTH]) -> Self {
        R::Vector::enter(
            #[inline(always)]
            move || {
                if lanes.iter().all(|&lane| ptr::eq(lane, lanes[0])) {
                    return Self::from_words(
                        #[inline(always)]
                        |j| splat(lanes[0].words()[j].cast_signed()),
                    );
                }
                Self::from_words(
                    #[inline(always)]
                    |j| {
                        Words(Array::build(
                            #[inline(always)]
                            |lane| lanes[lane].words()[j],
                        ))
                        .vector()
                    },
                )
            },
        )
    }

    /// Each lane keeps a bit of its own byte, and turns it into all ones.
    #[inline(always)]
    fn lane_mask(mask: Mask) -> R::Vector {
        let own =
            const { Words([1, 1 << 8, 1 << 16, 1 << 24, 1 << 32, 1 << 40, 1 << 48, 1 << 56]) };
        let zero = splat::<R::Vector>(0);
        let bit = splat::<R::Vector>(mask.bits().cast_signed()) & own.vector();
        zero - (zero - bit).shift_right(63)
    }

    fn pick_lanes(sources: &[&Self; MAX_WIDTH]) -> Self {
        R::Vector::enter(
            #[inline(always)]
            move || {
                let mut digits = R::ZERO;
                for (lane, source) in sources.iter().enumerate().take(R::Vector::WIDTH) {
                    let mask = Words(Array::build(|i| if i == lane { !0 } else { 0 })).vector();
                    unrolled!(on R::Vector: i < R::Digits::LEN => {
                        digits[i] = digits[i] | (source.0[i] & mask);
                    });
                }
                Self(digits)
            },
        )
    }
}

impl<R: Radix> Gather<Single<R>> for Packed<R> {
    const WIDTH: usize = R::Vector::WIDTH;

    fn gather<'a>(lane: &dyn Fn(usize) -> &'a Single<R>) -> Self {
        Self::load(lane).corrected()
    }

    fn scatter(&self) -> Vec<Single<R>> {
        let digits = R::settle_unsigned(&self.product(&Self(R::TO_WORDS)).0);
        let words = R::Vector::enter(
            #[inline(always)]
            || {
                let mut words = [splat::<R::Vector>(0); 7];
                unrolled!(on R::Vector: i < R::Digits::LEN => {
                    let (j, shift) = (R::BITS * i / 64, R::BITS * i % 64);
                    words[j] = words[j] | digits[i].shift_left(shift);
                    if shift + R::BITS > 64 {
                        words[j + 1] = words[j + 1] | digits[i].shift_right(64 - shift);
                    }
                });
                words
            },
        )
        .map(Words::of);
        let element = |lane| WordField::from_words(&Limbs(array::from_fn(|j| words[j].0[lane])));
        (0..Self::WIDTH).map(|lane: usize| element(lane)).collect()
    }

    fn pick<'a>(source: impl Fn(usize) -> &'a Self) -> Self {
        Self::pick_lanes(&Self::each_lane(source))
    }
}

impl<R: Radix> Load<Single<R>> for Packed<R> {
    fn load<'a>(lane: impl Fn(usize) -> &'a Single<R>) -> Self {
        Self::load_lanes(&Self::each_lane(lane))
    }

    fn corrected(&self) -> Self {
        self.product(&Self(R::FROM_WORDS))
    }

    fn extreme(highest: impl Fn(usize) -> bool) -> Self {
        let ends = R::EXTREMES.map(Self);
        Self::pick(|lane| &ends[usize::from(highest(lane))])
    }
}

impl<R: Radix> Field for Packed<R> {
    const ZERO: Self = Self(R::ZERO);
    const ONE: Self = Self(R::ONE);
    const BYTES: usize = Self::WIDTH * Single::<R>::BYTES;

    #[inline(never)]
    fn square(&self) -> Self {
        Self(R::reduced_square(&self.0))
    }

    fn triple(&self) -> Self {
        settled!(InColumns<R>: 3 * self)
    }

    fn invert(&self) -> Self {
        let mut lanes = self.scatter();
        let zeros = Mask::from_lanes(invert_all(&mut lanes).into_iter());
        Self::select(zeros, &Self::ZERO, &Self::gather(&|lane| &lanes[lane]))
    }

    #[inline(never)]
    fn is_zero(&self) -> Mask {
        let digits = R::settle(&self.0);
        let any = R::Vector::enter(
            #[inline(always)]
            || {
                let mut any = splat::<R::Vector>(0);
                unrolled!(on R::Vector: i < R::Digits::LEN => {
                    any = any | (digits[i] - R::SETTLED_ZERO[i]);
                });
                any
            },
        );
        Mask::from_lanes(Words::of(any).0.into_iter().take(Self::WIDTH).map(Mask::is_zero))
    }

    #[inline(always)]
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
        R::Vector::enter(
            #[inline(always)]
            move || {
                let mask = Self::lane_mask(mask);
                let unmask = splat::<R::Vector>(-1) - mask;
                Self(R::Digits::build(
                    #[inline(always)]
                    |i| (mask & if_true.0[i]) | (unmask & if_false.0[i]),
                ))
            },
        )
    }

    #[inline(always)]
    fn scan(&mut self, masks: &[Mask; TABLE], entries: [&Self; TABLE], otherwise: &Self) {
        R::Vector::enter(
            #[inline(always)]
            move || {
                let (mut digits, mut none) = (R::ZERO, splat::<R::Vector>(-1));
                for (&mask, entry) in masks.iter().zip(entries) {
                    let mask = Self::lane_mask(mask);
                    none = none - mask;
                    unrolled!(on R::Vector: i < R::Digits::LEN => {
                        digits[i] = digits[i] | (mask & entry.0[i]);
                    });
                }
                unrolled!(on R::Vector: i < R::Digits::LEN => {
                    digits[i] = digits[i] | (none & otherwise.0[i]);
                });
                self.0 = digits;
            },
        );
    }

    #[inline(always)]
    fn negate_if(&mut self, mask: Mask) {
        R::Vector::enter(
            #[inline(always)]
            move || {
                let (mask, mut digits) = (Self::lane_mask(mask), self.0);
                unrolled!(on R::Vector: i < R::Digits::LEN => {
                    digits[i] = digits[i] - (mask & (digits[i] + digits[i]));
                });
                self.0 = R::settled(digits);
            },
        );
    }

    fn neg(&self) -> Self {
        InColumns::settle(
            #[inline(always)]
            |i| splat::<R::Vector>(0) - self.0[i],
        )
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let lanes: Option<Vec<_>> = bytes.chunks(Single::<R>::BYTES).map(Field::read).collect();
        lanes
            .filter(|lanes| lanes.len() == Self::WIDTH)
            .map(|lanes| Self::gather(&|lane| &lanes[lane]))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.scatter().iter().for_each(|lane| lane.write(out));
    }
}

impl<R: Radix> Packed<R> {
    /// Whether p is 3 modulo 4, so that a square root is one power.
    pub const ROOTS_ARE_POWERS: bool = Single::<R>::MODULUS.0[0] % 4 == 3;

    /// The power (p - 3)/4. Times the element, it is a root of that or of its negative.
    pub fn inverse_sqrt(&self) -> Self {
        self.pow(&(Single::<R>::modulus() >> 2))
    }
}

impl<R: Radix> Coordinate for Packed<R> {
    const DEGREE: usize = 1;
    type Lazy = InColumns<R>;

    #[inline(never)]
    fn product(&self, other: &Self) -> Self {
        Self(R::reduced_product(&self.0, &other.0))
    }

    fn sqrt(&self) -> Self {
        square_root::in_fp(self)
    }

    fn is_larger(&self) -> Mask {
        Mask::from_lanes(self.scatter().iter().map(Coordinate::is_larger))
    }
}

/// Puts off the reductions of [`Packed`].
pub struct InColumns<R>(PhantomData<R>);

#[derive(Clone, Copy)]
pub struct Columns<'a, R: Radix>(&'a R::Columns);

impl<R: Radix> Unreduced<R::Vector> for Columns<'_, R> {
    #[inline(always)]
    fn column(self, k: usize) -> R::Vector {
        self.0[k]
    }
}

impl<R: Radix> Lazy<Packed<R>> for InColumns<R> {
    type Part = R::Vector;
    type Room = MaybeUninit<R::Columns>;
    type Product<'a> = Columns<'a, R>;
    type Square<'a> = Columns<'a, R>;
    const FACTOR_CAPACITY: u64 = R::FACTOR_CAPACITY;
    const PRODUCT_CAPACITY: u64 = R::COLUMN_CAPACITY;

    #[inline(always)]
    fn room() -> Self::Room {
        MaybeUninit::uninit()
    }

    #[inline(always)]
    fn digit(element: &Packed<R>, i: usize) -> R::Vector {
        element.0[i]
    }

    #[inline(always)]
    fn product<'a>(room: &'a mut Self::Room, a: &Packed<R>, b: &Packed<R>) -> Columns<'a, R> {
        Columns(R::product(room, &a.0, &b.0))
    }

    #[inline(always)]
    fn square<'a>(room: &'a mut Self::Room, a: &Packed<R>) -> Columns<'a, R> {
        Columns(R::square(room, &a.0))
    }

    #[inline(always)]
    fn reduce(column: impl Fn(usize) -> R::Vector) -> Packed<R> {
        if const { R::INLINES } {
            return R::Vector::enter(
                #[inline(always)]
                move || Packed::reduce_here(column),
            );
        }
        let room = &mut MaybeUninit::uninit();
        Packed::reduce(R::Vector::enter(
            #[inline(always)]
            move || R::Columns::fill(room, column),
        ))
    }

    #[inline(always)]
    fn settle(digit: impl Fn(usize) -> R::Vector) -> Packed<R> {
        if const { R::INLINES } {
            return R::Vector::enter(
                #[inline(always)]
                move || Packed(R::settled(R::Digits::build(digit))),
            );
        }
        let room = &mut MaybeUninit::uninit();
        Packed(R::settle(R::Vector::enter(
            #[inline(always)]
            move || R::Digits::fill(room, digit),
        )))
    }

    #[inline(always)]
    fn factor(minus: impl Constant, digit: impl Fn(usize) -> R::Vector) -> Packed<R> {
        R::Vector::enter(
            #[inline(always)]
            move || Packed(R::factor(R::Digits::build(digit), minus())),
        )
    }
}
