//! From points as the user sent them to points on the curve, with no hints.

use num_bigint::BigUint;
use pairingd_arithmetic::{Group, field::Field, secret::Mask};

use crate::{
    codec::{Decoded, PointCodec, is_odd},
    error::{Code, PointError},
    options::Options,
    raw_point::RawPoint,
    text,
};

/// More decimal digits than any field element has. Parsing is quadratic, so it needs a bound.
const MAX_DECIMAL_DIGITS: usize = 400;
pub const TOO_LARGE: &str = "is too large for the field";

/// Each point, which is `None` at infinity. The compressed ones share the lanes.
pub fn points<P: PointCodec>(
    raws: &[&RawPoint],
    group: Group,
    options: Options,
) -> Vec<Result<Option<P>, PointError>> {
    let decoded: Vec<_> = raws.iter().map(|raw| decode::<P>(raw, group, options)).collect();
    let compressed = decoded.iter().filter_map(|decoded| match decoded {
        Ok(Decoded::Compressed(x, sign) | Decoded::ByParity(x, sign)) => Some((*x, *sign)),
        _ => None,
    });
    let mut decompressed = P::decompress(&compressed.collect::<Vec<_>>()).into_iter();
    let no_y = || PointError::new(Code::NotOnCurve, "has an x that is on no point of the curve");
    let complete = |decoded: Result<Decoded<P>, PointError>| match decoded? {
        Decoded::Infinity => Ok(None),
        Decoded::Finite(point) => Ok(Some(point)),
        Decoded::Compressed(..) => decompressed.next().flatten().map(Some).ok_or_else(no_y),
        Decoded::ByParity(_, odd) => {
            let point = decompressed.next().flatten().ok_or_else(no_y)?;
            let [x, y] = point.xy();
            Ok(P::new(x, Field::select(is_odd(&point) ^ odd, &y.neg(), &y)))
        }
    };
    decoded.into_iter().map(complete).collect()
}

fn decode<P: PointCodec>(
    raw: &RawPoint,
    group: Group,
    options: Options,
) -> Result<Decoded<P>, PointError> {
    match raw {
        RawPoint::Bytes(bytes) => from_bytes(bytes, group, options),
        RawPoint::Text(_, text) if text.len() > RawPoint::MAX_LENGTH => {
            decode(&RawPoint::TOO_LONG, group, options)
        }
        RawPoint::Text(encoding, text) => {
            from_bytes(&encoding.decode(text).map_err(PointError::bad_encoding)?, group, options)
        }
        RawPoint::Coordinates { x, y } => from_coordinates(x, y, None, options),
        RawPoint::Triple(triple) => {
            let [x, y, z] = &**triple;
            from_coordinates(x, y, Some(z), options)
        }
        RawPoint::Malformed(cause) => Err(PointError::bad_encoding(*cause)),
    }
}

fn from_coordinates<P: PointCodec>(
    x: &[String],
    y: &[String],
    z: Option<&[String]>,
    options: Options,
) -> Result<Decoded<P>, PointError> {
    let size = options.curve.field_bytes();
    let read = |name, numbers| coordinate(name, numbers, P::DEGREE, size);
    let affine = [read("x", x)?, read("y", y)?].concat();
    if let Some(z) = z {
        let mut z = read("z", z)?;
        if Mask::all_zero(&z).reveal() {
            return Ok(Decoded::Infinity);
        }
        z[size - 1] ^= 1;
        if !Mask::all_zero(&z).reveal() {
            return Err(PointError::bad_encoding(
                "has a third coordinate, and z must be 1, or 0 at infinity, since projective and \
                 Jacobian coordinates look alike; make the point affine first",
            ));
        }
    }
    P::from_coordinates(&affine)
}

fn from_bytes<P: PointCodec>(
    bytes: &[u8],
    group: Group,
    options: Options,
) -> Result<Decoded<P>, PointError> {
    let Options { curve, point_format, .. } = options;
    if point_format.has_length(curve, group, bytes.len()) {
        return P::decode(bytes, point_format);
    }
    let found = match bytes.len() {
        0 => "is empty".into(),
        1 => "has 1 byte".into(),
        length => format!("has {length} bytes"),
    };
    let lengths: Vec<String> =
        point_format.lengths(curve, group).iter().map(usize::to_string).collect();
    Err(PointError::bad_encoding(format!(
        "{found}, but a {point_format} {group} point on {curve} has {} bytes",
        alternatives(&lengths)
    )))
}

/// "a", "a or b", or "a, b or c".
pub fn alternatives(words: &[String]) -> String {
    match words {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => words.concat(),
    }
}

fn coordinate(
    name: &str,
    numbers: &[String],
    degree: usize,
    size: usize,
) -> Result<Vec<u8>, PointError> {
    if numbers.len() != degree {
        let shape = if degree == 1 { "one number" } else { "two numbers, [c0, c1]," };
        return Err(PointError::bad_encoding(format!("needs {shape} for {name}")));
    }
    let mut bytes = Vec::with_capacity(degree * size);
    for (i, text) in numbers.iter().enumerate() {
        bytes.extend(number(text, size).map_err(|cause| {
            let part = if degree == 1 { String::new() } else { format!("[{i}]") };
            PointError::bad_encoding(format!("has a coordinate {name}{part} that {cause}"))
        })?);
    }
    Ok(bytes)
}

/// A number as `size` big-endian bytes. Hex takes constant time; decimal is for public points.
pub fn number(text: &str, size: usize) -> Result<Vec<u8>, String> {
    let bytes = match text::hex_number(text.as_bytes()) {
        Some(bytes) => bytes?,
        None => {
            let text = text.trim_ascii();
            if !text.bytes().all(|c| c.is_ascii_digit()) {
                return Err("is neither an unsigned decimal number nor hex after 0x".into());
            }
            if text.trim_start_matches('0').len() > MAX_DECIMAL_DIGITS {
                return Err(TOO_LARGE.into());
            }
            let digits = &text[text.len().saturating_sub(MAX_DECIMAL_DIGITS)..];
            digits.parse::<BigUint>().map(|number| number.to_bytes_be()).unwrap_or_default()
        }
    };
    if bytes.is_empty() {
        return Err("has no digits".into());
    }
    let (excess, bytes) = bytes.split_at(bytes.len().saturating_sub(size));
    if !Mask::all_zero(excess).reveal() {
        return Err(TOO_LARGE.into());
    }
    Ok([&vec![0; size - bytes.len()], bytes].concat())
}
