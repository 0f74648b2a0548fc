//! The client's local group operations, in a caller's formats. All run without the GIL.

use std::str::FromStr;

use pairingd_arithmetic::{Curve, Group};
use pairingd_batch::group::{self, Error};
use pairingd_batch::{Answer, Context, Pair, Want};
use pairingd_encoding::{GtFormat, Options, PointFormat, RawPoint};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::Refused;

/// Elements, each with its scalar.
type Terms = Vec<(PyBackedBytes, PyBackedBytes)>;

fn bad_request(message: String) -> PyErr {
    Refused::new_err(("bad_request", message, None::<u32>))
}

fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(work).map_err(|error| Refused::new_err((error.code.name(), error.cause, None::<u32>)))
}

/// The value that `given` names among those that the curve offers, whose first is the default.
fn choose<T>(curve: Curve, field: &str, given: Option<&str>, offered: &[T]) -> PyResult<T>
where
    T: Copy + FromStr + PartialEq + ToString,
{
    let Some(given) = given else { return Ok(offered[0]) };
    let chosen = given.trim().to_ascii_lowercase().parse().ok();
    chosen.filter(|value| offered.contains(value)).ok_or_else(|| {
        let names: Vec<String> = offered.iter().map(T::to_string).collect();
        bad_request(format!("{field} on {curve} must be one of {}", names.join(", ")))
    })
}

/// A curve's scalars, its pairing and its GT.
#[pyclass(frozen, module = "pairingd._native")]
pub struct Arithmetic(Options);

#[pymethods]
impl Arithmetic {
    #[new]
    fn new(
        curve: &str,
        pairing: Option<&str>,
        point_format: Option<&str>,
        gt_format: Option<&str>,
    ) -> PyResult<Self> {
        let curve: Curve = curve.parse().map_err(bad_request)?;
        Ok(Self(Options {
            pairing: choose(curve, "pairing", pairing, curve.pairings())?,
            point_format: choose(curve, "point_format", point_format, PointFormat::offered(curve))?,
            gt_format: choose(curve, "gt_format", gt_format, GtFormat::offered(curve))?,
            ..Options::new(curve)
        }))
    }

    #[getter]
    fn curve(&self) -> &'static str {
        self.0.curve.name()
    }

    #[getter]
    fn order(&self) -> Vec<u8> {
        self.0.curve.order()
    }

    fn points(&self, group: &str) -> PyResult<Points> {
        let Options { curve, point_format: format, .. } = self.0;
        Ok(Points { curve, group: group.parse().map_err(bad_request)?, format })
    }

    fn invert_scalar(&self, py: Python<'_>, scalar: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || group::invert_scalar(self.0.curve, scalar))
    }

    fn pair(&self, py: Python<'_>, g1: &[u8], g2: &[u8]) -> PyResult<Vec<u8>> {
        let [g1, g2] = [g1, g2].map(|point| Some(RawPoint::Bytes(point.to_vec())));
        let item = [Pair { g1, g2, negate: false }];
        let compute = || Context::new(self.0, None, None)?.compute(&[&item], Want::Value).remove(0);
        detached(py, || match compute() {
            Ok(Answer::Value(value)) => Ok(value),
            Ok(_) => unreachable!("a value was asked for"),
            Err(error) => {
                let point = error.group.map_or("the pair", Group::name);
                Err(Error { code: error.code, cause: format!("{point} {}", error.cause) })
            }
        })
    }

    fn in_gt(&self, py: Python<'_>, value: &[u8]) -> bool {
        py.detach(|| group::in_gt(self.0.curve, value, self.0.gt_format))
    }

    fn gt_multiply(&self, py: Python<'_>, a: &[u8], b: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || group::gt_multiply(self.0.curve, a, b, self.0.gt_format))
    }

    fn gt_combine(&self, py: Python<'_>, terms: Terms) -> PyResult<Vec<u8>> {
        let terms: Vec<_> = terms.iter().map(|(value, scalar)| (&**value, &**scalar)).collect();
        detached(py, || group::gt_combine(self.0.curve, &terms, self.0.gt_format))
    }
}

/// G1 or G2. The operations work on `standard` bytes, so other formats are converted around them.
#[pyclass(frozen, module = "pairingd._native")]
pub struct Points {
    curve: Curve,
    group: Group,
    format: PointFormat,
}

impl Points {
    fn convert(&self, point: &[u8], from: PointFormat, to: PointFormat) -> Result<Vec<u8>, Error> {
        if from == to {
            return Ok(point.to_vec());
        }
        group::convert_point(self.curve, self.group, point, from, to, false)
    }

    fn read(&self, point: &[u8]) -> Result<Vec<u8>, Error> {
        self.convert(point, self.format, PointFormat::Standard)
    }

    fn write(&self, point: &[u8]) -> Result<Vec<u8>, Error> {
        self.convert(point, PointFormat::Standard, self.format)
    }
}

#[pymethods]
impl Points {
    fn generator(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        detached(py, || self.write(&pairingd_encoding::generator(self.curve, self.group)))
    }

    /// To BLS12-381, whatever the curve: the caller checks.
    fn hash(&self, py: Python<'_>, message: &[u8], dst: &[u8]) -> Vec<u8> {
        py.detach(|| group::hash_to_curve(self.group, message, dst))
    }

    fn add(&self, py: Python<'_>, a: &[u8], b: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || {
            self.write(&group::add(self.curve, self.group, &self.read(a)?, &self.read(b)?)?)
        })
    }

    fn negate(&self, py: Python<'_>, point: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || self.write(&group::negate(self.curve, self.group, &self.read(point)?)?))
    }

    fn combine(&self, py: Python<'_>, terms: Terms) -> PyResult<Vec<u8>> {
        detached(py, || {
            let points = terms.iter().map(|(point, _)| self.read(point));
            let points = points.collect::<Result<Vec<_>, _>>()?;
            let terms: Vec<_> = points
                .iter()
                .zip(&terms)
                .map(|(point, (_, scalar))| (&**point, &**scalar))
                .collect();
            self.write(&group::combine(self.curve, self.group, &terms)?)
        })
    }

    fn rewrite(&self, py: Python<'_>, point: &[u8], compressed: bool) -> PyResult<Vec<u8>> {
        let Self { curve, group, format } = *self;
        detached(py, || group::convert_point(curve, group, point, format, format, compressed))
    }
}
