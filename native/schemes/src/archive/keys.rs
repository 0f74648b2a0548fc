//! An archive's keys, and everything that is derived from them.

use std::ops::Range;

use pairingd_arithmetic::{Curve, pairing::Checked};
use pairingd_encoding::Encoding;
use zeroize::Zeroizing;

use super::{
    Error, epoch,
    layout::{Digest, Handle, Point},
};
use crate::{
    Secret, Tag,
    bls::{self, G1, G2, Scalar},
    points,
};

const CHECK: Tag = Tag("pairingd/archive/v1/check");
const FINGERPRINT: Tag = Tag("pairingd/archive/v1/fingerprint");
const TOKEN: Tag = Tag("pairingd/archive/v1/token");
const HANDLE: Tag = Tag("pairingd/archive/v1/handle");
const DIGEST: Tag = Tag("pairingd/archive/v1/digest");
const TERM: Tag = Tag("pairingd/archive/v1/term");
const RECORDS: Tag = Tag("pairingd/archive/v1/records");
const POINT: Tag = Tag("pairingd/archive/v1/point");
const VALUE: Tag = Tag("pairingd/archive/v1/value");
const LIST_KEY: Tag = Tag("pairingd/archive/v1/list-key");
const RECORD_KEY: Tag = Tag("pairingd/archive/v1/record-key");

const OWNER_LABEL: &str = "pairingd-archive-owner-1";
const SENDER_LABEL: &str = "pairingd-archive-sender-1";
const CHECK_BYTES: usize = 4;

/// Calls a function on ranges that together make `0..count`, perhaps on several threads, and joins
/// the results in order.
pub type Spread =
    fn(count: usize, &(dyn Fn(Range<usize>) -> Vec<Secret<32>> + Sync)) -> Vec<Secret<32>>;

/// The [`Spread`] of a host that has no threads.
pub const fn on_this_thread() -> Spread {
    |count, work| work(0..count)
}

/// An owner's key, or a sender's, which can only add.
#[derive(Clone)]
pub struct Key {
    first_epoch: u32,
    /// k.
    shared: Secret<32>,
    /// S = sG.
    public: Checked<G1>,
    /// s.
    secret: Option<Scalar>,
}

impl Key {
    /// A new owner's key. `now` is in Unix seconds.
    pub fn generate(now: u64) -> Self {
        Self::of_owner(epoch::earliest(now), Secret::random(), Scalar::random())
    }

    fn of_owner(first_epoch: u32, shared: Secret<32>, secret: Scalar) -> Self {
        let public = points::multiply(&points::generator(), &secret);
        Self { first_epoch, shared, public, secret: Some(secret) }
    }

    /// The part of it that senders get.
    #[must_use]
    pub fn for_senders(&self) -> Self {
        Self { secret: None, ..self.clone() }
    }

    /// Whether it can do more than add.
    pub fn is_owner(&self) -> bool {
        self.secret.is_some()
    }

    /// Its line in a key file.
    pub fn to_text(&self) -> Zeroizing<String> {
        let (label, own) = match &self.secret {
            Some(secret) => (OWNER_LABEL, secret.to_bytes().expose().to_vec()),
            None => (SENDER_LABEL, points::compressed(&self.public)),
        };
        let fields = [&self.first_epoch.to_be_bytes()[..], self.shared.expose(), &own];
        let body = Zeroizing::new(fields.concat());
        drop(Zeroizing::new(own));
        let mut text = Vec::with_capacity(label.len() + 1 + 2 * (body.len() + CHECK_BYTES));
        text.extend_from_slice(label.as_bytes());
        text.push(b':');
        Encoding::Hex.encode_into(&body, &mut text);
        Encoding::Hex.encode_into(&check(label, &body), &mut text);
        Zeroizing::new(String::from_utf8(text).expect("ASCII"))
    }

