//! What each version of the card's interface must do.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::description::Counters;
use crate::engine::Frame;
use crate::fault::{Fault, FaultKind};

/// How long a card may show no sign of a running clock. Slow progress is never a stall, so this
/// suits an emulator on a loaded machine too.
pub const STALL: Duration = Duration::from_secs(20);

/// More than the shell can add to the cycles of one frame.
pub const SHELL_CYCLES: u64 = 8192;

/// One engine's frames that have yet to be sent, and its replies that have yet to be taken.
#[derive(Default)]
pub struct Queue {
    /// Each with whether the engine keeps its state for the next.
    pub waiting: VecDeque<(Frame, bool)>,
    pub replies: VecDeque<Vec<u32>>,
}

/// An open session, which ends when this is dropped.
pub trait Interface: Send {
    fn load(&mut self, program: &[u32]) -> Result<(), Fault>;

    fn counters(&mut self) -> Result<Counters, Fault>;

    /// Takes a queue for each engine, and returns whether anything moved.
    fn step(&mut self, queues: &mut [Queue]) -> Result<bool, Fault>;
}

/// A random 16-bit number, neither 0 nor all ones.
pub fn new_session() -> u32 {
    1 + (RandomState::new().hash_one(()) % 0xfffe) as u32
}

pub fn was_reset() -> Fault {
    FaultKind::Reset.because("the card was reset, and its session is gone")
}
