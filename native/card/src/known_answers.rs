//! Known answers: public products whose readings the CPU has worked out.

use std::sync::OnceLock;

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Answer, Context, Pair, Product, Reading, Want, group, samples};
use pairingd_encoding::{Options, RawPoint};

/// Different products of each kind, so that two lanes that are confused give different answers.
/// It is prime, so that no count of engines brings one of them the same answer every time.
const VARIANTS: u64 = 17;
/// The binary engines have one lane, and their pairings are slow to work out.
const BINARY_VARIANTS: u64 = 7;

#[derive(Clone)]
pub struct Known {
    pub product: Product,
    pub reading: Reading,
    /// What it tests, for the fault's message.
    pub what: &'static str,
}

/// One curve's known answers.
pub struct KnownAnswers {
    values: Vec<Known>,
    /// Values with one G2 point.
    shared: Vec<Known>,
    true_checks: Vec<Known>,
    false_checks: Vec<Known>,
    /// Checks with a point outside its subgroup, for each group that is the card's to check.
    refusals: Vec<Known>,
}

impl KnownAnswers {
    pub fn of(curve: Curve) -> &'static Self {
        static SUITES: [OnceLock<KnownAnswers>; Curve::ALL.len()] =
            [const { OnceLock::new() }; Curve::ALL.len()];
        SUITES[curve as usize].get_or_init(|| Self::compute(curve))
    }

    /// One engine's self-test: a value in every lane, then checks of every kind in every lane, and
    /// then, if the engine `prepares`, a value on a prepared point in every lane.
    pub fn self_test(&self, lanes: usize, prepares: bool) -> Vec<Known> {
        let checks = (0..).flat_map(|turn| self.guards(turn, false, true).chain(&self.refusals));
        let kinds = 2 + self.refusals.len();
        let values = self.values.iter().cycle().take(lanes);
        let shared = self.shared.iter().cycle().take(if prepares { lanes } else { 0 });
        values.chain(checks.take(kinds.next_multiple_of(lanes))).chain(shared).cloned().collect()
    }

    /// Values that all differ, up to the most lanes that an engine has.
    pub fn values(&self) -> impl Iterator<Item = &Known> + Clone {
        self.values.iter()
    }

    /// What must pass behind an engine's values or verdicts, before they are believed.
    ///
    /// Broken arithmetic makes every check false and a stuck bit can make every check true, so
    /// verdicts need one of each.
    pub fn guards(
        &self,
        turn: usize,
        values: bool,
        verdicts: bool,
    ) -> impl Iterator<Item = &Known> {
        [(&self.true_checks, verdicts), (&self.false_checks, verdicts), (&self.values, values)]
            .into_iter()
            .filter(|(_, wanted)| *wanted)
            .map(move |(variants, _)| &variants[turn % variants.len()])
    }

    fn compute(curve: Curve) -> Self {
        let context = Context::new(Options::new(curve), None, None).expect("nothing is shared");
        let known = |what, want, pairs: &[Pair]| {
            let outcome = context.compute(&[pairs], want).remove(0);
            let reading = match outcome {
                Ok(Answer::Value(value)) => Reading::Value(value),
                Ok(Answer::Verdict(verdict)) => Reading::Verdict(verdict),
                Ok(Answer::Piece(_)) => unreachable!("no piece was asked for"),
                Err(error) => Reading::OutsideSubgroup { pair: error.pair, group: error.group? },
            };
            // The host refuses the points whose subgroup is not the card's to check.
            let pairs = context.for_card(pairs).ok()?;
            Some(Known { product: Product::new(pairs, want == Want::Verdict), reading, what })
        };
        let point = |group, seed| samples::point(curve, group, seed);
        let variants = if curve.is_binary() { BINARY_VARIANTS } else { VARIANTS };
        let points: Vec<_> = (1..=variants)
            .map(|seed| (point(Group::G1, seed), point(Group::G2, VARIANTS + seed)))
            .collect();

        let values =
            points.iter().filter_map(|(p, q)| known("a value", Want::Value, &[pair(p, q)]));
        // e(2P, Q) e(-P, 2Q) is 1 only if the arithmetic is right, unlike e(P, Q) e(-P, Q).
        let checks = |what, negate| {
            let check = |(p, q): &(Vec<u8>, Vec<u8>)| {
                let twice_p = group::add(curve, Group::G1, p, p).ok()?;
                let twice_q = group::add(curve, Group::G2, q, q).ok()?;
                known(
                    what,
                    Want::Verdict,
                    &[pair(&twice_p, q), Pair { negate, ..pair(p, &twice_q) }],
                )
            };
            points.iter().filter_map(check).collect()
        };
        let (p, q) = &points[0];
        let shared = points.iter().filter_map(|(p, _)| {
            let mut known = known("a value on a prepared point", Want::Value, &[pair(p, q)])?;
            known.product.shared_g2 = Some(0);
            Some(known)
        });
        let refusals = Group::ALL.into_iter().filter_map(|group| {
            let outside = samples::outside_subgroup(curve, group, 1)?;
            let pairs = match group {
                Group::G1 => [pair(&outside, q), pair(p, q)],
                Group::G2 => [pair(p, q), pair(p, &outside)],
            };
            known("a point outside its subgroup", Want::Verdict, &pairs)
        });
        Self {
            values: values.collect(),
            shared: shared.collect(),
            true_checks: checks("a true check", true),
            false_checks: checks("a false check", false),
            refusals: refusals.collect(),
        }
    }
}

fn pair(g1: &[u8], g2: &[u8]) -> Pair {
    let raw = |point: &[u8]| Some(RawPoint::Bytes(point.to_vec()));
    Pair { g1: raw(g1), g2: raw(g2), negate: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_self_test_fills_whole_rounds_and_has_every_kind_of_answer() {
        for curve in Curve::ALL {
            let groups = match curve {
                Curve::Bls12_381 => &Group::ALL[..],
                Curve::Bn254 | Curve::Bn254a | Curve::Sm9 => &[Group::G2],
                _ => &[],
            };
            for &lanes in if curve.is_binary() { &[1, 3][..] } else { &[1, 3, 8, 16] } {
                let known = KnownAnswers::of(curve).self_test(lanes, true);
                assert!(known.len().is_multiple_of(lanes) && known.len() >= 3 * lanes);
                let (values, checks) = known.split_at(lanes);
                assert!(checks.iter().rev().take(lanes).all(|k| k.product.shared_g2.is_some()));
                let times = |among: &[Known], reading: &Reading| {
                    among.iter().filter(|known| known.reading == *reading).count()
                };
                assert!(
                    values.iter().all(|v| !v.product.verdict && times(values, &v.reading) == 1)
                );
                for verdict in [true, false] {
                    assert!(times(checks, &Reading::Verdict(verdict)) > 0);
                }
                for &group in groups {
                    let refusal = Reading::OutsideSubgroup { pair: group as usize, group };
                    assert!(times(checks, &refusal) > 0, "{curve} {group}");
                }
            }
        }
    }
}
