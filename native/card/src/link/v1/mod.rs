//! Version 1 of the interface, for images that were built with it: each engine has two request
//! slots and two reply slots in the window, and registers that count its frames.

mod channel;
mod frame;
pub mod registers;
mod shell;

use self::channel::Channel;
use self::shell::Shell;
use super::description::Counters;
use super::interface::{Interface, Queue};
use crate::bus::Bus;
use crate::fault::Fault;

pub(super) struct Slots {
    shell: Shell,
    channels: Vec<Channel>,
}

impl Slots {
    pub fn open(bus: Box<dyn Bus>, engines: usize) -> Result<Self, Fault> {
        Ok(Self { shell: Shell::open(bus)?, channels: (0..engines).map(Channel::new).collect() })
    }
}

impl Interface for Slots {
    fn load(&mut self, program: &[u32]) -> Result<(), Fault> {
        self.shell.load(program)
    }

    fn counters(&mut self) -> Result<Counters, Fault> {
        self.shell.counters(self.channels.len())
    }

    fn step(&mut self, queues: &mut [Queue]) -> Result<bool, Fault> {
        let mut moved = false;
        for (channel, queue) in self.channels.iter_mut().zip(queues) {
            moved |= channel.step(&mut self.shell, queue)?;
        }
        Ok(moved)
    }
}
