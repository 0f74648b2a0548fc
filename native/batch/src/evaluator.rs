//! A request's context on one curve.

use std::sync::Arc;

use pairingd_arithmetic::{
    AffinePair, Group,
    abelian::Abelian,
    field::Field,
    pairing::{Checked, Gt, Miller, PairingCurve, Point},
};
use pairingd_encoding::{GtCodec, Options, RawPoint, read};

use crate::{
    checks,
    error::ItemError,
    item::{Answer, Outcome, Pair, Piece, Want},
    tables::{Points, SharedPoint, Tables, Terms},
};

/// An [`Evaluator`] with its curve's types hidden.
pub trait Evaluate: Send + Sync {
    fn compute(&self, items: &[&[Pair]], want: Want, checked: bool) -> Vec<Outcome>;
    fn join(&self, pieces: &[Piece], want: Want) -> Answer;
    fn for_card(&self, items: &[&[Pair]]) -> Vec<Result<Vec<AffinePair>, ItemError>>;
    fn card_answers(&self, results: &[&[u8]], want: Want) -> Vec<Option<Answer>>;
}

pub struct Evaluator<S: PairingCurve> {
    options: Options,
    g1: SharedPoint<S::G1, Checked<S::G1>>,
    g2: SharedPoint<S::G2, Arc<S::Prepared>>,
}

impl<S: GtCodec> Evaluator<S> {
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

    /// The answers for the Miller values, with their final exponentiations done together.
    fn finish(
        &self,
        values: Vec<Result<Miller<S::Target>, ItemError>>,
        want: Want,
    ) -> Vec<Outcome> {
        if want == Want::Piece {
            let piece = |f: Miller<S::Target>| Piece { in_gt: false, coefficients: f.0.to_bytes() };
            return values.into_iter().map(|value| value.map(piece).map(Answer::Piece)).collect();
        }
        let good: Vec<_> = values.iter().flatten().copied().collect();
        let mut answers = self.answers(&S::final_exponentiations(&good), want).into_iter();
        let mut answer = |_| answers.next().expect("one for each value");
        values.into_iter().map(|value| value.map(&mut answer)).collect()
    }
}

impl<S: GtCodec> Evaluate for Evaluator<S> {
    fn compute(&self, items: &[&[Pair]], want: Want, checked: bool) -> Vec<Outcome> {
        // Finding repeated points means branching on them, which only checks allow.
        let public = want == Want::Verdict;
        let (tables, items) = Tables::<S>::read(items, self.options, &self.g1, &self.g2, public);
        let points = Points::new(tables, &self.g1, &self.g2, checked);
        // On a binary curve, multiplying a point costs about as much as pairing it.
        let verdicts = if const { !S::CURVE.is_binary() } && public {
            checks::settle(&points, &items)
        } else {
            vec![None; items.len()]
        };

        let open = items.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_none());
        let open: Vec<_> = open.map(|(item, _)| item).collect();
        let mut outcomes = self.finish(points.miller_values(&open), want).into_iter();
        (verdicts.into_iter())
            .filter_map(|verdict| {
                verdict.map(|ok| Ok(Answer::Verdict(ok))).or_else(|| outcomes.next())
            })
            .collect()
    }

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
        let (tables, items) = Tables::<S>::read(items, self.options, &self.g1, &self.g2, false);
        let (g1, g2) = (&tables.g1.points, &tables.g2.points);
        let verdicts = S::CURVE.is_binary().then(|| {
            let good1 = self.g1.extend_checks(g1, |_| true, Point::in_subgroup);
            (good1, self.g2.extend_checks(g2, |_| true, Point::in_subgroup))
        });
        let pairs = |terms: Terms| {
            let terms = terms?;
            if let Some((good1, good2)) = &verdicts {
                for (pair, term) in terms.iter().enumerate() {
                    term.check_subgroups(pair, |i| good1[i], |i| good2[i])?;
                }
            }
            let pairs = terms.iter().map(|term| AffinePair {
                g1: term.g1.map(|i| if term.negate { g1[i].neg() } else { g1[i] }.coordinates()),
                g2: term.g2.map(|i| g2[i].coordinates()),
            });
            Ok(pairs.collect())
        };
        items.into_iter().map(pairs).collect()
    }

    fn card_answers(&self, results: &[&[u8]], want: Want) -> Vec<Option<Answer>> {
        let values: Vec<_> = results.iter().map(|bytes| S::Target::read(bytes).map(Gt)).collect();
        let good: Vec<_> = values.iter().flatten().copied().collect();
        let mut answers = self.answers(&good, want).into_iter();
        values.iter().map(|value| value.and_then(|_| answers.next())).collect()
    }
}
