//! Text, coordinates and damaged bytes.

use num_bigint::BigUint;
use pairingd_arithmetic::{AffinePair, Curve, Group};
use pairingd_batch::*;
use pairingd_encoding::{
    Code, Encoding,
    Encoding::{Base64, Hex},
    Options, PointFormat, RawPoint,
};

use crate::fixtures::*;

on_every_curve!(
    coordinates_name_the_same_point,
    whatever_decodes_is_canonical,
    a_card_gets_the_same_coordinates_from_every_form
);

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn encode(encoding: Encoding, bytes: &[u8]) -> String {
    let mut text = b"kept".to_vec();
    encoding.encode_into(bytes, &mut text);
    String::from_utf8(text).unwrap().strip_prefix("kept").unwrap().into()
}

fn plain_base64(bytes: &[u8]) -> String {
    let bit = |i: usize| bytes.get(i / 8).map_or(0, |byte| usize::from(byte >> (7 - i % 8) & 1));
    let digit =
        |at: usize| char::from(ALPHABET[(0..6).fold(0, |sum, i| 2 * sum + bit(6 * at + i))]);
    let digits: String = (0..(8 * bytes.len()).div_ceil(6)).map(digit).collect();
    format!("{digits:=<0$}", digits.len().next_multiple_of(4))
}

#[test]
fn text_round_trips_in_every_style() {
    let mut random = Random(8);
    for length in 0..200 {
        let bytes = random.bytes(length);
        let (digits, padded) = (hex(&bytes), plain_base64(&bytes));
        assert_eq!((encode(Hex, &bytes), encode(Base64, &bytes)), (digits.clone(), padded.clone()));
        let url = padded.replace('+', "-").replace('/', "_").replace('=', "");
        let styles = [
            (Hex, format!("0x{digits}")),
            (Hex, format!(" \t0X{}\r\n", digits.to_uppercase())),
            (Hex, digits),
            (Base64, format!(" {url}\n")),
            (Base64, padded),
        ];
        for (encoding, text) in styles {
            assert_eq!(encoding.decode(text.as_bytes()).as_ref(), Ok(&bytes));
        }
    }
}

#[test]
fn every_character_is_judged_rightly() {
    for c in 0..=255u8 {
        let expected = char::from(c).to_digit(16).map(|digit| vec![digit as u8, 0]);
        let cause = "is not hexadecimal at position 4";
        assert_eq!(Hex.decode(&[b" 0x0", &[c][..], b"00"].concat()), expected.ok_or(cause.into()));
        let standard = match c {
            b'-' => b'+',
            b'_' => b'/',
            c => c,
        };
        let expected =
            ALPHABET.iter().position(|&a| a == standard).map(|digit| vec![0, 0, digit as u8, 0]);
        let cause = "is not base64 at position 3";
        assert_eq!(
            Base64.decode(&[b"AAA", &[c][..], b"AA"].concat()),
            expected.ok_or(cause.into())
        );
    }
}

#[test]
fn impossible_lengths_and_padding_are_refused() {
    assert!(Hex.decode(b"abc").unwrap_err().contains("odd"));
    for text in ["A", "AAAAA", "AA=", "AAA==", "A===", "=", "==", "AAAA====", "AA=A", "AB==", "AAB"]
    {
        assert!(Base64.decode(text.as_bytes()).is_err(), "{text}");
    }
}

fn coordinates_name_the_same_point(curve: Curve) {
    let options = Options::new(curve);
    for group in Group::ALL {
        let affine = |raw| context(options).for_card(&[with_generator(curve, group, raw)]);
        let expected = affine(RawPoint::Bytes(samples::point(curve, group, 9))).unwrap();
        let bytes =
            if group == Group::G1 { &expected[0].g1 } else { &expected[0].g2 }.clone().unwrap();
        let numbers: Vec<_> =
            bytes.chunks(curve.field_bytes()).map(BigUint::from_bytes_be).collect();
        let object = |spell: &dyn Fn(&BigUint) -> String| {
            let (x, y) = numbers.split_at(numbers.len() / 2);
            RawPoint::Coordinates {
                x: x.iter().map(spell).collect(),
                y: y.iter().map(spell).collect(),
            }
        };
        let zeros = "0".repeat(501);
        assert_eq!(affine(object(&|n| format!("{n}"))).unwrap(), expected);
        assert_eq!(affine(object(&|n| format!("{n:#x}"))).unwrap(), expected);
        assert_eq!(affine(object(&|n| format!(" {zeros}{n} "))).unwrap(), expected);
        assert_eq!(affine(object(&|n| format!("0X{zeros}{n:X}"))).unwrap(), expected);
        assert_eq!(affine(object(&|n| format!("{}", n + 2u8))).unwrap_err().code, Code::NotOnCurve);
        let all_ones = format!("0x{}", "ff".repeat(curve.field_bytes()));
        for bad in [
            "",
            "0x",
            "-1",
            "+1",
            "1_0",
            "1e3",
            "ff",
            "é",
            &all_ones,
            &format!("1{zeros}"),
            &format!("0x1{zeros}"),
        ] {
            assert_eq!(
                affine(object(&|_| bad.into())).unwrap_err().code,
                Code::BadEncoding,
                "{bad}"
            );
        }
        let three = vec!["1".to_string(); 3];
        assert!(
            affine(RawPoint::Coordinates { x: three.clone(), y: three })
                .unwrap_err()
                .cause
                .contains("needs")
        );
    }
}

