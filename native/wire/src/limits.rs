//! How large a request may be.

use crate::error::{ErrorCode, RequestError};

/// The limit on the elements of all lists together, unless `max_pairs` is raised near it.
const ELEMENTS: usize = 1 << 20;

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

    /// An empty element is 2 bytes on the wire and many more in memory, whether or not it is a pair.
    pub(crate) fn check_elements(&self, elements: usize) -> Result<(), RequestError> {
        let most = ELEMENTS.max(self.max_pairs.saturating_mul(4));
        Self::check(elements, most, "elements in its lists")
    }

    fn check(count: usize, most: usize, unit: &str) -> Result<(), RequestError> {
        if count <= most {
            return Ok(());
        }
        let message = format!("the request has more than {most} {unit}; send it in several parts");
        Err(RequestError::new(ErrorCode::TooLarge, message))
    }
}
