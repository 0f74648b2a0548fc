//! Every way of sharing work within a batch, against items computed one by one.

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::*;
use pairingd_encoding::{Code, GtFormat, Options, RawPoint};

use crate::fixtures::*;

on_every_curve!(
    a_mixed_batch_agrees_with_single_items,
    shared_points_stand_in,
    parts_of_different_requests_keep_their_own_outcomes,
    pieces_join_to_the_whole_product,
    errors_come_in_the_documented_order,
    combined_checks_find_every_false_one,
    checks_with_few_common_points_are_combined_too,
    a_coefficient_is_the_same_in_both_groups,
    false_checks_that_cancel_are_both_reported,
    points_outside_the_subgroup_are_never_combined,
);

fn raw(bytes: Vec<u8>) -> RawPoint {
    RawPoint::Bytes(bytes)
}

fn a_mixed_batch_agrees_with_single_items(curve: Curve) {
    let mut random = Random(1);
    let choices = |group| -> Vec<Vec<u8>> {
        let bad = [samples::outside_subgroup(curve, group, 0), Some(vec![7; 3])];
        let good = (0..24).map(|seed| samples::point(curve, group, seed));
        good.chain([infinity(curve, group)]).chain(bad.into_iter().flatten()).collect()
    };
    let (first, second) = (choices(Group::G1), choices(Group::G2));
    let any_pair = |random: &mut Random| Pair {
        negate: random.below(2) == 1,
        ..pair(&first[random.below(first.len())], &second[random.below(second.len())])
    };
    let mut items: Vec<Vec<Pair>> =
        (0..90).map(|i| (0..i % 4).map(|_| any_pair(&mut random)).collect()).collect();
    // Its value is 1 already after the easy part of the final exponentiation.
    items.push(vec![pair(&first[0], &second[0]), negated(pair(&first[0], &second[0]))]);
    let context = context(Options::new(curve));
    for want in [Want::Value, Want::Verdict] {
        let expected: Vec<_> = items.iter().map(|item| alone(&context, item, want)).collect();
        assert_eq!(together(&context, &items, want), expected);
    }
    assert_eq!(alone(&context, &items[90], Want::Verdict), Ok(Answer::Verdict(true)));
    assert_eq!(context.compute(&[], Want::Verdict), []);
}

fn shared_points_stand_in(curve: Curve) {
    let options = Options::new(curve);
    let (p, q, other_p, other_q) = (g1(curve, 1), g2(curve, 2), g1(curve, 3), g2(curve, 4));
    let shared = Context::new(options, Some(&raw(p.clone())), Some(&raw(q.clone()))).unwrap();
    let own = pair(&other_p, &other_q);
    let cases = [
        (Pair::default(), pair(&p, &q)),
        (Pair { g1: None, ..negated(own.clone()) }, negated(pair(&p, &other_q))),
        (Pair { g2: None, ..own.clone() }, pair(&other_p, &q)),
        (own.clone(), own),
    ];
    for (short, full) in cases.map(|(short, full)| ([short], [full])) {
        assert_eq!(alone(&shared, &short, Want::Value), Ok(Answer::Value(value(options, &full))));
        assert_eq!(shared.for_card(&short).unwrap(), context(options).for_card(&full).unwrap());
    }
    let opposite = group::negate(curve, Group::G1, &p).unwrap();
    assert_eq!(
        shared.for_card(&[negated(Pair::default())]),
        shared.for_card(&[pair(&opposite, &q)])
    );

    let nothing = raw(infinity(curve, Group::G2));
    let shared = Context::new(options, Some(&raw(p)), Some(&nothing)).unwrap();
    assert_eq!(alone(&shared, &[Pair::default()], Want::Verdict), Ok(Answer::Verdict(true)));
    assert_eq!(shared.for_card(&[Pair::default()]).unwrap()[0].g2, None);
    let strict = Options { reject_infinity: true, ..options };
    assert_eq!(Context::new(strict, None, Some(&nothing)).err().unwrap().code, Code::Infinity);
}

