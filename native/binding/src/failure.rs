//! A whole request's failure, as an exception.

use pyo3::create_exception;
use pyo3::exceptions::PyException;
#[cfg(feature = "service")]
use {
    pairingd_pool::Failure, pairingd_wire::RequestError, pyo3::PyErr,
    pyo3::exceptions::PyRuntimeError,
};

create_exception!(
    pairingd._native,
    Refused,
    PyException,
    "A whole request failed. The arguments are its code, its message and any seconds to wait."
);

#[cfg(feature = "service")]
pub fn failure(error: RequestError) -> Failure {
    Failure::new(error.code.name(), error.message)
}

#[cfg(feature = "service")]
pub fn exception(Failure { code, message, retry_after }: Failure) -> PyErr {
    match code {
        Failure::INTERNAL => PyRuntimeError::new_err(message),
        _ => Refused::new_err((code, message, retry_after)),
    }
}

#[cfg(feature = "service")]
pub fn refused(error: RequestError) -> PyErr {
    exception(failure(error))
}
