//! Points, scalars and bytes in JSON, in the shapes that libraries save them in.

use pairingd_batch::RawBytes;
use pairingd_encoding::{Encoding, RawPoint, RawScalar};

use super::value::Value;

pub const SCALAR_TOO_LONG: RawScalar = RawScalar::Malformed("is far longer than any scalar");

const NO_SHAPE: RawPoint = RawPoint::Malformed(
    "is not a string, a list of bytes, or coordinates as [x, y], [x, y, z] or an object of those",
);
const NO_COORDINATE: RawPoint = RawPoint::Malformed(
    "has a coordinate that is not a string, an integer from 0 up, or a pair of those as [c0, c1], \
     {c0, c1} or {A0, A1}",
);

pub fn bytes(field: &[u8], encoding: Encoding) -> RawBytes {
    if field.is_empty() {
        return Err("is missing".into());
    }
    encoding.decode(Value::in_field(field).string().ok_or("is not a string")?.as_bytes())
}

pub fn scalar_in_field(field: &[u8]) -> RawScalar {
    scalar(Value::in_field(field))
}

pub fn scalar(value: Value<'_>) -> RawScalar {
    if value.0.len() > RawPoint::MAX_LENGTH {
        return SCALAR_TOO_LONG;
    }
    // A negative integer is a number out of range, rather than no number.
    let negative = value.0.strip_prefix('-').and_then(|size| Value(size).digits());
    match number(value).or_else(|| negative.map(|_| value.0.into())) {
        Some(number) => RawScalar::Number(number),
        None => RawScalar::Malformed("is neither a string nor an integer"),
    }
}

/// The usual point, a string with no escapes, keeps the field's buffer.
pub fn point_in_field(mut field: Vec<u8>, encoding: Encoding) -> RawPoint {
    if let [b'"', text @ .., b'"'] = &field[..]
        && memchr::memchr(b'\\', text).is_none()
    {
        field.pop();
        field.remove(0);
        return RawPoint::Text(encoding, field);
    }
    point(Value::in_field(&field), encoding)
}

pub fn point(value: Value<'_>, encoding: Encoding) -> RawPoint {
    if value.0.len() > RawPoint::MAX_LENGTH {
        return RawPoint::TOO_LONG;
    }
    if let Some(text) = value.string() {
        return RawPoint::Text(encoding, text.into_owned().into_bytes());
    }
    if value.is_null() {
        return RawPoint::Malformed(
            "is null; only a point that is left out inherits the shared one",
        );
    }
    if let Some(elements) = value.elements(RawPoint::MAX_LENGTH) {
        return match elements[..] {
            [x, y] => coordinates(x, y, None),
            [x, y, z] => coordinates(x, y, Some(z)),
            [_, _, _, _, ..] => byte_list(&elements),
            _ => NO_SHAPE,
        };
    }
    match value.only_fields(["x", "y", "z"]).or_else(|| value.only_fields(["X", "Y", "Z"])) {
        Some([Some(x), Some(y), z]) => coordinates(x, y, z),
        _ => NO_SHAPE,
    }
}

fn byte_list(elements: &[Value<'_>]) -> RawPoint {
    let bytes = elements.iter().map(|element| element.digits()?.parse().ok());
    bytes.collect::<Option<_>>().map_or(
        RawPoint::Malformed(
            "is a list of more than three things that are not all integers from 0 to 255; \
             a g2 point's coordinates go as [[x.c0, x.c1], [y.c0, y.c1]]",
        ),
        RawPoint::Bytes,
    )
}

fn coordinates(x: Value<'_>, y: Value<'_>, z: Option<Value<'_>>) -> RawPoint {
    match (coordinate(x), coordinate(y), z.map(coordinate)) {
        (Some(x), Some(y), None) => RawPoint::Coordinates { x, y },
        (Some(x), Some(y), Some(Some(z))) => RawPoint::Triple(Box::new([x, y, z])),
        _ => NO_COORDINATE,
    }
}

fn coordinate(value: Value<'_>) -> Option<Vec<String>> {
    if let Some(number) = number(value) {
        return Some(vec![number]);
    }
    let halves = match value.elements(2) {
        Some(elements) => <[_; 2]>::try_from(elements).ok()?.map(Some),
        None => value.only_fields(["c0", "c1"]).or_else(|| value.only_fields(["A0", "A1"]))?,
    };
    halves.into_iter().map(|half| number(half?)).collect()
}

fn number(value: Value<'_>) -> Option<String> {
    value.string().map(String::from).or_else(|| value.digits().map(String::from))
}