/// No two strings of one form name the same point, and no damage makes a decoder panic.
fn whatever_decodes_is_canonical(curve: Curve) {
    let mut random = Random(10);
    let forms =
        PointFormat::offered(curve).iter().flat_map(|&format| [(format, false), (format, true)]);
    for (format, compressed) in forms {
        for group in Group::ALL {
            let convert = |bytes: &[u8], from| {
                group::convert_point(curve, group, bytes, from, format, compressed)
            };
            for point in [samples::point(curve, group, 10), infinity(curve, group)] {
                let Ok(good) = convert(&point, PointFormat::Standard) else { continue };
                let ends = (0..8).flat_map(|bit| [(0, bit), (good.len() - 1, bit)]);
                let anywhere: Vec<_> =
                    (0..16).map(|_| (random.below(good.len()), random.below(8))).collect();
                for (byte, bit) in ends.chain(anywhere) {
                    let mut damaged = good.clone();
                    damaged[byte] ^= 1 << bit;
                    assert!(convert(&damaged, format).ok().is_none_or(|again| again == damaged));
                }
            }
            for length in 0..320 {
                let noise = random.bytes(length);
                assert!(
                    convert(&noise, format).ok().is_none_or(|_| length <= 2 * curve.field_bytes())
                );
            }
        }
    }
}

fn a_card_gets_the_same_coordinates_from_every_form(curve: Curve) {
    for seed in 1..5 {
        let points = [g1(curve, seed), g2(curve, seed)];
        // An item with a negated pair is never taken straight from its bytes.
        let standard = pair(&points[0], &points[1]);
        let item = [standard.clone(), negated(standard)];
        let expected = context(Options::new(curve)).for_card(&item).unwrap().remove(0);
        for &point_format in PointFormat::offered(curve) {
            for compressed in [false, true] {
                let convert = |group: Group| {
                    let (point, from) = (&points[group as usize], PointFormat::Standard);
                    group::convert_point(curve, group, point, from, point_format, compressed)
                };
                let [Ok(p), Ok(q)] = Group::ALL.map(convert) else { continue };
                let context = context(Options { point_format, ..Options::new(curve) });
                assert_eq!(context.for_card(&[pair(&p, &q)]), Ok(vec![expected.clone()]));
            }
        }
    }
}

#[test]
fn eip_2537_pads_each_coefficient() {
    let (curve, options) = (Curve::Bls12_381, Options::new(Curve::Bls12_381));
    let zcash = [pair(&g1(curve, 11), &g2(curve, 11))];
    let AffinePair { g1, g2 } = context(options).for_card(&zcash).unwrap().remove(0);
    let pad = |bytes: Option<Vec<u8>>| {
        bytes.unwrap().chunks(48).flat_map(|c| [&[0; 16], c].concat()).collect::<Vec<_>>()
    };
    let (mut p, q) = (pad(g1), pad(g2));
    assert_eq!(value(options, &[pair(&p, &q)]), value(options, &zcash));
    assert_eq!(group::validate(curve, Group::G2, &[0; 256]), Ok(false));
    p[64] = 1;
    assert_eq!(refusal(options, Group::G1, RawPoint::Bytes(p)).code, Code::BadEncoding);
}

#[test]
fn curve_names_are_forgiving() {
    for (name, curve) in
        [("BLS12_381", Curve::Bls12_381), ("alt_bn128", Curve::Bn254), ("BN-128", Curve::Bn254)]
    {
        assert_eq!(name.parse(), Ok(curve));
    }
    assert!(Curve::ALL.iter().all(|curve| curve.name().parse() == Ok(*curve)));
    assert!("bn256".parse::<Curve>().unwrap_err().contains("different curves"));
    assert!("p256".parse::<Curve>().unwrap_err().contains("bls12-381, bn254"));
}
