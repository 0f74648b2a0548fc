//! Memory that a card shares with this process: its BARs, and the ring for its replies.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::{MmapOptions, MmapRaw};

use crate::registers::LINE_BYTES;

/// It is never seen as a slice, since the card changes it and a copy may use accesses of any width.
pub struct Mapping(MmapRaw);

impl Mapping {
    pub fn of_file(file: &File, offset: u64, bytes: usize) -> io::Result<Self> {
        MmapOptions::new().offset(offset).len(bytes).map_raw(file).map(Self)
    }

    pub fn anonymous(bytes: usize) -> io::Result<Self> {
        MmapOptions::new().len(bytes).map_anon().map(|memory| Self(memory.into()))
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    fn pointer<T>(&self, offset: usize) -> *mut T {
        assert!(offset.is_multiple_of(size_of::<T>()) && offset <= self.0.len() - size_of::<T>());
        self.0.as_mut_ptr().wrapping_add(offset).cast()
    }

    pub fn read<T: From<u32>>(&self, offset: usize) -> T {
        // SAFETY: `pointer` is in bounds, and aligned since the mapping starts a page. T is u32 or
        // u64, for which any bits are valid.
        unsafe { self.pointer::<T>(offset).read_volatile() }
    }

    pub fn write<T: From<u32>>(&mut self, offset: usize, value: T) {
        // SAFETY: `pointer` is in bounds and aligned, and no reference into the mapping exists.
        unsafe { self.pointer::<T>(offset).write_volatile(value) }
    }

    /// A read of a BAR is a round trip, so these are as wide as every 64-bit CPU can make them.
    pub fn read_words(&self, offset: usize, words: &mut [u32]) {
        for (at, two) in (offset..).step_by(8).zip(words.as_chunks_mut().0) {
            let both = u64::from_le(self.read(at));
            *two = [both as u32, (both >> 32) as u32];
        }
    }

    /// Writes upwards, so that a write-combining buffer fills a line before it begins the next.
    pub fn write_words(&mut self, offset: usize, words: &[u32]) {
        for (at, [low, high]) in (offset..).step_by(8).zip(words.as_chunks().0) {
            self.write(at, (u64::from(*low) | u64::from(*high) << 32).to_le());
        }
    }

    pub fn zero(&mut self, offset: usize, bytes: usize) {
        debug_assert!(bytes.is_multiple_of(LINE_BYTES));
        (offset..offset + bytes).step_by(8).for_each(|at| self.write(at, 0u64));
    }
}

/// Finishes all earlier accesses, to devices and write-combining buffers too, before any later one.
/// Rust's own fences order only ordinary memory.
pub fn device_fence() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a fence touches no memory, and SSE2 is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_mfence();
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a barrier touches no memory and no register.
    unsafe {
        std::arch::asm!("dsb sy", options(nostack, preserves_flags));
    }
    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
}
