//! The commands and payloads that bring a group's pairs to the lanes.

use pairingd_arithmetic::{AffinePair, Group};
use pairingd_batch::Product;

use super::isa;
use super::layout::Layout;
use super::program::Program;
use crate::engine::Frame;

/// A lane's product and the index of its pair, if the lane has any in this frame.
type Lane<'a> = Option<(&'a Product, usize)>;

/// One frame for each round. None of them asks for results yet.
pub fn frames(program: &Program, group: &[&Product], layout: &Layout, shared: bool) -> Vec<Frame> {
    let frame = |round| {
        let lane = |lane| layout.place(round, lane).map(|(product, pair)| (group[product], pair));
        let mut frame = pairs(program, &(0..program.lanes).map(lane).collect::<Vec<_>>(), shared);
        if round == 0 {
            frame.command |= isa::FIRST;
        }
        if round + 1 == layout.rounds() && layout.is_spread() {
            // For each stride, whether each lane hands its product to the lane that far below it.
            frame.command |= isa::FOLD;
            for stride in (0..program.lanes.ilog2()).map(|power| 1 << power) {
                let passes_down = |lane| u32::from(layout.shares_item(lane, stride));
                frame.payload.extend((0..program.lanes).map(passes_down));
            }
        }
        frame
    };
    (0..layout.rounds()).map(frame).collect()
}

/// Makes a sequence's first frame prepare the G2 point of `pair`.
pub fn prepare(program: &Program, frame: &mut Frame, pair: &AffinePair) {
    let mut payload = Vec::new();
    push_points(program, &mut payload, &vec![Some(pair); program.lanes], Group::G2);
    frame.payload.splice(..0, payload);
    frame.command |= isa::PREPARE;
    frame.cycles = frame.cycles.saturating_add(program.prepare_cycles.unwrap_or(0));
}

/// Undoes [`prepare`].
pub fn omit_preparing(program: &Program, frame: &mut Frame) {
    frame.payload.drain(..4 * program.lanes * program.element_words);
    frame.command &= !isa::PREPARE;
    frame.cycles = frame.cycles.saturating_sub(program.prepare_cycles.unwrap_or(0));
}

pub fn point(pair: &AffinePair, group: Group) -> Option<&[u8]> {
    if group == Group::G1 { pair.g1.as_deref() } else { pair.g2.as_deref() }
}

/// A pair with a point at infinity counts as 1, but its other point is checked.
fn pairs(program: &Program, lanes: &[Lane], shared: bool) -> Frame {
    let groups = &Group::ALL[..if shared { 1 } else { 2 }];
    let pairs: Vec<_> = lanes.iter().map(|lane| lane.map(|(p, at)| &p.pairs[at])).collect();
    let mut payload = Vec::with_capacity(program.lanes * (6 * program.element_words + 9));
    for &group in groups {
        push_points(program, &mut payload, &pairs, group);
    }
    let counts = pairs.iter().map(|pair| pair.is_some_and(|p| p.g1.is_some() && p.g2.is_some()));
    payload.extend(counts.clone().map(u32::from));

    let mut command = counts.map(u16::from).sum::<u16>() << isa::PAIRS_SHIFT;
    let mut cycles = program.pair_cycles;
    if shared {
        command |= isa::SHARED;
    }
    let mut products = lanes.iter().flatten().map(|(product, _)| product);
    if program.skips_g1_check && products.clone().all(|product| product.g1_checked) {
        command |= isa::G1_CHECKED;
    }
    if products.any(|product| product.compressed != [false; 2]) {
        command |= isa::COMPRESSED;
        cycles = cycles.saturating_add(program.decompress_cycles.unwrap_or(0));
        for &group in groups {
            let signs = lanes.iter().map(|lane| {
                let (product, pair) = lane.filter(|(p, _)| p.compressed[group as usize])?;
                Some(product.larger_y[pair][group as usize])
            });
            payload.extend(signs.clone().map(|sign| u32::from(sign.is_some())));
            payload.extend(signs.map(|sign| u32::from(sign.unwrap_or(0))));
        }
    }
    Frame { command, recipe: Vec::new(), payload, reply_words: program.lanes, cycles }
}

/// The point at infinity, that of an empty lane, and a compressed point's y travel as zeros.
fn push_points(
    program: &Program,
    payload: &mut Vec<u32>,
    pairs: &[Option<&AffinePair>],
    group: Group,
) {
    let (bytes, start) = (4 * program.element_words, payload.len());
    let elements = if group == Group::G1 { 2 } else { 4 };
    payload.resize(start + elements * pairs.len() * program.element_words, 0);
    let rows: &mut [u8] = bytemuck::cast_slice_mut(&mut payload[start..]);
    for (lane, pair) in pairs.iter().enumerate() {
        let point = pair.and_then(|pair| point(pair, group)).unwrap_or_default();
        for (element, number) in point.chunks_exact(bytes).enumerate() {
            reverse_number(number, &mut rows[(element * pairs.len() + lane) * bytes..][..bytes]);
        }
    }
}

/// Copies a number of whole 64-bit words into the other byte order.
pub fn reverse_number(from: &[u8], to: &mut [u8]) {
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0.iter().rev()) {
        *to = u64::from_be_bytes(*from).to_le_bytes();
    }
}
