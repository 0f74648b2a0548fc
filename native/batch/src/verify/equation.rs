//! What every verifier asks: is this product of pairings 1?
//!
//! Most of an equation's pairs have one point that the whole request shares, an *anchor*. The other
//! is a sum of terms. Many equations can then be joined by adding their terms, anchor by anchor.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use pairingd_arithmetic::{
    abelian::Abelian,
    multiples::{Coefficient, Endomorphism, Multiplier, Multiply},
    pairing::{Checked, Miller, Mixed, PairingCurve, Point},
};

/// A curve that the verifiers run on.
pub trait VerifierCurve:
    PairingCurve<G1: Endomorphism, G2: Endomorphism, Prepared: 'static>
{
}

impl<S: PairingCurve<G1: Endomorphism, G2: Endomorphism, Prepared: 'static>> VerifierCurve for S {}

/// So many multiples in one sum fill the lanes, and can share their doublings.
const LONG_SUM: usize = 64;

/// Multiplies points into the subgroup.
pub type ClearCofactor<P> = fn(&[P]) -> Vec<Option<P>>;

/// A request's point `A`, which is paired with sums of points `P` of the other group.
pub struct Anchor<A, P> {
    pub point: A,
    /// Present if the terms are hashes that still have their cofactor. Clearing it is linear, so
    /// once for a sum is enough.
    pub clear_cofactor: Option<ClearCofactor<P>>,
}

/// A point of G2 with its lines.
type PreparedPoint<S> = (<S as PairingCurve>::G2, <S as PairingCurve>::Prepared);

/// A request's anchors, all of order r.
pub struct Anchors<S: PairingCurve> {
    pub g1: Vec<Anchor<S::G1, S::G2>>,
    pub g2: Vec<Anchor<PreparedPoint<S>, S::G1>>,
}

/// A multiple of a point of order r, to be paired with an anchor.
#[derive(Clone)]
pub struct Term<P> {
    pub anchor: usize,
    pub point: P,
    /// Below r. `None` is 1.
    pub scalar: Option<BigUint>,
    /// A number for a point that is in every equation, with this anchor. Its scalars are added up.
    pub base: Option<usize>,
}

impl<P> Term<P> {
    pub fn new(anchor: usize, point: P) -> Self {
        Self { anchor, point, scalar: None, base: None }
    }
}

/// A product of pairings that should be 1.
pub struct Equation<S: PairingCurve> {
    /// The pairs with no anchor. A point of G2 may not have had its subgroup check yet.
    pub own: Vec<(S::G1, S::G2)>,
    pub in_g1: Vec<Term<S::G1>>,
    pub in_g2: Vec<Term<S::G2>>,
}

impl<S: PairingCurve> Default for Equation<S> {
    fn default() -> Self {
        Self { own: Vec::new(), in_g1: Vec::new(), in_g2: Vec::new() }
    }
}

/// An equation, or several joined, with the sums worked out and the pairs at infinity left out.
pub struct EquationPairs<S: PairingCurve> {
    /// The pairs whose point of G2 has yet to be prepared, the equation's own first.
    pub unprepared: Vec<(S::G1, S::G2)>,
    /// The others, each with its anchor in G2.
    pub anchored: Vec<(S::G1, usize)>,
}

/// An equation, to be raised to a random power.
pub type Weighted<'a, S> = (&'a Equation<S>, &'a Coefficient);

impl<S: VerifierCurve> Anchors<S> {
    /// A key with no anchors yet.
    pub fn new() -> Self {
        Self { g1: Vec::new(), g2: Vec::new() }
    }

    /// Adds an anchor of order r, and gives its number.
    pub fn add_g1(&mut self, point: S::G1, clear_cofactor: Option<ClearCofactor<S::G2>>) -> usize {
        self.g1.push(Anchor { point, clear_cofactor });
        self.g1.len() - 1
    }

    /// The same in G2.
    pub fn add_g2(&mut self, point: S::G2, clear_cofactor: Option<ClearCofactor<S::G1>>) -> usize {
        let prepared = S::prepare(&[point]).remove(0).expect("an anchor has order r");
        self.g2.push(Anchor { point: (point, prepared), clear_cofactor });
        self.g2.len() - 1
    }

    /// Each equation by itself.
    pub fn separate(&self, equations: &[&Equation<S>]) -> Vec<EquationPairs<S>> {
        let in_g1 = plain_sums(self.g2.len(), equations.iter().map(|each| &each.in_g1[..]));
        let in_g2 = plain_sums(self.g1.len(), equations.iter().map(|each| &each.in_g2[..]));
        self.pairs(equations.iter().map(|each| each.own.clone()).collect(), &in_g1, &in_g2)
    }

