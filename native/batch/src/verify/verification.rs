//! A verifier's request as work for the pool.

use std::ops::Range;

use pairingd_arithmetic::{
    AffinePair, Group,
    field::Field,
    pairing::{Miller, Point},
};
use pairingd_encoding::Options;

use super::{
    combination,
    equation::{Anchors, Equation, EquationPairs, VerifierCurve},
};
use crate::{
    Abilities, Answer, Class, Context, ItemError, Lowered, Outcome, Piece, Product, Reading, Want,
    Work,
};

/// The bookkeeping for one unit and its outcome.
const UNIT_BYTES: usize = 512;
/// An anchor's lines, on any curve.
const ANCHOR_BYTES: usize = 16 << 10;

/// A unit's equation, or its outcome if that needs no pairing.
pub type Stated<S> = Result<Equation<S>, Outcome>;

/// An item, or a piece of a long one.
#[derive(Clone, Copy)]
pub struct Unit {
    pub item: usize,
    /// Its size for the pool.
    pub pairs: usize,
    pub is_piece: bool,
}

impl Unit {
    pub fn whole(item: usize, pairs: usize) -> Self {
        Self { item, pairs, is_piece: false }
    }
}

/// A scheme's items.
pub trait Statements<S: VerifierCurve>: Send + Sync {
    /// The name of the class of work.
    fn kind(&self) -> &'static str;
    fn units(&self) -> Vec<Unit>;
    /// About how much memory the items hold, besides their fixed size.
    fn memory_bytes(&self) -> usize;
    /// One for each unit.
    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>>;

    /// The error if the G2 point of an equation's own pair is outside the subgroup, where the
    /// scheme leaves that check to the Miller loop.
    fn outside_subgroup(&self, _item: usize) -> Option<ItemError> {
        None
    }

    /// Whether an item that was cut meets the rules that span its pieces, which all had equations.
    fn holds_across(&self, _units: Range<usize>) -> bool {
        true
    }
}

pub struct Verification<S: VerifierCurve> {
    key: Anchors<S>,
    statements: Box<dyn Statements<S>>,
    units: Vec<Unit>,
    /// For pieces and for cards' values.
    context: Context,
}

impl<S: VerifierCurve> Verification<S> {
    pub fn work(key: Anchors<S>, statements: impl Statements<S> + 'static) -> Box<dyn Work> {
        let context = Context::new(Options::new(S::CURVE), None, None).expect("nothing is shared");
        Box::new(Self { key, units: statements.units(), statements: Box::new(statements), context })
    }

    /// The outcomes of these equations one by one. With each comes its unit.
    fn separately(&self, open: &[(&Equation<S>, &Unit)]) -> Vec<Outcome> {
        let equations: Vec<_> = open.iter().map(|open| open.0).collect();
        let values = self.key.miller_values(&self.key.separate(&equations));
        let whole =
            values.iter().zip(open).filter_map(|(value, open)| value.filter(|_| !open.1.is_piece));
        let mut powers = S::final_exponentiations(&whole.collect::<Vec<_>>()).into_iter();
        let outcome = |(value, &(_, unit)): (&Option<Miller<S::Target>>, &(_, &Unit))| match value {
            None => Err(self.statements.outside_subgroup(unit.item).expect("others were checked")),
            Some(f) if unit.is_piece => {
                Ok(Answer::Piece(Piece { in_gt: false, coefficients: f.0.to_bytes() }))
            }
            Some(_) => {
                let power = powers.next().expect("one for each whole item");
                Ok(Answer::Verdict(power.is_identity().reveal()))
            }
        };
        values.iter().zip(open).map(outcome).collect()
    }

