//! How replies are written.

use pairingd_arithmetic::Group::{G1, G2};
use pairingd_encoding::Encoding;
use pairingd_wire::{Protocol, messages};
use prost::Message;
use serde_json::{Value, json};

use crate::fixtures::*;

#[test]
fn a_long_reply_comes_in_segments_that_make_one_document() {
    let pairs = vec![json!({}); 700];
    let body = json!({"curve": "bn254", "g1": [0, 0], "g2": bn254(G2), "pairs": pairs});
    let segments = segments("pairings", Protocol::Json, body.to_string().into()).unwrap();
    assert_eq!(segments.len(), 3);
    let reply: Value = serde_json::from_slice(&segments.concat()).unwrap();
    assert_eq!(reply["results"].as_array().unwrap().len(), 700);
}

#[test]
fn an_item_has_its_answer_and_device_or_only_its_error() {
    let checks = json!([{"pairs": [{}]}, {}, {"pairs": [{}, {"g1": "z"}]}]);
    let body = json!({"curve": "bn254", "g1": bn254(G1), "g2": bn254(G2), "checks": checks});
    let not_hex = "pairs[1].g1 is not hexadecimal at position 0";
    assert_eq!(
        answer("checks", &body).unwrap()["results"],
        json!([
            {"ok": false, "device": "cpu"},
            {"error": {"code": "empty", "message": "has no pairs"}},
            {"error": {"code": "bad_encoding", "message": not_hex}},
        ])
    );
}

#[test]
fn empty_values_are_written_and_text_stays_text() {
    let id = "\"\\\n<é>";
    let entry =
        messages::IndexEntry { g1: Some(vec![255]), tag: Some(vec![]), ..Default::default() };
    let document = messages::Document { id: Some(id.into()), entries: vec![entry] };
    let reply = messages::ListDocumentsResponse { documents: vec![document], ..Default::default() };
    let text = route("index_documents").to_json(&reply.encode_to_vec(), Encoding::Base64).unwrap();
    let documents = json!([{"id": id, "entries": [{"g1": "/w==", "tag": ""}]}]);
    assert_eq!(
        serde_json::from_slice::<Value>(&text).unwrap(),
        json!({"documents": documents, "position": 0, "more": false, "cursor": ""})
    );
    assert_eq!(route("index_delete").to_json(&[], Encoding::Hex).unwrap(), b"{}");
}
