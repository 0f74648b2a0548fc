//! What is done with a request's items, on one curve.

use std::{any::Any, sync::Arc};

use pairingd_arithmetic::{
    AffinePair, Group,
    abelian::Abelian,
    field::Field,
    pairing::{Checked, Gt, Miller},
};
use pairingd_encoding::{GtCodec, GtFormat, Options, RawPoint, read};

use super::{
    affine_pairs::affine_pairs,
    checks,
    miller_values::CheckedPoints,
    tables::{CurveContext, RequestItems, SharedPoint, Tables},
};
use crate::{Answer, ItemError, Outcome, Pair, Piece, Want};

/// A request's [`CurveContext`] with its curve's types hidden.
pub trait Evaluate: Any + Send + Sync {
    fn join(&self, pieces: &[Piece], want: Want) -> Answer;
    fn for_card(&self, items: &[&[Pair]]) -> Vec<Result<Vec<AffinePair>, ItemError>>;
    fn card_answers(&self, results: &[&[u8]], want: Want) -> Vec<Option<Answer>>;
}

/// The outcomes of each request's items. The requests share vectors, inversions and nothing else.
pub fn compute<S: GtCodec>(requests: &[RequestItems<'_, S>], wants: &[Want]) -> Vec<Vec<Outcome>> {
    let (tables, items) = Tables::read(requests);
    let points = CheckedPoints::new(&tables);
    let (mut verdicts, mut item_wants) = (Vec::new(), Vec::new());
    for (request, &want) in requests.iter().zip(wants) {
        let own = &items[verdicts.len()..][..request.items.len()];
        item_wants.extend(own.iter().map(|_| want));
        // On a binary curve, multiplying a point costs about as much as pairing it.
        verdicts.extend(if const { !S::CURVE.is_binary() } && request.public {
            checks::settle(&points, own)
        } else {
            vec![None; own.len()]
        });
    }

    let open: Vec<_> = (0..items.len()).filter(|&index| verdicts[index].is_none()).collect();
    let values =
        points.miller_values(&open.iter().map(|&index| &items[index]).collect::<Vec<_>>(), None);
    let whole = open.iter().zip(&values).filter(|&(&index, _)| item_wants[index] != Want::Piece);
    let whole: Vec<_> = whole.filter_map(|(_, value)| value.as_ref().ok().copied()).collect();
    let mut powers = S::final_exponentiations(&whole).into_iter();

    let (mut verdicts, mut values) = (verdicts.into_iter(), values.into_iter());
    let outcomes = |(request, &want): (&RequestItems<'_, S>, &Want)| {
        let verdicts: Vec<_> = verdicts.by_ref().take(request.items.len()).collect();
        let open = verdicts.iter().filter(|verdict| verdict.is_none()).count();
        let values = values.by_ref().take(open).collect();
        let mut outcomes = request.context.finish(values, &mut powers, want).into_iter();
        let outcome = |verdict: Option<bool>| {
            verdict.map(|ok| Ok(Answer::Verdict(ok))).or_else(|| outcomes.next())
        };
        verdicts.into_iter().filter_map(outcome).collect()
    };
    requests.iter().zip(wants).map(outcomes).collect()
}

impl<S: GtCodec> CurveContext<S> {
    pub fn new(
        options: Options,
        g1: Option<&RawPoint>,
        g2: Option<&RawPoint>,
    ) -> Result<Self, ItemError> {
        let g1 = g1.map(|raw| read::point(raw, Group::G1, options)).transpose();
        let g1 = g1.map_err(|error| ItemError::at(error, 0, Group::G1))?;
        let g2 = g2.map(|raw| read::point(raw, Group::G2, options)).transpose();
        let g2 = g2.map_err(|error| ItemError::at(error, 0, Group::G2))?;
        Ok(Self {
            options,
            g1: SharedPoint::new(g1, Group::G1, |point| Checked::all(&[point]).remove(0))?,
            g2: SharedPoint::new(g2, Group::G2, |point| {
                S::prepare(&[point]).remove(0).map(Arc::new)
            })?,
        })
    }

    fn answers(&self, values: &[Gt<S::Target>], want: Want) -> Vec<Answer> {
        let Options { pairing, gt_format, .. } = self.options;
        let verdict = |value: &Gt<S::Target>| Answer::Verdict(value.is_identity().reveal());
        let piece = |value: &Gt<S::Target>| Piece { in_gt: true, coefficients: value.0.to_bytes() };
        match want {
            Want::Value => {
                S::encode_gt(values, pairing, gt_format).into_iter().map(Answer::Value).collect()
            }
            Want::Verdict => values.iter().map(verdict).collect(),
            Want::Piece => values.iter().map(piece).map(Answer::Piece).collect(),
        }
    }

    /// The answers for the Miller values. Unless pieces are wanted, their final exponentiations
    /// come next in `powers`.
    fn finish(
        &self,
        values: Vec<Result<Miller<S::Target>, ItemError>>,
        powers: impl Iterator<Item = Gt<S::Target>>,
        want: Want,
    ) -> Vec<Outcome> {
        if want == Want::Piece {
            let piece = |f: Miller<S::Target>| Piece { in_gt: false, coefficients: f.0.to_bytes() };
            return values.into_iter().map(|value| value.map(piece).map(Answer::Piece)).collect();
        }
        let powers: Vec<_> = powers.take(values.iter().flatten().count()).collect();
        let mut answers = self.answers(&powers, want).into_iter();
        let mut answer = |_| answers.next().expect("one for each value");
        values.into_iter().map(|value| value.map(&mut answer)).collect()
    }
}

impl<S: GtCodec> Evaluate for CurveContext<S> {
    fn join(&self, pieces: &[Piece], want: Want) -> Answer {
        let product = |in_gt: bool| {
            (pieces.iter().filter(|piece| piece.in_gt == in_gt))
                .map(|piece| S::Target::read(&piece.coefficients).expect("a piece of this curve"))
                .reduce(|product, factor| product * factor)
        };
        let from_cpu = product(false).map(|f| S::final_exponentiations(&[Miller(f)])[0]);
        let factors = from_cpu.into_iter().chain(product(true).map(Gt));
        let value = factors.fold(Gt::IDENTITY, |product, factor| product.add(&factor));
        self.answers(&[value], want).remove(0)
    }

    fn for_card(&self, items: &[&[Pair]]) -> Vec<Result<Vec<AffinePair>, ItemError>> {
        affine_pairs(self, items)
    }

    fn card_answers(&self, results: &[&[u8]], want: Want) -> Vec<Option<Answer>> {
        let values: Vec<_> =
            results.iter().map(|bytes| S::read_gt(bytes, GtFormat::Standard).map(Gt)).collect();
        let good: Vec<_> = values.iter().flatten().copied().collect();
        let mut answers = self.answers(&good, want).into_iter();
        values.iter().map(|value| value.and_then(|_| answers.next())).collect()
    }
}
