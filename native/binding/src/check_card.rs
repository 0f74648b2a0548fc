//! The card's bring-up checks.

use pyo3::prelude::*;

use crate::catalogue::parse_address;

/// Calls `report(heading, finding)` for each check that passes. Gives a fault's kind and cause.
#[pyfunction]
pub fn check_card(
    py: Python<'_>,
    address: &str,
    pairings: Option<usize>,
    report: Py<PyAny>,
) -> PyResult<Option<(&'static str, String)>> {
    let (address, mut reported) = (parse_address(address)?, Ok(()));
    let checked = py.detach(|| {
        pairingd_card::check_card(&address, pairings, &mut |heading, finding| {
            if reported.is_ok() {
                reported = Python::attach(|py| report.call1(py, (heading, finding)).map(drop));
            }
        })
    });
    reported.map(|()| checked.err().map(|fault| (fault.kind().name(), fault.to_string())))
}
