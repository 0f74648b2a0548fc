//! Frames as they lie in the rings.

use super::rings::LINE_WORDS;
use crate::checksum::checksum;
use crate::engine::Frame;
use crate::fault::{Fault, FaultKind};
use crate::registers::*;

/// More than the shell can add to the cycles of one frame.
const SHELL_CYCLES: u64 = 8192;

/// The words ahead of a reply's payload, and those between it and the checksum.
const REPLY_HEAD: usize = 2;
const REPLY_TAIL: usize = 2;

/// Appends a request in whole lines. `flags` are more bits of its `CONTROL`.
pub fn put_request(outbox: &mut Vec<u32>, tag: u32, frame: &Frame, flags: u32) {
    let length = frame.recipe.len() + frame.payload.len();
    let limit = frame.cycles.saturating_add(SHELL_CYCLES).div_ceil(LIMIT_UNIT_CYCLES as u64);
    let limit = limit.min(BOUNDS_LIMIT.wrap(u32::MAX).into()) as u32;
    let start = outbox.len();
    outbox.extend([
        tag,
        CONTROL_COMMAND.put(frame.command.into()) | CONTROL_LENGTH.put(length as u32) | flags,
        BOUNDS_LIMIT.put(limit) | BOUNDS_RECIPE.put(frame.recipe.len() as u32),
    ]);
    outbox.extend(&frame.recipe);
    outbox.extend(&frame.payload);
    outbox.push(checksum(&outbox[start..]));
    outbox.resize(outbox.len().next_multiple_of(LINE_WORDS), 0);
}

/// The words that a reply with this `HEAD` takes in the ring, if its payload is no longer than `most`.
pub fn reply_words(head: u32, most: usize) -> Result<usize, Fault> {
    let sealed = HEAD_LAST.get(head) as usize + 1;
    match sealed.checked_sub(REPLY_HEAD + REPLY_TAIL) {
        Some(payload) if payload <= most => Ok((sealed + 1).next_multiple_of(LINE_WORDS)),
        _ => Err(FaultKind::Corrupt.because("a reply claims more words than were expected")),
    }
}

/// The payload of a reply whose length `reply_words` has accepted, if it is whole and unmarked.
pub fn payload(reply: &[u32]) -> Result<&[u32], Fault> {
    let last = HEAD_LAST.get(reply[0]) as usize;
    if checksum(&reply[..=last]) != reply[last + 1] {
        return Err(FaultKind::Corrupt.because("a reply has the wrong checksum"));
    }
    let marks = [
        (OUTCOME_DAMAGED, FaultKind::Corrupt, "failed a parity or residue check"),
        (OUTCOME_LATE, FaultKind::Timeout, "took more cycles over a frame than its program can"),
        (OUTCOME_OVERFLOW, FaultKind::WrongAnswer, "overflowed its reply slot"),
    ];
    match marks.into_iter().find(|(mark, ..)| mark.get(reply[last]) == 1) {
        Some((_, kind, cause)) => {
            Err(kind.because(format!("engine {} {cause}", TAG_ENGINE.get(reply[1]))).of_an_engine())
        }
        None => Ok(&reply[REPLY_HEAD..=last - REPLY_TAIL]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealed(payload: &[u32], outcome: u32) -> Vec<u32> {
        let mut reply = [&[payload.len() as u32 + 3, TAG_ENGINE.put(7)], payload].concat();
        reply.extend([1000, outcome]);
        reply.push(checksum(&reply));
        reply.resize(2 * LINE_WORDS, 0);
        reply
    }

    fn read(reply: &[u32]) -> Result<&[u32], Fault> {
        payload(&reply[..reply_words(reply[0], 20)?])
    }

    #[test]
    fn a_request_is_sealed_and_padded_to_a_line() {
        let (recipe, payload) = (vec![4; 2], vec![5; 11]);
        let frame = Frame { command: 0xbeef, recipe, payload, reply_words: 0, cycles: u64::MAX };
        let mut words = vec![9; LINE_WORDS];
        put_request(&mut words, 77, &frame, CONTROL_CONTINUES.put(1));
        assert_eq!(words[16..22], [77, 0x800d_beef, 0x017f_ffff, 4, 4, 5]);
        assert_eq!(words[32], checksum(&words[16..32]));
        assert_eq!(words[33..], [0; 15]);
    }

    #[test]
    fn every_flipped_bit_of_a_reply_is_seen() {
        let reply = sealed(&[1, 0, u32::MAX, 4], 0);
        assert_eq!(read(&reply).unwrap(), [1, 0, u32::MAX, 4]);
        assert!(read(&sealed(&[], 0)).unwrap().is_empty());
        for bit in 0..32 * 9 {
            let mut damaged = reply.clone();
            damaged[bit / 32] ^= 1 << (bit % 32);
            assert_eq!(read(&damaged).unwrap_err().kind(), FaultKind::Corrupt, "bit {bit}");
        }
        assert!(read(&[0; 32]).is_err() && read(&[u32::MAX; 32]).is_err());
    }

    #[test]
    fn a_marked_reply_is_a_fault_of_its_engine() {
        for (mark, kind) in [
            (OUTCOME_DAMAGED, FaultKind::Corrupt),
            (OUTCOME_LATE, FaultKind::Timeout),
            (OUTCOME_OVERFLOW, FaultKind::WrongAnswer),
        ] {
            let fault = read(&sealed(&[1], mark.put(1))).unwrap_err();
            assert!(fault.kind() == kind && fault.to_string().starts_with("engine 7 "));
            assert!(fault.is_engine_fault());
        }
    }
}
