//! KZG openings, as in EIP-4844's `verify_kzg_proof`: e(C - yG + zπ, H) = e(π, τH).

use std::ops::Range;

use num_bigint::BigUint;
use pairingd_arithmetic::{
    Curve, Group,
    pairing::Point,
    prime::{Ate, Bls12_381, Bn254},
};
use pairingd_encoding::{Code, GtCodec, Options, PointFields, RawPoint};

use super::{
    equation::{Anchors, Equation, Term, VerifierCurve},
    verification::{Stated, Statements, Unit, Verification},
};
use crate::{
    ItemError, Work,
    inputs::{self, MISSING, PointList, RawBytes, SetupError, refusal},
};

/// A claim that the committed polynomial is y at z.
pub struct KzgItem {
    /// A point of G1.
    pub commitment: Option<RawPoint>,
    /// 32 big-endian bytes.
    pub z: RawBytes,
    /// 32 big-endian bytes.
    pub y: RawBytes,
    /// A point of G1.
    pub proof: Option<RawPoint>,
}

/// The work of verifying openings under the setup whose second G2 point is `tau_g2`.
///
/// # Errors
/// If that point is bad or gives τ away, or the curve is neither BLS12-381 nor BN254.
pub fn kzg(
    options: Options,
    tau_g2: RawPoint,
    items: Vec<KzgItem>,
) -> Result<Box<dyn Work>, SetupError> {
    match options.curve {
        Curve::Bls12_381 => work::<Ate<Bls12_381>>(options, &tau_g2, items),
        Curve::Bn254 => work::<Ate<Bn254>>(options, &tau_g2, items),
        _ => Err(SetupError::bad_request("KZG openings are verified on bls12-381 or bn254")),
    }
}

fn work<S: VerifierCurve + GtCodec>(
    options: Options,
    tau_g2: &RawPoint,
    items: Vec<KzgItem>,
) -> Result<Box<dyn Work>, SetupError> {
    let options = Options { reject_infinity: false, point_fields: PointFields::Fixed, ..options };
    let tau: S::G2 = inputs::finite_point("tau_g2", tau_g2, Group::G2, options)?;
    if inputs::differ_only_in_sign(&tau, &Point::generator()) {
        return Err(SetupError::bad_request(
            "tau_g2 is the generator, up to its sign, so anyone could forge openings; the \
             generator is a setup's first G2 point, and tau_g2 is its second, once someone has \
             contributed to it",
        ));
    }
    let mut key = Anchors::<S>::new();
    let (generator, tau) = (key.add_g2(Point::generator(), None), key.add_g2(tau.neg(), None));
    Ok(Verification::work(key, Openings { options, items, generator, tau }))
}

struct Openings {
    options: Options,
    items: Vec<KzgItem>,
    /// The anchors H and -τH.
    generator: usize,
    tau: usize,
}

impl<S: VerifierCurve + GtCodec> Statements<S> for Openings {
    fn kind(&self) -> &'static str {
        "kzg"
    }

    fn units(&self) -> Vec<Unit> {
        (0..self.items.len()).map(|item| Unit::whole(item, 2)).collect()
    }

    fn memory_bytes(&self) -> usize {
        let size = |item: &KzgItem| {
            let points = item.commitment.iter().chain(&item.proof).map(inputs::point_bytes);
            points.chain([&item.z, &item.y].map(inputs::raw_bytes)).sum::<usize>()
        };
        self.items.iter().map(size).sum()
    }

    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>> {
        let (items, order) = (&self.items[units], S::CURVE.order());
        let raws = items.iter().flat_map(|item| [&item.commitment, &item.proof]);
        let raws = raws.map(|raw| raw.as_ref().unwrap_or(&MISSING));
        let points = PointList::<S::G1>::checked(raws, Group::G1, self.options);
        let minus_g = S::G1::generator().neg();
        let equation = |(index, item): (usize, &KzgItem)| {
            let commitment = points.named(2 * index, "commitment")?;
            let z = field_element("z", &item.z, &order)?;
            let y = field_element("y", &item.y, &order)?;
            let proof = points.named(2 * index + 1, "proof")?;
            let left = |point| Term::new(self.generator, point);
            let mut in_g1 = vec![Term { scalar: Some(y), base: Some(0), ..left(minus_g) }];
            in_g1.extend(commitment.map(left));
            if let Some(proof) = proof {
                in_g1.extend([Term { scalar: Some(z), ..left(proof) }, Term::new(self.tau, proof)]);
            }
            Ok(Equation { in_g1, ..Equation::default() })
        };
        items.iter().enumerate().map(equation).map(|stated| stated.map_err(Err)).collect()
    }
}

fn field_element(name: &str, raw: &RawBytes, order: &[u8]) -> Result<BigUint, ItemError> {
    let bytes = inputs::bytes(name, raw)?;
    if bytes.len() != order.len() {
        let (found, size) = (bytes.len(), order.len());
        let message = format!("{name} has {found} bytes, but a field element has {size}");
        return Err(refusal(Code::BadEncoding, message));
    }
    inputs::below_order(name, bytes, order)?;
    Ok(BigUint::from_bytes_be(bytes))
}
