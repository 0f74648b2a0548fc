//! Follows the frames that pass in one direction, by their headers (RFC 9113, section 4.1).

use std::ops::Range;

const HEADER_BYTES: usize = 9;
const DATA: u8 = 0;
const HEADERS: u8 = 1;
const PADDED: u8 = 8;

/// What some bytes of a frame's payload are.
pub enum Part {
    /// Of this stream's body.
    Data(u32),
    Headers,
}

pub struct Frames {
    /// The current frame's, or as much of the next one's as has passed.
    header: [u8; HEADER_BYTES],
    header_bytes: usize,
    payload_left: usize,
    /// How many of the payload's last bytes mean nothing. `None` until the payload says.
    padding: Option<usize>,
}

impl Frames {
    /// The first frame follows a preface of so many bytes.
    pub fn after(preface: usize) -> Self {
        let header = [0; HEADER_BYTES];
        Self { header, header_bytes: 0, payload_left: preface, padding: Some(preface) }
    }

    /// Steps over the next bytes, and says where among them are bodies and headers.
    pub fn advance(&mut self, bytes: &[u8]) -> Vec<(Part, Range<usize>)> {
        let (mut at, mut parts) = (0, Vec::new());
        while at < bytes.len() {
            let mut step = 1;
            if self.payload_left == 0 {
                self.read_header(bytes[at]);
                at += step;
                continue;
            }
            if let Some(padding) = self.padding {
                step = self.payload_left.min(bytes.len() - at);
                let range = at..at + step.min(self.payload_left.saturating_sub(padding));
                match self.header {
                    _ if range.is_empty() => {}
                    [_, _, _, DATA, _, a, b, c, d] => {
                        parts.push((Part::Data(u32::from_be_bytes([a & 0x7f, b, c, d])), range));
                    }
                    [_, _, _, HEADERS, ..] => parts.push((Part::Headers, range)),
                    _ => {}
                }
            } else {
                self.padding = Some(bytes[at].into());
            }
            self.payload_left -= step;
            at += step;
        }
        parts
    }

    fn read_header(&mut self, byte: u8) {
        self.header[self.header_bytes] = byte;
        self.header_bytes = (self.header_bytes + 1) % HEADER_BYTES;
        if let (0, [high, middle, low, kind, flags, ..]) = (self.header_bytes, self.header) {
            self.payload_left = u32::from_be_bytes([0, high, middle, low]) as usize;
            self.padding = (kind != DATA || flags & PADDED == 0).then_some(0);
        }
    }
}
