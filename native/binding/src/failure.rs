//! A whole request's failure, as an exception.

use pairingd_pool::Failure;
use pairingd_wire::RequestError;
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;

create_exception!(
    pairingd._native,
    Refused,
    PyException,
    "A whole request failed. The arguments are its code, its message and any seconds to wait."
);

pub fn failure(error: RequestError) -> Failure {
    Failure::new(error.code.name(), error.message)
}

pub fn exception(Failure { code, message, retry_after }: Failure) -> PyErr {
    match code {
        Failure::INTERNAL => PyRuntimeError::new_err(message),
        _ => Refused::new_err((code, message, retry_after)),
    }
}

pub fn refused(error: RequestError) -> PyErr {
    exception(failure(error))
}
