//! blst's hash, for messages that are too few for a vector. Its square roots are quicker than ours.
#![allow(unsafe_code)]

use std::{mem::MaybeUninit, ptr};

use blst::{blst_hash_to_g1, blst_hash_to_g2};

use super::expand::Dst;
use crate::{
    curves::prime::Bls12_381,
    points::{
        affine::{G1, G2, Side},
        jacobian::Jacobian,
        projective::Projective,
    },
};

macro_rules! lone_hash {
    ($name:ident, $side:ident, $hash:ident) => {
        pub fn $name(message: &[u8], dst: &Dst) -> Projective<$side<Bls12_381>> {
            let mut point = MaybeUninit::<[<$side<Bls12_381> as Side>::F; 3]>::uninit();
            let (out, tag) = (point.as_mut_ptr().cast(), dst.tag());
            // SAFETY: each pointer has its slice's length. blst fills three coordinates, which are
            // laid out as ours are.
            let [x, y, z] = unsafe {
                $hash(
                    out,
                    message.as_ptr(),
                    message.len(),
                    tag.as_ptr(),
                    tag.len(),
                    ptr::null(),
                    0,
                );
                point.assume_init()
            };
            Projective::from_jacobian(&Jacobian { x, y, z })
        }
    };
}
lone_hash!(in_g1, G1, blst_hash_to_g1);
lone_hash!(in_g2, G2, blst_hash_to_g2);
