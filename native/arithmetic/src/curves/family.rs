//! The families of prime curves.

/// The polynomials in t that give p and r.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Barreto and Naehrig's, with r = 36t⁴ + 36t³ + 18t² + 6t + 1.
    Bn,
    /// Barreto, Lynn and Scott's, with r = t⁴ - t² + 1.
    Bls12,
}

/// A family's polynomials in t, by ascending coefficients.
pub struct Polynomials {
    pub order: &'static [i8],
    /// Of the Miller loop.
    pub length: &'static [i8],
    /// The libraries' power of the textbook value.
    pub power: &'static [i8],
    /// The coefficients of a polynomial in p², and of one in p, that is 0 modulo r and has norm r.
    pub halves: [&'static [i8]; 2],
    pub quarters: [&'static [i8]; 4],
}

impl Polynomials {
    pub fn of(family: Family) -> Self {
        match family {
            Family::Bn => Self {
                order: &[1, 6, 18, 36, 36],
                length: &[2, 6],
                power: &[0, 2, 6, 12],
                halves: [&[1, 2], &[0, 2, 6]],
                quarters: [&[1, 1], &[0, 1], &[0, 1], &[0, -2]],
            },
            Family::Bls12 => Self {
                order: &[1, 0, -1, 0, 1],
                length: &[0, 1],
                power: &[3],
                halves: [&[0, 0, 1], &[-1]],
                quarters: [&[0, 1], &[-1], &[], &[]],
            },
        }
    }
}
