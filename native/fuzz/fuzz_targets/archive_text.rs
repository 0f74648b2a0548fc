//! The text that an archive's client reads: keys, queries and documents.
#![no_main]

use libfuzzer_sys::fuzz_target;
use pairingd_schemes::archive::{Key, Query, Record};

fuzz_target!(|text: &str| {
    if let Ok(key) = Key::from_text(text) {
        assert_eq!(Key::from_text(&key.to_text()).expect("its own").to_text(), key.to_text());
    }
    if let Ok(record) = Record::from_json(text.as_bytes()) {
        assert_eq!(Record::from_bytes(&record.to_bytes()), Some(record));
    }
    let Ok(query) = Query::parse(text) else { return };
    assert!(query.clauses().iter().all(|clause| !clause.is_empty()));
    // A query of plain words finds the document that has just those.
    if !text.contains(['"', '(', ')', ':', 'N', '“', '”', '„']) && !text.contains(is_wide) {
        let document = serde_json::json!({"id": "1", "text": text}).to_string();
        assert!(query.matches(&Record::from_json(document.as_bytes()).expect("a document")));
    }
});

/// A query takes these for ASCII or for a space.
fn is_wide(c: char) -> bool {
    matches!(c, '\u{feff}'..='\u{ff5e}') || c.is_whitespace() && !c.is_ascii()
}