pub fn parts_of_different_requests_keep_their_own_outcomes(curve: Curve) {
    let options = Options::new(curve);
    let gt_format = *GtFormat::offered(curve).last().unwrap();
    let other_curve = if curve == Curve::Bn254 { Curve::Bn254a } else { Curve::Bn254 };
    let contexts = [
        context(options),
        Context::new(Options { gt_format, ..options }, None, Some(&raw(g2(curve, 9)))).unwrap(),
        Context::new(Options { reject_infinity: true, ..options }, Some(&raw(g1(curve, 9))), None)
            .unwrap(),
        context(Options::new(other_curve)),
    ];
    let (p, q) = (g1(curve, 1), g2(curve, 1));
    let outsider = samples::outside_subgroup(curve, Group::G2, 0).unwrap_or_default();
    let items = [
        vec![Pair { g2: None, ..pair(&p, &q) }],
        vec![pair(&p, &q), negated(pair(&p, &q))],
        vec![pair(&p, &outsider)],
        vec![Pair { g1: None, ..pair(&p, &q) }, pair(&p, &q)],
        vec![pair(&infinity(curve, Group::G1), &q)],
        vec![pair(&g1(other_curve, 1), &g2(other_curve, 1))],
    ];
    let items: Vec<_> = items.iter().map(Vec::as_slice).collect();
    let part = |i: usize| Part {
        context: &contexts[i % 4],
        items: &items[i % 3..],
        want: [Want::Verdict, Want::Value][i / 4],
        checked: false,
    };
    let parts: Vec<_> = (0..8).map(part).collect();
    let apart =
        |part: &Part| part.items.iter().map(|item| alone(part.context, item, part.want)).collect();
    assert_eq!(compute_together(&parts), parts.iter().map(apart).collect::<Vec<Vec<_>>>());
}

fn pieces_join_to_the_whole_product(curve: Curve) {
    let options = Options { pairing: *curve.pairings().last().unwrap(), ..Options::new(curve) };
    let context = context(options);
    let distinct: Vec<_> = (0..7).map(|seed| pair(&g1(curve, seed), &g2(curve, seed))).collect();
    // Long enough to be cut into several vectors of strands.
    let pairs: Vec<_> = distinct.iter().cycle().take(140).cloned().collect();
    let piece = |answer| match answer {
        Some(Answer::Piece(piece)) => piece,
        other => panic!("{other:?}"),
    };
    let from_cpu = |part| piece(alone(&context, part, Want::Piece).ok());
    let from_card = |part| piece(context.from_card(&value(Options::new(curve), part), Want::Piece));
    let pieces = [
        from_cpu(&pairs[..1]),
        from_card(&pairs[1..4]),
        from_cpu(&pairs[4..138]),
        from_card(&pairs[138..]),
    ];
    let whole =
        group::gt_power(curve, &value(options, &distinct), &[20], GtFormat::Standard).unwrap();
    assert_eq!(value(options, &pairs), whole);
    assert_eq!(context.join(&pieces, Want::Value), Answer::Value(whole));
    assert_eq!(context.join(&pieces, Want::Verdict), Answer::Verdict(false));
    let inverse = [negated(pairs[0].clone())];
    assert_eq!(
        context.join(&[from_cpu(&pairs[..1]), from_card(&inverse)], Want::Verdict),
        Answer::Verdict(true)
    );
}

fn errors_come_in_the_documented_order(curve: Curve) {
    let context = context(Options { reject_infinity: true, ..Options::new(curve) });
    let error = |item: &[Pair]| {
        let error = alone(&context, item, Want::Value).unwrap_err();
        (error.code, error.pair, error.group)
    };
    let (p, q) = (g1(curve, 1), g2(curve, 1));
    let good = pair(&p, &q);
    assert_eq!(error(&[]), (Code::Empty, 0, None));
    assert_eq!(error(&[good.clone(), Pair::default()]), (Code::MissingPoint, 1, Some(Group::G1)));
    assert_eq!(
        error(&[pair(&p, &infinity(curve, Group::G2)), pair(&[], &q)]),
        (Code::Infinity, 0, Some(Group::G2))
    );
    let Some(outsider) = samples::outside_subgroup(curve, Group::G2, 1) else { return };
    assert_eq!(
        error(&[pair(&p, &outsider), pair(&p, &[])]),
        (Code::BadEncoding, 1, Some(Group::G2))
    );
    let mut long = vec![good; 200];
    (long[3], long[190]) = (pair(&p, &outsider), pair(&p, &outsider));
    assert_eq!(alone(&context, &long, Want::Piece), Err(ItemError::outside_subgroup(3, Group::G2)));
    if let Some(first) = samples::outside_subgroup(curve, Group::G1, 1) {
        assert_eq!(error(&[pair(&first, &outsider)]), (Code::NotInSubgroup, 0, Some(Group::G1)));
        assert_eq!(
            error(&[pair(&p, &outsider), pair(&first, &q)]),
            (Code::NotInSubgroup, 0, Some(Group::G2))
        );
    }
}

