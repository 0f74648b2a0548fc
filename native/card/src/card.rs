//! A card as its thread sees it: a chunk's frames go in, and their replies come out in order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use pairingd_arithmetic::Curve;
use pairingd_batch::{Product, Reading};

use crate::address::Address;
use crate::bus::{self, Bus};
use crate::engine;
use crate::fault::{Fault, FaultKind};
use crate::image::Image;
use crate::link::Link;
use crate::link::description::{Counters, Description};
use crate::packer::{Frames, Packer, Replies};
use crate::sensors::Sensors;

/// Polls are an eighth of the wait so far apart, within these bounds. That suits both a card that
/// takes microseconds over a frame and an emulator that takes seconds.
const POLL_BOUNDS: (Duration, Duration) = (Duration::from_micros(20), Duration::from_millis(10));

/// What a card is, by its own registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The name of its image.
    pub profile: String,
    /// Whether it is the RTL under Verilator.
    pub emulated: bool,
    /// The curves that it claims and that this driver has programs for.
    pub curves: Vec<Curve>,
    /// How many engines it holds.
    pub engines: usize,
    /// How many products an engine works on at once.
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

/// An open card. After any [`Fault`] it must be dropped.
pub struct Card {
    link: Link,
    identity: Identity,
    packer: Arc<Packer>,
    images: BTreeMap<Curve, Image>,
    loaded: Option<Curve>,
    tested: BTreeSet<Curve>,
    /// Chunks that wait for their program, which is changed only when the engines are idle.
    queued: VecDeque<Frames>,
    /// For each running chunk, how many replies each engine owes.
    running: VecDeque<Vec<usize>>,
    finished: VecDeque<Replies>,
    /// For each engine, the name of the prepared point that its latest sequence is on.
    prepared: Vec<Option<u64>>,
    last_progress: Instant,
}

impl Card {
    /// Connects, reads the card's identity, and resets it.
    pub fn open(address: &Address) -> Result<Self, Fault> {
        Self::attach(bus::connect(address)?)
    }

    /// Opens the card at the other end of any bus.
    pub fn attach(bus: Box<dyn Bus>) -> Result<Self, Fault> {
        Self::over(Link::open(bus)?)
    }

    pub(crate) fn over(link: Link) -> Result<Self, Fault> {
        let description = link.description();
        let (images, packer) =
            programs(description).map_err(|cause| FaultKind::Incompatible.because(cause))?;
        let identity = Identity {
            profile: description.profile.clone(),
            emulated: description.emulated,
            curves: images.keys().copied().collect(),
            engines: description.engines,
            lanes: packer.codecs().map(|codec| codec.lanes()).min().unwrap_or(1),
            prepares: packer.codecs().any(|codec| codec.prepares()),
        };
        Ok(Self {
            prepared: vec![None; identity.engines],
            link,
            identity,
            packer: Arc::new(packer),
            images,
            loaded: None,
            tested: BTreeSet::new(),
            queued: VecDeque::new(),
            running: VecDeque::new(),
            finished: VecDeque::new(),
            last_progress: Instant::now(),
        })
    }

    /// What the card is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The card's shell, as its registers describe it.
    pub fn description(&self) -> &Description {
        self.link.description()
    }

    /// Why the link is slower than it could be, if the operator can mend that.
    pub fn notice(&self) -> Option<&str> {
        self.link.notice()
    }

    /// What makes this card's frames and reads its replies, on any thread.
    pub fn packer(&self) -> Arc<Packer> {
        self.packer.clone()
    }

    /// Reads the gateware's counters. This also finds out an idle card that has died or been reset.
    pub fn counters(&mut self) -> Result<Counters, Fault> {
        self.link.counters()
    }

    /// Reads the board's sensors.
    pub fn sensors(&mut self) -> Result<Sensors, Fault> {
        self.link.sensors()
    }

    /// Runs known answers through every engine, lane and path, after any chunks already submitted.
    /// Returns how long the card took.
    pub fn self_test(&mut self, curve: Curve) -> Result<Duration, Fault> {
        let (frames, manifest) = self.packer.pack_self_test(curve)?;
        let started = Instant::now();
        let replies = self.run(frames)?;
        let elapsed = started.elapsed();
        self.packer.unpack(manifest, replies)?;
        self.tested.insert(curve);
        Ok(elapsed)
    }

