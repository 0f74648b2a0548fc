//! Steps through JSON without building a tree.
//!
//! A tree would take many times the body's memory, round long integers, and come with serde's
//! messages, which quote the value that they complain of.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// The text of one JSON value. Every method gives `None` if it is something else.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a str);

impl<'a> Value<'a> {
    /// The value in `text`. The error gives a position, and quotes nothing.
    pub fn parse(text: &'a str) -> Result<Self, serde_json::Error> {
        serde_json::from_str::<&RawValue>(text).map(|value| Self(value.get()))
    }

    /// The value whose text a message's field holds.
    pub fn in_field(field: &'a [u8]) -> Self {
        Self(str::from_utf8(field).unwrap_or_default())
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn boolean(self) -> Option<bool> {
        self.0.parse().ok()
    }

    /// The digits of an integer that is not negative, however long.
    pub fn digits(self) -> Option<&'a str> {
        (!self.0.is_empty() && self.0.bytes().all(|byte| byte.is_ascii_digit())).then_some(self.0)
    }

    /// A number with no fraction, which JSON may also write as `5.0` or `5e3`. It saturates.
    pub fn whole_number(self) -> Option<u64> {
        self.0.parse().ok().or_else(|| {
            let number: f64 = self.0.parse().ok()?;
            (number >= 0.0 && number.trunc() == number).then_some(number as u64)
        })
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        match memchr::memchr(b'\\', inner.as_bytes()) {
            None => Some(inner.into()),
            Some(_) => serde_json::from_str::<String>(self.0).ok().map(Cow::Owned),
        }
    }

    /// An array's elements. Those after the first `most` + 1 are left out.
    pub fn elements(self, most: usize) -> Option<Vec<Self>> {
        let mut elements = Vec::new();
        self.walk('[', |_, element| {
            if elements.len() <= most {
                elements.push(element);
            }
            true
        })?;
        Some(elements)
    }

    /// The fields of an object that has no others, and none twice, in the order of `names`.
    pub fn only_fields<const N: usize>(self, names: [&str; N]) -> Option<[Option<Self>; N]> {
        self.fields(names, false)
    }

    /// The same, of an object that may have others.
    pub fn some_fields<const N: usize>(self, names: [&str; N]) -> Option<[Option<Self>; N]> {
        self.fields(names, true)
    }

    fn fields<const N: usize>(self, names: [&str; N], others: bool) -> Option<[Option<Self>; N]> {
        let mut found = [None; N];
        self.walk('{', |key, value| {
            let key = key.and_then(Value::string).unwrap_or_default();
            let index = names.iter().position(|name| *name == key);
            index.map_or(others, |index| found[index].replace(value).is_none())
        })?;
        Some(found)
    }

    fn walk(self, opening: char, each: impl FnMut(Option<Self>, Self) -> bool) -> Option<()> {
        self.0.starts_with(opening).then_some(())?;
        Deserializer::from_str(self.0).deserialize_any(Walker(each)).ok()
    }
}

/// Shows each member of an array or object to a function, for as long as that returns true.
struct Walker<F>(F);

impl<'a, F: FnMut(Option<Value<'a>>, Value<'a>) -> bool> Visitor<'a> for Walker<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut seq: A) -> Result<(), A::Error> {
        while let Some(element) = seq.next_element::<&RawValue>()? {
            if !(self.0)(None, Value(element.get())) {
                return Err(A::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if !(self.0)(Some(Value(key.get())), Value(value.get())) {
                return Err(A::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}
