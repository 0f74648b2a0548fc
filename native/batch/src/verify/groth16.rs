//! Groth16 proofs, by snarkjs's equation: e(A, B) = e(α, β) e(IC₀ + Σ xᵢ ICᵢ, γ) e(C, δ).

use std::{ops::Range, sync::OnceLock};

use num_bigint::BigUint;
use pairingd_arithmetic::{
    Curve, Group,
    pairing::Point,
    prime::{Ate, Bls12_381, Bn254},
};
use pairingd_encoding::{Code, GtCodec, Options, PointError, PointFields, RawPoint, RawScalar};

use super::{
    equation::{Anchors, Equation, Term, VerifierCurve},
    groth16_key::{Groth16Key, MAX_PUBLIC_INPUTS},
    verification::{Stated, Statements, Unit, Verification},
};
use crate::{
    ItemError, Work,
    inputs::{self, MISSING, PointList, SetupError, refusal},
};

/// So many public inputs cost about as much as a pairing.
const INPUTS_PER_PAIR: usize = 8;
/// The most inputs in a unit. A proof with more is cut, and so is the checking of its key.
const PIECE_INPUTS: usize = 512;

/// A proof and its public inputs.
pub struct Groth16Item {
    /// A, in G1.
    pub a: RawPoint,
    /// B, in G2.
    pub b: RawPoint,
    /// C, in G1.
    pub c: RawPoint,
    /// What the proof's file calls those three, for errors.
    pub names: [&'static str; 3],
    /// The public inputs.
    pub public: Vec<RawScalar>,
}

/// The work of verifying proofs under one key. An `Err` is an item that could not be taken apart.
///
/// # Errors
/// If the key is bad, or the curve is neither BN254 nor BLS12-381.
pub fn groth16(
    options: Options,
    key: Groth16Key,
    items: Vec<Result<Groth16Item, String>>,
) -> Result<Box<dyn Work>, SetupError> {
    let options = Options { reject_infinity: false, point_fields: PointFields::Fixed, ..options };
    let problem = match (key.ic.len().checked_sub(1), options.curve) {
        (None, _) => format!("has no points in {}", key.names[4]),
        (Some(inputs), _) if inputs > MAX_PUBLIC_INPUTS => {
            format!("has more than {MAX_PUBLIC_INPUTS} public inputs")
        }
        (_, Curve::Bn254) => return work::<Ate<Bn254>>(options, key, items),
        (_, Curve::Bls12_381) => return work::<Ate<Bls12_381>>(options, key, items),
        _ => "is on a curve other than bn128 and bls12381".into(),
    };
    Err(SetupError::bad_request(format!("verification_key {problem}")))
}

fn work<S: VerifierCurve + GtCodec>(
    options: Options,
    key: Groth16Key,
    items: Vec<Result<Groth16Item, String>>,
) -> Result<Box<dyn Work>, SetupError> {
    let (alpha, in_g2) = key.trapdoor_points::<S>(options)?;
    let mut anchors = Anchors::<S>::new();
    let [beta, gamma, delta] = in_g2.map(|point| anchors.add_g2(point.neg(), None));
    let name = format!("verification_key.{}[0]", key.names[4]);
    let first = inputs::checked_point(&name, &key.ic[0], Group::G1, options)?;
    let constant = |anchor, point| Term { base: Some(0), ..Term::new(anchor, point) };
    let constants = first.map(|point| constant(gamma, point)).into_iter();
    let constants = constants.chain([constant(beta, alpha)]).collect();

    let inputs = key.ic.len() - 1;
    let counted = |item: Groth16Item| match item.public.len() {
        found if found == inputs => Ok(item),
        found => Err(format!("public has {found} inputs, but the key takes {inputs}")),
    };
    let items: Vec<_> = items.into_iter().map(|item| item.and_then(counted)).collect();
    let pieces = inputs.div_ceil(PIECE_INPUTS).max(1);
    let own_units = |(index, item): (usize, &Result<_, _>)| {
        (0..if item.is_ok() { pieces } else { 1 }).map(move |piece| (index, piece))
    };
    let units = items.iter().enumerate().flat_map(own_units).collect();
    let input_points = (0..pieces).map(|_| OnceLock::new()).collect();
    let proofs = Proofs::<S> { options, key, items, units, constants, input_points, gamma, delta };
    proofs.input_points(0)?;
    Ok(Verification::work(anchors, proofs))
}

/// Some inputs' points, each `None` at infinity, or the error of the first that is bad.
type InputPoints<P> = Result<Vec<Option<P>>, ItemError>;

struct Proofs<S: VerifierCurve> {
    options: Options,
    key: Groth16Key,
    items: Vec<Result<Groth16Item, String>>,
    /// Each unit's item, and which piece of its inputs it has. Piece 0 has the proof too.
    units: Vec<(usize, usize)>,
    /// The terms of α and IC₀.
    constants: Vec<Term<S::G1>>,
    /// For each piece, what the first worker to need it read.
    input_points: Vec<OnceLock<InputPoints<S::G1>>>,
    /// The anchors -γ and -δ.
    gamma: usize,
    delta: usize,
}

impl<S: VerifierCurve + GtCodec> Proofs<S> {
    fn inputs_of(&self, piece: usize) -> Range<usize> {
        piece * PIECE_INPUTS..((piece + 1) * PIECE_INPUTS).min(self.key.ic.len() - 1)
    }

