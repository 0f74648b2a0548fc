//! The bytes of a point on a binary curve: a prefix, then no coordinate, x, or x and y.

use pairingd_arithmetic::{
    binary::{Affine, BinaryCurve},
    field::{Field, read_array},
    pairing::Point,
    secret::Mask,
};

use crate::{
    codec::{Decoded, PointCodec},
    error::PointError,
    options::PointFormat,
};

fn degree_too_high<C: BinaryCurve>() -> PointError {
    PointError::bad_encoding(format!("has a coordinate of more than {} bits", C::M))
}

impl<C: BinaryCurve> PointCodec for Affine<C> {
    fn decode(bytes: &[u8], _: PointFormat) -> Result<Decoded<Self>, PointError> {
        let (prefix, rest) = (bytes[0], &bytes[1..]);
        let starts = |with: u8, ignored: u8| Mask::all_zero(&[(prefix ^ with) & !ignored]).reveal();
        match rest.len() / Self::Coordinate::BYTES {
            0 if starts(0, 0) => Ok(Decoded::Infinity),
            1 if starts(2, 1) => {
                let x = Field::read(rest).ok_or_else(degree_too_high::<C>)?;
                Ok(Decoded::Compressed(x, Mask::from_bit((prefix & 1).into())))
            }
            2 if starts(4, 0) => Self::from_coordinates(rest),
            coordinates => {
                let wanted = ["00", "02 or 03", "04"][coordinates];
                Err(PointError::bad_encoding(format!("must start with {wanted} at this length")))
            }
        }
    }

    fn from_coordinates(bytes: &[u8]) -> Result<Decoded<Self>, PointError> {
        let [x, y] = read_array(bytes).ok_or_else(degree_too_high::<C>)?;
        Self::new(x, y).map(Decoded::Finite).ok_or_else(PointError::off_curve)
    }

    fn encode(point: Option<&Self>, _: PointFormat, compressed: bool) -> Option<Vec<u8>> {
        Some(match point {
            None => vec![0],
            Some(point) if compressed => {
                [vec![point.sign().select(3, 2) as u8], point.xy()[0].to_bytes()].concat()
            }
            Some(point) => [vec![4], point.coordinates()].concat(),
        })
    }
}
