//! Groth16's keys, proofs and public inputs, as snarkjs, rapidsnark, gnark and Solidity have them.
//! Fields that verifying does not need are ignored.

use pairingd_arithmetic::{Curve, Group, with_point};
use pairingd_batch::verify::{Groth16Item, Groth16Key, MAX_PUBLIC_INPUTS};
use pairingd_encoding::{Encoding, Options, PointFormat, RawPoint, RawScalar, read};

use super::leaves;
use super::value::Value;
use crate::error::quoted;

const KEY: &str = "verification_key";
const PROOF: &str = "proof";
const CURVES: [Curve; 2] = [Curve::Bn254, Curve::Bls12_381];

const SNARKJS_KEY: [&str; 5] = ["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2", "IC"];
const GNARK_KEY: [&str; 5] = ["G1.Alpha", "G2.Beta", "G2.Gamma", "G2.Delta", "G1.K"];
const SNARKJS_PROOF: [&str; 3] = ["proof.pi_a", "proof.pi_b", "proof.pi_c"];
const GNARK_PROOF: [&str; 3] = ["proof.Ar", "proof.Bs", "proof.Krs"];
const SOLIDITY_PROOF: [&str; 3] = ["proof's A", "proof's B", "proof's C"];

/// The bytes in each of Solidity's eight numbers.
const WORD: usize = 32;

/// The curve that the key names, if it does, and its points; or a sentence that says what is wrong.
pub fn key(text: &str, encoding: Encoding) -> Result<(Option<Curve>, Groth16Key), String> {
    #[rustfmt::skip]
    let [protocol, curve, n_public, g1, g2, commitment_keys, committed, snarkjs @ ..] =
        fields(KEY, parse(KEY, text)?, [
            "protocol", "curve", "nPublic", "G1", "G2", "CommitmentKeys",
            "PublicAndCommitmentCommitted", "vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2", "IC",
        ])?;
    check_protocol(KEY, protocol)?;
    [commitment_keys, committed].into_iter().try_for_each(|list| check_no_commitment(KEY, list))?;
    let (names, [alpha, beta, gamma, delta, ic]) = match (snarkjs[0], g1.zip(g2)) {
        (Some(_), Some(_)) => return Err(format!("{KEY} has both snarkjs's and gnark's fields")),
        (None, Some((g1, g2))) => {
            let [alpha, k] = fields("verification_key.G1", g1, ["Alpha", "K"])?;
            let [beta, gamma, delta] =
                fields("verification_key.G2", g2, ["Beta", "Gamma", "Delta"])?;
            (GNARK_KEY, [alpha, beta, gamma, delta, k])
        }
        (_, None) => (SNARKJS_KEY, snarkjs),
    };
    let point = |at: usize, value: Option<Value<'_>>| {
        let point = value.map(|value| leaves::point(value, encoding));
        point.ok_or_else(|| format!("{KEY} has no {}", names[at]))
    };
    let (alpha_1, beta_2) = (point(0, alpha)?, point(1, beta)?);
    let (gamma_2, delta_2) = (point(2, gamma)?, point(3, delta)?);
    let ic = ic.and_then(|list| list.elements(MAX_PUBLIC_INPUTS + 1));
    let ic = ic.ok_or(format!("{KEY} has no list of points under {}", names[4]))?;
    if ic.len() > MAX_PUBLIC_INPUTS + 1 {
        return Err(format!("{KEY} has more than {MAX_PUBLIC_INPUTS} public inputs"));
    }
    if let Some((stated, found)) = n_public.zip(ic.len().checked_sub(1)) {
        let stated = stated.whole_number().ok_or(format!("{KEY}.nPublic is no whole number"))?;
        if stated != found as u64 {
            return Err(format!(
                "{KEY} has an nPublic of {stated}, but its IC has points for {found}"
            ));
        }
    }
    let ic = ic.into_iter().map(|value| leaves::point(value, encoding)).collect();
    let curve = curve.map(|value| read_curve(KEY, value)).transpose()?;
    Ok((curve, Groth16Key { alpha_1, beta_2, gamma_2, delta_2, ic, names }))
}

