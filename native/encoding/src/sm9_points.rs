//! The bytes of a point in GM/T 0044: a first byte as in SEC 1, then x, or x and y, each with c1
//! before c0. The standard's own examples leave out the first byte, and so may anyone.
//! The hybrid form, with 06 or 07, is refused: it would give a ciphertext a bit that may flip.
//!
//! Only lengths, and the first byte apart from its parity bit, steer a branch.

use pairingd_arithmetic::{
    field::{Field, read_array},
    pairing::Point,
    prime::{Affine, Subgroup},
    secret::Mask,
};

use crate::{
    codec::{Decoded, is_odd},
    error::PointError,
};

const INFINITY: u8 = 0;
/// It adds 1 for an odd y.
const COMPRESSED: u8 = 2;
pub const UNCOMPRESSED: u8 = 4;

pub fn decode<S: Subgroup>(bytes: &[u8]) -> Result<Decoded<Affine<S>>, PointError> {
    let (first, rest) = match bytes.len() % 2 {
        0 => (UNCOMPRESSED, bytes),
        _ => (bytes[0], &bytes[1..]),
    };
    let is = |form: u8, ignored: u8| Mask::all_zero(&[(first ^ form) & !ignored]).reveal();
    let odd = Mask::from_bit((first & 1).into());
    let numbers = ascending::<S>(rest);
    match rest.len() / S::F::BYTES {
        0 if is(INFINITY, 0) => Ok(Decoded::Infinity),
        1 if is(COMPRESSED, 1) => {
            Ok(Decoded::ByParity(S::F::read(&numbers).ok_or_else(PointError::not_reduced)?, odd))
        }
        2 if is(UNCOMPRESSED, 0) => {
            let [x, y] = read_array(&numbers).ok_or_else(PointError::not_reduced)?;
            Affine::<S>::new(x, y).map(Decoded::Finite).ok_or_else(PointError::off_curve)
        }
        coordinates => {
            let wanted = ["00", "02 or 03", "04"][coordinates];
            Err(PointError::bad_encoding(format!("must start with {wanted} at this length")))
        }
    }
}

pub fn encode<S: Subgroup>(point: Option<&Affine<S>>, compressed: bool) -> Vec<u8> {
    let Some(point) = point else { return vec![INFINITY] };
    let numbers = ascending::<S>(&point.coordinates());
    match compressed {
        true => {
            [&[COMPRESSED | is_odd(point).select(1, 0) as u8], &numbers[..S::F::BYTES]].concat()
        }
        false => [&[UNCOMPRESSED], &numbers[..]].concat(),
    }
}

/// As [`PointCodec::plain_coordinates`](crate::PointCodec::plain_coordinates).
pub fn plain_coordinates<S: Subgroup>(bytes: &[u8]) -> Option<Vec<u8>> {
    let start = bytes.len().checked_sub(2 * S::F::BYTES).filter(|&start| start <= 1)?;
    decode::<S>(bytes).is_ok().then(|| ascending::<S>(&bytes[start..]))
}

/// Puts c0 before c1, or back.
fn ascending<S: Subgroup>(numbers: &[u8]) -> Vec<u8> {
    let mut numbers = numbers.to_vec();
    if Affine::<S>::DEGREE == 2 {
        numbers.chunks_mut(S::F::BYTES).for_each(|halves| halves.rotate_left(S::F::BYTES / 2));
    }
    numbers
}
