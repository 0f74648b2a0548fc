//! The CPU confirms each point that a card refuses, since a fault can make a good one look bad.
//!
//! A refusal names one point, and only that one is tested, however long its product is. So a bad
//! item costs the host less than one of the pairings that its tenant's share was charged for.

use pairingd_arithmetic::field::Field;
use pairingd_arithmetic::secret::Mask;
use pairingd_arithmetic::{Curve, Group, with_point};
use pairingd_batch::{Product, Reading};
use pairingd_encoding::{Decoded, PointCodec};

struct Refusal<'a> {
    /// Its coordinates, or only its x. The point at infinity has neither.
    point: Option<&'a [u8]>,
    is_compressed: bool,
    /// What the card says of it: that it is on the curve but outside the subgroup, or on no curve.
    is_on_curve: bool,
}

/// The refusals of one chunk, by group.
#[derive(Default)]
pub struct Refusals<'a>([Vec<Refusal<'a>>; 2]);

impl<'a> Refusals<'a> {
    /// Keeps a reading if it is a refusal. Its pair must be one of the product's.
    pub fn note(&mut self, product: &'a Product, reading: &Reading) {
        let (pair, group, is_on_curve) = match *reading {
            Reading::OutsideSubgroup { pair, group } => (&product.pairs[pair], group, true),
            Reading::NotOnCurve { pair, group } => (&product.pairs[pair], group, false),
            Reading::Value(_) | Reading::Verdict(_) | Reading::Tag(_) => return,
        };
        let point = if group == Group::G1 { &pair.g1 } else { &pair.g2 }.as_deref();
        let is_compressed = product.compressed[group as usize];
        self.0[group as usize].push(Refusal { point, is_compressed, is_on_curve });
    }

    /// Whether the CPU finds every point as bad as the card said.
    pub fn are_true(&self, curve: Curve) -> bool {
        Group::ALL.into_iter().all(|group| {
            let refusals = &self.0[group as usize];
            refusals.is_empty() || with_point!(curve, group, P => confirm::<P>(refusals)).is_some()
        })
    }
}

fn confirm<P: PointCodec>(refusals: &[Refusal]) -> Option<()> {
    let (compressed, whole): (Vec<_>, Vec<_>) = refusals.iter().partition(|r| r.is_compressed);
    let mut points = Vec::with_capacity(refusals.len());
    for refusal in whole {
        let Ok(Decoded::Finite(point)) = P::from_coordinates(refusal.point?) else { return None };
        points.push(refusal.is_on_curve.then_some(point)?);
    }
    // A point and its negative are in the subgroup together, so either root will do.
    let abscissa = |r: &&Refusal| Some((P::Coordinate::read(r.point?)?, Mask::from_bit(0)));
    let abscissas: Vec<_> = compressed.iter().map(abscissa).collect::<Option<_>>()?;
    for (refusal, point) in compressed.iter().zip(P::decompress(&abscissas)) {
        (point.is_some() == refusal.is_on_curve).then(|| points.extend(point))?;
    }
    P::in_subgroup(&points).into_iter().all(|inside| !inside).then_some(())
}

#[cfg(test)]
mod tests {
    use pairingd_arithmetic::AffinePair;
    use pairingd_arithmetic::pairing::Point;

    use super::*;

    const CURVE: Curve = Curve::Bls12_381;

    /// The coordinates of a good point, of one outside the subgroup, and an x that has no point.
    fn samples<P: Point>() -> [Vec<u8>; 3] {
        let outside = (1..).find_map(P::lift).unwrap();
        let xs = std::iter::successors(Some(outside.xy()[0]), |x| Some(*x + P::Coordinate::ONE));
        let mut xs = xs.filter(|x| P::decompress(&[(*x, Mask::from_bit(0))])[0].is_none());
        [P::generator().coordinates(), outside.coordinates(), xs.next().unwrap().to_bytes()]
    }

    #[test]
    fn only_a_point_that_is_bad_in_the_way_named_is_confirmed() {
        for group in Group::ALL {
            let [good, outside, no_point] = with_point!(CURVE, group, P => samples::<P>());
            let x_of = |point: &[u8]| point[..no_point.len()].to_vec();
            let confirms = |point: Option<Vec<u8>>| {
                let is_compressed = point.as_ref().is_some_and(|p| p.len() == no_point.len());
                let other = AffinePair { g1: None, g2: None };
                let pairs = vec![other, AffinePair { g1: point.clone(), g2: point }];
                let product =
                    Product { compressed: [is_compressed; 2], ..Product::new(pairs, false) };
                let pair = 1;
                [Reading::OutsideSubgroup { pair, group }, Reading::NotOnCurve { pair, group }].map(
                    |reading| {
                        let mut refusals = Refusals::default();
                        refusals.note(&product, &reading);
                        refusals.are_true(CURVE)
                    },
                )
            };
            for point in [None, Some(x_of(&good)), Some(good.clone())] {
                assert_eq!(confirms(point), [false, false]);
            }
            assert_eq!(confirms(Some(x_of(&outside))), [true, false]);
            assert_eq!(confirms(Some(outside.clone())), [true, false]);
            assert_eq!(confirms(Some(no_point.clone())), [false, true]);
        }
    }
}
