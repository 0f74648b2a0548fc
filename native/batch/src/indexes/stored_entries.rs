//! Searching entries without checking them again.

use std::{ops::Range, sync::Arc};

use pairingd_arithmetic::{Group, pairing::Point, with_point};
use pairingd_encoding::{Options, PointCodec, RawPoint};
use subtle::Choice;

use crate::{Answer, Backend, Context, Goal, ItemResult, Pair, Products, TagHash, tag_matches};

/// Entries as the store keeps them. Their points have been through a
/// [`PointCheck`](super::PointCheck).
pub struct StoredEntries {
    group: Group,
    points: Vec<u8>,
    point_bytes: usize,
    tags: Vec<u8>,
    tag_bytes: usize,
    /// For each entry, the bytes of `tags` that are its own.
    tag_ranges: Vec<Range<usize>>,
}

impl StoredEntries {
    /// `tag_counts` has two big-endian bytes for each entry. `None` if the lengths disagree.
    pub fn new(
        options: Options,
        group: Group,
        tag_bytes: usize,
        [points, tags, tag_counts]: [&[u8]; 3],
    ) -> Option<Self> {
        let point_bytes = Self::point_bytes(options, group);
        let (counts, []) = tag_counts.as_chunks() else { return None };
        let mut end = 0;
        let range = |&count| {
            let start = end;
            end += usize::from(u16::from_be_bytes(count)) * tag_bytes;
            start..end
        };
        let tag_ranges: Vec<_> = counts.iter().map(range).collect();
        (points.len() == counts.len() * point_bytes && tags.len() == end).then(|| {
            let (points, tags) = (points.to_vec(), tags.to_vec());
            Self { group, points, point_bytes, tags, tag_bytes, tag_ranges }
        })
    }

    fn point_bytes(options: Options, group: Group) -> usize {
        with_point!(options.curve, group, P => P::standard_bytes(Some(&P::generator())).len())
    }

    /// The work of making each entry's tag under a trapdoor, which is the shared point of a
    /// `context` that reads the standard format. Only the curve's equation is checked again.
    pub fn tagging(&self, context: Arc<Context>, hash: TagHash, backend: Backend) -> Products {
        let pair = |point: &[u8]| {
            let point = Some(RawPoint::Bytes(point.to_vec()));
            match self.group {
                Group::G1 => Pair { g1: point, ..Pair::default() },
                Group::G2 => Pair { g2: point, ..Pair::default() },
            }
        };
        let pairs: Vec<_> = self.points.chunks(self.point_bytes).map(pair).collect();
        let (ends, goal) =
            ((1..=pairs.len()).collect(), Goal::Tags { hash, bytes: TagHash::BYTES });
        Products::new(context, pairs, ends, goal, backend).with_checked_points()
    }

    /// The entries that match, from the results of [`tagging`](Self::tagging).
    ///
    /// # Errors
    /// The first entry whose point is damaged.
    pub fn matches(&self, results: &[ItemResult]) -> Result<Vec<usize>, usize> {
        let mut matches = Vec::new();
        for (entry, (result, own)) in results.iter().zip(&self.tag_ranges).enumerate() {
            let Ok(Answer::Value(digest)) = &result.outcome else { return Err(entry) };
            let digest = digest.as_slice().try_into().expect("the whole digest was asked for");
            let tags = self.tags[own.clone()].chunks(self.tag_bytes);
            if tags.fold(Choice::from(0), |any, tag| any | tag_matches(digest, tag)).into() {
                matches.push(entry);
            }
        }
        Ok(matches)
    }
}
