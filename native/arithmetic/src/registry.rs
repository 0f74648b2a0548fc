//! From a [`Curve`] to the types that compute on it.

use crate::{curve::Curve, pairing::PairingCurve};

/// Evaluates `$body` with `$type` naming the curve's [`PairingCurve`]. A new curve is registered here.
#[macro_export]
macro_rules! with_curve {
    ($curve:expr, $type:ident => $body:expr) => {{
        use $crate::{Curve, binary, prime};
        match $curve {
            Curve::Bls12_381 => {
                type $type = prime::Ate<prime::Bls12_381>;
                $body
            }
            Curve::Bn254 => {
                type $type = prime::Ate<prime::Bn254>;
                $body
            }
            Curve::Bn254a => {
                type $type = prime::Ate<prime::Bn254a>;
                $body
            }
            Curve::Ss1223 => {
                type $type = binary::EtaT<binary::Ss1223>;
                $body
            }
            Curve::Ss283 => {
                type $type = binary::EtaT<binary::Ss283>;
                $body
            }
            Curve::Ss163 => {
                type $type = binary::EtaT<binary::Ss163>;
                $body
            }
        }
    }};
}

/// Evaluates `$body` with `$point` naming the group's [`Point`].
#[macro_export]
macro_rules! with_point {
    ($curve:expr, $group:expr, $point:ident => $body:expr) => {
        $crate::with_curve!($curve, S => match $group {
            $crate::Group::G1 => { type $point = <S as $crate::pairing::PairingCurve>::G1; $body }
            $crate::Group::G2 => { type $point = <S as $crate::pairing::PairingCurve>::G2; $body }
        })
    };
}

impl Curve {
    /// The prime order r of the groups, big-endian.
    pub fn order(self) -> Vec<u8> {
        with_curve!(self, S => S::order().to_bytes_be())
    }
}