    fn input_points(&self, piece: usize) -> Result<&[Option<S::G1>], ItemError> {
        let read = || {
            let (inputs, name) = (self.inputs_of(piece), self.key.names[4]);
            let list =
                PointList::checked(&self.key.ic[1..][inputs.clone()], Group::G1, self.options);
            let named =
                |(at, i)| list.named(at, format_args!("verification_key.{name}[{}]", i + 1));
            inputs.enumerate().map(named).collect()
        };
        self.input_points[piece].get_or_init(read).as_deref().map_err(Clone::clone)
    }

    /// The terms of one piece's points, with the scalars that a proof's inputs give them.
    fn input_terms(
        &self,
        public: &[RawScalar],
        piece: usize,
        order: &[u8],
    ) -> Result<Vec<Term<S::G1>>, ItemError> {
        let mut terms = Vec::new();
        for (i, point) in self.inputs_of(piece).zip(self.input_points(piece)?) {
            let input = inputs::scalar(format_args!("public[{i}]"), &public[i], order)?;
            let (scalar, base) = (Some(BigUint::from_bytes_be(&input)), Some(i + 1));
            terms.extend(point.map(|point| Term { anchor: self.gamma, point, scalar, base }));
        }
        Ok(terms)
    }
}

impl<S: VerifierCurve + GtCodec> Statements<S> for Proofs<S> {
    fn kind(&self) -> &'static str {
        // Pieces are not combined, and so keep a slower pace.
        if self.input_points.len() > 1 { "groth16 in pieces" } else { "groth16" }
    }

    fn units(&self) -> Vec<Unit> {
        let unit = |&(item, piece): &(usize, usize)| {
            let pairs = 4 * usize::from(piece == 0) + self.inputs_of(piece).len() / INPUTS_PER_PAIR;
            Unit { item, pairs, is_piece: self.items[item].is_ok() && self.input_points.len() > 1 }
        };
        self.units.iter().map(unit).collect()
    }

    fn memory_bytes(&self) -> usize {
        let size = |Groth16Item { a, b, c, public, .. }: &Groth16Item| {
            let points = [a, b, c].map(inputs::point_bytes);
            public.iter().map(inputs::scalar_bytes).chain(points).sum::<usize>()
        };
        let key = self.key.ic.iter().map(|raw| inputs::point_bytes(raw) + size_of::<S::G1>());
        self.items.iter().flatten().map(size).chain(key).sum()
    }

    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>> {
        let (units, options, order) = (&self.units[units], self.options, S::CURVE.order());
        let column = |field: fn(&Groth16Item) -> &RawPoint| {
            units.iter().map(move |&(item, piece)| match &self.items[item] {
                Ok(item) if piece == 0 => field(item),
                _ => &MISSING,
            })
        };
        let raws = column(|item| &item.a).chain(column(|item| &item.c));
        let g1 = PointList::<S::G1>::checked(raws, Group::G1, options);
        let g2 = PointList::<S::G2>::on_curve(column(|item| &item.b), Group::G2, options);
        let equation = |(index, &(item, piece)): (usize, &(usize, usize))| {
            let item =
                self.items[item].as_ref().map_err(|cause| refusal(Code::BadEncoding, cause))?;
            let mut in_g1 = self.input_terms(&item.public, piece, &order)?;
            if piece > 0 {
                return Ok(Equation { in_g1, ..Equation::default() });
            }
            let (a, b) = (g1.named(index, item.names[0])?, g2.named(index, item.names[1])?);
            let c = g1.named(units.len() + index, item.names[2])?;
            // With no A, there is no Miller loop to check B.
            if a.is_none() && b.is_some_and(|b| !Point::in_subgroup(&[b])[0]) {
                return Err(b_outside_subgroup(item));
            }
            in_g1.extend(self.constants.iter().cloned().chain(c.map(|c| Term::new(self.delta, c))));
            Ok(Equation { own: a.zip(b).into_iter().collect(), in_g1, in_g2: Vec::new() })
        };
        units.iter().enumerate().map(equation).map(|stated| stated.map_err(Err)).collect()
    }

    fn outside_subgroup(&self, item: usize) -> Option<ItemError> {
        self.items[item].as_ref().ok().map(b_outside_subgroup)
    }
}

fn b_outside_subgroup(item: &Groth16Item) -> ItemError {
    let PointError { code, cause } = PointError::outside_subgroup();
    refusal(code, format!("{} {cause}", item.names[1]))
}
