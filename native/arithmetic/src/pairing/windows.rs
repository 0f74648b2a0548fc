//! A short chain of squarings and products for one public exponent, where inverses are free.
//!
//! Raising to a small odd number bit by bit passes through each of its odd prefixes: 35 gives the
//! powers 1, 17 and 35. Those and their negatives are the digits in which the exponent is written.

use std::collections::HashMap;

const SQUARINGS_A_PRODUCT: usize = 3;

/// An exponent's digits, with the lowest first, and the number whose prefixes they are.
#[derive(Clone)]
pub struct Windows {
    pub seed: i8,
    pub digits: Vec<i8>,
}

impl Windows {
    /// The cheapest digits for a positive exponent, given an odd seed.
    pub fn new(exponent: i128, seed: i8) -> Self {
        let powers: Vec<_> = prefixes(seed).filter(|prefix| prefix % 2 == 1).collect();
        Self { seed, digits: cheapest(exponent, &powers, &mut HashMap::new()) }
    }
}

/// Of its bits, from 1 up to the number itself.
pub fn prefixes(seed: i8) -> impl Iterator<Item = i8> {
    (0..=seed.ilog2()).rev().map(move |shift| seed >> shift)
}

fn cost(digits: &[i8]) -> usize {
    digits.iter().map(|&digit| 1 + SQUARINGS_A_PRODUCT * usize::from(digit != 0)).sum()
}

fn cheapest(n: i128, powers: &[i8], known: &mut HashMap<i128, Vec<i8>>) -> Vec<i8> {
    if let Some(&power) = powers.iter().find(|&&power| i128::from(power) == n) {
        return vec![power];
    } else if let Some(digits) = known.get(&n) {
        return digits.clone();
    }
    let lowest = if n % 2 == 0 { vec![0] } else { powers.iter().flat_map(|&p| [p, -p]).collect() };
    let best = (lowest.into_iter().filter(|&digit| i128::from(digit).abs() < n))
        .map(|digit| [vec![digit], cheapest((n - i128::from(digit)) / 2, powers, known)].concat())
        .min_by_key(|digits| cost(digits))
        .expect("1 is among the powers");
    known.insert(n, best.clone());
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_make_the_exponent() {
        const BN254: i128 = 4_965_661_367_192_848_881;
        for exponent in (1..80).chain([BN254]) {
            let digits = Windows::new(exponent, 35).digits;
            assert_eq!(digits.iter().rfold(0, |sum, &d| 2 * sum + i128::from(d)), exponent);
        }
        assert_eq!(Windows::new(BN254, 35).digits.iter().filter(|&&digit| digit != 0).count(), 12);
    }
}
