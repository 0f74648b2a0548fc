//! The three files that snarkjs saves for Groth16. Fields that verifying does not need are ignored.

use pairingd_arithmetic::Curve;
use pairingd_batch::verify::{Groth16Item, Groth16Key, MAX_PUBLIC_INPUTS};
use pairingd_encoding::{Encoding, RawPoint};

use super::leaves;
use super::value::Value;
use crate::error::quoted;

/// The key's curve and points, or a sentence that says what is wrong.
pub fn key(text: &str, encoding: Encoding) -> Result<(Curve, Groth16Key), String> {
    const NAME: &str = "verification_key";
    #[rustfmt::skip]
    let [protocol, curve, n_public, ic, alpha, beta, gamma, delta] = fields(NAME, text, [
        "protocol", "curve", "nPublic", "IC", "vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2",
    ])?;
    check_protocol(NAME, protocol)?;
    let point = |field, value| point(NAME, field, value, encoding);
    let alpha_1 = point("vk_alpha_1", alpha)?;
    let curve = read_curve(NAME, curve.ok_or(format!("{NAME} has no curve"))?)?;
    let ic = ic.and_then(|list| list.elements(MAX_PUBLIC_INPUTS + 1));
    let ic = ic.ok_or(format!("{NAME} has no list of points under IC"))?;
    if ic.len() > MAX_PUBLIC_INPUTS + 1 {
        return Err(format!("{NAME} has more than {MAX_PUBLIC_INPUTS} public inputs"));
    }
    let count = |n: Value<'_>| n.whole_number().ok_or(format!("{NAME}.nPublic is no whole number"));
    let key = Groth16Key {
        alpha_1,
        beta_2: point("vk_beta_2", beta)?,
        gamma_2: point("vk_gamma_2", gamma)?,
        delta_2: point("vk_delta_2", delta)?,
        ic: ic.into_iter().map(|value| leaves::point(value, encoding)).collect(),
        n_public: n_public.map(count).transpose()?,
    };
    Ok((curve, key))
}

/// A proof for a key on `curve` that takes `inputs` public inputs.
pub fn proof(
    proof: &str,
    public: &str,
    (curve, inputs): (Curve, usize),
    encoding: Encoding,
) -> Result<Groth16Item, String> {
    const NAME: &str = "proof";
    let [protocol, own_curve, a, b, c] =
        fields(NAME, proof, ["protocol", "curve", "pi_a", "pi_b", "pi_c"])?;
    check_protocol(NAME, protocol)?;
    if let Some(own) = own_curve.map(|value| read_curve(NAME, value)).transpose()?
        && own != curve
    {
        return Err(format!("{NAME} is on {own}, but the key is on {curve}"));
    }
    let point = |field, value| point(NAME, field, value, encoding);
    let (a, b, c) = (point("pi_a", a)?, point("pi_b", b)?, point("pi_c", c)?);
    let public = parse("public", public)?.elements(inputs).ok_or("public is not a list")?;
    if public.len() > inputs {
        return Err(format!("public has too many inputs: the key takes {inputs}"));
    }
    Ok(Groth16Item { a, b, c, public: public.into_iter().map(leaves::scalar).collect() })
}

fn parse<'a>(name: &str, text: &'a str) -> Result<Value<'a>, String> {
    if text.is_empty() {
        return Err(format!("{name} is missing"));
    }
    Value::parse(text).map_err(|error| format!("{name} is not JSON: {error}"))
}

fn fields<'a, const N: usize>(
    name: &str,
    text: &'a str,
    names: [&str; N],
) -> Result<[Option<Value<'a>>; N], String> {
    let wrong = || format!("{name} is not an object as snarkjs saves it, with each field once");
    parse(name, text)?.some_fields(names).ok_or_else(wrong)
}

fn point(
    name: &str,
    field: &str,
    value: Option<Value<'_>>,
    encoding: Encoding,
) -> Result<RawPoint, String> {
    value
        .map(|value| leaves::point(value, encoding))
        .ok_or_else(|| format!("{name} has no {field}"))
}

fn check_protocol(name: &str, protocol: Option<Value<'_>>) -> Result<(), String> {
    match protocol.map(|value| value.string().unwrap_or_default()) {
        Some(other) if other != "groth16" => {
            Err(format!("{name} is for the protocol {}, not groth16", quoted(&other)))
        }
        _ => Ok(()),
    }
}

fn read_curve(name: &str, value: Value<'_>) -> Result<Curve, String> {
    match value.string().and_then(|text| text.parse().ok()) {
        Some(curve @ (Curve::Bn254 | Curve::Bls12_381)) => Ok(curve),
        _ => Err(format!("{name}.curve must be bn128 or bls12381")),
    }
}
