//! Many checks of one request for the price of one final exponentiation, and of few Miller loops
//! when they have points in common.
//!
//! Each check is raised to its own random 128-bit power. By bilinearity, the pairs that share a
//! point then merge into one. If the product is 1, every check holds, but for a chance of 2⁻¹²⁸.
//! If not, the checks are divided until the false ones stand alone.

use std::{collections::HashMap, ops::Range, slice};

use pairingd_arithmetic::{
    Group, Kernel,
    abelian::Abelian,
    multiples::RandomScalar,
    pairing::{Checked, Gt, Miller, Mixed, PairingCurve},
};

use super::{
    miller_values::CheckedPoints,
    partner_sums::{PartnerSums, Partners, leaf_length},
    tables::{ItemPlaces, PairPlaces},
};

/// Fewer checks than this are quicker one by one.
const FEWEST: usize = 4;
/// Multiplying this many points of G1 costs about as much as a final exponentiation, or a pair.
const MULTIPLES_PER_PAIRING: usize = 3;

/// A check whose points have all passed their subgroup checks. Without those, a component of
/// order 3 would vanish from a sum one time in three.
struct Check<S: PairingCurve> {
    index: usize,
    coefficient: RandomScalar,
    /// The pairs that have a frequent point, which `in_g1` and `in_g2` share out.
    merged: ItemPlaces,
    in_g1: Partners<S::G1>,
    in_g2: Partners<S::G2>,
    /// The Miller value of any other pairs, to the power of the coefficient.
    rest: Option<Miller<S::Target>>,
}

/// The verdicts of the valid items, if there are enough to combine. Others are left as `None`.
pub fn settle<S: PairingCurve>(
    points: &CheckedPoints<S>,
    items: &[ItemPlaces],
) -> Vec<Option<bool>> {
    let mut verdicts = vec![None; items.len()];
    let checks = gather(points, items);
    if checks.is_empty() {
        return verdicts;
    }
    let (combination, lanes) = (Combination::new(points, &checks), Kernel::current().lanes());
    let all = 0..checks.len();
    let mut suspects = vec![(all.clone(), combination.values(slice::from_ref(&all))[0])];
    let mut any_true = false;
    while !suspects.is_empty() {
        let mut failing = Vec::new();
        for (part, value) in suspects {
            let holds = value.is_identity().reveal();
            any_true |= holds;
            if holds || part.len() == 1 {
                checks[part].iter().for_each(|check| verdicts[check.index] = Some(holds));
            } else if part.len() > (lanes / 2).max(2) {
                failing.push((part, value));
            }
        }
        if failing.is_empty() || !any_true && looks_hopeless(failing.len(), checks.len()) {
            break;
        }
        suspects = combination.divide(&failing, lanes);
    }
    let open = all.filter(|&at| verdicts[checks[at].index].is_none()).collect();
    for (at, value) in combination.separate_values(open) {
        verdicts[checks[at].index] = Some(value.is_identity().reveal());
    }
    verdicts
}

/// Whether so many parts, all failing, mean that false checks are too common for dividing to pay.
fn looks_hopeless(parts: usize, checks: usize) -> bool {
    parts >= if checks <= 64 { 4 } else { (checks / 32).max(8) }
}

/// The valid items that gain by it, with fresh coefficients. None if they are few, or the system
/// has no entropy.
fn gather<S: PairingCurve>(points: &CheckedPoints<S>, items: &[ItemPlaces]) -> Vec<Check<S>> {
    let enough = items.iter().flatten().count() >= FEWEST;
    let Some(coefficients) = enough.then(|| RandomScalar::fresh(items.len())).flatten() else {
        return Vec::new();
    };
    let partners = partners_in_g2(points, items);
    let (mut checks, mut rests) = (Vec::new(), Vec::new());
    for (index, (item, coefficient)) in items.iter().zip(coefficients).enumerate() {
        let Ok(terms) = item else { continue };
        let (mut in_g1, mut in_g2) = (Vec::new(), Vec::new());
        let (merged, rest): (Vec<PairPlaces>, Vec<PairPlaces>) = terms
            .iter()
            .partition(|term| merge(points, &partners, term, &mut in_g1, &mut in_g2).is_some());
        if rest.len() <= MULTIPLES_PER_PAIRING * (1 + merged.len()) {
            checks.push(Check { index, coefficient, merged: Ok(merged), in_g1, in_g2, rest: None });
            rests.push(Ok(rest));
        }
    }
    // A point outside its subgroup never merges, so it is caught here, and its check dropped.
    let coefficients: Vec<_> = checks.iter().map(|check| check.coefficient).collect();
    let values = points.miller_values(&rests.iter().collect::<Vec<_>>(), Some(&coefficients));
    let complete = |((check, rest), value): ((Check<S>, &ItemPlaces), Result<_, _>)| {
        Some(Check { rest: rest.iter().flatten().next().and(Some(value.ok()?)), ..check })
    };
    checks.into_iter().zip(&rests).zip(values).filter_map(complete).collect()
}

/// The unprepared points of G2 that have order r and meet a frequent point of G1, by their places.
fn partners_in_g2<S: PairingCurve>(
    points: &CheckedPoints<S>,
    items: &[ItemPlaces],
) -> HashMap<usize, Checked<S::G2>> {
    let terms = items.iter().flatten().flatten();
    let terms =
        terms.filter(|term| term.g1.is_some_and(|place| points.frequent_g1.contains(&place)));
    let places: Vec<_> = terms
        .filter_map(|term| term.g2)
        .filter(|place| !points.prepared.contains_key(place))
        .collect();
    let checked = Checked::all(&places.iter().map(|&place| points.g2[place]).collect::<Vec<_>>());
    places.into_iter().zip(checked).filter_map(|(place, point)| Some((place, point?))).collect()
}

