//! Runs requests across CPU workers and FPGA cards, in stages.
//!
//! [`scheduler`] decides, with no clock and no threads. [`Pool`] gives it both. Its workers read
//! bodies, compute, pack a card's frames, check its answers and write replies. A card's own thread
//! only moves frames. docs/internals/design.md has the whole path.

mod assignment;
mod event;
mod fault_record;
mod job;
mod memory;
mod pool;
mod request;
pub mod scheduler;
mod settings;
mod stages;
mod state;
mod status;
mod threads;

pub use event::{PoolEvent, Usage};
pub use memory::{Memory, Permit};
pub use pool::Pool;
pub use request::{Encode, Failure, Parse, Reply, Request, Submission};
pub use settings::PoolSettings;
pub use status::{CardState, CardStatus, Status};
