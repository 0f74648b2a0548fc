//! The fields that choose among names. The readers and the OpenAPI document share these lists.
//!
//! An empty name is a field that was left out.

use pairingd_arithmetic::{Curve, Group, Pairing};
use pairingd_batch::{Backend, TagHash, verify::BlsScheme};
use pairingd_encoding::{Encoding, GtFormat, Options, PointFormat};

use crate::error::{RequestError, quoted};

/// Starts a hash with a prefix.
pub type StartHash = fn(&[u8]) -> TagHash;

/// The values of `backend`. In each of these lists the first is the default.
pub const BACKENDS: &[(&str, Backend)] =
    &[("auto", Backend::Auto), ("cpu", Backend::Cpu), ("fpga", Backend::Fpga)];
/// The values of `hash`.
pub const HASHES: &[(&str, StartHash)] =
    &[("sha256", TagHash::sha256), ("sha3-256", TagHash::sha3_256)];
/// The values of `infinity`, and whether each rejects it.
pub const INFINITY_RULES: &[(&str, bool)] = &[("allow", false), ("reject", true)];
/// The values of `match`, and whether each needs every trapdoor.
pub const MATCH_RULES: &[(&str, bool)] = &[("any", false), ("all", true)];
/// The values of `group` and `signature_group`.
pub const GROUPS: &[(&str, Group)] = &[("g2", Group::G2), ("g1", Group::G1)];

/// Other names of `bn254`, which `Curve` reads too.
pub(crate) const BN254_ALIASES: [&str; 2] = ["alt_bn128", "bn128"];

/// Every name that a field takes, on `curve` or on any.
///
/// # Panics
/// If the `.proto` calls a field a choice, and it has no list here.
pub(crate) fn names(field: &str, curve: Option<Curve>) -> Vec<&'static str> {
    fn listed<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
        choices.iter().map(|&(name, _)| name).collect()
    }
    fn named<T: Copy>(values: &[T], name: fn(T) -> &'static str) -> Vec<&'static str> {
        values.iter().copied().map(name).collect()
    }
    match field {
        "curve" => named(&Curve::ALL, Curve::name),
        "pairing" => named(curve.map_or(&Pairing::ALL[..], Curve::pairings), Pairing::name),
        "point_format" => {
            named(curve.map_or(&PointFormat::ALL[..], PointFormat::offered), PointFormat::name)
        }
        "gt_format" => named(curve.map_or(&GtFormat::ALL[..], GtFormat::offered), GtFormat::name),
        "encoding" => named(&Encoding::ALL, Encoding::name),
        "scheme" => named(&BlsScheme::ALL, BlsScheme::name),
        "backend" => listed(BACKENDS),
        "hash" => listed(HASHES),
        "infinity" => listed(INFINITY_RULES),
        "match" => listed(MATCH_RULES),
        "group" | "signature_group" => listed(GROUPS),
        _ => panic!("{field} has no list of choices"),
    }
}

/// The error for a choice that has no default, and was left out.
pub fn missing(field: &str) -> RequestError {
    let names = names(field, None).join(", ");
    RequestError::bad_request(format!("{field} is missing; choose from {names}"))
}

/// The value that `given` names among `choices`, whose first is the default.
pub fn choose<T: Copy>(field: &str, given: &str, choices: &[(&str, T)]) -> Result<T, RequestError> {
    Ok(choices[position(field, given, choices.iter().map(|&(name, _)| name))?].1)
}

/// The same among values that know their names.
pub fn choose_named<T: Copy>(
    field: impl std::fmt::Display,
    given: &str,
    values: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, RequestError> {
    Ok(values[position(field, given, values.iter().copied().map(name))?])
}

fn position<'a>(
    field: impl std::fmt::Display,
    given: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, RequestError> {
    let fits = |name: &str| given.is_empty() || name.eq_ignore_ascii_case(given.trim());
    names.clone().position(fits).ok_or_else(|| {
        let (given, names) = (quoted(given), names.collect::<Vec<_>>().join(", "));
        RequestError::bad_request(format!("{field} cannot be {given}; choose from {names}"))
    })
}

/// The encoding that `given` names.
pub fn encoding(given: &str) -> Result<Encoding, RequestError> {
    choose_named("encoding", given, &Encoding::ALL, Encoding::name)
}

/// The curve that `given` names. There is no default.
pub fn curve(given: &str) -> Result<Curve, RequestError> {
    if given.is_empty() {
        return Err(missing("curve"));
    }
    given.parse().map_err(RequestError::bad_request)
}

/// The same for a route that has a default.
pub(crate) fn curve_or(default: Curve, given: &str) -> Result<Curve, RequestError> {
    if given.is_empty() { Ok(default) } else { curve(given) }
}

/// The options that these names choose on a curve, with infinity allowed.
pub fn options(
    curve: Curve,
    pairing: &str,
    point_format: &str,
    gt_format: &str,
) -> Result<Options, RequestError> {
    let (points, values) = (PointFormat::offered(curve), GtFormat::offered(curve));
    let on = |field| format!("{field} on {curve}");
    Ok(Options {
        pairing: choose_named(on("pairing"), pairing, curve.pairings(), Pairing::name)?,
        point_format: choose_named(on("point_format"), point_format, points, PointFormat::name)?,
        gt_format: choose_named(on("gt_format"), gt_format, values, GtFormat::name)?,
        ..Options::new(curve)
    })
}
