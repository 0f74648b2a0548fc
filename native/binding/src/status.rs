//! The pool's status, as dictionaries.

use std::collections::BTreeMap;

use pairingd_batch::Device;
use pairingd_pool::{CardStatus, Status};
use pyo3::prelude::*;

#[derive(IntoPyObject)]
struct Card {
    id: String,
    address: String,
    state: &'static str,
    needs_operator: bool,
    open: bool,
    fault: Option<String>,
    profile: Option<String>,
    emulated: bool,
    curves: Vec<&'static str>,
    busy_cycles: u64,
    pairings: u64,
    utilisation: f64,
    power_state: Option<u32>,
    celsius: Option<f64>,
    duty: f64,
    answered: u64,
    requeued: u64,
    faults: BTreeMap<&'static str, u64>,
    audits_passed: u64,
    audits_failed: u64,
    audit_seconds: f64,
}

impl From<(usize, CardStatus)> for Card {
    fn from((index, card): (usize, CardStatus)) -> Self {
        Self {
            id: Device::Card(index).to_string(),
            state: card.state().name(),
            needs_operator: card.needs_operator(),
            address: card.address,
            open: card.open,
            fault: card.fault,
            profile: card.profile,
            emulated: card.emulated,
            curves: card.curves.iter().map(|curve| curve.name()).collect(),
            busy_cycles: card.counters.map_or(0, |counters| counters.busy_cycles),
            pairings: card.counters.map_or(0, |counters| counters.pairings),
            utilisation: card.utilisation,
            power_state: card.sensors.power_state,
            celsius: card.sensors.celsius,
            duty: card.sensors.duty(),
            answered: card.answered,
            requeued: card.requeued,
            faults: card.faults,
            audits_passed: card.audits_passed,
            audits_failed: card.audits_failed,
            audit_seconds: card.audit_seconds,
        }
    }
}

#[derive(IntoPyObject)]
pub struct PoolStatus {
    threads: usize,
    cpu_answered: u64,
    cards: Vec<Card>,
    batches: usize,
    waiting_pairs: usize,
    fullness: f64,
    fallback_pairs: u64,
}

impl From<Status> for PoolStatus {
    fn from(status: Status) -> Self {
        Self {
            threads: status.threads,
            cpu_answered: status.cpu_answered,
            cards: status.cards.into_iter().enumerate().map(Card::from).collect(),
            batches: status.batches,
            waiting_pairs: status.waiting_pairs,
            fullness: status.fullness,
            fallback_pairs: status.fallback_pairs,
        }
    }
}
