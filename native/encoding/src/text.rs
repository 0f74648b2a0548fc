//! Hex and base64 with no branch or table index on a digit's value.
//!
//! Each loop is plain byte arithmetic, which the compiler turns into vector code.

use pairingd_arithmetic::{named_enum, secret::Mask};

named_enum! {
    /// How bytes are written in JSON.
    Encoding as "encoding" {
        /// Read in either case, with or without `0x`. Written in lower case.
        Hex = "hex",
        /// Read in the standard or URL alphabet, padded or not. Written standard and padded.
        Base64 = "base64",
    }
}

/// What a character outside the alphabet decodes to.
const INVALID: u8 = 0x80;

impl Encoding {
    /// Decodes `text`, ignoring white space around it.
    ///
    /// # Errors
    /// The cause, such as "is not hexadecimal at position 0". It repeats none of the text.
    pub fn decode(self, text: &[u8]) -> Result<Vec<u8>, String> {
        let (text, start) = trim(text);
        match self {
            Self::Hex => pack_hex(&hex_digits(text, start)?),
            Self::Base64 => decode_base64(text, start),
        }
    }

    /// Appends the text of `bytes` to `out`.
    pub fn encode_into(self, bytes: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Hex => encode_hex(bytes, out),
            Self::Base64 => encode_base64(bytes, out),
        }
    }
}

/// All ones if `c` lies from `first` to `last`, a span of fewer than 128.
#[inline(always)]
fn within(c: u8, first: u8, last: u8) -> u8 {
    let offset = c.wrapping_sub(first);
    ((offset.wrapping_sub(last - first + 1) & !offset).cast_signed() >> 7).cast_unsigned()
}

/// For questions that every digit answers alike, so that the answer tells nothing of its value.
fn reveal(flag: u8) -> bool {
    Mask::from_bit(u64::from(flag & 1)).reveal()
}

fn is_space(c: u8) -> bool {
    reveal(within(c, b'\t', b'\r') | within(c, b' ', b' '))
}

/// The value of each character, or the position of the first that has none.
#[inline(always)]
fn digits(text: &[u8], value: impl Fn(u8) -> u8) -> Result<Vec<u8>, usize> {
    let digits: Vec<u8> = text.iter().map(|&c| value(c)).collect();
    if reveal(digits.iter().fold(0, |any, digit| any | digit) >> 7) {
        return Err(digits.iter().take_while(|&digit| !reveal(digit >> 7)).count());
    }
    Ok(digits)
}

/// The text without the white space around it, and where it starts.
fn trim(text: &[u8]) -> (&[u8], usize) {
    let start = text.iter().take_while(|&&c| is_space(c)).count();
    let spaces = text[start..].iter().rev().take_while(|&&c| is_space(c)).count();
    (&text[start..text.len() - spaces], start)
}

fn has_hex_prefix(text: &[u8]) -> bool {
    text.len() >= 2 && reveal(within(text[0], b'0', b'0') & within(text[1] | 0x20, b'x', b'x'))
}

fn hex_digits(text: &[u8], start: usize) -> Result<Vec<u8>, String> {
    let prefix = if has_hex_prefix(text) { 2 } else { 0 };
    digits(&text[prefix..], |c| {
        let (decimal, letter) = (within(c, b'0', b'9'), within(c | 0x20, b'a', b'f'));
        ((c & 15) + (letter & 9)) | (!(decimal | letter) & INVALID)
    })
    .map_err(|at| format!("is not hexadecimal at position {}", start + prefix + at))
}

fn pack_hex(digits: &[u8]) -> Result<Vec<u8>, String> {
    let (pairs, []) = digits.as_chunks::<2>() else {
        return Err(format!("has an odd number of hexadecimal digits, {}", digits.len()));
    };
    Ok(pairs.iter().map(|[high, low]| high << 4 | low).collect())
}

/// The big-endian bytes of a number written as `0x` and any count of digits. `None` without `0x`.
pub(crate) fn hex_number(text: &[u8]) -> Option<Result<Vec<u8>, String>> {
    let (text, start) = trim(text);
    has_hex_prefix(text).then(|| {
        let digits = hex_digits(text, start)?;
        pack_hex(&[&[0][..digits.len() % 2], &digits].concat())
    })
}

fn encode_hex(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    for (pair, byte) in out[start..].as_chunks_mut::<2>().0.iter_mut().zip(bytes) {
        // Adding 6 carries into bit 4 exactly for the digits that are letters.
        *pair = [byte >> 4, byte & 15].map(|digit| digit + b'0' + ((digit + 6) >> 4) * 39);
    }
}

fn decode_base64(text: &[u8], start: usize) -> Result<Vec<u8>, String> {
    let padding = text.iter().rev().take(2).take_while(|&&c| reveal(within(c, b'=', b'='))).count();
    let mut digits = digits(&text[..text.len() - padding], |c| {
        let (upper, lower) = (within(c, b'A', b'Z'), within(c, b'a', b'z'));
        let decimal = within(c, b'0', b'9');
        let plus = within(c, b'+', b'+') | within(c, b'-', b'-');
        let slash = within(c, b'/', b'/') | within(c, b'_', b'_');
        (upper & c.wrapping_sub(b'A'))
            | (lower & c.wrapping_sub(b'a' - 26))
            | (decimal & c.wrapping_add(52 - b'0'))
            | (plus & 62)
            | (slash & 63)
            | (!(upper | lower | decimal | plus | slash) & INVALID)
    })
    .map_err(|at| format!("is not base64 at position {}", start + at))?;
    if digits.len() % 4 == 1 || (padding > 0 && !text.len().is_multiple_of(4)) {
        return Err(format!("has {} characters, which is no length of base64", text.len()));
    }
    let length = digits.len() * 3 / 4;
    digits.resize(digits.len().next_multiple_of(4), 0);
    let quads = digits.as_chunks::<4>().0.iter();
    let triples = quads.map(|[a, b, c, d]| [a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d]);
    let mut bytes = triples.collect::<Vec<_>>().into_flattened();
    if !Mask::all_zero(&bytes[length..]).reveal() {
        return Err("has stray bits in its last base64 digit, as if it were cut short".into());
    }
    bytes.truncate(length);
    Ok(bytes)
}

fn encode_base64(bytes: &[u8], out: &mut Vec<u8>) {
    let split =
        |[a, b, c]: [u8; 3]| [a >> 2, (a & 3) << 4 | b >> 4, (b & 15) << 2 | c >> 6, c & 63];
    let start = out.len();
    let (triples, rest) = bytes.as_chunks::<3>();
    out.extend(triples.iter().flat_map(|&triple| split(triple)));
    if let [a, b @ ..] = rest {
        out.extend(&split([*a, b.first().copied().unwrap_or(0), 0])[..=rest.len()]);
    }
    for digit in &mut out[start..] {
        // Each run of the alphabet lies at a fixed distance from the one before.
        let from = |first: u8, step: i8| within(*digit, first, 63) & step.cast_unsigned();
        let steps = [b'A', from(26, 6), from(52, -75), from(62, -15), from(63, 3)];
        *digit = steps.into_iter().fold(*digit, u8::wrapping_add);
    }
    out.resize(start + 4 * bytes.len().div_ceil(3), b'=');
}
