//! What defines a binary curve.

use crate::Curve;

/// A curve with 2^m + 2^((m + 1)/2) + 1 points.
pub trait BinaryCurve: Copy + Send + Sync + 'static {
    /// The curve's name.
    const CURVE: Curve;
    /// The field's degree m.
    const M: usize;
    /// The field's modulus is z^m + 1 + the sum of z^tap. No tap exceeds m/2.
    const TAPS: &'static [usize];
    /// The constant term b.
    const B: bool;
    /// The number of points over r.
    const COFACTOR: u32;
    /// The generator's x, in hex. Its y is the even one.
    const GENERATOR: &'static str;
    /// An array of as many 128-bit words as an element needs.
    type Words<W: Copy + Send + Sync>: Copy + Send + Sync + AsRef<[W]> + AsMut<[W]>;
    /// Those words, all zero.
    const ZERO: Self::Words<u128>;
    /// The words of the element 1.
    const ONE: Self::Words<u128>;

    /// Those words, all the same.
    fn filled<W: Copy + Send + Sync>(word: W) -> Self::Words<W>;
}
