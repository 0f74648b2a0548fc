use std::sync::Arc;

use pairingd_arithmetic::{AffinePair, Group};
use pairingd_batch::TagRequest;
use pairingd_encoding::GtFormat;

use super::*;

const BN: Program = Program {
    curve: pairingd_arithmetic::Curve::Bn254,
    lanes: 8,
    element_words: 8,
    pair_cycles: 100,
    finish_cycles: 120,
    prepare_cycles: Some(30),
    decompress_cycles: Some(1000),
    skips_g1_check: true,
    digests: true,
};

/// Its bytes count up from 0, through both points.
fn item(pairs: usize, verdict: bool) -> Product {
    let pair = AffinePair { g1: Some((0..64).collect()), g2: Some((64..192).collect()) };
    Product::new(vec![pair; pairs], verdict)
}

/// The number of items and of frames in each job.
fn shapes(lengths: &[usize]) -> Vec<(usize, usize)> {
    let items: Vec<_> = lengths.iter().map(|&pairs| item(pairs, true)).collect();
    let jobs = BN.pack(&items);
    assert!(jobs.iter().flat_map(|job| job.products.clone()).eq(0..items.len()));
    jobs.iter().map(|job| (job.products.len(), job.frames.len())).collect()
}

#[test]
fn equal_items_fill_the_lanes_and_long_ones_spread() {
    assert_eq!(shapes(&[]), []);
    assert_eq!(shapes(&[1; 11]), [(8, 1), (3, 1)]);
    assert_eq!(shapes(&[2; 12]), [(8, 2), (4, 1)]);
    assert_eq!(shapes(&[100; 8]), [(8, 100)]);
    assert_eq!(shapes(&[1000]), [(1, 125)]);
    assert_eq!(shapes(&[1, 1, 1, 1, 1, 1, 1, 1000]), [(7, 1), (1, 125)]);
}

#[test]
fn each_pair_has_one_place() {
    for lengths in [&[1][..], &[9], &[3, 1, 7], &[5, 5, 5, 5, 5], &[1, 2, 3, 4, 5, 6, 7, 8]] {
        let layout = Layout::new(lengths, 8).unwrap();
        let grid = (0..layout.rounds()).flat_map(|round| (0..8).map(move |lane| (round, lane)));
        let mut placed = 0;
        for (round, lane) in grid {
            if let Some((item, pair)) = layout.place(round, lane) {
                assert_eq!(layout.position(item, pair), (round, lane));
                placed += 1;
            }
        }
        assert_eq!(placed, lengths.iter().sum::<usize>());
    }
}

