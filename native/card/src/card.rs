//! A card as the pool sees it: chunks go in, and trusted outcomes come out in the same order.

use std::collections::{BTreeMap, VecDeque};
use std::thread;
use std::time::{Duration, Instant};

use pairingd_arithmetic::Curve;
use pairingd_batch::Outcome;

use crate::address::Address;
use crate::bus::{self, Bus};
use crate::channel::Channel;
use crate::chunk::{self, Ledger, Task};
use crate::engine::{self, Engine};
use crate::fault::{Fault, FaultKind};
use crate::image::Image;
use crate::known::Suite;
use crate::share::{self, Share};
use crate::shell::{Counters, Description, Shell};

/// Polls are an eighth of the wait so far apart, within these bounds. That suits both a card that
/// takes microseconds over a frame and an emulator that takes seconds.
const POLL_BOUNDS: (Duration, Duration) = (Duration::from_micros(20), Duration::from_millis(10));

/// The slots are refilled after this many items of the host's own work, so that engines never wait
/// for a whole chunk to be decoded or encoded.
const ITEMS_BETWEEN_POLLS: usize = 32;

/// What a card is, by its own registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The name of its image.
    pub profile: String,
    /// Whether it is the RTL under Verilator.
    pub emulated: bool,
    /// The curves that it claims and that this driver has programs for.
    pub curves: Vec<Curve>,
    /// The pairs that fill every lane of every engine once, less known answers.
    pub width: usize,
    /// How many engines it holds.
    pub engines: usize,
    /// How many items an engine works on at once.
    pub lanes: usize,
    /// Whether a chunk's shared G2 point is prepared once for each engine.
    pub prepares: bool,
}

impl Identity {
    /// The smallest chunk of at least `pairs` pairings that, with known answers, idles no lane.
    pub fn round_up(&self, pairs: usize) -> usize {
        let each = (pairs.div_ceil(self.engines).max(1) + 1).next_multiple_of(self.lanes) - 1;
        each * self.engines
    }
}

struct Program {
    image: Image,
    codec: Box<dyn Engine>,
    /// Its self-test has passed, or is queued ahead of any work.
    tested: bool,
}

struct Chunk {
    /// `None` if the chunk needs no engine.
    curve: Option<Curve>,
    shares: Vec<Share>,
    /// `None` for a self-test that nobody waits for.
    ledger: Option<Ledger>,
}

/// An open card. After any [`Fault`] it must be dropped.
pub struct Card {
    shell: Shell,
    identity: Identity,
    programs: BTreeMap<Curve, Program>,
    loaded: Option<Curve>,
    channels: Vec<Channel>,
    /// Chunks that wait for their program, which is changed only when the engines are idle.
    queued: VecDeque<Chunk>,
    running: VecDeque<Chunk>,
    finished: VecDeque<Vec<Vec<Outcome>>>,
    turn: usize,
    last_progress: Instant,
}

impl Card {
    /// Connects, reads the card's identity, and resets it.
    pub fn open(address: &Address) -> Result<Self, Fault> {
        Self::attach(bus::connect(address)?)
    }

    /// Opens the card at the other end of any bus.
    pub fn attach(bus: Box<dyn Bus>) -> Result<Self, Fault> {
        let shell = Shell::open(bus)?;
        let Description { profile, emulated, engines, .. } = &shell.description;
        let programs =
            programs(&shell.description).map_err(|cause| FaultKind::Incompatible.because(cause))?;
        let mut identity = Identity {
            profile: profile.clone(),
            emulated: *emulated,
            curves: programs.keys().copied().collect(),
            width: 0,
            engines: *engines,
            lanes: programs.values().map(|program| program.codec.lanes()).min().unwrap_or(1),
            prepares: programs.values().any(|program| program.codec.prepares()),
        };
        identity.width = identity.round_up(1);
        Ok(Self {
            channels: (0..identity.engines).map(Channel::new).collect(),
            shell,
            identity,
            programs,
            loaded: None,
            queued: VecDeque::new(),
            running: VecDeque::new(),
            finished: VecDeque::new(),
            turn: 0,
            last_progress: Instant::now(),
        })
    }

    /// What the card is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Reads the gateware's counters. This also finds out an idle card that has died or been reset.
    pub fn counters(&mut self) -> Result<Counters, Fault> {
        self.shell.counters()
    }

    /// Runs known answers through every engine, lane and slot, after any chunks already submitted.
    pub fn self_test(&mut self, curve: Curve) -> Result<(), Fault> {
        self.queue_self_test(curve, None)?;
        self.drain()
    }

    /// Queues a self-test as a chunk with no tasks, which [`collect`](Self::collect) waits for.
    pub fn begin_self_test(&mut self, curve: Curve) -> Result<(), Fault> {
        self.queue_self_test(curve, Some(Ledger::default()))?;
        self.feed()
    }

    /// Replaces a curve's program while the card runs. It is self-tested before it gets work.
    pub fn replace_program(&mut self, curve: Curve, image: Image) -> Result<(), Fault> {
        self.drain()?;
        let codec = engine::codec(&self.shell.description.engine, curve, &image)
            .map_err(|cause| FaultKind::Incompatible.because(cause))?;
        *self.program(curve)? = Program { image, codec, tested: false };
        self.loaded = None;
        Ok(())
    }

