//! The allocator for the Rust side of the process.
//!
//! A batch makes several small blocks for each pair, and frees them on another thread. glibc is slow
//! at that, so they come from mimalloc. Larger ones stay with glibc, which resizes them in place.
//! A small block is zeroed as it is freed, since it may hold a key. The service asks glibc for that.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;
use pyo3::prelude::*;

const LARGEST_SMALL_BYTES: usize = 16 << 10;

struct BySize;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

pub const fn is_small(size: usize) -> bool {
    size <= LARGEST_SMALL_BYTES
}

// SAFETY: a block's layout never changes, so each goes back to the allocator that made it.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: both allocators have the caller's own contract.
        unsafe {
            if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe {
            match is_small(layout.size()) {
                true => {
                    block.write_bytes(0, layout.size());
                    MiMalloc.dealloc(block, layout);
                }
                false => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and the new size, and the two blocks are distinct.
        unsafe {
            if !is_small(layout.size()) && !is_small(size) {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

/// Makes a trim give back each free page, where mimalloc would wait for a whole huge one.
#[pyfunction]
pub fn avoid_huge_pages() {
    mimalloc::option_set_enabled(mimalloc::sys::mi_option_allow_thp, false);
}

/// Gives the system back the pages of small blocks that are free.
#[pyfunction]
pub fn trim_small_blocks(py: Python<'_>) {
    py.detach(|| mimalloc::collect(true));
}
