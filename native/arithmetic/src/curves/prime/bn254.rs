//! Ethereum's alt_bn128.

use crate::{
    Curve,
    curves::{
        family::Family,
        prime_curve::{PrimeCurve, over_field},
    },
    field::{
        fp256::{Fp256, Tower256},
        limbs::Limbs,
    },
    kernels::dispatch::vectorize,
    tower::Twist,
};

/// The curve `bn254`.
#[derive(Clone, Copy)]
pub struct Bn254;

impl Tower256 for Bn254 {
    const MODULUS: Limbs<4> =
        Limbs::from_hex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
    const MINUS_BETA: u64 = 1;
    const XI_0: u64 = 9;
    const TWIST: Twist = Twist::D;
}

impl PrimeCurve for Bn254 {
    const CURVE: Curve = Curve::Bn254;
    const FAMILY: Family = Family::Bn;
    const T: i128 = 4_965_661_367_192_848_881;
    const T_DIGITS: &'static [i8] = &[17, 35];
    const B: u64 = 3;
    const LIBRARY_POWER: bool = true;
    const G1: [&'static str; 2] = [
        "0000000000000000000000000000000000000000000000000000000000000001",
        "0000000000000000000000000000000000000000000000000000000000000002",
    ];
    const G2: [&'static str; 4] = [
        "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed",
        "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2",
        "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa",
        "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b",
    ];

    over_field!(Fp256<Bn254>);
}

vectorize!(Bn254, signed: 10 x 27, ifma: 5,
    "262b253feda94cfe0da01bde280a3ed6f87e5feb898578b55e1f63739d870e95");
