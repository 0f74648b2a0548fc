//! Why an item is refused.

use pairingd_arithmetic::Group;
use pairingd_encoding::{Code, Options, PointError, RawPoint, read};

/// One item's error. It never holds any part of a point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemError {
    /// The kind.
    pub code: Code,
    /// The pair's index in the item.
    pub pair: usize,
    /// The point at fault, unless the item is empty.
    pub group: Option<Group>,
    /// What follows the point's name in a message, such as "is not hexadecimal at position 0".
    pub cause: String,
}

impl ItemError {
    /// The error for a point outside the subgroup, whichever device found it.
    pub fn outside_subgroup(pair: usize, group: Group) -> Self {
        Self::at(PointError::outside_subgroup(), pair, group)
    }

    /// A point's error, at its place in an item.
    pub fn at(error: PointError, pair: usize, group: Group) -> Self {
        Self { code: error.code, pair, group: Some(group), cause: error.cause }
    }

    /// Adds the likely fix to a `not_in_subgroup` of the point `raw`. Other errors have theirs.
    #[must_use]
    pub fn with_subgroup_hint(self, raw: Option<&RawPoint>, options: Options) -> Self {
        let (Code::NotInSubgroup, Some(group), Some(raw)) = (self.code, self.group, raw) else {
            return self;
        };
        let error = read::with_hint(PointError::outside_subgroup(), raw, group, options);
        Self::at(error, self.pair, group)
    }

    pub(crate) fn empty() -> Self {
        Self { code: Code::Empty, pair: 0, group: None, cause: "has no pairs".into() }
    }
}
