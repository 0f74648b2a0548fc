//! Random requests, from fixed seeds.

use fastrand::Rng;
use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::samples;
use pairingd_encoding::Encoding;
use pairingd_wire::{ErrorCode, Limits, Protocol, Route, Upload, messages};
use prost::Message;
use serde_json::{Value, json};

use crate::fixtures::*;

/// A request for products, as JSON and as the gRPC message, with its count of pairs.
fn products(rng: &mut Rng, encoding: Encoding) -> (Value, messages::ProductRequest, usize) {
    let mut point = |group, json: &mut Value| {
        let bytes = match rng.u8(..10) {
            0 => return None,
            1 => vec![7; rng.usize(..5)],
            seed => samples::point(Curve::Bn254, group, seed.into()),
        };
        json[group.name()] = text(encoding, &bytes).into();
        Some(bytes)
    };
    let (mut lists, mut products, mut pairs) = (Vec::new(), Vec::new(), 0);
    for length in [2, 0, 1, 3] {
        let (mut list, mut factors) = (Vec::new(), messages::Factors::default());
        for place in 0..length {
            let negate = place == 1;
            let mut factor = json!({"negate": negate});
            let [g1, g2] = Group::ALL.map(|group| point(group, &mut factor));
            factors.pairs.push(messages::Factor { g1, g2, negate, ..Default::default() });
            list.push(factor);
        }
        lists.push(json!({"pairs": list}));
        products.push(factors);
        pairs += length.max(1);
    }
    let body = json!({"curve": "bn254", "encoding": encoding.name(), "products": lists});
    (
        body,
        messages::ProductRequest { curve: "bn254".into(), products, ..Default::default() },
        pairs,
    )
}

#[test]
fn the_two_protocols_give_the_same_reply() {
    let mut rng = Rng::with_seed(1);
    for encoding in Encoding::ALL.repeat(8) {
        let (body, message, _) = products(&mut rng, encoding);
        let reply = segments("products", Protocol::Protobuf, message.encode_to_vec()).unwrap();
        let as_json = route("products").to_json(&reply.concat(), encoding).unwrap();
        let as_json: Value = serde_json::from_slice(&as_json).unwrap();
        assert_eq!(as_json, answer("products", &body).unwrap());
        assert_eq!(messages::ValueResponse::decode(&reply[0][..]).unwrap().results.len(), 4);
    }
}

#[test]
fn the_scanner_and_both_readers_count_the_same_pairs() {
    let mut rng = Rng::with_seed(2);
    let (body, message, pairs) = products(&mut rng, Encoding::Hex);
    let (route, body) = (route("products"), format!("{body:#}"));
    for max_pairs in 1..pairs + 2 {
        let limits = Limits { max_pairs, ..LIMITS };
        let mut upload = Upload::new(route, limits);
        let verdicts = [
            body.as_bytes().chunks(rng.usize(1..50)).try_for_each(|part| upload.feed(part)).is_ok(),
            route.to_message(body.as_bytes(), &[], limits).is_ok(),
            route.check(&message.encode_to_vec(), limits).is_ok(),
        ];
        assert_eq!(verdicts, [max_pairs >= pairs; 3]);
    }
}

#[test]
fn damage_never_panics_and_no_error_quotes_a_point() {
    let mut rng = Rng::with_seed(3);
    let (body, message, _) = products(&mut rng, Encoding::Hex);
    let bodies = [
        (Protocol::Json, body.to_string().into_bytes()),
        (Protocol::Protobuf, message.encode_to_vec()),
    ];
    let mut refusals = 0;
    for round in 0..4000 {
        let (protocol, mut body) = bodies[round % 2].clone();
        for _ in 0..rng.usize(1..4) {
            let (at, other) = (rng.usize(..body.len()), rng.usize(..body.len()));
            match rng.u8(..3) {
                0 => body[at] = *rng.choice(b"\"\\{}[],:0 \x00\x52\xff").unwrap(),
                1 => drop(body.drain(at..(at + 12).min(body.len()))),
                _ => body.swap(at, other),
            }
        }
        let route =
            if round % 8 < 6 { route("products") } else { rng.choice(Route::all()).unwrap() };
        let Err(error) = route.read(protocol, body.clone(), LIMITS) else { continue };
        refusals += 1;
        let runs = error.message.split(|c: char| !c.is_ascii_hexdigit());
        assert!(runs.map(str::len).max() <= Some(20), "{}", error.message);
        if protocol == Protocol::Json && route.computes() && error.code == ErrorCode::BadJson {
            assert!(serde_json::from_slice::<Value>(&body).is_err());
        }
    }
    assert!((1000..4000).contains(&refusals));
}
