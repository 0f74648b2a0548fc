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
    /// Likewise x, y and a z that is 1, or 0 at infinity.
    Triple(Box<[Vec<String>; 3]>),
    /// Something that is no point at all, with the cause of its `bad_encoding`.
    Malformed(&'static str),
}

impl RawPoint {
    /// The most bytes or characters that a point is read from, white space and all.
    pub const MAX_LENGTH: usize = 16 << 10;
    /// Stands for anything longer, which is refused by its length alone.
    pub const TOO_LONG: Self = Self::Malformed("is over 16 KiB long, far more than any point");

    /// About how many bytes it holds.
    pub fn memory_bytes(&self) -> usize {
        let size = |numbers: &[String]| numbers.iter().map(|n| size_of::<String>() + n.len()).sum();
        match self {
            Self::Bytes(bytes) | Self::Text(_, bytes) => bytes.len(),
            Self::Coordinates { x, y } => [x, y].map(|c| size(c)).iter().sum(),
            Self::Triple(coordinates) => coordinates.iter().map(|c| -> usize { size(c) }).sum(),
            Self::Malformed(_) => 0,
        }
    }
}

impl fmt::Debug for RawPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawPoint").finish_non_exhaustive()
    }
}
