//! How a pool works.

use std::path::PathBuf;
use std::time::Duration;

use crate::scheduler::{Capacity, Policy, ProcessorId};

/// The operator's choices.
#[derive(Clone, Debug)]
pub struct PoolSettings {
    /// CPU workers. There is at least one.
    pub threads: usize,
    /// What `auto` means.
    pub policy: Policy,
    /// How much the queue holds.
    pub capacity: Capacity,
    /// The part of each card's items that the CPU recomputes.
    pub audit_rate: f64,
    /// The first pause before a failed card is probed.
    pub probe_interval: Duration,
    /// Where the cards' faults are recorded. It is made with the first.
    pub fault_folder: PathBuf,
}

impl PoolSettings {
    /// The CPU's workers are added to the scheduler first, then the cards in order.
    pub(crate) fn card_processor(&self, card: usize) -> ProcessorId {
        self.threads + card
    }
}
