//! The curves, their names and sizes.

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

/// The list of curves, handed to the macro `$then`. A new curve is registered here: with the name
/// of its type, the module and the pairing that it belongs to, its name in requests, the bytes of
/// a coordinate, and the bits of work in the best known attack.
#[doc(hidden)]
#[macro_export]
macro_rules! list_curves {
    ($($then:ident)::+ ! $arguments:tt) => {
        $($then)::+! {
            $arguments
            /// BLS12-381.
            Bls12_381: prime Ate, "bls12-381", 48, Some(126);
            /// Ethereum's alt_bn128.
            Bn254: prime Ate, "bn254", 32, Some(100);
            /// The BN curve of Beuchat et al., with t = 2⁶² - 2⁵⁴ + 2⁴⁴.
            Bn254a: prime Ate, "bn254a", 32, Some(100);
            /// The BN curve of China's standard GM/T 0044.
            Sm9: prime Ate, "sm9", 32, Some(100);
            /// y² + y = x³ + x over GF(2¹²²³).
            Ss1223: binary EtaT, "ss1223", 153, Some(59);
            /// y² + y = x³ + x + 1 over GF(2²⁸³).
            Ss283: binary EtaT, "ss283", 36, None;
            /// y² + y = x³ + x + 1 over GF(2¹⁶³).
            Ss163: binary EtaT, "ss163", 21, None;
        }
    };
}

macro_rules! declare_curves {
    (@is_binary prime) => { false };
    (@is_binary binary) => { true };
    (() $($(#[$doc:meta])* $curve:ident: $kind:ident $pairing:ident,
          $name:literal, $bytes:literal, $security:expr;)+) => {
        /// A pairing-friendly curve.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Curve {
            $($(#[$doc])* $curve,)+
        }

        impl Curve {
            /// Every curve.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$curve),+];

            /// The name in answers.
            pub fn name(self) -> &'static str {
                match self { $(Self::$curve => $name,)+ }
            }

            /// Whether the field has characteristic two.
            pub const fn is_binary(self) -> bool {
                match self { $(Self::$curve => declare_curves!(@is_binary $kind),)+ }
            }

            /// The size of an element of the base field.
            pub fn field_bytes(self) -> usize {
                match self { $(Self::$curve => $bytes,)+ }
            }

            /// The work of the best known attack, where an estimate has been published.
            pub fn security_bits(self) -> Option<u32> {
                match self { $(Self::$curve => $security,)+ }
            }
        }
    };
}
list_curves!(declare_curves!());

impl Curve {
    /// The pairings on offer, default first.
    pub fn pairings(self) -> &'static [Pairing] {
        if self.is_binary() { &[Pairing::EtaT, Pairing::Tate] } else { &[Pairing::OptimalAte] }
    }

    /// The size of a result.
    pub fn gt_bytes(self) -> usize {
        self.field_bytes() * if self.is_binary() { 4 } else { 12 }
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
