//! Each verifier must give every item its own verdict, however the batch is cut or combined, and the
//! same through the products that a card would be given.

use num_bigint::BigUint;
use pairingd_arithmetic::{Curve, Group, hash::Dst};
use pairingd_batch::{elements::Elements, verify::*, *};
use pairingd_encoding::{Code, Options, PointFormat, RawPoint, RawScalar, generator};

use crate::fixtures::*;

const BLS: Curve = Curve::Bls12_381;
const COUNT: usize = 70;

/// Which items are false: none, one, a scattering, and all.
const PATTERNS: [fn(usize) -> bool; 4] = [|_| false, |i| i == 41, |i| i % 13 == 0, |_| true];

fn times(curve: Curve, group: Group, scalar: impl Into<BigUint>) -> RawPoint {
    let scalar = scalar.into().to_bytes_be();
    RawPoint::Bytes(group::multiply(curve, group, &generator(curve, group), &scalar).unwrap())
}

fn verdicts(outcomes: Vec<Outcome>) -> Vec<Result<bool, Code>> {
    let verdict = |answer| answer == Answer::Verdict(true);
    outcomes.into_iter().map(|outcome| outcome.map(verdict).map_err(|error| error.code)).collect()
}

fn lowered(work: &dyn Work, units: usize) -> Vec<Outcome> {
    let outcome = |(unit, lowered): (usize, Lowered)| match lowered {
        Ok(product) => {
            let reading = compute_products(work.class().curve, &[&product]).remove(0);
            work.raise(vec![(unit, reading)]).unwrap().remove(0)
        }
        Err(outcome) => outcome,
    };
    work.lower(0..units, Abilities::default()).into_iter().enumerate().map(outcome).collect()
}

fn check(work: &dyn Work, expected: &[Result<bool, Code>]) {
    assert_eq!(verdicts(work.compute(0..expected.len())), expected);
    for length in 1..=5 {
        assert_eq!(verdicts(work.compute(1..1 + length)), expected[1..1 + length]);
    }
    assert_eq!(verdicts(lowered(work, 6)), expected[..6]);
}

fn expected(is_false: fn(usize) -> bool) -> Vec<Result<bool, Code>> {
    (0..COUNT).map(|i| Ok(!is_false(i))).collect()
}

/// An error of +1 or -1. Neighbours' errors would cancel in a sum without coefficients.
fn shifted(value: u64, index: usize, is_false: bool) -> u64 {
    if is_false { value + 1 - 2 * (index as u64 % 2) } else { value }
}

#[test]
fn kzg_finds_each_false_opening() {
    const TAU: u64 = 1000;
    for curve in [BLS, Curve::Bn254] {
        for is_false in PATTERNS {
            let bytes = |number: u64| Ok([&[0; 24][..], &number.to_be_bytes()].concat());
            let opening = |i: usize| {
                let (z, y, quotient) = (i as u64, 5 + i as u64, i as u64 % 7);
                let commitment = shifted(quotient * (TAU - z) + y, i, is_false(i));
                let [commitment, proof] =
                    [commitment, quotient].map(|n| Some(times(curve, Group::G1, n)));
                KzgItem { commitment, z: bytes(z), y: bytes(y), proof }
            };
            let (tau, items) = (times(curve, Group::G2, TAU), (0..COUNT).map(opening).collect());
            check(&*kzg(Options::new(curve), tau, items).unwrap(), &expected(is_false));
        }
    }
}

#[test]
fn groth16_finds_each_false_proof_and_each_point_outside_g2() {
    for curve in [BLS, Curve::Bn254] {
        let (g1, g2) = (|n: u64| times(curve, Group::G1, n), |n: u64| times(curve, Group::G2, n));
        let outsider = RawPoint::Bytes(samples::outside_subgroup(curve, Group::G2, 0).unwrap());
        for is_false in PATTERNS {
            let key = Groth16Key {
                alpha_1: g1(2),
                beta_2: g2(3),
                gamma_2: g2(5),
                delta_2: g2(2),
                ic: vec![g1(7), g1(0), g1(11)],
                names: ["alpha", "beta", "gamma", "delta", "IC"],
            };
            let proof = |i: usize| {
                let (a, b, x) = (100 + 2 * i as u64, 200 + i as u64, 1 + 2 * i as u64);
                let c = shifted((a * b - 2 * 3 - 5 * (7 + 11 * x)) / 2, i, is_false(i));
                let public = [9, x].map(|input| RawScalar::Number(input.to_string())).into();
                Groth16Item { a: g1(a), b: g2(b), c: g1(c), names: ["A", "B", "C"], public }
            };
            let (mut items, mut expected): (Vec<_>, _) =
                ((0..COUNT).map(proof).collect(), expected(is_false));
            items[5].a = g1(0);
            for place in [3, 5, 60] {
                (items[place].b, expected[place]) = (outsider.clone(), Err(Code::NotInSubgroup));
            }
            check(
                &*groth16(Options::new(curve), key, items.into_iter().map(Ok).collect()).unwrap(),
                &expected,
            );
        }
    }
}

