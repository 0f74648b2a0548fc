//! What every bus offers.

use crate::fault::{Fault, FaultKind};

/// Whether a card can be given a ring in host memory for its replies.
pub enum HostRing {
    /// `MAX_RING_BYTES` are pinned at this bus address.
    At(u64),
    /// This bus reads the card's window well enough.
    Unneeded,
    /// This bus would be much faster with one, which it cannot have for this reason.
    Unavailable(String),
}

/// A card's registers and data window. Offsets are in bytes.
pub trait Bus: Send {
    /// Reads a register, after every earlier write has landed.
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault>;

    /// Reads one register and then another.
    fn read_register_pair(&mut self, [first, second]: [usize; 2]) -> Result<[u32; 2], Fault> {
        Ok([self.read_register(first)?, self.read_register(second)?])
    }

    /// Posts a write, which may not land until the next read.
    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault>;

    /// Reads whole lines of the data window.
    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault>;

    /// Writes whole lines of the data window. They land before any later register write.
    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault>;

    /// Pins memory that the card can write to, safely even after this process has died.
    fn pin_ring(&mut self) -> Result<HostRing, Fault> {
        Ok(HostRing::Unneeded)
    }

    /// Reads whole lines of that memory.
    fn read_ring(&mut self, _offset: usize, _words: &mut [u32]) -> Result<(), Fault> {
        Err(FaultKind::Incompatible.because("this bus has no ring in host memory"))
    }
}