/// The curve that a key's α is on, since gnark names none.
pub fn curve_of(key: &Groth16Key, point_format: &str) -> Option<Curve> {
    CURVES.into_iter().find(|&curve| {
        crate::choices::options(curve, "", point_format, "").is_ok_and(|options| {
            with_point!(curve, Group::G1, P => read::point::<P>(&key.alpha_1, Group::G1, options).is_ok())
        })
    })
}

/// A proof for a key that takes `inputs` public inputs.
pub fn proof(
    proof: &str,
    public: &str,
    (options, inputs): (Options, usize),
    encoding: Encoding,
) -> Result<Groth16Item, String> {
    let proof = parse(PROOF, proof)?;
    let (names, [a, b, c]) = match proof.0.starts_with('{') {
        true => named_points(proof, options.curve, encoding)?,
        false => (SOLIDITY_PROOF, solidity_points(proof, options, encoding)?),
    };
    Ok(Groth16Item { a, b, c, names, public: public_inputs(public, inputs)? })
}

fn named_points(
    proof: Value<'_>,
    curve: Curve,
    encoding: Encoding,
) -> Result<([&'static str; 3], [RawPoint; 3]), String> {
    #[rustfmt::skip]
    let [protocol, own_curve, commitments, pi_a, pi_b, pi_c, ar, bs, krs] = fields(PROOF, proof, [
        "protocol", "curve", "Commitments", "pi_a", "pi_b", "pi_c", "Ar", "Bs", "Krs",
    ])?;
    check_protocol(PROOF, protocol)?;
    check_no_commitment(PROOF, commitments)?;
    if let Some(own) = own_curve.map(|value| read_curve(PROOF, value)).transpose()?
        && own != curve
    {
        return Err(format!("{PROOF} is on {own}, but the key is on {curve}"));
    }
    let (names, values) = match (pi_a, ar) {
        (Some(_), Some(_)) => return Err(format!("{PROOF} has both snarkjs's and gnark's fields")),
        (None, Some(_)) => (GNARK_PROOF, [ar, bs, krs]),
        (_, None) => (SNARKJS_PROOF, [pi_a, pi_b, pi_c]),
    };
    let point = |at: usize| {
        let point = values[at].map(|value| leaves::point(value, encoding));
        point.ok_or_else(|| names[at].replace('.', " has no "))
    };
    Ok((names, [point(0)?, point(1)?, point(2)?]))
}

/// Eight numbers in EIP-197's order, flat or nested as a contract's arguments, or their bytes.
fn solidity_points(
    proof: Value<'_>,
    options: Options,
    encoding: Encoding,
) -> Result<[RawPoint; 3], String> {
    const FORMS: &str = "an object as snarkjs or gnark saves it, or Solidity's eight numbers or \
                         their 256 bytes";
    let bytes = match (flattened(proof, 3), leaves::point(proof, encoding)) {
        (words, _) if words.len() == 8 => {
            let word = |(at, word)| {
                let number = read::scalar(&leaves::scalar(word), WORD);
                number.map_err(|_| format!("{PROOF}'s number {at} is no integer of 256 bits"))
            };
            words.into_iter().enumerate().map(word).collect::<Result<Vec<_>, _>>()?.concat()
        }
        (_, RawPoint::Text(_, text)) => {
            encoding.decode(&text).map_err(|cause| format!("{PROOF} {cause}"))?
        }
        (_, RawPoint::Bytes(bytes)) => bytes,
        _ => return Err(format!("{PROOF} is not {FORMS}")),
    };
    if bytes.len() != 8 * WORD {
        return Err(format!("{PROOF} has {} bytes, but must be {FORMS}", bytes.len()));
    }
    if options.curve != Curve::Bn254 {
        return Err(format!(
            "{PROOF} is in Solidity's form, on bn254, but the key is on {}",
            options.curve
        ));
    }
    // Coordinates mean the same in any `point_format`, but the hints for bytes suit this order.
    let point = |bytes: &[u8]| {
        if options.point_format == PointFormat::Standard {
            return RawPoint::Bytes(bytes.to_vec());
        }
        let ascending = |half: &[u8]| half.rchunks(WORD).map(hex_number).collect();
        let (x, y) = bytes.split_at(bytes.len() / 2);
        RawPoint::Coordinates { x: ascending(x), y: ascending(y) }
    };
    Ok([0..2, 2..6, 6..8].map(|words| point(&bytes[words.start * WORD..words.end * WORD])))
}

/// What lists hold, to this depth. Each list is cut after its ninth element.
fn flattened(value: Value<'_>, depth: usize) -> Vec<Value<'_>> {
    match (depth > 0).then(|| value.elements(8)).flatten() {
        Some(elements) => {
            elements.into_iter().flat_map(|each| flattened(each, depth - 1)).collect()
        }
        None => vec![value],
    }
}

fn hex_number(bytes: &[u8]) -> String {
    let mut text = b"0x".to_vec();
    Encoding::Hex.encode_into(bytes, &mut text);
    String::from_utf8_lossy(&text).into()
}

fn public_inputs(text: &str, inputs: usize) -> Result<Vec<RawScalar>, String> {
    // rapidsnark writes `null` for none, which arrives over REST as a field that was left out.
    let public =
        if text.is_empty() && inputs == 0 { Value("null") } else { parse("public", text)? };
    match public.elements(inputs) {
        Some(list) if list.len() > inputs => {
            Err(format!("public has too many inputs: the key takes {inputs}"))
        }
        Some(list) => Ok(list.into_iter().map(leaves::scalar).collect()),
        None if public.is_null() => Ok(Vec::new()),
        // The key has no names, so a sender could swap two inputs just by reordering the object.
        None if public.0.starts_with('{') => {
            Err("public is an object; list its values in the order of the circuit's fields".into())
        }
        None => Err("public is not a list".into()),
    }
}

/// rapidsnark saves its whole buffer, with the NUL bytes that follow the text.
fn parse<'a>(name: &str, text: &'a str) -> Result<Value<'a>, String> {
    if text.is_empty() {
        return Err(format!("{name} is missing"));
    }
    let text = text.trim_end_matches(['\0', ' ', '\r', '\n']);
    Value::parse(text).map_err(|error| format!("{name} is not JSON: {error}"))
}

