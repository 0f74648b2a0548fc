//! What goes into a computation, and what comes out. `Debug` shows no point and no value.

use std::fmt;

use pairingd_encoding::RawPoint;

use crate::ItemError;

/// The arguments of one pairing. A point left out is the request's shared one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pair {
    /// The first argument.
    pub g1: Option<RawPoint>,
    /// The second argument.
    pub g2: Option<RawPoint>,
    /// Whether the pairing enters its product inverted.
    pub negate: bool,
}

/// What to make of a product of pairings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    /// Its bytes.
    Value,
    /// Whether it is 1. The points of a check count as public.
    Verdict,
    /// A factor for [`Context::join`](crate::Context::join), since a long product was cut.
    Piece,
}

/// What was wanted.
#[derive(Clone, PartialEq, Eq)]
pub enum Answer {
    /// Raw bytes in the request's `gt_format`.
    Value(Vec<u8>),
    /// Whether the product is 1.
    Verdict(bool),
    /// A factor of a longer product.
    Piece(Piece),
}

/// An item's answer, or why it has none.
pub type Outcome = Result<Answer, ItemError>;

/// Part of a long product. Compare pieces only after joining them.
#[derive(Clone, PartialEq, Eq)]
pub struct Piece {
    /// An element of GT from a card, rather than a Miller value from the CPU.
    pub(crate) in_gt: bool,
    pub(crate) coefficients: Vec<u8>,
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Piece").finish_non_exhaustive()
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(_) => f.write_str("Value(..)"),
            Self::Verdict(verdict) => write!(f, "Verdict({verdict})"),
            Self::Piece(_) => f.write_str("Piece(..)"),
        }
    }
}
