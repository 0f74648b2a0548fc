//! The kernels for the prime curves, and the process's choice among them.

use pairingd_arithmetic::{Kernel, selection};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Each kernel's name, and whether this processor has it.
#[pyfunction]
pub fn kernels() -> Vec<(&'static str, bool)> {
    Kernel::ALL.map(|kernel| (kernel.name(), kernel.is_supported())).into()
}

/// The name of the kernel in use.
#[pyfunction]
pub fn current_kernel() -> &'static str {
    Kernel::current().name()
}

/// Chooses the kernel, and gives the names of quicker ones that it passed over, with the reasons.
#[pyfunction]
pub fn choose_kernel(forced: Option<&str>) -> PyResult<Vec<(&'static str, &'static str)>> {
    let choice = forced.map(str::parse).transpose().and_then(selection::choose);
    let passed_over = &choice.map_err(PyValueError::new_err)?.passed_over;
    Ok(passed_over.iter().map(|(kernel, reason)| (kernel.name(), reason.as_str())).collect())
}
