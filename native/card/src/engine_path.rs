//! The ways in which a product can go through an engine. Each runs code that the others do not, so
//! a known answer vouches only for the products that took its own path.

use std::collections::HashMap;
use std::sync::Arc;

use pairingd_arithmetic::pairing::Point;
use pairingd_arithmetic::{AffinePair, Curve, Group, with_point};
use pairingd_batch::{
    Abilities, Answer, Context, Product, Reading, TagHash, TagRequest, Want, compute_products,
};
use pairingd_encoding::{Decoded, GtFormat, Options, PointCodec};

use crate::known_answers::{Known, KnownAnswers};

/// The G1 points that take turns with a prepared point, so that no two chunks in a row end alike.
const OWN_POINT_VARIANTS: usize = 3;

/// Products, each with its index in the chunk.
pub type Placed = Vec<(usize, Product)>;

/// The fields of a [`Product`] that steer an engine.
#[derive(Clone)]
pub struct EnginePath {
    shared_g2: Option<usize>,
    compressed: [bool; 2],
    g1_checked: bool,
    tag: Option<Arc<TagRequest>>,
}

/// Sorts products by path. A G2 point that fewer than `fewest_prepared` pairs share is not prepared.
pub fn sort(products: Vec<Product>, fewest_prepared: usize) -> Vec<(EnginePath, Placed)> {
    let mut uses = HashMap::<usize, usize>::new();
    for run in products.chunk_by(|a, b| a.shared_g2 == b.shared_g2) {
        if let Some(point) = run[0].shared_g2 {
            *uses.entry(point).or_default() += run.iter().map(|p| p.pairs.len()).sum::<usize>();
        }
    }
    uses.retain(|_, pairs| *pairs >= fewest_prepared);

    let mut sorted: Vec<(EnginePath, Placed)> = Vec::new();
    for (place, mut product) in products.into_iter().enumerate() {
        product.shared_g2 = product.shared_g2.filter(|point| uses.contains_key(point));
        match sorted.iter_mut().rfind(|(path, _)| path.is_taken_by(&product)) {
            Some((_, placed)) => placed.push((place, product)),
            None => sorted.push((EnginePath::of(&product), vec![(place, product)])),
        }
    }
    sorted
}

impl EnginePath {
    fn of(product: &Product) -> Self {
        let Product { shared_g2, compressed, g1_checked, .. } = *product;
        Self { shared_g2, compressed, g1_checked, tag: product.tag.clone() }
    }

    /// The path that uses all of these abilities, if there are any.
    pub fn using(abilities: Abilities) -> Option<Self> {
        let tag = |bytes| TagRequest { prefix: vec![0xa5; bytes], gt_format: GtFormat::Standard };
        (abilities != Abilities::default()).then(|| Self {
            shared_g2: None,
            compressed: [abilities.decompresses; 2],
            g1_checked: abilities.skips_g1_check,
            tag: abilities.tag_prefix_bytes.map(tag).map(Arc::new),
        })
    }

    fn is_taken_by(&self, product: &Product) -> bool {
        (self.shared_g2, self.compressed, self.g1_checked)
            == (product.shared_g2, product.compressed, product.g1_checked)
            && self.tag.as_ref().map(Arc::as_ptr) == product.tag.as_ref().map(Arc::as_ptr)
    }

    /// What must pass behind `work`, which is on this path, before its readings are believed.
    pub fn known_answers(&self, curve: Curve, work: &Placed, turn: usize) -> Vec<Known> {
        let has = |verdict| work.iter().any(|(_, product)| product.verdict == verdict);
        let suite = KnownAnswers::of(curve);
        let known = match self.shared_g2 {
            None => suite.guards(turn, has(false), has(true)).cloned().collect(),
            Some(_) => {
                let public = suite.values().nth(turn % OWN_POINT_VARIANTS).expect("there are more");
                let g2 = work[0].1.pairs[0].g2.clone();
                on_own_point(curve, AffinePair { g2, ..public.product.pairs[0].clone() }, has(true))
            }
        };
        known.into_iter().map(|known| self.adapt(curve, known)).collect()
    }

    /// The same known answer, on this path.
    pub fn adapt(&self, curve: Curve, mut known: Known) -> Known {
        let product = &mut known.product;
        (product.shared_g2, product.g1_checked) = (self.shared_g2, self.g1_checked);
        for group in Group::ALL.into_iter().filter(|group| self.compressed[*group as usize]) {
            compress(curve, group, product);
        }
        if let (Some(tag), Reading::Value(value)) = (&self.tag, &known.reading) {
            product.tag = Some(tag.clone());
            known.reading = Reading::Tag(digest(curve, tag, value));
        }
        known
    }
}

/// Known answers on a chunk's own prepared point. They run in the same sequence as its products,
/// and so use the very lines that those used. The CPU pays one pairing for them.
fn on_own_point(curve: Curve, pair: AffinePair, verdicts: bool) -> Vec<Known> {
    let product = Product::new(vec![pair.clone()], false);
    let reading = compute_products(curve, &[&product]).remove(0);
    let mut known = vec![Known { product, reading, what: "a value on a prepared point" }];
    if verdicts {
        let g1 = pair.g1.as_deref().expect("a known point is finite");
        let negated = with_point!(curve, Group::G1, P => finite::<P>(g1).neg().coordinates());
        let inverse = AffinePair { g1: Some(negated), ..pair.clone() };
        let check = |pairs, verdict, what| Known {
            product: Product::new(pairs, true),
            reading: Reading::Verdict(verdict),
            what,
        };
        known.push(check(vec![pair.clone()], false, "a false check on a prepared point"));
        known.push(check(vec![pair, inverse], true, "a true check on a prepared point"));
    }
    known
}

fn finite<P: PointCodec>(coordinates: &[u8]) -> P {
    match P::from_coordinates(coordinates) {
        Ok(Decoded::Finite(point)) => point,
        _ => unreachable!("a known point is finite and on the curve"),
    }
}

fn compress(curve: Curve, group: Group, product: &mut Product) {
    product.compressed[group as usize] = true;
    product.larger_y.resize(product.pairs.len(), [0; 2]);
    for (pair, signs) in product.pairs.iter_mut().zip(&mut product.larger_y) {
        let point = if group == Group::G1 { &mut pair.g1 } else { &mut pair.g2 };
        let point = point.as_mut().expect("a known point is finite");
        signs[group as usize] =
            with_point!(curve, group, P => finite::<P>(point).sign().select(1, 0) as u8);
        point.truncate(point.len() / 2);
    }
}

fn digest(curve: Curve, tag: &TagRequest, standard: &[u8]) -> [u8; TagHash::BYTES] {
    let options = Options { gt_format: tag.gt_format, ..Options::new(curve) };
    let context = Context::new(options, None, None).expect("nothing is shared");
    match context.from_card(standard, Want::Value) {
        Some(Answer::Value(value)) => TagHash::sha256(&tag.prefix).digest(&value),
        _ => unreachable!("the CPU computed this value"),
    }
}
