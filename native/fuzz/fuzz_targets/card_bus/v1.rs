//! Version 1: slots and a status for each engine, and a program that goes through registers.

use std::collections::BTreeMap;

use pairingd_card::checksum;
use pairingd_card::link::v1::registers::*;

use crate::shell::{Replies, Shell};

#[derive(Default)]
pub struct Slots {
    written: BTreeMap<usize, u32>,
    program: Vec<u32>,
    /// By their slots' offsets.
    replies: BTreeMap<usize, Vec<u32>>,
}

impl Shell for Slots {
    fn read_register(&self, offset: usize) -> u32 {
        let written = |offset| *self.written.get(&offset).unwrap_or(&0);
        match offset {
            REG_STATE => STATE_READY.put(1) | STATE_SESSION.put(written(REG_SESSION)),
            REG_PROGRAM_WORDS => self.program.len() as u32,
            REG_PROGRAM_CHECKSUM => checksum(&self.program),
            REG_STATUS..REG_SUBMIT => {
                let frames = written(REG_SUBMIT + offset - REG_STATUS);
                STATUS_OPEN.put(1) | STATUS_SUBMITTED.put(frames) | STATUS_COMPLETED.put(frames)
            }
            _ => 0,
        }
    }

    fn write_register(&mut self, offset: usize, value: u32) {
        match offset {
            REG_PROGRAM_START => self.program.clear(),
            REG_PROGRAM_DATA => self.program.push(value),
            _ => _ = self.written.insert(offset, value),
        }
    }

    fn read_word(&mut self, offset: usize) -> u32 {
        let within = offset % REPLY_SLOT_BYTES;
        let reply = self.replies.get(&(offset - within));
        reply.and_then(|words| words.get(within / 4)).copied().unwrap_or(0)
    }

    fn write_block(&mut self, offset: usize, words: &[u32], replies: &mut Replies) {
        let (tag, payload) = (words[1], replies.next_payload());
        let mut reply = [vec![payload.len() as u32, tag], payload].concat();
        reply.push(checksum(&reply[1..]));
        let (engine, slot) = (offset / ENGINE_BYTES, offset % ENGINE_BYTES / REQUEST_SLOT_BYTES);
        self.replies.insert(engine * ENGINE_BYTES + REPLY_OFFSET + slot * REPLY_SLOT_BYTES, reply);
    }
}
