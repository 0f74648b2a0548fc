//! Reads a JSON request. A wrong shape fails the request; a wrong point fails only its item.

use std::borrow::Cow;

use pairingd_batch::Pair;
use pairingd_encoding::{Encoding, RawPoint};

use super::value::{Path, Value};
use crate::draft::{Draft, choose};
use crate::{ErrorCode, Limits, Request, RequestError, Route};

/// Reads `body`, and checks its options and shared points.
pub fn read(route: Route, body: &[u8], limits: Limits) -> Result<Request, RequestError> {
    limits.check_bytes(body.len())?;
    let text = decode_text(body)?;
    let in_search = |name| if route == Route::Search { name } else { "" };
    #[rustfmt::skip]
    let [
        curve, items, g1, g2, pairing, backend, infinity, timeout_ms, encoding, point_format,
        gt_format, hash, prefix, tag_bytes,
    ] = Value::parse(&text)?.fields(format_args!("the request"), [
        "curve", route.items_field(), "g1", "g2", "pairing", "backend", "infinity", "timeout_ms",
        "encoding", "point_format", "gt_format", in_search("hash"), in_search("prefix"),
        in_search("tag_bytes"),
    ])?;

    let encodings = Encoding::ALL.map(|encoding| (encoding.name(), encoding));
    let encoding = choose("encoding", string("encoding", encoding)?.as_deref(), &encodings)?;
    let prefix = string("prefix", prefix)?.filter(|text| !text.is_empty());
    let draft = Draft {
        curve: string("curve", curve)?,
        pairing: string("pairing", pairing)?,
        backend: string("backend", backend)?,
        infinity: string("infinity", infinity)?,
        point_format: string("point_format", point_format)?,
        gt_format: string("gt_format", gt_format)?,
        timeout_ms: count("timeout_ms", timeout_ms)?,
        g1: g1.map(|value| point(value, encoding)),
        g2: g2.map(|value| point(value, encoding)),
        hash: string("hash", hash)?,
        prefix: (prefix.map_or(Ok(Vec::new()), |text| encoding.decode(text.as_bytes())))
            .map_err(|cause| RequestError::bad_request(format!("prefix {cause}")))?,
        tag_bytes: count("tag_bytes", tag_bytes)?,
        ..Draft::default()
    };

    let name = route.items_field();
    let items = items.ok_or_else(|| RequestError::bad_request(format!("{name} is missing")))?;
    let mut reader = Reader { route, limits, encoding, draft, counted: 0 };
    items.elements(format_args!("{name}"), |i, item| {
        reader.item(format_args!("{name}[{i}]"), item)
    })?;
    reader.draft.finish(route, encoding)
}

/// UTF-8, or whatever a byte-order mark says: Windows tools write one, and some write UTF-16.
fn decode_text(body: &[u8]) -> Result<Cow<'_, str>, RequestError> {
    match encoding_rs::UTF_8.decode(body) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => {
            let message = format!("the body is not JSON: it is not valid {}", encoding.name());
            Err(RequestError::new(ErrorCode::BadJson, message))
        }
    }
}

/// An option that is `null` is absent, as generated clients write it.
fn option<'a, T>(
    field: &str,
    value: Option<Value<'a>>,
    kind: &str,
    convert: impl FnOnce(Value<'a>) -> Option<T>,
) -> Result<Option<T>, RequestError> {
    let wrong = || RequestError::bad_request(format!("{field} must be {kind}"));
    value.filter(|value| !value.is_null()).map(|value| convert(value).ok_or_else(wrong)).transpose()
}

fn string(field: &str, value: Option<Value<'_>>) -> Result<Option<String>, RequestError> {
    option(field, value, "a string", |value| value.string().map(Cow::into_owned))
}

fn count(field: &str, value: Option<Value<'_>>) -> Result<Option<u64>, RequestError> {
    let convert = |value: Value<'_>| value.whole_number().filter(|&number| number > 0);
    option(field, value, "a whole number above 0", convert)
}

fn point(value: Value<'_>, encoding: Encoding) -> RawPoint {
    if let Some(text) = value.string() {
        return RawPoint::Text(encoding, text.into_owned().into_bytes());
    }
    if value.is_null() {
        return RawPoint::Malformed(
            "is null; only a point that is left out inherits the shared one",
        );
    }
    let Ok([Some(x), Some(y)]) = value.fields(format_args!(""), ["x", "y"]) else {
        return RawPoint::Malformed("is neither a string nor an object of just x and y");
    };
    match (coordinate(x), coordinate(y)) {
        (Some(x), Some(y)) => RawPoint::Coordinates { x, y },
        _ => RawPoint::Malformed(
            "has a coordinate that is not a string, an integer from 0 up, or [c0, c1] of those",
        ),
    }
}

fn coordinate(value: Value<'_>) -> Option<Vec<String>> {
    let number = |value: Value<'_>| Some(value.string().or(value.digits().map(Cow::from))?.into());
    if let Some(number) = number(value) {
        return Some(vec![number]);
    }
    let mut numbers = Vec::new();
    let walked = value.elements(format_args!(""), |index, element| {
        let number = number(element).filter(|_| index < 2);
        numbers.push(number.ok_or_else(|| RequestError::bad_request(""))?);
        Ok(())
    });
    (walked.is_ok() && numbers.len() == 2).then_some(numbers)
}

struct Reader {
    route: Route,
    limits: Limits,
    encoding: Encoding,
    draft: Draft,
    counted: usize,
}

impl Reader {
    fn item(&mut self, path: Path<'_>, item: Value<'_>) -> Result<(), RequestError> {
        match self.route {
            Route::Pairings => {
                let [g1, g2] = item.fields(path, ["g1", "g2"])?;
                self.pair(g1, g2, false)?;
            }
            Route::Search => {
                let [g1, g2, tag] = item.fields(path, ["g1", "g2", "tag"])?;
                self.pair(g1, g2, false)?;
                self.draft.tags.push(match tag.map(Value::string) {
                    Some(Some(text)) => self.encoding.decode(text.as_bytes()),
                    Some(None) => Err("is not a string".into()),
                    None => Err("is missing".into()),
                });
            }
            Route::Products | Route::Checks => {
                let before = self.counted;
                if let [Some(pairs)] = item.fields(path, ["pairs"])? {
                    pairs.elements(format_args!("{path}.pairs"), |index, factor| {
                        self.factor(format_args!("{path}.pairs[{index}]"), factor)
                    })?;
                }
                if self.counted == before {
                    self.count()?;
                }
            }
        }
        self.draft.end_item();
        Ok(())
    }

    fn factor(&mut self, path: Path<'_>, factor: Value<'_>) -> Result<(), RequestError> {
        let [g1, g2, negate] = factor.fields(path, ["g1", "g2", "negate"])?;
        let negate = option("negate", negate, "true or false", Value::boolean)
            .map_err(|error| RequestError::bad_request(format!("{path}.{}", error.message)))?;
        self.pair(g1, g2, negate.unwrap_or(false))
    }

    fn pair(
        &mut self,
        g1: Option<Value<'_>>,
        g2: Option<Value<'_>>,
        negate: bool,
    ) -> Result<(), RequestError> {
        self.count()?;
        let [g1, g2] = [g1, g2].map(|given| given.map(|value| point(value, self.encoding)));
        self.draft.pairs.push(Pair { g1, g2, negate });
        Ok(())
    }

    fn count(&mut self) -> Result<(), RequestError> {
        self.counted += 1;
        self.limits.check_pairs(self.counted)
    }
}
