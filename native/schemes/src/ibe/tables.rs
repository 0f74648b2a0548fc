//! Tables of the powers of e(sG, Q), for the identities that a sender writes to most.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use pairingd_arithmetic::{
    multiples::{FixedPowers, WORTH_A_TABLE},
    pairing::PairingCurve,
};

use crate::bls::Bls;

/// Each takes about a megabyte.
const MOST_TABLES: usize = 16;
const MOST_COUNTS: usize = 4096;

pub(super) type Table = Arc<FixedPowers<<Bls as PairingCurve>::Target>>;

/// The tables, with the last used first, and how often each other identity has come.
#[derive(Default)]
pub(super) struct Tables {
    tables: VecDeque<(Vec<u8>, Table)>,
    counts: HashMap<Vec<u8>, usize>,
}

impl Tables {
    /// The identity's table, if it has one, or if its uses with these `count` would have paid for
    /// one, which `make` then gives.
    pub fn get(&mut self, id: &[u8], count: usize, make: impl FnOnce() -> Table) -> Option<Table> {
        let entry = match self.tables.iter().position(|entry| entry.0 == id) {
            Some(place) => self.tables.remove(place)?,
            None => {
                let count = count + self.counts.remove(id).unwrap_or(0);
                if count < WORTH_A_TABLE {
                    if self.counts.len() == MOST_COUNTS {
                        self.counts.clear();
                    }
                    self.counts.insert(id.to_vec(), count);
                    return None;
                }
                (id.to_vec(), make())
            }
        };
        self.tables.truncate(MOST_TABLES - 1);
        self.tables.push_front(entry);
        Some(self.tables[0].1.clone())
    }
}
