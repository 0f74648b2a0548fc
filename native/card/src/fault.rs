//! Why a card cannot be trusted any further.

use std::{error, fmt};

/// The kinds of fault, few enough to label a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FaultKind {
    /// Nothing answers at the address, or another process has the card.
    Unreachable,
    /// Something answers, but not a card that this driver can run.
    Incompatible,
    /// Reads give all ones.
    DeadLink,
    /// The card was reset behind the driver's back.
    Reset,
    /// The bus or an engine took too long.
    Timeout,
    /// A checksum, tag or count shows that a transfer was changed or lost.
    Corrupt,
    /// An engine failed a known answer, or sent a reply that means nothing.
    WrongAnswer,
}

impl FaultKind {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::Unreachable,
        Self::Incompatible,
        Self::DeadLink,
        Self::Reset,
        Self::Timeout,
        Self::Corrupt,
        Self::WrongAnswer,
    ];

    /// Its name in metrics and logs.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::Incompatible => "incompatible",
            Self::DeadLink => "dead_link",
            Self::Reset => "reset",
            Self::Timeout => "timeout",
            Self::Corrupt => "corrupt",
            Self::WrongAnswer => "wrong_answer",
        }
    }

    /// A fault of this kind. The cause is logged, so it must hold no point and no result.
    pub fn because(self, cause: impl Into<String>) -> Fault {
        Fault { kind: self, cause: cause.into(), is_engine_fault: self == Self::WrongAnswer }
    }
}

/// A card's failure. Whatever the card had in hand is void.
#[derive(Clone, Debug)]
pub struct Fault {
    kind: FaultKind,
    cause: String,
    is_engine_fault: bool,
}

impl Fault {
    /// What kind of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// Whether an engine failed at its work, as opposed to the link or the set-up around it.
    pub fn is_engine_fault(&self) -> bool {
        self.is_engine_fault
    }

    pub(crate) fn of_an_engine(self) -> Self {
        Self { is_engine_fault: true, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl error::Error for Fault {}
