//! The shell's registers and slots, as operations.

use std::thread;
use std::time::{Duration, Instant};

use super::registers::*;
use crate::bus::Bus;
use crate::checksum::checksum;
use crate::fault::{Fault, FaultKind};
use crate::link::description::{Counters, read_live};
use crate::link::interface::{STALL, new_session, was_reset};

/// A card that has been identified and reset, and whose session is open.
pub struct Shell {
    bus: Box<dyn Bus>,
    session: u32,
}

impl Shell {
    pub fn open(bus: Box<dyn Bus>) -> Result<Self, Fault> {
        let mut shell = Self { bus, session: new_session() };
        shell.reset()?;
        Ok(shell)
    }

    fn reset(&mut self) -> Result<(), Fault> {
        self.bus.write_register(REG_RESET, 1)?;
        let started = Instant::now();
        loop {
            let state = read_live(self.bus.as_mut(), REG_STATE)?;
            if STATE_SESSION.get(state) != 0 {
                return Err(FaultKind::Corrupt.because("the card ignored a reset"));
            }
            if STATE_READY.get(state) == 1 {
                break;
            }
            if started.elapsed() > STALL {
                return Err(FaultKind::Timeout.because("the card did not come out of reset"));
            }
            thread::sleep(Duration::from_millis(1));
        }
        self.bus.write_register(REG_SESSION, self.session)?;
        self.check_session()
    }

    fn check_session(&mut self) -> Result<(), Fault> {
        match STATE_SESSION.get(read_live(self.bus.as_mut(), REG_STATE)?) {
            session if session == self.session => Ok(()),
            0 => Err(was_reset()),
            _ => Err(FaultKind::Corrupt.because("the card is in another session")),
        }
    }

    /// Loads every engine, all of which must be idle.
    pub fn load(&mut self, program: &[u32]) -> Result<(), Fault> {
        // A read now and then bounds the posted writes that the card has yet to work through.
        const POSTED_WORDS: usize = 256;
        self.bus.write_register(REG_PROGRAM_START, 1)?;
        for run in program.chunks(POSTED_WORDS) {
            run.iter().try_for_each(|word| self.bus.write_register(REG_PROGRAM_DATA, *word))?;
            self.check_session()?;
        }
        let taken = read_live(self.bus.as_mut(), REG_PROGRAM_WORDS)? as usize;
        let sum = self.bus.read_register(REG_PROGRAM_CHECKSUM)?;
        if (taken, sum) != (program.len(), checksum(program)) {
            return Err(FaultKind::Corrupt.because("the program did not reach the card intact"));
        }
        Ok(())
    }

    pub fn counters(&mut self, engines: usize) -> Result<Counters, Fault> {
        self.bus.write_register(REG_SNAPSHOT, 1)?;
        let counters = Counters::read(self.bus.as_mut(), engines)?;
        self.check_session()?;
        Ok(counters)
    }

    /// An engine's `STATUS`, unless it shows a fault.
    pub fn status(&mut self, engine: usize) -> Result<u32, Fault> {
        let status = read_live(self.bus.as_mut(), REG_STATUS + 4 * engine)?;
        if STATUS_OPEN.get(status) == 0 {
            return Err(was_reset());
        }
        let (kind, cause) = match STATUS_ERROR.get(status) as u8 {
            ERROR_NONE => return Ok(status),
            ERROR_LENGTH => (FaultKind::Corrupt, "was sent too long a request"),
            ERROR_CHECKSUM => (FaultKind::Corrupt, "was sent a request with the wrong checksum"),
            ERROR_TAG => (FaultKind::Corrupt, "was sent a request with the wrong tag"),
            ERROR_OVERFLOW => (FaultKind::WrongAnswer, "overflowed its reply slot"),
            _ => (FaultKind::Corrupt, "reports an error that has no meaning"),
        };
        Err(kind.because(format!("engine {engine} {cause}")))
    }

    /// The tag of an engine's frame with this number.
    pub fn tag(&self, engine: usize, frame: u32) -> u32 {
        TAG_SESSION.put(self.session) | TAG_ENGINE.put(engine as u32) | TAG_FRAME.put(frame)
    }

    pub fn submit(&mut self, engine: usize, frame: u32, request: &[u32]) -> Result<(), Fault> {
        let slot = frame as usize % SLOTS;
        self.bus.write_block(engine * ENGINE_BYTES + slot * REQUEST_SLOT_BYTES, request)?;
        self.bus.write_register(REG_SUBMIT + 4 * engine, frame.wrapping_add(1))
    }

    /// Copies out a frame's reply, and lets the card clear it.
    pub fn retire(&mut self, engine: usize, frame: u32, reply: &mut [u32]) -> Result<(), Fault> {
        let slot = frame as usize % SLOTS;
        self.bus
            .read_block(engine * ENGINE_BYTES + REPLY_OFFSET + slot * REPLY_SLOT_BYTES, reply)?;
        self.bus.write_register(REG_RELEASE + 4 * engine, frame.wrapping_add(1))
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // Clears the slots of abandoned work. If this fails, the next `open` does it.
        let _ = self.bus.write_register(REG_RESET, 1);
    }
}
