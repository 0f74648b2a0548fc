//! One request's options and shared points.

use std::any::Any;

use pairingd_arithmetic::{AffinePair, Curve, with_curve};
use pairingd_encoding::{GtCodec, Options, RawPoint};

use super::{
    evaluator::{self, Evaluate},
    tables::{CurveContext, RequestItems},
};
use crate::{Answer, ItemError, Outcome, Pair, Piece, Want};

/// One request's options, with its shared points checked and prepared.
///
/// An item's error is its first of any kind but `not_in_subgroup`, going through the pairs and
/// taking g1 before g2; failing that, its first `not_in_subgroup`. A card, which is sent only
/// points on the curve, therefore gives the same error as the CPU.
pub struct Context {
    options: Options,
    evaluator: Box<dyn Evaluate>,
}

impl Context {
    /// Checks and prepares the shared points.
    ///
    /// # Errors
    /// If a shared point is bad.
    pub fn new(
        options: Options,
        g1: Option<&RawPoint>,
        g2: Option<&RawPoint>,
    ) -> Result<Self, ItemError> {
        let evaluator: Box<dyn Evaluate> =
            with_curve!(options.curve, S => Box::new(CurveContext::<S>::new(options, g1, g2)?));
        Ok(Self { options, evaluator })
    }

    /// The request's options.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Computes items, each a product of pairs, sharing what work it can among them.
    pub fn compute(&self, items: &[&[Pair]], want: Want) -> Vec<Outcome> {
        compute_together(&[Part { context: self, items, want, checked: false }]).remove(0)
    }

    /// Multiplies pieces that this context made, with one final exponentiation for them all.
    pub fn join(&self, pieces: &[Piece], want: Want) -> Answer {
        self.evaluator.join(pieces, want)
    }

    /// The host's share of an item for a card: decoding, the curve's equation, the infinity
    /// option and `negate`, and on binary curves the subgroup check.
    ///
    /// # Errors
    /// The same as the CPU's, if the item fails any of these.
    pub fn for_card(&self, item: &[Pair]) -> Result<Vec<AffinePair>, ItemError> {
        self.for_card_all(&[item]).remove(0)
    }

    /// [`Context::for_card`] on each item, with the square roots taken together.
    pub fn for_card_all(&self, items: &[&[Pair]]) -> Vec<Result<Vec<AffinePair>, ItemError>> {
        self.evaluator.for_card(items)
    }

    /// Turns a card's result (the default pairing, in the `standard` format) into what the request
    /// wants. `None` if the bytes are not canonical coefficients.
    pub fn from_card(&self, standard: &[u8], want: Want) -> Option<Answer> {
        self.from_card_all(&[standard], want).remove(0)
    }

    /// [`Context::from_card`] on each result, with the powers of `textbook` taken together.
    pub fn from_card_all(&self, results: &[&[u8]], want: Want) -> Vec<Option<Answer>> {
        self.evaluator.card_answers(results, want)
    }
}

/// Some items of one request.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The request's context.
    pub context: &'a Context,
    /// The items, each a product of pairs.
    pub items: &'a [&'a [Pair]],
    /// What to make of each.
    pub want: Want,
    /// Whether the items' own points passed the subgroup check before, and may skip it.
    pub checked: bool,
}

/// Each part's outcomes, as [`Context::compute`] gives them. Parts on one curve share the lanes, but
/// no random combination of checks spans two of them.
pub fn compute_together(parts: &[Part<'_>]) -> Vec<Vec<Outcome>> {
    let mut outcomes = vec![Vec::new(); parts.len()];
    for curve in Curve::ALL {
        let (indices, own): (Vec<_>, Vec<_>) = parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.context.options.curve == curve)
            .unzip();
        if !own.is_empty() {
            let results = with_curve!(curve, S => compute_on::<S>(&own));
            indices.into_iter().zip(results).for_each(|(index, result)| outcomes[index] = result);
        }
    }
    outcomes
}

fn compute_on<'a, S: GtCodec>(parts: &[&Part<'a>]) -> Vec<Vec<Outcome>> {
    let request = |part: &&Part<'a>| RequestItems::<S> {
        context: (&*part.context.evaluator as &dyn Any)
            .downcast_ref()
            .expect("the context's curve"),
        items: part.items,
        // Finding repeated points means branching on them, which only checks allow.
        public: part.want == Want::Verdict,
        checked: part.checked,
    };
    let wants: Vec<_> = parts.iter().map(|part| part.want).collect();
    evaluator::compute(&parts.iter().map(request).collect::<Vec<_>>(), &wants)
}
