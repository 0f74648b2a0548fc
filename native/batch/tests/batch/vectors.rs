//! Every case in tests/vectors.

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::*;
use pairingd_encoding::{Code, GtFormat, Options, PointFormat, RawPoint};
use serde_json::Value;

use crate::fixtures::*;

on_every_curve!(
    values_in_every_format,
    points_in_every_form,
    cases_are_multiples_of_the_generators,
    invalid_points_get_their_codes,
);

fn vectors(curve: Curve) -> Value {
    let path = format!("{}/../../tests/vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn list(curve: Curve, name: &str) -> Vec<Value> {
    vectors(curve)[name].as_array().unwrap().clone()
}

fn bytes(text: &Value) -> Vec<u8> {
    let digits = text.as_str().unwrap().trim_start_matches("0x");
    unhex(&format!("{}{digits}", &"0"[..digits.len() % 2]))
}

fn values_in_every_format(curve: Curve) {
    let defaults = Options::new(curve);
    for case in list(curve, "cases") {
        let item = [pair(&bytes(&case["g1"]), &bytes(&case["g2"]))];
        let standard = bytes(&case[defaults.pairing.name()]);
        let pairings = curve
            .pairings()
            .iter()
            .map(|&pairing| (Options { pairing, ..defaults }, &case[pairing.name()]));
        let formats = (case["gt_formats"].as_object().into_iter().flatten())
            .map(|(name, value)| (Options { gt_format: name.parse().unwrap(), ..defaults }, value));
        for (options, expected) in pairings.chain(formats) {
            let expected = bytes(expected);
            assert_eq!(hex(&value(options, &item)), hex(&expected), "{options:?}");
            let from_card = context(options).from_card(&standard, Want::Value);
            assert_eq!(from_card, Some(Answer::Value(expected.clone())));
            if options.pairing == defaults.pairing {
                let back =
                    group::convert_gt(curve, &expected, options.gt_format, GtFormat::Standard);
                assert_eq!(back.unwrap(), standard);
            }
        }
    }
    assert_eq!(context(defaults).from_card(&vec![0xff; curve.gt_bytes()], Want::Value), None);
    assert_eq!(context(defaults).from_card(&[], Want::Verdict), None);
}

fn points_in_every_form(curve: Curve) {
    use PointFormat::{Arkworks, Gnark, Standard};
    for case in list(curve, "cases") {
        for group in Group::ALL {
            let standard = bytes(&case[group.name()]);
            let forms = [
                (&case[group.name()], Standard, false),
                (&case[format!("{group}_compressed")], Standard, true),
                (&case["points"]["gnark"][group.name()], Gnark, true),
                (&case["points"]["arkworks"][group.name()], Arkworks, true),
                (&case["points"]["arkworks"][format!("{group}_uncompressed")], Arkworks, false),
            ];
            for (form, format, compressed) in forms.into_iter().filter(|form| !form.0.is_null()) {
                let written =
                    group::convert_point(curve, group, &standard, Standard, format, compressed);
                assert_eq!(written.unwrap(), bytes(form));
                let read =
                    group::convert_point(curve, group, &bytes(form), format, Standard, false);
                assert_eq!(read.unwrap(), standard);
            }
        }
    }
}

fn cases_are_multiples_of_the_generators(curve: Curve) {
    assert_eq!(curve.order(), bytes(&vectors(curve)["order"]));
    for case in list(curve, "cases") {
        for (group, scalar) in [(Group::G1, "a"), (Group::G2, "b")] {
            let multiple = group::multiply(
                curve,
                group,
                &pairingd_encoding::generator(curve, group),
                &bytes(&case[scalar]),
            );
            assert_eq!(multiple.unwrap(), bytes(&case[group.name()]));
        }
    }
}

fn invalid_points_get_their_codes(curve: Curve) {
    let options = Options::new(curve);
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    for entry in list(curve, "invalid") {
        let groups =
            entry["group"].as_str().map_or(Group::ALL.to_vec(), |name| vec![name.parse().unwrap()]);
        for group in groups {
            let point = RawPoint::Bytes(bytes(&entry["point"]));
            let error = refusal(options, group, point.clone());
            assert_eq!(
                (error.code.name(), error.group),
                (entry["code"].as_str().unwrap(), Some(group)),
                "{}",
                entry["why"]
            );
            assert_eq!(
                group::validate(curve, group, &bytes(&entry["point"])).unwrap_err().code,
                error.code
            );

            let shared = |side| (side == group).then_some(&point);
            assert_eq!(
                Context::new(options, shared(Group::G1), shared(Group::G2)).err(),
                Some(error.clone())
            );

            let mut pair = with_generator(curve, group, point);
            let left_to_the_card = error.code == Code::NotInSubgroup && !curve.is_binary();
            let for_card = context(options).for_card(std::slice::from_ref(&pair));
            assert_eq!(for_card.err(), (!left_to_the_card).then(|| error.clone()));

            // Infinity as its partner does not excuse it.
            match group {
                Group::G1 => pair.g2 = Some(RawPoint::Bytes(infinity(curve, Group::G2))),
                Group::G2 => pair.g1 = Some(RawPoint::Bytes(infinity(curve, Group::G1))),
            }
            items.push(vec![pair]);
            errors.push(Err(error));
        }
    }
    // Points of small order meet vertical lines, among good points that share their inversions.
    let good = vec![pair(&g1(curve, 1), &g2(curve, 2))];
    items.extend(vec![good.clone(); 32]);
    errors.extend(vec![Ok(Answer::Value(value(options, &good))); 32]);
    assert_eq!(together(&context(options), &items, Want::Value), errors);
}
