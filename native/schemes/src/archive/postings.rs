//! The encrypted multi-map from a term's key to its documents' numbers.

use super::{keys::first_bytes, layout::POSTING_BYTES, record::padded};
use crate::{Secret, Tag, random};

const POSTING: Tag = Tag("pairingd/archive/v1/posting");
const NUMBER_BITS: u32 = 32;
/// The mean size of a bucket, which is a row of the store. Five fill a page of SQLite's.
const BUCKET_POSTINGS: usize = 48;
const PADDING_POSTINGS: usize = 16;

/// The label and the mask of one place in one list. Without its key it looks random.
#[derive(Clone, Copy)]
pub struct Slot(u128);

impl Slot {
    /// That of a list's document with `count` later ones before it.
    pub fn new(key: &Secret<32>, count: u32) -> Self {
        Self(u128::from_be_bytes(first_bytes(&POSTING.mac(key, &[&count.to_be_bytes()]))))
    }

    pub fn posting(self, number: u32) -> u128 {
        self.0 ^ u128::from(number)
    }

    pub fn bucket(self, buckets: u32) -> u32 {
        bucket_of(self.0, buckets)
    }

    /// The number that its bucket holds for it, if the list is that long.
    pub fn find(self, bucket: &[u8]) -> Option<u32> {
        let mut unmasked =
            bucket.as_chunks().0.iter().map(|&bytes| u128::from_be_bytes(bytes) ^ self.0);
        unmasked.find_map(|number| u32::try_from(number).ok())
    }
}

fn bucket_of(posting: u128, buckets: u32) -> u32 {
    const { assert!(NUMBER_BITS <= 64, "the bucket depends on the label alone") };
    (((posting >> 64) * u128::from(buckets)) >> 64) as u32
}

/// Pads the postings with random ones, sorts them, and cuts them into buckets.
pub fn into_buckets(mut postings: Vec<u128>) -> Vec<Vec<u8>> {
    let total = padded(postings.len(), PADDING_POSTINGS);
    let mut padding = vec![[0; POSTING_BYTES]; total - postings.len()];
    random::fill(padding.as_flattened_mut());
    postings.extend(padding.into_iter().map(u128::from_be_bytes));
    postings.sort_unstable();
    let count = total.div_ceil(BUCKET_POSTINGS) as u32;
    let mut buckets = vec![Vec::new(); count as usize];
    for run in postings.chunk_by(|&a, &b| bucket_of(a, count) == bucket_of(b, count)) {
        let bytes: Vec<_> = run.iter().map(|posting| posting.to_be_bytes()).collect();
        buckets[bucket_of(run[0], count) as usize] = bytes.into_flattened();
    }
    buckets
}
