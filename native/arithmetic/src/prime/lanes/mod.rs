//! Four pairings at once, one in each lane of AVX2.
//!
//! [`Four`] is the same curve over a field whose elements are four of the original's, so the
//! formulas of `prime` run on it unchanged. Each entry point here takes and gives ordinary
//! values, or gives `None` if the processor has no AVX2 or the batch is too small to gain.

mod columns;
mod digits;
mod g1;
mod quad;
mod radix;
#[cfg(test)]
mod tests;
mod tower;
mod vector;

use std::{array, marker::PhantomData};

pub use radix::Radix;

use self::quad::Quad;
use super::{
    Ate, Family, PrimeCurve,
    constants::Constants,
    final_exponentiation,
    fp12::Fp12,
    lines::{self, Lines},
    miller,
    point::{Affine, G1, G2},
    tower::{Fp2, Line, Tower},
};
use crate::{
    Curve, cpu,
    field::Field,
    pairing::{Factors, Gt, Miller},
    secret::Mask,
};

/// Four lanes take about as long as two scalar computations.
const FEWEST: usize = 3;

#[derive(Clone, Copy)]
pub struct Four<C>(PhantomData<C>);

impl<C: Radix> PrimeCurve for Four<C> {
    const CURVE: Curve = C::CURVE;
    const FAMILY: Family = C::FAMILY;
    const T: u64 = C::T;
    const B: u64 = C::B;
    const LIBRARY_POWER: bool = C::LIBRARY_POWER;
    const G1: [&'static str; 2] = C::G1;
    const G2: [&'static str; 4] = C::G2;
    type Fp = Quad<C>;

    fn constants() -> &'static Constants<Self> {
        C::constants_in_lanes()
    }

    fn in_g1(points: &[Affine<G1<Self>>]) -> Vec<Mask> {
        points.iter().map(g1::in_subgroup).collect()
    }
}

/// Groups of four, with the last element repeated to fill the last group.
fn fours<T>(elements: &[T]) -> impl Iterator<Item = [&T; 4]> {
    elements.chunks(4).map(|group| array::from_fn(|lane| &group[lane.min(group.len() - 1)]))
}

fn gather12<C: Radix>(elements: [&Fp12<C::Fp>; 4]) -> Fp12<Quad<C>> {
    Fp12::from_fn(|i| Fp2::gather(elements.map(|f| f.at(i))))
}

fn scatter12<C: Radix>(f: &Fp12<Quad<C>>) -> [Fp12<C::Fp>; 4] {
    let coefficients: [_; 6] = array::from_fn(|i| f.at(i).scatter());
    array::from_fn(|lane| Fp12::from_fn(|i| coefficients[i][lane]))
}

pub fn in_g1<C: Radix>(points: &[Affine<G1<C>>]) -> Option<Vec<Mask>> {
    if !cpu::has_avx2() || points.len() < FEWEST {
        return None;
    }
    let gather = |group: [&Affine<G1<C>>; 4]| Affine {
        x: Quad::gather(group.map(|point| &point.x)),
        y: Quad::gather(group.map(|point| &point.y)),
    };
    let verdicts = Four::<C>::in_g1(&fours(points).map(gather).collect::<Vec<_>>());
    Some((0..points.len()).map(|i| verdicts[i / 4].lane(i % 4)).collect())
}

pub fn prepare<C: Radix>(points: &[Affine<G2<C>>]) -> Option<Vec<Option<Lines<C>>>> {
    if !cpu::has_avx2() || points.len().div_ceil(4) < Quad::<C>::AFFINE_FROM {
        return None;
    }
    let gather = |group: [&Affine<G2<C>>; 4]| Affine::<G2<Four<C>>> {
        x: Fp2::gather(group.map(|point| &point.x)),
        y: Fp2::gather(group.map(|point| &point.y)),
    };
    let mut lines = Lines::<C>::room_for(points.len());
    let verdicts =
        lines::walk_together(&fours(points).map(gather).collect::<Vec<_>>(), |group, line| {
            let (slopes, offsets) = (line.slope.scatter(), line.offset.scatter());
            for (lane, lines) in lines[4 * group..].iter_mut().take(4).enumerate() {
                lines.push(Line { slope: slopes[lane], offset: offsets[lane] });
            }
        });
    Some(Lines::keep_good(lines, |i| verdicts[i / 4].lane(i % 4)))
}

/// Some of one product's pairs, for one lane.
struct Strand<'a, C: Radix> {
    product: usize,
    lines: Vec<&'a Lines<C>>,
    arguments: &'a [[C::Fp; 2]],
}

