//! The arguments of a pairing as bare coordinates. `Debug` shows none of them.

use std::fmt;

/// A pair for a card. Each point is `None` at infinity, or canonical big-endian coordinates of
/// [`Curve::field_bytes`](crate::Curve::field_bytes) each: x y, or x.c0 x.c1 y.c0 y.c1.
#[derive(Clone, PartialEq, Eq)]
pub struct AffinePair {
    /// The first argument, already negated if the pair asks for that.
    pub g1: Option<Vec<u8>>,
    /// The second argument.
    pub g2: Option<Vec<u8>>,
}

impl fmt::Debug for AffinePair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AffinePair").finish_non_exhaustive()
    }
}
