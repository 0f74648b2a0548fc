//! What the pool tells its owner.

use std::sync::Arc;

use pairingd_arithmetic::Curve;
use pairingd_batch::Device;

use crate::request::{Failure, Reply};
use crate::scheduler::{JobId, Seconds, Tenant};
use crate::status::CardState;

/// Takes an event, on any of the pool's threads. It must be quick, and not call the pool.
pub type Listener = Arc<dyn Fn(PoolEvent) + Send + Sync>;

/// What one device computed for one request.
#[derive(Clone, Debug)]
pub struct Usage {
    /// Who asked.
    pub tenant: Tenant,
    /// The request's curve.
    pub curve: Curve,
    /// Who computed.
    pub device: Device,
    /// Pairs in items that got an answer.
    pub answered: usize,
    /// Pairs in items that got an error.
    pub failed: usize,
    /// Time spent on them.
    pub seconds: Seconds,
}

/// Something that happened.
pub enum PoolEvent {
    /// A job was read and admitted, with so many pairs.
    Accepted(JobId, Curve, usize),
    /// A job is over. Each one that is not cancelled ends exactly once.
    Ended(JobId, Result<Reply, Failure>, Vec<Usage>),
    /// What was computed for a job that got no reply. It comes when the last device lets go of it.
    Used(Vec<Usage>),
    /// A card changed its state, and why.
    Card(Device, CardState, Option<String>),
}
