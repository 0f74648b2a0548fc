//! Moves lines into the card's request ring and out of its reply ring, as many at once as there are.

use super::session::Session;
use crate::fault::Fault;
use crate::link::description::Description;
use crate::registers::*;

pub const LINE_WORDS: usize = LINE_BYTES / 4;

pub struct Rings {
    request_lines: usize,
    reply_lines: usize,
    in_host_memory: bool,
    /// Counts of lines since the session began.
    submitted: usize,
    taken: usize,
    released: usize,
    /// Whether a doorbell has been rung and not yet read back.
    unconfirmed: bool,
}

impl Rings {
    pub fn new(description: &Description, in_host_memory: bool) -> Self {
        Self {
            request_lines: description.request_ring_bytes / LINE_BYTES,
            reply_lines: description.reply_ring_bytes / LINE_BYTES,
            in_host_memory,
            submitted: 0,
            taken: 0,
            released: 0,
            unconfirmed: false,
        }
    }

    /// Appends the lines that have arrived to `inbox`. Returns whether the card has moved.
    pub fn receive(&mut self, session: &mut Session, inbox: &mut Vec<u32>) -> Result<bool, Fault> {
        // Besides vouching for it, the check gives writes to host memory a round trip to land.
        let progress = session.read_checked(REG_PROGRESS)?;
        let taken = ahead(PROGRESS_TAKEN.get(progress), self.taken);
        let replied = ahead(PROGRESS_REPLIED.get(progress), self.released);
        if taken > self.submitted - self.taken || replied > self.reply_lines {
            return Err(session.corrupt("the card reports a position outside its rings"));
        }
        self.taken += taken;
        if replied > 0 {
            let (old, line) = (inbox.len(), self.released % self.reply_lines);
            inbox.resize(old + replied * LINE_WORDS, 0);
            self.read(session, line, &mut inbox[old..])?;
            self.released += replied;
            self.unconfirmed = true;
            session.write(REG_RELEASE, self.released as u32)?;
        }
        Ok(taken + replied > 0)
    }

    fn read(&self, session: &mut Session, line: usize, words: &mut [u32]) -> Result<(), Fault> {
        if !self.in_host_memory {
            // A ring repeats in the window, so one transfer can run past its end.
            return session.bus.read_block(REPLY_OFFSET + line * LINE_BYTES, words);
        }
        let (high, low) =
            words.split_at_mut(words.len().min((self.reply_lines - line) * LINE_WORDS));
        session.bus.read_ring(line * LINE_BYTES, high)?;
        if low.is_empty() { Ok(()) } else { session.bus.read_ring(0, low) }
    }

    /// Writes as much of `outbox` as there is room for, and returns how many words that was.
    pub fn send(&mut self, session: &mut Session, outbox: &[u32]) -> Result<usize, Fault> {
        let room = self.request_lines - (self.submitted - self.taken);
        let lines = room.min(outbox.len() / LINE_WORDS);
        if lines > 0 {
            let offset = self.submitted % self.request_lines * LINE_BYTES;
            session.bus.write_block(offset, &outbox[..lines * LINE_WORDS])?;
            self.submitted += lines;
            self.unconfirmed = true;
            session.write(REG_SUBMIT, self.submitted as u32)?;
        }
        Ok(lines * LINE_WORDS)
    }

    /// Flushes the doorbells, and checks that the card heard them.
    pub fn confirm(&mut self, session: &mut Session) -> Result<(), Fault> {
        let rung = DOORBELLS_SUBMITTED.put(self.submitted as u32)
            | DOORBELLS_RELEASED.put(self.released as u32);
        if std::mem::take(&mut self.unconfirmed) && session.read(REG_DOORBELLS)? != rung {
            return Err(session.corrupt("the card and the driver disagree on a count of lines"));
        }
        Ok(())
    }
}

/// How far a position that the card reports is past one of the driver's counts.
fn ahead(position: u32, count: usize) -> usize {
    PROGRESS_TAKEN.wrap(position.wrapping_sub(count as u32)) as usize
}
