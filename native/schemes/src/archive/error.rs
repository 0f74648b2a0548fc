//! Why an operation stopped.

use std::fmt;

/// A failure. Its message never holds a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// One of the service's error codes, or `bad_query`, `bad_key`, `bad_export` or `bad_reply`.
    pub code: &'static str,
    /// The cause, for people.
    pub message: String,
}

impl Error {
    pub(super) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(super) fn bad_request(message: impl Into<String>) -> Self {
        Self::new("bad_request", message)
    }

    pub(super) fn bad_reply(cause: impl fmt::Display) -> Self {
        Self::new("bad_reply", format!("the service's reply cannot be trusted: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
