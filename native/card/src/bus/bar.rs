//! A card whose BARs are mapped from sysfs, as on AWS F2: registers in BAR0, data in BAR4.
#![allow(unsafe_code)]

use std::fs::File;
use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};

use super::{Bus, check_block, check_register, claim_device, open_device, unreachable};
use crate::fault::{Fault, FaultKind};
use crate::registers::{REGISTER_BYTES, WINDOW_BYTES};

/// The front of an uncached BAR. It is never seen as a slice, since the card changes it and a
/// copy may use accesses of any width.
struct Mapping {
    memory: MmapRaw,
    /// Holds the lock.
    _file: File,
}

impl Mapping {
    fn new(file: File, path: &Path, bytes: usize) -> Result<Self, Fault> {
        let failed = |error| unreachable(format!("cannot map {}: {error}", path.display()));
        if file.metadata().map_err(failed)?.len() < bytes as u64 {
            let cause = format!("{} is smaller than {bytes} bytes", path.display());
            return Err(FaultKind::Incompatible.because(cause));
        }
        let memory = MmapOptions::new().len(bytes).map_raw(&file).map_err(failed)?;
        Ok(Self { memory, _file: file })
    }

    fn pointer<T>(&self, offset: usize) -> *mut T {
        assert!(
            offset.is_multiple_of(size_of::<T>()) && offset <= self.memory.len() - size_of::<T>()
        );
        self.memory.as_mut_ptr().wrapping_add(offset).cast()
    }

    fn read<T: From<u32>>(&self, offset: usize) -> T {
        // SAFETY: `pointer` is in bounds, and aligned since the mapping starts a page. T is u32 or
        // u64, for which any bits are valid.
        unsafe { self.pointer::<T>(offset).read_volatile() }
    }

    fn write<T: From<u32>>(&mut self, offset: usize, value: T) {
        // SAFETY: `pointer` is in bounds and aligned, and no reference into the mapping exists.
        unsafe { self.pointer::<T>(offset).write_volatile(value) }
    }
}

pub struct Bars {
    registers: Mapping,
    window: Mapping,
}

impl Bars {
    /// Maps the PCI function whose sysfs folder is `device`.
    pub fn open(device: &Path) -> Result<Self, Fault> {
        let (registers, window) = (device.join("resource0"), device.join("resource4"));
        Ok(Self {
            registers: Mapping::new(claim_device(&registers)?, &registers, REGISTER_BYTES)?,
            window: Mapping::new(open_device(&window)?, &window, WINDOW_BYTES)?,
        })
    }
}

impl Bus for Bars {
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        check_register(offset)?;
        Ok(u32::from_le(self.registers.read(offset)))
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        check_register(offset)?;
        self.registers.write(offset, value.to_le());
        Ok(())
    }

    /// Each read is a round trip, so they are as wide as every 64-bit CPU can make them.
    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        for (at, two) in (offset..).step_by(8).zip(words.as_chunks_mut().0) {
            let both = u64::from_le(self.window.read(at));
            *two = [both as u32, (both >> 32) as u32];
        }
        Ok(())
    }

    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        for (at, [low, high]) in (offset..).step_by(8).zip(words.as_chunks().0) {
            self.window.write(at, (u64::from(*low) | u64::from(*high) << 32).to_le());
        }
        // The two BARs reach the shell by different ports, so the doorbell could overtake the data.
        self.window.read::<u64>(offset);
        Ok(())
    }
}
