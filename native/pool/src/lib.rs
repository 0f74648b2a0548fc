//! Runs requests across CPU workers and FPGA cards, in stages.
//!
//! [`scheduler`] decides, with no clock and no threads. [`Pool`] gives it both. Its workers read
//! bodies, compute, pack a card's frames, check its answers and write replies. A card's own thread
//! only moves frames. docs/design.md has the whole path.

mod assignment;
mod audit;
mod background;
mod card_stages;
mod card_thread;
mod cpu_stage;
mod event;
mod job;
mod memory;
mod pool;
mod read_stage;
mod request;
pub mod scheduler;
mod settings;
mod state;
mod status;
mod worker;
mod write_stage;

pub use event::{Event, Usage};
pub use memory::{Memory, Permit};
pub use pool::Pool;
pub use request::{Encode, Failure, Parse, Reply, Request, Submission};
pub use settings::Settings;
pub use status::{CardState, CardStatus, Status};
