//! A chunk of work, from the tasks that were submitted to their outcomes.

use std::sync::Arc;

use pairingd_arithmetic::{AffinePair, Curve};
use pairingd_batch::{Answer, Context, ItemError, Outcome, Pair, Want};

use crate::engine::{Item, Reading};
use crate::fault::{Fault, FaultKind};
use crate::share::Place;

/// Some items of one request.
pub struct Task<'a> {
    /// The request's options and shared points.
    pub context: Arc<Context>,
    /// Each is a product of pairs.
    pub items: Vec<&'a [Pair]>,
    /// What is wanted of each item.
    pub want: Want,
}

/// The outcomes of a chunk's tasks, as far as they are known.
#[derive(Default)]
pub struct Ledger {
    tasks: Vec<(Arc<Context>, Want, Vec<Option<Outcome>>)>,
}

/// The one curve that a chunk's tasks are on, or `None` if there are no tasks.
pub fn curve_of(tasks: &[Task<'_>]) -> Result<Option<Curve>, Fault> {
    let mut curves = tasks.iter().map(|task| task.context.options().curve);
    let first = curves.next();
    if curves.any(|curve| Some(curve) != first) {
        return Err(FaultKind::Incompatible.because("a chunk must be on one curve"));
    }
    Ok(first)
}

impl Ledger {
    pub fn new(tasks: &[Task<'_>]) -> Self {
        let entry = |task: &Task<'_>| {
            (task.context.clone(), task.want, task.items.iter().map(|_| None).collect())
        };
        Self { tasks: tasks.iter().map(entry).collect() }
    }

    /// Does the host's checks on an item. Gives what the card must compute, unless it was refused.
    pub fn admit(&mut self, (task, index): Place, pairs: &[Pair]) -> Option<Item> {
        let (context, want, outcomes) = &mut self.tasks[task];
        match context.for_card(pairs) {
            Ok(affine) => {
                let shares =
                    |(raw, affine): (&Pair, &AffinePair)| raw.g2.is_none() && affine.g2.is_some();
                let shared_g2 = pairs.iter().zip(&affine).all(shares).then_some(task);
                Some(Item { pairs: affine, verdict: matches!(want, Want::Verdict), shared_g2 })
            }
            Err(error) => {
                outcomes[index] = Some(Err(error));
                None
            }
        }
    }

    /// Turns the card's reading of an item into what its task asked for.
    pub fn record(&mut self, (task, index): Place, reading: Reading) -> Result<(), Fault> {
        let (context, want, outcomes) = &mut self.tasks[task];
        outcomes[index] = Some(match reading {
            Reading::Value(value) => Ok(context.from_card(&value, *want).ok_or_else(|| {
                FaultKind::WrongAnswer.because("an engine sent a value that is not reduced")
            })?),
            Reading::Verdict(verdict) => Ok(Answer::Verdict(verdict)),
            Reading::OutsideSubgroup { pair, group } => {
                Err(ItemError::outside_subgroup(pair, group))
            }
        });
        Ok(())
    }

    pub fn close(self) -> Result<Vec<Vec<Outcome>>, Fault> {
        let tasks = self.tasks.into_iter().map(|(_, _, outcomes)| outcomes.into_iter().collect());
        let outcomes: Option<_> = tasks.collect();
        outcomes.ok_or_else(|| FaultKind::WrongAnswer.because("an item was left unanswered"))
    }
}
