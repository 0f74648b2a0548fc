//! Rewrites a REST request as its gRPC message, in one pass that follows the schema.
//!
//! A wrong shape fails the request. Points and other bytes are passed on as their JSON text, since
//! a wrong one fails only its item, and `encoding` may come after them.

use std::borrow::Cow;
use std::fmt;

use pairingd_encoding::RawPoint;
use prost::encoding::{WireType, encode_key, encode_varint};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::value::Value;
use crate::choices;
use crate::error::{ErrorCode, RequestError, quoted};
use crate::limits::Limits;
use crate::schema::{Field, Kind, Message, Place, Rpc};

/// A nested message's length is written after its contents, into a varint of this fixed size.
const LENGTH_BYTES: usize = 5;

/// The message that a body stands for, with the parameters from the path and the query.
pub fn to_message(
    rpc: &Rpc,
    body: &[u8],
    parameters: &[(&str, &str)],
    limits: Limits,
) -> Result<Vec<u8>, RequestError> {
    let out = Vec::with_capacity(body.len() + body.len() / 16 + 64);
    let mut writer = Writer { rpc, limits, out, elements: 0, failure: None };
    if rpc.has_body() {
        writer.body(&decode_text(body)?)?;
    }
    parameters.iter().try_for_each(|&(name, text)| writer.parameter(name, text))?;
    Ok(writer.out)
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

/// Where a value is in the request. It is formatted only for an error.
#[derive(Clone, Copy)]
enum Path<'a> {
    Request,
    Field(&'a Path<'a>, &'static str),
    Element(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Path::Request => f.write_str("the request"),
            Path::Field(Path::Request, name) => f.write_str(name),
            Path::Field(parent, name) => write!(f, "{parent}.{name}"),
            Path::Element(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

impl Path<'_> {
    fn error(self, cause: impl fmt::Display) -> RequestError {
        RequestError::bad_request(format!("{self} {cause}"))
    }
}

struct Writer<'a> {
    rpc: &'a Rpc,
    limits: Limits,
    out: Vec<u8>,
    elements: usize,
    /// Why serde was stopped. Its own errors would quote the request.
    failure: Option<RequestError>,
}

impl Writer<'_> {
    fn body(&mut self, text: &str) -> Result<(), RequestError> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let shape = Shape::Object(self.rpc.request);
        let read = Container { writer: self, shape, path: Path::Request }.deserialize(&mut parser);
        if read.is_ok() && parser.end().is_ok() {
            return Ok(());
        }
        // A body that is not JSON is called that, whatever else is wrong with it.
        let not_json = |message| RequestError::new(ErrorCode::BadJson, message);
        Err(match (self.failure.take(), Value::parse(text)) {
            (Some(failure), Ok(_)) => failure,
            _ if text.trim().is_empty() => {
                not_json("the body is empty; it should be a JSON object".into())
            }
            (_, Err(error)) if text.contains('\0') => not_json(format!(
                "the body is not JSON: {error}; it has NUL bytes, such as end rapidsnark's files"
            )),
            (_, Err(error)) => not_json(format!("the body is not JSON: {error}")),
            (None, Ok(_)) => unreachable!("each container explains why it stopped"),
        })
    }

    fn parameter(&mut self, name: &str, text: &str) -> Result<(), RequestError> {
        let rpc = self.rpc;
        let fields = rpc.request.fields.iter().filter(|field| rpc.place(field) != Place::Body);
        let Some(field) = fields.clone().find(|field| field.name == name) else {
            let known = fields.filter(|field| rpc.place(field) == Place::Query);
            return Err(Path::Request.error(unknown("query parameter", name, known)));
        };
        let json = match field.kind {
            Kind::Count if Value(text).digits().is_some() => text.into(),
            _ => serde_json::Value::from(text).to_string(),
        };
        self.leaf(field, Value(&json), Path::Field(&Path::Request, field.name)).map(drop)
    }

    /// Writes a value that is not a message. Returns false for a `null` that stands for no value.
    #[inline]
    fn leaf(
        &mut self,
        field: &Field,
        value: Value<'_>,
        path: Path<'_>,
    ) -> Result<bool, RequestError> {
        if value.is_null() && field.null_is_absent() {
            return Ok(false);
        }
        let wrong = |kind| path.error(format_args!("must be {kind}"));
        let text = value.0.as_bytes();
        match field.kind {
            Kind::Flag => {
                self.number(field, value.boolean().ok_or_else(|| wrong("true or false"))?.into());
            }
            Kind::Count => {
                let count = value.whole_number();
                self.number(field, count.ok_or_else(|| wrong("a whole number, not below 0"))?);
            }
            Kind::Text | Kind::Choice => {
                let text = value.string().ok_or_else(|| wrong("a string"))?;
                if text.is_empty() && matches!(field.kind, Kind::Choice) {
                    let names = choices::names(field.name, None).join(", ");
                    return Err(path.error(format_args!("cannot be \"\"; choose from {names}")));
                }
                self.bytes(field, text.as_bytes());
            }
            // One byte past the limit is enough to get it refused.
            Kind::Point | Kind::Scalar => {
                self.bytes(field, &text[..text.len().min(RawPoint::MAX_LENGTH + 1)]);
            }
            Kind::Bytes | Kind::SnarkjsKey | Kind::SnarkjsProof | Kind::SnarkjsPublic => {
                self.bytes(field, text);
            }
            Kind::Message(_) => unreachable!("a request has messages only in lists"),
        }
        Ok(true)
    }

    fn number(&mut self, field: &Field, number: u64) {
        encode_key(field.number, WireType::Varint, &mut self.out);
        encode_varint(number, &mut self.out);
    }

    fn bytes(&mut self, field: &Field, bytes: &[u8]) {
        encode_key(field.number, WireType::LengthDelimited, &mut self.out);
        encode_varint(bytes.len() as u64, &mut self.out);
        self.out.extend_from_slice(bytes);
    }

    /// Carries a result of ours through serde.
    fn pass<T, E: de::Error>(&mut self, result: Result<T, RequestError>) -> Result<T, E> {
        result.map_err(|failure| {
            self.failure = Some(failure);
            E::custom("stopped")
        })
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a Field>) -> String {
    let known = known.map(|field| field.name).collect::<Vec<_>>().join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    format!("has an unknown {what} {}; it may have {known}", quoted(name))
}

#[derive(Clone, Copy)]
enum Shape {
    Object(&'static Message),
    List(&'static Field),
}

/// Reads an object or an array.
struct Container<'a, 'w> {
    writer: &'a mut Writer<'w>,
    shape: Shape,
    path: Path<'a>,
}

impl<'de> DeserializeSeed<'de> for Container<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        let Self { writer, shape, path } = self;
        parser.deserialize_any(Container { writer, shape, path }).inspect_err(|_| {
            writer.failure.get_or_insert_with(|| match shape {
                Shape::Object(_) => path.error("must be an object"),
                Shape::List(_) => path.error("must be an array"),
            });
        })
    }
}

impl<'de> Visitor<'de> for Container<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    /// The default would copy the string into its error.
    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        Err(E::custom("a string"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { writer, shape: Shape::Object(schema), path } = self else {
            return Err(de::Error::custom("an object"));
        };
        let (rpc, is_nested) = (writer.rpc, !matches!(path, Path::Request));
        let in_body = |field: &Field| is_nested || rpc.place(field) == Place::Body;
        let (mut seen, mut given) = (0u64, 0u64);
        while let Some(key) = map.next_key::<&RawValue>()? {
            let key = Value(key.get()).string().unwrap_or_default();
            let index = schema.fields.iter().position(|field| field.name == key && in_body(field));
            let index = writer.pass(match index {
                Some(index) if seen >> index & 1 == 0 => Ok(index),
                Some(_) => Err(path.error(format_args!("has the field {} twice", quoted(&key)))),
                None => {
                    let known = schema.fields.iter().filter(|field| in_body(field));
                    Err(path.error(unknown("field", &key, known)))
                }
            })?;
            let field = &schema.fields[index];
            let path = Path::Field(&path, field.name);
            let is_given = if field.repeated {
                map.next_value_seed(Container { writer, shape: Shape::List(field), path })?;
                true
            } else {
                let written = writer.leaf(field, Value(map.next_value::<&RawValue>()?.get()), path);
                writer.pass(written)?
            };
            seen |= 1 << index;
            given |= u64::from(is_given) << index;
        }
        let mut fields = schema.fields.iter().enumerate();
        writer.pass(match fields.find(|(i, field)| field.mandatory && given >> i & 1 == 0) {
            Some((_, Field { kind: Kind::Choice, name, .. })) => Err(choices::missing(name)),
            Some((_, field)) => Err(Path::Field(&path, field.name).error("is missing")),
            None => Ok(()),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { writer, shape: Shape::List(field), path } = self else {
            return Err(de::Error::custom("an array"));
        };
        for index in 0.. {
            let path = Path::Element(&path, index);
            if let Kind::Message(schema) = field.kind {
                let before = writer.out.len();
                encode_key(field.number, WireType::LengthDelimited, &mut writer.out);
                writer.out.extend_from_slice(&[0; LENGTH_BYTES]);
                let start = writer.out.len();
                let element = Container { writer, shape: Shape::Object(schema), path };
                if list.next_element_seed(element)?.is_none() {
                    writer.out.truncate(before);
                    break;
                }
                let length = fixed_varint(writer.out.len() - start);
                writer.out[start - LENGTH_BYTES..start].copy_from_slice(&length);
            } else {
                let Some(element) = list.next_element::<&RawValue>()? else {
                    if index == 0 && field.marks_empty_list() {
                        writer.bytes(field, &[]);
                    }
                    break;
                };
                let written = writer.leaf(field, Value(element.get()), path);
                writer.pass(written)?;
            }
            writer.elements += 1;
            writer.pass(writer.limits.check_elements(writer.elements))?;
        }
        Ok(())
    }
}

fn fixed_varint(number: usize) -> [u8; LENGTH_BYTES] {
    std::array::from_fn(|i| (number >> (7 * i)) as u8 & 0x7f | u8::from(i + 1 < LENGTH_BYTES) << 7)
}
