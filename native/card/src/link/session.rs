//! Owning a card: the claim, the signed writes that renew it, and the ring in host memory.

use std::thread;
use std::time::{Duration, Instant};

use crate::bus::{Bus, HostRing};
use crate::fault::{Fault, FaultKind};
use crate::link::description::{Counters, live, read_live, read_twice};
use crate::registers::*;

/// How long a card may show no sign of a running clock. Slow progress is never a stall, so this
/// suits an emulator on a loaded machine too.
pub const STALL: Duration = Duration::from_secs(20);

pub struct Session {
    pub bus: Box<dyn Bus>,
    /// Neither 0 nor all ones, which are what a reset card and a dead link read as.
    pub number: u32,
}

impl Session {
    pub fn claim(mut bus: Box<dyn Bus>) -> Result<Self, Fault> {
        let started = Instant::now();
        while STATE_READY.get(read_live(bus.as_mut(), REG_STATE)?) == 0 {
            if started.elapsed() > STALL {
                let cause =
                    "the card did not finish clearing itself; is its engines' clock running?";
                return Err(FaultKind::Timeout.because(cause));
            }
            thread::sleep(Duration::from_millis(1));
        }
        if owner(bus.as_mut())? != 0 {
            return Err(in_use());
        }
        let mut session = Self { bus, number: fastrand::u32(1..0xffff) };
        session.write(REG_CLAIM, 0)?;
        match owner(session.bus.as_mut())? {
            owner if owner == session.number => Ok(session),
            0 => Err(FaultKind::Corrupt.because("the card ignored a claim")),
            _ => Err(in_use()),
        }
    }

    /// Posts a write under this session's name, which also renews its lease.
    pub fn write(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        self.bus.write_register(offset, SIGNED_SESSION.put(self.number) | SIGNED_VALUE.put(value))
    }

    pub fn read(&mut self, offset: usize) -> Result<u32, Fault> {
        read_live(self.bus.as_mut(), offset)
    }

    /// `STATE`, unless the card has halted or is no longer ours.
    pub fn check(&mut self) -> Result<u32, Fault> {
        let state = self.read(REG_STATE)?;
        self.judge(state)
    }

    /// A register, which a [`check`](Self::check) behind it vouches for.
    pub fn read_checked(&mut self, offset: usize) -> Result<u32, Fault> {
        let [word, state] = self.bus.read_register_pair([offset, REG_STATE])?.map(live);
        word.and_then(|word| self.judge(state?).map(|_| word))
    }

    fn judge(&self, state: u32) -> Result<u32, Fault> {
        let cause = match (STATE_SESSION.get(state), STATE_ERROR.get(state) as u8) {
            (0, _) => {
                return Err(FaultKind::Reset.because("the card was reset, and its session is gone"));
            }
            (owner, _) if owner != self.number => "is in another session",
            (_, ERROR_NONE) => return Ok(state),
            (_, ERROR_LENGTH) => "was sent too long a request",
            (_, ERROR_CHECKSUM) => "was sent a request with the wrong checksum",
            (_, ERROR_TAG) => "was sent a request with the wrong tag",
            (_, ERROR_HOST_RING) => "could not write to host memory; is bus mastering enabled?",
            _ => "reports an error that has no meaning",
        };
        Err(FaultKind::Corrupt.because(format!("the card {cause}")))
    }

    /// A fault of damage, unless the card's state explains it better.
    pub fn corrupt(&mut self, cause: &str) -> Fault {
        self.check().err().unwrap_or_else(|| FaultKind::Corrupt.because(cause))
    }

    pub fn counters(&mut self, engines: usize) -> Result<Counters, Fault> {
        self.write(REG_SNAPSHOT, 0)?;
        let counters = Counters::read(self.bus.as_mut(), engines)?;
        self.check()?;
        Ok(counters)
    }

    /// Has the card copy its replies to host memory, if the bus can pin some.
    pub fn start_host_ring(&mut self) -> Result<HostRing, Fault> {
        let ring = self.bus.pin_ring()?;
        let HostRing::At(address) = ring else { return Ok(ring) };
        let damaged = "the address of the ring in host memory did not reach the card intact";
        if !address.is_multiple_of(MAX_RING_BYTES as u64) {
            return Err(self.corrupt(damaged));
        }
        // A wrong address would let the card write over anything, so each part is read back first.
        for word in 1..REG_HOST_RING_WORDS {
            let part = SIGNED_VALUE.wrap((address >> (16 * word)) as u32);
            self.write(REG_HOST_RING + 4 * word, part)?;
            if read_twice("ring's address", || self.read(REG_HOST_RING + 4 * word))? != part {
                return Err(self.corrupt(damaged));
            }
        }
        self.write(REG_HOST_RING, RING_START.into())?;
        if STATE_HOST_RING.get(self.check()?) == 0 {
            return Err(self.corrupt(damaged));
        }
        Ok(ring)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // If this is lost, the lease runs out and the card clears itself then.
        let _ = self.write(REG_CLOSE, 0);
    }
}

fn owner(bus: &mut dyn Bus) -> Result<u32, Fault> {
    read_twice("owner", || Ok(STATE_SESSION.get(read_live(bus, REG_STATE)?)))
}

fn in_use() -> Fault {
    FaultKind::Unreachable.because(
        "the card is in use by another process; if that has died, the card is free within 10 s",
    )
}
