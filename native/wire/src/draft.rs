//! A request's fields as either protocol gives them, and the checks that make them a [`Request`].

use std::sync::Arc;

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Goal, Products, Search, TagHash};
use pairingd_batch::{Context, Pair};
use pairingd_encoding::{Encoding, GtFormat, Options, PointFormat, RawPoint};

use crate::error::quoted;
use crate::{Envelope, ErrorCode, Request, RequestError, Route};

const FEWEST_TAG_BYTES: u64 = 8;

/// Options that are absent take their defaults.
#[derive(Default)]
pub struct Draft {
    pub curve: Option<String>,
    pub pairing: Option<String>,
    pub backend: Option<String>,
    pub infinity: Option<String>,
    pub point_format: Option<String>,
    pub gt_format: Option<String>,
    pub timeout_ms: Option<u64>,
    pub g1: Option<RawPoint>,
    pub g2: Option<RawPoint>,
    pub pairs: Vec<Pair>,
    pub ends: Vec<usize>,
    pub hash: Option<String>,
    pub prefix: Vec<u8>,
    pub tag_bytes: Option<u64>,
    pub tags: Vec<Result<Vec<u8>, String>>,
}

/// The value that `given` names among `choices`, whose first is the default.
pub fn choose<T: Copy>(
    field: &str,
    given: Option<&str>,
    choices: &[(&str, T)],
) -> Result<T, RequestError> {
    let Some(given) = given else { return Ok(choices[0].1) };
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        let (given, names) = (quoted(given), names.join(", "));
        RequestError::bad_request(format!("{field} cannot be {given}; choose from {names}"))
    })
}

/// The same among the values that a curve has.
fn choose_on<T: Copy>(
    curve: Curve,
    field: &str,
    given: &Option<String>,
    values: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, RequestError> {
    let choices: Vec<_> = values.iter().map(|&value| (name(value), value)).collect();
    choose(&format!("{field} on {}", curve.name()), given.as_deref(), &choices)
}

impl Draft {
    /// Ends the item that the pairs pushed since the last call make up.
    pub fn end_item(&mut self) {
        self.ends.push(self.pairs.len());
    }

    pub fn finish(mut self, route: Route, encoding: Encoding) -> Result<Request, RequestError> {
        let options = self.options(route)?;
        let backends = [("auto", Backend::Auto), ("cpu", Backend::Cpu), ("fpga", Backend::Fpga)];
        let backend = choose("backend", self.backend.as_deref(), &backends)?;
        let goal = match route {
            Route::Pairings | Route::Products => Goal::Values,
            Route::Checks => Goal::Verdicts,
            Route::Search => Goal::Matches(self.search()?),
        };
        let context =
            Context::new(options, self.g1.as_ref(), self.g2.as_ref()).map_err(|error| {
                let message = format!("the shared {}", Route::Pairings.describe(&error));
                RequestError::new(ErrorCode::Item(error.code), message)
            })?;
        let Self { pairs, ends, timeout_ms, .. } = self;
        let work = Box::new(Products::new(Arc::new(context), pairs, ends, goal, backend));
        Ok(Request { work, backend, envelope: Envelope { route, options, encoding }, timeout_ms })
    }

    fn options(&self, route: Route) -> Result<Options, RequestError> {
        let curve = self.curve.as_deref().ok_or_else(|| {
            let names = Curve::ALL.map(Curve::name).join(", ");
            RequestError::bad_request(format!("curve is missing; choose from {names}"))
        })?;
        let curve: Curve = curve.parse().map_err(RequestError::bad_request)?;
        // An entry at infinity would match every trapdoor, so search rejects it by default.
        let mut infinity = [("allow", false), ("reject", true)];
        infinity.rotate_left(usize::from(route == Route::Search));
        let (points, values) = (PointFormat::offered(curve), GtFormat::offered(curve));
        Ok(Options {
            curve,
            pairing: choose_on(curve, "pairing", &self.pairing, curve.pairings(), |p| p.name())?,
            point_format: choose_on(curve, "point_format", &self.point_format, points, |f| {
                f.name()
            })?,
            gt_format: choose_on(curve, "gt_format", &self.gt_format, values, |f| f.name())?,
            reject_infinity: choose("infinity", self.infinity.as_deref(), &infinity)?,
        })
    }

    fn search(&mut self) -> Result<Search, RequestError> {
        if self.g1.is_some() == self.g2.is_some() {
            let message = "search needs the trapdoor as its one shared point: g1 or g2, not both";
            return Err(RequestError::bad_request(message));
        }
        for pair in &mut self.pairs {
            let place = if self.g1.is_some() { &mut pair.g1 } else { &mut pair.g2 };
            if place.is_some() {
                *place = Some(RawPoint::Malformed("is the trapdoor, which no entry may override"));
            }
        }
        let most = TagHash::BYTES as u64;
        let length = self.tag_bytes.unwrap_or(most);
        if !(FEWEST_TAG_BYTES..=most).contains(&length) {
            let message = format!("tag_bytes must be from {FEWEST_TAG_BYTES} to {most}");
            return Err(RequestError::bad_request(message));
        }
        let sized = |tag: Vec<u8>| match tag.len() {
            bytes if bytes as u64 == length => Ok(tag),
            bytes => Err(format!("has {bytes} bytes, but tag_bytes is {length}")),
        };
        type Start = fn(&[u8]) -> TagHash;
        let hashes: [(_, Start); 2] =
            [("sha256", TagHash::sha256), ("sha3-256", TagHash::sha3_256)];
        Ok(Search {
            hash: choose("hash", self.hash.as_deref(), &hashes)?(&self.prefix),
            tags: self.tags.drain(..).map(|tag| tag.and_then(sized)).collect(),
        })
    }
}
