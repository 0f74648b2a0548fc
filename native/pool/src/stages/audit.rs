//! The CPU recomputes a random sample of a card's units, refusals included.

use pairingd_batch::{Abilities, compute_products};

use crate::assignment::{self, JobPart, Outcomes};

/// Units are sampled this many at a time, so that they fill the CPU's lanes.
const BATCH: usize = 8;
/// One step recomputes about this many pairs, so that a high rate does not hold a worker for long.
const STEP_PAIRS: usize = 64;

/// The sampled units that are still to be recomputed, each as its part and its place in that part.
pub struct Audit(Vec<(usize, usize)>);

/// The CPU got another outcome than the card.
pub struct Mismatch;

impl Audit {
    /// Samples each unit with probability `rate`.
    pub fn sample(parts: &[JobPart], rate: f64) -> Self {
        let places = parts.iter().enumerate();
        let places =
            places.flat_map(|(part, (_, units))| (0..units.len()).map(move |at| (part, at)));
        let count = parts.iter().map(|(_, units)| units.len()).sum();
        Self(choose(places, count, rate, &mut fastrand::Rng::new()))
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    /// Recomputes some of the sample, and returns how many units agreed.
    ///
    /// They are lowered anew, with none of the card's abilities, so the CPU repeats the card's
    /// square roots and hashes as well as its pairings.
    pub fn step(&mut self, parts: &[JobPart], claimed: &Outcomes) -> Result<usize, Mismatch> {
        let (mut sample, mut expected, mut pairs) = (Vec::<JobPart>::new(), Vec::new(), 0);
        while pairs < STEP_PAIRS
            && let Some((part, at)) = self.0.pop()
        {
            let ((job, units), Some(claimed)) = (&parts[part], &claimed[part]) else { continue };
            let unit = units.start + at;
            pairs += job.units[unit].max(1);
            sample.push((job.clone(), unit..unit + 1));
            expected.push(Some(std::slice::from_ref(&claimed[at])));
        }
        let Some((first, _)) = sample.first() else { return Ok(0) };
        let (products, settled) = assignment::lower(&sample, |_| Abilities::default());
        let readings = compute_products(first.class.curve, &products.iter().collect::<Vec<_>>());
        let right = assignment::raise(&sample, settled, readings).ok_or(Mismatch)?;
        right.iter().map(Option::as_deref).eq(expected).then_some(sample.len()).ok_or(Mismatch)
    }
}

/// Takes each of `count` things with probability `rate`. At a low rate it takes whole batches.
fn choose<T>(
    all: impl Iterator<Item = T>,
    count: usize,
    rate: f64,
    random: &mut fastrand::Rng,
) -> Vec<T> {
    if rate >= 0.5 {
        return all.filter(|_| random.f64() < rate).collect();
    }
    let batch = BATCH.min(count).max(1);
    match (rate * count as f64 / batch as f64 + random.f64()) as usize {
        0 => Vec::new(),
        batches => random.choose_multiple(all, batches * batch),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_is_sampled_at_the_rate_and_in_whole_batches() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (count, rate) in [(1, 0.1), (5, 0.1), (9, 0.49), (100, 0.05), (13, 0.7), (13, 1.0)] {
            let mut times = vec![0.0; count];
            for _ in 0..20_000 {
                let sample = choose(0..count, count, rate, random);
                assert!(rate >= 0.5 || sample.len().is_multiple_of(BATCH.min(count)));
                sample.into_iter().for_each(|unit| times[unit] += 1.0);
            }
            let near = |times: &f64| (times / 20_000.0 / rate - 1.0).abs() < 0.15;
            assert!(times.iter().all(near), "{count} at {rate}");
        }
        assert!(choose(0..1000, 1000, 0.0, random).is_empty());
    }
}
