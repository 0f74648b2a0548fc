//! Why a point is refused.

use pairingd_arithmetic::named_enum;

named_enum! {
    /// The kind of an item's error.
    Code as "code" {
        /// The text or bytes are not a point's encoding.
        BadEncoding = "bad_encoding",
        /// The coordinates do not satisfy the curve's equation.
        NotOnCurve = "not_on_curve",
        /// The point's order is not r.
        NotInSubgroup = "not_in_subgroup",
        /// The point at infinity, where the request rejects it.
        Infinity = "infinity",
        /// The pair leaves out a point that the request does not share.
        MissingPoint = "missing_point",
        /// A product or check with no pairs.
        Empty = "empty",
        /// A scalar or a public input that is not below the order r.
        BadScalar = "bad_scalar",
    }
}

/// What is wrong with a point, before its place in an item is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointError {
    /// The kind.
    pub code: Code,
    /// What follows the point's name in a message.
    pub cause: String,
}

impl std::fmt::Display for PointError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for PointError {}

impl PointError {
    /// An error of any kind.
    pub fn new(code: Code, cause: impl Into<String>) -> Self {
        Self { code, cause: cause.into() }
    }

    /// The bytes or the text are at fault.
    pub fn bad_encoding(cause: impl Into<String>) -> Self {
        Self::new(Code::BadEncoding, cause)
    }

    pub(crate) fn not_reduced() -> Self {
        Self::bad_encoding("has a coordinate that is not less than the field's modulus")
    }

    pub(crate) fn off_curve() -> Self {
        Self::new(Code::NotOnCurve, "is not on the curve")
    }

    /// The point's order is not r.
    pub fn outside_subgroup() -> Self {
        Self::new(Code::NotInSubgroup, "is on the curve, but not in the subgroup of prime order")
    }
}
