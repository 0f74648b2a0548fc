//! Each usual mistake gets its fix in the message.

use pairingd_arithmetic::{Curve, Curve::*, Group, Group::*};
use pairingd_batch::*;
use pairingd_encoding::{Code, Encoding, Options, PointFormat, RawPoint};

use crate::fixtures::*;

on_every_curve!(the_other_encoding_is_recognised);

fn cause(curve: Curve, group: Group, bytes: Vec<u8>) -> String {
    refusal(Options::new(curve), group, RawPoint::Text(Encoding::Hex, hex(&bytes).into())).cause
}

fn the_other_encoding_is_recognised(curve: Curve) {
    for (actual, declared) in [(Encoding::Hex, Encoding::Base64), (Encoding::Base64, Encoding::Hex)]
    {
        for group in Group::ALL {
            let mut text = Vec::new();
            actual.encode_into(&samples::point(curve, group, 1), &mut text);
            let cause = refusal(Options::new(curve), group, RawPoint::Text(declared, text)).cause;
            assert!(cause.ends_with(&format!("set encoding to {actual}")), "{cause}");
        }
    }
}

#[test]
fn exchanged_points_are_recognised() {
    for curve in [Bls12_381, Bn254, Bn254a, Sm9] {
        assert!(cause(curve, G1, g2(curve, 1)).ends_with("g1 and g2 may be exchanged"));
        assert!(cause(curve, G2, g1(curve, 1)).ends_with("g1 and g2 may be exchanged"));
    }
}

#[test]
fn swapped_halves_are_recognised() {
    for curve in [Bls12_381, Bn254, Bn254a, Sm9] {
        let bytes = g2(curve, 1);
        let parts: Vec<_> = bytes[bytes.len() % 2..].chunks(curve.field_bytes()).collect();
        assert!(
            cause(curve, G2, [1, 0, 3, 2].map(|i| parts[i]).concat())
                .ends_with("wants c1 before c0")
        );
        let [x, y] =
            [[0, 1], [2, 3]].map(|halves| halves.map(|i| format!("0x{}", hex(parts[i]))).into());
        let error = refusal(Options::new(curve), G2, RawPoint::Coordinates { x, y });
        assert!(error.cause.ends_with("wants c0 before c1"));
    }
}

#[test]
fn other_curves_and_formats_are_recognised() {
    assert_eq!(
        cause(Bls12_381, G1, g1(Bn254, 1)),
        "has 64 bytes, but a standard g1 point on bls12-381 has 48, 96 or 128 bytes; \
         that is the length of a point on curve bn254, bn254a or sm9"
    );
    assert!(
        cause(Bn254a, G2, vec![7; 64])
            .ends_with("that is the length of a g1 point, or of a point on curve bn254")
    );
    assert!(cause(Ss163, G2, g2(Ss283, 1)).ends_with("length of a point on curve ss283"));
    for (format, compressed) in
        [(PointFormat::Gnark, true), (PointFormat::Arkworks, true), (PointFormat::Arkworks, false)]
    {
        let point = group::convert_point(
            Bn254,
            G2,
            &g2(Bn254, 1),
            PointFormat::Standard,
            format,
            compressed,
        );
        assert!(cause(Bn254, G2, point.unwrap()).contains(format.name()));
    }
}

#[test]
fn plain_nonsense_gets_no_hint() {
    let error = refusal(Options::new(Bls12_381), G1, RawPoint::Text(Encoding::Hex, b"zz".into()));
    assert_eq!(error.cause, "is not hexadecimal at position 0");
    let error = refusal(Options::new(Bn254), G2, RawPoint::Malformed("is null"));
    assert_eq!((error.code, error.cause.as_str()), (Code::BadEncoding, "is null"));
}

#[test]
fn debugging_output_holds_no_point() {
    let item = pair(&[171; 8], &[171; 8]);
    assert!(!format!("{item:?} {:?}", Answer::Value(vec![171])).contains("171"));
}
