//! What the scheduler is told, and what it answers.

use std::ops::Range;
use std::sync::Arc;

use pairingd_batch::{Backend, Class};

/// A duration, or the time since any fixed moment.
pub type Seconds = f64;
/// Names a request while the pool holds it.
pub type JobId = u64;
/// Counts processors in the order they were added.
pub type ProcessorId = usize;
/// Whose share a job comes out of.
pub type Tenant = Arc<str>;

/// How long a chunk should take.
pub const CHUNK_SECONDS: Seconds = 0.025;
/// A small request has at most this many pairs.
pub const SMALL_PAIRS: usize = 16;
/// A small request's body has at most this many bytes.
pub const SMALL_BODY_BYTES: usize = 32 << 10;

/// A job, as far as the scheduler sees it.
#[derive(Clone, Debug)]
pub struct Demand {
    /// Who asks.
    pub tenant: Tenant,
    /// The tenant's share of a busy pool, relative to the others'. It is positive.
    pub weight: f64,
    /// What kind of work it is.
    pub class: Class,
    /// Where it may run.
    pub backend: Backend,
    /// Whether its pairs all have the same G2 point.
    pub shared_g2: bool,
    /// The pairs in each unit that cannot be cut. There is at least one unit, and none is 0.
    pub units: Vec<usize>,
    /// The size of the request.
    pub body_bytes: usize,
    /// The memory that it holds until it is done.
    pub memory_bytes: usize,
}

impl Demand {
    /// The pairs in all its units.
    pub fn pairs(&self) -> usize {
        self.units.iter().sum()
    }

    pub(super) fn is_small(&self) -> bool {
        self.body_bytes <= SMALL_BODY_BYTES
            && self.units.len() <= SMALL_PAIRS
            && self.pairs() <= SMALL_PAIRS
    }
}

/// Consecutive units of one job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// The job.
    pub job: JobId,
    /// Indexes into its [`Demand::units`].
    pub units: Range<usize>,
    /// The pairs in those units.
    pub pairs: usize,
}

/// What a processor takes at once. All of it is on one curve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// The class of its first slice.
    pub class: Class,
    /// There are several when jobs share the processor's lanes.
    pub slices: Vec<Slice>,
    /// Its size.
    pub pairs: usize,
}

/// Why a job is not accepted, or not finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rejection {
    /// The queue, or the tenant's share of it, is full.
    Overloaded {
        /// When to come back.
        retry_after: Seconds,
    },
    /// No processor in service may compute it.
    NoDevice,
}