/// Signatures under one key. Messages and signatures lie in `varying`, and the rest is shared.
struct Signatures {
    curve: Curve,
    varying: Group,
    generator: Vec<u8>,
    key: Vec<u8>,
}

impl Signatures {
    const SECRET: &[u8] = b"secret";

    fn new(curve: Curve, varying: Group) -> Self {
        let shared = if varying == Group::G1 { Group::G2 } else { Group::G1 };
        let generator = pairingd_encoding::generator(curve, shared);
        let key = group::multiply(curve, shared, &generator, Self::SECRET).unwrap();
        Self { curve, varying, generator, key }
    }

    fn sign(&self, seed: u64) -> (Vec<u8>, Vec<u8>) {
        let message = samples::point(self.curve, self.varying, seed);
        (group::multiply(self.curve, self.varying, &message, Self::SECRET).unwrap(), message)
    }

    fn check(&self, signature: &[u8], message: &[u8]) -> Vec<Pair> {
        match self.varying {
            Group::G1 => vec![negated(pair(signature, &self.generator)), pair(message, &self.key)],
            Group::G2 => vec![negated(pair(&self.generator, signature)), pair(&self.key, message)],
        }
    }

    fn verdicts(&self, items: &[Vec<Pair>]) -> Vec<Outcome> {
        together(&context(Options::new(self.curve)), items, Want::Verdict)
    }
}

pub fn combined_checks_find_every_false_one(curve: Curve) {
    let count = if curve.is_binary() { 5 } else { 37 };
    for varying in Group::ALL {
        let scheme = Signatures::new(curve, varying);
        let signed: Vec<_> = (0..count).map(|seed| scheme.sign(seed)).collect();
        let mut random = Random(2);
        let sparse = random.next() & random.next() & random.next();
        for false_ones in [0, 1, 1 << (count - 1), 0b110, sparse, random.next(), !4, !0] {
            let holds = |i: usize| false_ones >> i & 1 == 0;
            let check = |i: usize| {
                scheme.check(
                    &signed[i].0,
                    &signed[if holds(i) { i } else { (i + 1) % signed.len() }].1,
                )
            };
            let items: Vec<_> = (0..signed.len()).map(check).collect();
            let expected: Vec<_> =
                (0..signed.len()).map(|i| Ok(Answer::Verdict(holds(i)))).collect();
            assert_eq!(scheme.verdicts(&items), expected, "{varying} {false_ones:b}");
        }
    }
}

#[test]
fn false_checks_are_found_across_many_leaves() {
    let mut random = Random(3);
    for varying in Group::ALL {
        let scheme = Signatures::new(Curve::Bn254, varying);
        let signed: Vec<_> = (0..331).map(|seed| scheme.sign(seed)).collect();
        for rarity in [1, 4, 30, 100, 300] {
            let holds: Vec<_> = signed.iter().map(|_| random.below(rarity) != 0).collect();
            let message = |i: usize| &signed[(i + usize::from(!holds[i])) % signed.len()].1;
            let items: Vec<_> =
                (0..signed.len()).map(|i| scheme.check(&signed[i].0, message(i))).collect();
            let expected: Vec<_> = holds.iter().map(|&each| Ok(Answer::Verdict(each))).collect();
            assert_eq!(scheme.verdicts(&items), expected, "{varying}, 1 in {rarity}");
        }
    }
}

