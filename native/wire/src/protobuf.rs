//! Steps through an encoded message without decoding it, and holds it to its schema's bounds.

use prost::DecodeError;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use crate::error::RequestError;
use crate::limits::Limits;
use crate::schema::{Field, Kind, Message};

/// One occurrence of a field.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Number(u64),
    Bytes(&'a [u8]),
    /// A type that the `.proto` does not use.
    Other,
}

/// Takes the first field's number and contents off `rest`.
#[inline]
pub fn next_entry<'a>(rest: &mut &'a [u8]) -> Result<(u32, Entry<'a>), DecodeError> {
    let (number, wire_type) = decode_key(rest)?;
    let mut start = *rest;
    if matches!(wire_type, WireType::Varint | WireType::LengthDelimited) {
        let value = decode_varint(&mut start)?;
        if wire_type == WireType::Varint {
            *rest = start;
            return Ok((number, Entry::Number(value)));
        }
        if let Some((bytes, after)) = start.split_at_checked(value as usize) {
            *rest = after;
            return Ok((number, Entry::Bytes(bytes)));
        }
    }
    skip_field(wire_type, number, rest, DecodeContext::default())?;
    Ok((number, Entry::Other))
}

/// Refuses a request that is past the limits or a field's bounds, before memory is spent on it.
pub fn check(message: &[u8], schema: &Message, limits: Limits) -> Result<(), RequestError> {
    Counter { limits, pairs: 0, elements: 0 }.message(message, schema)
}

struct Counter {
    limits: Limits,
    pairs: usize,
    elements: usize,
}

impl Counter {
    fn message(&mut self, mut rest: &[u8], schema: &Message) -> Result<(), RequestError> {
        while !rest.is_empty() {
            let (number, entry) = next_entry(&mut rest)?;
            let Some(field) = schema.fields.iter().find(|field| field.number == number) else {
                continue;
            };
            let before = self.pairs;
            match (field.kind, entry) {
                (Kind::Message(inner), Entry::Bytes(bytes)) if inner.has_lists() => {
                    self.message(bytes, inner)?;
                }
                (Kind::Text, Entry::Bytes([])) if field.minimum > 0 => {
                    let message = format!("{} must not be empty", field.name);
                    return Err(RequestError::bad_request(message));
                }
                (Kind::Count, Entry::Number(count)) => check_bounds(field, count)?,
                _ => {}
            }
            self.pairs += usize::from(field.counted && self.pairs == before);
            self.elements += usize::from(field.repeated);
            self.limits.check_pairs(self.pairs)?;
            self.limits.check_elements(self.elements)?;
        }
        Ok(())
    }
}

fn check_bounds(field: &Field, count: u64) -> Result<(), RequestError> {
    let &Field { name, minimum, maximum, .. } = field;
    if (minimum..=maximum.unwrap_or(u64::MAX)).contains(&count) {
        return Ok(());
    }
    Err(RequestError::bad_request(match maximum {
        Some(maximum) => format!("{name} must be from {minimum} to {maximum}"),
        None => format!("{name} must be at least {minimum}"),
    }))
}
