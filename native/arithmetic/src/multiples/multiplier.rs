//! Scalars in the form in which points are multiplied by them.

use num_bigint::{BigInt, BigUint};

/// The bits in a digit.
pub const WINDOW: usize = 4;
/// A scalar has at most a part for each of 1, p, p² and p³.
pub const PARTS: usize = 4;

/// A scalar in one part, or as the coefficients of 1 and p², or of 1, p, p² and p³. Each part is
/// digits from -8 to 7, least significant first. It is good only for the group that made it.
#[derive(Clone)]
pub struct Multiplier {
    digits: Vec<i8>,
    windows: usize,
}

impl Multiplier {
    /// From a big-endian number of any length, in one part. That suits every group, but no table
    /// of a fixed base.
    pub fn whole(scalar: &[u8]) -> Self {
        let nibble = |at: usize| {
            scalar.iter().nth_back(at / 2).map_or(0, |byte| byte >> (4 * (at % 2)) & 15)
        };
        // The top digit takes the last carry.
        Self::from_nibbles(1, 2 * scalar.len() + 1, |_, at| nibble(at))
    }

    /// From each part's nibbles, in two's complement.
    pub(super) fn from_nibbles(
        parts: usize,
        windows: usize,
        nibble: impl Fn(usize, usize) -> u8,
    ) -> Self {
        let mut digits = vec![0; parts * windows];
        for (part, digits) in digits.chunks_mut(windows).enumerate() {
            let mut carry = 0;
            for (at, digit) in digits.iter_mut().enumerate() {
                let sum = nibble(part, at) + carry + 8;
                carry = sum >> WINDOW;
                *digit = (sum & 15).cast_signed() - 8;
            }
        }
        Self { digits, windows }
    }

    /// The digits of the coefficient of p^power, which may be none.
    pub(super) fn part(&self, power: usize) -> &[i8] {
        let scaled = power * self.digits.len();
        if scaled.is_multiple_of(PARTS * self.windows) {
            &self.digits[scaled / PARTS..][..self.windows]
        } else {
            &[]
        }
    }
}

/// One of 2¹²⁸ scalars a + bμ with parts of 64 bits, where μ is p². They suit G1 and G2 alike.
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