pub fn checks_with_few_common_points_are_combined_too(curve: Curve) {
    let times =
        |group, point: &[u8], i| group::multiply(curve, group, point, &[1, i as u8]).unwrap();
    // Under a key of its own, and with a generator that is either common or not.
    let check = |i: u64, holds: bool| {
        let (message, generator) = (g1(curve, i), g2(curve, i * (i % 2)));
        let signature = times(Group::G1, &message, i + u64::from(!holds));
        vec![
            pair(&message, &times(Group::G2, &generator, i)),
            negated(pair(&signature, &generator)),
        ]
    };
    for false_ones in [0, 0b100, 0b1000_0010_0000, !0] {
        let holds = |i: u64| false_ones >> i & 1 == 0;
        let items: Vec<_> = (0..14).map(|i| check(i, holds(i))).collect();
        let expected: Vec<_> = (0..14).map(|i| Ok(Answer::Verdict(holds(i)))).collect();
        assert_eq!(together(&context(Options::new(curve)), &items, Want::Verdict), expected);
    }
    let (p, q) = (g1(curve, 1), g2(curve, 1));
    let cancelling =
        [vec![pair(&p, &q)], vec![negated(pair(&p, &q))], check(3, true), check(5, true)];
    let expected = [false, false, true, true].map(|holds| Ok(Answer::Verdict(holds)));
    assert_eq!(together(&context(Options::new(curve)), &cancelling, Want::Verdict), expected);
}

fn a_coefficient_is_the_same_in_both_groups(curve: Curve) {
    let (p, q) = (g1(curve, 1), g2(curve, 1));
    let check = |i: u8| {
        let times = |group, point| group::multiply(curve, group, point, &[2, i]).unwrap();
        vec![pair(&times(Group::G1, &p), &q), negated(pair(&p, &times(Group::G2, &q)))]
    };
    let items: Vec<_> = (0..9).map(check).collect();
    let verdicts = together(&context(Options::new(curve)), &items, Want::Verdict);
    assert_eq!(verdicts, vec![Ok(Answer::Verdict(true)); 9]);
}

fn false_checks_that_cancel_are_both_reported(curve: Curve) {
    for varying in Group::ALL {
        let scheme = Signatures::new(curve, varying);
        let mut signed: Vec<_> = (0..8).map(|seed| scheme.sign(seed)).collect();
        let offset = samples::point(curve, varying, 99);
        let opposite = group::negate(curve, varying, &offset).unwrap();
        signed[2].0 = group::add(curve, varying, &signed[2].0, &offset).unwrap();
        signed[3].0 = group::add(curve, varying, &signed[3].0, &opposite).unwrap();
        let items: Vec<_> =
            signed.iter().map(|(signature, message)| scheme.check(signature, message)).collect();
        assert_eq!(scheme.verdicts(&[items.concat()]), [Ok(Answer::Verdict(true))]);
        let expected: Vec<_> = (0..8).map(|i| Ok(Answer::Verdict(i / 2 != 1))).collect();
        assert_eq!(scheme.verdicts(&items), expected);
    }
}

fn points_outside_the_subgroup_are_never_combined(curve: Curve) {
    for varying in Group::ALL {
        let mut scheme = Signatures::new(curve, varying);
        let signed: Vec<_> = (0..6).map(|seed| scheme.sign(seed)).collect();
        let checks = |scheme: &Signatures| {
            signed.iter().map(|(s, m)| scheme.check(s, m)).collect::<Vec<_>>()
        };
        let (mut items, mut expected) = (checks(&scheme), vec![Ok(Answer::Verdict(true)); 6]);
        if let Some(outsider) = samples::outside_subgroup(curve, varying, 5) {
            items[4] = scheme.check(&signed[4].0, &outsider);
            expected[4] = Err(ItemError::outside_subgroup(1, varying));
        }
        assert_eq!(scheme.verdicts(&items), expected);

        let shared = if varying == Group::G1 { Group::G2 } else { Group::G1 };
        if let Some(outsider) = samples::outside_subgroup(curve, shared, 5) {
            scheme.key = outsider;
            assert_eq!(
                scheme.verdicts(&checks(&scheme)),
                vec![Err(ItemError::outside_subgroup(1, shared)); 6]
            );
        }
    }
}
