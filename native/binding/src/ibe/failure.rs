//! The scheme's errors, as exceptions.

use std::io;

use pairingd_schemes::ibe::Error;
use pyo3::prelude::*;

use crate::failure::Refused;

pub fn refused(error: Error) -> PyErr {
    Refused::new_err((error.kind.name(), error.message, None::<u32>))
}

/// A file's own exception goes on as it was.
pub fn stream_failure(error: io::Error) -> PyErr {
    error.downcast().map_or_else(PyErr::from, refused)
}
