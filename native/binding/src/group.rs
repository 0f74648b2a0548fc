//! The client's local group operations, in a caller's formats. All run without the GIL.

use std::str::FromStr;

use pairingd_arithmetic::{Curve, Group, hash::Dst};
use pairingd_batch::elements::{self, Elements, Given};
use pairingd_batch::group::{self, Error};
use pairingd_batch::{Answer, Context, ItemError, Pair, Want};
use pairingd_encoding::{GtFormat, Options, PointFormat, RawPoint};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::Refused;

/// Pairs of byte strings: a value and its scalar, or two values.
type Couples = Vec<(PyBackedBytes, PyBackedBytes)>;
/// Points, each with its scalar.
type Terms = Vec<(Py<Element>, PyBackedBytes)>;

fn bad_request(message: String) -> PyErr {
    Refused::new_err(("bad_request", message, None::<u32>))
}

fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(work).map_err(|error| refused(error, None))
}

/// The last argument is the index of the item at fault.
fn refused(error: Error, index: Option<usize>) -> PyErr {
    Refused::new_err((error.code.name(), error.cause, index))
}

fn slices(list: &[PyBackedBytes]) -> Vec<&[u8]> {
    list.iter().map(|bytes| &**bytes).collect()
}

fn couples(list: &Couples) -> Vec<(&[u8], &[u8])> {
    list.iter().map(|(first, second)| (&**first, &**second)).collect()
}

fn borrowed(list: &Terms) -> Vec<(&elements::Element, &[u8])> {
    list.iter().map(|(element, scalar)| (&element.get().0, &**scalar)).collect()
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
        Ok(Points(Elements { curve, group: group.parse().map_err(bad_request)?, format }))
    }

    fn nonzero_scalar(&self, number: &[u8]) -> Vec<u8> {
        pairingd_arithmetic::scalar::reduce_nonzero(number, &self.0.curve.order())
    }

    fn invert_scalar(&self, py: Python<'_>, scalar: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || group::invert_scalar(self.0.curve, scalar))
    }

    fn reduce_scalar(&self, py: Python<'_>, number: &[u8]) -> Vec<u8> {
        py.detach(|| pairingd_arithmetic::scalar::reduce(number, &self.0.curve.order()))
    }

    fn pair_all(
        &self,
        py: Python<'_>,
        pairs: Vec<[Option<PyBackedBytes>; 2]>,
        g1: Option<&[u8]>,
        g2: Option<&[u8]>,
        reject_infinity: bool,
    ) -> PyResult<Vec<Vec<u8>>> {
        /// Enough pairs to share their inversions. It bounds the memory of their Miller values.
        const BLOCK: usize = 512;
        let raw = |point: Option<&[u8]>| point.map(|bytes| RawPoint::Bytes(bytes.to_vec()));
        let named = |error: ItemError, prefix: &str, index| {
            let point = error.group.map_or("the pair", Group::name);
            refused(Error::new(error.code, format!("{prefix}{point} {}", error.cause)), index)
        };
        py.detach(|| {
            let options = Options { reject_infinity, ..self.0 };
            let context = Context::new(options, raw(g1).as_ref(), raw(g2).as_ref());
            let context = context.map_err(|error| named(error, "the shared ", None))?;
            let pair = |[g1, g2]: &[Option<PyBackedBytes>; 2]| Pair {
                g1: raw(g1.as_deref()),
                g2: raw(g2.as_deref()),
                negate: false,
            };
            let outcomes = pairs.chunks(BLOCK).flat_map(|block| {
                let pairs: Vec<Pair> = block.iter().map(pair).collect();
                context.compute(&pairs.chunks(1).collect::<Vec<_>>(), Want::Value)
            });
            let value = |(index, outcome)| match outcome {
                Ok(Answer::Value(value)) => Ok(value),
                Ok(_) => unreachable!("a value was asked for"),
                Err(error) => Err(named(error, "", Some(index))),
            };
            outcomes.enumerate().map(value).collect()
        })
    }

    fn in_gt(&self, py: Python<'_>, value: &[u8]) -> bool {
        py.detach(|| group::in_gt(self.0.curve, value, self.0.gt_format))
    }

    fn all_in_gt(&self, py: Python<'_>, values: Vec<PyBackedBytes>) -> Vec<bool> {
        py.detach(|| group::all_in_gt(self.0.curve, &slices(&values), self.0.gt_format))
    }

    fn gt_power_all(&self, py: Python<'_>, terms: Couples) -> PyResult<Vec<Vec<u8>>> {
        py.detach(|| group::gt_power_all(self.0.curve, &couples(&terms), self.0.gt_format))
            .map_err(|(index, error)| refused(error, Some(index)))
    }

    fn gt_powers(
        &self,
        py: Python<'_>,
        value: &[u8],
        scalars: Vec<PyBackedBytes>,
    ) -> PyResult<Vec<Vec<u8>>> {
        detached(py, || group::gt_powers(self.0.curve, value, &slices(&scalars), self.0.gt_format))
    }

    fn gt_multiply(&self, py: Python<'_>, a: &[u8], b: &[u8]) -> PyResult<Vec<u8>> {
        detached(py, || group::gt_multiply(self.0.curve, a, b, self.0.gt_format))
    }

    fn gt_combine(&self, py: Python<'_>, terms: Couples) -> PyResult<Vec<u8>> {
        detached(py, || group::gt_combine(self.0.curve, &couples(&terms), self.0.gt_format))
    }

    fn multiply_answers(&self, py: Python<'_>, halves: Couples) -> PyResult<Vec<Vec<u8>>> {
        detached(py, || group::multiply_answers(self.0.curve, &couples(&halves), self.0.gt_format))
    }
}

