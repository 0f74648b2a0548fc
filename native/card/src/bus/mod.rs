//! The ways to reach a card. Above this module, nothing can tell them apart.

mod bar;
mod socket;
mod sysfs;
#[cfg(test)]
mod tests;
mod xdma;

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::address::Address;
use crate::fault::{Fault, FaultKind};
use crate::registers::{LINE_BYTES, MAX_RING_BYTES, REGISTER_BYTES, WINDOW_BYTES};
use sysfs::Host;

/// Whether a card can be given a ring in host memory for its replies.
pub enum HostRing {
    /// [`MAX_RING_BYTES`] are pinned at this bus address.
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

/// The PCIe cards of this host that hold one of our images. Only sysfs is read, and no card.
pub fn discover() -> Vec<Address> {
    Host::local().discover()
}

/// Opens the bus that `address` names.
pub fn connect(address: &Address) -> Result<Box<dyn Bus>, Fault> {
    match address {
        Address::Pci(function) => Host::local().open_pci(function),
        Address::Xdma(instance) => Host::local().open_xdma(*instance),
        Address::Unix(path) => socket::unix(path),
        Address::Tcp(peer) => socket::tcp(peer),
    }
}

/// Neither a mapping nor the XDMA driver checks bounds, and a stray access can hang the host.
fn check_register(offset: usize) -> Result<(), Fault> {
    check_access(offset.is_multiple_of(4) && offset < REGISTER_BYTES, offset)
}

fn check_block(offset: usize, words: &[u32]) -> Result<(), Fault> {
    let bytes = size_of_val(words);
    let whole_lines =
        (offset | bytes).is_multiple_of(LINE_BYTES) && (1..=MAX_RING_BYTES).contains(&bytes);
    check_access(whole_lines && offset <= WINDOW_BYTES - bytes, offset)
}

fn check_access(allowed: bool, offset: usize) -> Result<(), Fault> {
    let cause = || format!("an access at {offset:#x} is misaligned or outside the card");
    if allowed { Ok(()) } else { Err(FaultKind::Incompatible.because(cause())) }
}

fn open_device(path: &Path) -> Result<File, Fault> {
    let opened = File::options().read(true).write(true).open(path);
    opened.map_err(|error| unreachable(format!("cannot open {}: {error}", path.display())))
}

/// Opens a card's registers for this process alone, since a second driver would reset the card.
fn claim_device(path: &Path) -> Result<File, Fault> {
    let file = open_device(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(unreachable(format!("{} is in use", path.display()))),
        Err(error) => Err(unreachable(format!("cannot lock {}: {error}", path.display()))),
    }
}

fn unreachable(cause: String) -> Fault {
    FaultKind::Unreachable.because(cause)
}

/// Copies words to the front of `bytes`, little-endian.
fn store(words: &[u32], bytes: &mut [u8]) {
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(to, word)| *to = word.to_le_bytes());
}

fn load(bytes: &[u8], words: &mut [u32]) {
    words
        .iter_mut()
        .zip(bytes.as_chunks().0)
        .for_each(|(to, word)| *to = u32::from_le_bytes(*word));
}