    /// Packs, runs and unpacks products on this thread, and waits for their readings.
    pub fn compute(&mut self, curve: Curve, products: Vec<Product>) -> Result<Vec<Reading>, Fault> {
        self.test_once(curve)?;
        let (frames, manifest) = self.packer.pack(curve, products)?;
        let replies = self.run(frames)?;
        self.packer.unpack(manifest, replies)
    }

    /// Queues one chunk. A curve's first chunk follows a self-test.
    pub fn submit(&mut self, frames: Frames) -> Result<(), Fault> {
        self.test_once(frames.curve)?;
        self.queued.push_back(frames);
        Ok(())
    }

    /// Drives the card for at most `patience`, and gives the oldest chunk's replies once it has all.
    pub fn collect(&mut self, patience: Duration) -> Result<Option<Replies>, Fault> {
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

    /// How long to leave a busy card alone before the next [`collect`](Self::collect).
    pub fn poll_interval(&self) -> Duration {
        (self.last_progress.elapsed() / 8).clamp(POLL_BOUNDS.0, POLL_BOUNDS.1)
    }

    fn test_once(&mut self, curve: Curve) -> Result<(), Fault> {
        if self.tested.contains(&curve) { Ok(()) } else { self.self_test(curve).map(drop) }
    }

    /// Waits for one chunk's replies. Those of earlier chunks are left for `collect`.
    fn run(&mut self, frames: Frames) -> Result<Replies, Fault> {
        self.queued.push_back(frames);
        self.step()?;
        while !self.is_idle() {
            thread::sleep(self.poll_interval());
            self.step()?;
        }
        Ok(self.finished.pop_back().expect("an idle card has finished every chunk"))
    }

    fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.running.is_empty()
    }

    fn step(&mut self) -> Result<(), Fault> {
        self.start_chunks()?;
        if self.link.step()? {
            self.last_progress = Instant::now();
        }
        let answered = |link: &Link, owed: &[usize]| {
            owed.iter().enumerate().all(|(engine, &count)| link.replies_ready(engine) >= count)
        };
        while let Some(owed) = self.running.front().filter(|owed| answered(&self.link, owed)) {
            let taken = |(engine, &count)| self.link.take_replies(engine, count);
            self.finished.push_back(Replies(owed.iter().enumerate().map(taken).collect()));
            self.running.pop_front();
        }
        Ok(())
    }

    fn start_chunks(&mut self) -> Result<(), Fault> {
        while let Some(frames) = self.queued.pop_front() {
            if !frames.sequences.is_empty() && self.loaded != Some(frames.curve) {
                if !self.running.is_empty() {
                    self.queued.push_front(frames);
                    break;
                }
                self.link.load(self.images[&frames.curve].words())?;
                self.loaded = Some(frames.curve);
            }
            let mut owed = vec![0; self.identity.engines];
            let codec = self.packer.codec(frames.curve)?;
            for (engine, mut sequence) in frames.sequences {
                let point = frames.shared_point.filter(|_| codec.is_preparing(&sequence[0]));
                let last = mem::replace(&mut self.prepared[engine], point);
                if point.is_some() && point == last && self.link.keep_state(engine) {
                    codec.omit_preparing(&mut sequence[0]);
                }
                owed[engine] += sequence.len();
                self.link.push_sequence(engine, sequence);
            }
            self.running.push_back(owed);
        }
        Ok(())
    }
}

/// A program and its codec for each curve that both the card and this driver know.
fn programs(description: &Description) -> Result<(BTreeMap<Curve, Image>, Packer), String> {
    let Description { profile, engine, curves, engines, digests, .. } = description;
    let (mut images, mut codecs) = (BTreeMap::new(), BTreeMap::new());
    for curve in curves.iter().filter_map(|name| name.parse().ok()) {
        if let Some(image) = Image::find(profile, curve)? {
            codecs.insert(curve, engine::codec(engine, curve, &image, *digests)?);
            images.insert(curve, image);
        }
    }
    if images.is_empty() {
        return Err(format!("there is no microcode for profile {profile}; see PAIRINGD_MICROCODE"));
    }
    Ok((images, Packer::new(*engines, codecs)))
}
