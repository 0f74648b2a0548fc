//! A request's work, free of the protocol that brought it.

use std::sync::Arc;

use pairingd_batch::{Context, Pair, Want};

use crate::Search;

/// Which devices may compute a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Any, as the policy decides.
    Auto,
    /// The CPU alone.
    Cpu,
    /// Cards alone, with no fallback.
    Fpga,
}

/// What the caller wants to know of each item.
pub enum Goal {
    /// Its value in GT.
    Values,
    /// Whether that value is 1.
    Verdicts,
    /// Whether that value hashes to the item's tag.
    Matches(Search),
}

impl Goal {
    pub(crate) fn want(&self) -> Want {
        match self {
            Goal::Values | Goal::Matches(_) => Want::Value,
            Goal::Verdicts => Want::Verdict,
        }
    }
}

/// A list of items, each a product of pairings.
pub struct Batch {
    /// The options and the shared points.
    pub context: Arc<Context>,
    /// Where it may run.
    pub backend: Backend,
    /// What to answer.
    pub goal: Goal,
    /// The pairs of all items, end to end.
    pub pairs: Vec<Pair>,
    /// For each item, the index in `pairs` at which it ends.
    pub ends: Vec<usize>,
    /// The size of the request as it was sent, which bounds the memory that its points take.
    pub body_bytes: usize,
}
