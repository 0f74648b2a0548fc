//! What a request's fields demand of one another, as JSON Schema.

use pairingd_arithmetic::Curve;
use pairingd_encoding::{Encoding, PointFormat};
use serde_json::{Value, json};

use super::patterns;
use crate::choices;
use crate::schema::{Kind, Message};

const CURVE_OPTIONS: [&str; 3] = ["pairing", "point_format", "gt_format"];

/// Each rule lists the cases that are allowed. Tools that generate requests multiply the rules out,
/// and give up if that makes too many, so related demands share a rule.
pub fn of(request: &Message) -> Vec<Value> {
    let mut rules = Vec::new();
    if has(request, "curve") {
        rules.push(curve_cases(request));
    }
    if has(request, "prefix") {
        rules.push(tag_cases(request));
    }
    match request.name {
        "SearchRequest" => rules.push(vec![
            json!({"required": ["g1"], "properties": {"g2": false}}),
            json!({"required": ["g2"], "properties": {"g1": false}}),
        ]),
        "CreateIndexRequest" => rules.push(unbroken_curves()),
        "PointsRequest" => rules.push(written_forms()),
        _ => {}
    }
    rules.into_iter().map(|cases| json!({"anyOf": cases})).collect()
}

/// Each curve has its own options, and messages need BLS12-381 and a `dst`.
fn curve_cases(request: &Message) -> Vec<Value> {
    let curves: &[Curve] = match request.name {
        "VerifyBlsRequest" => &[Curve::Bls12_381],
        "VerifySm9Request" => &[Curve::Sm9],
        "VerifyKzgRequest" | "VerifyGroth16Request" => &[Curve::Bls12_381, Curve::Bn254],
        _ => &Curve::ALL,
    };
    let offers = |curve| CURVE_OPTIONS.map(|field| choices::names(field, Some(curve)));
    let alike = curves.chunk_by(|&a, &b| offers(a) == offers(b));
    let cases = alike.map(|curves| on_curves(request, curves));
    let Some(no_messages) = without_messages(request) else { return cases.collect() };
    let dst = json!({"properties": {"dst": {"type": "string"}}, "required": ["dst"]});
    let hashing = json!({"allOf": [on_curves(request, &[Curve::Bls12_381]), dst]});
    cases.map(|case| json!({"allOf": [case, no_messages]})).chain([hashing]).collect()
}

/// The prefix is in the request's encoding. Where tags are optional, their options need a `hash`.
fn tag_cases(request: &Message) -> Vec<Value> {
    let cases = Encoding::ALL.into_iter().map(|encoding| {
        let mut case = choosing("encoding", &[encoding.name()], encoding == Encoding::Hex);
        case["properties"]["prefix"] = json!({"pattern": patterns::bytes(&[encoding])});
        case
    });
    if !matches!(request.name, "PairRequest" | "ProductRequest") {
        return cases.collect();
    }
    let hash = choosing("hash", &choices::names("hash", None), false);
    let unset = json!({"prefix": {"pattern": patterns::no_bytes()}, "tag_bytes": {"type": "null"}});
    cases.map(|case| json!({"allOf": [case, hash]})).chain([json!({"properties": unset})]).collect()
}

fn has(message: &Message, name: &str) -> bool {
    message.fields.iter().any(|field| field.name == name)
}

/// The field is one of these names or, if it may be, is left out.
fn choosing(field: &str, names: &[&str], or_absent: bool) -> Value {
    let mut case = json!({"properties": {field: {"pattern": patterns::choice(field, names)}}});
    if !or_absent {
        case["properties"][field]["type"] = "string".into();
        case["required"] = json!([field]);
    }
    case
}

/// A request on one of these curves, which offer the same options.
fn on_curves(request: &Message, curves: &[Curve]) -> Value {
    let names: Vec<_> = curves.iter().map(|curve| curve.name()).collect();
    let has_key = has(request, "verification_key");
    let default = if request.name == "VerifySm9Request" { Curve::Sm9 } else { Curve::Bls12_381 };
    let mut case = choosing("curve", &names, has_key || curves == [default]);
    if has_key {
        case["properties"]["verification_key"] = choosing("curve", &names, false);
    }
    for field in CURVE_OPTIONS.into_iter().filter(|field| has(request, field)) {
        let offered = choices::names(field, Some(curves[0]));
        case["properties"][field] = json!({"pattern": patterns::choice(field, &offered)});
    }
    case
}

/// No item has a message to hash. `None` if none could.
fn without_messages(message: &Message) -> Option<Value> {
    if has(message, "g1_message") {
        return Some(json!({"properties": {"g1_message": false, "g2_message": false}}));
    }
    message.fields.iter().find_map(|field| {
        let Kind::Message(item) = field.kind else { return None };
        Some(json!({"properties": {field.name: {"items": without_messages(item)?}}}))
    })
}

/// A new index is on a curve that is not broken, unless the request says otherwise.
fn unbroken_curves() -> Vec<Value> {
    let names: Vec<_> = Curve::ALL.into_iter().filter(|c| !c.broken()).map(Curve::name).collect();
    let allowed = json!({"allow_broken_curve": {"const": true}});
    vec![
        choosing("curve", &names, false),
        json!({"properties": allowed, "required": ["allow_broken_curve"]}),
    ]
}

/// mcl's format has only a compressed form, and the BN curves' standard one has none.
fn written_forms() -> Vec<Value> {
    let others = |format| {
        let others = PointFormat::ALL.into_iter().filter(|&other| other != format);
        others.map(PointFormat::name).collect::<Vec<_>>()
    };
    let mut whole = choosing("point_format", &others(PointFormat::Mcl), true);
    whole["properties"]["compress"] = json!({"enum": [false, null]});
    let curves = Curve::ALL.into_iter().filter(|c| !matches!(c, Curve::Bn254 | Curve::Bn254a));
    let compressed = [
        choosing("point_format", &others(PointFormat::Standard), false),
        choosing("curve", &curves.map(Curve::name).collect::<Vec<_>>(), false),
    ];
    let compress = json!({"compress": {"const": true}});
    vec![whole, json!({"properties": compress, "required": ["compress"], "anyOf": compressed})]
}
