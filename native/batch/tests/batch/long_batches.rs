//! What only a long batch does: affine walks, merged lines and the combined subgroup check.

use num_bigint::{BigInt, BigUint};
use pairingd_arithmetic::{
    Curve, Group, Kernel,
    abelian::{Abelian, signed_digits},
    pairing::Point,
    prime::{Affine, Bls12_381, G1, G2, PrimeCurve},
};
use pairingd_batch::*;
use pairingd_encoding::{Options, PointCodec, RawPoint};

use crate::fixtures::*;

/// More than any kernel needs for affine walks and merged lines, and not a whole number of vectors.
const LONG: u64 = 147;

/// Each item alone in words, with a context too fresh to have merged its lines.
#[track_caller]
fn assert_agrees(kernel: Kernel, context: impl Fn() -> Context, items: &[Vec<Pair>]) {
    let each = |item: &Vec<Pair>| alone(&context(), item, Want::Value);
    let expected: Vec<_> = Kernel::Portable.scope(|| items.iter().map(each).collect());
    assert_eq!(kernel.scope(|| together(&context(), items, Want::Value)), expected);
}

/// A point of this prime order, on a curve that has so many points.
fn torsion<P: Point>(prime: u8, mut points: BigUint) -> P {
    while &points % prime == BigUint::ZERO {
        points /= prime;
    }
    let cleared = |point: P| point.to_projective().times(&signed_digits(&points, 2));
    (0..).filter_map(P::lift).find_map(|point| P::from_projective(&cleared(point))).unwrap()
}

/// The number of points on a curve of BLS12-381, from its cofactor's polynomial in t.
fn count(polynomial: &[i8], divisor: u8) -> BigUint {
    let cofactor = polynomial.iter().fold(BigInt::ZERO, |sum, c| sum * Bls12_381::T + c) / divisor;
    cofactor.magnitude() * BigUint::from_bytes_be(&Curve::Bls12_381.order())
}

pub fn affine_walks(kernel: Kernel) {
    for curve in prime_curves() {
        let own = |seed: u64| pair(&g1(curve, seed), &g2(curve, seed));
        let mut items: Vec<Vec<_>> = (0..LONG).map(|seed| vec![own(seed)]).collect();
        items[3].extend([own(100), negated(own(101))]);
        items[4].push(negated(own(4)));
        items[20][0] =
            pair(&g1(curve, 1), &samples::outside_subgroup(curve, Group::G2, 1).unwrap());
        if curve == Curve::Bls12_381 {
            // The loop adds Q to 12Q, so this point's line is vertical.
            let points = count(&[1, -4, 5, 0, -4, 6, -4, -4, 13], 9);
            let q: Affine<G2<Bls12_381>> = torsion(13, points);
            items[41][0] = pair(&g1(curve, 1), &Affine::standard_bytes(Some(&q)));
        }
        assert_agrees(kernel, || context(Options::new(curve)), &items);
    }
}

pub fn merged_lines(kernel: Kernel) {
    for curve in prime_curves() {
        let shared = RawPoint::Bytes(g2(curve, 200));
        let first = |seed: u64| Pair { g2: None, ..pair(&g1(curve, seed), &[]) };
        let mut items: Vec<Vec<_>> = (0..LONG).map(|seed| vec![first(seed)]).collect();
        items[3].extend([first(100), negated(first(101))]);
        items[4].push(negated(first(4)));
        items[5].push(pair(&g1(curve, 102), &g2(curve, 102)));
        let context = || Context::new(Options::new(curve), None, Some(&shared)).unwrap();
        assert_agrees(kernel, context, &items);

        let (used, item) = (context(), &items[3]);
        kernel.scope(|| {
            together(&used, &items, Want::Piece);
            assert_eq!(alone(&used, item, Want::Value), alone(&context(), item, Want::Value));
        });
    }
}

/// Parts of order 3 are the likeliest to vanish from a sum. These add up to nothing in one vector,
/// in one lane, or in neither.
pub fn combined_subgroup_check(kernel: Kernel) {
    type P = Affine<G1<Bls12_381>>;
    let (generator, third) =
        (P::generator().to_projective(), torsion::<P>(3, count(&[1, -2, 1], 3)));
    let multiples = std::iter::successors(Some(generator), |sum| Some(sum.add(&generator)));
    let good: Vec<_> = multiples.take(515).map(|sum| P::from_projective(&sum).unwrap()).collect();
    let cases: [&[usize]; 6] = [&[], &[0], &[240], &[8, 9, 10], &[7, 15, 23], &[1, 100, 203]];
    for (length, bad) in [241, 515].into_iter().flat_map(|length| cases.map(|bad| (length, bad))) {
        let mut points = good[..length].to_vec();
        for &at in bad {
            let sum = points[at].to_projective().add(&third.to_projective());
            points[at] = P::from_projective(&sum).unwrap();
        }
        let expected: Vec<_> = (0..length).map(|at| !bad.contains(&at)).collect();
        assert_eq!(kernel.scope(|| P::in_subgroup(&points)), expected, "{length} {bad:?}");
    }
}

#[test]
fn in_words() {
    for template in [affine_walks, merged_lines, combined_subgroup_check] {
        template(Kernel::Portable);
    }
}
