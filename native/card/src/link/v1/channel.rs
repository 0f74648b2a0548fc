//! One engine's frames, on their way through its slots.

use std::collections::VecDeque;
use std::time::Instant;

use super::frame;
use super::registers::*;
use super::shell::Shell;
use crate::engine::Frame;
use crate::fault::{Fault, FaultKind};
use crate::link::interface::{Queue, SHELL_CYCLES, STALL};

pub struct Channel {
    engine: usize,
    in_slots: VecDeque<Frame>,
    /// The number of the oldest frame in a slot.
    retired: u32,
    /// The last `STATUS`, and when it was first seen.
    status: (u32, Instant),
}

impl Channel {
    pub fn new(engine: usize) -> Self {
        Self { engine, in_slots: VecDeque::new(), retired: 0, status: (0, Instant::now()) }
    }

    /// Reads what is finished and fills the free slots. Returns whether any frame moved.
    pub fn step(&mut self, shell: &mut Shell, queue: &mut Queue) -> Result<bool, Fault> {
        let mut moved = false;
        while !(self.in_slots.is_empty() && queue.waiting.is_empty()) {
            // This read also flushes and confirms the writes of the turn before.
            let finished = self.poll(shell)?;
            let free = SLOTS - self.in_slots.len() + finished;
            if finished == 0 && (free == 0 || queue.waiting.is_empty()) {
                return Ok(moved);
            }
            (0..finished).try_for_each(|_| self.retire(shell, queue))?;
            (0..free).try_for_each(|_| self.submit(shell, queue))?;
            moved = true;
        }
        if moved {
            self.poll(shell)?;
        }
        Ok(moved)
    }

    fn submitted(&self) -> u32 {
        self.retired.wrapping_add(self.in_slots.len() as u32)
    }

    /// How many frames in the slots have finished.
    fn poll(&mut self, shell: &mut Shell) -> Result<usize, Fault> {
        let status = shell.status(self.engine)?;
        let fault = |kind: FaultKind, cause: &str| {
            Err(kind.because(format!("engine {} {cause}", self.engine)))
        };
        let finished = STATUS_COMPLETED.get(status).wrapping_sub(self.retired);
        let finished = STATUS_COMPLETED.wrap(finished) as usize;
        if STATUS_SUBMITTED.get(status) != STATUS_SUBMITTED.wrap(self.submitted())
            || finished > self.in_slots.len()
        {
            return fault(FaultKind::Corrupt, "and the driver disagree on its count of frames");
        }
        if status != self.status.0 {
            self.status = (status, Instant::now());
        }
        if let (0, Some(oldest)) = (finished, self.in_slots.front()) {
            let age = u64::from(STATUS_AGE.get(status)) * AGE_UNIT_CYCLES as u64;
            if age > oldest.cycles.saturating_add(SHELL_CYCLES) {
                let cause = format!("has spent {age} cycles on a frame of {}", oldest.cycles);
                return fault(FaultKind::Timeout, &cause);
            }
            if self.status.1.elapsed() > STALL {
                return fault(FaultKind::Timeout, "has work, and its clock has stopped");
            }
        }
        Ok(finished)
    }

    fn retire(&mut self, shell: &mut Shell, queue: &mut Queue) -> Result<(), Fault> {
        let Some(frame) = self.in_slots.pop_front() else { return Ok(()) };
        let mut slot = vec![0; frame::transfer_words(frame.reply_words)];
        shell.retire(self.engine, self.retired, &mut slot)?;
        queue
            .replies
            .push_back(frame::reply(&slot, shell.tag(self.engine, self.retired))?.to_vec());
        self.retired = self.retired.wrapping_add(1);
        Ok(())
    }

    fn submit(&mut self, shell: &mut Shell, queue: &mut Queue) -> Result<(), Fault> {
        let Some((frame, continues)) = queue.waiting.pop_front() else { return Ok(()) };
        if frame.payload.len() > MAX_PAYLOAD_WORDS
            || frame.reply_words > MAX_REPLY_WORDS
            || !frame.recipe.is_empty()
        {
            let cause = "the program's frames do not fit version 1 of the interface";
            return Err(FaultKind::Incompatible.because(cause));
        }
        let number = self.submitted();
        let request = frame::request(&frame, continues, shell.tag(self.engine, number));
        shell.submit(self.engine, number, &request)?;
        self.in_slots.push_back(frame);
        Ok(())
    }
}
