//! Rewrites a gRPC reply as JSON, following the schema.

use pairingd_encoding::Encoding;
use prost::DecodeError;
use prost::encoding::decode_varint;

use crate::protobuf::{Entry, next_entry};
use crate::schema::{Field, Kind, Message};

/// Appends the object that `message` stands for. Fields come in the schema's order. One that is
/// absent is written as its empty value, unless it is optional or `omit_empty`.
pub fn write_message(
    message: &[u8],
    schema: &Message,
    encoding: Encoding,
    out: &mut Vec<u8>,
) -> Result<(), DecodeError> {
    out.push(b'{');
    for field in schema.fields {
        let before = out.len();
        out.push(b'"');
        out.extend_from_slice(field.name.as_bytes());
        out.extend_from_slice(if field.repeated { b"\":[" } else { b"\":" });
        let start = out.len();
        let mut rest = message;
        while !rest.is_empty() {
            match next_entry(&mut rest)? {
                (number, _) if number != field.number => {}
                (_, Entry::Bytes(mut packed)) if matches!(field.kind, Kind::Count) => {
                    while !packed.is_empty() {
                        let count = Entry::Number(decode_varint(&mut packed)?);
                        write_value(count, field, encoding, out)?;
                    }
                }
                (_, entry) => write_value(entry, field, encoding, out)?,
            }
        }
        if out.len() == start && (field.optional || field.omit_empty) {
            out.truncate(before);
        } else if field.repeated {
            close(b']', out);
            out.push(b',');
        } else if out.len() == start {
            write_value(Entry::Other, field, encoding, out)?;
        }
    }
    close(b'}', out);
    Ok(())
}

/// Ends an array or an object, in place of the comma after its last member.
fn close(bracket: u8, out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
}

/// Appends a value and a comma.
fn write_value(
    entry: Entry<'_>,
    field: &Field,
    encoding: Encoding,
    out: &mut Vec<u8>,
) -> Result<(), DecodeError> {
    let (number, bytes) = match entry {
        Entry::Number(number) => (number, &[][..]),
        Entry::Bytes(bytes) => (0, bytes),
        Entry::Other => (0, &[][..]),
    };
    match field.kind {
        Kind::Message(schema) => write_message(bytes, schema, encoding, out)?,
        Kind::Flag => write_json(&(number != 0), out),
        Kind::Count => write_json(&number, out),
        Kind::Bytes | Kind::Point => {
            out.push(b'"');
            encoding.encode_into(bytes, out);
            out.push(b'"');
        }
        Kind::Text | Kind::Choice => write_json(&String::from_utf8_lossy(bytes), out),
        Kind::Scalar | Kind::SnarkjsKey | Kind::SnarkjsProof | Kind::SnarkjsPublic => {
            unreachable!("no reply has a field of this form")
        }
    }
    out.push(b',');
    Ok(())
}

fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("writing to memory");
}