/// A point that has been checked.
#[pyclass(frozen, module = "pairingd._native")]
pub struct Element(elements::Element);

#[pymethods]
impl Element {
    fn neg(&self) -> Self {
        Self(self.0.neg())
    }

    fn equals(&self, other: &Self) -> bool {
        self.0.equals(&other.0)
    }

    fn standard_bytes(&self) -> Vec<u8> {
        self.0.standard_bytes()
    }
}

enum GivenPoint {
    Bytes(PyBackedBytes),
    Decoded(Py<Element>),
}

/// G1 or G2.
#[pyclass(frozen, module = "pairingd._native")]
pub struct Points(Elements);

#[pymethods]
impl Points {
    fn generator(&self) -> Element {
        Element(self.0.generator())
    }

    fn decode_all(&self, py: Python<'_>, points: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<Element>> {
        let read = |point: &Bound<'_, PyAny>| match point.cast::<Element>() {
            Ok(element) => Ok(GivenPoint::Decoded(element.clone().unbind())),
            Err(_) => Ok(GivenPoint::Bytes(point.extract()?)),
        };
        let points = points.iter().map(read).collect::<PyResult<Vec<_>>>()?;
        let given = points.iter().map(|point| match point {
            GivenPoint::Bytes(bytes) => Given::Bytes(bytes),
            GivenPoint::Decoded(element) => Given::Decoded(&element.get().0),
        });
        let given: Vec<_> = given.collect();
        let decoded = py.detach(|| self.0.decode_all(&given));
        let decoded = decoded.map_err(|(index, error)| refused(error, Some(index)))?;
        Ok(decoded.into_iter().map(Element).collect())
    }

    fn encode(&self, py: Python<'_>, element: &Element, compressed: bool) -> PyResult<Vec<u8>> {
        detached(py, || self.0.encode(&element.0, compressed))
    }

    fn hash_all(
        &self,
        py: Python<'_>,
        messages: Vec<PyBackedBytes>,
        dst: &[u8],
    ) -> PyResult<Vec<Vec<u8>>> {
        let dst = Dst::new(dst)
            .ok_or_else(|| bad_request("dst is empty, which RFC 9380 forbids".into()))?;
        py.detach(|| self.0.hash_all(&slices(&messages), &dst)).ok_or_else(|| {
            bad_request(format!("there is no hash to {}, only to bls12-381", self.0.curve))
        })
    }

    fn sum(&self, py: Python<'_>, elements: Vec<Py<Element>>) -> Element {
        let elements: Vec<_> = elements.iter().map(|element| &element.get().0).collect();
        Element(py.detach(|| self.0.sum(&elements)))
    }

    fn combine(&self, py: Python<'_>, terms: Terms) -> Element {
        Element(py.detach(|| self.0.combine(&borrowed(&terms))))
    }

    fn multiply_all(&self, py: Python<'_>, terms: Terms) -> Vec<Vec<u8>> {
        py.detach(|| self.0.multiply_all(&borrowed(&terms)))
    }

    fn multiples(
        &self,
        py: Python<'_>,
        element: &Element,
        scalars: Vec<PyBackedBytes>,
    ) -> Vec<Vec<u8>> {
        py.detach(|| self.0.multiples(&element.0, &slices(&scalars)))
    }
}