fn fields<'a, const N: usize>(
    name: &str,
    value: Value<'a>,
    names: [&str; N],
) -> Result<[Option<Value<'a>>; N], String> {
    let wrong =
        || format!("{name} is not an object as snarkjs or gnark saves it, with each field once");
    value.some_fields(names).ok_or_else(wrong)
}

fn check_protocol(name: &str, protocol: Option<Value<'_>>) -> Result<(), String> {
    match protocol.map(|value| value.string().unwrap_or_default()) {
        Some(other) if other != "groth16" => {
            Err(format!("{name} is for the protocol {}, not groth16", quoted(&other)))
        }
        _ => Ok(()),
    }
}

/// With gnark's commitments, one input must be a hash of the proof. Ignoring that would be unsound.
fn check_no_commitment(name: &str, list: Option<Value<'_>>) -> Result<(), String> {
    match list.filter(|list| !list.is_null()).map(|list| list.elements(0)) {
        None => Ok(()),
        Some(Some(elements)) if elements.is_empty() => Ok(()),
        Some(_) => Err(format!(
            "{name} has gnark's commitments, an extension of Groth16 that this route does not verify"
        )),
    }
}

fn read_curve(name: &str, value: Value<'_>) -> Result<Curve, String> {
    let curve = value.string().and_then(|text| text.parse().ok());
    curve
        .filter(|curve| CURVES.contains(curve))
        .ok_or(format!("{name}.curve must be bn128 or bls12381"))
}
