//! Groth16 proofs, by snarkjs's equation: e(A, B) = e(α, β) e(IC₀ + Σ xᵢ ICᵢ, γ) e(C, δ).

use std::ops::Range;

use num_bigint::BigUint;
use pairingd_arithmetic::{
    Curve, Group,
    pairing::Point,
    prime::{Ate, Bls12_381, Bn254},
};
use pairingd_encoding::{Code, GtCodec, Options, PointError, PointFields, RawPoint, RawScalar};

use super::{
    equation::{Anchors, Equation, Term, VerifierCurve},
    verification::{Stated, Statements, Unit, Verification},
};
use crate::{
    ItemError, Work,
    inputs::{self, MISSING, PointList, SetupError, refusal},
};

/// The most public inputs that a key may have. One worker checks all its points in one go.
pub const MAX_PUBLIC_INPUTS: usize = 8192;
/// So many public inputs cost about as much as a pairing.
const INPUTS_PER_PAIR: usize = 8;

/// What is used of snarkjs's verification key.
pub struct Groth16Key {
    /// `vk_alpha_1`.
    pub alpha_1: RawPoint,
    /// `vk_beta_2`.
    pub beta_2: RawPoint,
    /// `vk_gamma_2`.
    pub gamma_2: RawPoint,
    /// `vk_delta_2`.
    pub delta_2: RawPoint,
    /// `IC`: one point more than there are public inputs.
    pub ic: Vec<RawPoint>,
    /// `nPublic`, if the key has it.
    pub n_public: Option<u64>,
}

/// A proof and its public inputs.
pub struct Groth16Item {
    /// `pi_a`.
    pub a: RawPoint,
    /// `pi_b`.
    pub b: RawPoint,
    /// `pi_c`.
    pub c: RawPoint,
    /// The public inputs.
    pub public: Vec<RawScalar>,
}

/// The work of verifying proofs under one key. An `Err` is an item that could not be taken apart.
///
/// # Errors
/// If the key is bad, or the curve is neither BN254 nor BLS12-381.
pub fn groth16(
    curve: Curve,
    key: Groth16Key,
    items: Vec<Result<Groth16Item, String>>,
) -> Result<Box<dyn Work>, SetupError> {
    let points = key.ic.len();
    let problem = match key.n_public {
        _ if points == 0 => "has an IC with no points".into(),
        _ if points - 1 > MAX_PUBLIC_INPUTS => {
            format!("has more than {MAX_PUBLIC_INPUTS} public inputs")
        }
        Some(inputs) if inputs != points as u64 - 1 => {
            format!("has an nPublic of {inputs}, but its IC has points for {}", points - 1)
        }
        _ if curve == Curve::Bn254 => return work::<Ate<Bn254>>(&key, items),
        _ if curve == Curve::Bls12_381 => return work::<Ate<Bls12_381>>(&key, items),
        _ => "is on a curve other than bn128 and bls12381".into(),
    };
    Err(SetupError::bad_request(format!("verification_key {problem}")))
}

fn options(curve: Curve) -> Options {
    Options { point_fields: PointFields::Snarkjs, ..Options::new(curve) }
}

fn work<S: VerifierCurve + GtCodec>(
    given: &Groth16Key,
    items: Vec<Result<Groth16Item, String>>,
) -> Result<Box<dyn Work>, SetupError> {
    let options = options(S::CURVE);
    let name = |field: &str| format!("verification_key.{field}");
    let alpha = inputs::checked_point(&name("vk_alpha_1"), &given.alpha_1, Group::G1, options)?;
    let beta = inputs::checked_point(&name("vk_beta_2"), &given.beta_2, Group::G2, options)?;
    let gamma = inputs::finite_point(&name("vk_gamma_2"), &given.gamma_2, Group::G2, options)?;
    let delta = inputs::finite_point(&name("vk_delta_2"), &given.delta_2, Group::G2, options)?;
    let list = PointList::checked(&given.ic, Group::G1, options);
    let ic = (0..given.ic.len()).map(|i| list.named(i, format_args!("verification_key.IC[{i}]")));
    let ic: Vec<Option<S::G1>> = ic.collect::<Result<_, _>>()?;

    let mut key = Anchors::<S>::new();
    let mut anchor = |point: S::G2| key.add_g2(point.neg(), None);
    let base = |anchor, base, point| Term { base: Some(base), ..Term::new(anchor, point) };
    let alpha = alpha.zip(beta).map(|(alpha, beta)| base(anchor(beta), 0, alpha));
    let (gamma, delta) = (anchor(gamma), anchor(delta));
    let mut ic = ic.into_iter().enumerate().map(|(i, point)| Some(base(gamma, i, point?)));
    let constants = alpha.into_iter().chain(ic.next().flatten()).collect();
    Ok(Verification::work(key, Proofs::<S> { items, constants, inputs: ic.collect(), delta }))
}

