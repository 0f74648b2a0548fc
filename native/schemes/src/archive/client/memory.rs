//! What one operation leaves for the next, to save time. No result depends on it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use crate::{Secret, archive::layout::Point};

/// With its table, a key takes about 270 bytes.
const MOST_RECORD_KEYS: usize = 2048;

#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    max_body_bytes: Option<u64>,
    epochs: Vec<u32>,
    record_keys: HashMap<(u32, Point), Secret<32>>,
}

impl Memory {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("nothing panics while it is locked")
    }

    pub fn max_body_bytes(&self) -> Option<u64> {
        self.contents().max_body_bytes
    }

    pub fn keep_max_body_bytes(&self, bytes: u64) {
        self.contents().max_body_bytes = Some(bytes);
    }

    /// Those that the last search met. They spare the next one a round trip.
    pub fn epochs(&self) -> Vec<u32> {
        self.contents().epochs.clone()
    }

    pub fn keep_epochs(&self, epochs: Vec<u32>) {
        self.contents().epochs = epochs;
    }

    /// The key to a segment's records, which costs a pairing.
    pub fn record_key(&self, epoch: u32, point: &Point) -> Option<Secret<32>> {
        self.contents().record_keys.get(&(epoch, *point)).cloned()
    }

    pub fn keep_record_key(&self, epoch: u32, point: &Point, key: &Secret<32>) {
        let keys = &mut self.contents().record_keys;
        if keys.len() == MOST_RECORD_KEYS {
            keys.clear();
        }
        keys.insert((epoch, *point), key.clone());
    }
}