    /// For each list, the product of its equations' powers, but for their own pairs.
    pub fn joined(&self, lists: &[Vec<Weighted<'_, S>>]) -> Vec<EquationPairs<S>> {
        let (order, mut in_g1, mut in_g2) = (S::order(), Vec::new(), Vec::new());
        for list in lists {
            let terms = list.iter().map(|&(equation, by)| (&equation.in_g1[..], by));
            in_g1.extend((0..self.g2.len()).map(|at| weighted_sum(at, terms.clone(), &order)));
            let terms = list.iter().map(|&(equation, by)| (&equation.in_g2[..], by));
            in_g2.extend((0..self.g1.len()).map(|at| weighted_sum(at, terms.clone(), &order)));
        }
        self.pairs(vec![Vec::new(); lists.len()], &in_g1, &in_g2)
    }

    /// The sums come product by product, and within that anchor by anchor.
    fn pairs(
        &self,
        own: Vec<Vec<(S::G1, S::G2)>>,
        in_g1: &[<S::G1 as Point>::Projective],
        in_g2: &[<S::G2 as Point>::Projective],
    ) -> Vec<EquationPairs<S>> {
        let mut in_g1 = finished(&self.g2, in_g1).into_iter();
        let mut in_g2 = finished(&self.g1, in_g2).into_iter();
        let pairs = |mut unprepared: Vec<_>| {
            let with_g1 = self.g1.iter().zip(&mut in_g2);
            unprepared.extend(with_g1.filter_map(|(anchor, sum)| Some((anchor.point, sum?))));
            let with_g2 = (0..self.g2.len()).zip(&mut in_g1);
            EquationPairs {
                unprepared,
                anchored: with_g2.filter_map(|(at, sum)| Some((sum?, at))).collect(),
            }
        };
        own.into_iter().map(pairs).collect()
    }

    /// `None` for a product that has a point outside G2.
    pub fn miller_values(&self, products: &[EquationPairs<S>]) -> Vec<Option<Miller<S::Target>>> {
        let mixed = |EquationPairs { unprepared, anchored }: &EquationPairs<S>| Mixed::<S> {
            unprepared: unprepared.iter().map(|&(p, q)| (Checked::assume(p), q)).collect(),
            prepared: anchored
                .iter()
                .map(|&(p, at)| (Checked::assume(p), &self.g2[at].point.1))
                .collect(),
        };
        S::mixed_miller_loops(&products.iter().map(mixed).collect::<Vec<_>>())
    }
}

/// For each list of terms, the sum at each anchor.
fn plain_sums<'a, P: Multiply>(
    anchors: usize,
    lists: impl ExactSizeIterator<Item = &'a [Term<P>]>,
) -> Vec<P::Projective> {
    let mut sums = vec![P::Projective::IDENTITY; anchors * lists.len()];
    let mut add = |place: usize, point: P::Projective| sums[place] = sums[place].add(&point);
    let mut scaled = Vec::new();
    for (index, terms) in lists.enumerate() {
        for term in terms {
            let place = index * anchors + term.anchor;
            match &term.scalar {
                None => add(place, term.point.to_projective()),
                Some(scalar) => scaled.push((place, term.point, multiplier::<P>(scalar))),
            }
        }
    }
    let (mut places, mut short) = (Vec::new(), Vec::new());
    for run in scaled.chunk_by(|a, b| a.0 == b.0) {
        let terms = run.iter().map(|(_, point, by)| (*point, by));
        if run.len() >= LONG_SUM {
            add(run[0].0, P::sum_of_multiples(&terms.collect::<Vec<_>>()));
        } else {
            places.extend(run.iter().map(|term| term.0));
            short.extend(terms);
        }
    }
    for (place, multiple) in places.into_iter().zip(P::multiples(&short)) {
        multiple.into_iter().for_each(|multiple| add(place, multiple.to_projective()));
    }
    sums
}

/// The sum of all the terms at one anchor, each times its equation's coefficient.
fn weighted_sum<'a, P: Multiply>(
    anchor: usize,
    lists: impl Iterator<Item = (&'a [Term<P>], &'a Coefficient)>,
    order: &BigUint,
) -> P::Projective {
    let (mut short, mut long, mut bases) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (terms, coefficient) in lists {
        for Term { point, scalar, base, .. } in terms.iter().filter(|term| term.anchor == anchor) {
            let weight = || match scalar {
                Some(scalar) => scalar * &coefficient.value,
                None => coefficient.value.clone(),
            };
            match (base, scalar) {
                (Some(base), _) => {
                    bases.entry(base).or_insert((*point, BigUint::ZERO)).1 += weight()
                }
                (None, Some(_)) => long.push((*point, weight())),
                (None, None) => short.push((*point, &coefficient.multiplier)),
            }
        }
    }
    let long: Vec<_> = (long.into_iter().chain(bases.into_values()))
        .map(|(point, weight)| (point, multiplier::<P>(&(weight % order))))
        .collect();
    // Multipliers of one length lie together, since lanes all take as long as their longest.
    let terms: Vec<_> = long.iter().map(|(point, by)| (*point, by)).chain(short).collect();
    P::sum_of_multiples(&terms)
}

fn multiplier<P: Multiply>(scalar: &BigUint) -> Multiplier {
    P::multiplier(&scalar.to_bytes_be())
}

/// The sums as affine points of order r.
fn finished<A, P: Multiply>(anchors: &[Anchor<A, P>], sums: &[P::Projective]) -> Vec<Option<P>> {
    let mut sums = P::to_affine(sums);
    for (at, anchor) in anchors.iter().enumerate() {
        let Some(clear_cofactor) = anchor.clear_cofactor else { continue };
        let own = sums.iter_mut().skip(at).step_by(anchors.len());
        let places: Vec<&mut Option<P>> = own.filter(|sum| sum.is_some()).collect();
        let cleared = clear_cofactor(&places.iter().filter_map(|sum| **sum).collect::<Vec<_>>());
        places.into_iter().zip(cleared).for_each(|(sum, cleared)| *sum = cleared);
    }
    sums
}
