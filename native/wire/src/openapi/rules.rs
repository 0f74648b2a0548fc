//! What a request's fields demand of one another, as JSON Schema.

use pairingd_arithmetic::Curve;
use pairingd_encoding::{Encoding, PointFormat};
use serde_json::{Map, Value, json};

use super::patterns;
use crate::choices;
use crate::schema::{Kind, Message};

pub fn of(request: &Message) -> Vec<Value> {
    let has = |name| request.fields.iter().any(|field| field.name == name);
    let mut rules = Vec::new();
    let curves: &[Curve] = match request.name {
        "VerifyBlsRequest" => &[Curve::Bls12_381],
        "VerifyKzgRequest" | "VerifyGroth16Request" => &[Curve::Bls12_381, Curve::Bn254],
        _ if has("curve") => &Curve::ALL,
        _ => &[],
    };
    if (1..Curve::ALL.len()).contains(&curves.len()) {
        rules.push(json!({"properties": {"curve": among("curve", &names(curves))}}));
    }
    for &curve in curves {
        let mut offered = Map::new();
        for field in ["pairing", "point_format", "gt_format"].into_iter().filter(|&f| has(f)) {
            offered.insert(field.into(), among(field, &choices::names(field, Some(curve))));
        }
        let on_curve = json!({"properties": {"curve": among("curve", &[curve.name()])}});
        let mut condition = if curve == Curve::Bls12_381 { on_curve.clone() } else { is_on(curve) };
        if has("verification_key") {
            condition = json!({"properties": {"verification_key": is_on(curve)}});
            offered.insert("curve".into(), on_curve["properties"]["curve"].clone());
        }
        rules.push(json!({"if": condition, "then": {"properties": offered}}));
    }
    if has("prefix") {
        let prefix =
            |encoding| json!({"properties": {"prefix": {"pattern": patterns::bytes(&[encoding])}}});
        let (base64, hex) = (prefix(Encoding::Base64), prefix(Encoding::Hex));
        rules.push(json!({"if": chooses("encoding", &["base64"]), "then": base64, "else": hex}));
    }
    match request.name {
        "PairRequest" | "ProductRequest" => rules.push(json!({
            "if": chooses("hash", &choices::names("hash", None)),
            "else": {"properties": {
                "prefix": {"pattern": patterns::no_bytes()},
                "tag_bytes": {"type": "null"},
            }},
        })),
        "SearchRequest" => {
            rules.push(json!({"oneOf": [{"required": ["g1"]}, {"required": ["g2"]}]}))
        }
        "PointsRequest" => rules.extend(written_forms()),
        _ => {}
    }
    rules.extend(has_message(request).map(|condition| {
        let mut needs = is_on(Curve::Bls12_381);
        needs["properties"]["dst"] = json!({"type": "string"});
        needs["required"] = json!(["dst"]);
        json!({"if": condition, "then": needs})
    }));
    rules
}

fn names(curves: &[Curve]) -> Vec<&'static str> {
    curves.iter().map(|curve| curve.name()).collect()
}

/// The field is one of these names, if it is a string.
fn among(field: &str, names: &[&str]) -> Value {
    json!({"pattern": patterns::choice(field, names)})
}

/// The field is there, and is one of these names.
fn chooses(field: &str, names: &[&str]) -> Value {
    let name = json!({"type": "string", "pattern": patterns::choice(field, names)});
    json!({"properties": {field: name}, "required": [field]})
}

fn is_on(curve: Curve) -> Value {
    chooses("curve", &[curve.name()])
}

/// Some item has a message to hash, if its items can.
fn has_message(message: &Message) -> Option<Value> {
    if message.fields.iter().any(|field| field.name == "g1_message") {
        return Some(
            json!({"anyOf": [{"required": ["g1_message"]}, {"required": ["g2_message"]}]}),
        );
    }
    message.fields.iter().find_map(|field| {
        let Kind::Message(item) = field.kind else { return None };
        let list = json!({"contains": has_message(item)?});
        Some(json!({"properties": {field.name: list}, "required": [field.name]}))
    })
}

/// mcl's format has only a compressed form, and EIP-197 has none.
fn written_forms() -> [Value; 2] {
    let compress = json!({"properties": {"compress": {"const": true}}, "required": ["compress"]});
    let standard = among("point_format", &[PointFormat::Standard.name()]);
    let mut eip_197 = chooses("curve", &names(&[Curve::Bn254, Curve::Bn254a]));
    eip_197["properties"]["point_format"] = standard;
    [
        json!({"if": chooses("point_format", &[PointFormat::Mcl.name()]), "then": compress}),
        json!({"if": eip_197, "then": {"not": compress}}),
    ]
}