#[test]
fn a_frame_goes_by_element_then_lane_then_word() {
    let mut items = [item(1, false), item(1, true)];
    items[1].pairs[0].g1 = None;
    let frame = BN.pack(&items).remove(0).frames.remove(0);
    assert_eq!(frame.command, isa::FIRST | isa::VALUE | isa::VERDICT | 1 << isa::PAIRS_SHIFT);
    assert_eq!((frame.payload.len(), frame.reply_words, frame.cycles), (392, 784, 220));
    assert_eq!([0, 7, 8, 64].map(|at| frame.payload[at]), [0x1c1d1e1f, 0x00010203, 0, 0x3c3d3e3f]);
    assert_eq!(frame.payload[2 * 64 + 8], 0x5c5d5e5f, "infinity's partner is still sent");
    assert_eq!(frame.payload[384..], [1, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn only_the_last_frame_folds_and_finishes() {
    let frames = BN.pack(&[item(2, true), item(10, true)]).remove(0).frames;
    let commands: Vec<_> = frames.iter().map(|frame| frame.command & 0xff).collect();
    assert_eq!(commands, [isa::FIRST, isa::FOLD | isa::VERDICT]);
    let strides = [[0, 0, 1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1, 0, 0], [0, 0, 0, 0, 0, 1, 0, 0]];
    assert_eq!(frames[1].payload[392..], strides.concat());
}

fn sharing(points: &[(Option<usize>, usize)]) -> Vec<Product> {
    let run = |&(shared_g2, count)| vec![Product { shared_g2, ..item(1, true) }; count];
    points.iter().flat_map(run).collect()
}

#[test]
fn neighbouring_groups_with_one_g2_point_are_one_job_that_prepares_it() {
    let items = sharing(&[(Some(0), 20), (Some(1), 12), (None, 1)]);
    let commands = |codec: Program| -> Vec<Vec<u16>> {
        let own = |frame: &Frame| frame.command & (isa::PREPARE | isa::SHARED);
        codec.pack(&items).iter().map(|job| job.frames.iter().map(own).collect()).collect()
    };
    let both = isa::PREPARE | isa::SHARED;
    assert_eq!(commands(BN), [vec![both, isa::SHARED], vec![0], vec![both], vec![0]]);
    assert_eq!(commands(Program { prepare_cycles: None, ..BN }), vec![vec![0]; 5]);

    let job = BN.pack(&items).remove(0);
    let sizes: Vec<_> = job.frames.iter().map(|f| (f.payload.len(), f.cycles)).collect();
    assert_eq!(sizes, [(256 + 136, 250), (136, 220)]);
    assert_eq!([0, 256].map(|at| job.frames[0].payload[at]), [0x5c5d5e5f, 0x1c1d1e1f]);
}

#[test]
fn without_its_preparing_a_first_frame_is_like_the_next() {
    let mut frames = BN.pack(&sharing(&[(Some(0), 16)])).remove(0).frames;
    assert_eq!([0, 1].map(|at| BN.is_preparing(&frames[at])), [true, false]);
    BN.omit_preparing(&mut frames[0]);
    let [first, next] = [0, 1].map(|at| &frames[at]).map(|f| (f.command, &f.payload, f.cycles));
    assert_eq!(first, next);
}

#[test]
fn a_job_of_several_groups_is_read_as_it_was_packed() {
    let mut items = sharing(&[(Some(0), 30)]);
    for (index, length) in [(3, 9), (4, 2), (17, 40), (29, 3)] {
        items[index].pairs = item(length, true).pairs;
    }
    let [job] = &BN.pack(&items)[..] else { panic!("not one job") };
    let all_true = |frame: &Frame| (0..frame.reply_words).map(|at| u32::from(at >= 8)).collect();
    let replies: Vec<_> = job.frames.iter().map(all_true).collect();
    let items: Vec<_> = items.iter().collect();
    assert!(BN.read(&items, &replies) == Some(vec![Reading::Verdict(true); 30]));
    assert!(BN.read(&items, &replies[..replies.len() - 1]).is_none());
}

#[test]
fn a_value_comes_back_big_endian() {
    let item = item(1, false);
    let reply = [0; 8].into_iter().chain(0..768).collect();
    let Some([_, Reading::Value(value)]) =
        &BN.read(&[&item, &item], &[reply]).unwrap().first_chunk().cloned()
    else {
        panic!("not a value");
    };
    assert_eq!(value.len(), 384);
    assert_eq!([3, 31, 35].map(|at| value[at]), [15, 8, 79]);
}

#[test]
fn the_first_bad_point_is_named_and_infinity_is_never_blamed() {
    let (short, mut long) = (item(2, true), item(10, true));
    long.pairs[0].g2 = None;
    let mut replies = [vec![0; 8], vec![0; 16]];
    replies[0][1] = isa::G2_OUTSIDE; // pair 0
    replies[0][3] = isa::G1_OUTSIDE; // pair 4
    replies[1][2] = isa::G1_OUTSIDE | isa::G2_OUTSIDE; // pair 3
    replies[1][7] = isa::G2_OUTSIDE; // an empty lane
    replies[1][8] = 1;
    let refusal = Reading::OutsideSubgroup { pair: 3, group: Group::G1 };
    assert!(BN.read(&[&short, &long], &replies) == Some(vec![Reading::Verdict(true), refusal]));
}

#[test]
fn a_reply_that_no_engine_sends_is_refused() {
    let read = |replies: &[Vec<u32>]| BN.read(&[&item(1, true)], replies);
    let with = |at: usize, word| (0..16).map(|index| if index == at { word } else { 0 }).collect();
    assert!(read(&[with(8, 0)]) == Some(vec![Reading::Verdict(false)]));
    let (short, two) = (vec![vec![0; 15]], vec![vec![0; 8], vec![0; 16]]);
    for replies in [vec![], vec![vec![]], short, two, vec![with(8, 2)], vec![with(5, 4)]] {
        assert!(read(&replies).is_none(), "{replies:?}");
    }
}

#[test]
fn an_image_for_another_field_or_too_many_lanes_is_refused() {
    let image = |lanes| -> Image {
        let facts = "// element_bytes = 32\n// pair_cycles = 1\n// finish_cycles = 1";
        format!("{facts}\n// lanes = {lanes}\n0").parse().unwrap()
    };
    assert!(new(Curve::Bn254, &image(8), false).is_ok());
    assert!(new(Curve::Bls12_381, &image(8), false).is_err());
    assert!(new(Curve::Bn254, &image(32), false).is_err());
}

#[test]
fn a_frame_skips_the_g1_check_only_if_all_of_its_points_are_checked() {
    let checked = Product { g1_checked: true, ..item(1, true) };
    let skips = |codec: Program, items: &[Product]| {
        codec.pack(items)[0].frames[0].command & isa::G1_CHECKED != 0
    };
    assert!(skips(BN, &[checked.clone(), checked.clone()]));
    assert!(!skips(BN, &[checked.clone(), item(1, true)]));
    assert!(!skips(Program { skips_g1_check: false, ..BN }, &[checked]));
}

#[test]
fn a_compressed_point_travels_as_its_x_and_its_sign() {
    let mut item = Product { compressed: [false, true], larger_y: vec![[0, 1]], ..item(1, true) };
    item.pairs[0].g2 = Some((64..128).collect());
    let frame = BN.pack(std::slice::from_ref(&item)).remove(0).frames.remove(0);
    assert_eq!((frame.command & isa::COMPRESSED, frame.cycles), (isa::COMPRESSED, 1220));
    assert_eq!([3, 4, 5].map(|element| frame.payload[64 * element]), [0x7c7d7e7f, 0, 0]);
    let first_lane: Vec<_> = frame.payload[392..].iter().step_by(8).collect();
    assert_eq!(first_lane, [&0, &0, &1, &1]);

    let mut reply = vec![0; 16];
    reply[0] = isa::G1_OUTSIDE | isa::G2_OFF_CURVE;
    let refusal = Reading::NotOnCurve { pair: 0, group: Group::G2 };
    assert!(BN.read(&[&item], &[reply]) == Some(vec![refusal]));
}

#[test]
fn tags_come_back_in_place_of_values() {
    let tag = Some(Arc::new(TagRequest { prefix: vec![1; 5], gt_format: GtFormat::Gnark }));
    let items = [Product { tag, ..item(1, false) }, item(1, true), item(1, false)];
    let frame = BN.pack(&items).remove(0).frames.remove(0);
    assert!(!frame.recipe.is_empty() && frame.reply_words == 8 + 8 + 1 + 96);
    let reply = [vec![0; 8], vec![0x0707_0707; 8], vec![1], vec![0x0909_0909; 96]].concat();
    let readings = [Reading::Tag([7; 32]), Reading::Verdict(true), Reading::Value(vec![9; 384])];
    assert!(BN.read(&items.each_ref(), &[reply]) == Some(readings.to_vec()));
}
