//! The hash against blst's, at every length of batch that ends a set of lanes differently.
#![allow(unsafe_code)]

use std::ptr;

use blst::*;

use super::{Dst, HashToCurve, isogeny::small, sswu::Suite};
use crate::{
    curves::prime::Bls12_381,
    field::Field,
    pairing::Point,
    points::affine::{Affine, G1, G2},
    tower::Fp2,
};

macro_rules! agrees_with_blst {
    ($test:ident, $side:ident, $hash:ident, $to_affine:ident) => {
        #[test]
        fn $test() {
            type P = Affine<$side<Bls12_381>>;
            for count in 0..=17 {
                // From the ninth batch on, the tag is too long to use as it is.
                let tag = vec![count as u8; 31 * count + 7];
                let dst = Dst::new(&tag).unwrap();
                let messages: Vec<Vec<u8>> = (0..count).map(|i| vec![i as u8; 13 * i]).collect();
                let messages: Vec<&[u8]> = messages.iter().map(Vec::as_slice).collect();
                let theirs = messages.iter().map(|message| {
                    let (mut hash, mut point) = (Default::default(), P::generator());
                    // SAFETY: each pointer has its slice's length, and `P` is laid out as blst's.
                    unsafe {
                        let (text, length) = (message.as_ptr(), message.len());
                        $hash(&raw mut hash, text, length, tag.as_ptr(), tag.len(), ptr::null(), 0);
                        $to_affine((&raw mut point).cast(), &raw const hash);
                    }
                    point.coordinates()
                });
                let uncleared: Vec<P> =
                    P::hash_with_cofactor(&messages, &dst).into_iter().flatten().collect();
                for ours in [P::hash(&messages, &dst), P::clear_cofactor(&uncleared)] {
                    assert!(
                        ours.iter().map(|point| point.unwrap().coordinates()).eq(theirs.clone())
                    );
                }
            }
        }
    };
}
agrees_with_blst!(hashes_to_g1_agree_with_blst, G1, blst_hash_to_g1, blst_p1_to_affine);
agrees_with_blst!(hashes_to_g2_agree_with_blst, G2, blst_hash_to_g2, blst_p2_to_affine);

/// No hash reaches these, where a coefficient of the ratio or of its root is zero.
#[test]
fn ratios_on_the_axes_have_their_roots() {
    type S = G2<Bls12_381>;
    let constants = S::constants();
    for (c0, c1) in (-3..=3).flat_map(|c0| (-3..=3).map(move |c1| (c0, c1))) {
        let u = Fp2 { c0: small(c0), c1: small(c1) };
        for v in [Fp2::ONE, constants.z] {
            let (is_square, root) = S::sqrt_ratio(&u, &v, constants);
            let expected = if is_square.reveal() { u } else { u * constants.z };
            assert!((root.square() * v).equals(&expected).reveal(), "{c0}, {c1}");
        }
    }
}
