//! The bytes that a sender gives the service, and that the service gives an owner.
#![no_main]

use libfuzzer_sys::fuzz_target;
use pairingd_schemes::archive::{
    Query, Record,
    layout::{Found, Part},
};

fuzz_target!(|bytes: &[u8]| {
    if let Ok(part) = Part::read(bytes) {
        assert_eq!(part.write(usize::MAX), [bytes]);
        let pieces = part.write(0).into_iter().map(|piece| Part::read(&piece).expect("its own"));
        let first_rows: Vec<_> = pieces.map(|piece| piece.first_row).collect();
        let rows = (part.first_row..).take(part.buckets.len() + part.records.len());
        assert_eq!(first_rows, rows.collect::<Vec<_>>());
    }
    if let Some(found) = Found::read_all(bytes) {
        let mut written = Vec::new();
        found.iter().for_each(|each| each.write(&mut written));
        assert_eq!(written, bytes);
    }
    if let Some(record) = Record::from_bytes(bytes) {
        let [query, opposite] = ["", "NOT "].map(|sign| {
            Query::parse(&format!("{sign}(a.b OR to:東京 OR date:2026..)")).expect("a query")
        });
        assert_ne!(query.matches(&record), opposite.matches(&record));
        assert_eq!(Record::from_bytes(&record.to_bytes()), Some(record));
    }
});
