//! The whole driver, against a card that keeps the protocol but computes nothing, over a noisy bus.
//! It must end with a fault: never with a panic, a hang or a passed self-test.
#![no_main]

mod shell;

use std::collections::BTreeMap;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use pairingd_card::bus::Bus;
use pairingd_card::registers::*;
use pairingd_card::{Card, Fault};

use crate::shell::{Replies, Shell};

const DESCRIPTIONS: [&str; 2] = ["eta163 binary ss163", "ate254 prime bn254"];

#[derive(Arbitrary, Debug)]
struct Script {
    description: Result<bool, [u8; 32]>,
    engines: u8,
    /// Bits to flip in the word with this number, counting every word that the driver reads.
    noise: BTreeMap<u16, u32>,
    replies: Replies,
}

struct Impostor {
    script: Script,
    shell: Shell,
    words_read: u16,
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
}

impl Bus for Impostor {
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        const DESCRIPTION_END: usize = REG_DESCRIPTION + 4 * REG_DESCRIPTION_WORDS;
        let word = match offset {
            REG_MAGIC => MAGIC,
            REG_VERSION => INTERFACE_VERSION,
            REG_CONFIG => CONFIG_SLOTS.put(2) | u32::from(self.script.engines),
            REG_DESCRIPTION..DESCRIPTION_END => self.description(offset - REG_DESCRIPTION),
            _ => self.shell.read_register(offset),
        };
        Ok(self.noisy(word))
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        self.shell.write_register(offset, value);
        Ok(())
    }

    fn read_block(&mut self, _: usize, words: &mut [u32]) -> Result<(), Fault> {
        for word in words {
            let next = self.shell.read_word();
            *word = self.noisy(next);
        }
        Ok(())
    }

    fn write_block(&mut self, _: usize, words: &[u32]) -> Result<(), Fault> {
        self.shell.write_block(words, &mut self.script.replies);
        Ok(())
    }
}

fuzz_target!(|script: Script| {
    let shell = Shell::default();
    if let Ok(mut card) = Card::attach(Box::new(Impostor { script, shell, words_read: 0 }))
        && card.counters().is_ok()
    {
        assert!(card.self_test(card.identity().curves[0]).is_err());
    }
});
