//! What an archive keeps of a document, and how that is sealed for the owner.

use chacha20poly1305::{
    ChaCha20Poly1305, KeyInit,
    aead::{Aead, Payload},
};

use super::{
    date::Date,
    layout::{Cursor, Handle, MAX_PLAIN_BYTES, Point, push_sized},
    words,
};
use crate::{Secret, Tag};

const RECORD: Tag = Tag("pairingd/archive/v1/record");
const PADDING_BYTES: usize = 64;
/// The content's hash, the date, three lengths, and whether there is a note.
const FIXED_BYTES: usize = 16 + 4 + 3 * 4 + 1;

/// All that a hit shows, and all that a merge needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(super) id: String,
    pub(super) date: Option<Date>,
    pub(super) note: Option<String>,
    pub(super) content_hash: [u8; 16],
    /// A line `field:word` for each distinct word. Those of the text have an empty field.
    pub(super) words: String,
}

/// Where a record is stored. It opens nowhere else.
pub struct Place<'a> {
    pub epoch: u32,
    pub point: &'a Point,
    pub number: u32,
    pub handle: &'a Handle,
}

impl Place<'_> {
    fn nonce(&self) -> [u8; 12] {
        let mut nonce = [0; 12];
        nonce[8..].copy_from_slice(&self.number.to_be_bytes());
        nonce
    }

    fn associated_data(&self) -> Vec<u8> {
        RECORD.join(&[&self.epoch.to_be_bytes(), self.point, self.handle])
    }
}

impl Record {
    /// Each field and word.
    pub(super) fn words(&self) -> impl Iterator<Item = (&str, &str)> {
        self.words.split_terminator('\n').filter_map(|line| line.split_once(':'))
    }

    /// Calls `found` with each term under which it is listed, perhaps more than once.
    pub(super) fn for_each_term(&self, mut found: impl FnMut(&str)) {
        let mut term = String::new();
        for (field, word) in self.words() {
            words::for_each_term(word, |unit| {
                term.clear();
                term.extend([field, ":", unit]);
                found(&term);
            });
        }
        self.date.into_iter().flat_map(Date::terms).for_each(|term| found(&term));
    }

    pub(super) fn plain_bytes(&self) -> usize {
        FIXED_BYTES + self.id.len() + self.note.as_ref().map_or(0, String::len) + self.words.len()
    }

    /// Its padded bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let length = padded(self.plain_bytes(), PADDING_BYTES);
        let mut bytes = Vec::with_capacity(length);
        bytes.extend(self.content_hash);
        bytes.extend(self.date.map_or(0, Date::number).to_be_bytes());
        bytes.push(self.note.is_some().into());
        for text in [&self.id, self.note.as_deref().unwrap_or(""), &self.words] {
            push_sized(&mut bytes, text.as_bytes());
        }
        bytes.resize(length, 0);
        bytes
    }

    /// Undoes [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut cursor = Cursor(bytes);
        let content_hash = cursor.array()?;
        let date = match cursor.u32()? {
            0 => None,
            number => Some(Date::from_number(number)?),
        };
        let has_note = cursor.array()? != [0];
        let mut text = || String::from_utf8(cursor.sized()?.to_vec()).ok();
        let (id, note, words) = (text()?, text()?, text()?);
        let record = Self { id, date, note: has_note.then_some(note), content_hash, words };
        let names_fit = record.words().all(|(field, _)| field.len() <= words::MAX_FIELD_BYTES);
        (names_fit && bytes.len() <= MAX_PLAIN_BYTES).then_some(record)
    }
}

pub fn seal(key: &Secret<32>, place: &Place<'_>, plain: &[u8]) -> Vec<u8> {
    let payload = Payload { msg: plain, aad: &place.associated_data() };
    cipher(key).encrypt(&place.nonce().into(), payload).expect("a record is short")
}

pub fn open(key: &Secret<32>, place: &Place<'_>, sealed: &[u8]) -> Option<Record> {
    let payload = Payload { msg: sealed, aad: &place.associated_data() };
    Record::from_bytes(&cipher(key).decrypt(&place.nonce().into(), payload).ok()?)
}

fn cipher(key: &Secret<32>) -> ChaCha20Poly1305 {
    ChaCha20Poly1305::new(key.expose().into())
}

/// Rounds a size up to a multiple of `step`, and to one of 16 sizes between two powers of two.
pub fn padded(size: usize, step: usize) -> usize {
    size.max(1).next_multiple_of(step.max(size.next_power_of_two() / 32))
}
