//! The curves that the service has, and the cards that the host has.

use pairingd_arithmetic::{Curve, Group};
use pairingd_card::Address;
use pairingd_encoding::{GtFormat, PointFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(IntoPyObject)]
pub struct CurveFacts {
    name: &'static str,
    pairings: Vec<&'static str>,
    broken: bool,
    security_bits: Option<u32>,
    order: Vec<u8>,
    g1: Vec<u8>,
    g2: Vec<u8>,
    gt_bytes: usize,
    point_formats: Vec<&'static str>,
    gt_formats: Vec<&'static str>,
}

#[pyfunction]
pub fn curves() -> Vec<CurveFacts> {
    let facts = |curve: Curve| CurveFacts {
        name: curve.name(),
        pairings: curve.pairings().iter().map(|pairing| pairing.name()).collect(),
        broken: curve.broken(),
        security_bits: curve.security_bits(),
        order: curve.order(),
        g1: pairingd_encoding::generator(curve, Group::G1),
        g2: pairingd_encoding::generator(curve, Group::G2),
        gt_bytes: curve.gt_bytes(),
        point_formats: PointFormat::offered(curve).iter().map(|format| format.name()).collect(),
        gt_formats: GtFormat::offered(curve).iter().map(|format| format.name()).collect(),
    };
    Curve::ALL.map(facts).into()
}

pub fn parse_address(text: &str) -> PyResult<Address> {
    text.parse().map_err(PyValueError::new_err)
}

/// The one way to write an address, by which two are known to be the same card.
#[pyfunction]
pub fn card_address(text: &str) -> PyResult<String> {
    Ok(parse_address(text)?.to_string())
}

#[pyfunction]
pub fn discover_cards() -> Vec<String> {
    pairingd_card::discover().iter().map(Address::to_string).collect()
}
