//! BLS12-381: its constants, and the subgroup checks that blst has for it.
#![allow(unsafe_code)]

use std::{ptr, sync::LazyLock};

use blst::*;

use super::{
    Family, PrimeCurve,
    blst_tower::Fp,
    constants::Constants,
    point::{Affine, G1, G2},
};
use crate::{Curve, secret::Mask};

/// The curve `bls12-381`.
#[derive(Clone, Copy)]
pub struct Bls12_381;

impl PrimeCurve for Bls12_381 {
    const CURVE: Curve = Curve::Bls12_381;
    const FAMILY: Family = Family::Bls12;
    const T: u64 = 0xd201_0000_0001_0000;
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
    type Fp = Fp;

    fn constants() -> &'static Constants<Self> {
        static CONSTANTS: LazyLock<Constants<Bls12_381>> = LazyLock::new(Constants::derive);
        &CONSTANTS
    }

    fn in_g1(points: &[Affine<G1<Self>>]) -> Vec<Mask> {
        #[cfg(target_arch = "x86_64")]
        if let Some(verdicts) = super::lanes::in_g1(points) {
            return verdicts;
        }
        // SAFETY: the point is laid out as a `blst_p1_affine`, and is only read.
        let in_g1 =
            |point: &Affine<G1<Self>>| unsafe { blst_p1_affine_in_g1(ptr::from_ref(point).cast()) };
        points.iter().map(|point| Mask::from_bit(in_g1(point).into())).collect()
    }

    fn in_g2(point: &Affine<G2<Self>>) -> Mask {
        // SAFETY: the point is laid out as a `blst_p2_affine`, and is only read.
        Mask::from_bit(unsafe { blst_p2_affine_in_g2(ptr::from_ref(point).cast()) }.into())
    }
}
