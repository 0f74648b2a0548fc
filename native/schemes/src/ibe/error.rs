//! Why something was refused. No message holds a secret.

use std::{fmt, io};

use pairingd_arithmetic::named_enum;

named_enum! {
    /// The kind of an error.
    Kind as "kind" {
        /// A name cannot be encrypted to.
        BadName = "bad_name",
        /// A key, a share or an authority cannot be read or made.
        BadKey = "bad_key",
        /// No key opens the file.
        WrongKey = "wrong_key",
        /// The file is damaged, cut short, or no age file.
        Damaged = "damaged",
    }
}

/// A refusal.
#[derive(Clone, Debug)]
pub struct Error {
    /// Its kind.
    pub kind: Kind,
    /// Its cause, for the user.
    pub message: String,
}

impl Kind {
    pub(super) fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A stream gives its refusals in this form, and its source's and sink's own errors as they came.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
