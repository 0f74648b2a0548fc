//! Work in the form that a card takes: products of pairs of points on the curve, and their readings.

use std::sync::Arc;

use pairingd_arithmetic::{
    AffinePair, Curve, Group, field::Field, pairing::PairingCurve, secret::Mask, with_curve,
    with_point,
};
use pairingd_encoding::{Decoded, GtFormat, Options, PointCodec, RawPoint};

use crate::{Answer, Context, ItemError, Outcome, Pair, Want};

/// What a card can take off the host, besides pairings. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// It takes [`Product::compressed`] points.
    pub decompresses: bool,
    /// It honours [`Product::g1_checked`].
    pub skips_g1_check: bool,
    /// It answers a [`Product::tag`] whose prefix has at most this many bytes.
    pub tag_prefix_bytes: Option<usize>,
}

/// Asks for the SHA-256 of a prefix and a value, in place of the value.
#[derive(Clone, PartialEq, Eq)]
pub struct TagRequest {
    /// What is hashed before the value.
    pub prefix: Vec<u8>,
    /// The value's layout. It is never `textbook`, which is more than a layout.
    pub gt_format: GtFormat,
}

/// A product of one or more pairs.
#[derive(Clone)]
pub struct Product {
    /// The factors. Their points are on the curve, unless they are compressed.
    pub pairs: Vec<AffinePair>,
    /// Whether only "is the product 1?" is wanted.
    pub verdict: bool,
    /// Set if every pair has one finite G2 point that the host has checked. Products with the same
    /// number have the same point, so that points, which may be secret, are never compared.
    pub shared_g2: Option<usize>,
    /// For G1 and G2, whether the pairs hold only each point's x. Such points are finite.
    pub compressed: [bool; 2],
    /// For each pair, 1 where a compressed point has the larger y, and otherwise 0. These are as
    /// secret as the points. It is empty if nothing is compressed.
    pub larger_y: Vec<[u8; 2]>,
    /// Whether the host has checked that every G1 point is in its subgroup.
    pub g1_checked: bool,
    /// Set if the value's digest is wanted.
    pub tag: Option<Arc<TagRequest>>,
}

impl Product {
    /// A product that needs none of a card's [`Abilities`].
    pub fn new(pairs: Vec<AffinePair>, verdict: bool) -> Self {
        let (compressed, larger_y) = ([false; 2], Vec::new());
        Self { pairs, verdict, shared_g2: None, compressed, larger_y, g1_checked: false, tag: None }
    }
}

/// A unit's product, or its outcome if the host could settle it.
pub type Lowered = Result<Product, Outcome>;

/// What a device said about one product. It has no `Debug`, since a value may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub enum Reading {
    /// The product in the `standard` format, under the curve's default pairing.
    Value(Vec<u8>),
    /// Whether the product is 1.
    Verdict(bool),
    /// The digest that [`Product::tag`] asked for.
    Tag([u8; 32]),
    /// The product's first point that is outside its subgroup.
    OutsideSubgroup {
        /// The index of the pair in the product.
        pair: usize,
        /// Which of its points.
        group: Group,
    },
    /// A compressed point whose x is on no point of the curve.
    NotOnCurve {
        /// The index of the pair in the product.
        pair: usize,
        /// Which of its points.
        group: Group,
    },
}

impl Context {
    /// What the request wants of each reading. `None` if any is not a sound answer to a
    /// [`Product::new`].
    pub fn raise(&self, readings: Vec<Reading>, want: Want) -> Option<Vec<Outcome>> {
        // Bytes that are wanted as they came need only be checked, which is far quicker.
        let Options { curve, gt_format, .. } = self.options();
        let unchanged =
            want == Want::Value && gt_format == GtFormat::Standard && !curve.is_binary();
        let largest = if unchanged { largest_coefficient(curve) } else { Vec::new() };
        let values = readings.iter().filter(|_| !unchanged).filter_map(|reading| match reading {
            Reading::Value(value) => Some(&value[..]),
            _ => None,
        });
        let mut answers = self.from_card_all(&values.collect::<Vec<_>>(), want).into_iter();
        let outcome = |reading| match reading {
            Reading::Value(value) if unchanged => {
                let is_sound = value.len() == curve.gt_bytes() && is_reduced(&value, &largest);
                is_sound.then_some(Ok(Answer::Value(value)))
            }
            Reading::Value(_) => answers.next()?.map(Ok),
            Reading::Verdict(ok) => (want == Want::Verdict).then_some(Ok(Answer::Verdict(ok))),
            Reading::OutsideSubgroup { pair, group } => {
                Some(Err(ItemError::outside_subgroup(pair, group)))
            }
            Reading::Tag(_) | Reading::NotOnCurve { .. } => None,
        };
        readings.into_iter().map(outcome).collect()
    }
}