pub fn miller_loops<C: Radix>(
    products: &[Factors<'_, Ate<C>>],
) -> Option<Vec<Miller<Fp12<C::Fp>>>> {
    if !cpu::has_avx2() || products.iter().map(Vec::len).sum::<usize>() <= FEWEST {
        return None;
    }
    let arguments = miller::line_arguments::<C>(products.iter().flatten().map(|(p, _)| p.point()));
    let (mut strands, mut rest) = (Vec::new(), &arguments[..]);
    for (product, factors) in products.iter().enumerate() {
        // Cutting a product repeats its squarings, so short ones are cut only to fill the lanes.
        let cut = factors.len() > 8 || products.len() < FEWEST;
        for part in factors.chunks(factors.len().div_ceil(if cut { 4 } else { 1 }).max(1)) {
            let arguments;
            (arguments, rest) = rest.split_at(part.len());
            strands.push(Strand::<C> {
                product,
                lines: part.iter().map(|pair| pair.1).collect(),
                arguments,
            });
        }
    }
    strands.sort_by_key(|strand| std::cmp::Reverse(strand.lines.len()));
    let mut values = vec![None; products.len()];
    for (group, padded) in strands.chunks(4).zip(fours(&strands)) {
        for (strand, factor) in group.iter().zip(scatter12(&miller_loop(padded))) {
            let value = &mut values[strand.product];
            *value = Some(value.map_or(factor, |value| value * factor));
        }
    }
    Some(values.into_iter().map(|value| Miller(value.unwrap_or(Fp12::ONE))).collect())
}

/// The Miller loop of four strands, the longest first. A shorter one is padded with arguments of
/// zero, at which any line's value is 1 or w³. The final exponentiation removes those.
fn miller_loop<C: Radix>(strands: [&Strand<'_, C>; 4]) -> Fp12<Quad<C>> {
    let padding = [C::Fp::ZERO; 2];
    let argument = |pair: usize| {
        let lanes = strands.map(|strand| strand.arguments.get(pair).unwrap_or(&padding));
        [0, 1].map(|i| Quad::gather(lanes.map(|lane| &lane[i])))
    };
    let arguments: Vec<_> = (0..strands[0].lines.len()).map(argument).collect();
    miller::miller_loop::<Four<C>>(&arguments, |pair, step| {
        let lanes = strands.map(|strand| strand.lines[pair.min(strand.lines.len() - 1)].at(step));
        Line {
            slope: Fp2::gather(lanes.map(|line| &line.slope)),
            offset: Fp2::gather(lanes.map(|line| &line.offset)),
        }
    })
}

pub fn final_exponentiations<C: Radix>(
    values: &[Miller<Fp12<C::Fp>>],
) -> Option<Vec<Gt<Fp12<C::Fp>>>> {
    if !cpu::has_avx2() || values.len() < FEWEST {
        return None;
    }
    let groups: Vec<_> =
        fours(values).map(|group| Miller(gather12::<C>(group.map(|f| &f.0)))).collect();
    let powers = final_exponentiation::final_exponentiations::<Four<C>>(&groups);
    Some(powers.iter().flat_map(|power| scatter12(&power.0)).map(Gt).take(values.len()).collect())
}
