//! From a [`Curve`] to the types that compute on it.

use crate::{Curve, pairing::PairingCurve};

/// Evaluates `$body` with `$type` naming the curve's [`PairingCurve`].
#[macro_export]
macro_rules! with_curve {
    (($curve:expr, $type:ident, $body:expr)
     $($(#[$doc:meta])* $name:ident: $kind:ident $pairing:ident, $($fact:expr),+;)+) => {
        match $curve {
            $($crate::Curve::$name => {
                type $type = $crate::$kind::$pairing<$crate::$kind::$name>;
                $body
            })+
        }
    };
    ($curve:expr, $type:ident => $body:expr) => {
        $crate::list_curves!($crate::with_curve!($curve, $type, $body))
    };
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
