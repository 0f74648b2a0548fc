//! A card's own thread. It opens and tests the card, moves its frames, and probes it after a fault.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use pairingd_card::{Address, Card, Identity};

use crate::assignment::contained;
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
}

impl CardThread {
    pub fn new(shared: Arc<Shared>, address: Address, index: usize) -> Self {
        let processor = shared.settings.card_processor(index);
        let (counted, busy) = (Instant::now(), Duration::ZERO);
        Self { shared, address, index, processor, outages: 0, counted, busy }
    }

    pub fn run(mut self) {
        let shared = self.shared.clone();
        while self.wait_until_wanted() {
            let served = contained(|| self.serve()).unwrap_or(Err(Outage::driver()));
            let mut state = shared.state.lock();
            if let (Err(outage), true) = (served, self.is_trusted(&state)) {
                shared.take_out(&mut state, self.index, outage);
            }
            let slot = &mut state.cards[self.index];
            (slot.handle, slot.status.open, slot.status.utilisation) = (None, false, 0.0);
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

    fn is_wanted(&self, state: &PoolState) -> bool {
        let status = &state.cards[self.index].status;
        !(state.closing || status.drained || status.needs_operator)
    }

    /// False once any thread has found a fault in the card since it was opened.
    fn is_trusted(&self, state: &PoolState) -> bool {
        state.cards[self.index].outages == self.outages
    }

    /// Waits for the operator, if the card is drained or failed an audit. False when the pool closes.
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
        loop {
            let (began, was_busy) = (Instant::now(), !running.is_empty());
            let patience = if was_busy { card.poll_interval() } else { HEARTBEAT };
            let mut recheck = false;
            for message in inbox.recv_timeout(patience).into_iter().chain(inbox.try_iter()) {
                match message {
                    ToCard::Chunk(number, frames, packed) => {
                        _ = early.insert(number, (frames, packed))
                    }
                    ToCard::Recheck => recheck = true,
                }
            }
            while let Some((frames, packed)) = early.remove(&next) {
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
        let counters = card.counters()?;
        let elapsed = std::mem::replace(&mut self.counted, Instant::now()).elapsed();
        // An emulated card's clock stops when it is idle, so this goes by the host's.
        let busy = std::mem::take(&mut self.busy).div_duration_f64(elapsed).min(1.0);
        let weight = 1.0 - (-elapsed.div_duration_f64(WINDOW)).exp();
        let status = &mut self.shared.state.lock().cards[self.index].status;
        status.counters = Some(counters);
        status.utilisation += weight * (busy - status.utilisation);
        Ok(())
    }
}
