//! The BN curve of Beuchat et al.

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

/// The curve `bn254a`.
#[derive(Clone, Copy)]
pub struct Bn254a;

impl Tower256 for Bn254a {
    const MODULUS: Limbs<4> =
        Limbs::from_hex("2370fb049d410fbe4e761a9886e502417d023f40180000017e80600000000001");
    const MINUS_BETA: u64 = 5;
    const XI_0: u64 = 0;
    const TWIST: Twist = Twist::D;
}

impl PrimeCurve for Bn254a {
    const CURVE: Curve = Curve::Bn254a;
    const FAMILY: Family = Family::Bn;
    const T: i128 = (1 << 62) - (1 << 54) + (1 << 44);
    const B: u64 = 5;
    const LIBRARY_POWER: bool = false;
    const G1: [&'static str; 2] = [
        "0000000000000000000000000000000000000000000000000000000000000001",
        "0d45589b158faaf6ab0e4ad38d998e9982e7ff63964ee1460342a592677cccb0",
    ];
    const G2: [&'static str; 4] = [
        "19b0bea4afe4c330da93cc3533da38a9f430b471c6f8a536e81962ed967909b5",
        "0a1cf585585a61c6e9880b1f2a5c539f7d906fff238fa6341e1de1a2e45c3f72",
        "17abd366ebbd65333e49c711a80a0cf6d24adf1b9b3990eedcc91731384d2627",
        "0ee97d6de9902a27d00e952232a78700863bc9aa9be960c32f5bf9fd0a32d345",
    ];

    over_field!(Fp256<Bn254a>);
}

vectorize!(Bn254a, signed: 10 x 27, ifma: 5,
    "04458b6bb7ef0dda02b9ad613e4409b2d6df24f0c185fa2d78123ca6f77d07da");
