//! Many checks for the price of one final exponentiation, and of few Miller loops when they have
//! points in common.
//!
//! Each check is raised to its own random 128-bit power. By bilinearity, the pairs that share a
//! point then merge into one. If the product is 1, every check holds, but for a chance of 2⁻¹²⁸.
//! If not, the checks are halved until the false ones stand alone.

use num_bigint::BigUint;
use pairingd_arithmetic::{
    abelian::{Abelian, public_combination, signed_digits},
    pairing::{Checked, Factors, Gt, Miller, PairingCurve, Point},
};

use crate::tables::{Points, Term, Terms};

/// Fewer checks than this are quicker one by one.
const FEWEST: usize = 4;

/// Points that are each paired with a frequent one, whose place is given.
type Partners<P> = Vec<(usize, Checked<P>)>;

/// A check whose points have all passed their subgroup checks. Without those, a component of
/// order 3 would vanish from a sum one time in three.
struct Check<S: PairingCurve> {
    index: usize,
    coefficient: Vec<i8>,
    /// The pairs that have a frequent point, which `in_g1` and `in_g2` share out.
    merged: Terms,
    in_g1: Partners<S::G1>,
    in_g2: Partners<S::G2>,
    /// The Miller value of any other pairs.
    rest: Option<Miller<S::Target>>,
}

/// The verdicts of the valid items, if there are enough to combine. Others are left as `None`.
pub fn settle<S: PairingCurve>(points: &Points<S>, items: &[Terms]) -> Vec<Option<bool>> {
    let mut verdicts = vec![None; items.len()];
    let checks = gather(points, items);
    if checks.is_empty() {
        return verdicts;
    }
    let mut suspects = vec![(&checks[..], combined_value(points, &checks))];
    let mut any_true = false;
    while !suspects.is_empty() {
        let mut failing = Vec::new();
        for (part, value) in suspects.drain(..) {
            let holds = value.is_identity().reveal();
            any_true |= holds;
            if holds || part.len() == 1 {
                part.iter().for_each(|check| verdicts[check.index] = Some(holds));
            } else if part.len() > 2 {
                failing.push((part, value));
            }
        }
        if !any_true && looks_hopeless(failing.len(), checks.len()) {
            break;
        }
        for (part, value) in failing {
            let (left, right) = part.split_at(part.len() / 2);
            let left_value = combined_value(points, left);
            suspects.extend([(left, left_value), (right, value.add(&left_value.neg()))]);
        }
    }
    let open: Vec<_> = checks.iter().filter(|check| verdicts[check.index].is_none()).collect();
    for (check, value) in open.iter().zip(separate_values(points, &open)) {
        verdicts[check.index] = Some(value.is_identity().reveal());
    }
    verdicts
}

/// Whether so many parts, all failing, mean that false checks are too common for halving to pay.
fn looks_hopeless(parts: usize, checks: usize) -> bool {
    parts >= if checks <= 64 { 4 } else { 8 }
}

/// The valid items, with fresh coefficients. None if they are few, or the system has no entropy.
fn gather<S: PairingCurve>(points: &Points<S>, items: &[Terms]) -> Vec<Check<S>> {
    let mut coefficients = vec![[0; 16]; items.len()];
    if items.iter().flatten().count() < FEWEST
        || getrandom::fill(coefficients.as_flattened_mut()).is_err()
    {
        return Vec::new();
    }
    let (mut checks, mut rests) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let Ok(terms) = item else { continue };
        let (mut in_g1, mut in_g2) = (Vec::new(), Vec::new());
        let (merged, rest): (Vec<_>, Vec<_>) =
            terms.iter().partition(|term| merge(points, term, &mut in_g1, &mut in_g2).is_some());
        let coefficient = signed_digits(&BigUint::from_bytes_le(&coefficients[index]), 4);
        checks.push(Check { index, coefficient, merged: Ok(merged), in_g1, in_g2, rest: None });
        rests.push(Ok(rest));
    }
    // A point outside its subgroup never merges, so it is caught here, and its check dropped.
    let values = points.miller_values(&rests.iter().collect::<Vec<_>>());
    let complete = |((check, rest), value): ((Check<S>, &Terms), Result<_, _>)| {
        Some(Check { rest: rest.iter().flatten().next().and(Some(value.ok()?)), ..check })
    };
    checks.into_iter().zip(&rests).zip(values).filter_map(complete).collect()
}

/// Files a pair under its frequent point, if it has one and both its points have order r.
fn merge<S: PairingCurve>(
    points: &Points<S>,
    term: &Term,
    in_g1: &mut Partners<S::G1>,
    in_g2: &mut Partners<S::G2>,
) -> Option<()> {
    let (place1, place2) = term.g1.zip(term.g2)?;
    let p = points.g1[place1]?;
    match points.kept_g2.get(&place2) {
        Some(Some(_)) => in_g1.push((place2, p.negated_if(term.negate))),
        None if points.frequent_g1.contains(&place1) => {
            in_g2.push((place1, Checked::all(&[points.g2[place2]])[0]?.negated_if(term.negate)));
        }
        _ => return None,
    }
    Some(())
}

/// The product of the checks' values, each to the power of its coefficient.
fn combined_value<S: PairingCurve>(points: &Points<S>, checks: &[Check<S>]) -> Gt<S::Target> {
    const CHECKED: &str = "a subgroup's points and their sums have order r";
    let sums_in_g2 = sums(checks, |check| &check.in_g2);
    let prepared = S::prepare(&sums_in_g2.iter().map(|(_, sum)| *sum.point()).collect::<Vec<_>>());
    let mut factors = Factors::<S>::new();
    for (place, sum) in sums(checks, |check| &check.in_g1) {
        factors.push((sum, points.kept_g2[&place].as_deref().expect(CHECKED)));
    }
    for (&(place, _), sum) in sums_in_g2.iter().zip(&prepared) {
        factors.push((points.g1[place].expect(CHECKED), sum.as_ref().expect(CHECKED)));
    }
    let rests = checks.iter().filter_map(|check| Some((check.rest?, &check.coefficient[..])));
    let rest = public_combination(&rests.collect::<Vec<_>>());
    S::final_exponentiations(&[S::miller_loops(&[factors])[0].add(&rest)])[0]
}

/// For each frequent point, the sum of its partners times their checks' coefficients.
fn sums<S: PairingCurve, P: Point>(
    checks: &[Check<S>],
    partners: impl Fn(&Check<S>) -> &Partners<P>,
) -> Partners<P> {
    let mut places: Vec<usize> =
        checks.iter().flat_map(&partners).map(|&(place, _)| place).collect();
    places.sort_unstable();
    places.dedup();
    let sum = |place: usize| {
        let mut terms = Vec::new();
        for check in checks {
            let own = partners(check).iter().filter(|partner| partner.0 == place);
            terms.extend(own.map(|&(_, point)| (point, &check.coefficient[..])));
        }
        Some((place, Checked::combination(&terms)?))
    };
    places.into_iter().filter_map(sum).collect()
}

/// Each check's own value, with no coefficient.
fn separate_values<S: PairingCurve>(
    points: &Points<S>,
    checks: &[&Check<S>],
) -> Vec<Gt<S::Target>> {
    let merged =
        points.miller_values(&checks.iter().map(|check| &check.merged).collect::<Vec<_>>());
    let whole = |(check, merged): (&&Check<S>, Result<Miller<S::Target>, _>)| {
        let merged = merged.expect("only checked points are merged");
        check.rest.map_or(merged, |rest| rest.add(&merged))
    };
    S::final_exponentiations(&checks.iter().zip(merged).map(whole).collect::<Vec<_>>())
}
