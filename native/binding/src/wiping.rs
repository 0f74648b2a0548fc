//! Makes Python's allocator, and glibc's cache, overwrite what is freed, since it may be a key.
//!
//! glibc overwrites a freed block by itself once it is asked to, unless the block goes to the
//! thread's cache. Python's own pools cannot, and do not tell a block's size, so mimalloc takes
//! their place.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::ops::RangeInclusive;

use mimalloc::sys::{mi_any_heap_contains, mi_free, mi_malloc, mi_usable_size, mi_zalloc};
use pyo3::prelude::*;

use crate::allocator::is_small;

/// `PYMEM_DOMAIN_RAW`, `PYMEM_DOMAIN_MEM` and `PYMEM_DOMAIN_OBJ`.
const DOMAINS: [c_int; 3] = [0, 1, 2];
/// uvloop gives each TLS connection a buffer of 256 KiB, which stays mostly untouched. glibc would
/// write all over it, so blocks like that are mimalloc's too, and are wiped by dropping their pages.
const SPARSE_SIZES: RangeInclusive<usize> = 192 << 10..=320 << 10;
/// More than a thread of Python's uses to read points.
const STACK_BYTES: usize = 256 << 10;
const MADV_DONTNEED: c_int = 4;
/// glibc's cache has a bin for each of these sizes, of 7 blocks (16 from glibc 2.43).
const CACHED_SIZES: RangeInclusive<usize> = 24..=1032;
const CACHED_BLOCKS: usize = 16;

/// `PyMemAllocatorEx`, which has not changed since Python 3.5. Ours has the previous as `context`.
#[repr(C)]
struct Allocator {
    context: *mut c_void,
    malloc: unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void,
    calloc: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    realloc: unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void, *mut c_void),
}

unsafe extern "C" {
    fn PyMem_GetAllocator(domain: c_int, allocator: *mut Allocator);
    fn PyMem_SetAllocator(domain: c_int, allocator: *const Allocator);
    fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
    safe fn getpagesize() -> c_int;
}

fn is_mimallocs(size: usize) -> bool {
    is_small(size) || SPARSE_SIZES.contains(&size)
}

/// # Safety
/// The caller must own so many bytes of private, anonymous memory.
unsafe fn zero(block: *mut c_void, size: usize) {
    // SAFETY: all three parts lie within the block, which is longer than a page if it is split.
    unsafe {
        if size >= *SPARSE_SIZES.start() {
            let page = getpagesize() as usize;
            let head = block.addr().next_multiple_of(page) - block.addr();
            let pages = (size - head) / page * page;
            if madvise(block.add(head), pages, MADV_DONTNEED) == 0 {
                block.write_bytes(0, head);
                return block.add(head + pages).write_bytes(0, size - head - pages);
            }
        }
        block.write_bytes(0, size);
    }
}

unsafe extern "C" fn malloc(context: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: `context` is the previous allocator, which is never freed.
    unsafe {
        let previous = &*context.cast::<Allocator>();
        if is_mimallocs(size) { mi_malloc(size) } else { (previous.malloc)(previous.context, size) }
    }
}

unsafe extern "C" fn calloc(context: *mut c_void, count: usize, size: usize) -> *mut c_void {
    // SAFETY: as in `malloc`.
    unsafe {
        let previous = &*context.cast::<Allocator>();
        match is_mimallocs(count.saturating_mul(size)) {
            true => mi_zalloc(count * size),
            false => (previous.calloc)(previous.context, count, size),
        }
    }
}

unsafe extern "C" fn realloc(context: *mut c_void, block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: as in `free`. The copy is within both blocks, which are distinct.
    unsafe {
        let previous = &*context.cast::<Allocator>();
        if block.is_null() {
            return malloc(context, size);
        }
        if !mi_any_heap_contains(block) {
            return (previous.realloc)(previous.context, block, size);
        }
        let room = mi_usable_size(block);
        if (room / 2..=room).contains(&size) {
            return block;
        }
        let moved = malloc(context, size);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, size.min(room));
            free(context, block);
        }
        moved
    }
}

unsafe extern "C" fn free(context: *mut c_void, block: *mut c_void) {
    // SAFETY: a block is mimalloc's exactly if it lies in its pages. The others, which include all
    // that Python made earlier, are the previous allocator's.
    unsafe {
        if mi_any_heap_contains(block) {
            zero(block, mi_usable_size(block));
            mi_free(block);
        } else {
            let previous = &*context.cast::<Allocator>();
            (previous.free)(previous.context, block);
        }
    }
}

/// From now on, each block that Python frees is zeroed, or goes to glibc. Call it with one thread.
#[pyfunction]
pub fn wipe_python_blocks(_gil: Python<'_>) {
    for domain in DOMAINS {
        let previous = Box::leak(Box::<Allocator>::new_uninit()).as_mut_ptr();
        let ours = Allocator { context: previous.cast(), malloc, calloc, realloc, free };
        // SAFETY: no other thread is in these domains, and Python copies `ours`.
        unsafe {
            PyMem_GetAllocator(domain, previous);
            PyMem_SetAllocator(domain, &raw const ours);
        }
    }
}

/// Zeroes what this thread's earlier calls left on its stack, and in glibc's cache.
#[pyfunction]
pub fn wipe_thread() {
    zeroize::zeroize_stack::<STACK_BYTES>();
    wipe_cached_blocks();
}

/// Takes them all for a moment.
fn wipe_cached_blocks() {
    unsafe extern "C" {
        safe fn malloc(size: usize) -> *mut u8;
        fn free(block: *mut u8);
    }
    for size in CACHED_SIZES.step_by(16) {
        let blocks = [size; CACHED_BLOCKS].map(|size| black_box(malloc(size)));
        for block in blocks.into_iter().filter(|block| !block.is_null()) {
            // SAFETY: the block was just allocated with this size.
            unsafe {
                block.write_bytes(0, size);
                free(black_box(block));
            }
        }
    }
}