/// Files a pair under its frequent point, if it has one and both its points have order r.
fn merge<S: PairingCurve>(
    points: &CheckedPoints<S>,
    partners: &HashMap<usize, Checked<S::G2>>,
    term: &PairPlaces,
    in_g1: &mut Partners<S::G1>,
    in_g2: &mut Partners<S::G2>,
) -> Option<()> {
    let (place1, place2) = term.g1.zip(term.g2)?;
    let p = points.g1[place1]?;
    match points.prepared.get(&place2) {
        Some(Some(_)) => in_g1.push((place2, p.negated_if(term.negate))),
        None if points.frequent_g1.contains(&place1) => {
            in_g2.push((place1, partners.get(&place2)?.negated_if(term.negate)));
        }
        _ => return None,
    }
    Some(())
}

/// Some checks, and their combined value.
type Suspect<S> = (Range<usize>, Gt<<S as PairingCurve>::Target>);

/// The checks of one request, any run of which can be combined.
struct Combination<'a, S: PairingCurve> {
    points: &'a CheckedPoints<S>,
    checks: &'a [Check<S>],
    leaf: usize,
    in_g1: PartnerSums<'a, S::G1>,
    in_g2: PartnerSums<'a, S::G2>,
}

impl<'a, S: PairingCurve> Combination<'a, S> {
    fn new(points: &'a CheckedPoints<S>, checks: &'a [Check<S>]) -> Self {
        let places = checks.iter().flat_map(|check| {
            let in_g1 = check.in_g1.iter().map(|partner| (Group::G1, partner.0));
            in_g1.chain(check.in_g2.iter().map(|partner| (Group::G2, partner.0)))
        });
        let leaf = leaf_length(checks.len(), places.collect());
        let in_g1 = checks.iter().map(|check| (&check.in_g1, check.coefficient)).collect();
        let in_g2 = checks.iter().map(|check| (&check.in_g2, check.coefficient)).collect();
        let (in_g1, in_g2) = (PartnerSums::new(in_g1, leaf), PartnerSums::new(in_g2, leaf));
        Self { points, checks, leaf, in_g1, in_g2 }
    }

    /// Cuts each part into enough pieces to fill the lanes, and between leaves where it has several.
    /// The first piece's value is what the others leave of the part's.
    fn divide(&self, parts: &[Suspect<S>], lanes: usize) -> Vec<Suspect<S>> {
        let tests = parts.len().next_multiple_of(lanes);
        let pieces = |index: usize| {
            let (part, count) = (&parts[index].0, 1 + (tests + index) / parts.len());
            let unit = if part.len() > self.leaf { self.leaf } else { 1 };
            let (units, part) = (part.len().div_ceil(unit), part.clone());
            let count = count.min(units);
            let edge = move |piece| part.end.min(part.start + units * piece / count * unit);
            (0..count).map(move |piece| edge(piece)..edge(piece + 1))
        };
        let computed: Vec<_> = (0..parts.len()).flat_map(|index| pieces(index).skip(1)).collect();
        let mut computed = computed.iter().cloned().zip(self.values(&computed));
        let mut suspects = Vec::new();
        for (index, (_, whole)) in parts.iter().enumerate() {
            let mut remainder = *whole;
            for (piece, value) in computed.by_ref().take(pieces(index).len() - 1) {
                remainder = remainder.add(&value.neg());
                suspects.push((piece, value));
            }
            suspects.extend(pieces(index).next().map(|piece| (piece, remainder)));
        }
        suspects
    }

    /// For each part, the product of its checks' values, each to the power of its coefficient.
    fn values(&self, parts: &[Range<usize>]) -> Vec<Gt<S::Target>> {
        const CHECKED: &str = "a subgroup's points and their sums have order r";
        let empty = |_| Mixed::<S> { unprepared: Vec::new(), prepared: Vec::new() };
        let (mut products, points): (Vec<_>, _) = (parts.iter().map(empty).collect(), self.points);
        for (part, place, sum) in self.in_g1.of(parts) {
            products[part].prepared.push((sum, points.prepared[&place].as_deref().expect(CHECKED)));
        }
        for (part, place, sum) in self.in_g2.of(parts) {
            products[part].unprepared.push((points.g1[place].expect(CHECKED), *sum.point()));
        }
        let whole = |(part, merged): (&Range<usize>, Option<Miller<S::Target>>)| {
            let rests = self.checks[part.clone()].iter().filter_map(|check| check.rest.as_ref());
            rests.fold(merged.expect(CHECKED), |product, rest| product.add(rest))
        };
        S::final_exponentiations(
            &parts.iter().zip(S::mixed_miller_loops(&products)).map(whole).collect::<Vec<_>>(),
        )
    }

    /// Each of these checks with a value that is 1 exactly if it holds. Only one that has a rest
    /// needs its coefficient.
    fn separate_values(&self, open: Vec<usize>) -> impl Iterator<Item = (usize, Gt<S::Target>)> {
        let (plain, scaled): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|&at| self.checks[at].rest.is_none());
        let merged: Vec<_> = plain.iter().map(|&at| &self.checks[at].merged).collect();
        let values = self.points.miller_values(&merged, None).into_iter();
        let values: Vec<_> =
            values.map(|value| value.expect("only checked points are merged")).collect();
        let singles: Vec<_> = scaled.iter().map(|&at| at..at + 1).collect();
        let values = [S::final_exponentiations(&values), self.values(&singles)].concat();
        plain.into_iter().chain(scaled).zip(values)
    }
}
