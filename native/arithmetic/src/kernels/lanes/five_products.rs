//! Squaring in Fp4 with five products in Fp, where the usual way takes six.
//!
//! It holds where u² = -1 and s² = 1 + u, for the element (x0 + x1·u) + (x2 + x3·u)s.

use crate::field::lazy::Linear;

/// Products in these proportions add nothing to the square.
pub const CANCELLING: [i64; 5] = [1, -2, 1, 7, 7];

/// The two factors of each product.
#[inline(always)]
pub fn factors<T: Linear>([x0, x1, x2, x3]: [T; 4]) -> [[T; 2]; 5] {
    let (a, b) = (x0 + x1 + x1, x0 + x0 - x1);
    [[x1 - x3, x0 - x2], [x2 + x3, x2 - x3], [x1 + x3, x0 + x2], [a - x2, b + x3], [a + x2, b - x3]]
}

/// Four times the square, from the last four products where the first is zero.
#[inline(always)]
pub fn square_times_four<T: Linear>([m1, m2, m3, m4]: [T; 4]) -> [T; 4] {
    let real = (m1 + m2).scaled(4);
    [m3 + m4 + real - m2.scaled(7), real, (m4 - m3 + m2).scaled(2), m2.scaled(4)]
}