    fn product(&self, pairs: EquationPairs<S>, unit: &Unit, card: Abilities) -> Lowered {
        let anchored = pairs.anchored.into_iter().map(|(g1, at)| (g1, self.key.g2[at].point.0));
        let affine = |(g1, g2): (S::G1, S::G2)| AffinePair {
            g1: Some(g1.coordinates()),
            g2: Some(g2.coordinates()),
        };
        let mut pairs: Vec<_> = pairs.unprepared.into_iter().chain(anchored).map(affine).collect();
        if pairs.is_empty() {
            pairs.push(AffinePair { g1: None, g2: None });
        }
        let mut product = Product::new(pairs, !unit.is_piece);
        product.g1_checked = card.skips_g1_check;
        Ok(product)
    }
}

impl<S: VerifierCurve> Work for Verification<S> {
    fn class(&self) -> Class {
        Class { curve: S::CURVE, kind: self.statements.kind(), on_cards: true }
    }

    fn units(&self) -> Vec<usize> {
        self.units.iter().map(|unit| unit.pairs).collect()
    }

    fn memory_bytes(&self) -> usize {
        let anchors = self.key.g2.len() * ANCHOR_BYTES;
        self.statements.memory_bytes() + self.units.len() * UNIT_BYTES + anchors
    }

    fn compute(&self, units: Range<usize>) -> Vec<Outcome> {
        let stated = self.statements.equations(units.clone());
        let units = &self.units[units];
        let equations = (stated.iter().zip(units))
            .filter_map(|(stated, unit)| Some((stated.as_ref().ok()?, unit)));
        let whole: Vec<_> =
            equations.clone().filter(|each| !each.1.is_piece).map(|each| each.0).collect();
        let mut verdicts = combination::proven(&self.key, &whole).into_iter();
        let proven: Vec<bool> = equations
            .clone()
            .map(|(_, unit)| !unit.is_piece && verdicts.next() == Some(true))
            .collect();
        let open = equations.zip(&proven).filter(|(_, proven)| !**proven).map(|each| each.0);
        let mut separate = self.separately(&open.collect::<Vec<_>>()).into_iter();
        let mut proven = proven.into_iter();
        let outcome = |stated: Stated<S>| match stated {
            Err(outcome) => outcome,
            Ok(_) if proven.next() == Some(true) => Ok(Answer::Verdict(true)),
            Ok(_) => separate.next().expect("one for each open equation"),
        };
        stated.into_iter().map(outcome).collect()
    }

    fn lower(&self, units: Range<usize>, card: Abilities) -> Vec<Lowered> {
        let stated = self.statements.equations(units.clone());
        let mut pairs = self.key.separate(&stated.iter().flatten().collect::<Vec<_>>()).into_iter();
        let lowered = |(stated, unit): (Stated<S>, &Unit)| {
            stated?;
            self.product(pairs.next().expect("one for each equation"), unit, card)
        };
        stated.into_iter().zip(&self.units[units]).map(lowered).collect()
    }

    fn raise(&self, readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        let outcome = |(unit, reading): (usize, Reading)| match reading {
            Reading::OutsideSubgroup { pair: 0, group: Group::G2 } => {
                self.statements.outside_subgroup(self.units[unit].item).map(Err)
            }
            Reading::Value(_) | Reading::Verdict(_) => {
                let want = if self.units[unit].is_piece { Want::Piece } else { Want::Verdict };
                self.context.raise(vec![reading], want)?.pop()
            }
            _ => None,
        };
        readings.into_iter().map(outcome).collect()
    }

    fn item_of(&self, unit: usize) -> usize {
        self.units[unit].item
    }

    /// An error comes before a verdict, as it does in an item that was not cut.
    fn join(&self, units: Range<usize>, outcomes: Vec<Outcome>) -> Outcome {
        let piece = |answer| if let Answer::Piece(piece) = answer { Some(piece) } else { None };
        let answers: Vec<Answer> = outcomes.into_iter().collect::<Result<_, _>>()?;
        Ok(match answers.into_iter().map(piece).collect::<Option<Vec<_>>>() {
            Some(pieces) if self.statements.holds_across(units) => {
                self.context.join(&pieces, Want::Verdict)
            }
            _ => Answer::Verdict(false),
        })
    }
}
