//! The public, random powers to which checks are raised before they are combined.

/// A number in base 32, each of whose digits is ±1, ±3 and so on to ±15, times a cube root of 1
/// modulo r. Multiplying a point by such a root takes one product, so 23 additions do the work of 32.
///
/// As Eisenstein integers, the 48 digits are odd, and differ modulo 32. So different digits make
/// different numbers, none of them zero. Their norms are far below r, so the same holds modulo r.
#[derive(Clone, Copy)]
pub struct RandomScalar(pub(crate) [u8; Self::PLACES]);

/// One of its digits.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    /// From -15 to 15.
    pub odd: i8,
    /// The power of the cube root, from 0 to 2.
    pub turns: usize,
}

impl RandomScalar {
    /// No one value has a chance above (1366/2¹⁶)²³, which is below 2⁻¹²⁸.
    pub(crate) const PLACES: usize = 23;
    /// The base is 2 to this power.
    pub(crate) const BITS: usize = 5;

    /// So many, from the system's generator. `None` if that has no entropy.
    pub fn fresh(count: usize) -> Option<Vec<Self>> {
        let mut random = vec![[[0; 2]; Self::PLACES]; count];
        getrandom::fill(random.as_flattened_mut().as_flattened_mut()).ok()?;
        let digit = |bytes| (u16::from_le_bytes(bytes) % 48) as u8;
        Some(random.into_iter().map(|words| Self(words.map(digit))).collect())
    }

    /// The digit of 32^place.
    pub(crate) fn digit(&self, place: usize) -> Digit {
        let index = self.0[place];
        Digit { odd: 2 * (index % 16).cast_signed() - 15, turns: usize::from(index / 16) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_digits_are_odd_and_differ_modulo_the_base() {
        let scalars = RandomScalar::fresh(200).unwrap();
        let digits = scalars.iter().flat_map(|s| (0..RandomScalar::PLACES).map(|at| s.digit(at)));
        let residue = |Digit { odd, turns }| {
            assert_eq!(odd & 1, 1);
            [[odd, 0], [0, odd], [-odd, -odd]][turns].map(|c| c.rem_euclid(1 << RandomScalar::BITS))
        };
        assert_eq!(digits.map(residue).collect::<HashSet<_>>().len(), 48);
    }
}
