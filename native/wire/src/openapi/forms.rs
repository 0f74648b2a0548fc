//! The schemas of the values that are not messages: points, numbers and Groth16's files.

use pairingd_encoding::Encoding;
use serde_json::{Map, Value, json};

use super::patterns;

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

/// A field in a path, which is an index's name.
pub fn name() -> Value {
    json!({"type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$"})
}

/// Lets a plain type be `null` too. A `null` in place of any other fails its item.
pub fn nullable(mut schema: Value) -> Value {
    if let Some(kind) = schema.get_mut("type").filter(|kind| kind.is_string() && *kind != "array") {
        *kind = json!([kind, "null"]);
    }
    schema
}

/// A string that fits `pattern`, or one of `others`.
///
/// Client generators make a class of an `anyOf` at the top of a schema, and some of those classes
/// drop strings. They pass over conditions, and send the caller's value as it is.
fn string_or(description: &str, pattern: String, others: Vec<Value>) -> Value {
    json!({
        "description": description,
        "if": {"type": "string"},
        "then": {"pattern": pattern},
        "else": {"anyOf": others},
    })
}

fn tuple(of: &str, fewest: usize, most: usize) -> Value {
    json!({"type": "array", "items": reference(of), "minItems": fewest, "maxItems": most})
}

/// An object of these fields, of which the first two must be there.
fn record(of: &str, names: &[&str]) -> Value {
    let properties: Map<_, _> = names.iter().map(|&name| (name.into(), reference(of))).collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": names[..2],
        "additionalProperties": false,
    })
}

pub fn schemas() -> Map<String, Value> {
    let integer = json!({"type": "integer", "minimum": 0});
    let number = string_or(
        "An integer, or a string of decimal digits, or of hexadecimal ones after `0x`.",
        patterns::number(),
        vec![integer.clone()],
    );
    let halves = [["c0", "c1"], ["A0", "A1"]].map(|names| record("Number", &names));
    let coordinate = string_or(
        "A number or, in G2 of a prime curve, `[c0, c1]`, `{c0, c1}` or `{A0, A1}`.",
        patterns::number(),
        [&[integer, tuple("Number", 2, 2)][..], &halves].concat(),
    );
    let byte = json!({"type": "integer", "minimum": 0, "maximum": 255});
    let point = string_or(
        "The point's bytes, as a string in `encoding` or as a list of integers. Or its \
         coordinates, as `[x, y]`, `{x, y}` or `{X, Y}`, with or without a z that is 1, or 0 at \
         infinity.",
        patterns::bytes(&Encoding::ALL),
        vec![
            tuple("Coordinate", 2, 3),
            record("Coordinate", &["x", "y", "z"]),
            record("Coordinate", &["X", "Y", "Z"]),
            json!({"type": "array", "items": byte, "minItems": 4}),
        ],
    );
    let schemas = [
        ("Number", number),
        ("Coordinate", coordinate),
        ("Point", point),
        ("SnarkjsKey", groth16_key()),
        ("SnarkjsProof", groth16_proof()),
    ];
    schemas.into_iter().map(|(name, schema)| (name.into(), schema)).collect()
}

/// An object that has all these points.
fn with_points(names: &[&str]) -> Value {
    let properties: Map<_, _> =
        names.iter().map(|&name| (name.into(), reference("Point"))).collect();
    json!({"type": "object", "properties": properties, "required": names})
}

fn with_point_list(mut object: Value, name: &str) -> Value {
    object["properties"][name] =
        json!({"type": "array", "items": reference("Point"), "minItems": 1});
    object["required"].as_array_mut().expect("a list").push(name.into());
    object
}

/// Either of two files. The rules are under a condition, so that a generated client takes the file
/// as it was parsed.
fn snarkjs_or_gnark(description: &str, mut snarkjs: Value, gnark: Value) -> Value {
    let curves = patterns::choice("curve", &["bn254", "bls12-381"]);
    snarkjs["properties"]["protocol"] = json!({"const": "groth16"});
    snarkjs["properties"]["curve"] = json!({"type": "string", "pattern": curves});
    let telling = snarkjs["required"][0].clone();
    json!({"description": description, "if": {"required": [telling]}, "then": snarkjs, "else": gnark})
}

fn groth16_key() -> Value {
    let points = with_points(&["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2"]);
    let mut snarkjs = with_point_list(points, "IC");
    snarkjs["properties"]["nPublic"] = json!({"type": "integer", "minimum": 0});
    let g1 = with_point_list(with_points(&["Alpha"]), "K");
    let g2 = with_points(&["Beta", "Gamma", "Delta"]);
    let gnark = json!({"properties": {"G1": g1, "G2": g2}, "required": ["G1", "G2"]});
    let description = "A verification key as snarkjs or gnark saves it. Other fields are ignored.";
    let mut key = snarkjs_or_gnark(description, snarkjs, gnark);
    key["type"] = "object".into();
    key["additionalProperties"] = true.into();
    key
}

fn groth16_proof() -> Value {
    let [snarkjs, gnark] = [["pi_a", "pi_b", "pi_c"], ["Ar", "Bs", "Krs"]].map(|n| with_points(&n));
    let named = snarkjs_or_gnark("Other fields are ignored.", snarkjs, gnark);
    string_or(
        "A proof as snarkjs or gnark saves it. On BN254, also Solidity's eight numbers, or their \
         256 bytes.",
        patterns::bytes(&Encoding::ALL),
        vec![named, json!({"type": "array", "minItems": 3, "maxItems": 256})],
    )
}
