//! Moves frames to a card's engines, and their replies back.

use crate::bus::Bus;
use crate::channel::Channel;
use crate::engine::Frame;
use crate::fault::Fault;
use crate::shell::{Counters, Description, Shell};

/// A card that has been identified and reset.
pub struct Link {
    shell: Shell,
    channels: Vec<Channel>,
}

impl Link {
    pub fn open(bus: Box<dyn Bus>) -> Result<Self, Fault> {
        let shell = Shell::open(bus)?;
        let channels = (0..shell.description.engines).map(Channel::new).collect();
        Ok(Self { shell, channels })
    }

    pub fn description(&self) -> &Description {
        &self.shell.description
    }

    /// Loads every engine, all of which must be idle.
    pub fn load(&mut self, program: &[u32]) -> Result<(), Fault> {
        self.shell.load(program)
    }

    pub fn counters(&mut self) -> Result<Counters, Fault> {
        self.shell.counters()
    }

    /// Queues frames that one engine runs back to back.
    pub fn push_job(&mut self, engine: usize, frames: Vec<Frame>) {
        self.channels[engine].push_job(frames);
    }

    /// Sends and receives what it can. Returns whether any frame moved.
    pub fn step(&mut self) -> Result<bool, Fault> {
        let mut channels = self.channels.iter_mut();
        channels.try_fold(false, |moved, channel| Ok(channel.step(&mut self.shell)? | moved))
    }

    pub fn replies_ready(&self, engine: usize) -> usize {
        self.channels[engine].replies_ready()
    }

    /// The payloads of an engine's oldest replies.
    pub fn take_replies(&mut self, engine: usize, count: usize) -> Vec<Vec<u32>> {
        self.channels[engine].take_replies(count)
    }
}
