//! What a kernel must get right before it is used, and a sample of work by which to time it.
//!
//! The one constant is the generators' pairing g. The rest follows from bilinearity, by arithmetic
//! in words: the multiples iP and iQ pair to g^(i²). Every lane gets a different i.

use super::{
    corners::PATTERNS,
    dispatch::Vectorized,
    products::Pairs,
    routines::{GroupRoutines, Routines},
};
use crate::{
    abelian::Abelian,
    field::{Field, from_hex},
    multiples::RandomScalar,
    pairing::Checked,
    points::{
        affine::{Affine, G1, G2, Side},
        projective::Projective,
    },
    tower::{Coordinate, Fp12},
};

/// A full vector of every kernel.
const COUNT: usize = 8;

/// The generator times 1, 2 and so on.
fn multiples<S: Side>() -> Vec<Affine<S>> {
    let generator = Affine::<S>::from_constants().to_projective();
    let sums = std::iter::successors(Some(generator), |sum| Some(sum.add(&generator)));
    Projective::normalize(&sums.take(COUNT).collect::<Vec<_>>()).into_iter().flatten().collect()
}

fn all_equal<F: Field>(found: &[F], expected: &[F]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.equals(b).reveal())
}

fn same_points<S: Side>(found: &[Option<Affine<S>>], expected: &[Affine<S>]) -> bool {
    let found: Vec<_> = found.iter().flatten().flat_map(|point| [point.x, point.y]).collect();
    all_equal(&found, &expected.iter().flat_map(|point| [point.x, point.y]).collect::<Vec<_>>())
}

/// The first multiples of a curve's generators.
pub struct Questions<C: Vectorized> {
    p: Vec<Affine<G1<C>>>,
    q: Vec<Affine<G2<C>>>,
}

impl<C: Vectorized> Questions<C> {
    pub fn new() -> Self {
        Self { p: multiples(), q: multiples() }
    }

    /// The pairings of the first few multiples, less any that were refused.
    pub fn pairings(&self, routines: &dyn Routines<C>, count: usize) -> Vec<Fp12<C::Fp>> {
        let pairs = self.p.iter().map(|&p| Checked::assume(p)).zip(self.q.iter().copied());
        let product = |pair| Pairs::<C> { unprepared: vec![pair], prepared: Vec::new() };
        finish(routines, &pairs.take(count).map(product).collect::<Vec<_>>())
    }

    /// # Errors
    /// The first thing that the routines got wrong. `known` is a coefficient of g, in hex.
    pub fn ask(&self, routines: &dyn Routines<C>, known: &str) -> Result<(), &'static str> {
        let expect = |right: bool, what| right.then_some(()).ok_or(what);
        let g = *self.pairings(routines, 1).first().ok_or("a lone pairing")?;
        expect(g.at(0).c0.equals(&from_hex(known)).reveal(), "a lone pairing")?;
        let powers: Vec<_> = (1..=COUNT).map(|i| g.pow(&(i * i).into())).collect();
        expect(all_equal(&self.pairings(routines, COUNT), &powers), "a vector of pairings")?;

        let lines = routines.prepare(&self.q);
        let pairs = self.p.iter().map(|&p| Checked::assume(p)).zip(lines.iter().flatten());
        let products =
            pairs.map(|pair| Pairs::<C> { unprepared: Vec::new(), prepared: vec![pair] });
        let values = finish(routines, &products.collect::<Vec<_>>());
        expect(all_equal(&values, &powers), "pairings with prepared points")?;

        let cubes: Vec<_> = powers.iter().map(|power| power.square() * *power).collect();
        expect(all_equal(&routines.powers(&powers, &[vec![-1, 0, 1]]), &cubes), "powers")?;
        let mixed = [&powers[1..], &[g + Fp12::ONE]].concat();
        let members: Vec<_> = (1..=COUNT).map(|i| i < COUNT).collect();
        expect(routines.in_gt(&mixed) == members, "membership in GT")?;
        expect(routines.agrees_at_corners(PATTERNS - COUNT..PATTERNS), "extreme digits")?;
        expect(knows_group(routines.g1(), &self.p), "points of G1")?;
        expect(knows_group(routines.g2(), &self.q), "points of G2")
    }
}

