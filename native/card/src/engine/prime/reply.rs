//! How a group's results are asked for, and read.
//!
//! The engine's last reply has each lane's status, then its coefficients, then its verdict. Where
//! tags are wanted, the shell turns that into the statuses and then each product's own result.

use std::ops::Range;

use pairingd_arithmetic::Group;
use pairingd_batch::{Product, Reading, TagRequest};
use pairingd_encoding::GtFormat;

use super::isa;
use super::layout::Layout;
use super::program::Program;
use super::request::{point, reverse_number};
use crate::engine::Frame;
use crate::recipe::{DIGEST_WORDS, Recipe};

/// The coefficients of an element of GT.
const COEFFICIENTS: usize = 12;

/// Makes a group's last frame finish its products.
pub fn ask_for_results(program: &Program, frame: &mut Frame, group: &[&Product], layout: &Layout) {
    frame.command |= finish(group);
    frame.cycles = frame.cycles.saturating_add(program.finish_cycles);
    frame.reply_words = last_reply_words(program, group);
    if !has_tags(group) {
        return;
    }
    let mut recipe = Recipe::default();
    recipe.copy(0..program.lanes);
    for (index, product) in group.iter().enumerate() {
        let lane = layout.position(index, 0).1;
        let number = |index| coefficient(program, lane, index);
        if product.verdict {
            let at = engine_reply_words(program, group) - program.lanes + lane;
            recipe.copy(at..at + 1);
        } else if let Some(TagRequest { prefix, gt_format }) = product.tag.as_deref() {
            let little_endian = *gt_format == GtFormat::Arkworks;
            recipe.digest(prefix, gt_format.order(program.curve).map(number), little_endian);
        } else {
            standard_order(program).for_each(|index| recipe.copy(number(index)));
        }
    }
    frame.recipe = recipe.finish();
}

/// Each product's reading, or `None` if no sound engine sends these replies.
pub fn read(
    program: &Program,
    group: &[&Product],
    layout: &Layout,
    replies: &[Vec<u32>],
) -> Option<Vec<Reading>> {
    let (lanes, (last, earlier)) = (program.lanes, replies.split_last()?);
    let possible = |bits, (group_index, bit): (usize, u32)| {
        if group.iter().any(|product| product.compressed[group_index]) { bits | bit } else { bits }
    };
    let known = (0..).zip(OFF_CURVE).fold(isa::G1_OUTSIDE | isa::G2_OUTSIDE, possible);
    let sound = last.len() == last_reply_words(program, group)
        && earlier.iter().all(|reply| reply.len() == lanes)
        && replies.iter().flat_map(|reply| &reply[..lanes]).all(|word| word & !known == 0);
    if !sound {
        return None;
    }
    let has_refusals = replies.iter().flat_map(|reply| &reply[..lanes]).any(|&word| word != 0);
    let (gathered, mut unread) = (has_tags(group), &last[lanes..]);
    let reading = |(index, &product): (usize, &&Product)| {
        let own = if gathered { unread.split_off(..result_words(program, product))? } else { &[] };
        let status = |pair| {
            let (round, lane) = layout.position(index, pair);
            replies[round][lane]
        };
        let lane = layout.position(index, 0).1;
        if has_refusals && let Some(refusal) = refusal(product, status) {
            Some(refusal)
        } else if product.verdict {
            let word = if gathered { own[0] } else { last[last.len() - lanes + lane] };
            (word <= 1).then_some(Reading::Verdict(word == 1))
        } else if product.tag.is_some() {
            let words: [u32; DIGEST_WORDS] = own.try_into().ok()?;
            Some(Reading::Tag(words.map(u32::to_be_bytes).as_flattened().try_into().ok()?))
        } else if gathered {
            Some(value(program, own.chunks(program.element_words)))
        } else {
            Some(value(
                program,
                standard_order(program).map(|i| &last[coefficient(program, lane, i)]),
            ))
        }
    };
    group.iter().enumerate().map(reading).collect()
}

const OFF_CURVE: [u32; 2] = [isa::G1_OFF_CURVE, isa::G2_OFF_CURVE];
const OUTSIDE: [u32; 2] = [isa::G1_OUTSIDE, isa::G2_OUTSIDE];

/// The first point that is off the curve, or else the first that is outside its subgroup.
fn refusal(product: &Product, status: impl Fn(usize) -> u32) -> Option<Reading> {
    let first = |bits: [u32; 2]| {
        product.pairs.iter().enumerate().find_map(|(pair, points)| {
            let status = status(pair);
            let blamed = |&g: &Group| status & bits[g as usize] != 0 && point(points, g).is_some();
            Some((pair, Group::ALL.into_iter().find(blamed)?))
        })
    };
    let off_curve = first(OFF_CURVE).map(|(pair, group)| Reading::NotOnCurve { pair, group });
    off_curve
        .or_else(|| first(OUTSIDE).map(|(pair, group)| Reading::OutsideSubgroup { pair, group }))
}

/// The engine has a value's coefficients as the tower does, and a reading as `standard` does.
fn standard_order(program: &Program) -> impl Iterator<Item = usize> {
    GtFormat::Standard.order(program.curve).into_iter()
}

fn value<'a>(program: &Program, coefficients: impl Iterator<Item = &'a [u32]>) -> Reading {
    let mut bytes = vec![0; 4 * COEFFICIENTS * program.element_words];
    for (place, words) in bytes.chunks_exact_mut(4 * program.element_words).zip(coefficients) {
        reverse_number(bytemuck::cast_slice(words), place);
    }
    Reading::Value(bytes)
}

/// The command bits that ask for these products' results.
fn finish(group: &[&Product]) -> u16 {
    group.iter().fold(0, |bits, p| bits | if p.verdict { isa::VERDICT } else { isa::VALUE })
}

fn has_tags(group: &[&Product]) -> bool {
    group.iter().any(|product| product.tag.is_some() && !product.verdict)
}

/// Where the engine's reply has one coefficient of one lane.
fn coefficient(program: &Program, lane: usize, index: usize) -> Range<usize> {
    let start = program.lanes + (index * program.lanes + lane) * program.element_words;
    start..start + program.element_words
}

fn engine_reply_words(program: &Program, group: &[&Product]) -> usize {
    let asks = |bit| usize::from(finish(group) & bit != 0);
    let values = asks(isa::VALUE) * COEFFICIENTS * program.element_words;
    program.lanes * (1 + values + asks(isa::VERDICT))
}

fn result_words(program: &Program, product: &Product) -> usize {
    match product {
        Product { verdict: true, .. } => 1,
        Product { tag: Some(_), .. } => DIGEST_WORDS,
        _ => COEFFICIENTS * program.element_words,
    }
}

fn last_reply_words(program: &Program, group: &[&Product]) -> usize {
    if has_tags(group) {
        program.lanes + group.iter().map(|product| result_words(program, product)).sum::<usize>()
    } else {
        engine_reply_words(program, group)
    }
}
