//! The point decoders, on every curve and format. The CPU's path and a card's must refuse alike.
#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use libfuzzer_sys::fuzz_target;
use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::{Context, Pair, group};
use pairingd_encoding::{Code, Encoding, Options, PointFormat, RawPoint};

/// Each way of writing each group's generator.
static GENERATORS: LazyLock<Vec<(Options, Group, Vec<u8>)>> = LazyLock::new(|| {
    let mut generators = Vec::new();
    for curve in Curve::ALL {
        for &point_format in PointFormat::offered(curve) {
            let options = Options { point_format, ..Options::new(curve) };
            for (group, compressed) in Group::ALL.into_iter().flat_map(|g| [(g, false), (g, true)])
            {
                let (point, from) =
                    (pairingd_encoding::generator(curve, group), PointFormat::Standard);
                let bytes =
                    group::convert_point(curve, group, &point, from, point_format, compressed);
                generators.extend(bytes.map(|bytes| (options, group, bytes)));
            }
        }
    }
    generators
});

#[derive(Arbitrary, Debug)]
enum Form {
    Bytes(Vec<u8>),
    Text(bool, Vec<u8>),
    Coordinates(Vec<String>, Vec<String>),
    Triple([Vec<String>; 3]),
    /// The generator's bytes, or as many zeros, with some changed: these get past the length check.
    Damaged {
        zeroed: bool,
        changes: Vec<(u16, u8)>,
    },
}

fuzz_target!(|input: (u8, Form)| {
    let (options, group, generator) = &GENERATORS[usize::from(input.0) % GENERATORS.len()];
    let point = Some(match input.1 {
        Form::Bytes(bytes) => RawPoint::Bytes(bytes),
        Form::Text(true, text) => RawPoint::Text(Encoding::Hex, text),
        Form::Text(false, text) => RawPoint::Text(Encoding::Base64, text),
        Form::Coordinates(x, y) => RawPoint::Coordinates { x, y },
        Form::Triple(triple) => RawPoint::Triple(triple.into()),
        Form::Damaged { zeroed, changes } => {
            let mut bytes = if zeroed { vec![0; generator.len()] } else { generator.clone() };
            changes.iter().for_each(|(at, bits)| bytes[usize::from(*at) % generator.len()] ^= bits);
            RawPoint::Bytes(bytes)
        }
    });
    let (g1, g2) = if *group == Group::G1 { (point, None) } else { (None, point) };
    let on_cpu = Context::new(*options, g1.as_ref(), g2.as_ref()).err();

    let partner = || {
        let same = |other: &Options| {
            (other.curve, other.point_format) == (options.curve, options.point_format)
        };
        let found = GENERATORS.iter().find(|other| same(&other.0) && other.1 != *group);
        found.map(|(.., bytes)| RawPoint::Bytes(bytes.clone()))
    };
    let pair = Pair { g1: g1.or_else(partner), g2: g2.or_else(partner), negate: false };
    let on_host = Context::new(*options, None, None).expect("nothing is shared").for_card(&[pair]);
    let left_to_card = |code| code == Code::NotInSubgroup && !options.curve.is_binary();
    assert_eq!(on_host.err(), on_cpu.filter(|error| !left_to_card(error.code)));
});
