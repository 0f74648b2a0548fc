//! Fair queueing in virtual time (Golestani, 1994; Goyal, Vin and Cheng, 1996).

use std::collections::{BTreeMap, BTreeSet};

use super::terms::Seconds;

/// Nanoseconds of service, divided by the weight of whoever got them.
type VirtualTime = i128;

#[derive(Clone, Copy)]
struct Position {
    tag: VirtualTime,
    /// How far behind the clock its tag may stay.
    credit: VirtualTime,
}

/// Orders keys by the service that each has had. Every turn moves its key back, so none starves.
pub struct FairQueue<K> {
    clock: VirtualTime,
    order: BTreeSet<(VirtualTime, K)>,
    waiting: BTreeMap<K, Position>,
    /// The tags of keys that paused, so that leaving and joining again gains nothing.
    paused: BTreeMap<K, VirtualTime>,
}

impl<K> Default for FairQueue<K> {
    fn default() -> Self {
        Self { clock: 0, order: BTreeSet::new(), waiting: BTreeMap::new(), paused: BTreeMap::new() }
    }
}

fn virtual_time(seconds: Seconds) -> VirtualTime {
    (seconds * 1e9) as VirtualTime
}

impl<K: Ord + Clone> FairQueue<K> {
    /// Adds `key` at `offset` from the clock, unless it is waiting already. A negative offset is a
    /// credit: the key goes ahead of the others until it has had that much more than its share.
    pub fn join(&mut self, key: &K, offset: Seconds) {
        if !self.waiting.contains_key(key) {
            let offset = virtual_time(offset);
            let earliest = self.paused.remove(key).unwrap_or(VirtualTime::MIN);
            let tag = earliest.max(self.clock + offset);
            self.insert(key, Position { tag, credit: -offset.min(0) });
        }
    }

    /// Records a turn of `key` that took `cost`.
    pub fn charge(&mut self, key: &K, cost: Seconds) {
        if let Some(position) = self.waiting.get(key) {
            self.clock = self.clock.max(position.tag);
            self.postpone(key, cost);
        }
    }

    /// Moves `key` back by `cost`, if it is waiting.
    pub fn postpone(&mut self, key: &K, cost: Seconds) {
        if let Some(Position { tag, credit }) = self.remove(key) {
            let tag = tag.max(self.clock - credit) + virtual_time(cost) + 1;
            self.insert(key, Position { tag, credit });
        }
    }

    /// Removes a key that may come back. What it was charged counts until the queue is empty.
    pub fn pause(&mut self, key: &K) {
        if let Some(position) = self.remove(key) {
            self.paused.insert(key.clone(), position.tag);
        }
        if self.is_empty() {
            self.paused.clear();
        }
    }

    /// Removes a key for good.
    pub fn leave(&mut self, key: &K) {
        self.remove(key);
    }

    /// The keys, in the order of their turns.
    pub fn iter(&self) -> impl Iterator<Item = &K> {
        self.order.iter().map(|(_, key)| key)
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    fn insert(&mut self, key: &K, position: Position) {
        self.waiting.insert(key.clone(), position);
        self.order.insert((position.tag, key.clone()));
    }

    fn remove(&mut self, key: &K) -> Option<Position> {
        let position = self.waiting.remove(key)?;
        self.order.remove(&(position.tag, key.clone()));
        Some(position)
    }
}
