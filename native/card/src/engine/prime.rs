//! Frames for the prime engine. A frame gives one pair to each lane, and a group of products takes
//! as many frames as its longest lane has pairs. A sequence is one group, or all the neighbouring
//! groups that share a G2 point.
//!
//! Payloads and replies go element by element, then lane by lane, then from the lowest word up.

mod isa;
mod layout;
mod program;
mod reply;
mod request;

use pairingd_arithmetic::Curve;
use pairingd_batch::{Abilities, Product, Reading};

use self::layout::Layout;
use self::program::Program;
use super::{Codec, Frame, Sequence};
use crate::image::Image;
use crate::recipe::MAX_PREFIX_BYTES;

/// The codec for a program on a prime curve. `digests` says whether the card's shell can hash.
pub fn new(curve: Curve, image: &Image, digests: bool) -> Result<Box<dyn Codec>, String> {
    Ok(Box::new(Program::new(curve, image, digests)?))
}

fn lengths(products: &[&Product]) -> Vec<usize> {
    products.iter().map(|product| product.pairs.len()).collect()
}

/// The number of the G2 point that all these products share, if the program can prepare it.
fn shared_g2(program: &Program, products: &[&Product]) -> Option<usize> {
    let point = products[0].shared_g2.filter(|_| program.prepares() && !products[0].compressed[1]);
    point.filter(|_| products.iter().all(|product| product.shared_g2 == point))
}

impl Codec for Program {
    fn lanes(&self) -> usize {
        self.lanes
    }

    fn prepares(&self) -> bool {
        self.prepare_cycles.is_some()
    }

    fn is_preparing(&self, first: &Frame) -> bool {
        first.command & isa::PREPARE != 0
    }

    fn omit_preparing(&self, first: &mut Frame) {
        request::omit_preparing(self, first);
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            decompresses: self.decompress_cycles.is_some(),
            skips_g1_check: self.skips_g1_check,
            tag_prefix_bytes: self.digests.then_some(MAX_PREFIX_BYTES),
        }
    }

    fn pack(&self, products: &[Product]) -> Vec<Sequence> {
        let products: Vec<_> = products.iter().collect();
        let (mut sequences, mut prepared) = (Vec::<Sequence>::new(), None);
        for (taken, layout) in Layout::groups(&lengths(&products), self.lanes) {
            let group = &products[taken.clone()];
            let shared = shared_g2(self, group);
            let mut frames = request::frames(self, group, &layout, shared.is_some());
            let last = frames.last_mut().expect("a layout has a round");
            reply::ask_for_results(self, last, group, &layout);
            match sequences.last_mut() {
                Some(sequence) if shared.is_some() && shared == prepared => {
                    sequence.products.extend(taken);
                    sequence.frames.append(&mut frames);
                }
                _ => {
                    if shared.is_some() {
                        request::prepare(self, &mut frames[0], &group[0].pairs[0]);
                    }
                    sequences.push(Sequence { products: taken.collect(), frames });
                }
            }
            prepared = shared;
        }
        sequences
    }

    fn read(&self, products: &[&Product], mut replies: &[Vec<u32>]) -> Option<Vec<Reading>> {
        let mut readings = Vec::with_capacity(products.len());
        for (taken, layout) in Layout::groups(&lengths(products), self.lanes) {
            let own = replies.split_off(..layout.rounds())?;
            readings.extend(reply::read(self, &products[taken], &layout, own)?);
        }
        replies.is_empty().then_some(readings)
    }
}

#[cfg(test)]
mod tests;
