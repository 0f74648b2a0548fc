//! A request that has been read and checked as a whole.

use pairingd_batch::ItemError;
use pairingd_batch::{Backend, Work};
use pairingd_encoding::{Encoding, Options};

use crate::{ErrorCode, RequestError};

/// The four things that can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// One value for each pair.
    Pairings,
    /// One value for each list of pairs.
    Products,
    /// One verdict for each list of pairs.
    Checks,
    /// The entries that match a trapdoor.
    Search,
}

impl Route {
    /// The route that has this last segment in its path.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "pairings" => Some(Route::Pairings),
            "products" => Some(Route::Products),
            "checks" => Some(Route::Checks),
            "search" => Some(Route::Search),
            _ => None,
        }
    }

    /// The field that lists its items.
    pub(crate) fn items_field(self) -> &'static str {
        match self {
            Route::Pairings => "pairs",
            Route::Products => "products",
            Route::Checks => "checks",
            Route::Search => "entries",
        }
    }

    /// An item's error, in a sentence that names the point as this route's request does.
    pub(crate) fn describe(self, error: &ItemError) -> String {
        let ItemError { pair, cause, .. } = error;
        match (error.group, self) {
            (None, _) => cause.clone(),
            (Some(group), Route::Pairings | Route::Search) => format!("{} {cause}", group.name()),
            (Some(group), _) => format!("pairs[{pair}].{} {cause}", group.name()),
        }
    }
}

/// How large a request may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Pairs, over all its items. An item with none counts as one.
    pub max_pairs: usize,
    /// Bytes, as sent.
    pub max_body_bytes: usize,
}

impl Limits {
    /// Refuses a body that is too long.
    pub fn check_bytes(&self, bytes: usize) -> Result<(), RequestError> {
        Self::check(bytes, self.max_body_bytes, "bytes")
    }

    pub(crate) fn check_pairs(&self, pairs: usize) -> Result<(), RequestError> {
        Self::check(pairs, self.max_pairs, "pairs")
    }

    fn check(count: usize, most: usize, unit: &str) -> Result<(), RequestError> {
        if count <= most {
            return Ok(());
        }
        let message = format!("the request has more than {most} {unit}; send it in several parts");
        Err(RequestError::new(ErrorCode::TooLarge, message))
    }
}

/// What a reply must remember of its request.
#[derive(Clone, Copy)]
pub struct Envelope {
    /// What was asked.
    pub route: Route,
    /// The curve and the formats.
    pub options: Options,
    /// How JSON writes bytes.
    pub encoding: Encoding,
}

/// A request, ready for the pool.
pub struct Request {
    /// The work.
    pub work: Box<dyn Work>,
    /// Where it may run.
    pub backend: Backend,
    /// How to reply.
    pub envelope: Envelope,
    /// How long the caller will wait.
    pub timeout_ms: Option<u64>,
}
