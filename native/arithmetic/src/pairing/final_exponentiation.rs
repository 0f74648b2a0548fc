//! The power (p¹² - 1)/r, or the libraries' multiple of it, and the test for its image.

use super::{
    Extension,
    cyclotomic::{Cyclotomic, Elements},
};
use crate::{
    curves::{family::Family, prime_curve::PrimeCurve},
    field::Field,
    secret::Mask,
    tower::Fp12,
};

/// The power (p⁶ - 1)(p² + 1), with one inversion for all the values.
pub fn easy_part<C: PrimeCurve>(values: &[Fp12<C::Fp>]) -> Elements<C> {
    let conjugates = Elements(values.iter().map(Fp12::conjugate).collect());
    let f = Elements(Fp12::inverses(values)).mul(&conjugates);
    f.clone().frobenius(2).mul(&f)
}

/// The rest of the power.
pub fn hard_part<C: PrimeCurve, G: Cyclotomic>(f: &G) -> G {
    if const { matches!(C::FAMILY, Family::Bls12) } {
        bls12_hard_part(f)
    } else if const { C::LIBRARY_POWER } {
        bn_hard_part(f)
    } else {
        exact_bn_hard_part(f)
    }
}

/// The power (t - 1)²(t + p)(t² + p² - 1) + 3 (Hayashida, Hayasaka and Teruya).
fn bls12_hard_part<G: Cyclotomic>(f: &G) -> G {
    let a = f.pow_t().over(f);
    let b = a.pow_t().mul(&a.inverse());
    let c = b.pow_t().mul(&b.frobenius(1));
    c.pow_t().pow_t().over(&c).mul(&c.frobenius(2)).mul(&f.clone().square()).mul(f)
}

/// The power (a + 6t² + 1) + bp + ap² + (b - 1)p³, with a = 12t³ + 6t² + 6t and b = a - 2t
/// (Fuentes-Castañeda, Knapp and Rodríguez-Henríquez).
fn bn_hard_part<G: Cyclotomic>(f: &G) -> G {
    let two_t = f.pow_t().square();
    let six_t = two_t.clone().square().mul(&two_t);
    let six_tt = six_t.pow_t();
    let a = six_tt.clone().square().pow_t().mul(&six_tt).mul(&six_t);
    let b = two_t.inverse().mul(&a);
    let top = b.clone().over(f).frobenius(3);
    top.mul(&a).mul(&a.frobenius(2)).mul(&b.frobenius(1)).mul(&six_tt).mul(f)
}

/// The power (p⁴ - p² + 1)/r itself, as y0·y1²·y2⁶·y3¹²·y4¹⁸·y5³⁰·y6³⁶ (Scott et al.).
fn exact_bn_hard_part<G: Cyclotomic>(f: &G) -> G {
    let t = f.pow_t();
    let tt = t.pow_t();
    let ttt = tt.pow_t();
    let frobenius = |g: &G, times| g.clone().frobenius(times);
    let y0 = frobenius(f, 1).mul(&frobenius(f, 2)).mul(&frobenius(f, 3));
    let (y1, y2, y3) = (f.clone().inverse(), frobenius(&tt, 2), frobenius(&t, 1).inverse());
    let (y4, y5) = (frobenius(&tt, 1).mul(&t).inverse(), tt.inverse());
    let y6 = frobenius(&ttt, 1).mul(&ttt).inverse();
    let a = y6.square().mul(&y4).mul(&y5);
    let b = y3.mul(&y5).mul(&a).square().mul(&a).mul(&y2).square();
    y1.mul(&b).square().mul(&b).mul(&y0)
}

/// In the cyclotomic subgroup, the relation that ends the Miller loop holds only for order r,
/// with p for ψ: t - p = 0 on a BLS12 curve, and 6t + 2 + p - p² + p³ = 0 on a BN curve.
pub fn in_gt<C: PrimeCurve>(f: &Fp12<C::Fp>) -> Mask {
    let constants = C::constants();
    let frobenius = |times| constants.frobenius(f, times);
    let cyclotomic = (frobenius(4) * *f).equals(&frobenius(2));
    let power = Elements::<C>(vec![*f]).pow(&[], &constants.loop_digits).0[0];
    let power = if C::T < 0 { power.conjugate() } else { power };
    let related = match C::FAMILY {
        Family::Bls12 => power.equals(&frobenius(1)),
        Family::Bn => (power * frobenius(1) * frobenius(3)).equals(&frobenius(2)),
    };
    cyclotomic & related & !f.is_zero()
}
