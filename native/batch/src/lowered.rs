//! Work in the form that a card takes: products of pairs of points on the curve, and their readings.

use std::sync::Arc;

use pairingd_arithmetic::{AffinePair, Curve, Group, with_point};
use pairingd_encoding::{Decoded, GtFormat, Options, PointCodec, RawPoint};

use crate::{
    context::Context,
    error::ItemError,
    item::{Answer, Outcome, Pair, Want},
};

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
        let values = readings.iter().filter_map(|reading| match reading {
            Reading::Value(value) => Some(&value[..]),
            _ => None,
        });
        let mut answers = self.from_card_all(&values.collect::<Vec<_>>(), want).into_iter();
        let outcome = |reading| match reading {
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
