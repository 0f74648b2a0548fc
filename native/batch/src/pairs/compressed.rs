//! Lowering for a card that takes square roots itself.

use pairingd_arithmetic::{Group, field::Field, with_point};
use pairingd_encoding::{Decoded, Options, PointCodec, RawPoint, generator};

use crate::{Context, Lowered, Pair, Product};

/// A compressed point's x, and 1 if it has the larger y.
type Abscissa = (Vec<u8>, u8);

impl Context {
    /// Lowers items to products. In a group where all of an item's points are compressed, they
    /// stay so. The card then finds any x that is on no point, and [`Context::for_card`] words it.
    pub(crate) fn lower_compressed(&self, items: &[&[Pair]]) -> Vec<Lowered> {
        let options = self.options();
        let abscissas = |item: &[Pair], group| -> Option<Vec<Abscissa>> {
            item.iter().map(|pair| abscissa(pair, group, options)).collect()
        };
        let found: Vec<_> =
            items.iter().map(|item| Group::ALL.map(|group| abscissas(item, group))).collect();
        if found.iter().flatten().all(Option::is_none) {
            return self.lower_whole(items);
        }

        // The other points are read as usual, with a generator in the place of each compressed one.
        let generators = Group::ALL.map(|group| placeholder(group, options));
        let rest = |(item, [g1, g2]): (&&[Pair], &[Option<_>; 2])| -> Vec<Pair> {
            let rest = |pair: &Pair| Pair {
                g1: if g1.is_some() { Some(generators[0].clone()) } else { pair.g1.clone() },
                g2: if g2.is_some() { Some(generators[1].clone()) } else { pair.g2.clone() },
                negate: pair.negate,
            };
            item.iter().map(rest).collect()
        };
        let rests: Vec<_> = items.iter().zip(&found).map(rest).collect();
        let lowered = self.lower_whole(&rests.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let complete = |((lowered, found), item): ((Lowered, _), &&[Pair])| match lowered {
            Ok(product) => Ok(with_abscissas(product, found)),
            // A compressed point before the bad one may be the item's first error.
            Err(_) => self.lower_whole(&[item]).remove(0),
        };
        lowered.into_iter().zip(found).zip(items).map(complete).collect()
    }

    /// Lowers items to products of whole points.
    pub(crate) fn lower_whole(&self, items: &[&[Pair]]) -> Vec<Lowered> {
        let product = |pairs| Product::new(pairs, false);
        self.for_card_all(items).into_iter().map(|pairs| pairs.map(product).map_err(Err)).collect()
    }
}

fn with_abscissas(mut product: Product, found: [Option<Vec<Abscissa>>; 2]) -> Product {
    for (group, abscissas) in found.into_iter().enumerate() {
        let Some(abscissas) = abscissas else { continue };
        product.compressed[group] = true;
        product.larger_y.resize(product.pairs.len(), [0; 2]);
        let places = product.pairs.iter_mut().zip(&mut product.larger_y);
        for ((pair, signs), (x, larger)) in places.zip(abscissas) {
            *[&mut pair.g1, &mut pair.g2][group] = Some(x);
            signs[group] = larger;
        }
    }
    product
}

fn placeholder(group: Group, options: Options) -> RawPoint {
    let standard = generator(options.curve, group);
    with_point!(options.curve, group, P => {
        let Ok(Decoded::Finite(point)) = P::decode(&standard, Options::new(options.curve).point_format)
        else {
            unreachable!("a generator is finite")
        };
        let encoded = |compressed| P::encode(Some(&point), options.point_format, compressed);
        RawPoint::Bytes(encoded(false).or_else(|| encoded(true)).expect("a format has some form"))
    })
}

/// `None` unless the pair's own point in this group is a finite, compressed one.
fn abscissa(pair: &Pair, group: Group, options: Options) -> Option<Abscissa> {
    let raw = if group == Group::G1 { &pair.g1 } else { &pair.g2 };
    let Options { curve, point_format, .. } = options;
    let length = curve.field_bytes() * if group == Group::G1 { 1 } else { 2 };
    let decoded;
    let bytes = match raw.as_ref()? {
        RawPoint::Bytes(bytes) => bytes,
        // No text of a compressed point is longer than its hex with `0x`, but for white space.
        RawPoint::Text(encoding, text) if text.len() <= 2 * length + 2 => {
            decoded = encoding.decode(text).ok()?;
            &decoded
        }
        _ => return None,
    };
    if bytes.len() != length || !point_format.lengths(curve, group).contains(&length) {
        return None;
    }
    let negated = u8::from(pair.negate && group == Group::G1);
    with_point!(curve, group, P => match P::decode(bytes, point_format) {
        Ok(Decoded::Compressed(x, larger)) => Some((x.to_bytes(), larger.select(1, 0) as u8 ^ negated)),
        _ => None,
    })
}
