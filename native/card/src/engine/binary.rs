//! Frames for the binary engine: one product to a sequence, and as many of its pairs to a frame as fit.
//!
//! A field element travels as 32-bit words, the lowest first. A pair is x1, y1, x2, y2.

mod isa;

use pairingd_arithmetic::Curve;
use pairingd_batch::{Product, Reading};

use super::{Codec, Frame, Sequence};
use crate::image::Image;
use crate::registers::BASIC_PAYLOAD_WORDS;

/// Coordinates in a pair, and coefficients in a result.
const ELEMENTS: usize = 4;

struct Binary {
    element_bytes: usize,
    /// The bits of an element.
    degree: usize,
    /// The most cycles that a sequence of one pair takes.
    cycle_limit: u64,
}

/// The codec for a program on a binary curve.
pub fn new(curve: Curve, image: &Image) -> Result<Box<dyn Codec>, String> {
    let element_bytes = curve.field_bytes();
    let degree = image.fact("degree")? as usize;
    if !curve.is_binary() || degree.div_ceil(8) != element_bytes {
        return Err(format!("a program over GF(2^{degree}) cannot serve {}", curve.name()));
    }
    Ok(Box::new(Binary { element_bytes, degree, cycle_limit: image.fact("cycle_limit")? }))
}

impl Binary {
    fn element_words(&self) -> usize {
        self.degree.div_ceil(32)
    }

    fn frames(&self, product: &Product) -> Vec<Frame> {
        // A pair with the point at infinity is a factor of 1. With no pairs the engine replies 1.
        let mut payload = Vec::new();
        for pair in &product.pairs {
            if let (Some(g1), Some(g2)) = (&pair.g1, &pair.g2) {
                let elements = [g1, g2].into_iter().flat_map(|xy| xy.chunks(self.element_bytes));
                payload.extend(elements.flat_map(|element| element.rchunks(4).map(word)));
            }
        }

        let pair_words = ELEMENTS * self.element_words();
        let mut parts: Vec<_> =
            payload.chunks(BASIC_PAYLOAD_WORDS / pair_words * pair_words).collect();
        let last = parts.pop().unwrap_or_default();
        let frame = |part: &[u32], reply_words| {
            let pairs = part.len() / pair_words;
            Frame {
                command: (pairs as u16) << isa::COMMAND_PAIRS_LOW
                    | u16::from(product.verdict) << isa::COMMAND_CHECK_LOW,
                recipe: Vec::new(),
                payload: part.to_vec(),
                reply_words,
                cycles: self.cycle_limit * (pairs as u64 + 1),
            }
        };
        let reply_words = if product.verdict { 1 } else { pair_words };
        parts.into_iter().map(|part| frame(part, 0)).chain([frame(last, reply_words)]).collect()
    }

    /// Big-endian coefficients, unless the reply's length or an unused bit is wrong.
    fn value(&self, reply: &[u32]) -> Option<Vec<u8>> {
        let words = self.element_words();
        if reply.len() != ELEMENTS * words {
            return None;
        }
        let mut value = Vec::with_capacity(ELEMENTS * self.element_bytes);
        for element in reply.chunks(words) {
            if u64::from(element[words - 1]) >> (self.degree - 32 * (words - 1)) != 0 {
                return None;
            }
            let bytes = element.iter().rev().flat_map(|word| word.to_be_bytes());
            value.extend(bytes.skip(4 * words - self.element_bytes));
        }
        Some(value)
    }
}

/// The value of up to four big-endian bytes.
fn word(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

impl Codec for Binary {
    fn lanes(&self) -> usize {
        1
    }

    fn pack(&self, products: &[Product]) -> Vec<Sequence> {
        let sequence =
            |(index, product)| Sequence { products: vec![index], frames: self.frames(product) };
        products.iter().enumerate().map(sequence).collect()
    }

    fn read(&self, products: &[&Product], replies: &[Vec<u32>]) -> Option<Vec<Reading>> {
        let ([product], Some((reply, earlier))) = (products, replies.split_last()) else {
            return None;
        };
        if earlier.iter().any(|reply| !reply.is_empty()) {
            return None;
        }
        let reading = match (product.verdict, reply.as_slice()) {
            (true, &[verdict @ (0 | 1)]) => Reading::Verdict(verdict == 1),
            (true, _) => return None,
            (false, _) => Reading::Value(self.value(reply)?),
        };
        Some(vec![reading])
    }
}

#[cfg(test)]
mod tests;
