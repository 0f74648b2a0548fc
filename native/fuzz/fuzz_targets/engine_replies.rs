//! Each engine's codec: it must pack any items into frames that fit, and survive any replies.
#![no_main]

use std::sync::{Arc, LazyLock};

use libfuzzer_sys::fuzz_target;
use pairingd_arithmetic::{AffinePair, Curve};
use pairingd_batch::{Context, Product, Reading, TagRequest, Want};
use pairingd_card::Image;
use pairingd_card::engine;
use pairingd_card::registers::{MAX_PAYLOAD_WORDS, MAX_REPLY_WORDS};
use pairingd_encoding::{GtFormat, Options};

static PROGRAMS: LazyLock<[(&str, Curve, Image); 4]> = LazyLock::new(|| {
    [
        ("binary", "eta163", Curve::Ss163),
        ("binary", "eta1223", Curve::Ss1223),
        ("prime", "ate", Curve::Bls12_381),
        ("prime", "ate254", Curve::Bn254),
    ]
    .map(|(engine, profile, curve)| (engine, curve, Image::find(profile, curve).unwrap().unwrap()))
});

/// An item's kind, its shared G2 point, and for each of its pairs whether g1 and g2 are finite.
type Shape = (bool, Option<bool>, (bool, bool), Vec<(bool, bool)>);
/// How much shorter than expected a reply is, and the words in it that are not zero.
type Reply = (Option<u8>, Vec<(u16, u32)>);

fuzz_target!(|input: (u8, Vec<Shape>, Vec<Reply>)| {
    let (program, shapes, mut script) = input;
    let (name, curve, image) = &PROGRAMS[usize::from(program) % PROGRAMS.len()];
    let codec = engine::codec(name, *curve, image, true).unwrap();
    let context = Context::new(Options::new(*curve), None, None).unwrap();
    let point = |finite: bool, elements| finite.then(|| vec![0; elements * curve.field_bytes()]);
    let g2_elements = if curve.is_binary() { 2 } else { 4 };
    let pair = |(g1, g2)| AffinePair { g1: point(g1, 2), g2: point(g2, g2_elements) };
    let hashes = program >= 128 && !curve.is_binary();
    let tag = hashes.then(|| Arc::new(TagRequest { prefix: vec![], gt_format: GtFormat::Blst }));
    let item = |(verdict, shared, first, rest): Shape| Product {
        tag: tag.clone(),
        shared_g2: shared.map(usize::from),
        ..Product::new([first].into_iter().chain(rest).map(pair).collect(), verdict)
    };
    let items: Vec<_> = shapes.into_iter().map(item).collect();

    let mut packed = Vec::new();
    for job in codec.pack(&items) {
        packed.extend(job.products.iter().copied());
        let mut replies = Vec::new();
        for frame in &job.frames {
            assert!(
                frame.payload.len() <= MAX_PAYLOAD_WORDS && frame.reply_words <= MAX_REPLY_WORDS
            );
            let (missing, words) = script.pop().unwrap_or_default();
            let length = frame.reply_words.saturating_sub(missing.unwrap_or(0).into());
            let mut reply = vec![0; length];
            for (at, word) in words.into_iter().filter(|_| length > 0) {
                reply[usize::from(at) % length] = word;
            }
            replies.push(reply);
        }
        let own: Vec<_> = job.products.iter().map(|index| &items[*index]).collect();
        for reading in codec.read(&own, &replies).unwrap_or_default() {
            if let Reading::Value(value) = reading {
                assert_eq!(value.len(), curve.gt_bytes());
                context.from_card(&value, Want::Value);
            }
        }
    }
    packed.sort();
    assert!(packed.into_iter().eq(0..items.len()));
});
