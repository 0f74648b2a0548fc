//! The half of the Miller loop that multiplies prepared lines, evaluated at points of G1.

use super::{
    Ate, Family, PrimeCurve, Radix,
    constants::Step,
    fp12::Fp12,
    point::{Affine, G1},
    tower::{Line, Tower},
};
use crate::{
    field::{Field, invert_all},
    pairing::{Extension, Factors, Miller},
};

pub fn miller_loops<C: Radix>(products: &[Factors<'_, Ate<C>>]) -> Vec<Miller<Fp12<C::Fp>>> {
    let arguments = line_arguments::<C>(products.iter().flatten().map(|(p, _)| p.point()));
    let mut rest = &arguments[..];
    let value = |factors: &Factors<'_, Ate<C>>| {
        let arguments;
        (arguments, rest) = rest.split_at(factors.len());
        Miller(miller_loop::<C>(arguments, |pair, step| *factors[pair].1.at(step)))
    };
    products.iter().map(value).collect()
}

/// -x/y and 1/y for each point. Dividing a line's value by y, a factor that the final
/// exponentiation removes, leaves 1 as one of its three coefficients.
pub fn line_arguments<'a, C: PrimeCurve>(
    points: impl Iterator<Item = &'a Affine<G1<C>>> + Clone,
) -> Vec<[C::Fp; 2]> {
    let mut inverses: Vec<_> = points.clone().map(|point| point.y).collect();
    invert_all(&mut inverses);
    points.zip(inverses).map(|(point, inverse)| [point.x.neg() * inverse, inverse]).collect()
}

/// The loop for one product, given each pair's arguments and its line at each step.
pub fn miller_loop<C: PrimeCurve>(
    arguments: &[[C::Fp; 2]],
    line: impl Fn(usize, usize) -> Line<C::Fp>,
) -> Fp12<C::Fp> {
    let mut f = Fp12::ONE;
    if arguments.is_empty() {
        return f;
    }
    for (index, &step) in C::constants().steps.iter().enumerate() {
        if step == Step::Double && index > 0 {
            f = C::Fp::square12(&f);
        }
        for (pair, at) in arguments.iter().enumerate() {
            C::Fp::mul_by_line(&mut f, &line(pair, index), at);
        }
    }
    // The loop ran on |t|. After the final exponentiation, conjugating is inverting.
    if C::FAMILY == Family::Bls12 { f.conjugate() } else { f }
}
