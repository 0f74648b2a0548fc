//! One thread that minds a card: it tests it, feeds it, audits it, and probes it after a fault.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pairingd_batch::{Answer, Context, Outcome, Want};
use pairingd_card::{Address, Card, Fault, FaultKind};

use crate::scheduler::{Lanes, WorkerId};
use crate::shared::{Event, Shared, State, Work};
use crate::status::{AUDIT_FAULT, DRIVER_FAULT};
use crate::{CardState, Device, Settings};

/// How long to drive a card before looking for a chunk to put behind its current one.
const PATIENCE: Duration = Duration::from_millis(5);
/// How often an idle card's counters are read, which is also how its loss is noticed.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// The pause between probes doubles this many times at most.
const DOUBLINGS: u32 = 7;
/// Utilisation is averaged over this long.
const WINDOW: Duration = Duration::from_secs(5);

/// Why a card left service.
struct Failure {
    kind: &'static str,
    state: CardState,
    message: String,
}

impl Failure {
    fn quarantine(kind: &'static str, message: &str) -> Self {
        Self { kind, state: CardState::Quarantined, message: message.into() }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let gone = fault.kind() == FaultKind::Unreachable;
        let state = if gone { CardState::Offline } else { CardState::Quarantined };
        Self { kind: fault.kind().name(), state, message: fault.to_string() }
    }
}

pub struct CardWorker {
    shared: Arc<Shared>,
    settings: Settings,
    address: Address,
    index: usize,
    worker: WorkerId,
    held: VecDeque<Work>,
    /// Failures since it last delivered a chunk. Passing the self-test alone does not clear them,
    /// so a card that fails only under load comes back ever more slowly.
    strikes: u32,
    counted: Instant,
}

impl CardWorker {
    pub fn new(shared: Arc<Shared>, settings: Settings, address: Address, index: usize) -> Self {
        let (worker, held) = (settings.card_worker(index), VecDeque::new());
        Self { shared, settings, address, index, worker, held, strikes: 0, counted: Instant::now() }
    }

    pub fn run(mut self) {
        while self.wait_until_wanted() {
            let served = catch_unwind(AssertUnwindSafe(|| self.serve()))
                .unwrap_or_else(|_| Err(Failure::quarantine(DRIVER_FAULT, "the driver panicked")));
            let shared = self.shared.clone();
            let mut state = shared.state.lock();
            state.cards[self.index].open = false;
            state.cards[self.index].utilisation = 0.0;
            if let Err(failure) = served {
                self.take_out(&mut state, failure);
                let pause = self.settings.probe_interval * 2u32.pow(self.strikes.min(DOUBLINGS));
                self.strikes += 1;
                let until = Instant::now() + pause;
                let undisturbed = |state: &mut State| self.is_wanted(state);
                shared.changed.wait_while_until(&mut state, undisturbed, until);
            }
        }
    }

    fn is_wanted(&self, state: &State) -> bool {
        !state.closing && !state.cards[self.index].drained
    }

    /// Waits out a drain. False when the pool closes.
    fn wait_until_wanted(&self) -> bool {
        let mut state = self.shared.state.lock();
        self.shared.changed.wait_while(&mut state, |s| !s.closing && s.cards[self.index].drained);
        state.cards[self.index].open = true;
        !state.closing
    }

    /// Opens and tests the card, then feeds it until it fails, is drained or the pool closes.
    fn serve(&mut self) -> Result<(), Failure> {
        let mut card = Card::open(&self.address)?;
        if !self.enlist(&mut card)? {
            return Ok(());
        }
        loop {
            let mut state = self.shared.state.lock();
            let withdrawn = state.cards[self.index].state() != CardState::Ready;
            if state.closing || (withdrawn && self.held.is_empty()) {
                return Ok(());
            }
            if let Some(work) = self.shared.pull(&mut state, self.worker) {
                drop(state);
                self.held.push_back(work);
                card.submit(&self.held[self.held.len() - 1].tasks())?;
                continue;
            }
            if self.held.is_empty() {
                self.shared.rest(&mut state, HEARTBEAT);
            }
            drop(state);
            if !self.held.is_empty()
                && let Some(outcomes) = card.collect(PATIENCE)?
            {
                self.audit(&self.held[0], &outcomes)?;
                // Read before the answer leaves, so that its caller sees it counted.
                self.read_counters(&mut card)?;
                let work = self.held.pop_front().expect("checked above");
                self.shared.deliver(self.worker, Device::Card(self.index), &work, outcomes);
                self.strikes = 0;
            } else if self.counted.elapsed() >= HEARTBEAT {
                self.read_counters(&mut card)?;
            }
        }
    }

