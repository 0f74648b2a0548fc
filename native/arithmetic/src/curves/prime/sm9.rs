//! The curve of SM9 (GM/T 0044.5-2016), whose R-ate pairing is the textbook optimal ate pairing.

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

/// The curve `sm9`.
#[derive(Clone, Copy)]
pub struct Sm9;

impl Tower256 for Sm9 {
    const MODULUS: Limbs<4> =
        Limbs::from_hex("b640000002a3a6f1d603ab4ff58ec74521f2934b1a7aeedbe56f9b27e351457d");
    const MINUS_BETA: u64 = 2;
    const XI_0: u64 = 0;
    const TWIST: Twist = Twist::M;
}

impl PrimeCurve for Sm9 {
    const CURVE: Curve = Curve::Sm9;
    const FAMILY: Family = Family::Bn;
    const T: i128 = 0x6000_0000_0058_f98a;
    const T_DIGITS: &'static [i8] = &[3, 7];
    const B: u64 = 5;
    const LIBRARY_POWER: bool = false;
    const G1: [&'static str; 2] = [
        "93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd",
        "21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616",
    ];
    const G2: [&'static str; 4] = [
        "3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b",
        "85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141",
        "a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7",
        "17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96",
    ];

    over_field!(Fp256<Sm9>);
}

vectorize!(Sm9, signed: 10 x 27, ifma: 5,
    "36a699de7c136f78eee2dbac4ca9727bff0cee02ee920f5822e65ea170aa9669");