fn finish<C: Vectorized>(
    routines: &dyn Routines<C>,
    products: &[Pairs<'_, C>],
) -> Vec<Fp12<C::Fp>> {
    routines.final_exponentiations(
        &routines.miller_loops(products).into_iter().flatten().collect::<Vec<_>>(),
    )
}

/// Square roots, sums, and the subgroup check, with a point that it may have to refuse.
fn knows_group<S: Side>(routines: &dyn GroupRoutines<S>, points: &[Affine<S>]) -> bool {
    let compressed: Vec<_> = points.iter().map(|point| (point.x, point.y.is_larger())).collect();
    // The lowest digits are 3, 1 and -1. Those above are the three cube roots, which add up to 0.
    let terms = |&point: &Affine<S>| {
        [(9, 8), (8, 24), (7, 40)].map(|(lowest, others)| {
            let digits = std::array::from_fn(|place| if place == 0 { lowest } else { others });
            (Checked::assume(point), RandomScalar(digits))
        })
    };
    let lists: Vec<_> = points.iter().map(terms).collect();
    let triples: Vec<_> = points.iter().map(|point| point.to_projective().times(&[1, 1])).collect();
    let triples: Vec<_> = Projective::normalize(&triples).into_iter().flatten().collect();

    let abscissas = std::iter::successors(Some(points[1].x), |x| Some(*x + S::F::ONE)).skip(1);
    let mut others = abscissas.map(|x| Affine::<S>::with_x(&x));
    let other = others.find(|point| point.is_on_curve().reveal()).expect("half of all x are");
    let mut verdicts = vec![true; COUNT - 1];
    verdicts.extend(routines.in_subgroup(&[other]));

    same_points(&routines.decompress(&compressed), points)
        && same_points(
            &routines.sums(&lists.iter().map(|list| &list[..]).collect::<Vec<_>>()),
            &triples,
        )
        && routines.in_subgroup(&points[..1]) == [true]
        && routines.in_subgroup(&[&points[1..], &[other]].concat()) == verdicts
}

#[cfg(test)]
mod tests {
    use std::{marker::PhantomData, ops::Range};

    use super::*;
    use crate::{
        kernels::routines::InLanes,
        pairing::prepared::Lines,
        prime::{Bn254, PrimeCurve},
    };

    type Value = Fp12<<Bn254 as PrimeCurve>::Fp>;
    const WORDS: &dyn Routines<Bn254> = &InLanes::<Bn254>(PhantomData);

    /// Spoils the final exponentiation in one lane.
    struct Faulty(usize);

    impl Routines<Bn254> for Faulty {
        fn g1(&self) -> &dyn GroupRoutines<G1<Bn254>> {
            WORDS.g1()
        }

        fn g2(&self) -> &dyn GroupRoutines<G2<Bn254>> {
            WORDS.g2()
        }

        fn prepare(&self, points: &[Affine<G2<Bn254>>]) -> Vec<Option<Lines<Bn254>>> {
            WORDS.prepare(points)
        }

        fn miller_loops(&self, products: &[Pairs<'_, Bn254>]) -> Vec<Option<Value>> {
            WORDS.miller_loops(products)
        }

        fn final_exponentiations(&self, values: &[Value]) -> Vec<Value> {
            let mut powers = WORDS.final_exponentiations(values);
            powers.iter_mut().skip(self.0).take(1).for_each(|power| *power = power.square());
            powers
        }

        fn powers(&self, values: &[Value], parts: &[Vec<i8>]) -> Vec<Value> {
            WORDS.powers(values, parts)
        }

        fn in_gt(&self, elements: &[Value]) -> Vec<bool> {
            WORDS.in_gt(elements)
        }

        fn agrees_at_corners(&self, patterns: Range<usize>) -> bool {
            WORDS.agrees_at_corners(patterns)
        }
    }

    #[test]
    fn a_fault_in_any_lane_is_found() {
        let ask = |lane| Questions::new().ask(&Faulty(lane), Bn254::KNOWN_ANSWER);
        assert_eq!(ask(0), Err("a lone pairing"));
        assert!((1..COUNT).all(|lane| ask(lane) == Err("a vector of pairings")));
        assert_eq!(ask(COUNT), Ok(()));
    }
}
