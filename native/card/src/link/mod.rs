//! Moves frames to a card's engines and their replies back, as two streams of lines through rings.

pub mod description;
mod exchange;
mod frame;
mod rings;
mod session;

use self::description::{Counters, Description};
use self::exchange::{EngineQueue, Exchange};
use crate::bus::Bus;
use crate::engine::Frame;
use crate::fault::Fault;
use crate::sensors::Sensors;

/// A card that has been identified, and whose session is ours. After a fault it must be dropped.
pub struct Link {
    exchange: Exchange,
    description: Description,
    notice: Option<String>,
    queues: Vec<EngineQueue>,
}

impl Link {
    /// Opens a session. Nothing is written until the card is known to hold one of our images.
    pub fn open(mut bus: Box<dyn Bus>) -> Result<Self, Fault> {
        let description = Description::read(bus.as_mut())?;
        let (exchange, notice) = Exchange::open(bus, &description)?;
        let queues = (0..description.engines).map(|_| EngineQueue::default()).collect();
        Ok(Self { exchange, description, notice, queues })
    }

    /// What the card says that it is.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Why the link is slower than it could be, if the operator can mend that.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Loads every engine, all of which must be idle.
    pub fn load(&mut self, program: &[u32]) -> Result<(), Fault> {
        self.exchange.load(program)
    }

    /// Reads the counters. This or [`step`](Self::step) must run every 2 s, to keep the session.
    pub fn counters(&mut self) -> Result<Counters, Fault> {
        self.exchange.counters()
    }

    /// Reads the board's sensors.
    pub fn sensors(&mut self) -> Result<Sensors, Fault> {
        self.exchange.sensors()
    }

    /// Has an engine keep its state after its last queued frame, for a sequence that must be pushed
    /// next. False if that frame has been sent, so that no state is ever kept for work to come.
    pub fn keep_state(&mut self, engine: usize) -> bool {
        self.queues[engine].waiting.back_mut().map(|(_, continues)| *continues = true).is_some()
    }

    /// Queues frames that one engine runs back to back.
    pub fn push_sequence(&mut self, engine: usize, frames: Vec<Frame>) {
        let count = frames.len();
        let marked = (1..).zip(frames).map(|(number, frame)| (frame, number < count));
        self.queues[engine].waiting.extend(marked);
    }

    /// Sends and receives what it can. Returns whether anything moved.
    pub fn step(&mut self) -> Result<bool, Fault> {
        self.exchange.step(&mut self.queues)
    }

    /// How many of an engine's replies have arrived and not been taken.
    pub fn replies_ready(&self, engine: usize) -> usize {
        self.queues[engine].replies.len()
    }

    /// The payloads of an engine's oldest replies.
    pub fn take_replies(&mut self, engine: usize, count: usize) -> Vec<Vec<u32>> {
        self.queues[engine].replies.drain(..count).collect()
    }
}
