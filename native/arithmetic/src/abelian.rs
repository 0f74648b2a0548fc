//! Sums of multiples in any abelian group, written additively: points, and GT too.

use num_bigint::BigUint;

use crate::secret::Mask;

/// A group whose operations have no exceptional case and take constant time.
pub trait Abelian: Copy {
    /// The neutral element.
    const IDENTITY: Self;

    /// The sum.
    fn add(&self, other: &Self) -> Self;
    /// The sum with itself.
    fn double(&self) -> Self;
    /// The inverse.
    fn neg(&self) -> Self;
    /// One of the two, without a branch.
    fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self;

    /// Adds in place, which spares a large element a copy.
    fn add_in_place(&mut self, other: &Self) {
        *self = self.add(other);
    }

    /// Doubles in place, so many times.
    fn double_in_place(&mut self, times: usize) {
        (0..times).for_each(|_| *self = self.double());
    }

    /// The multiple by a public scalar, given as [`signed_digits`].
    fn times(&self, digits: &[i8]) -> Self {
        public_combination(&[(*self, digits)])
    }
}

/// The non-adjacent form of this width, least significant digit first: every digit is zero, or
/// odd and less than 2^(width - 1) in size.
pub fn signed_digits(scalar: &BigUint, width: u64) -> Vec<i8> {
    let mut digits = Vec::new();
    let mut carry = false;
    while (digits.len() as u64) < scalar.bits() || carry {
        let at = digits.len() as u64;
        if scalar.bit(at) == carry {
            digits.push(0);
            continue;
        }
        let window = (0..width).map(|i| i8::from(scalar.bit(at + i)) << i).sum::<i8>() | 1;
        carry = window >> (width - 1) == 1;
        digits.push(window - (i8::from(carry) << width));
        digits.extend((1..width).map(|_| 0));
    }
    digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(0, |top| top + 1));
    digits
}

/// The sum of multiples by public scalars, with shared doublings (Straus). The time depends on
/// the scalars but not on the elements.
pub fn public_combination<A: Abelian>(terms: &[(A, &[i8])]) -> A {
    let tables: Vec<Vec<A>> =
        terms.iter().map(|(base, digits)| odd_multiples(base, digits)).collect();
    let length = terms.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0);
    // The sum so far is in units of 2^place.
    let (mut sum, mut place) = (A::IDENTITY, None);
    for at in (0..length).rev() {
        for ((_, digits), table) in terms.iter().zip(&tables) {
            let Some(&digit) = digits.get(at).filter(|&&digit| digit != 0) else { continue };
            let multiple = &table[usize::from(digit.unsigned_abs() / 2)];
            let term = if digit < 0 { &multiple.neg() } else { multiple };
            if let Some(place) = place.replace(at) {
                sum.double_in_place(place - at);
                sum.add_in_place(term);
            } else {
                sum = *term;
            }
        }
    }
    sum.double_in_place(place.unwrap_or(0));
    sum
}

fn odd_multiples<A: Abelian>(base: &A, digits: &[i8]) -> Vec<A> {
    let last = digits.iter().map(|digit| usize::from(digit.unsigned_abs() / 2)).max().unwrap_or(0);
    let mut table = vec![*base];
    if last > 0 {
        let step = base.double();
        for i in 0..last {
            table.push(table[i].add(&step));
        }
    }
    table
}

/// The sum of multiples by secret big-endian scalars. The time depends only on their lengths.
pub fn secret_combination<A: Abelian>(terms: &[(A, &[u8])]) -> A {
    // Bounds the tables' memory, at the price of one more run of doublings for each block.
    const BLOCK: usize = 64;
    terms.chunks(BLOCK).fold(A::IDENTITY, |total, block| {
        let tables: Vec<[A; 16]> = block.iter().map(|(base, _)| small_multiples(base)).collect();
        let length = block.iter().map(|(_, scalar)| scalar.len()).max().unwrap_or(0);
        let mut sum = A::IDENTITY;
        for nibble in (0..2 * length).rev() {
            sum = sum.double().double().double().double();
            for ((_, scalar), table) in block.iter().zip(&tables) {
                if let Some(byte) = scalar.iter().nth_back(nibble / 2) {
                    sum = sum.add(&scan(table, byte >> (4 * (nibble % 2)) & 15));
                }
            }
        }
        total.add(&sum)
    })
}

fn small_multiples<A: Abelian>(base: &A) -> [A; 16] {
    let mut table = [A::IDENTITY; 16];
    table[1] = *base;
    for i in 2..16 {
        table[i] = if i % 2 == 0 { table[i / 2].double() } else { table[i - 1].add(base) };
    }
    table
}

/// `table[index]`, touching every entry.
#[inline(never)]
fn scan<A: Abelian>(table: &[A; 16], index: u8) -> A {
    (0..).zip(table).fold(A::IDENTITY, |found, (i, entry)| {
        A::select(Mask::is_zero(u64::from(index) ^ i), entry, &found)
    })
}
