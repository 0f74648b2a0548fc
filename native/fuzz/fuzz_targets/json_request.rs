//! The JSON reader, and the scanner that watches a body arrive.
#![no_main]

use libfuzzer_sys::fuzz_target;
use pairingd_fuzz::LIMITS;
use pairingd_wire::{ErrorCode, Protocol, Route, Upload};

fuzz_target!(|body: &[u8]| {
    for route in Route::all().iter().filter(|route| route.path.is_some()) {
        let arrives_in = |bytes| {
            let mut upload = Upload::new(route, LIMITS);
            body.chunks(bytes).try_for_each(|part| upload.feed(part))
        };
        let scanned = arrives_in(usize::MAX);
        assert_eq!(arrives_in(1).is_ok(), scanned.is_ok());
        let message = route.to_message(body, &[], LIMITS);
        // The scanner never counts more pairs than the reader.
        if scanned.is_err_and(|error| error.code == ErrorCode::TooLarge) {
            assert!(message.is_err());
        }
        pairingd_fuzz::read(route, Protocol::Json, body);
    }
});
