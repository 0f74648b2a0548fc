//! Shamir's shares of an authority's secret s.

use std::{num::NonZeroU8, str::FromStr};

use zeroize::Zeroizing;

use super::{
    error::{Error, Kind},
    public_key::Fingerprint,
    text::{self, Line},
};
use crate::bls::Scalar;

/// What one server holds.
#[derive(Clone, Debug)]
pub struct Share {
    /// The authority.
    pub authority: Fingerprint,
    /// The server's place in the authority's list, from 1.
    pub number: NonZeroU8,
    pub(super) scalar: Scalar,
}

impl Share {
    /// The text of its file.
    pub fn to_text(&self) -> Zeroizing<String> {
        let Self { authority, number, scalar } = self;
        let mut line =
            Line::SHARE.write(&[&authority.0, &[number.get()], scalar.to_bytes().expose()]);
        line.make_ascii_uppercase();
        let comment = format!("# Share {number} of the authority {authority}. Keep it secret.\n");
        Zeroizing::new([&comment, line.as_str(), "\n"].concat())
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut lines = text::lines(text);
        let share = Line::SHARE.read(lines.next().unwrap_or_default(), |bytes| {
            let (authority, rest) = bytes.split_first_chunk()?;
            let (&number, scalar) = rest.split_first()?;
            let (number, scalar) = (NonZeroU8::new(number)?, Scalar::from_bytes(scalar)?);
            Some(Self { authority: Fingerprint(*authority), number, scalar })
        })?;
        match lines.next() {
            None => Ok(share),
            Some(_) => Err(Kind::BadKey.because("more follows the share; keep one in each file")),
        }
    }
}

/// The values at 1 to `count` of a random polynomial that is `secret` at 0.
pub(super) fn deal(secret: &Scalar, count: u8, threshold: u8) -> Vec<Scalar> {
    let mut coefficients: Vec<_> = (1..threshold).map(|_| Scalar::random()).collect();
    coefficients.push(secret.clone());
    let value = |x: Scalar| coefficients.iter().fold(Scalar::from(0), |sum, c| sum.mul(&x).add(c));
    (1..=count).map(|x| value(u64::from(x).into())).collect()
}

/// Lagrange's weights, with which the values at these distinct places give the one at 0.
pub(super) fn weights(numbers: &[NonZeroU8]) -> Vec<Scalar> {
    let scalar = |number: &NonZeroU8| Scalar::from(u64::from(number.get()));
    let weight = |own: &NonZeroU8| {
        let (mut above, mut below) = (Scalar::from(1), Scalar::from(1));
        for other in numbers.iter().filter(|&other| other != own).map(scalar) {
            (above, below) = (above.mul(&other), below.mul(&other.sub(&scalar(own))));
        }
        above.mul(&below.invert().expect("the places differ"))
    };
    numbers.iter().map(weight).collect()
}
