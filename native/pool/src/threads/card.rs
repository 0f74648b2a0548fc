//! A card's own thread. It opens and tests the card, moves its frames, and probes it after a fault.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use pairingd_batch::Device;
use pairingd_card::{Address, Card, Identity, Sensors};
use parking_lot::MutexGuard;

use crate::assignment::contained;
use crate::event::PoolEvent;
use crate::fault_record::FaultRecord;
use crate::scheduler::{Geometry, ProcessorId};
use crate::state::{Answered, CardHandle, PackedChunk, PoolState, Shared, ToCard};
use crate::status::{CardState, Outage};

/// How often a card's counters are read, which is also how the loss of an idle one is noticed.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// The pause between probes doubles this many times at most.
const DOUBLINGS: u32 = 7;
/// Utilisation is averaged over this long.
const WINDOW: Duration = Duration::from_secs(5);

pub struct CardThread {
    shared: Arc<Shared>,
    address: Address,
    index: usize,
    processor: ProcessorId,
    /// The card's count of outages when it was last opened.
    outages: u64,
    counted: Instant,
    /// How long the card has held work since then.
    busy: Duration,
    /// The part of its time for which the card may work, by its sensors.
    duty: f64,
    /// The record that a restart would find.
    saved: FaultRecord,
}

impl CardThread {
    pub fn new(shared: Arc<Shared>, address: Address, index: usize) -> Self {
        let processor = shared.settings.card_processor(index);
        let (counted, busy) = (Instant::now(), Duration::ZERO);
        let saved = FaultRecord::load(&FaultRecord::path(&shared.settings.fault_folder, &address));
        Self { shared, address, index, processor, outages: 0, counted, busy, duty: 1.0, saved }
    }

    pub fn run(mut self) {
        let shared = self.shared.clone();
        while self.wait_until_wanted() {
            self.save_record();
            let served = contained(|| self.serve()).unwrap_or(Err(Outage::driver()));
            let mut state = shared.state.lock();
            if let (Err(outage), true) = (served, self.is_trusted(&state)) {
                shared.take_out(&mut state, self.index, outage);
            }
            MutexGuard::unlocked(&mut state, || self.save_record());
            let slot = &mut state.cards[self.index];
            (slot.handle, slot.status.open, slot.status.utilisation) = (None, false, 0.0);
            slot.status.sensors = Sensors::default();
            let doublings = slot.strikes.saturating_sub(1).min(DOUBLINGS);
            if !self.is_trusted(&state) {
                let until = Instant::now() + shared.settings.probe_interval * 2u32.pow(doublings);
                shared.card_changed.wait_while_until(
                    &mut state,
                    |state| self.is_wanted(state),
                    until,
                );
            }
        }
    }

    /// Only this thread writes the card's file, and never under the pool's lock.
    fn save_record(&mut self) {
        let record = self.shared.state.lock().cards[self.index].status.record.clone();
        if record == mem::replace(&mut self.saved, record.clone()) {
            return;
        }
        let path = FaultRecord::path(&self.shared.settings.fault_folder, &self.address);
        if let Err(error) = record.save(&path)
            && record != FaultRecord::default()
        {
            let status = &mut self.shared.state.lock().cards[self.index].status;
            let cause = status.fault.take().unwrap_or_default();
            let path = path.display();
            status.fault = Some(format!("{cause} (a restart will forget this: {path}: {error})"));
            let event =
                PoolEvent::Card(Device::Card(self.index), status.state(), status.fault.clone());
            (self.shared.listener)(event);
        }
    }

    fn is_wanted(&self, state: &PoolState) -> bool {
        let status = &state.cards[self.index].status;
        !(state.closing || status.drained || status.needs_operator())
    }

    /// False once any thread has found a fault in the card since it was opened.
    fn is_trusted(&self, state: &PoolState) -> bool {
        state.cards[self.index].outages == self.outages
    }

    /// Waits for the operator, if the card is drained or held. False when the pool closes.
    fn wait_until_wanted(&mut self) -> bool {
        let mut state = self.shared.state.lock();
        self.shared.card_changed.wait_while(&mut state, |s| !s.closing && !self.is_wanted(s));
        state.cards[self.index].status.open = true;
        self.outages = state.cards[self.index].outages;
        !state.closing
    }

    /// Opens and tests the card, then feeds it until it fails, is drained or the pool closes.
    fn serve(&mut self) -> Result<(), Outage> {
        let mut card = Card::open(&self.address)?;
        match self.enlist(&mut card)? {
            Some((handle, inbox)) => self.move_frames(&mut card, &handle, &inbox),
            None => Ok(()),
        }
    }

