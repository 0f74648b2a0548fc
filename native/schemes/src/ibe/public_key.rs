//! All that a sender needs to know of an authority.

use std::{fmt, num::NonZeroU16};

use pairingd_arithmetic::pairing::Checked;

use super::{error::Error, name::Name, text::Line};
use crate::{
    Tag,
    bls::{G1, G2},
    points,
};

const FINGERPRINT: Tag = Tag("pairingd/ibe/v1/fingerprint");
const IDENTITY: Tag = Tag("pairingd/ibe/v1/identity");
const SECONDS_IN_A_DAY: u64 = 86_400;

/// The number of whole epochs since 1970 began.
pub type Epoch = u32;

/// How a file names an authority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub [u8; 16]);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// An authority's point sG, and the length of its epochs.
#[derive(Clone)]
pub struct PublicKey {
    pub(super) point: Checked<G1>,
    compressed: [u8; 48],
    fingerprint: Fingerprint,
    epoch_days: NonZeroU16,
}

impl PublicKey {
    pub(super) fn new(point: Checked<G1>, epoch_days: NonZeroU16) -> Self {
        let compressed: [u8; 48] = points::compressed(&point).try_into().expect("a point of G1");
        let hash = FINGERPRINT.hash(&[&compressed]);
        let fingerprint = Fingerprint(*hash.expose().first_chunk().expect("half of the hash"));
        Self { point, compressed, fingerprint, epoch_days }
    }

    /// The authority's short name.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The length of an epoch.
    pub fn epoch_days(&self) -> u16 {
        self.epoch_days.get()
    }

    /// The epoch that holds a Unix time.
    pub fn epoch_at(&self, seconds: u64) -> Epoch {
        (seconds / SECONDS_IN_A_DAY / u64::from(self.epoch_days())).try_into().unwrap_or(Epoch::MAX)
    }

    /// The Unix time at which an epoch begins.
    pub fn epoch_start(&self, epoch: Epoch) -> u64 {
        u64::from(epoch) * u64::from(self.epoch_days()) * SECONDS_IN_A_DAY
    }

    /// The days from the start of one epoch to the end of another, in words.
    pub(super) fn dates(&self, first: Epoch, last: Epoch) -> String {
        let date = |day: u64| {
            let (year, month, day) = datealgo::rd_to_date(day.min(datealgo::RD_MAX as u64) as i32);
            format!("{year}-{month:02}-{day:02}")
        };
        let day = |epoch| self.epoch_start(epoch) / SECONDS_IN_A_DAY;
        format!("{} to {}", date(day(first)), date(day(last) + u64::from(self.epoch_days()) - 1))
    }

    /// What `age -r` takes, to encrypt to the name in whichever epoch it then is.
    pub fn recipient(&self, name: &Name) -> String {
        Line::RECIPIENT.write(&[&self.with_name(name)]).to_string()
    }

    /// Reads a [`recipient`](Self::recipient).
    ///
    /// # Errors
    /// If it is not one.
    pub fn from_recipient(text: &str) -> Result<(Self, Name), Error> {
        Line::RECIPIENT
            .read(text, |mut bytes| Self::take_with_name(&mut bytes).filter(|_| bytes.is_empty()))
    }

    /// How a recipient and a private key begin.
    pub(super) fn with_name(&self, name: &Name) -> Vec<u8> {
        let name = name.as_str().as_bytes();
        const { assert!(Name::MAX_BYTES <= u8::MAX as usize) };
        [&self.compressed[..], &self.epoch_days().to_be_bytes(), &[name.len() as u8], name].concat()
    }

    /// Takes what [`with_name`](Self::with_name) wrote off the front.
    pub(super) fn take_with_name(bytes: &mut &[u8]) -> Option<(Self, Name)> {
        let point = points::read(bytes.split_off(..48)?).ok()?;
        let &[high, low, length] = bytes.split_off(..3)? else { return None };
        let name = Name::from_stored(bytes.split_off(..usize::from(length))?)?;
        Some((Self::new(point, NonZeroU16::new(u16::from_be_bytes([high, low]))?), name))
    }

    /// The bytes ID, which a private key belongs to.
    pub(super) fn identity(&self, name: &Name, epoch: Epoch) -> Vec<u8> {
        IDENTITY.join(&[&self.compressed, &epoch.to_be_bytes(), name.as_str().as_bytes()])
    }

    /// Q for the name in each epoch.
    pub(super) fn identity_points(&self, name: &Name, epochs: &[Epoch]) -> Vec<Checked<G2>> {
        hash_identities(&epochs.iter().map(|&epoch| self.identity(name, epoch)).collect::<Vec<_>>())
    }
}

/// Q for each ID.
pub(super) fn hash_identities(identities: &[impl AsRef<[u8]>]) -> Vec<Checked<G2>> {
    IDENTITY.hash_to_g2(&identities.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}
