//! SM9 signatures as [`Work`] for the pool. It joins `schemes` to `batch`, so that neither needs
//! the other.
//!
//! Each is a product of two pairings whose value is then hashed. So, unlike the verifiers in
//! `batch`, they are not equations, and cannot be combined.

use std::{ops::Range, sync::Arc};

use pairingd_arithmetic::{
    AffinePair, Curve, Group,
    pairing::{Checked, Point},
};
use pairingd_batch::{
    Abilities, Answer, Class, ItemError, Lowered, Outcome, Product, Reading, Work,
    inputs::{self, MISSING, PointList, RawBytes, SetupError, refusal},
};
use pairingd_encoding::{Code, GtCodec, GtFormat, Options, PointFields, RawPoint};
use pairingd_schemes::sm9::{
    G1, G2, PublicKey, Scalar, Signature, SignedMessage, Signing, Sm9, pairing_points,
};

/// The bookkeeping for one item and its outcome.
const ITEM_BYTES: usize = 512;
/// The lines of the master public key.
const KEY_BYTES: usize = 32 << 10;
const H_BYTES: usize = 32;

/// A signature, as the request gives it.
pub struct Item {
    /// Who is said to have signed.
    pub identity: String,
    /// What they signed.
    pub message: RawBytes,
    /// A big-endian number.
    pub h: RawBytes,
    /// A point of G1.
    pub s: Option<RawPoint>,
}

impl Item {
    /// Some libraries write h without its leading zeros.
    fn h(&self) -> Result<Scalar, ItemError> {
        let bytes = inputs::bytes("h", &self.h)?;
        if !(1..=H_BYTES).contains(&bytes.len()) {
            let message = format!("h has {} bytes, but a number here has {H_BYTES}", bytes.len());
            return Err(refusal(Code::BadEncoding, message));
        }
        Scalar::from_bytes(&[&[0; H_BYTES][bytes.len()..], bytes].concat())
            .ok_or_else(|| refusal(Code::BadScalar, "h is 0, or is not below the group's order"))
    }
}

/// The work of verifying signatures under one master public key.
///
/// # Errors
/// If that key is bad, or gives its secret away.
pub fn work(master_public_key: &RawPoint, items: Vec<Item>) -> Result<Box<dyn Work>, SetupError> {
    let point: G2 =
        inputs::finite_point("master_public_key", master_public_key, Group::G2, options())?;
    if inputs::differ_only_in_sign(&point, &G2::generator()) {
        return Err(SetupError::bad_request(
            "master_public_key is the generator, up to its sign, so anyone could forge signatures",
        ));
    }
    let in_g2 = [G2::generator(), point].map(|point| point.coordinates());
    Ok(Box::new(Sm9Signatures { key: PublicKey::new(Checked::assume(point)), in_g2, items }))
}

fn options() -> Options {
    Options { point_fields: PointFields::Fixed, ..Options::new(Curve::Sm9) }
}

struct Sm9Signatures {
    key: Arc<PublicKey<Signing>>,
    /// The coordinates of the generator and of the key, for a card.
    in_g2: [Vec<u8>; 2],
    items: Vec<Item>,
}

impl Sm9Signatures {
    /// What `pair` makes of the items that need a pairing, among the outcomes of the others.
    fn paired<T>(
        &self,
        units: Range<usize>,
        pair: impl FnOnce(&[SignedMessage<'_>]) -> Vec<T>,
    ) -> impl Iterator<Item = Result<T, Outcome>> {
        let items = &self.items[units];
        let raws = items.iter().map(|item| item.s.as_ref().unwrap_or(&MISSING));
        let points = PointList::<G1>::checked(raws, Group::G1, options());
        let read = |index: usize| {
            let item = &items[index];
            if item.identity.is_empty() {
                return Err(refusal(Code::Empty, "identity is missing or empty"));
            }
            let (identity, message) =
                (item.identity.as_bytes(), inputs::bytes("message", &item.message)?);
            let (h, s) = (item.h()?, points.named(index, "s")?.map(Checked::assume));
            Ok(s.map(|s| SignedMessage { identity, message, signature: Signature { h, s } }))
        };
        let mut signed = Vec::new();
        let settle = |index| match read(index) {
            Ok(Some(each)) => {
                signed.push(each);
                None
            }
            Ok(None) => Some(Ok(Answer::Verdict(false))),
            Err(error) => Some(Err(error)),
        };
        let settled: Vec<Option<Outcome>> = (0..items.len()).map(settle).collect();
        let mut results = pair(&signed).into_iter();
        settled.into_iter().map(move |outcome| match outcome {
            Some(outcome) => Err(outcome),
            None => Ok(results.next().expect("one for each signature")),
        })
    }
}

impl Work for Sm9Signatures {
    fn class(&self) -> Class {
        Class { curve: Curve::Sm9, kind: "sm9 signatures", on_cards: true }
    }

    fn units(&self) -> Vec<usize> {
        vec![2; self.items.len()]
    }

    fn memory_bytes(&self) -> usize {
        let size = |Item { identity, message, h, s }: &Item| {
            let bytes: usize = [message, h].map(inputs::raw_bytes).iter().sum();
            ITEM_BYTES + identity.len() + bytes + s.as_ref().map_or(0, inputs::point_bytes)
        };
        KEY_BYTES + self.items.iter().map(size).sum::<usize>()
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        let verdicts = self.paired(units, |signed| self.key.verify(signed));
        verdicts
            .map(|each| each.map_or_else(|outcome| outcome, |ok| Ok(Answer::Verdict(ok))))
            .collect()
    }

    fn lower(&self, units: Range<usize>, card: Abilities) -> Vec<Lowered> {
        let product = |(a, b): (Checked<G1>, Option<Checked<G1>>)| {
            let pairs = [Some(a), b].into_iter().zip(&self.in_g2).map(|(g1, g2)| AffinePair {
                g1: g1.map(|point| point.point().coordinates()),
                g2: Some(g2.clone()),
            });
            Product { g1_checked: card.skips_g1_check, ..Product::new(pairs.collect(), false) }
        };
        let points = self.paired(units, pairing_points);
        points.map(|points| points.map(product)).collect()
    }

    fn raise(&self, readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        let outcome = |(unit, reading): (usize, Reading)| {
            let (Reading::Value(w), item) = (reading, &self.items[unit]) else { return None };
            Sm9::read_gt(&w, GtFormat::Standard)?;
            let holds = SignedMessage::holds(item.message.as_ref().ok()?, &item.h().ok()?, &w);
            Some(Ok(Answer::Verdict(holds)))
        };
        readings.into_iter().map(outcome).collect()
    }
}