fn sign(group: Group, message: &[u8], secret: u64) -> Vec<u8> {
    let elements = Elements { curve: BLS, group, format: PointFormat::Standard };
    let hash = elements.hash_all(&[message], &Dst::new(b"tag").unwrap()).unwrap().remove(0);
    group::multiply(BLS, group, &hash, &secret.to_be_bytes()).unwrap()
}

fn signatures(group: Group, public_key: Option<RawPoint>, items: Vec<BlsItem>) -> Box<dyn Work> {
    let (scheme, dst) = (BlsScheme::Pop, Some(b"tag".to_vec()));
    bls(Options::new(BLS), BlsSetup { scheme, signature_group: group, dst, public_key }, items)
        .unwrap()
}

#[test]
fn bls_finds_each_false_signature_under_shared_and_own_keys() {
    for (group, keys) in [(Group::G1, Group::G2), (Group::G2, Group::G1)] {
        for is_false in PATTERNS {
            let item = |i: usize| {
                let (own, message) =
                    ((!i.is_multiple_of(3)).then_some(10 + i as u64), vec![i as u8 / 2]);
                let secret = shifted(own.unwrap_or(9), i, is_false(i));
                BlsItem {
                    signature: Some(RawPoint::Bytes(sign(group, &message, secret))),
                    public_key: own.map(|secret| times(BLS, keys, secret)),
                    message: Some(Ok(message)),
                    ..BlsItem::default()
                }
            };
            let work =
                signatures(group, Some(times(BLS, keys, 9u8)), (0..COUNT).map(item).collect());
            check(&*work, &expected(is_false));
        }
    }
}

#[test]
fn a_long_aggregate_is_cut_and_keeps_its_verdict() {
    let [key, opposite] = [BigUint::from(3u8), BigUint::from_bytes_be(&BLS.order()) - 3u8]
        .map(|secret| times(BLS, Group::G1, secret));
    let verdict = |signature: Vec<u8>, keys: Vec<RawPoint>, messages: Vec<Vec<u8>>| {
        let mut messages: Vec<_> = messages.into_iter().map(Ok).collect();
        let item = BlsItem {
            signature: Some(RawPoint::Bytes(signature)),
            public_keys: Some(keys),
            message: (messages.len() == 1).then(|| messages.remove(0)),
            messages: (!messages.is_empty()).then_some(messages),
            ..BlsItem::default()
        };
        let work = signatures(Group::G2, None, vec![item]);
        let units = work.units().len();
        assert_eq!(units, 2);
        let ways = [work.compute(0..units), lowered(&*work, units)];
        let [cpu, card] = ways.map(|outcomes| verdicts(vec![work.join(0..units, outcomes)])[0]);
        assert_eq!(cpu, card);
        cpu
    };
    let (one, many) = (vec![vec![0]], (0..70).map(|i| vec![i]).collect::<Vec<_>>());
    let add = |sum: Vec<u8>, next: Vec<u8>| group::add(BLS, Group::G2, &sum, &next).unwrap();
    let all = many.iter().map(|message| sign(Group::G2, message, 3)).reduce(add).unwrap();
    assert_eq!(verdict(all, vec![key.clone(); 70], many.clone()), Ok(true));
    assert_eq!(verdict(sign(Group::G2, &[0], 3), vec![key.clone(); 70], many), Ok(false));

    let with_last = |last: RawPoint| [vec![key.clone(); 600], vec![last]].concat();
    let signature = sign(Group::G2, &[0], 1800);
    assert_eq!(verdict(signature.clone(), vec![key.clone(); 600], one.clone()), Ok(true));
    assert_eq!(verdict(signature.clone(), with_last(key.clone()), one.clone()), Ok(false));
    let at_infinity = with_last(times(BLS, Group::G1, 0u8));
    assert_eq!(verdict(signature.clone(), at_infinity, one.clone()), Ok(false));
    let outsider = RawPoint::Bytes(samples::outside_subgroup(BLS, Group::G1, 0).unwrap());
    assert_eq!(verdict(signature, with_last(outsider), one.clone()), Err(Code::NotInSubgroup));
    let cancelling = [vec![key.clone(); 300], vec![opposite; 300]].concat();
    assert_eq!(verdict(infinity(BLS, Group::G2), cancelling, one), Ok(false));
}
