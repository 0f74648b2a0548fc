//! A shell with one ring of requests and one of replies, for all the engines.

use std::collections::{BTreeMap, VecDeque};

use arbitrary::Arbitrary;
use pairingd_card::checksum;
use pairingd_card::registers::*;

const LINE: usize = LINE_BYTES / 4;

/// Each reply's length and its first words.
#[derive(Arbitrary, Debug)]
pub struct Replies(Vec<(u8, Vec<u32>)>);

impl Replies {
    fn next_payload(&mut self) -> Vec<u32> {
        let (length, mut payload) = self.0.pop().unwrap_or_default();
        payload.resize(length.into(), 0);
        payload
    }
}

#[derive(Default)]
pub struct Shell {
    written: BTreeMap<usize, u32>,
    requests: Vec<u32>,
    replies: VecDeque<u32>,
}

impl Shell {
    pub fn read_register(&self, offset: usize) -> u32 {
        let written = |offset| *self.written.get(&offset).unwrap_or(&0);
        let (submitted, released) = (written(REG_SUBMIT), written(REG_RELEASE));
        match offset {
            REG_STATE => STATE_READY.put(1) | SIGNED_SESSION.get(written(REG_CLAIM)),
            REG_SIZES => {
                let rings = SIZES_REQUEST_RING.put(16) | SIZES_REPLY_RING.put(17);
                rings | SIZES_REQUEST_SLOT.put(11) | SIZES_REPLY_SLOT.put(12)
            }
            REG_DOORBELLS => DOORBELLS_SUBMITTED.put(submitted) | DOORBELLS_RELEASED.put(released),
            REG_PROGRESS => {
                let replied = released.wrapping_add((self.replies.len() / LINE) as u32);
                PROGRESS_TAKEN.put(submitted) | PROGRESS_REPLIED.put(replied)
            }
            _ => 0,
        }
    }

    pub fn write_register(&mut self, offset: usize, value: u32) {
        self.written.insert(offset, value);
    }

    pub fn read_word(&mut self) -> u32 {
        self.replies.pop_front().unwrap_or(0)
    }

    /// Answers each request as soon as it is whole.
    pub fn write_block(&mut self, words: &[u32], replies: &mut Replies) {
        self.requests.extend(words);
        while let [tag, control, ..] = self.requests[..] {
            let words =
                (CONTROL_LENGTH.get(control) as usize + FRAMING_WORDS).next_multiple_of(LINE);
            if words > self.requests.len() {
                return;
            }
            self.requests.drain(..words);
            let scripted = (CONTROL_LOADS.get(control) == 0).then(|| replies.next_payload());
            let payload = scripted.unwrap_or_default();
            let mut reply = [vec![payload.len() as u32 + 3, tag], payload, vec![0; 2]].concat();
            reply.push(checksum(&reply));
            reply.resize(reply.len().next_multiple_of(LINE), 0);
            self.replies.extend(reply);
        }
    }
}
