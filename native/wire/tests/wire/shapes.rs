//! What the JSON reader accepts, and how it words a refusal.

use pairingd_arithmetic::{Curve, Group, Group::G2};
use pairingd_batch::{group, samples};
use pairingd_encoding::{Encoding, PointFormat, generator};
use pairingd_wire::{Protocol, Route, messages, openapi};
use prost::Message;
use serde_json::{Value, json};

use crate::fixtures::*;

fn first_result(g1: Value) -> Value {
    let body = json!({"curve": "bn254", "g2": bn254(G2), "pairs": [{"g1": g1}]});
    answer("pairings", &body).unwrap()["results"][0].take()
}

#[test]
fn every_saved_form_is_the_same_point() {
    let expected = first_result(json!({"x": 1, "y": 2}));
    assert!(expected["gt"].is_string());
    let bytes = [[&[0; 31][..], &[1]].concat(), [&[0; 31][..], &[2]].concat()].concat();
    for form in [
        json!([1, 2]),
        json!(["0x01", " 2 ", "0x001"]),
        json!({"z": "1", "y": "2", "x": "1"}),
        json!({"X": 1, "Y": 2}),
        json!({"X": 1, "Y": 2, "Z": 1}),
        json!(bytes),
    ] {
        assert_eq!(first_result(form), expected);
    }
    assert_eq!(first_result(json!(["0", "1", "0"])), first_result(json!([0, 0])));
}

#[test]
fn a_point_of_no_saved_form_fails_alone() {
    for (form, words) in [
        (json!([1, 2, 3]), "z must be 1"),
        (json!([1, 2, [1, 0]]), "needs one number for z"),
        (json!(["no", 2, 0]), "coordinate x"),
        (json!([1, 2, 3, 256]), "integers from 0 to 255"),
        (json!([1]), "is not a string"),
        (json!({"x": 1, "Y": 2}), "is not a string"),
        (json!({"x": {"c0": 1}, "y": 2}), "has a coordinate"),
        (json!([[1, 2, 3], 2]), "has a coordinate"),
        (json!([-1, 2.5]), "has a coordinate"),
        (json!(null), "is null"),
    ] {
        let error = &first_result(form)["error"];
        assert_eq!(error["code"], "bad_encoding");
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[test]
fn a_wrong_shape_is_located() {
    for (checks, message) in [
        (json!({}), "checks must be an array"),
        (json!([{}, "secret"]), "checks[1] must be an object"),
        (json!([{"pairs": [{}, 7]}]), "checks[0].pairs[1] must be an object"),
        (json!([{"pairs": [{"negate": 1}]}]), "checks[0].pairs[0].negate must be true or false"),
        (json!([{"pair": []}]), "checks[0] has an unknown field \"pair\"; it may have pairs"),
    ] {
        let body = json!({"curve": "bn254", "checks": checks});
        assert_eq!(refusal("checks", &body), format!("bad_request: {message}"));
    }
}

#[test]
fn broken_syntax_is_named_before_a_wrong_shape() {
    assert!(refusal("pairings", &r#"{"pairs": 5, "#).starts_with("bad_json"));
    assert!(refusal("pairings", &r#"{"curve": "bn254", "pairs": []} x"#).starts_with("bad_json"));
    assert!(refusal("pairings", &r#"{"pairs": 1e999}"#).starts_with("bad_request"));
}

#[test]
fn a_whole_number_may_have_a_point_or_an_exponent() {
    let timeout = |number: &str| {
        let body = format!(r#"{{"curve": "bn254", "pairs": [], "timeout_ms": {number}}}"#);
        route("pairings").read(Protocol::Json, Vec::from(body), LIMITS).map(|r| r.timeout_ms).ok()
    };
    for number in ["20000", "20000.0", "2e4"] {
        assert_eq!(timeout(number), Some(Some(20000)));
    }
    assert_eq!(timeout("null"), Some(None));
    assert_eq!(["0", "-1", "0.5", "\"5\"", "true"].map(timeout), [None; 5]);
}

#[test]
fn a_prefix_needs_a_hash() {
    let body = json!({"curve": "bn254", "pairs": [], "prefix": "00"});
    assert!(refusal("pairings", &body).contains("hash is missing; choose from sha256"));
}

#[test]
fn fields_come_from_the_path_and_the_query() {
    let read = |query| route("index_documents").to_message(b"", &[("name", "a\"b"), query], LIMITS);
    let message = read(("after", "12")).unwrap();
    let request = messages::ListDocumentsRequest::decode(&message[..]).unwrap();
    assert_eq!((request.name.as_str(), request.after), ("a\"b", 12));
    assert!(read(("after", "-1")).unwrap_err().message.starts_with("after must be a whole number"));
    assert!(read(("afterr", "1")).unwrap_err().message.contains("it may have encoding, after"));
    let in_body = route("index_remove").to_message(br#"{"ids": [], "name": "b"}"#, &[], LIMITS);
    assert!(in_body.unwrap_err().message.contains("unknown field \"name\""));
}

#[test]
fn the_document_has_every_route_and_all_that_it_refers_to() {
    let document = openapi::describe();
    for route in Route::all() {
        assert_eq!(document["operations"].get(route.name).is_some(), route.path.is_some());
    }
    for rest in document.to_string().split("#/components/schemas/").skip(1) {
        assert!(document["schemas"].get(rest.split('"').next().unwrap()).is_some());
    }
}

#[test]
fn an_empty_list_of_keys_does_not_inherit_the_shared_key() {
    let [key, signature] = Group::ALL.map(|g| text(Encoding::Hex, &generator(Curve::Bls12_381, g)));
    let items = json!([
        {"signature": signature, "message": "", "public_keys": []},
        {"signature": signature, "message": "", "public_keys": [], "messages": [], "public_key": key},
    ]);
    let body = json!({"scheme": "pop", "public_key": key, "signatures": items});
    let results = &answer("verify_bls", &body).unwrap()["results"];
    assert_eq!((&results[0]["error"]["code"], &results[1]["ok"]), (&json!("empty"), &json!(false)));
}

#[test]
fn a_point_that_lands_outside_the_subgroup_gets_its_hint() {
    let curve = Curve::Bls12_381;
    let mut outside = 0;
    for seed in 1..40 {
        let (from, to) = (PointFormat::Standard, PointFormat::Mcl);
        let point = samples::point(curve, Group::G1, seed);
        let saved = group::convert_point(curve, Group::G1, &point, from, to, true).unwrap();
        let pair = json!({"g1": text(Encoding::Hex, &saved), "g2": [[0, 0], [0, 0]]});
        let own = answer("pairings", &json!({"curve": "bls12-381", "pairs": [pair]})).unwrap();
        let error = &own["results"][0]["error"];
        outside += usize::from(error["code"] == "not_in_subgroup");
        assert!(error["message"].as_str().unwrap().contains("point_format mcl"), "{error}");
        let shared = json!({"curve": "bls12-381", "pairs": [], "g1": pair["g1"]});
        assert!(refusal("pairings", &shared).contains("point_format mcl"));
    }
    assert!(outside > 0);
}
