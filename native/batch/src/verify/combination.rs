//! Many equations for the price of one final exponentiation.
//!
//! Each is raised to its own random power, one of 2¹²⁸. If the product is 1, they all hold, but for
//! a chance of 2⁻¹²⁸. If not, they are halved until the false ones lie in small groups.

use std::ops::Range;

use pairingd_arithmetic::{
    abelian::Abelian,
    multiples::{Coefficient, Endomorphism, Multiply},
    pairing::{Gt, Miller},
};

use super::equation::{Anchors, Equation, EquationPairs, VerifierCurve, Weighted};

/// Fewer equations than this are quicker one by one.
const FEWEST: usize = 3;
/// The most equations in a leaf. Halving any further would cost more than it saved.
const LEAF: usize = 8;
/// A number of leaves that fills the lanes of any kernel.
const LEAVES: usize = 8;
/// So many parts that all fail mean that false equations are too common for halving to pay.
const HOPELESS: usize = 8;

/// Equations whose own pairs share one Miller loop.
struct Leaf<F> {
    equations: Range<usize>,
    own: Miller<F>,
}

/// For each equation, whether it was shown to hold. The others must be computed one by one.
pub fn proven<S: VerifierCurve>(key: &Anchors<S>, equations: &[&Equation<S>]) -> Vec<bool> {
    let mut proven = vec![false; equations.len()];
    let mut random = vec![[0; 16]; equations.len()];
    if equations.len() < FEWEST || getrandom::fill(random.as_flattened_mut()).is_err() {
        return proven;
    }
    let (eigenvalue, order) = (S::G1::eigenvalue(), S::order());
    let coefficients: Vec<_> =
        random.into_iter().map(|bytes| Coefficient::new(bytes, &eigenvalue, &order)).collect();
    let weighted: Vec<_> = equations.iter().copied().zip(&coefficients).collect();
    let leaves = leaves(key, &weighted);

    let mut parts = vec![(&leaves[..], values(key, &weighted, &[&leaves]).remove(0))];
    let mut any_true = false;
    loop {
        for (part, _) in parts.extract_if(.., |(_, value)| value.is_identity().reveal()) {
            part.iter().for_each(|leaf| proven[leaf.equations.clone()].fill(true));
            any_true = true;
        }
        parts.retain(|(part, _)| part.len() > 1);
        if parts.is_empty() || (!any_true && parts.len() >= HOPELESS) {
            return proven;
        }
        let halves: Vec<_> = parts.iter().map(|(part, _)| &part[..part.len() / 2]).collect();
        let halved = parts.iter().zip(values(key, &weighted, &halves));
        // The second half's value is the quotient.
        parts = halved
            .flat_map(|((part, whole), first)| {
                let (left, right) = part.split_at(part.len() / 2);
                [(left, first), (right, whole.add(&first.neg()))]
            })
            .collect();
    }
}

/// Leaves of equal size, less any that has a point outside G2.
fn leaves<S: VerifierCurve>(
    key: &Anchors<S>,
    weighted: &[Weighted<'_, S>],
) -> Vec<Leaf<S::Target>> {
    let total = weighted.len();
    let count = total.div_ceil(LEAF).next_multiple_of(LEAVES).min(total);
    let ranges = (0..count).map(|leaf| total * leaf / count..total * (leaf + 1) / count);
    let terms = weighted.iter().flat_map(|(equation, coefficient)| {
        equation.own.iter().map(|pair| (pair.0, &coefficient.multiplier))
    });
    let mut scaled = S::G1::multiples(&terms.collect::<Vec<_>>()).into_iter();
    let product = |range: Range<usize>| {
        let own = weighted[range].iter().flat_map(|(equation, _)| &equation.own);
        let unprepared = own.zip(&mut scaled).filter_map(|(pair, g1)| Some((g1?, pair.1)));
        EquationPairs { unprepared: unprepared.collect(), anchored: Vec::new() }
    };
    let values = key.miller_values(&ranges.clone().map(product).collect::<Vec<_>>());
    ranges.zip(values).filter_map(|(equations, own)| Some(Leaf { equations, own: own? })).collect()
}

/// For each run of leaves, the product of its equations' powers.
fn values<S: VerifierCurve>(
    key: &Anchors<S>,
    weighted: &[Weighted<'_, S>],
    parts: &[&[Leaf<S::Target>]],
) -> Vec<Gt<S::Target>> {
    let members = |part: &&[Leaf<_>]| {
        part.iter().flat_map(|leaf| &weighted[leaf.equations.clone()]).copied().collect()
    };
    let anchored = key.miller_values(&key.joined(&parts.iter().map(members).collect::<Vec<_>>()));
    let whole = |(part, anchored): (&&[Leaf<_>], Option<Miller<_>>)| {
        let anchored = anchored.expect("sums of points of order r have order r");
        part.iter().fold(anchored, |product, leaf| product.add(&leaf.own))
    };
    S::final_exponentiations(&parts.iter().zip(anchored).map(whole).collect::<Vec<_>>())
}
