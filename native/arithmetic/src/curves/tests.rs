//! The tower's kernels against plain arithmetic, and the number theory behind the fast checks.

use num_bigint::{BigInt, BigUint};

use super::{
    family::Family,
    prime::{Bls12_381, Bn254, Bn254a, Sm9},
    prime_curve::PrimeCurve,
};
use crate::{
    field::Field,
    pairing::{
        Extension,
        cyclotomic::{Cyclotomic, Elements},
        final_exponentiation::in_gt,
    },
    points::affine::{Affine, G1, G2},
    tower::{Coordinate, Fp2, Fp12, Tower},
};

fn from_number<F: Tower>(number: &BigUint) -> F {
    let bytes = (number % F::modulus()).to_bytes_be();
    F::read(&[vec![0; F::BYTES - bytes.len()], bytes].concat()).unwrap()
}

/// Elements whose Montgomery forms are extreme, and some that are ordinary.
fn corner_cases<F: Tower>() -> Vec<F> {
    let smallest = from_number::<F>(&(BigUint::from(1u8) << (8 * F::BYTES))).invert();
    let ordinary = |seed: u8| from_number(&BigUint::from(seed).pow(400));
    vec![F::ZERO, smallest.neg(), smallest, F::ONE, F::ONE.neg(), ordinary(3), ordinary(7)]
}

/// Every pattern of smallest and largest coefficients, and mixtures of all the corner cases.
fn corner_elements<F: Tower>() -> Vec<Fp12<F>> {
    let cases = corner_cases::<F>();
    let element = |base: usize, digits: usize| {
        let coefficient = |i: usize| cases[digits / base.pow(i as u32) % base];
        Fp12::from_fn(|i| Fp2 { c0: coefficient(2 * i), c1: coefficient(2 * i + 1) })
    };
    (0..4096)
        .map(|bits| element(2, bits))
        .chain((1..500).map(|i| element(7, i * 987_654_321)))
        .collect()
}

fn schoolbook<F: Tower>(a: &Fp12<F>, b: &Fp12<F>) -> Fp12<F> {
    let u = Fp2 { c0: F::ZERO, c1: F::ONE };
    let (beta, xi) = (u.square().c0, Fp2::ONE.mul_by_xi());
    let times = |a: &Fp2<F>, b: &Fp2<F>| Fp2 {
        c0: a.c0 * b.c0 + beta * a.c1 * b.c1,
        c1: a.c0 * b.c1 + a.c1 * b.c0,
    };
    Fp12::from_fn(|k| {
        (0..6).fold(Fp2::ZERO, |sum, i| {
            let term = times(a.at(i), b.at((6 + k - i) % 6));
            sum + if i > k { times(&term, &xi) } else { term }
        })
    })
}

fn gcd(a: BigInt, b: BigInt) -> BigUint {
    if b == BigInt::ZERO { a.into_parts().1 } else { gcd(b.clone(), a % b) }
}

/// The polynomial in ψ, or in p, that the subgroup checks require to vanish.
fn relation<C: PrimeCurve>() -> Vec<BigInt> {
    let t = C::T;
    let coefficients =
        if C::FAMILY == Family::Bn { vec![6 * t + 2, 1, -1, 1] } else { vec![-t, 1] };
    coefficients.into_iter().map(BigInt::from).collect()
}

fn base_field_agrees_with_integers<C: PrimeCurve>() {
    let number = |element: C::Fp| BigUint::from_bytes_be(&element.to_bytes());
    let p = C::Fp::modulus();
    for a in corner_cases::<C::Fp>() {
        assert_eq!(a.is_larger().reveal(), number(a) * 2u8 > p);
        assert_eq!(number(a.invert()), number(a).modinv(&p).unwrap_or_default());
        for b in corner_cases() {
            assert_eq!(number(a * b), number(a) * number(b) % &p);
            assert_eq!(number(a + b), (number(a) + number(b)) % &p);
            assert_eq!(number(a - b), (number(a) + &p - number(b)) % &p);
            let square = Fp2 { c0: a, c1: b }.square();
            assert!(square.equals(&(Fp2 { c0: a, c1: b } * Fp2 { c0: a, c1: b })).reveal());
            assert!(square.sqrt().square().equals(&square).reveal());
        }
    }
}

