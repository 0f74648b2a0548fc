//! Splitting a scalar into short parts, by Babai's rounding in constant time.
//!
//! The parts are the coefficients of 1 and p² (Gallant, Lambert and Vanstone), or of 1, p, p² and p³
//! (Galbraith and Scott). Multiplying by p is cheap in G2 and GT, and by p² in G1 too.

use num_bigint::{BigInt, BigUint, Sign};

use super::multiplier::{Multiplier, WINDOW};
use crate::{abelian::signed_digits, field::limbs::Limbs};

/// The words below the point, in a quotient. They make it right to 2⁻⁶⁴ before it is rounded.
const FRACTION: usize = 5;

/// A signed number. Only the parts need fit, since all else is worked out modulo 2¹⁹².
type Part = Limbs<3>;

/// The ways to write 0 in parts.
#[derive(Clone)]
pub struct Lattice {
    basis: Vec<Vec<Part>>,
    /// How many times each row of the basis goes into the scalar 1.
    quotients: Vec<Limbs<8>>,
    /// Enough digits for any part.
    pub windows: usize,
}

impl Lattice {
    /// From the two or four parts of a 0 whose norm is r. Its multiples by the powers of p² or p
    /// are a basis, since both are roots of xⁿ - x^(n/2) + 1 for that number n of parts.
    pub fn new(zero: Vec<BigInt>, order: &BigUint) -> Self {
        let count = zero.len();
        let shifted = |row: &Vec<BigInt>| {
            let (top, lower) = row.split_last()?;
            let mut next = [&[-top], lower].concat();
            next[count / 2] += top;
            Some(next)
        };
        let rows: Vec<_> = std::iter::successors(Some(zero), shifted).take(count).collect();
        let volume = determinant(&rows);
        assert_eq!(volume.magnitude(), order, "the rows span every way to write 0");
        let quotient = |row| wrapped(&((cofactor(&rows, row) << (64 * FRACTION)) / &volume));
        // A part is at most half its column's sum, and its digits reach 7/15 of their range. The 1
        // and the 8/7 in place of 15/14 allow for the quotients' error.
        let column = |i: usize| rows.iter().map(|row| row[i].magnitude()).sum::<BigUint>();
        let range = (0..count).map(column).max().unwrap_or_default() * 8u8 / 7u8 + 1u8;
        Self {
            basis: rows.iter().map(|row| row.iter().map(wrapped).collect()).collect(),
            quotients: (0..count).map(quotient).collect(),
            windows: (range.bits() as usize).div_ceil(WINDOW),
        }
    }

    /// From a secret big-endian scalar of at most 32 bytes.
    pub fn multiplier(&self, scalar: &[u8]) -> Multiplier {
        let parts = self.parts(scalar);
        let nibble =
            |part: usize, at: usize| (parts[part].0[at / 16] >> (4 * (at % 16))) as u8 & 15;
        Multiplier::from_nibbles(self.basis.len(), self.windows, nibble)
    }

    /// Each part of a public scalar, in [`signed_digits`].
    pub fn public_parts(&self, scalar: &BigUint) -> Vec<Vec<i8>> {
        let digits = |part: &Part| {
            let sign = if part.0[2].cast_signed() < 0 { -1 } else { 1 };
            let size = if sign < 0 { Part::ZERO.sub(part) } else { *part };
            signed_digits(&size.to_biguint(), 4).into_iter().map(|digit| sign * digit).collect()
        };
        self.parts(&scalar.to_bytes_be())[..self.basis.len()].iter().map(digits).collect()
    }

    fn parts(&self, scalar: &[u8]) -> [Part; 4] {
        let mut padded = [0; 32];
        padded[32 - scalar.len()..].copy_from_slice(scalar);
        let scalar = Limbs::<4>::read(&padded);
        let mut half = Limbs::<8>::ZERO;
        half.0[FRACTION - 1] = 1 << 63;
        let mut parts = [scalar.slice(0), Part::ZERO, Part::ZERO, Part::ZERO];
        for (row, quotient) in self.basis.iter().zip(&self.quotients) {
            let times: Part = quotient.product(&scalar).add(&half).slice(FRACTION);
            for (part, entry) in parts.iter_mut().zip(row) {
                *part = part.sub(&times.product(entry));
            }
        }
        parts
    }
}

/// In two's complement, less any higher words.
fn wrapped<const N: usize>(number: &BigInt) -> Limbs<N> {
    let mut words = number.iter_u64_digits();
    let size = Limbs(std::array::from_fn(|_| words.next().unwrap_or(0)));
    if number.sign() == Sign::Minus { Limbs::ZERO.sub(&size) } else { size }
}

fn determinant(rows: &[Vec<BigInt>]) -> BigInt {
    if rows.is_empty() {
        return 1.into();
    }
    (0..rows.len()).map(|row| &rows[row][0] * cofactor(rows, row)).sum()
}

/// That of the row's first entry.
fn cofactor(rows: &[Vec<BigInt>], row: usize) -> BigInt {
    let others = rows[..row].iter().chain(&rows[row + 1..]);
    let minor = determinant(&others.map(|other| other[1..].to_vec()).collect::<Vec<_>>());
    if row.is_multiple_of(2) { minor } else { -minor }
}
