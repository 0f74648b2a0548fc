//! The part of the card that differs between the versions of its interface.

use arbitrary::Arbitrary;

/// Each reply's length and its first words.
#[derive(Arbitrary, Debug)]
pub struct Replies(Vec<(u8, Vec<u32>)>);

impl Replies {
    pub fn next_payload(&mut self) -> Vec<u32> {
        let (length, mut payload) = self.0.pop().unwrap_or_default();
        payload.resize(length.into(), 0);
        payload
    }
}

pub trait Shell: Send {
    fn read_register(&self, offset: usize) -> u32;

    fn write_register(&mut self, offset: usize, value: u32);

    /// One word of the window.
    fn read_word(&mut self, offset: usize) -> u32;

    /// Answers each request as soon as it is whole.
    fn write_block(&mut self, offset: usize, words: &[u32], replies: &mut Replies);
}
