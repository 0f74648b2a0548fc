//! The batch multiplications against `group`'s plain one, which uses no lanes and no endomorphism.

use num_bigint::BigUint;
use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{
    elements::{Element, Elements, Given},
    group, samples,
};
use pairingd_encoding::{Code, GtFormat, Options, PointFormat};

use crate::fixtures::*;

on_every_curve!(corner_scalars_agree, corner_exponents_agree, batches_of_every_length_agree);

fn elements(curve: Curve, group: Group) -> Elements {
    Elements { curve, group, format: PointFormat::Standard }
}

fn decode(elements: Elements, point: &[u8]) -> Element {
    elements.decode_all(&[Given::Bytes(point)]).unwrap().remove(0)
}

/// Around the order and the endomorphism's scalar, and with digits that all carry or all do not.
fn corner_scalars(curve: Curve) -> Vec<Vec<u8>> {
    let order = BigUint::from_bytes_be(&curve.order());
    let t_squared = BigUint::from(0xd201_0000_0001_0000u64).pow(2);
    let edges =
        [BigUint::from(1u8), t_squared, BigUint::from(1u8) << 128, order.clone(), order << 9];
    let near = edges.iter().flat_map(|edge| [edge - 1u8, edge.clone(), edge + 1u8]);
    let runs = [0x77, 0x88, 0xff].into_iter().flat_map(|byte| [16, 31, 32].map(|n| vec![byte; n]));
    near.map(|n| n.to_bytes_be()).chain(runs).chain([vec![]]).collect()
}

/// By bilinearity, a power of a pairing is the pairing of a multiple.
fn corner_exponents_agree(curve: Curve) {
    let (p, q, format) = (g1(curve, 1), g2(curve, 1), GtFormat::Standard);
    let scalars = corner_scalars(curve);
    let scalars: Vec<&[u8]> = scalars.iter().map(Vec::as_slice).collect();
    let paired = |p: &[u8]| value(Options::new(curve), &[pair(p, &q)]);
    let power = |scalar: &&[u8]| paired(&group::multiply(curve, Group::G1, &p, scalar).unwrap());
    let (base, expected): (_, Vec<_>) = (paired(&p), scalars.iter().map(power).collect());
    let mut terms: Vec<_> = scalars.iter().map(|&scalar| (&base[..], scalar)).collect();
    assert!(group::gt_power_all(curve, &terms, format).unwrap() == expected);
    assert!(group::gt_powers(curve, &base, &scalars, format).unwrap() == expected);
    let from_table = group::gt_powers(curve, &base, &scalars.repeat(2), format).unwrap();
    assert!(from_table[scalars.len()..] == expected);
    let product = |a: Vec<u8>, b: Vec<u8>| group::gt_multiply(curve, &a, &b, format).unwrap();
    assert!(group::gt_combine(curve, &terms, format).ok() == expected.into_iter().reduce(product));

    let mut outsider = base.clone();
    *outsider.last_mut().unwrap() ^= 1;
    terms[11].0 = &outsider;
    let (index, error) = group::gt_power_all(curve, &terms, format).unwrap_err();
    assert_eq!((index, error.code), (11, Code::NotInSubgroup));
}

fn corner_scalars_agree(curve: Curve) {
    let scalars = corner_scalars(curve);
    let scalars: Vec<&[u8]> = scalars.iter().map(Vec::as_slice).collect();
    for group in Group::ALL.into_iter().take(if curve.is_binary() { 1 } else { 2 }) {
        let (elements, point) = (elements(curve, group), samples::point(curve, group, 1));
        let multiply = |scalar: &&[u8]| group::multiply(curve, group, &point, scalar).unwrap();
        let expected: Vec<_> = scalars.iter().map(multiply).collect();
        let element = decode(elements, &point);
        assert!(elements.multiples(&element, &scalars) == expected);
        // Twice as many are worth a table, which then serves any number.
        assert!(elements.multiples(&element, &scalars.repeat(2))[scalars.len()..] == expected);
        assert!(elements.multiples(&element, &scalars[3..5]) == expected[3..5]);
    }
}

fn batches_of_every_length_agree(curve: Curve) {
    let mut random = Random(7);
    let longest = if curve.is_binary() { 3 } else { 17 };
    for group in Group::ALL {
        let elements = elements(curve, group);
        let point =
            |i| if i == 2 { infinity(curve, group) } else { samples::point(curve, group, i) };
        let points: Vec<_> = (0..longest as u64).map(point).collect();
        let scalars: Vec<_> = points.iter().map(|_| random.bytes(32)).collect();
        let decoded: Vec<_> = points.iter().map(|point| decode(elements, point)).collect();
        let terms: Vec<_> = decoded.iter().zip(scalars.iter().map(Vec::as_slice)).collect();
        let multiply = |i: usize| group::multiply(curve, group, &points[i], &scalars[i]).unwrap();
        let expected: Vec<_> = (0..longest).map(multiply).collect();
        let mut sum = infinity(curve, group);
        for length in 1..=longest {
            sum = group::add(curve, group, &sum, &expected[length - 1]).unwrap();
            assert!(elements.multiply_all(&terms[..length]) == expected[..length], "{length}");
            assert!(elements.combine(&terms[..length]).standard_bytes() == sum, "{length}");
        }
    }
}
