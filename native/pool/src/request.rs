//! What the pool is given, and what it gives back. It knows nothing of routes or protocols.

use std::sync::Arc;
use std::time::Instant;

use pairingd_batch::{Backend, ItemResult, Work};

use crate::memory::Permit;
use crate::scheduler::{Rejection, Seconds, Tenant};

/// Reads a body. It runs on a worker.
pub type Parse = Box<dyn FnOnce() -> Result<Request, Failure> + Send>;
/// Writes the reply's bytes, as any number of segments. It runs on a worker.
pub type Encode = Box<dyn FnOnce(Vec<ItemResult>) -> Vec<Vec<u8>> + Send>;

/// A body that nobody has read yet.
pub struct Submission {
    /// Who asks.
    pub tenant: Tenant,
    /// The tenant's share of a busy pool, relative to the others'. It is positive.
    pub weight: f64,
    /// The request's memory, which the pool resizes to fit its work and then its reply.
    pub permit: Arc<Permit>,
    /// When the request's first byte came, from which its `timeout_ms` counts.
    pub began: Instant,
    /// The size of the body.
    pub body_bytes: usize,
    /// Reads it.
    pub parse: Parse,
}

/// A body that has been read.
pub struct Request {
    /// What to compute.
    pub work: Box<dyn Work>,
    /// Where it may run.
    pub backend: Backend,
    /// How long the caller will wait.
    pub timeout_ms: Option<u64>,
    /// About how long the reply will be.
    pub reply_bytes: usize,
    /// Writes it.
    pub encode: Encode,
}

/// A request's encoded reply, and where its time went.
pub struct Reply {
    /// The bytes, in order.
    pub segments: Vec<Vec<u8>>,
    /// Reading the body.
    pub parse_seconds: Seconds,
    /// Waiting to be read, and then for its first device.
    pub queue_seconds: Seconds,
    /// From its first device to the reply's last byte.
    pub compute_seconds: Seconds,
}

/// Why a whole request failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Its kind, by its name in the API.
    pub code: &'static str,
    /// Its cause, for a person.
    pub message: String,
    /// The seconds after which to try again, if that could help.
    pub retry_after: Option<u32>,
}

impl Failure {
    /// The code of a bug.
    pub const INTERNAL: &str = "internal";

    /// A failure that trying again will not mend.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after: None }
    }

    pub(crate) fn overloaded(message: &str, retry_after: Seconds) -> Self {
        let retry_after = Some((retry_after.ceil() as u32).max(1));
        Self { retry_after, ..Self::new("overloaded", message) }
    }

    pub(crate) fn panicked() -> Self {
        Self::new(Self::INTERNAL, "a worker panicked")
    }

    pub(crate) fn late(timeout_ms: u64) -> Self {
        let message = format!("the batch did not finish within its timeout_ms of {timeout_ms}");
        Self::new("deadline_exceeded", message)
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Overloaded { retry_after } => {
                Self::overloaded("the queue, or your share of it, is full", retry_after)
            }
            Rejection::NoDevice => Self::new(
                "no_device",
                "no ready card has this curve; backend \"auto\" would fall back to the CPU",
            ),
        }
    }
}
