//! One budget for the memory of all requests, whichever protocol brought them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

/// A permit no larger than this may use the whole budget.
const SMALL_PERMIT_BYTES: usize = 256 << 10;
/// Larger ones leave one part in this many free, so that they cannot shut small requests out.
const RESERVE_DIVISOR: usize = 16;

/// The budget.
pub struct Memory {
    limit: usize,
    held: AtomicUsize,
}

impl Memory {
    /// A budget of `limit` bytes.
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, held: AtomicUsize::new(0) })
    }

    /// The bytes that all permits hold.
    pub fn held(&self) -> usize {
        self.held.load(Ordering::Relaxed)
    }

    /// A permit for no bytes yet.
    pub fn permit(self: &Arc<Self>) -> Arc<Permit> {
        Arc::new(Permit { memory: self.clone(), size: Mutex::new(0) })
    }

    fn for_large(&self) -> usize {
        self.limit - self.limit / RESERVE_DIVISOR
    }

    /// A request that is larger than the whole budget still leaves the reserve to small ones.
    fn charge(&self, bytes: usize) -> usize {
        bytes.min(self.for_large())
    }
}

/// One request's part of the budget. It returns when the last holder drops it.
pub struct Permit {
    memory: Arc<Memory>,
    size: Mutex<usize>,
}

impl Permit {
    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        *self.size.lock()
    }

    /// Makes it hold `bytes`, and says whether there was room. Shrinking always works, and so does
    /// any size while little else is held: an idle service takes every request within its limits.
    pub fn resize(&self, bytes: usize) -> bool {
        let (memory, size) = (&*self.memory, &mut *self.size.lock());
        let ceiling = if bytes > SMALL_PERMIT_BYTES { memory.for_large() } else { memory.limit };
        let resized = memory.held.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |held| {
            let others = held - memory.charge(*size);
            let total = others + memory.charge(bytes);
            let is_alone = others <= memory.limit / RESERVE_DIVISOR;
            (bytes <= *size || total <= ceiling || is_alone).then_some(total)
        });
        if resized.is_ok() {
            *size = bytes;
        }
        resized.is_ok()
    }

    /// Makes it hold `bytes` that exist already, and so cannot be refused.
    pub(crate) fn set(&self, bytes: usize) {
        let (memory, size) = (&*self.memory, &mut *self.size.lock());
        let change = memory.charge(bytes).wrapping_sub(memory.charge(*size));
        memory.held.fetch_add(change, Ordering::Relaxed);
        *size = bytes;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.set(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_permits_leave_room_for_small_ones_and_all_of_it_returns() {
        let memory = Memory::new(16 << 20);
        let (large, other, small) = (memory.permit(), memory.permit(), memory.permit());
        assert!(large.resize(15 << 20));
        assert!(!other.resize(1 << 20) && !other.resize(usize::MAX));
        assert!(small.resize(SMALL_PERMIT_BYTES));
        assert!(large.resize(15 << 20), "what is held is never taken away");
        assert_eq!((memory.held(), other.size()), ((15 << 20) + SMALL_PERMIT_BYTES, 0));
        drop((large, other, small));
        assert_eq!(memory.held(), 0);
    }

    #[test]
    fn an_idle_service_takes_one_request_of_any_size() {
        let memory = Memory::new(16 << 20);
        let (huge, other) = (memory.permit(), memory.permit());
        assert!(other.resize(1000) && huge.resize(1 << 30) && other.resize(SMALL_PERMIT_BYTES));
        assert!(!other.resize(SMALL_PERMIT_BYTES + 1));
    }
}
