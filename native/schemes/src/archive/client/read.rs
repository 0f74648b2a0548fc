//! Opening the records that the service sends, and trusting none of it.

use std::collections::{BTreeSet, HashMap};

use pairingd_arithmetic::pairing::Checked;

use super::{messages::Searched, session::Session};
use crate::{
    Secret,
    archive::{
        Error, Record,
        keys::{self, Subject},
        layout::{Found, Handle},
        record::{self, Place},
    },
    bls::{G1, G2},
    points,
};

/// The most records that a reply is asked to have.
pub const PAGE_RECORDS: u64 = 8192;
/// The most segments that a request is asked to cover.
pub const PAGE_SEGMENTS: u64 = 1024;

pub struct Opened {
    pub position: u64,
    pub handle: Handle,
    /// `None` for a sender's rubbish.
    pub record: Option<Record>,
}

pub struct Reader<'a> {
    session: &'a Session,
    /// The service hands over damaged segments too, whose records then count as rubbish.
    repairing: bool,
    incarnation: Option<u64>,
    /// Each epoch's trapdoor for records.
    trapdoors: HashMap<u32, Checked<G2>>,
}

impl<'a> Reader<'a> {
    pub fn new(session: &'a Session, repairing: bool) -> Self {
        Self { session, repairing, incarnation: None, trapdoors: HashMap::new() }
    }

    /// A trapdoor for an epoch to come would let the service search what is added then.
    pub fn check_epoch(&self, epoch: u32) -> Result<(), Error> {
        if self.session.key.covers(epoch, self.session.host.now()) {
            return Ok(());
        }
        Err(Error::bad_reply(format!(
            "it names week {epoch}, which is in the future or before the key was made; \
             is this machine's clock right?"
        )))
    }

    /// The records of a reply about the positions above `after` and up to `until`, the last first.
    pub fn open(&mut self, reply: &Searched, after: u64, until: u64) -> Result<Vec<Opened>, Error> {
        if *self.incarnation.get_or_insert(reply.archive.incarnation) != reply.archive.incarnation {
            return Err(Error::new("conflict", "the archive was deleted and made again meanwhile"));
        }
        let found = Found::read_all(&reply.records.0)
            .ok_or_else(|| Error::bad_reply("its records are malformed"))?;
        let positions = found.iter().flat_map(|each| &each.records).map(|each| each.1.position);
        let bounds = [until.saturating_add(1)].into_iter().chain(positions).chain([reply.until]);
        let advances = (after..until).contains(&reply.until) || until <= after;
        if !(advances && (found.is_empty() || bounds.is_sorted_by(|a, b| a > b))) {
            return Err(Error::bad_reply("its positions are out of order"));
        }
        let keys = self.record_keys(&found)?;
        let mut opened = Vec::new();
        for (Found { epoch, point, records }, key) in found.into_iter().zip(keys) {
            opened.extend(records.into_iter().map(|(number, stored)| {
                let place = Place { epoch, point: &point, number, handle: &stored.handle };
                let record = key.as_ref().and_then(|key| record::open(key, &place, &stored.sealed));
                let record = record.filter(|own| self.session.key.handle(&own.id) == stored.handle);
                Opened { position: stored.position, handle: stored.handle, record }
            }));
        }
        Ok(opened)
    }

    /// `None` for a segment whose header is damaged, in a repair.
    fn record_keys(&mut self, found: &[Found]) -> Result<Vec<Option<Secret<32>>>, Error> {
        let Session { key, memory, spread, .. } = self.session;
        let mut keys: Vec<_> =
            found.iter().map(|each| memory.record_key(each.epoch, &each.point)).collect();
        let unknown: Vec<_> = (0..found.len()).filter(|&place| keys[place].is_none()).collect();
        let given: Vec<_> = unknown.iter().map(|&place| &found[place].point[..]).collect();
        let mut checked = Vec::with_capacity(unknown.len());
        for (place, point) in unknown.into_iter().zip(points::read_all::<G1>(&given)) {
            let point = point.map_err(|_| Error::bad_reply("a segment's point is not in G1"));
            match self.check_epoch(found[place].epoch).and(point) {
                Err(_) if self.repairing => {}
                point => checked.push((place, point?)),
            }
        }
        let epochs: BTreeSet<_> = checked.iter().map(|&(place, _)| found[place].epoch).collect();
        let new = epochs.into_iter().filter(|epoch| !self.trapdoors.contains_key(epoch));
        let new: Vec<_> = new.map(|epoch| (epoch, Subject::Records)).collect();
        self.trapdoors.extend(new.iter().map(|each| each.0).zip(key.trapdoors(&new)?));
        let pair = |&(place, point): &(usize, _)| {
            ((point, self.trapdoors[&found[place].epoch]), &found[place].point)
        };
        let (pairs, points): (Vec<_>, Vec<_>) = checked.iter().map(pair).unzip();
        for (&(place, _), key) in checked.iter().zip(keys::record_keys(&pairs, &points, *spread)) {
            memory.keep_record_key(found[place].epoch, &found[place].point, &key);
            keys[place] = Some(key);
        }
        Ok(keys)
    }
}
