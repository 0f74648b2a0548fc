//! A card whose BARs are mapped, as on AWS F2: registers in BAR0, and the window in BAR4.

use std::fs::File;
use std::path::Path;

use super::device::{check_block, check_register, claim_device, open_device, unreachable};
use super::interface::{Bus, HostRing};
use super::mapping::{Mapping, device_fence};
use crate::fault::{Fault, FaultKind};
use crate::registers::{MAX_RING_BYTES, REGISTER_BYTES, WINDOW_BYTES};

/// Memory that the card may write to for as long as it can.
pub struct PinnedRing {
    pub memory: Mapping,
    pub bus_address: u64,
}

/// Pins a ring, or says why it cannot. It is called only once the card is known to be ours.
pub type Pin = Box<dyn FnMut() -> Result<PinnedRing, String> + Send>;

pub struct Bars {
    registers: Mapping,
    window: Mapping,
    ring: Option<Mapping>,
    pin: Pin,
    /// Holds a lock, or the VFIO device.
    _file: File,
}

impl Bars {
    pub fn new(registers: Mapping, window: Mapping, file: File, pin: Pin) -> Self {
        Self { registers, window, ring: None, pin, _file: file }
    }

    /// Maps the PCI function whose sysfs folder is `device`.
    pub fn from_sysfs(device: &Path, pin: Pin) -> Result<Self, Fault> {
        let path = device.join("resource0");
        let file = claim_device(&path)?;
        let registers = map(&file, &path, REGISTER_BYTES)?;
        let window = combining_window(device).or_else(|_| map_window(&device.join("resource4")))?;
        Ok(Self::new(registers, window, file, pin))
    }
}

/// The window, mapped so that the CPU sends whole lines and not 8 bytes at a time.
pub fn combining_window(device: &Path) -> Result<Mapping, Fault> {
    map_window(&device.join("resource4_wc"))
}

fn map_window(path: &Path) -> Result<Mapping, Fault> {
    map(&open_device(path)?, path, WINDOW_BYTES)
}

fn map(file: &File, path: &Path, bytes: usize) -> Result<Mapping, Fault> {
    let failed = |error| unreachable(format!("cannot map {}: {error}", path.display()));
    if file.metadata().map_err(failed)?.len() < bytes as u64 {
        let cause = format!("{} is smaller than {bytes} bytes", path.display());
        return Err(FaultKind::Incompatible.because(cause));
    }
    Mapping::of_file(file, 0, bytes).map_err(failed)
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

    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        // A write-combining mapping may be read early, or late.
        device_fence();
        self.window.read_words(offset, words);
        device_fence();
        Ok(())
    }

    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        self.window.write_words(offset, words);
        device_fence();
        // The two BARs reach the shell by different ports, so the doorbell could overtake the data.
        self.window.read::<u64>(offset);
        device_fence();
        Ok(())
    }

    fn pin_ring(&mut self) -> Result<HostRing, Fault> {
        Ok(match (self.pin)() {
            Ok(PinnedRing { mut memory, bus_address }) => {
                memory.zero(0, MAX_RING_BYTES);
                self.ring = Some(memory);
                HostRing::At(bus_address)
            }
            Err(cause) => HostRing::Unavailable(cause),
        })
    }

    fn read_ring(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        let Some(ring) =
            self.ring.as_mut().filter(|_| offset + size_of_val(words) <= MAX_RING_BYTES)
        else {
            return Err(FaultKind::Incompatible.because("a read is outside the pinned ring"));
        };
        device_fence();
        ring.read_words(offset, words);
        // The ring may outlive this process, and a result must not.
        ring.zero(offset, size_of_val(words));
        device_fence();
        Ok(())
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        if let Some(ring) = &mut self.ring {
            ring.zero(0, MAX_RING_BYTES);
        }
    }
}
