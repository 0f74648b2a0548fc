//! gRPC's C core sends the whole list of an `ipv4:A:P,B:P` target as its `:authority`.
//!
//! That is no authority, so h2 would reset every call. The service never reads it.

use std::ops::Range;

/// As that client writes it: a literal with a new name, and no Huffman code (RFC 7541, 6.2.1).
const FIELD: &[u8] = b"\x40\x0a:authority";

/// Where a header block has such a list. Overwriting it leaves HPACK's table the same size.
pub fn find_list(block: &[u8]) -> Option<Range<usize>> {
    let at = block.windows(FIELD.len()).position(|window| window == FIELD)? + FIELD.len();
    let (start, length) = match block[at..] {
        [length @ ..0x7f, ..] => (at + 1, usize::from(length)),
        [0x7f, low @ ..0x80, ..] => (at + 2, 0x7f + usize::from(low)),
        [0x7f, low, high @ ..0x80, ..] => {
            (at + 3, 0x7f + usize::from(low & 0x7f) + (usize::from(high) << 7))
        }
        _ => return None,
    };
    block.get(start..start + length)?.contains(&b',').then_some(start..start + length)
}