    /// Runs the known answers of every curve, whose time is the first guess at the card's pace,
    /// and puts it into service. False if it stopped being wanted meanwhile.
    fn enlist(&mut self, card: &mut Card) -> Result<bool, Failure> {
        let identity = card.identity();
        let curves = identity.curves.clone();
        let lanes = Lanes {
            width: identity.engines * identity.lanes,
            known: identity.engines,
            prepares: identity.prepares,
        };
        {
            let status = &mut self.shared.state.lock().cards[self.index];
            status.profile = Some(identity.profile.clone());
            status.emulated = identity.emulated;
            status.curves = curves.clone();
        }
        let mut paces = Vec::new();
        for curve in curves {
            if !self.is_wanted(&self.shared.state.lock()) {
                return Ok(false);
            }
            let (before, began) = (card.counters()?.pairings, Instant::now());
            card.self_test(curve)?;
            let pairings = card.counters()?.pairings.saturating_sub(before).max(1);
            paces.push((curve, began.elapsed().as_secs_f64() / pairings as f64));
        }
        self.read_counters(card)?;
        let mut state = self.shared.state.lock();
        let wanted = self.is_wanted(&state);
        if wanted {
            state.scheduler.enlist(self.worker, lanes, &paces);
            self.shared.update_card(&mut state, self.index, |status| {
                (status.condition, status.fault) = (Some(CardState::Ready), None);
            });
        }
        Ok(wanted)
    }

    fn read_counters(&mut self, card: &mut Card) -> Result<(), Failure> {
        let counters = card.counters()?;
        let elapsed = std::mem::replace(&mut self.counted, Instant::now()).elapsed();
        let status = &mut self.shared.state.lock().cards[self.index];
        status.counters = Some(counters);
        // An emulated card's clock stops when it is idle, so this goes by the host's.
        let busy = if self.held.is_empty() { 0.0 } else { 1.0 };
        let weight = 1.0 - (-elapsed.div_duration_f64(WINDOW)).exp();
        status.utilisation += weight * (busy - status.utilisation);
        Ok(())
    }

    /// Recomputes a random sample of a chunk's items on the CPU, refusals included.
    fn audit(&self, work: &Work, outcomes: &[Vec<Outcome>]) -> Result<(), Failure> {
        let tasks = work.tasks();
        if !tasks.iter().map(|task| task.items.len()).eq(outcomes.iter().map(Vec::len)) {
            return Err(Failure::quarantine(
                DRIVER_FAULT,
                "the driver miscounted a chunk's results",
            ));
        }
        for (task, outcomes) in tasks.iter().zip(outcomes) {
            for (item, claimed) in task.items.iter().zip(outcomes) {
                if fastrand::f64() >= self.settings.audit_rate {
                    continue;
                }
                let right = task.context.compute(&[item], task.want);
                let agree = same(&task.context, claimed, &right[0]);
                let status = &mut self.shared.state.lock().cards[self.index];
                if !agree {
                    status.audits_failed += 1;
                    let message =
                        format!("the CPU disagreed with a result on {}", work.curve.name());
                    return Err(Failure::quarantine(AUDIT_FAULT, &message));
                }
                status.audits_passed += 1;
            }
        }
        Ok(())
    }

    fn take_out(&mut self, state: &mut State, failure: Failure) {
        let requeued: usize = self.held.drain(..).map(|work| work.pairs).sum();
        let stranded = state.scheduler.fail(self.worker);
        self.shared.update_card(state, self.index, |status| {
            status.requeued += requeued as u64;
            // A card that stays away has one fault, however often it is probed.
            if (status.condition, failure.state) != (Some(CardState::Offline), CardState::Offline) {
                *status.faults.entry(failure.kind).or_default() += 1;
            }
            (status.condition, status.fault) = (Some(failure.state), Some(failure.message));
        });
        self.shared.drop_jobs(state, stranded, Event::Stranded);
        self.shared.changed.notify_all();
    }
}

/// The CPU's piece of a product is a Miller value and a card's is in GT, so pieces compare finished.
fn same(context: &Context, claimed: &Outcome, right: &Outcome) -> bool {
    let finish = |piece| context.join(std::slice::from_ref(piece), Want::Value);
    match (claimed, right) {
        (Ok(Answer::Piece(claimed)), Ok(Answer::Piece(right))) => finish(claimed) == finish(right),
        _ => claimed == right,
    }
}
