//! Recipes, by which the shell hashes parts of an engine's reply and returns only the digests.

use std::ops::Range;

use crate::registers::*;

/// The longest prefix of a message. One prefix of this length leaves room for 32 digests of twelve
/// numbers each; different prefixes take more.
pub const MAX_PREFIX_BYTES: usize = 64;

/// The words of a digest, each big-endian.
pub const DIGEST_WORDS: usize = 8;

/// A slot begins with `HEAD` and `TAG`. The recipe follows, and then the engine's reply.
const TAG_ADDRESS: usize = 1;
const RECIPE_ADDRESS: usize = 2;

/// Where a step reads, as an index into the engine's reply or the recipe's own literal words.
#[derive(Clone, Copy)]
enum StepInput {
    Reply(usize),
    Literal(usize),
}

/// What the host is to get in place of an engine's reply, in order.
#[derive(Default)]
pub struct Recipe {
    /// Each with its fields but `ADDRESS` and `MORE`.
    steps: Vec<(StepInput, u32)>,
    literals: Vec<u32>,
    words_out: usize,
}

impl Recipe {
    /// Passes these words of the reply through.
    pub fn copy(&mut self, words: Range<usize>) {
        self.words_out += words.len();
        self.steps.push((StepInput::Reply(words.start), STEP_WORDS.put(words.len() as u32)));
    }

    /// Appends the SHA-256 of `prefix` and some numbers in the reply, each of which lies from its
    /// lowest word up and is hashed in the byte order given.
    pub fn digest(
        &mut self,
        prefix: &[u8],
        numbers: impl IntoIterator<Item = Range<usize>>,
        little_endian: bool,
    ) {
        // The shell hashes each word with the last `carried` bytes of the one before, and the first
        // word only primes it. So the prefix is padded in front, to end where the numbers begin.
        let carried = prefix.len() % 4;
        let hashed = STEP_HASHES.put(1) | STEP_CARRIED.put(carried as u32);
        self.hash_literal(&[&[0; 4][carried..], prefix].concat(), hashed);

        let mut length = prefix.len();
        for number in numbers.into_iter().filter(|number| !number.is_empty()) {
            length += 4 * number.len();
            let (first, order) = if little_endian {
                (number.start, STEP_SWAPS)
            } else {
                (number.end - 1, STEP_DESCENDS)
            };
            let fields = hashed | order.put(1) | STEP_WORDS.put(number.len() as u32);
            self.steps.push((StepInput::Reply(first), fields));
        }

        // FIPS 180-4, 5.1.1.
        let mut padding = vec![0x80];
        padding.resize((length + 9).next_multiple_of(64) - length - 8, 0);
        padding.extend((8 * length as u64).to_be_bytes());
        padding.resize(padding.len() + carried, 0);
        self.hash_literal(&padding, hashed | STEP_FINISHES.put(1));
        self.words_out += DIGEST_WORDS;
    }

    /// The words that the host will get.
    pub fn reply_words(&self) -> usize {
        self.words_out
    }

    /// The recipe as a frame carries it.
    pub fn finish(self) -> Vec<u32> {
        // The recipe also makes the new reply's `HEAD`, from a last literal, and copies its `TAG`.
        let head = HEAD_LAST.put((self.words_out + FRAMING_WORDS - 1) as u32);
        let literals_at = RECIPE_ADDRESS + 2 + self.steps.len();
        let head_at = literals_at + self.literals.len();
        let own = self.steps.iter().map(|&(source, fields)| match source {
            StepInput::Literal(index) => (literals_at + index, fields),
            StepInput::Reply(index) => (head_at + 1 + index, fields),
        });
        let framing = [head_at, TAG_ADDRESS].map(|address| (address, STEP_WORDS.put(1)));
        let step = |(address, fields)| STEP_ADDRESS.put(address as u32) | fields | STEP_MORE.put(1);
        let mut words: Vec<_> = framing.into_iter().chain(own).map(step).collect();
        words[self.steps.len() + 1] ^= STEP_MORE.put(1);
        words.extend(self.literals);
        words.push(head);
        words
    }

    /// A frame's digests mostly share their prefix and padding, which are then sent once.
    fn hash_literal(&mut self, bytes: &[u8], fields: u32) {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
        let known = self.literals.windows(words.len()).position(|known| known == words);
        let index = known.unwrap_or_else(|| {
            self.literals.extend(&words);
            self.literals.len() - words.len()
        });
        self.steps.push((StepInput::Literal(index), fields | STEP_WORDS.put(words.len() as u32)));
    }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    /// Follows a recipe as the shell does, but hashes with padding removed.
    fn follow(recipe: &[u32], tag: u32, reply: &[u32]) -> Vec<u32> {
        let slot = [&[0, tag], recipe, reply].concat();
        let (mut out, mut message) = (Vec::new(), Vec::new());
        for &step in recipe {
            let (first, set) =
                (STEP_ADDRESS.get(step) as usize, |flag: crate::BitField| flag.get(step) == 1);
            for index in 0..STEP_WORDS.get(step) as usize {
                let word = slot[if set(STEP_DESCENDS) { first - index } else { first + index }];
                let bytes = if set(STEP_SWAPS) { word.to_le_bytes() } else { word.to_be_bytes() };
                if set(STEP_HASHES) { message.extend(bytes) } else { out.push(word) }
            }
            if set(STEP_FINISHES) {
                let carried = STEP_CARRIED.get(step) as usize;
                let padded = &message[4 - carried..message.len() - carried];
                let (text, bits) = padded.split_last_chunk().unwrap();
                let (text, padding) = text.split_at(u64::from_be_bytes(*bits) as usize / 8);
                assert!(padded.len() % 64 == 0 && padding.len() <= 64 && padding[0] == 0x80);
                assert!(padding[1..].iter().all(|byte| *byte == 0));
                out.extend(words(&Sha256::digest(text)));
                message.clear();
            }
            if !set(STEP_MORE) {
                break;
            }
        }
        out
    }

    fn words(digest: &[u8]) -> Vec<u32> {
        digest.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect()
    }

    #[test]
    fn a_recipe_gives_copies_and_digests_for_every_length_of_prefix() {
        let reply = [0x0403_0201, 0x0807_0605, 0x0c0b_0a09];
        for length in 0..=MAX_PREFIX_BYTES {
            let prefix: Vec<u8> = (100..).take(length).collect();
            let mut recipe = Recipe::default();
            recipe.copy(1..3);
            recipe.digest(&prefix, [2..3, 0..2], false);
            recipe.digest(&prefix, [2..3, 0..2], true);
            assert_eq!(recipe.reply_words(), 18);
            let digest = |value: [u8; 12]| words(&Sha256::digest([&prefix[..], &value].concat()));
            let expected = [
                vec![21, 77, reply[1], reply[2]],
                digest([12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]),
                digest([9, 10, 11, 12, 1, 2, 3, 4, 5, 6, 7, 8]),
            ];
            assert_eq!(follow(&recipe.finish(), 77, &reply), expected.concat());
        }
    }

    #[test]
    fn thirty_two_digests_with_the_longest_prefix_fit_a_frame() {
        let mut recipe = Recipe::default();
        for _ in 0..32 {
            recipe.digest(&[7; MAX_PREFIX_BYTES], (0..12).map(|n| 8 * n..8 * n + 8), false);
        }
        assert!(recipe.finish().len() < 1 << BOUNDS_RECIPE.bits);
    }
}
