//! A scalar before it is decoded. It has no `Debug`, since it may be a secret.

use pairingd_arithmetic::secret::Mask;

use crate::{
    error::{Code, PointError},
    parse,
};

/// A scalar as the user sent it.
#[derive(Clone)]
pub enum RawScalar {
    /// Big-endian, of any length.
    Bytes(Vec<u8>),
    /// Decimal, or hex after `0x`.
    Number(String),
    /// Something that is no number at all, with the cause of its `bad_encoding`.
    Malformed(&'static str),
}

/// The scalar as `size` big-endian bytes. One that is negative or does not fit is a `bad_scalar`.
pub fn scalar(raw: &RawScalar, size: usize) -> Result<Vec<u8>, PointError> {
    let too_large = || PointError::new(Code::BadScalar, "is not below the group's order");
    match raw {
        RawScalar::Bytes(bytes) if bytes.is_empty() => Err(PointError::bad_encoding("is empty")),
        RawScalar::Bytes(bytes) => {
            let (excess, bytes) = bytes.split_at(bytes.len().saturating_sub(size));
            let padded = || [&vec![0; size - bytes.len()], bytes].concat();
            Mask::all_zero(excess).reveal().then(padded).ok_or_else(too_large)
        }
        RawScalar::Number(text) => parse::number(text, size).map_err(|cause| {
            let size_of_negative = text.trim_ascii().strip_prefix('-');
            match size_of_negative.map(|text| parse::number(text, size)) {
                Some(Ok(_)) => PointError::new(Code::BadScalar, "is negative"),
                _ if cause == parse::TOO_LARGE => too_large(),
                _ => PointError::bad_encoding(cause),
            }
        }),
        RawScalar::Malformed(cause) => Err(PointError::bad_encoding(*cause)),
    }
}
