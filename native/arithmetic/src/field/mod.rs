//! What every finite field here offers. Nothing branches or indexes on an element.

pub(crate) mod fp256;
pub(crate) mod gf;
pub(crate) mod lazy;
pub(crate) mod limbs;

use std::ops::{Add, Mul, Sub};

use num_bigint::BigUint;

use crate::secret::Mask;

/// The number of entries that [`Field::scan`] chooses among.
pub const TABLE: usize = 8;

/// An element of a finite field, always fully reduced.
pub trait Field:
    Copy + Send + Sync + 'static + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The length of [`Field::write`]'s output.
    const BYTES: usize;

    /// The square.
    fn square(&self) -> Self;
    /// The inverse, or zero for zero.
    fn invert(&self) -> Self;
    /// Whether it is 0.
    fn is_zero(&self) -> Mask;
    /// One of the two, without a branch.
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self;
    /// From ascending big-endian coefficients. `None` unless they are whole and canonical.
    fn read(bytes: &[u8]) -> Option<Self>;
    /// Appends what [`Field::read`] reads.
    fn write(&self, out: &mut Vec<u8>);

    /// Twice the element.
    #[inline(always)]
    fn double(&self) -> Self {
        *self + *self
    }

    /// Three times the element.
    #[inline(always)]
    fn triple(&self) -> Self {
        self.double() + *self
    }

    /// The negative.
    #[inline(always)]
    fn neg(&self) -> Self {
        Self::ZERO - *self
    }

    /// Becomes the entry whose mask is set, or `otherwise`. At most one is set, and all are read.
    fn scan(&mut self, masks: &[Mask; TABLE], entries: [&Self; TABLE], otherwise: &Self) {
        *self = masks
            .iter()
            .zip(entries)
            .fold(*otherwise, |found, (&mask, entry)| Self::select(mask, entry, &found));
    }

    /// Becomes its negative where the mask is set.
    fn negate_if(&mut self, mask: Mask) {
        *self = Self::select(mask, &self.neg(), self);
    }

    /// Whether the two are equal.
    fn equals(&self, other: &Self) -> Mask {
        (*self - *other).is_zero()
    }

    /// What [`Field::write`] appends.
    fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::BYTES);
        self.write(&mut bytes);
        bytes
    }

    /// The power by a public exponent, by sliding windows.
    fn pow(&self, exponent: &BigUint) -> Self {
        const WINDOW: u64 = 5;
        let (mut odd_powers, step) = ([*self; 1 << (WINDOW - 1)], self.square());
        for i in 1..odd_powers.len() {
            odd_powers[i] = odd_powers[i - 1] * step;
        }
        let (mut power, mut end) = (Self::ONE, exponent.bits());
        while end > 0 {
            let mut window = end.saturating_sub(WINDOW)..end;
            let lowest = window.find(|&at| exponent.bit(end - 1) && exponent.bit(at));
            let start = lowest.unwrap_or(end - 1);
            (start..end).for_each(|_| power = power.square());
            if lowest.is_some() {
                let index =
                    (start + 1..end).rfold(0, |n, at| 2 * n + usize::from(exponent.bit(at)));
                power = power * odd_powers[index];
            }
            end = start;
        }
        power
    }
}

/// Reads the `N` coefficients of an element of an extension of `F`.
pub fn read_array<F: Field, const N: usize>(bytes: &[u8]) -> Option<[F; N]> {
    if bytes.len() != N * F::BYTES {
        return None;
    }
    let mut coefficients = [F::ZERO; N];
    for (coefficient, bytes) in coefficients.iter_mut().zip(bytes.chunks(F::BYTES)) {
        *coefficient = F::read(bytes)?;
    }
    Some(coefficients)
}

/// The element that a constant spells out in hex, laid out as for [`Field::read`].
pub(crate) fn from_hex<F: Field>(hex: &str) -> F {
    let number = BigUint::parse_bytes(hex.as_bytes(), 16).expect("a constant").to_bytes_be();
    F::read(&[vec![0; F::BYTES - number.len()], number].concat()).expect("a constant")
}

/// Inverts every element for one inversion and three products each (Montgomery's trick).
///
/// A zero counts as one, so that it cannot spoil the others. The masks say which were zero.
pub fn invert_all<F: Field>(elements: &mut [F]) -> Vec<Mask> {
    if elements.is_empty() {
        return Vec::new();
    }
    let zeros: Vec<Mask> = elements.iter().map(F::is_zero).collect();
    let mut products_before = Vec::with_capacity(elements.len());
    let mut product = F::ONE;
    for (element, &zero) in elements.iter_mut().zip(&zeros) {
        *element = F::select(zero, &F::ONE, element);
        products_before.push(product);
        product = product * *element;
    }
    let mut inverse = product.invert();
    for (element, before) in elements.iter_mut().zip(&products_before).rev() {
        (*element, inverse) = (inverse * *before, inverse * *element);
    }
    zeros
}

/// Implements binary operators, inlined, from expressions on two references.
macro_rules! operators {
    (impl $generics:tt $type:ty { $($trait:ident::$method:ident = $body:expr;)+ }) => {
        $($crate::field::operators!(@one $generics $type, $trait, $method, $body);)+
    };
    (@one [$($generics:tt)*] $type:ty, $trait:ident, $method:ident, $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let operation: fn(&Self, &Self) -> Self = $body;
                operation(&self, &other)
            }
        }
    };
}
pub(crate) use operators;
