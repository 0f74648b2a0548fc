//! BLS12-381: its constants, and the check of G1 that blst has for it.
#![allow(unsafe_code)]

use blst::*;

use crate::{
    Curve,
    curves::{
        family::Family,
        prime_curve::{PrimeCurve, over_field},
    },
    kernels::dispatch::vectorize,
    secret::Mask,
    tower::over_blst::Fp381,
};

/// The curve `bls12-381`.
#[derive(Clone, Copy)]
pub struct Bls12_381;

impl PrimeCurve for Bls12_381 {
    const CURVE: Curve = Curve::Bls12_381;
    const FAMILY: Family = Family::Bls12;
    const T: i128 = -0xd201_0000_0001_0000;
    const T_DIGITS: &'static [i8] = &[15, 105];
    const B: u64 = 4;
    const LIBRARY_POWER: bool = true;
    const G1: [&'static str; 2] = [
        "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
        "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
    ];
    const G2: [&'static str; 4] = [
        "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
        "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
        "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
        "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
    ];

    over_field!(Fp381);

    fn in_g1(point: &[Fp381; 2]) -> Option<Mask> {
        // SAFETY: the coordinates are laid out as a `blst_p1_affine`, and are only read.
        Some(Mask::from_bit(unsafe { blst_p1_affine_in_g1(point.as_ptr().cast()) }.into()))
    }
}

vectorize!(Bls12_381, signed: 14 x 28, ifma: 8,
    "1250ebd871fc0a92a7b2d83168d0d727272d441befa15c503dd8e90ce98db3e7b6d194f60839c508a84305aaca1789b6");
