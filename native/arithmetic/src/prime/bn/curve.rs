//! What defines a BN curve.

use super::{field::BnField, fp::Fp};
use crate::{
    curve::Curve,
    prime::{
        constants::{Constants, Family},
        curve::PrimeCurve,
    },
};

/// The parameters of a BN curve, which [`PrimeCurve`] explains.
pub trait BnCurve: BnField {
    const CURVE: Curve;
    const T: u64;
    const B: u64;
    const LIBRARY_POWER: bool;
    const G1: [&'static str; 2];
    const G2: [&'static str; 4];

    fn constants() -> &'static Constants<Fp<Self>>;
}

impl<C: BnCurve> PrimeCurve for C {
    const CURVE: Curve = <C as BnCurve>::CURVE;
    const FAMILY: Family = Family::Bn;
    const T: u64 = <C as BnCurve>::T;
    const B: u64 = <C as BnCurve>::B;
    const LIBRARY_POWER: bool = <C as BnCurve>::LIBRARY_POWER;
    const G1: [&'static str; 2] = <C as BnCurve>::G1;
    const G2: [&'static str; 4] = <C as BnCurve>::G2;
    type Fp = Fp<C>;

    fn constants() -> &'static Constants<Fp<C>> {
        <C as BnCurve>::constants()
    }
}
