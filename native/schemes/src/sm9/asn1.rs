//! Every structure of SM9 is a short SEQUENCE, which its fields' tags tell from the others.

use der::{
    Decode, Encode, Reader, Tag, Tagged,
    asn1::{AnyRef, BitStringRef, UintRef},
};
use zeroize::Zeroizing;

use super::SecretBytes;

/// The most fields in any of them. Reading stops there, so a long input takes no memory.
const MOST_FIELDS: usize = 4;

/// One field of a SEQUENCE.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field<'a> {
    /// Big-endian and unsigned.
    Integer(&'a [u8]),
    Bits(&'a [u8]),
    Octets(&'a [u8]),
    /// The bytes of its arcs.
    Oid(&'a [u8]),
    Null,
    /// Its whole DER.
    Sequence(&'a [u8]),
}

/// The fields of the SEQUENCE that is all of `der`.
pub fn fields(der: &[u8]) -> Option<Vec<Field<'_>>> {
    let read = AnyRef::from_der(der).ok()?.sequence(|reader| {
        let mut fields = Vec::new();
        while !reader.is_finished() && fields.len() < MOST_FIELDS {
            let whole = reader.tlv_bytes()?;
            let any = AnyRef::from_der(whole)?;
            let unexpected = || der::Error::from(any.tag().value_error());
            fields.push(match any.tag() {
                Tag::Integer => Field::Integer(any.decode_as::<UintRef<'_>>()?.as_bytes()),
                Tag::BitString => Field::Bits(
                    any.decode_as::<BitStringRef<'_>>()?.as_bytes().ok_or_else(unexpected)?,
                ),
                Tag::OctetString => Field::Octets(any.value()),
                Tag::ObjectIdentifier => Field::Oid(any.value()),
                Tag::Null => Field::Null,
                Tag::Sequence => Field::Sequence(whole),
                _ => return Err(unexpected()),
            });
        }
        Ok(fields)
    });
    read.ok()
}

/// The DER of a SEQUENCE.
///
/// # Panics
/// If it would have 4 GiB or more.
pub fn sequence(fields: &[Field<'_>]) -> SecretBytes {
    let write = || {
        let mut parts = Vec::new();
        for field in fields {
            parts.push(Zeroizing::new(match *field {
                Field::Integer(bytes) => UintRef::new(bytes)?.to_der()?,
                Field::Bits(bytes) => BitStringRef::from_bytes(bytes)?.to_der()?,
                Field::Octets(bytes) => AnyRef::new(Tag::OctetString, bytes)?.to_der()?,
                Field::Oid(bytes) => AnyRef::new(Tag::ObjectIdentifier, bytes)?.to_der()?,
                Field::Null => AnyRef::NULL.to_der()?,
                Field::Sequence(der) => der.to_vec(),
            }));
        }
        let parts: Vec<&[u8]> = parts.iter().map(|part| &part[..]).collect();
        AnyRef::new(Tag::Sequence, &Zeroizing::new(parts.concat()))?.to_der()
    };
    Zeroizing::new(write().expect("messages are bounded"))
}

/// A number with the zeros that make it 32 bytes, if it has no more.
pub fn padded(number: &[u8]) -> Option<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new([0; 32]);
    bytes[32usize.checked_sub(number.len())?..].copy_from_slice(number);
    Some(bytes)
}
