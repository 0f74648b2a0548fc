//! The group operations, and bilinearity.

use num_bigint::BigUint;
use pairingd_arithmetic::hash::Dst;
use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::elements::Elements;
use pairingd_batch::{group::*, *};
use pairingd_encoding::{Code, GtFormat, GtFormat::Standard, Options};

use crate::fixtures::*;

on_every_curve!(
    pairings_are_bilinear,
    the_group_law_has_no_exceptions,
    combinations_are_sums_of_multiples,
    scalars_invert,
    only_order_r_is_in_gt,
);

fn pairings_are_bilinear(curve: Curve) {
    let mut random = Random(3);
    let pairings = curve
        .pairings()
        .iter()
        .flat_map(|&pairing| GtFormat::offered(curve).iter().map(move |&format| (pairing, format)));
    for (pairing, format) in pairings {
        let options = Options { pairing, gt_format: format, ..Options::new(curve) };
        let e = |p: &[u8], q: &[u8]| value(options, &[pair(p, q)]);
        let (p, other, q) =
            (g1(curve, random.next()), g1(curve, random.next()), g2(curve, random.next()));
        let scalar = random.bytes(curve.order().len() + 1);
        let power = gt_power(curve, &e(&p, &q), &scalar, format).unwrap();
        assert_ne!(power, e(&p, &q));
        assert_eq!(e(&multiply(curve, Group::G1, &p, &scalar).unwrap(), &q), power);
        assert_eq!(e(&p, &multiply(curve, Group::G2, &q, &scalar).unwrap()), power);
        let product = gt_multiply(curve, &e(&p, &q), &e(&other, &q), format).unwrap();
        assert_eq!(e(&add(curve, Group::G1, &p, &other).unwrap(), &q), product);
        assert_eq!(value(options, &[pair(&p, &q), pair(&other, &q)]), product);
        let terms: [(&[u8], &[u8]); 2] = [(&e(&p, &q), &[1]), (&e(&other, &q), &[0, 1])];
        assert_eq!(gt_combine(curve, &terms, format).unwrap(), product);
    }
}

fn the_group_law_has_no_exceptions(curve: Curve) {
    for group in Group::ALL {
        let (p, zero) = (samples::point(curve, group, 4), infinity(curve, group));
        let sum = |a: &[u8], b: &[u8]| add(curve, group, a, b).unwrap();
        assert_eq!(sum(&p, &p), multiply(curve, group, &p, &[2]).unwrap());
        assert_eq!(sum(&p, &negate(curve, group, &p).unwrap()), zero);
        assert_eq!([sum(&p, &zero), sum(&zero, &p), sum(&zero, &zero)], [&p[..], &p, &zero]);
        assert_eq!(multiply(curve, group, &p, &curve.order()).unwrap(), zero);
        assert_eq!(multiply(curve, group, &p, &[]).unwrap(), zero);
        assert_eq!(
            [validate(curve, group, &p), validate(curve, group, &zero)],
            [Ok(true), Ok(false)]
        );
        if let Some(outsider) = samples::outside_subgroup(curve, group, 4) {
            assert_eq!(add(curve, group, &p, &outsider).unwrap_err().code, Code::NotInSubgroup);
        }
    }
}

fn combinations_are_sums_of_multiples(curve: Curve) {
    let mut random = Random(5);
    let terms: Vec<_> = (0..70).map(|i| (g1(curve, i % 9), random.bytes(i as usize % 5))).collect();
    let expected = terms.iter().fold(infinity(curve, Group::G1), |sum, (point, scalar)| {
        add(curve, Group::G1, &sum, &multiply(curve, Group::G1, point, scalar).unwrap()).unwrap()
    });
    let terms: Vec<_> = terms.iter().map(|(point, scalar)| (&point[..], &scalar[..])).collect();
    assert_eq!(combine(curve, Group::G1, &terms).unwrap(), expected);
}

fn scalars_invert(curve: Curve) {
    let mut random = Random(6);
    let order = BigUint::from_bytes_be(&curve.order());
    let mut scalars: Vec<_> = [2, 8, 16, 32, 200].map(|length| random.bytes(length)).into();
    scalars.extend([
        vec![1],
        (&order - 1u8).to_bytes_be(),
        vec![0xff; 32],
        [vec![0x80], vec![0; 63]].concat(),
    ]);
    for scalar in scalars {
        let inverse = invert_scalar(curve, &scalar).unwrap();
        assert_eq!(
            Some(BigUint::from_bytes_be(&inverse)),
            BigUint::from_bytes_be(&scalar).modinv(&order)
        );
    }
    for multiple in [vec![], vec![0], curve.order(), (order * 6u8).to_bytes_be()] {
        assert!(invert_scalar(curve, &multiple).is_err());
    }
}

fn only_order_r_is_in_gt(curve: Curve) {
    let member = value(Options::new(curve), &[pair(&g1(curve, 7), &g2(curve, 7))]);
    assert!(in_gt(curve, &member, Standard));
    assert!(in_gt(curve, &gt_combine(curve, &[], Standard).unwrap(), Standard));
    let mut changed = member.clone();
    *changed.last_mut().unwrap() ^= 1;
    for stranger in [changed, vec![0; member.len()], vec![0xff; member.len()], member[1..].to_vec()]
    {
        assert!(!in_gt(curve, &stranger, Standard));
        assert!(gt_power(curve, &stranger, &[1], Standard).is_err());
    }
    assert_eq!(in_gt(curve, &member, GtFormat::Textbook), !curve.is_binary());
}

/// Some element of GF(16) has order 5, the cofactor, and passes every test but the last.
#[test]
fn no_other_element_of_gf16_is_in_gt() {
    for bits in 0..16u8 {
        let coefficient = |i: u8| [vec![0; 152], vec![bits >> i & 1]].concat();
        assert_eq!(
            in_gt(Curve::Ss1223, &[0, 1, 2, 3].map(coefficient).concat(), Standard),
            bits == 1
        );
    }
}

/// The first vector of each suite, from RFC 9380's appendix J.
#[test]
fn hashing_follows_rfc_9380() {
    let starts = ["052926add2207b76ca4fa57a8734416c", "05cb8437535e20ecffaef7752baddf98"];
    for (group, start) in Group::ALL.into_iter().zip(starts) {
        let suite = group.name().to_uppercase();
        let dst = format!("QUUX-V01-CS02-with-BLS12381{suite}_XMD:SHA-256_SSWU_RO_");
        let elements = Elements {
            curve: Curve::Bls12_381,
            group,
            format: pairingd_encoding::PointFormat::Standard,
        };
        let point =
            elements.hash_all(&[b""], &Dst::new(dst.as_bytes()).unwrap()).unwrap().remove(0);
        assert_eq!(hex(&point[..16]), start);
        assert_eq!(validate(Curve::Bls12_381, group, &point), Ok(true));
    }
}
