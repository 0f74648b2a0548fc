//! What the pool tells of itself.

use std::collections::BTreeMap;
use std::time::SystemTime;

use pairingd_arithmetic::Curve;
use pairingd_card::{Address, Counters, Fault, FaultKind, Sensors};

use crate::fault_record::FaultRecord;

/// Where a card is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardState {
    /// Being built, opened or tested, with no fault against it.
    Starting,
    /// Taking work.
    Ready,
    /// Taken out of service by an operator.
    Draining,
    /// It answers, but failed, and has not passed its tests since.
    Quarantined,
    /// Nothing answers at its address.
    Offline,
}

impl CardState {
    /// Its name in the API.
    pub fn name(self) -> &'static str {
        match self {
            CardState::Starting => "starting",
            CardState::Ready => "ready",
            CardState::Draining => "draining",
            CardState::Quarantined => "quarantined",
            CardState::Offline => "offline",
        }
    }
}

/// One card.
#[derive(Clone, Default)]
pub struct CardStatus {
    /// Where it is reached.
    pub address: String,
    pub(crate) condition: Option<CardState>,
    pub(crate) drained: bool,
    pub(crate) record: FaultRecord,
    /// Whether the pool has the card open. A drained card is closed once its work is done.
    pub open: bool,
    /// Why it last left service, until it returns.
    pub fault: Option<String>,
    /// Why its link is slower than it could be.
    pub notice: Option<String>,
    /// Its profile, once it has said.
    pub profile: Option<String>,
    /// Whether it says that it is emulated.
    pub emulated: bool,
    /// The curves that it says it has.
    pub curves: Vec<Curve>,
    /// Its own counters, as last read.
    pub counters: Option<Counters>,
    /// Its board's sensors, while it is open.
    pub sensors: Sensors,
    /// The part of its recent time in which it held work.
    pub utilisation: f64,
    /// Pairs that it answered for clients.
    pub answered: u64,
    /// Pairs that were taken back from it when it failed.
    pub requeued: u64,
    /// Its faults, by kind.
    pub faults: BTreeMap<&'static str, u64>,
    /// Items on which the CPU agreed with it.
    pub audits_passed: u64,
    /// Items on which the CPU did not.
    pub audits_failed: u64,
    /// The workers' CPU time on its audits.
    pub audit_seconds: f64,
}

/// The fault of a card that the CPU disagrees with.
const AUDIT_FAULT: &str = "audit";
/// The fault of a card whose driver ran into a bug.
const DRIVER_FAULT: &str = "driver";

/// Why a card leaves service.
pub(crate) struct Outage {
    pub kind: &'static str,
    pub state: CardState,
    pub message: String,
    is_engine_fault: bool,
}

impl Outage {
    pub fn audit(curve: Curve) -> Self {
        let message = format!("the CPU disagreed with a result on {curve}");
        Self { kind: AUDIT_FAULT, state: CardState::Quarantined, message, is_engine_fault: true }
    }

    pub fn driver() -> Self {
        let message = "the driver panicked".into();
        Self { kind: DRIVER_FAULT, state: CardState::Quarantined, message, is_engine_fault: false }
    }
}

impl From<Fault> for Outage {
    fn from(fault: Fault) -> Self {
        let gone = fault.kind() == FaultKind::Unreachable;
        let state = if gone { CardState::Offline } else { CardState::Quarantined };
        let (message, is_engine_fault) = (fault.to_string(), fault.is_engine_fault());
        Self { kind: fault.kind().name(), state, message, is_engine_fault }
    }
}

impl CardStatus {
    /// Every kind of fault starts at 0, so that Prometheus sees the first one as an increase.
    pub(crate) fn new(address: &Address, record: FaultRecord) -> Self {
        let kinds =
            FaultKind::ALL.iter().map(|kind| kind.name()).chain([AUDIT_FAULT, DRIVER_FAULT]);
        let faults = kinds.map(|kind| (kind, 0)).collect();
        let fault = record.hold.clone();
        let condition = fault.is_some().then_some(CardState::Quarantined);
        Self { address: address.to_string(), faults, record, fault, condition, ..Self::default() }
    }

    /// Whether it stays out until an operator resumes it.
    pub fn needs_operator(&self) -> bool {
        self.record.hold.is_some()
    }

    pub(crate) fn suffer(&mut self, outage: Outage) {
        // A card that stays away has one fault, however often it is probed.
        if (self.condition, outage.state) != (Some(CardState::Offline), CardState::Offline) {
            *self.faults.entry(outage.kind).or_default() += 1;
        }
        if outage.kind == AUDIT_FAULT {
            // The card has just passed its known answers, so they cannot clear it.
            self.record.hold_for(&outage.message);
        } else if outage.is_engine_fault {
            self.record.add_engine_fault(&outage.message, SystemTime::now());
        }
        let (state, fault) = match &self.record.hold {
            Some(hold) => (CardState::Quarantined, hold.clone()),
            None => (outage.state, outage.message),
        };
        (self.condition, self.fault) = (Some(state), Some(fault));
    }

    /// An operator's drain hides the card's own condition.
    pub fn state(&self) -> CardState {
        if self.drained {
            CardState::Draining
        } else {
            self.condition.unwrap_or(CardState::Starting)
        }
    }
}

/// The whole pool, at one moment.
pub struct Status {
    /// The CPU's threads.
    pub threads: usize,
    /// Pairs that the CPU answered.
    pub cpu_answered: u64,
    /// The cards.
    pub cards: Vec<CardStatus>,
    /// Batches accepted and not finished.
    pub batches: usize,
    /// Pairs that no device has taken yet.
    pub waiting_pairs: usize,
    /// How full the queue is: 1 at its capacity.
    pub fullness: f64,
    /// Pairs that the CPU took because every card for their curve was out of service.
    pub fallback_pairs: u64,
}