fn lazy_reduction_survives_extremes<C: PrimeCurve>() {
    let elements = corner_elements::<C::Fp>();
    for (i, a) in elements.iter().enumerate() {
        let b = &elements[i * 1365 % elements.len()];
        assert_eq!((*a * *b).to_bytes(), schoolbook(a, b).to_bytes());
        assert_eq!(a.square().to_bytes(), schoolbook(a, a).to_bytes());
    }
}

fn cyclotomic_shortcuts_agree_with_plain_powers<C: PrimeCurve>() {
    let constants = C::constants();
    let cyclotomic = |f: &Fp12<C::Fp>| {
        let f = f.conjugate() * f.invert();
        constants.frobenius(&f, 2) * f
    };
    let mut elements: Vec<_> = corner_elements().iter().rev().take(8).map(cyclotomic).collect();
    // 1 has a zero denominator, which must not spoil the shared inversion.
    elements.insert(3, Fp12::ONE);
    for (f, power) in elements.iter().zip(Elements::<C>(elements.clone()).pow_t().0) {
        let plain = f.pow(&C::T.unsigned_abs().into());
        let plain = if C::T < 0 { plain.invert() } else { plain };
        assert_eq!(power.to_bytes(), plain.to_bytes());
        assert_eq!(in_gt::<C>(f).reveal(), f.pow(&constants.order).equals(&Fp12::ONE).reveal());
    }
}

/// A point that passes has an order dividing the norm of the relation, as an endomorphism.
fn fast_membership_tests_admit_only_order_r<C: PrimeCurve>() {
    let (p, r) = (BigInt::from(C::Fp::modulus()), BigInt::from(C::constants().order.clone()));
    let t = BigInt::from(C::T);
    let (trace, twist_cofactor): (BigInt, BigInt) = match C::FAMILY {
        Family::Bn => (6 * t.pow(2) + 1, 2 * &p - &r),
        Family::Bls12 => {
            let coefficients = [1, -4, 5, 0, -4, 6, -4, -4, 13];
            (1 + &t, coefficients.into_iter().fold(BigInt::ZERO, |sum, c| c + sum * &t) / 9)
        }
    };
    // Horner's rule for a + bψ, with ψ² = trace·ψ - p.
    let (a, b) = (relation::<C>().iter().rev())
        .fold((BigInt::ZERO, BigInt::ZERO), |(a, b), c| (c - &b * &p, a + b * &trace));
    let norm = &a * &a + &a * &b * &trace + &b * &b * &p;
    assert_eq!(gcd(norm, twist_cofactor * &r), *r.magnitude());

    let at_p = relation::<C>().iter().rev().fold(BigInt::ZERO, |sum, c| sum * &p + c);
    assert_eq!(gcd(at_p, p.pow(4) - p.pow(2) + 1), *r.magnitude());
}

macro_rules! on_every_curve {
    ($($template:ident),+) => {$(
        mod $template {
            #[test]
            fn bls12_381() { super::$template::<super::Bls12_381>() }
            #[test]
            fn bn254() { super::$template::<super::Bn254>() }
            #[test]
            fn bn254a() { super::$template::<super::Bn254a>() }
            #[test]
            fn sm9() { super::$template::<super::Sm9>() }
        }
    )+};
}

on_every_curve!(
    base_field_agrees_with_integers,
    lazy_reduction_survives_extremes,
    cyclotomic_shortcuts_agree_with_plain_powers,
    fast_membership_tests_admit_only_order_r
);

#[test]
fn our_types_have_the_layouts_of_blst() {
    use std::alloc::Layout;
    type Fp = <Bls12_381 as PrimeCurve>::Fp;
    assert_eq!(Layout::new::<Fp>(), Layout::new::<blst::blst_fp>());
    assert_eq!(Layout::new::<Fp2<Fp>>(), Layout::new::<blst::blst_fp2>());
    assert_eq!(Layout::new::<Fp12<Fp>>(), Layout::new::<blst::blst_fp12>());
    assert_eq!(Layout::new::<Affine<G1<Bls12_381>>>(), Layout::new::<blst::blst_p1_affine>());
    assert_eq!(Layout::new::<Affine<G2<Bls12_381>>>(), Layout::new::<blst::blst_p2_affine>());
}
