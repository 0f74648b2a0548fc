//! Archives: the client's operations, and the service's share of the scheme.

pub mod client;
#[cfg(feature = "service")]
pub mod layout;
#[cfg(feature = "service")]
pub mod search;

use pairingd_schemes::archive::Error;
use pyo3::PyErr;

use crate::failure::Refused;

fn refusal(Error { code, message }: Error) -> PyErr {
    Refused::new_err((code, message, None::<u32>))
}
