//! Gathering documents, and sealing them as a segment.

use std::collections::HashMap;

use super::{
    Error, Key, Record, Spread, epoch,
    keys::Subject,
    layout::{Digest, Handle, Header, MAX_RECORDS, POSTING_BYTES, Part, SealedRecord},
    postings::{self, Slot},
    record::{self, Place},
};

/// A writer pays a pairing for each distinct term of a segment, and a search one for each segment.
pub const FULL_DOCUMENTS: usize = 50_000;
/// It bounds the client's memory when documents are long.
pub const FULL_BYTES: usize = 64 << 20;
const _: () = assert!(FULL_DOCUMENTS <= MAX_RECORDS as usize);

/// A document on its way into a segment.
pub struct Entry {
    /// Documents are sealed in this order.
    pub position: u64,
    pub handle: Handle,
    pub digest: Digest,
    plain: Vec<u8>,
    /// Places in the builder's vocabulary, each once.
    terms: Vec<u32>,
}

#[derive(Default)]
pub struct Builder {
    vocabulary: HashMap<String, u32>,
    entries: HashMap<Handle, Entry>,
    bytes: usize,
}

impl Builder {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_full(&self, documents: usize) -> bool {
        self.entries.len() >= documents || self.bytes >= FULL_BYTES
    }

    pub fn get(&self, handle: &Handle) -> Option<&Entry> {
        self.entries.get(handle)
    }

    /// Takes a document, in place of any with its id.
    pub fn insert(&mut self, key: &Key, position: u64, record: &Record) {
        let mut terms = Vec::new();
        record.for_each_term(|term| {
            let next = self.vocabulary.len() as u32;
            terms.push(self.vocabulary.get(term).copied().unwrap_or_else(|| {
                self.vocabulary.insert(term.to_owned(), next);
                next
            }));
        });
        terms.sort_unstable();
        terms.dedup();
        let (handle, digest) = (key.handle(&record.id), key.digest(&record.content_hash));
        let plain = record.to_bytes();
        self.bytes += plain.len() + POSTING_BYTES * terms.len();
        self.entries.insert(handle, Entry { position, handle, digest, plain, terms });
    }

    /// The whole segment, under a fresh u. It must have a document.
    pub fn seal(self, key: &Key, serial: u64, now: u64, spread: Spread) -> Result<Part, Error> {
        let epoch = epoch::at(now);
        if !key.covers(epoch, now) {
            let message = "this machine's clock is weeks behind the one that made the key";
            return Err(Error::bad_request(message));
        }
        let mut subjects = vec![Subject::Records; self.vocabulary.len() + 1];
        for (term, &place) in &self.vocabulary {
            subjects[place as usize] = Subject::Term(term);
        }
        let (point, mut keys) = key.encapsulate(epoch, &subjects, spread);
        let record_key = keys.pop().expect("the last subject");

        let mut entries: Vec<_> = self.entries.into_values().collect();
        entries.sort_unstable_by_key(|entry| entry.position);
        let (mut counts, mut postings) = (vec![0; keys.len()], Vec::new());
        for (number, entry) in entries.iter().enumerate().rev() {
            for &term in &entry.terms {
                let count = &mut counts[term as usize];
                postings.push(Slot::new(&keys[term as usize], *count).posting(number as u32));
                *count += 1;
            }
        }
        let buckets = postings::into_buckets(postings);
        let seal = |(number, Entry { position, handle, digest, plain, .. })| {
            let place = Place { epoch, point: &point, number, handle: &handle };
            SealedRecord {
                position,
                handle,
                digest,
                sealed: record::seal(&record_key, &place, &plain),
            }
        };
        let records: Vec<_> = (0..).zip(entries).map(seal).collect();
        let header = Header {
            serial,
            epoch,
            point,
            buckets: buckets.len() as u32,
            records: records.len() as u32,
        };
        Ok(Part { header, first_row: 0, buckets, records })
    }
}
