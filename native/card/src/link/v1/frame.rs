//! Frames as they lie in the card's slots: a header, the payload and a checksum.

use super::registers::*;
use crate::checksum::checksum;
use crate::engine::Frame;
use crate::fault::{Fault, FaultKind};
use crate::link::description::dead_link;
use crate::registers::LINE_BYTES;

/// The words to transfer for a payload: header, checksum, and padding to a whole line.
pub const fn transfer_words(payload_words: usize) -> usize {
    (HEADER_WORDS + payload_words + 1).next_multiple_of(LINE_BYTES / 4)
}

/// What to write to a request slot.
pub fn request(frame: &Frame, continues: bool, tag: u32) -> Vec<u32> {
    let control = CONTROL_COMMAND.put(frame.command.into())
        | CONTROL_LENGTH.put(frame.payload.len() as u32)
        | CONTROL_CONTINUES.put(continues.into());
    let length = transfer_words(frame.payload.len());
    let mut words = Vec::with_capacity(length);
    words.extend([control, tag]);
    words.extend(&frame.payload);
    words.push(checksum(&words));
    words.resize(length, 0);
    words
}

/// The payload in what was read from a reply slot, if it is whole and carries `tag`.
pub fn reply(slot: &[u32], tag: u32) -> Result<&[u32], Fault> {
    let corrupt = |cause| FaultKind::Corrupt.because(cause);
    let [length, sealed @ ..] = slot else {
        return Err(corrupt("a reply is empty"));
    };
    if slot.iter().take(HEADER_WORDS).all(|word| *word == u32::MAX) {
        return Err(dead_link());
    }
    let Some([found, payload @ .., sum]) = sealed.get(..(*length as usize).saturating_add(2))
    else {
        return Err(corrupt("a reply claims more words than were expected"));
    };
    if checksum(&sealed[..=payload.len()]) != *sum {
        return Err(corrupt("a reply has the wrong checksum"));
    }
    if *found != tag {
        return Err(corrupt("a reply has another frame's tag"));
    }
    Ok(payload)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealed(tag: u32, payload: &[u32]) -> Vec<u32> {
        let mut slot = [&[payload.len() as u32, tag], payload].concat();
        slot.push(checksum(&slot[1..]));
        slot
    }

    #[test]
    fn a_request_is_padded_to_a_line() {
        let frame = Frame {
            command: 0xbeef,
            recipe: vec![],
            payload: vec![5; 14],
            reply_words: 0,
            cycles: 0,
        };
        let words = request(&frame, true, 77);
        assert_eq!(words[..3], [0x800e_beef, 77, 5]);
        assert_eq!(words[16], checksum(&words[..16]));
        assert_eq!(words[17..], [0; 15]);
    }

    #[test]
    fn every_flipped_bit_of_a_reply_is_seen() {
        let mut slot = sealed(9, &[1, 0, u32::MAX, 4]);
        let words = slot.len();
        slot.resize(32, 0);
        assert_eq!(reply(&slot, 9).unwrap(), [1, 0, u32::MAX, 4]);
        for bit in 0..32 * words {
            let mut damaged = slot.clone();
            damaged[bit / 32] ^= 1 << (bit % 32);
            assert_eq!(reply(&damaged, 9).unwrap_err().kind(), FaultKind::Corrupt, "bit {bit}");
        }
    }

    #[test]
    fn stale_blank_and_dead_slots_are_refused() {
        assert!(reply(&sealed(8, &[1]), 9).unwrap_err().to_string().contains("tag"));
        assert_eq!(reply(&[0; 16], 0).unwrap_err().kind(), FaultKind::Corrupt);
        assert_eq!(reply(&[u32::MAX; 16], 9).unwrap_err().kind(), FaultKind::DeadLink);
    }
}
