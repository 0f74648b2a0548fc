//! Past a limit, a request is refused before it costs much.

use pairingd_arithmetic::Group::G2;
use pairingd_wire::{ErrorCode, Limits, Protocol, Upload, messages};
use prost::Message;
use serde_json::json;

use crate::fixtures::*;

const FOUR_PAIRS: Limits = Limits { max_pairs: 4, ..LIMITS };

#[test]
fn an_upload_stops_at_the_first_pair_too_many() {
    for (name, start, last) in [
        ("pairings", r#"{"g1": {"x": [1, 2]}, "pairs": [{}, {"g1": [{}, "{"]}, {}, {}, "#, "{"),
        ("checks", r#"{"checks": [{"pairs": [{}, {}]}, {}, {"pairs": [{}"#, ", {"),
        ("index_remove", r#"{"ids": ["a", "\"", "[", "d", "#, "\""),
    ] {
        let mut upload = Upload::new(route(name), FOUR_PAIRS);
        start.bytes().try_for_each(|byte| upload.feed(&[byte])).unwrap();
        assert_eq!(upload.feed(last.as_bytes()).unwrap_err().code, ErrorCode::TooLarge);
    }
}

#[test]
fn the_bytes_of_utf_16_are_not_taken_for_brackets() {
    // U+5B22 is a quote and a bracket, byte by byte.
    let text = format!("\u{feff}{}", json!({"curve": "\u{5b22}".repeat(99)}));
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let body: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        let mut upload = Upload::new(route("pairings"), LIMITS);
        body.iter().try_for_each(|&byte| upload.feed(&[byte])).unwrap();
        assert_eq!(upload.take(), body);
    }
}

#[test]
fn lists_that_are_not_pairs_are_bounded_too() {
    let item = messages::BlsSignature { public_keys: vec![vec![]; 1 << 20], ..Default::default() };
    let request = messages::VerifyBlsRequest { signatures: vec![item], ..Default::default() };
    let error = route("verify_bls").check(&request.encode_to_vec(), LIMITS).unwrap_err();
    assert!(error.message.contains("elements in its lists"), "{}", error.message);
}

#[test]
fn a_huge_point_is_refused_by_its_length() {
    // Decoding would have found the fault at the end.
    let huge = "00".repeat(1 << 20) + "zz";
    for point in [json!(huge), json!([huge, 1]), json!(vec![0; 1 << 20])] {
        let body = json!({"curve": "bn254", "g2": bn254(G2), "pairs": [{"g1": point}]});
        let message = route("pairings").to_message(body.to_string().as_bytes(), &[], LIMITS);
        assert!(message.unwrap().len() < 20_000, "it is not even copied");
        let error = &answer("pairings", &body).unwrap()["results"][0]["error"];
        assert_eq!(error["message"], "g1 is over 16 KiB long, far more than any point");
    }
    let request = messages::PairRequest {
        curve: "bn254".into(),
        g1: Some(huge.into()),
        ..Default::default()
    };
    let error = segments("pairings", Protocol::Protobuf, request.encode_to_vec()).unwrap_err();
    assert!(error.message.starts_with("the shared g1 is over 16 KiB"));
}
