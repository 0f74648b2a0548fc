//! Scalars in the form in which points are multiplied by them.

use num_bigint::{BigInt, BigUint};

use crate::secret::Mask;

/// The bits in a digit.
pub const WINDOW: usize = 4;
/// The largest size of a digit, and so the number of multiples in a table.
pub const LARGEST: usize = 1 << (WINDOW - 1);

/// A scalar a + bμ, where μ is the [`eigenvalue`](super::Endomorphism::eigenvalue) and b may be absent
/// (Gallant, Lambert and Vanstone). Each part is digits from -8 to 7, least significant first.
#[derive(Clone)]
pub struct Multiplier {
    digits: Vec<i8>,
    windows: usize,
}

impl Multiplier {
    /// From a big-endian number of at most `bits` bits, in one part.
    pub(crate) fn whole(scalar: &[u8], bits: usize) -> Self {
        // The top digit must have room for a carry and a sign.
        let windows = (bits + 2).div_ceil(WINDOW);
        let mut digits = vec![0; windows];
        recode(scalar, &mut digits);
        Self { digits, windows }
    }

    /// From a big-endian number below μ², in two parts, by long division.
    pub(crate) fn split(scalar: &[u8], eigenvalue: u128) -> Self {
        let mut padded = [0; 32];
        padded[32 - scalar.len()..].copy_from_slice(scalar);
        let [mut remainder, mut quotient] =
            [0, 1].map(|half| u128::from_be_bytes(padded.as_chunks().0[half]));
        // The quotient's bits take the place of the dividend's as those are brought down.
        for _ in 0..u128::BITS {
            let doubled = remainder << 1 | quotient >> 127;
            let (less, borrow) = doubled.overflowing_sub(eigenvalue);
            let fits = (remainder >> 127) as u64 | u64::from(!borrow);
            let mask = Mask::from_bit(fits);
            let half = |shift: u32| mask.select((less >> shift) as u64, (doubled >> shift) as u64);
            remainder = u128::from(half(64)) << 64 | u128::from(half(0));
            quotient = quotient << 1 | u128::from(fits);
        }
        let windows = 128 / WINDOW + 1;
        let mut digits = vec![0; 2 * windows];
        recode(&remainder.to_be_bytes(), &mut digits[..windows]);
        recode(&quotient.to_be_bytes(), &mut digits[windows..]);
        Self { digits, windows }
    }

    pub(super) fn windows(&self) -> usize {
        self.windows
    }

    pub(super) fn parts(&self) -> usize {
        self.digits.len() / self.windows
    }

    /// Zero past the end.
    pub(super) fn digit(&self, part: usize, window: usize) -> i8 {
        let digit = self.digits.get(part * self.windows + window);
        digit.filter(|_| window < self.windows).copied().unwrap_or(0)
    }
}

fn recode(scalar: &[u8], digits: &mut [i8]) {
    let mut carry = 0;
    for (place, digit) in digits.iter_mut().enumerate() {
        let byte = if place / 2 < scalar.len() { scalar[scalar.len() - 1 - place / 2] } else { 0 };
        let sum = (byte >> (WINDOW * (place % 2)) & 15) + carry + 8;
        carry = sum >> WINDOW;
        *digit = (sum & 15).cast_signed() - 8;
    }
}

/// One of 2¹²⁸ scalars a + bμ with parts of 64 bits, which take half the doublings of any other.
///
/// They differ modulo r: μ² - μ + 1 is 0, so a + bμ is 0 only if r divides a² + ab + b².
pub struct Coefficient {
    /// For multiplying points.
    pub multiplier: Multiplier,
    /// The same number, below r.
    pub value: BigUint,
}

impl Coefficient {
    /// Each nibble of `random` is a digit.
    pub fn new(random: [u8; 16], eigenvalue: &BigUint, order: &BigUint) -> Self {
        let nibbles = random.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        let digits: Vec<i8> = nibbles.map(|nibble| nibble.cast_signed() - 8).collect();
        let [a, b] = [&digits[..16], &digits[16..]]
            .map(|part| part.iter().rev().fold(0, |sum, &digit| 16 * sum + i128::from(digit)));
        let (sign, size) = (BigInt::from(eigenvalue.clone()) * b + a).into_parts();
        let size = size % order;
        let value = if sign == num_bigint::Sign::Minus { order - size } else { size };
        Self { multiplier: Multiplier { digits, windows: 16 }, value }
    }
}
