//! The power (p¹² - 1)/r, or the libraries' multiple of it, and the test for its image.

use super::{Family, PrimeCurve, fp12::Fp12, powers::Batch};
use crate::{
    abelian::Abelian,
    field::Field,
    pairing::{Extension, Gt, Miller},
};

/// The bytes of enough values to share inversions, and few enough to stay in the cache.
const BATCH_BYTES: usize = 32 << 10;

pub fn final_exponentiations<C: PrimeCurve>(
    values: &[Miller<Fp12<C::Fp>>],
) -> Vec<Gt<Fp12<C::Fp>>> {
    let exponentiate = |values| {
        let f = easy_part::<C>(values);
        match (C::FAMILY, C::LIBRARY_POWER) {
            (Family::Bls12, _) => bls12_hard_part(&f),
            (Family::Bn, true) => bn_hard_part(&f),
            (Family::Bn, false) => exact_bn_hard_part(&f),
        }
    };
    values
        .chunks(BATCH_BYTES / size_of::<Fp12<C::Fp>>())
        .flat_map(|values| exponentiate(values).0)
        .map(Gt)
        .collect()
}

/// The power (p⁶ - 1)(p² + 1).
fn easy_part<C: PrimeCurve>(values: &[Miller<Fp12<C::Fp>>]) -> Batch<C> {
    let values: Vec<_> = values.iter().map(|f| f.0).collect();
    let inverses = Fp12::inverses(&values);
    let f =
        Batch(values.iter().zip(inverses).map(|(f, inverse)| f.conjugate() * inverse).collect());
    f.frobenius(2) * &f
}

/// The power (t - 1)²(t + p)(t² + p² - 1) + 3 (Hayashida, Hayasaka and Teruya).
fn bls12_hard_part<C: PrimeCurve>(f: &Batch<C>) -> Batch<C> {
    let a = f.pow_t() * &f.inverse();
    let b = a.pow_t() * &a.inverse();
    let c = b.pow_t() * &b.frobenius(1);
    c.pow_t().pow_t() * &c.frobenius(2) * &c.inverse() * &f.square() * f
}

/// The power (a + 6t² + 1) + bp + ap² + (b - 1)p³, with a = 12t³ + 6t² + 6t and b = a - 2t
/// (Fuentes-Castañeda, Knapp and Rodríguez-Henríquez).
fn bn_hard_part<C: PrimeCurve>(f: &Batch<C>) -> Batch<C> {
    let two_t = f.pow_t().square();
    let six_t = two_t.square() * &two_t;
    let six_tt = six_t.pow_t();
    let a = six_tt.square().pow_t() * &six_tt * &six_t;
    let b = two_t.inverse() * &a;
    (f.inverse() * &b).frobenius(3) * &a.frobenius(2) * &b.frobenius(1) * &a * &six_tt * f
}

/// The power (p⁴ - p² + 1)/r itself, as y0·y1²·y2⁶·y3¹²·y4¹⁸·y5³⁰·y6³⁶ (Scott et al.).
fn exact_bn_hard_part<C: PrimeCurve>(f: &Batch<C>) -> Batch<C> {
    let t = f.pow_t();
    let tt = t.pow_t();
    let ttt = tt.pow_t();
    let y0 = f.frobenius(1) * &f.frobenius(2) * &f.frobenius(3);
    let (y1, y2, y3) = (f.inverse(), tt.frobenius(2), t.frobenius(1).inverse());
    let (y4, y5) = ((tt.frobenius(1) * &t).inverse(), tt.inverse());
    let y6 = (ttt.frobenius(1) * &ttt).inverse();
    let a = y6.square() * &y4 * &y5;
    let b = ((y3 * &y5 * &a).square() * &a * &y2).square();
    (y1 * &b).square() * &b * &y0
}

/// In the cyclotomic subgroup, the relation that ends the Miller loop holds only for order r,
/// with p for ψ: |t| + p = 0 on a BLS12 curve, and 6t + 2 + p - p² + p³ = 0 on a BN curve.
pub fn in_gt<C: PrimeCurve>(f: &Fp12<C::Fp>) -> bool {
    let constants = C::constants();
    let frobenius = |times| constants.frobenius(f, times);
    let cyclotomic = (frobenius(4) * *f).equals(&frobenius(2));
    let power = Gt(*f).times(&constants.loop_digits).0 * frobenius(1);
    let related = match C::FAMILY {
        Family::Bls12 => power.equals(&Fp12::ONE),
        Family::Bn => (power * frobenius(3)).equals(&frobenius(2)),
    };
    (cyclotomic & related & !f.is_zero()).reveal()
}
