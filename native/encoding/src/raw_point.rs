//! A point before it is decoded. `Debug` shows none of it.

use std::fmt;

use crate::text::Encoding;

/// A point as the user sent it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum RawPoint {
    /// Bytes in the request's point format.
    Bytes(Vec<u8>),
    /// The same bytes as text, which a worker decodes.
    Text(Encoding, Vec<u8>),
    /// One number for each coordinate, or `[c0, c1]`; each is `0x` hex or decimal.
    Coordinates {
        /// The abscissa.
        x: Vec<String>,
        /// The ordinate.
        y: Vec<String>,
    },
    /// Something that is no point at all, with the cause of its `bad_encoding`.
    Malformed(&'static str),
}

impl fmt::Debug for RawPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawPoint").finish_non_exhaustive()
    }
}
