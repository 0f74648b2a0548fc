//! A name's keys, and the age identity file that holds them.

use std::{collections::BTreeMap, fmt, hint::black_box};

use pairingd_arithmetic::pairing::Checked;
use zeroize::Zeroizing;

use super::{
    error::{Error, Kind},
    name::Name,
    public_key::{Epoch, PublicKey},
    text::{self, Line},
};
use crate::{bls::G2, points};

/// An epoch's number and its compressed point.
const RECORD_BYTES: usize = 4 + 96;
/// age starts a plugin for each line, and reads no line of over 64 KiB.
const EPOCHS_IN_A_LINE: usize = 256;

/// The point D of one name, for each of some epochs. It is wiped when dropped, and never printed.
#[derive(Clone)]
pub struct PrivateKey {
    pub(super) authority: PublicKey,
    pub(super) name: Name,
    pub(super) points: BTreeMap<Epoch, Checked<G2>>,
}

impl PrivateKey {
    /// Whose it is.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Who issued it.
    pub fn authority(&self) -> &PublicKey {
        &self.authority
    }

    /// The epochs that it opens, in order.
    pub fn epochs(&self) -> Vec<Epoch> {
        self.points.keys().copied().collect()
    }

    /// One key for each name and authority among these, with all of its epochs.
    pub fn merge<'a>(keys: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut merged = BTreeMap::new();
        for key in keys {
            let place = merged.entry((key.authority.fingerprint(), &key.name));
            place.or_insert_with(|| key.clone()).points.extend(&key.points);
        }
        merged.into_values().collect()
    }

    /// The keys in a file, [merged](Self::merge).
    ///
    /// # Errors
    /// If there are none, or a line is anything else.
    pub fn read_all(text: &str) -> Result<Vec<Self>, Error> {
        let keys = text::lines(text).map(|line| Line::PRIVATE_KEY.read(line, Self::from_bytes));
        match keys.collect::<Result<Vec<_>, _>>()?.as_slice() {
            [] => Err(Kind::BadKey.because("there is no private key in this")),
            keys => Ok(Self::merge(keys)),
        }
    }

    fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let (authority, name) = PublicKey::take_with_name(&mut bytes)?;
        let (records @ [_, ..], []) = bytes.as_chunks::<RECORD_BYTES>() else { return None };
        let (epochs, points): (Vec<&[u8; 4]>, Vec<_>) =
            records.iter().filter_map(|record| record.split_first_chunk()).unzip();
        let epochs = epochs.into_iter().map(|bytes| Epoch::from_be_bytes(*bytes));
        let points = epochs.zip(points::read_all(&points)).map(|(epoch, d)| Some((epoch, d.ok()?)));
        Some(Self { authority, name, points: points.collect::<Option<_>>()? })
    }

    /// The text of its file.
    pub fn to_text(&self) -> Zeroizing<String> {
        let records: Vec<_> = self.points.iter().collect();
        let mut lines = vec![Zeroizing::new(format!(
            "# The private key of {}, from the authority {}. Keep it secret.\n",
            self.name,
            self.authority.fingerprint()
        ))];
        for records in records.chunks(EPOCHS_IN_A_LINE) {
            let mut bytes = Zeroizing::new(Vec::with_capacity(records.len() * RECORD_BYTES));
            for (epoch, point) in records {
                bytes.extend(epoch.to_be_bytes());
                bytes.extend_from_slice(&Zeroizing::new(points::compressed(point)));
            }
            let mut line =
                Line::PRIVATE_KEY.write(&[&self.authority.with_name(&self.name), &bytes]);
            line.make_ascii_uppercase();
            let dates = self.authority.dates(*records[0].0, *records[records.len() - 1].0);
            lines.push(Zeroizing::new(["# ", &dates, "\n", &line, "\n"].concat()));
        }
        Zeroizing::new(lines.iter().map(|line| line.as_str()).collect::<Vec<_>>().concat())
    }
}

impl Drop for PrivateKey {
    fn drop(&mut self) {
        self.points.values_mut().for_each(|point| *point = points::generator());
        black_box(&self.points);
    }
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey").field("name", &self.name).finish_non_exhaustive()
    }
}