    /// Reads a key file. Blank lines, and lines that start with `#`, are passed over.
    ///
    /// # Errors
    /// If it is not one whole key.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let bad = |message| Error::new("bad_key", message);
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let (label, digits) = match lines.next().map(|line| line.split_once(':')) {
            Some(Some(found @ (OWNER_LABEL | SENDER_LABEL, _))) => found,
            Some(Some((label, _))) if label.starts_with("pairingd-archive-") => {
                return Err(bad("this archive key is of a later release; upgrade pairingd"));
            }
            _ => {
                return Err(bad("this is not an archive key, which starts with pairingd-archive-"));
            }
        };
        if lines.next().is_some() {
            return Err(bad("an archive key is one line, and more follows it here"));
        }
        Self::read(label, digits).ok_or_else(|| bad("this archive key is cut short or altered"))
    }

    fn read(label: &str, digits: &str) -> Option<Self> {
        let bytes = Zeroizing::new(Encoding::Hex.decode(digits.as_bytes()).ok()?);
        let (body, given) = bytes.split_last_chunk()?;
        if Secret::new(*given) != Secret::new(check(label, body)) {
            return None;
        }
        let (first_epoch, rest) = body.split_first_chunk()?;
        let (shared, own) = rest.split_first_chunk()?;
        let (first_epoch, shared) = (u32::from_be_bytes(*first_epoch), Secret::new(*shared));
        if label == OWNER_LABEL {
            return Some(Self::of_owner(first_epoch, shared, Scalar::from_bytes(own)?));
        }
        Some(Self { first_epoch, shared, public: points::read(own).ok()?, secret: None })
    }

    /// What the service knows the key by. An owner's key and its senders' have the same.
    pub fn fingerprint(&self) -> [u8; 32] {
        let (epoch, public) = (self.first_epoch.to_be_bytes(), points::compressed(&self.public));
        *FINGERPRINT.mac(&self.shared, &[&epoch, &public]).expose()
    }

    /// What shows the service that a request is the owner's.
    pub(super) fn token(&self) -> Result<Secret<32>, Error> {
        Ok(TOKEN.mac(&self.secret()?.to_bytes(), &[]))
    }

    fn secret(&self) -> Result<&Scalar, Error> {
        let message = "this is a sender's key, which can only add; that needs the owner's";
        self.secret.as_ref().ok_or_else(|| Error::new("wrong_key", message))
    }

    pub(super) fn handle(&self, id: &str) -> Handle {
        first_bytes(&HANDLE.mac(&self.shared, &[id.as_bytes()]))
    }

    pub(super) fn digest(&self, content_hash: &[u8]) -> Digest {
        first_bytes(&DIGEST.mac(&self.shared, &[content_hash]))
    }

    /// Whether a segment of this epoch can have been written by now, under this key.
    pub(super) fn covers(&self, epoch: u32, now: u64) -> bool {
        (self.first_epoch..=epoch::latest(now)).contains(&epoch)
    }

    /// W for each.
    fn hash(&self, subjects: &[(u32, Subject<'_>)]) -> Vec<Checked<G2>> {
        let mac = |(epoch, subject): &(u32, _)| match subject {
            Subject::Term(term) => TERM.mac(&self.shared, &[&epoch.to_be_bytes(), term.as_bytes()]),
            Subject::Records => RECORDS.mac(&self.shared, &[&epoch.to_be_bytes()]),
        };
        let macs: Vec<_> = subjects.iter().map(mac).collect();
        POINT.hash_to_g2(&macs.iter().map(|mac| &mac.expose()[..]).collect::<Vec<_>>())
    }

    /// T = sW for each. That of [`Subject::Records`] must never be sent.
    pub(super) fn trapdoors(
        &self,
        subjects: &[(u32, Subject<'_>)],
    ) -> Result<Vec<Checked<G2>>, Error> {
        let secret = self.secret()?;
        if subjects.is_empty() {
            return Ok(Vec::new());
        }
        Ok(points::multiply_all(&self.hash(subjects), secret))
    }

    /// Draws u for a new segment. Gives U, and the segment's key for each subject.
    pub(super) fn encapsulate(
        &self,
        epoch: u32,
        subjects: &[Subject<'_>],
        spread: Spread,
    ) -> (Point, Vec<Secret<32>>) {
        let both = points::multiply_all(&[points::generator(), self.public], &Scalar::random());
        let point: Point = points::uncompressed(&both[0]).try_into().expect("a point of G1");
        let block = |subjects: &[Subject<'_>]| {
            let hashed = self.hash(&subjects.iter().map(|&each| (epoch, each)).collect::<Vec<_>>());
            let values = bls::pair_all(&hashed.iter().map(|&w| (both[1], w)).collect::<Vec<_>>());
            let keys = subjects.iter().zip(&values);
            keys.map(|(subject, value)| subject.key(&value_hash(value), &point)).collect::<Vec<_>>()
        };
        let work = |range| subjects[range as Range<_>].chunks(BLOCK).flat_map(block).collect();
        (point, spread(subjects.len(), &work))
    }
}

/// So many values of the pairing are held at once.
const BLOCK: usize = 256;

/// What a segment has a key for.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// One term's list of documents.
    Term(&'a str),
    /// All its records.
    Records,
}

impl Subject<'_> {
    fn key(self, value_hash: &Secret<32>, point: &Point) -> Secret<32> {
        match self {
            Self::Term(_) => list_key(value_hash, point),
            Self::Records => RECORD_KEY.mac(value_hash, &[point]),
        }
    }
}

/// K, from the hash of e(U, T).
pub fn list_key(value_hash: &Secret<32>, point: &Point) -> Secret<32> {
    LIST_KEY.mac(value_hash, &[point])
}

/// The key to each segment's records, from its U, and its epoch's trapdoor for records.
pub fn record_keys(
    pairs: &[(Checked<G1>, Checked<G2>)],
    points: &[&Point],
    spread: Spread,
) -> Vec<Secret<32>> {
    let key = |(value, point)| Subject::Records.key(&value_hash(&value), point);
    spread(pairs.len(), &|range| {
        let values = bls::pair_all(&pairs[range.clone()]);
        values.into_iter().zip(points[range].iter().copied()).map(key).collect()
    })
}

fn value_hash(value: &bls::Gt) -> Secret<32> {
    VALUE.hash(&[&bls::value_bytes(value)])
}

/// What SHA-256 takes in before a pairing's value, so that a card can do that hashing.
pub fn value_prefix() -> Vec<u8> {
    let value = vec![0; Curve::Bls12_381.gt_bytes()];
    let mut joined = VALUE.join(&[&value]);
    joined.truncate(joined.len() - value.len());
    joined
}

fn check(label: &str, body: &[u8]) -> [u8; CHECK_BYTES] {
    first_bytes(&CHECK.hash(&[label.as_bytes(), body]))
}

pub fn first_bytes<const N: usize>(hash: &Secret<32>) -> [u8; N] {
    hash.xor(&[0; N])
}
