use pairingd_arithmetic::AffinePair;

use super::*;

const SS163: Binary = Binary { element_bytes: 21, degree: 163, cycle_limit: 1000 };

/// Four elements whose bytes, from the highest, are 1 to 21, 2 to 22, and so on.
fn elements() -> Vec<u8> {
    (1..=4).flat_map(|first| first..first + 21).collect()
}

fn item(pairs: usize, verdict: bool) -> Product {
    let (g1, g2) = (elements()[..42].to_vec(), elements()[42..].to_vec());
    Product::new(vec![AffinePair { g1: Some(g1), g2: Some(g2) }; pairs], verdict)
}

#[test]
fn an_element_travels_lowest_word_first_and_comes_back() {
    let item = item(1, false);
    let payload = SS163.frames(&item).remove(0).payload;
    assert_eq!(payload[..6], [0x12131415, 0x0e0f1011, 0x0a0b0c0d, 0x06070809, 0x02030405, 0x01]);
    assert!(SS163.read(&[&item], &[payload]) == Some(vec![Reading::Value(elements())]));
}

#[test]
fn a_long_product_is_cut_between_pairs() {
    let shape = |pairs| -> Vec<_> {
        let frames = SS163.frames(&item(pairs, true));
        frames.iter().map(|frame| (frame.command, frame.payload.len(), frame.reply_words)).collect()
    };
    assert_eq!(shape(42), [(0x8000 | 42, 1008, 1)]);
    assert_eq!(shape(43), [(0x8000 | 42, 1008, 0), (0x8000 | 1, 24, 1)]);
}

#[test]
fn a_pair_with_infinity_is_left_out() {
    let mut item = item(2, false);
    (item.pairs[0].g1, item.pairs[1].g2) = (None, None);
    let frames = SS163.frames(&item);
    assert_eq!((frames.len(), frames[0].command, frames[0].payload.len()), (1, 0, 0));
    assert!(frames[0].cycles >= SS163.cycle_limit);
}

#[test]
fn a_verdict_is_one_word_of_zero_or_one() {
    let read = |replies: &[Vec<u32>]| SS163.read(&[&item(1, true)], replies);
    assert!(read(&[vec![], vec![1]]) == Some(vec![Reading::Verdict(true)]));
    assert!(read(&[vec![0]]) == Some(vec![Reading::Verdict(false)]));
    for replies in [vec![], vec![vec![]], vec![vec![2]], vec![vec![1, 1]], vec![vec![1], vec![1]]] {
        assert!(read(&replies).is_none(), "{replies:?}");
    }
}

#[test]
fn a_value_of_the_wrong_length_or_degree_is_refused() {
    let read = |reply: Vec<u32>| SS163.read(&[&item(1, false)], &[reply]);
    assert!(read(vec![7; 24]).is_some());
    assert!(read(vec![8; 24]).is_none());
    assert!(read(vec![7; 23]).is_none());
    assert!(read(vec![7; 25]).is_none());
}
