//! The reader of gRPC messages, and what rewrites one as JSON.
#![no_main]

use libfuzzer_sys::fuzz_target;
use pairingd_encoding::Encoding;
use pairingd_wire::{Protocol, Route};

fuzz_target!(|body: &[u8]| {
    for route in Route::all() {
        let _ = route.check(body, pairingd_fuzz::LIMITS);
        let _ = route.to_json(body, Encoding::Base64);
        pairingd_fuzz::read(route, Protocol::Protobuf, body);
    }
});