struct Proofs<S: VerifierCurve> {
    items: Vec<Result<Groth16Item, String>>,
    /// The terms of α and IC₀, and of each input's point. Those at infinity are absent.
    constants: Vec<Term<S::G1>>,
    inputs: Vec<Option<Term<S::G1>>>,
    /// The anchor -δ.
    delta: usize,
}

impl<S: VerifierCurve + GtCodec> Proofs<S> {
    /// The terms of the key's points, with the scalars that these inputs give them.
    fn key_terms(&self, public: &[RawScalar], order: &[u8]) -> Result<Vec<Term<S::G1>>, ItemError> {
        let (found, wanted) = (public.len(), self.inputs.len());
        if found != wanted {
            let message = format!("public has {found} inputs, but the key takes {wanted}");
            return Err(refusal(Code::BadEncoding, message));
        }
        let mut terms = self.constants.clone();
        for (i, (raw, term)) in public.iter().zip(&self.inputs).enumerate() {
            let input = inputs::scalar(format_args!("public[{i}]"), raw, order)?;
            let scalar = Some(BigUint::from_bytes_be(&input));
            terms.extend(term.clone().map(|term| Term { scalar, ..term }));
        }
        Ok(terms)
    }
}

impl<S: VerifierCurve + GtCodec> Statements<S> for Proofs<S> {
    fn kind(&self) -> &'static str {
        "groth16"
    }

    fn units(&self) -> Vec<Unit> {
        let inputs = |item: &Result<Groth16Item, _>| item.as_ref().map_or(0, |i| i.public.len());
        let unit = |(index, item)| Unit::whole(index, 4 + inputs(item) / INPUTS_PER_PAIR);
        self.items.iter().enumerate().map(unit).collect()
    }

    fn memory_bytes(&self) -> usize {
        let size = |Groth16Item { a, b, c, public }: &Groth16Item| {
            let points = [a, b, c].map(inputs::point_bytes);
            public.iter().map(inputs::scalar_bytes).chain(points).sum::<usize>()
        };
        self.items.iter().flatten().map(size).sum::<usize>() + size_of_val(&self.inputs[..])
    }

    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>> {
        let (items, options, order) = (&self.items[units], options(S::CURVE), S::CURVE.order());
        let column = |field: fn(&Groth16Item) -> &RawPoint| {
            items.iter().map(move |item| item.as_ref().map_or(&MISSING, field))
        };
        let raws = column(|item| &item.a).chain(column(|item| &item.c));
        let g1 = PointList::<S::G1>::checked(raws, Group::G1, options);
        let g2 = PointList::<S::G2>::on_curve(column(|item| &item.b), Group::G2, options);
        let equation = |(index, item): (usize, &Result<Groth16Item, String>)| {
            let item = item.as_ref().map_err(|message| refusal(Code::BadEncoding, message))?;
            let mut in_g1 = self.key_terms(&item.public, &order)?;
            let (a, b) = (g1.named(index, "proof.pi_a")?, g2.named(index, "proof.pi_b")?);
            let c = g1.named(items.len() + index, "proof.pi_c")?;
            // With no A, there is no Miller loop to check B.
            if a.is_none() && b.is_some_and(|b| !Point::in_subgroup(&[b])[0]) {
                return Err(b_outside_subgroup());
            }
            in_g1.extend(c.map(|c| Term::new(self.delta, c)));
            Ok(Equation { own: a.zip(b).into_iter().collect(), in_g1, in_g2: Vec::new() })
        };
        items.iter().enumerate().map(equation).map(|stated| stated.map_err(Err)).collect()
    }

    fn outside_subgroup(&self) -> Option<ItemError> {
        Some(b_outside_subgroup())
    }
}

fn b_outside_subgroup() -> ItemError {
    let PointError { code, cause } = PointError::outside_subgroup();
    refusal(code, format!("proof.pi_b {cause}"))
}
