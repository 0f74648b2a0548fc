//! The six curves, their names and sizes.

use std::{fmt, str::FromStr};

use crate::named_enum;

named_enum! {
    /// One of a pairing's two arguments.
    Group as "group" {
        /// The first.
        G1 = "g1",
        /// The second. On a binary curve it is the same group as the first.
        G2 = "g2",
    }
}

named_enum! {
    /// Which pairing to compute.
    Pairing as "pairing" {
        /// On the prime curves.
        OptimalAte = "optimal_ate",
        /// On the binary curves.
        EtaT = "eta_t",
        /// On the binary curves: `eta_t` to the power q³.
        Tate = "tate",
    }
}

/// A pairing-friendly curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Curve {
    /// BLS12-381.
    Bls12_381,
    /// Ethereum's alt_bn128.
    Bn254,
    /// The BN curve of Beuchat et al., with t = 2⁶² - 2⁵⁴ + 2⁴⁴.
    Bn254a,
    /// y² + y = x³ + x over GF(2¹²²³).
    Ss1223,
    /// y² + y = x³ + x + 1 over GF(2²⁸³).
    Ss283,
    /// y² + y = x³ + x + 1 over GF(2¹⁶³).
    Ss163,
}

impl Curve {
    /// Every curve.
    pub const ALL: [Self; 6] =
        [Self::Bls12_381, Self::Bn254, Self::Bn254a, Self::Ss1223, Self::Ss283, Self::Ss163];

    /// The name in answers.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bls12_381 => "bls12-381",
            Self::Bn254 => "bn254",
            Self::Bn254a => "bn254a",
            Self::Ss1223 => "ss1223",
            Self::Ss283 => "ss283",
            Self::Ss163 => "ss163",
        }
    }

    /// Whether the field has characteristic two.
    pub const fn is_binary(self) -> bool {
        matches!(self, Self::Ss1223 | Self::Ss283 | Self::Ss163)
    }

    /// The pairings on offer, default first.
    pub fn pairings(self) -> &'static [Pairing] {
        if self.is_binary() { &[Pairing::EtaT, Pairing::Tate] } else { &[Pairing::OptimalAte] }
    }

    /// The size of an element of the base field.
    pub fn field_bytes(self) -> usize {
        match self {
            Self::Bls12_381 => 48,
            Self::Bn254 | Self::Bn254a => 32,
            Self::Ss1223 => 153,
            Self::Ss283 => 36,
            Self::Ss163 => 21,
        }
    }

    /// The size of a result.
    pub fn gt_bytes(self) -> usize {
        self.field_bytes() * if self.is_binary() { 4 } else { 12 }
    }

    /// The work of the best known attack, where an estimate has been published.
    pub fn security_bits(self) -> Option<u32> {
        match self {
            Self::Bls12_381 => Some(126),
            Self::Bn254 | Self::Bn254a => Some(100),
            Self::Ss1223 => Some(59),
            Self::Ss283 | Self::Ss163 => None,
        }
    }

    /// Whether discrete logarithms in GT are within reach.
    pub fn broken(self) -> bool {
        self.is_binary()
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Curve {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let fold = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        match fold(name).as_str() {
            "altbn128" | "bn128" => Ok(Self::Bn254),
            "bn256" => Err("bn256 names different curves in different libraries; \
                            for Ethereum's alt_bn128, ask for bn254"
                .into()),
            name => {
                Self::ALL.into_iter().find(|curve| fold(curve.name()) == name).ok_or_else(|| {
                    format!("curve must be one of {}", Self::ALL.map(Self::name).join(", "))
                })
            }
        }
    }
}
