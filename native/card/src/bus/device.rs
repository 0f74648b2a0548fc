//! What the buses share: checks on their accesses, and device files.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::fault::{Fault, FaultKind};
use crate::registers::{LINE_BYTES, MAX_RING_BYTES, REGISTER_BYTES, WINDOW_BYTES};

/// Neither a mapping nor the XDMA driver checks bounds, and a stray access can hang the host.
pub fn check_register(offset: usize) -> Result<(), Fault> {
    check_access(offset.is_multiple_of(4) && offset < REGISTER_BYTES, offset)
}

pub fn check_block(offset: usize, words: &[u32]) -> Result<(), Fault> {
    let bytes = size_of_val(words);
    let whole_lines =
        (offset | bytes).is_multiple_of(LINE_BYTES) && (1..=MAX_RING_BYTES).contains(&bytes);
    check_access(whole_lines && offset <= WINDOW_BYTES - bytes, offset)
}

fn check_access(allowed: bool, offset: usize) -> Result<(), Fault> {
    let cause = || format!("an access at {offset:#x} is misaligned or outside the card");
    if allowed { Ok(()) } else { Err(FaultKind::Incompatible.because(cause())) }
}

pub fn open_device(path: &Path) -> Result<File, Fault> {
    let opened = File::options().read(true).write(true).open(path);
    opened.map_err(|error| unreachable(format!("cannot open {}: {error}", path.display())))
}

/// Opens a card's registers for this process alone. The lock does not hold between containers,
/// where the card's own lease keeps a second driver out.
pub fn claim_device(path: &Path) -> Result<File, Fault> {
    let file = open_device(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(unreachable(format!("{} is in use", path.display()))),
        Err(error) => Err(unreachable(format!("cannot lock {}: {error}", path.display()))),
    }
}

pub fn unreachable(cause: String) -> Fault {
    FaultKind::Unreachable.because(cause)
}
