//! The whole driver, against a card that keeps the protocol but computes nothing, over a noisy bus.
//! It must end with a fault: never with a panic, a hang or a passed self-test.
#![no_main]

use std::collections::{BTreeMap, VecDeque};

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use pairingd_card::bus::Bus;
use pairingd_card::registers::*;
use pairingd_card::{Card, Fault, checksum};

const LINE: usize = LINE_BYTES / 4;
const DESCRIPTIONS: [&str; 2] = ["eta163 binary ss163", "ate254 prime bn254"];

#[derive(Arbitrary, Debug)]
struct Script {
    description: Result<bool, [u8; 32]>,
    engines: u8,
    /// Bits to flip in the word with this number, counting every word that the driver reads.
    noise: BTreeMap<u16, u32>,
    /// Each reply's length and its first words.
    replies: Vec<(u8, Vec<u32>)>,
}

struct Impostor {
    script: Script,
    words_read: u16,
    written: BTreeMap<usize, u32>,
    requests: Vec<u32>,
    replies: VecDeque<u32>,
}

impl Impostor {
    fn noisy(&mut self, word: u32) -> u32 {
        self.words_read = self.words_read.wrapping_add(1);
        word ^ self.script.noise.remove(&self.words_read).unwrap_or(0)
    }

    fn description(&self, offset: usize) -> u32 {
        let text = match &self.script.description {
            Ok(prime) => DESCRIPTIONS[usize::from(*prime)].as_bytes(),
            Err(bytes) => bytes,
        };
        u32::from_le_bytes([0, 1, 2, 3].map(|byte| *text.get(offset + byte).unwrap_or(&0)))
    }

    /// Answers each whole request that has been written.
    fn answer(&mut self) {
        while let [tag, control, ..] = self.requests[..] {
            let words =
                (CONTROL_LENGTH.get(control) as usize + FRAMING_WORDS).next_multiple_of(LINE);
            if words > self.requests.len() {
                return;
            }
            self.requests.drain(..words);
            let scripted = (CONTROL_LOADS.get(control) == 0).then(|| self.script.replies.pop());
            let (length, mut payload) = scripted.flatten().unwrap_or_default();
            payload.resize(usize::from(length) + 2, 0);
            let mut reply = [vec![u32::from(length) + 3, tag], payload].concat();
            reply.push(checksum(&reply));
            reply.resize(reply.len().next_multiple_of(LINE), 0);
            self.replies.extend(reply);
        }
    }
}

impl Bus for Impostor {
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        let written = |offset| *self.written.get(&offset).unwrap_or(&0);
        let (submitted, released) = (written(REG_SUBMIT), written(REG_RELEASE));
        let word = match offset {
            REG_MAGIC => MAGIC,
            REG_VERSION => INTERFACE_VERSION,
            REG_CONFIG => CONFIG_SLOTS.put(2) | u32::from(self.script.engines),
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
            REG_DESCRIPTION.. => self.description(offset - REG_DESCRIPTION),
            _ => 0,
        };
        Ok(self.noisy(word))
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        self.written.insert(offset, value);
        Ok(())
    }

    fn read_block(&mut self, _: usize, words: &mut [u32]) -> Result<(), Fault> {
        for word in words {
            let next = self.replies.pop_front().unwrap_or(0);
            *word = self.noisy(next);
        }
        Ok(())
    }

    fn write_block(&mut self, _: usize, words: &[u32]) -> Result<(), Fault> {
        self.requests.extend(words);
        self.answer();
        Ok(())
    }
}

fuzz_target!(|script: Script| {
    let (written, requests, replies) = Default::default();
    let bus = Impostor { script, words_read: 0, written, requests, replies };
    if let Ok(mut card) = Card::attach(Box::new(bus))
        && card.counters().is_ok()
    {
        assert!(card.self_test(card.identity().curves[0]).is_err());
    }
});
