//! A short chain of squarings and products for one public exponent, where inverses are free.
//!
//! The chain first makes a few small odd powers, each from those before it: 17 is 16 + 1, and 35 is
//! 2·17 + 1. Those and their negatives are the digits in which the exponent is written.

use std::collections::HashMap;

const SQUARINGS_A_PRODUCT: usize = 3;

/// An exponent's digits, with the lowest first, and the way to make the powers that they name.
#[derive(Clone)]
pub struct Windows {
    pub links: Vec<Link>,
    pub digits: Vec<i8>,
}

/// A power that is the one before it, squared so many times, and times the power `term`.
#[derive(Clone, Copy)]
pub struct Link {
    pub power: i8,
    pub squarings: usize,
    pub term: i8,
}

impl Windows {
    /// The cheapest digits for a positive exponent, given the ascending odd powers after 1.
    pub fn new(exponent: i128, powers: &[i8]) -> Self {
        let powers = [&[1], powers].concat();
        let link = |known: usize| {
            let (earlier, power) = (&powers[..known], powers[known]);
            let links = (1..8).filter_map(|squarings| {
                let term = i16::from(power) - (i16::from(powers[known - 1]) << squarings);
                let term = i8::try_from(term).ok()?;
                earlier.contains(&term.checked_abs()?).then_some(Link { power, squarings, term })
            });
            links.min_by_key(|link| link.squarings).expect("one product makes each power")
        };
        let links = (1..powers.len()).map(link).collect();
        Self { links, digits: cheapest(exponent, &powers, &mut HashMap::new()) }
    }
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
            let digits = Windows::new(exponent, &[17, 35]).digits;
            assert_eq!(digits.iter().rfold(0, |sum, &d| 2 * sum + i128::from(d)), exponent);
        }
        assert_eq!(
            Windows::new(BN254, &[17, 35]).digits.iter().filter(|&&digit| digit != 0).count(),
            12
        );
    }
}
