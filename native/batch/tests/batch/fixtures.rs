//! Short ways to make inputs and to ask for answers.

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::*;
use pairingd_encoding::{Options, RawPoint};

/// SplitMix64, so that every run sees the same cases.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.next() as usize % bound
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.next() as u8).collect()
    }
}

pub fn prime_curves() -> impl Iterator<Item = Curve> {
    Curve::ALL.into_iter().filter(|curve| !curve.is_binary())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn unhex(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|i| u8::from_str_radix(&text[i..i + 2], 16).unwrap()).collect()
}

pub fn g1(curve: Curve, seed: u64) -> Vec<u8> {
    samples::point(curve, Group::G1, seed)
}

pub fn g2(curve: Curve, seed: u64) -> Vec<u8> {
    samples::point(curve, Group::G2, seed)
}

pub fn infinity(curve: Curve, group: Group) -> Vec<u8> {
    group::combine(curve, group, &[]).unwrap()
}

pub fn pair(g1: &[u8], g2: &[u8]) -> Pair {
    let raw = |bytes: &[u8]| Some(RawPoint::Bytes(bytes.to_vec()));
    Pair { g1: raw(g1), g2: raw(g2), negate: false }
}

pub fn negated(pair: Pair) -> Pair {
    Pair { negate: true, ..pair }
}

/// A pair of `point` in `group` with the other group's generator.
pub fn with_generator(curve: Curve, group: Group, point: RawPoint) -> Pair {
    let generators = pair(
        &pairingd_encoding::generator(curve, Group::G1),
        &pairingd_encoding::generator(curve, Group::G2),
    );
    match group {
        Group::G1 => Pair { g1: Some(point), ..generators },
        Group::G2 => Pair { g2: Some(point), ..generators },
    }
}

pub fn context(options: Options) -> Context {
    Context::new(options, None, None).unwrap()
}

pub fn together(context: &Context, items: &[Vec<Pair>], want: Want) -> Vec<Outcome> {
    context.compute(&items.iter().map(Vec::as_slice).collect::<Vec<_>>(), want)
}

/// The plain path: an item in a chunk of its own.
pub fn alone(context: &Context, item: &[Pair], want: Want) -> Outcome {
    context.compute(&[item], want).remove(0)
}

pub fn value(options: Options, item: &[Pair]) -> Vec<u8> {
    match alone(&context(options), item, Want::Value) {
        Ok(Answer::Value(bytes)) => bytes,
        other => panic!("{other:?}"),
    }
}

pub fn refusal(options: Options, group: Group, point: RawPoint) -> ItemError {
    alone(&context(options), &[with_generator(options.curve, group, point)], Want::Value)
        .unwrap_err()
}