    fn move_frames(
        &mut self,
        card: &mut Card,
        handle: &CardHandle,
        inbox: &Receiver<ToCard>,
    ) -> Result<(), Outage> {
        // Workers pack side by side, and the card takes their chunks in the scheduler's order.
        let (mut early, mut next) = (BTreeMap::new(), 0);
        let mut running = VecDeque::<Box<PackedChunk>>::new();
        // A card that must back off takes one chunk at a time, and rests after each. The scheduler
        // then measures a slower card, and gives it less.
        let (mut working_since, mut rests_until) = (Instant::now(), Instant::now());
        loop {
            let (began, was_busy) = (Instant::now(), !running.is_empty());
            let patience = match (was_busy, early.contains_key(&next)) {
                (true, _) => card.poll_interval(),
                (false, true) => (rests_until - began).min(HEARTBEAT),
                (false, false) => HEARTBEAT,
            };
            let mut recheck = false;
            for message in inbox.recv_timeout(patience).into_iter().chain(inbox.try_iter()) {
                match message {
                    ToCard::Chunk(number, frames, packed) => {
                        _ = early.insert(number, (frames, packed))
                    }
                    ToCard::Recheck => recheck = true,
                }
            }
            while (self.duty == 1.0 || (running.is_empty() && Instant::now() >= rests_until))
                && let Some((frames, packed)) = early.remove(&next)
            {
                if running.is_empty() {
                    working_since = Instant::now();
                }
                card.submit(frames)?;
                running.push_back(packed);
                next += 1;
            }
            while !running.is_empty()
                && let Some(replies) = card.collect(Duration::ZERO)?
            {
                if card.identity().emulated {
                    // Whoever tries an emulated card sees its answer in the counters at once.
                    self.read_counters(card)?;
                }
                let packed = running.pop_front().expect("checked above");
                let worked = mem::replace(&mut working_since, Instant::now()).elapsed();
                rests_until = working_since + worked.mul_f64(1.0 / self.duty - 1.0);
                let state = &mut *self.shared.state.lock();
                if !self.is_trusted(state) {
                    return Ok(());
                }
                state.scheduler.end_chunk(self.processor, packed.pairs, self.shared.now());
                state.answered.push_back(Answered::Unread(handle.clone(), packed, replies));
                self.shared.work_waits.notify_one();
                recheck = true;
            }
            if was_busy {
                self.busy += began.elapsed();
            }
            if self.counted.elapsed() >= HEARTBEAT {
                self.read_counters(card)?;
                self.save_record();
                recheck = true;
            }
            if recheck && self.should_close() {
                return Ok(());
            }
        }
    }

    fn should_close(&self) -> bool {
        let state = &*self.shared.state.lock();
        let withdrawn = state.cards[self.index].status.state() != CardState::Ready;
        state.closing || (withdrawn && state.scheduler.held_pairs(self.processor) == 0)
    }

    /// Runs the known answers of every curve, whose time is the first guess at the card's pace,
    /// and puts it into service. `None` if it stopped being wanted meanwhile.
    fn enlist(
        &mut self,
        card: &mut Card,
    ) -> Result<Option<(CardHandle, Receiver<ToCard>)>, Outage> {
        let identity = card.identity().clone();
        {
            let status = &mut self.shared.state.lock().cards[self.index].status;
            status.profile = Some(identity.profile);
            status.emulated = identity.emulated;
            status.notice = card.notice().map(String::from);
            status.curves = identity.curves.clone();
        }
        let mut paces = Vec::new();
        for curve in identity.curves {
            if !self.is_wanted(&self.shared.state.lock()) {
                return Ok(None);
            }
            let before = card.counters()?.pairings;
            let elapsed = card.self_test(curve)?;
            let pairings = card.counters()?.pairings.saturating_sub(before).max(1);
            paces.push((curve, elapsed.as_secs_f64() / pairings as f64));
        }
        self.read_counters(card)?;

        let state = &mut *self.shared.state.lock();
        if !self.is_wanted(state) || !self.is_trusted(state) {
            return Ok(None);
        }
        let Identity { engines, lanes, prepares, emulated, .. } = identity;
        let geometry = Geometry { width: engines * lanes, known: engines, prepares, emulated };
        state.scheduler.enlist(self.processor, geometry, &paces);
        let (to_thread, inbox) = mpsc::channel();
        let handle = CardHandle {
            card: self.index,
            outages: self.outages,
            packer: card.packer(),
            to_thread,
        };
        let slot = &mut state.cards[self.index];
        (slot.handle, slot.chunks) = (Some(handle.clone()), 0);
        self.shared.update_card(state, self.index, |status| {
            (status.condition, status.fault) = (Some(CardState::Ready), None);
        });
        Ok(Some((handle, inbox)))
    }

    fn read_counters(&mut self, card: &mut Card) -> Result<(), Outage> {
        let (counters, sensors) = (card.counters()?, card.sensors()?);
        self.duty = sensors.duty();
        let elapsed = mem::replace(&mut self.counted, Instant::now()).elapsed();
        // An emulated card's clock stops when it is idle, so this goes by the host's.
        let busy = mem::take(&mut self.busy).div_duration_f64(elapsed).min(1.0);
        let weight = 1.0 - (-elapsed.div_duration_f64(WINDOW)).exp();
        let status = &mut self.shared.state.lock().cards[self.index].status;
        (status.counters, status.sensors) = (Some(counters), sensors);
        status.utilisation += weight * (busy - status.utilisation);
        Ok(())
    }
}
