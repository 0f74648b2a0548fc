//! Dealing and reading, with a codec that has lanes and whose "replies" the test makes up.

use std::collections::BTreeSet;

use pairingd_arithmetic::{Curve, Group};

use super::*;
use crate::known_answers::KnownAnswers;

/// Packs from the last item to the first, so that known answers come out ahead of the work. A
/// reply is one word for each item: 0 for its right reading, or a way to be wrong.
struct Backwards {
    lanes: usize,
}

const FLIPPED: u32 = 1;
const VERDICT: u32 = 2;
const NO_SUCH_PAIR: u32 = 3;

impl Codec for Backwards {
    fn lanes(&self) -> usize {
        self.lanes
    }

    fn pack(&self, items: &[Product]) -> Vec<Sequence> {
        let indices: Vec<_> = (0..items.len()).collect();
        let frame = || Frame {
            command: 0,
            recipe: Vec::new(),
            payload: Vec::new(),
            reply_words: 0,
            cycles: 0,
        };
        let job = |items: &[usize]| Sequence { products: items.to_vec(), frames: vec![frame()] };
        indices.chunks(self.lanes).rev().map(job).collect()
    }

    fn read(&self, items: &[&Product], replies: &[Vec<u32>]) -> Option<Vec<Reading>> {
        let reading = |(item, word): (&&Product, &u32)| match (right_reading(item), *word) {
            (Reading::Verdict(verdict), FLIPPED) => Reading::Verdict(!verdict),
            (_, FLIPPED) => Reading::Value(Vec::new()),
            (_, VERDICT) => Reading::Verdict(true),
            (_, NO_SUCH_PAIR) => Reading::OutsideSubgroup { pair: 9, group: Group::G1 },
            (right, _) => right,
        };
        Some(items.iter().zip(&replies[0]).map(reading).collect())
    }
}

fn suite() -> &'static KnownAnswers {
    KnownAnswers::of(Curve::Ss163)
}

fn right_reading(item: &Product) -> Reading {
    let points = |item: &Product| -> Vec<_> {
        item.pairs.iter().map(|pair| (pair.g1.clone(), pair.g2.clone())).collect()
    };
    let mut known = (0..16).flat_map(|turn| suite().guards(turn, true, true));
    let same = known.find(|known| points(&known.product) == points(item));
    same.map_or(Reading::Value(vec![1]), |known| known.reading.clone())
}

/// Items of these lengths, which no known answer equals.
fn work(lengths: &[usize], verdict: bool) -> Placed {
    let infinity = pairingd_arithmetic::AffinePair { g1: None, g2: None };
    let item = |length: &usize| Product::new(vec![infinity.clone(); *length], verdict);
    lengths.iter().enumerate().map(|(index, length)| (index, item(length))).collect()
}

/// Deals work with the known answers that it needs.
fn deal(work: Placed, engines: usize, turn: usize, codec: &dyn Codec) -> Vec<Share> {
    let has = |verdict| work.iter().any(|(_, product)| product.verdict == verdict);
    let known = suite().guards(turn, has(false), has(true)).cloned().collect();
    super::deal(work, engines, turn, &known, codec)
}

#[test]
fn each_item_is_dealt_once_in_the_fewest_rounds_with_known_answers_last() {
    for (lanes, engines, verdict) in [(1, 1, false), (1, 3, true), (2, 2, true), (8, 7, false)] {
        for count in 1..130 {
            let lengths: Vec<_> = (0..count).map(|index| 1 + index % 3).collect();
            let shares = deal(work(&lengths, verdict), engines, 5, &Backwards { lanes });
            let mut places: Vec<_> = shares.iter().flat_map(|s| s.places.clone()).collect();
            places.sort();
            assert!(places.into_iter().eq(0..count));
            let used: BTreeSet<_> = shares.iter().map(|share| share.engine).collect();
            assert!(used.len() == shares.len() && used.iter().all(|engine| *engine < engines));

            let guards = if verdict { 2 } else { 1 };
            for share in &shares {
                assert_eq!(share.known.len(), guards);
                assert!(
                    share.sequences.len() <= (count.div_ceil(engines) + guards).div_ceil(lanes)
                );
                let order: Vec<_> =
                    share.sequences.iter().flat_map(|(job, _)| &job.products).collect();
                assert!(order.is_sorted_by_key(|index| **index >= share.places.len()));
            }
        }
    }
}

#[test]
fn a_small_chunk_takes_one_engine_and_the_next_takes_another() {
    let engines = |turn| -> Vec<_> {
        let shares = deal(work(&[1; 7], false), 4, turn, &Backwards { lanes: 8 });
        shares.iter().map(|share| share.engine).collect()
    };
    assert_eq!([engines(3), engines(4)], [[3], [0]]);
}

#[test]
fn a_long_product_has_an_engine_to_itself() {
    let shares = deal(work(&[1, 90, 80, 1], false), 2, 0, &Backwards { lanes: 1 });
    assert_eq!([shares[0].places[0], shares[1].places[0]], [1, 2]);
}

#[test]
fn nothing_is_believed_unless_every_known_answer_is_right() {
    let codec = Backwards { lanes: 8 };
    let mut mixed = work(&[1, 1], false);
    mixed[1].1.verdict = true;
    let share = deal(mixed, 1, 0, &codec).remove(0);
    let read = |reply: &[u32]| {
        let readings = share.read(&codec, &mut &[reply.to_vec()][..]);
        readings.map(|readings| readings.len()).map_err(|fault| (fault.kind(), fault.to_string()))
    };
    assert_eq!(read(&[0, VERDICT, 0, 0, 0]), Ok(2));
    for (reply, cause) in [
        (&[0, 0, FLIPPED, 0, 0][..], "failed a known answer: a true check"),
        (&[0, 0, 0, FLIPPED, 0], "failed a known answer: a false check"),
        (&[0, 0, 0, 0, FLIPPED], "failed a known answer: a value"),
        (&[VERDICT, 0, 0, 0, 0], "sent a reply that means nothing"),
        (&[0, NO_SUCH_PAIR, 0, 0, 0], "sent a reply that means nothing"),
        (&[0, 0, 0, 0], "sent a reply that means nothing"),
    ] {
        assert_eq!(read(reply), Err((FaultKind::WrongAnswer, format!("engine 0 {cause}"))));
    }
}
