//! From a document as its author gives it, in JSON, to its record.

use serde_json::{Map, Value};

use super::{
    Error, Record,
    date::{self, Date},
    keys::first_bytes,
    layout::MAX_PLAIN_BYTES,
    words,
};
use crate::Tag;

const CONTENT: Tag = Tag("pairingd/archive/v1/content");
const MEMBERS: [&str; 5] = ["id", "text", "fields", "date", "note"];
const MAX_ID_BYTES: usize = 1024;

impl Record {
    /// Reads a document.
    ///
    /// # Errors
    /// If it is not one, or is too large. The message quotes none of its text.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let value = serde_json::from_slice(json)
            .map_err(|error| Error::bad_request(format!("it is not JSON in Unicode: {error}")))?;
        let Value::Object(mut members) = value else {
            return Err(Error::bad_request("a document is an object with id and text"));
        };
        members.retain(|_, value| !value.is_null());
        let record = read(&members).map_err(Error::bad_request)?;
        if record.id.len() > MAX_ID_BYTES {
            let message = format!("its id has more than {MAX_ID_BYTES} bytes in UTF-8");
            return Err(Error::new("too_large", message));
        }
        if record.plain_bytes() > MAX_PLAIN_BYTES {
            let message = format!("its note and distinct words pass {MAX_PLAIN_BYTES} bytes");
            return Err(Error::new("too_large", message));
        }
        Ok(record)
    }
}

/// An id is text. A whole number stands for its digits.
pub fn id_of(value: &Value) -> Result<String, String> {
    match value {
        Value::String(id) => Ok(id.clone()),
        Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
        _ => Err("an id must be text or a whole number".into()),
    }
}

fn read(members: &Map<String, Value>) -> Result<Record, String> {
    if let Some(name) = members.keys().find(|name| !MEMBERS.contains(&name.as_str())) {
        let known = MEMBERS.join(", ");
        return Err(format!(
            "it has {name:.40?}, but a document has only {known}; move it to fields"
        ));
    }
    let string = |name| {
        let text = members.get(name).map(|value| value.as_str().ok_or(name));
        text.transpose().map_err(|name| format!("its {name} is not text"))
    };
    let id = id_of(members.get("id").ok_or("it has no id")?)?;
    let text = string("text")?.ok_or("it has no text")?;
    let note = string("note")?;
    let no_day = "its date is not a real day, written as 2026-03-01";
    let date = string("date")?.map(|text| Date::parse(text).ok_or(no_day));
    let date = date.transpose()?;
    let fields = members.get("fields").map_or(Ok(Vec::new()), fields)?;

    let (day, has_note) = (date.map_or(0, Date::number).to_be_bytes(), [u8::from(note.is_some())]);
    let mut content =
        vec![id.as_bytes(), text.as_bytes(), &day, &has_note, note.unwrap_or("").as_bytes()];
    content.extend(fields.iter().flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()]));
    let content_hash = first_bytes(&CONTENT.hash(&content));

    let mut lines = std::collections::BTreeSet::new();
    let named = fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    for (field, text) in [("", text)].into_iter().chain(named) {
        words::for_each_word(text, |word| {
            lines.insert([field, ":", word, "\n"].concat());
        });
    }
    let (note, words) = (note.map(String::from), lines.into_iter().collect());
    Ok(Record { id, date, note, content_hash, words })
}

/// Each folded name with each of its values, in order.
fn fields(given: &Value) -> Result<Vec<(String, String)>, String> {
    let mut fields = Vec::new();
    for (name, values) in given.as_object().ok_or("its fields are not an object")? {
        let folded = words::field_name(name).ok_or_else(|| {
            let rule =
                format!("up to {} bytes of letters, digits, _ and -", words::MAX_FIELD_BYTES);
            format!("no query could name the field {name:.40?}; use {rule}")
        })?;
        if folded == date::FIELD {
            return Err("its date belongs beside id and text, and not in fields".into());
        }
        for value in values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice) {
            let text = match value {
                Value::Null => continue,
                Value::String(text) => text.clone(),
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                _ => return Err(format!("the field {name:.40?} is not text or a list of texts")),
            };
            fields.push((folded.clone(), text));
        }
    }
    fields.sort();
    Ok(fields)
}
