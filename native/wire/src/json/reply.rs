//! Writes a JSON reply a segment at a time, so that the largest is never held as text.

use std::io::Write as _;
use std::iter::Enumerate;
use std::vec::IntoIter;

use pairingd_batch::ItemResult;
use pairingd_batch::{Answer, ItemError};

use crate::summary::SearchSummary;
use crate::{Envelope, Route};

/// Small enough that writing one does not hold up the event loop.
const SEGMENT_BYTES: usize = 256 << 10;

/// Writing to a `Vec` cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => { write!($out, $($format)*).expect("writing to memory") };
}

/// The text of a reply, as an iterator over its segments.
pub struct Reply {
    envelope: Envelope,
    /// What comes before the list, until it is written.
    head: Vec<u8>,
    /// The results or, in a search, the errors.
    list: Enumerate<IntoIter<(usize, ItemResult)>>,
    done: bool,
}

impl Reply {
    /// The reply that carries `results`.
    pub fn new(envelope: Envelope, results: Vec<ItemResult>) -> Self {
        let (options, mut head) = (envelope.options, Vec::new());
        let listed = if envelope.route == Route::Search {
            let SearchSummary { matches, devices } = SearchSummary::of(&results);
            let (matches, devices) = (serde_json::json!(matches), serde_json::json!(devices));
            put!(head, r#"{{"matches":{matches},"devices":{devices},"errors":["#);
            results.into_iter().enumerate().filter(|(_, r)| r.outcome.is_err()).collect()
        } else {
            let (curve, pairing) = (options.curve.name(), options.pairing.name());
            put!(head, r#"{{"curve":"{curve}","pairing":"{pairing}","#);
            put!(head, r#""gt_format":"{}","results":["#, options.gt_format.name());
            results.into_iter().enumerate().collect::<Vec<_>>()
        };
        Self { envelope, head, list: listed.into_iter().enumerate(), done: false }
    }

    /// Whether the last segment has been given.
    pub fn is_done(&self) -> bool {
        self.done
    }

    fn put_result(&self, index: usize, result: &ItemResult, out: &mut Vec<u8>) {
        let device = result.device;
        match &result.outcome {
            Ok(Answer::Value(value)) => {
                out.extend_from_slice(br#"{"gt":""#);
                self.envelope.encoding.encode_into(value, out);
                put!(out, r#"","device":"{device}"}}"#);
            }
            Ok(Answer::Verdict(ok)) => put!(out, r#"{{"ok":{ok},"device":"{device}"}}"#),
            Ok(Answer::Piece(_)) => unreachable!("the pool joins pieces"),
            Err(error) if self.envelope.route == Route::Search => {
                put!(out, r#"{{"index":{index},{}}}"#, self.error_fields(error));
            }
            Err(error) => put!(out, r#"{{"error":{{{}}}}}"#, self.error_fields(error)),
        }
    }

    fn error_fields(&self, error: &ItemError) -> String {
        let message = serde_json::Value::from(self.envelope.route.describe(error));
        format!(r#""code":"{}","message":{message}"#, error.code.name())
    }
}

impl Iterator for Reply {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.done {
            return None;
        }
        let mut out = std::mem::take(&mut self.head);
        while out.len() < SEGMENT_BYTES
            && let Some((place, (index, result))) = self.list.next()
        {
            if place > 0 {
                out.push(b',');
            }
            self.put_result(index, &result, &mut out);
        }
        self.done = self.list.len() == 0;
        if self.done {
            out.extend_from_slice(b"]}");
        }
        Some(out)
    }
}