    /// Queues one chunk, of tasks on one curve. A curve's first chunk follows a self-test.
    pub fn submit(&mut self, tasks: &[Task<'_>]) -> Result<(), Fault> {
        let mut ledger = Ledger::new(tasks);
        let mut work = Vec::new();
        let items = tasks.iter().enumerate().flat_map(|(task, Task { items, .. })| {
            items.iter().enumerate().map(move |(index, pairs)| ((task, index), pairs))
        });
        for (count, (place, pairs)) in (1..).zip(items) {
            work.extend(ledger.admit(place, pairs).map(|item| (place, item)));
            self.feed_now_and_then(count)?;
        }

        let curve = chunk::curve_of(tasks)?.filter(|_| !work.is_empty());
        let mut shares = Vec::new();
        if let Some(curve) = curve {
            if !self.program(curve)?.tested {
                self.queue_self_test(curve, None)?;
            }
            let codec = self.programs[&curve].codec.as_ref();
            shares = share::deal(work, self.channels.len(), self.turn, Suite::of(curve), codec);
            self.turn += shares.len();
        }
        self.queued.push_back(Chunk { curve, shares, ledger: Some(ledger) });
        self.feed()
    }

    /// Drives the card for at most `patience`, and gives the oldest chunk's outcomes, by task, once
    /// the known answers behind them have passed.
    pub fn collect(&mut self, patience: Duration) -> Result<Option<Vec<Vec<Outcome>>>, Fault> {
        let started = Instant::now();
        loop {
            self.step()?;
            let left = patience.saturating_sub(started.elapsed());
            if !self.finished.is_empty() || self.is_idle() || left.is_zero() {
                return Ok(self.finished.pop_front());
            }
            thread::sleep(self.poll_interval().min(left));
        }
    }

    fn program(&mut self, curve: Curve) -> Result<&mut Program, Fault> {
        let lacking = || FaultKind::Incompatible.because(format!("the card does not run {curve}"));
        self.programs.get_mut(&curve).ok_or_else(lacking)
    }

    fn queue_self_test(&mut self, curve: Curve, ledger: Option<Ledger>) -> Result<(), Fault> {
        let engines = self.channels.len();
        let Program { codec, tested, .. } = self.program(curve)?;
        *tested = true;
        let known = Suite::of(curve).self_test(codec.lanes(), codec.prepares());
        let share = |engine| Share::new(engine, Vec::new(), known.clone(), codec.as_ref());
        let shares = (0..engines).map(share).collect();
        self.queued.push_back(Chunk { curve: Some(curve), shares, ledger });
        Ok(())
    }

    fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.running.is_empty()
    }

    fn poll_interval(&self) -> Duration {
        (self.last_progress.elapsed() / 8).clamp(POLL_BOUNDS.0, POLL_BOUNDS.1)
    }

    fn drain(&mut self) -> Result<(), Fault> {
        while !self.is_idle() {
            thread::sleep(self.poll_interval());
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Fault> {
        self.feed()?;
        while let Some(chunk) = self.pop_answered() {
            self.finish(chunk)?;
            self.feed()?;
        }
        Ok(())
    }

    /// Starts the chunks that can start, and moves frames into and out of the slots.
    fn feed(&mut self) -> Result<(), Fault> {
        while let Some(mut chunk) = self.queued.pop_front() {
            if let Some(curve) = chunk.curve.filter(|curve| Some(*curve) != self.loaded) {
                if !self.running.is_empty() {
                    self.queued.push_front(chunk);
                    break;
                }
                self.shell.load(self.programs[&curve].image.words())?;
                self.loaded = Some(curve);
            }
            chunk.shares.iter_mut().for_each(|share| share.start(&mut self.channels[share.engine]));
            self.running.push_back(chunk);
        }
        for channel in &mut self.channels {
            if channel.step(&mut self.shell)? {
                self.last_progress = Instant::now();
            }
        }
        Ok(())
    }

    fn feed_now_and_then(&mut self, items_done: usize) -> Result<(), Fault> {
        if items_done.is_multiple_of(ITEMS_BETWEEN_POLLS) { self.feed() } else { Ok(()) }
    }

    fn pop_answered(&mut self) -> Option<Chunk> {
        let answered =
            |share: &Share| self.channels[share.engine].replies_ready() >= share.frames();
        self.running.front()?.shares.iter().all(answered).then(|| self.running.pop_front())?
    }

    fn finish(&mut self, chunk: Chunk) -> Result<(), Fault> {
        let mut readings = Vec::new();
        if let Some(curve) = chunk.curve {
            for share in &chunk.shares {
                let replies = self.channels[share.engine].take_replies(share.frames());
                readings.extend(share.read(self.programs[&curve].codec.as_ref(), &replies)?);
            }
        }
        if let Some(mut ledger) = chunk.ledger {
            for (count, (place, reading)) in (1..).zip(readings) {
                ledger.record(place, reading)?;
                self.feed_now_and_then(count)?;
            }
            self.finished.push_back(ledger.close()?);
        }
        Ok(())
    }
}

/// A program for each curve that both the card and this driver know.
fn programs(description: &Description) -> Result<BTreeMap<Curve, Program>, String> {
    let Description { profile, engine, curves, .. } = description;
    let mut programs = BTreeMap::new();
    for curve in curves.iter().filter_map(|name| name.parse().ok()) {
        if let Some(image) = Image::find(profile, curve)? {
            let codec = engine::codec(engine, curve, &image)?;
            programs.insert(curve, Program { image, codec, tested: false });
        }
    }
    if programs.is_empty() {
        return Err(format!("there is no microcode for profile {profile}; see PAIRINGD_MICROCODE"));
    }
    Ok(programs)
}
