//! What the request targets share.

use pairingd_wire::{Limits, Protocol, Route};

/// Small enough for a fuzzer to pass.
pub const LIMITS: Limits = Limits { max_pairs: 8, max_body_bytes: 4096 };

/// Reads a body as a route's request. Whatever is accepted must have no more items than the limit.
pub fn read(route: &'static Route, protocol: Protocol, body: &[u8]) {
    if let Ok(request) = route.read(protocol, body.to_vec(), LIMITS) {
        let last = request.work.units().len().checked_sub(1);
        assert!(last.is_none_or(|unit| request.work.item_of(unit) < LIMITS.max_pairs));
    }
}
