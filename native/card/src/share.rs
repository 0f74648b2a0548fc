//! One engine's part of a chunk: products on one path, and the known answers that run behind them.

use std::cmp::Reverse;
use std::mem;
use std::sync::Arc;

use pairingd_batch::{Product, Reading};

use crate::engine::{Codec, Frame, Sequence};
use crate::engine_path::Placed;
use crate::fault::{Fault, FaultKind};
use crate::known_answers::Known;

pub struct Share {
    pub engine: usize,
    /// A product for each of `places`, and then one for each of `known`.
    products: Vec<Product>,
    /// Indexes into the chunk.
    places: Vec<usize>,
    known: Arc<[Known]>,
    /// Each sequence with its count of frames, which outlasts the frames themselves.
    sequences: Vec<(Sequence, usize)>,
}

impl Share {
    pub fn new(engine: usize, work: Placed, known: Arc<[Known]>, codec: &dyn Codec) -> Self {
        let (places, mut products): (Vec<_>, Vec<_>) = work.into_iter().unzip();
        products.extend(known.iter().map(|known| known.product.clone()));
        let counted = |sequence: Sequence| {
            let frames = sequence.frames.len();
            (sequence, frames)
        };
        let mut sequences: Vec<_> = codec.pack(&products).into_iter().map(counted).collect();
        // However the codec grouped them, known answers run last.
        sequences.sort_by_cached_key(|(sequence, _)| {
            let known = sequence.products.iter().filter(|index| **index >= places.len()).count();
            (known > 0, known == sequence.products.len())
        });
        Self { engine, products, places, known, sequences }
    }

    /// Each sequence's frames, in the order that they must run.
    pub fn take_frames(&mut self) -> impl Iterator<Item = Vec<Frame>> {
        self.sequences.iter_mut().map(|(sequence, _)| mem::take(&mut sequence.frames))
    }

    /// Takes the share's replies off the front of `replies`. Gives the place and the reading of
    /// each of its own products, if every reply is sound and every known answer right.
    pub fn read(
        &self,
        codec: &dyn Codec,
        replies: &mut &[Vec<u32>],
    ) -> Result<Vec<(usize, &Product, Reading)>, Fault> {
        let wrong = |cause: &str| {
            Err(FaultKind::WrongAnswer.because(format!("engine {} {cause}", self.engine)))
        };
        let mut placed = Vec::with_capacity(self.places.len());
        for (sequence, frames) in &self.sequences {
            let products: Vec<_> = sequence.products.iter().map(|at| &self.products[*at]).collect();
            let readings = replies.split_off(..*frames).and_then(|own| codec.read(&products, own));
            let Some(readings) = readings.filter(|readings| all_fit(readings, &products)) else {
                return wrong("sent a reply that means nothing");
            };
            for (index, reading) in sequence.products.iter().zip(readings) {
                match index.checked_sub(self.places.len()).map(|index| &self.known[index]) {
                    None => placed.push((self.places[*index], &self.products[*index], reading)),
                    Some(known) if known.reading == reading => {}
                    Some(known) => return wrong(&format!("failed a known answer: {}", known.what)),
                }
            }
        }
        Ok(placed)
    }
}

fn all_fit(readings: &[Reading], products: &[&Product]) -> bool {
    readings.len() == products.len()
        && readings.iter().zip(products).all(|(reading, product)| match *reading {
            Reading::Value(_) => true,
            Reading::Verdict(_) => product.verdict,
            Reading::Tag(_) => product.tag.is_some(),
            Reading::OutsideSubgroup { pair, .. } => pair < product.pairs.len(),
            Reading::NotOnCurve { pair, group } => {
                pair < product.pairs.len() && product.compressed[group as usize]
            }
        })
}

/// Spreads work over the engines, starting at number `first`, and puts `known` behind each part.
///
/// A round takes as long with one lane filled as with all, so engines are filled one at a time, up
/// to the fewest rounds that hold everything.
pub fn deal(
    mut work: Placed,
    engines: usize,
    first: usize,
    known: &Arc<[Known]>,
    codec: &dyn Codec,
) -> Vec<Share> {
    let (lanes, reserved) = (codec.lanes(), known.len());
    let room = (work.len().div_ceil(engines) + reserved).next_multiple_of(lanes) - reserved;

    // Lanes run in step, so products of like length go together, to the engine with the least to do.
    work.sort_by_key(|(_, product)| Reverse(product.pairs.len()));
    let mut parts: Vec<(usize, Placed)> = (0..engines).map(|_| (0, Vec::new())).collect();
    let mut work = work.into_iter().peekable();
    while let Some(longest) = work.peek().map(|(_, product)| product.pairs.len()) {
        let open = parts.iter_mut().filter(|(_, part)| part.len() < room);
        let (load, part) = open.min_by_key(|(load, _)| *load).expect("there is room for all");
        *load += longest;
        part.extend(work.by_ref().take(lanes.min(room - part.len())));
    }
    let parts = parts.into_iter().enumerate().filter(|(_, (_, part))| !part.is_empty());
    let share =
        |(offset, (_, part))| Share::new((first + offset) % engines, part, known.clone(), codec);
    parts.map(share).collect()
}

#[cfg(test)]
mod tests;