/// p - 1 on a prime curve, in big-endian bytes.
fn largest_coefficient(curve: Curve) -> Vec<u8> {
    fn minus_one<S: PairingCurve>() -> Vec<u8> {
        (S::Target::ZERO - S::Target::ONE).to_bytes()
    }
    with_curve!(curve, S => minus_one::<S>())[..curve.field_bytes()].to_vec()
}

/// Whether no coefficient is above `largest`. Only the verdict steers a branch.
fn is_reduced(value: &[u8], largest: &[u8]) -> bool {
    let borrows = |coefficient: &[u8]| {
        let limb = |bytes: &[u8; 8]| u128::from(u64::from_be_bytes(*bytes));
        let limbs = largest.as_chunks().0.iter().zip(coefficient.as_chunks().0);
        limbs.rfold(0, |borrow, (a, b)| limb(a).wrapping_sub(limb(b) + borrow) >> 127) as u8
    };
    let any = value.chunks(largest.len()).fold(0, |any, coefficient| any | borrows(coefficient));
    Mask::all_zero(&[any]).reveal()
}

/// Computes products that need no [`Abilities`] on the CPU, in shared lanes.
///
/// Each gets its own value, even where a verdict is enough. So they may come from different
/// requests: no random combination joins them, and none can change another's reading.
pub fn compute_products(curve: Curve, products: &[&Product]) -> Vec<Reading> {
    let pair = |pair: &AffinePair| Pair {
        g1: Some(raw_point(curve, Group::G1, pair.g1.as_deref())),
        g2: Some(raw_point(curve, Group::G2, pair.g2.as_deref())),
        negate: false,
    };
    let items: Vec<Vec<Pair>> =
        products.iter().map(|product| product.pairs.iter().map(pair).collect()).collect();
    let context = Context::new(Options::new(curve), None, None).expect("nothing is shared");
    let outcomes =
        context.compute(&items.iter().map(Vec::as_slice).collect::<Vec<_>>(), Want::Value);
    let reading = |outcome| match outcome {
        Ok(Answer::Value(value)) => Reading::Value(value),
        Err(ItemError { pair, group: Some(group), .. }) => Reading::OutsideSubgroup { pair, group },
        _ => unreachable!("a product has pairs, and its value was asked for"),
    };
    outcomes.into_iter().map(reading).collect()
}

fn raw_point(curve: Curve, group: Group, coordinates: Option<&[u8]>) -> RawPoint {
    RawPoint::Bytes(with_point!(curve, group, P => match coordinates.map(P::from_coordinates) {
        None => P::standard_bytes(None),
        Some(Ok(Decoded::Finite(point))) => P::standard_bytes(Some(&point)),
        Some(_) => unreachable!("a lowered point is on the curve"),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_raised_only_if_every_coefficient_is_below_the_modulus() {
        for curve in Curve::ALL.into_iter().filter(|curve| !curve.is_binary()) {
            let context = Context::new(Options::new(curve), None, None).unwrap();
            let largest = largest_coefficient(curve).repeat(12);
            for (at, change) in (0..largest.len()).flat_map(|at| [(at, 0), (at, 1), (at, 255)]) {
                let mut value = largest.clone();
                value[at] = value[at].wrapping_add(change);
                let expected =
                    context.from_card(&value, Want::Value).map(|answer| vec![Ok(answer)]);
                assert_eq!(context.raise(vec![Reading::Value(value)], Want::Value), expected);
            }
            assert_eq!(context.raise(vec![Reading::Value(vec![0; 48])], Want::Value), None);
        }
    }
}
