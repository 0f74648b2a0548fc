//! Armour as it is pasted: mail and terminals indent its lines, pad them, and add empty ones.

use std::io::{self, BufRead, Cursor, Read};

/// Far more than a line of armour has. It bounds the memory of one that never ends.
const MAX_LINE_BYTES: u64 = 1024;

/// The source's lines without the space around them, and without the empty ones.
pub(super) struct Trimmed<R> {
    source: R,
    line: Cursor<Vec<u8>>,
}

impl<R> Trimmed<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: Cursor::default() }
    }
}

impl<R: BufRead> Read for Trimmed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.line.fill_buf()?.is_empty() {
            self.line.set_position(0);
            let line = self.line.get_mut();
            line.clear();
            if self.source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', line)? == 0 {
                break;
            }
            line.drain(..line.len() - line.trim_ascii_start().len());
            line.truncate(line.trim_ascii_end().len());
            if !line.is_empty() {
                line.push(b'\n');
            }
        }
        self.line.read(buffer)
    }
}
