//! The bytes in which segments and records travel. Numbers are big-endian.

use super::Error;
use crate::{bls::G1, points};

/// A segment's U, uncompressed.
pub type Point = [u8; 96];
/// What the service knows a document by.
pub type Handle = [u8; 16];
/// What tells the service whether a document has changed.
pub type Digest = [u8; 16];

/// The most documents in a segment.
pub const MAX_RECORDS: u32 = 1 << 16;
/// The most buckets in a segment.
pub const MAX_BUCKETS: u32 = 1 << 20;
/// A label of 12 bytes, and a masked number.
pub(super) const POSTING_BYTES: usize = 16;
/// Random labels overfill a bucket with a chance below 2⁻³⁰⁰.
const MAX_BUCKET_BYTES: usize = 256 * POSTING_BYTES;
/// The most that a record has before it is sealed. Padding does not take it past this.
pub(super) const MAX_PLAIN_BYTES: usize = 1 << 20;
/// With the AEAD's tag.
const MAX_SEALED_BYTES: usize = MAX_PLAIN_BYTES + 16;
/// Positions are exact as JavaScript's numbers, even after an import of the largest.
const MAX_POSITION: u64 = 1 << 52;

/// What every part of a segment repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Tells the segments of one upload apart.
    pub serial: u64,
    /// The week in which it was written.
    pub epoch: u32,
    /// U.
    pub point: Point,
    /// How many buckets of postings it has.
    pub buckets: u32,
    /// How many records it has, with those that have been removed.
    pub records: u32,
}

/// A record as the service has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SealedRecord {
    /// Its place in the order in which documents were added.
    pub position: u64,
    /// Its document's handle.
    pub handle: Handle,
    /// Its document's digest.
    pub digest: Digest,
    /// Empty once the document has been removed.
    pub sealed: Vec<u8>,
}

impl SealedRecord {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.position.to_be_bytes());
        out.extend(self.handle);
        out.extend(self.digest);
        push_sized(out, &self.sealed);
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let position = cursor.u64().filter(|position| (1..=MAX_POSITION).contains(position))?;
        let (handle, digest) = (cursor.array()?, cursor.array()?);
        let sealed = cursor.sized().filter(|sealed| sealed.len() <= MAX_SEALED_BYTES)?.to_vec();
        Some(Self { position, handle, digest, sealed })
    }
}

/// Consecutive rows of a segment. A segment's rows are its buckets, and then its records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its segment.
    pub header: Header,
    /// How many rows come before it.
    pub first_row: u32,
    /// Its buckets.
    pub buckets: Vec<Vec<u8>>,
    /// Its records.
    pub records: Vec<SealedRecord>,
}

impl Part {
    /// Its bytes, as parts of at most `most_bytes`, or of one row.
    pub fn write(&self, most_bytes: usize) -> Vec<Vec<u8>> {
        let Header { serial, epoch, point, buckets, records } = self.header;
        let (mut parts, mut row) = (Vec::<Vec<u8>>::new(), Vec::new());
        for place in 0..self.buckets.len() + self.records.len() {
            row.clear();
            match self.buckets.get(place) {
                Some(bucket) => push_sized(&mut row, bucket),
                None => self.records[place - self.buckets.len()].write(&mut row),
            }
            match parts.last_mut() {
                Some(part) if part.len() + row.len() <= most_bytes => part.extend(&row),
                _ => {
                    let counts = [buckets, records, self.first_row + place as u32];
                    let counts = counts.map(u32::to_be_bytes);
                    let (serial, epoch) = (serial.to_be_bytes(), epoch.to_be_bytes());
                    parts.push([&serial[..], &epoch, &point, counts.as_flattened(), &row].concat());
                }
            }
        }
        parts
    }

    /// Reads one part's bytes. It leaves U to [`check_points`].
    ///
    /// # Errors
    /// If they are not a part, or pass a limit.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let message = "a part of a segment is malformed, or passes the format's limits";
        Self::parse(Cursor(bytes)).ok_or_else(|| Error::bad_request(message))
    }

    fn parse(mut cursor: Cursor<'_>) -> Option<Self> {
        let header = Header {
            serial: cursor.u64().filter(|&serial| serial <= MAX_POSITION)?,
            epoch: cursor.u32()?,
            point: cursor.array()?,
            buckets: cursor.u32().filter(|count| (1..=MAX_BUCKETS).contains(count))?,
            records: cursor.u32().filter(|count| (1..=MAX_RECORDS).contains(count))?,
        };
        let first_row = cursor.u32()?;
        let mut part = Self { header, first_row, buckets: Vec::new(), records: Vec::new() };
        for row in first_row..header.buckets + header.records {
            if row < header.buckets {
                let fits =
                    |size: usize| size <= MAX_BUCKET_BYTES && size.is_multiple_of(POSTING_BYTES);
                part.buckets.push(cursor.sized().filter(|bucket| fits(bucket.len()))?.to_vec());
            } else {
                part.records.push(SealedRecord::read(&mut cursor)?);
            }
            if cursor.0.is_empty() {
                return Some(part);
            }
        }
        None
    }
}

/// Checks the U of each segment that begins among these parts.
///
/// # Errors
/// If one is not in G1, or is infinity.
pub fn check_points(parts: &[Part]) -> Result<(), Error> {
    let first = parts.iter().filter(|part| part.first_row == 0);
    let given: Vec<_> = first.map(|part| &part.header.point[..]).collect();
    match points::read_all::<G1>(&given).into_iter().find_map(Result::err) {
        Some(error) => Err(Error::bad_request(format!("a segment's point {}", error.cause))),
        None => Ok(()),
    }
}

/// The records that a search found in one segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// The segment's epoch.
    pub epoch: u32,
    /// The segment's U.
    pub point: Point,
    /// Each record after its number, the last first.
    pub records: Vec<(u32, SealedRecord)>,
}

impl Found {
    /// Appends its bytes.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.epoch.to_be_bytes());
        out.extend(self.point);
        out.extend((self.records.len() as u32).to_be_bytes());
        for (number, record) in &self.records {
            out.extend(number.to_be_bytes());
            record.write(out);
        }
    }

    /// Reads any number of them, end to end.
    pub fn read_all(bytes: &[u8]) -> Option<Vec<Self>> {
        let (mut cursor, mut all) = (Cursor(bytes), Vec::new());
        while !cursor.0.is_empty() {
            let (epoch, point, count) = (cursor.u32()?, cursor.array()?, cursor.u32()?);
            let record = |_| Some((cursor.u32()?, SealedRecord::read(&mut cursor)?));
            all.push(Self {
                epoch,
                point,
                records: (0..count).map(record).collect::<Option<_>>()?,
            });
        }
        Some(all)
    }
}

pub(super) fn push_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u32).to_be_bytes());
    out.extend(bytes);
}

/// Bytes that are yet to be read.
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_be_bytes)
    }

    /// Bytes after their length.
    pub fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()? as usize;
        self.0.split_off(..length)
    }
}
