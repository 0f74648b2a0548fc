//! A card behind AMD's XDMA kernel driver: registers through `_user`, blocks by DMA.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::device::{check_block, check_register, claim_device, open_device, unreachable};
use super::interface::Bus;
use crate::fault::{Fault, FaultKind};
use crate::registers::MAX_RING_BYTES;

/// The kernel driver refuses a buffer that is not aligned as the card's address is.
#[repr(align(64))]
struct Buffer([u8; MAX_RING_BYTES]);

pub struct Xdma {
    registers: File,
    to_card: File,
    from_card: File,
    buffer: Box<Buffer>,
}

impl Xdma {
    /// Opens the character devices of one instance, in the folder `dev`.
    pub fn open(dev: &Path, instance: u32) -> Result<Self, Fault> {
        let node = |suffix| dev.join(format!("xdma{instance}_{suffix}"));
        Ok(Self {
            registers: claim_device(&node("user"))?,
            to_card: open_device(&node("h2c_0"))?,
            from_card: open_device(&node("c2h_0"))?,
            buffer: Box::new(Buffer([0; MAX_RING_BYTES])),
        })
    }
}

impl Bus for Xdma {
    /// `_user` moves exactly four bytes a call, whatever the count says.
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        check_register(offset)?;
        let mut word = [0; 4];
        check_count(self.registers.read_at(&mut word, offset as u64), 4)?;
        Ok(u32::from_ne_bytes(word))
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        check_register(offset)?;
        check_count(self.registers.write_at(&value.to_ne_bytes(), offset as u64), 4)
    }

    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        let bytes = &mut self.buffer.0[..size_of_val(words)];
        let moved = self.from_card.read_at(bytes, offset as u64);
        bytemuck::cast_slice_mut(words).copy_from_slice(bytes);
        bytes.fill(0);
        check_count(moved, bytes.len())
    }

    /// The call returns when the DMA has completed, so nothing is left to flush.
    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        let bytes = &mut self.buffer.0[..size_of_val(words)];
        bytes.copy_from_slice(bytemuck::cast_slice(words));
        let moved = self.to_card.write_at(bytes, offset as u64);
        bytes.fill(0);
        check_count(moved, bytes.len())
    }
}

/// A short transfer means that the DMA engine stopped, so the rest is not tried.
fn check_count(moved: io::Result<usize>, wanted: usize) -> Result<(), Fault> {
    /// What older releases of the kernel driver return in place of `ETIMEDOUT`.
    const ERESTARTSYS: i32 = 512;
    let timed_out = |error: &io::Error| {
        error.kind() == io::ErrorKind::TimedOut || error.raw_os_error() == Some(ERESTARTSYS)
    };
    match moved {
        Ok(count) if count == wanted => Ok(()),
        Ok(count) => {
            Err(FaultKind::Corrupt.because(format!("XDMA moved {count} bytes of {wanted}")))
        }
        Err(error) if timed_out(&error) => {
            Err(FaultKind::Timeout.because("an XDMA transfer timed out"))
        }
        Err(error) => Err(unreachable(format!("an XDMA transfer failed: {error}"))),
    }
}
