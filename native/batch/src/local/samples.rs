//! Points for self-tests and benchmarks, in standard uncompressed bytes. None is secret.

use pairingd_arithmetic::{Curve, Group, abelian::secret_combination, pairing::Point, with_point};
use pairingd_encoding::PointCodec;

/// A point of order r, the same for the same arguments.
pub fn point(curve: Curve, group: Group, seed: u64) -> Vec<u8> {
    // Not zero, less than every r, and different in the two groups of a binary curve.
    let scalar = [&[1 + group as u8][..], &scramble(seed).to_be_bytes()].concat();
    with_point!(curve, group, P => {
        let multiple = secret_combination(&[(P::generator().to_projective(), &scalar)]);
        P::standard_bytes(P::from_projective(&multiple).as_ref())
    })
}

/// A point of the curve outside the subgroup, unless the curve has prime order.
pub fn outside_subgroup(curve: Curve, group: Group, seed: u64) -> Option<Vec<u8>> {
    let seeds = (0..).map(|attempt| scramble(seed).wrapping_add(attempt));
    with_point!(curve, group, P => {
        // Half of all x are on the curve, and any cofactor is at least 5.
        let outsider = seeds.take(48).filter_map(P::lift).find(|&point| !P::in_subgroup(&[point])[0]);
        outsider.map(|point| P::standard_bytes(Some(&point)))
    })
}

/// A permutation with no linear structure, so that no samples are related by accident.
fn scramble(seed: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    (0..3).fold(seed, |x, _| (x ^ x >> 29).wrapping_add(1).wrapping_mul(GOLDEN))
}
