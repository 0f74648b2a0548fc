//! What each kind of curve supplies to turn its points into bytes and back.

use pairingd_arithmetic::{Curve, Group, field::Field, pairing::Point, secret::Mask, with_point};

use crate::{error::PointError, options::PointFormat};

/// What a point's bytes say. A square root waits, so that a batch can take its roots together.
pub enum Decoded<P: Point> {
    /// The point at infinity.
    Infinity,
    /// A point that satisfies the curve's equation.
    Finite(P),
    /// An x and a [`Point::sign`].
    Compressed(P::Coordinate, Mask),
    /// An x, and whether y is odd. In G2 that is judged by c0.
    ByParity(P::Coordinate, Mask),
}

/// Whether y is odd, as [`Decoded::ByParity`] has it.
pub(crate) fn is_odd<P: Point>(point: &P) -> Mask {
    let y = point.xy()[1].to_bytes();
    Mask::from_bit((y[y.len() / P::DEGREE - 1] & 1).into())
}

/// A point's byte formats.
pub trait PointCodec: Point {
    /// From bytes of one of [`PointFormat::lengths`].
    fn decode(bytes: &[u8], format: PointFormat) -> Result<Decoded<Self>, PointError>;
    /// From the layout of [`Point::coordinates`].
    fn from_coordinates(bytes: &[u8]) -> Result<Decoded<Self>, PointError>;
    /// `None` if the format has no such form.
    fn encode(point: Option<&Self>, format: PointFormat, compressed: bool) -> Option<Vec<u8>>;

    /// The [`Point::coordinates`] of a finite point on the curve, if its bytes hold them outright.
    /// That spares converting them back from the form that the field computes in.
    fn plain_coordinates(_bytes: &[u8], _format: PointFormat) -> Option<Vec<u8>> {
        None
    }

    /// The standard uncompressed bytes.
    fn standard_bytes(point: Option<&Self>) -> Vec<u8> {
        Self::encode(point, PointFormat::Standard, false).expect("every curve has this form")
    }
}

/// The group's generator, in standard uncompressed bytes.
pub fn generator(curve: Curve, group: Group) -> Vec<u8> {
    with_point!(curve, group, P => P::standard_bytes(Some(&P::generator())))
}
