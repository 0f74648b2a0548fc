//! From a point as the user sent it to a point on the curve, which is `None` at infinity.

use pairingd_arithmetic::Group;

pub use crate::raw_scalar::scalar;
use crate::{
    codec::PointCodec,
    error::{Code, PointError},
    hints,
    options::Options,
    parse,
    raw_point::RawPoint,
};

/// Reads a point and applies the infinity option. An error carries any hint that can be found.
pub fn point<P: PointCodec>(
    raw: &RawPoint,
    group: Group,
    options: Options,
) -> Result<Option<P>, PointError> {
    points(&[raw], group, options).remove(0).map_err(|error| with_hint(error, raw, group, options))
}

/// Reads many, taking their square roots together. A hint is dear, so an error has none until
/// [`with_hint`] adds it.
pub fn points<P: PointCodec>(
    raws: &[&RawPoint],
    group: Group,
    options: Options,
) -> Vec<Result<Option<P>, PointError>> {
    let mut points = parse::points(raws, group, options);
    if options.reject_infinity {
        let cause = "is the point at infinity, which this request rejects";
        for point in points.iter_mut().filter(|point| matches!(point, Ok(None))) {
            *point = Err(PointError::new(Code::Infinity, cause));
        }
    }
    points
}

/// As [`PointCodec::plain_coordinates`]. Any other point needs [`points`].
pub fn plain_coordinates<P: PointCodec>(raw: &RawPoint, options: Options) -> Option<Vec<u8>> {
    match raw {
        RawPoint::Bytes(bytes) => P::plain_coordinates(bytes, options.point_format),
        RawPoint::Text(encoding, text) if text.len() <= RawPoint::MAX_LENGTH => {
            P::plain_coordinates(&encoding.decode(text).ok()?, options.point_format)
        }
        _ => None,
    }
}

/// The error that `raw` gave, with its likely fix if one can be found.
pub fn with_hint(error: PointError, raw: &RawPoint, group: Group, options: Options) -> PointError {
    match (error.code != Code::Infinity).then(|| hints::find(raw, group, options)).flatten() {
        Some(hint) => PointError::new(error.code, format!("{}; {hint}", error.cause)),
        None => error,
    }
}
