//! Whether many points all have order r, from a few random combinations of them.
//!
//! If a point is outside the subgroup, at most one of its coefficients -1, 0 and 1 puts a sum inside,
//! since the curve's order is odd. So it passes 81 sums with a chance of 3⁻⁸¹, which is below 2⁻¹²⁸.
//! The coefficients steer branches, but the points do not.

use super::{
    affine::{Affine, Side},
    projective::Projective,
    subgroup::SubgroupCheck,
};
use crate::{abelian::Abelian, kernels::gather::Gather, secret::Mask};

const SUMS: usize = 81;

/// True only if they all have, in the lanes of `S`. False too if the system has no entropy.
pub fn all_in_subgroup<T: Side, S: SubgroupCheck<F: Gather<T::F>>>(points: &[Affine<T>]) -> bool {
    let vectors: Vec<_> =
        Affine::<S>::pack(points).into_iter().map(Affine::to_projective).collect();
    // So many sums share one addition for each vector, and their buckets take the rest.
    let digits = if vectors.len() < 64 { 3 } else { 4 };
    let (mut sums, mut random) = (Vec::new(), vec![[0; 4]; vectors.len()]);
    while sums.len() < SUMS {
        if getrandom::fill(random.as_flattened_mut()).is_err() {
            return false;
        }
        let numbers = random.iter().map(|&bytes| u32::from_le_bytes(bytes));
        sums.extend(ternary_sums(vectors.iter().zip(numbers), digits).iter().map(Gather::scatter));
    }
    let mut outside = Mask::from_bit(0);
    for (point, infinite) in Projective::normalize_lanes(&across_lanes::<T, S>(&sums)) {
        outside = outside | !(infinite | S::in_subgroup(&point));
    }
    !outside.reveal()
}

/// For each of the numbers' lowest digits in base 3, the sum of the terms times that digit less 1.
fn ternary_sums<'a, A: Abelian + 'a>(
    terms: impl Iterator<Item = (&'a A, u32)>,
    digits: u32,
) -> Vec<A> {
    // The digits less 1 make a number of either sign, and each size has a bucket.
    let file = |buckets: &mut [Option<A>], term: &A, number: isize| match number {
        0 => (),
        1.. => add(&mut buckets[number.unsigned_abs() - 1], term),
        _ => add(&mut buckets[number.unsigned_abs() - 1], &term.neg()),
    };
    let count = 3u32.pow(digits);
    let mut buckets = vec![None; count as usize / 2];
    for (term, number) in terms {
        file(&mut buckets, term, (number % count) as isize - (count / 2) as isize);
    }
    // The top two thirds have 1 as their top digit. Without it, they join the other buckets.
    let top_sum = |_| {
        let (lower, mut sum) = (buckets.len() / 3, None);
        for (bucket, rest) in buckets.split_off(lower).iter().zip(-lower.cast_signed()..) {
            if let Some(bucket) = bucket {
                add(&mut sum, bucket);
                file(&mut buckets, bucket, rest);
            }
        }
        sum.unwrap_or(A::IDENTITY)
    };
    (0..digits).map(top_sum).collect()
}

fn add<A: Abelian>(sum: &mut Option<A>, term: &A) {
    match sum {
        Some(sum) => sum.add_in_place(term),
        None => *sum = Some(*term),
    }
}

/// Adds up the lanes, with each one's sums moved along by its number. The points of a vector have
/// the same coefficients, and could cancel otherwise. This way, each coefficient of the first bad
/// point in a vector is in one total beside only those before it.
fn across_lanes<T: Side, S: Side<F: Gather<T::F>>>(
    sums: &[Vec<Projective<T>>],
) -> Vec<Projective<S>> {
    let (width, identity) = (S::F::WIDTH, Projective::<T>::IDENTITY);
    let term = |total: usize, lane: usize| Some(&sums.get(total.checked_sub(lane)?)?[lane]);
    let vector = |first: usize| {
        let mut vector = None;
        for lane in 0..width {
            let terms = |i: usize| term(first + i, lane).unwrap_or(&identity);
            add(&mut vector, &Projective::<S>::gather(&terms));
        }
        vector.expect("there is a lane")
    };
    (0..sums.len() + width - 1).step_by(width).map(vector).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Kernel,
        kernels::dispatch::with_lanes,
        pairing::Point,
        prime::{Bls12_381, G1},
    };

    impl Abelian for i64 {
        const IDENTITY: Self = 0;

        fn add(&self, other: &Self) -> Self {
            self + other
        }

        fn double(&self) -> Self {
            2 * self
        }

        fn neg(&self) -> Self {
            -self
        }

        fn select(mask: Mask, if_true: &Self, if_false: &Self) -> Self {
            if mask.reveal() { *if_true } else { *if_false }
        }
    }

    /// Callers fall back on single checks, so only this would notice a wrong `false`.
    #[test]
    fn good_points_pass_even_where_their_sums_are_infinity() {
        let generator = Affine::<G1<Bls12_381>>::generator();
        for kernel in Kernel::ALL.into_iter().filter(|kernel| kernel.is_supported()) {
            let passes = |points: &[_]| with_lanes!(Bls12_381, kernel, L => all_in_subgroup::<G1<Bls12_381>, G1<L>>(points));
            assert!(passes(&[generator; 19]) && passes(&[generator, generator.neg()]), "{kernel}");
        }
    }

    #[test]
    fn each_sum_has_one_digit_of_every_number() {
        for (digits, count) in [(3, 5), (3, 200), (4, 1), (4, 200)] {
            let terms: Vec<(i64, u32)> =
                (0..count).map(|i| (i64::from(i * i) + 7, 31 * i)).collect();
            let digit = |number: u32, place| i64::from(number / 3u32.pow(place) % 3) - 1;
            let sum = |place| terms.iter().map(|&(term, n)| term * digit(n, place)).sum();
            let expected: Vec<i64> = (0..digits).rev().map(sum).collect();
            assert_eq!(ternary_sums(terms.iter().map(|(term, n)| (term, *n)), digits), expected);
        }
    }
}
