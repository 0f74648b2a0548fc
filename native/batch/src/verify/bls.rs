//! BLS signatures on BLS12-381, by draft-irtf-cfrg-bls-signature: `Verify`, `AggregateVerify` and
//! `FastAggregateVerify`. Each is e(signature, generator) = Π e(hash of a message, its key).

use std::{collections::HashMap, marker::PhantomData, ops::Range};

use pairingd_arithmetic::{
    Curve, Group,
    abelian::Abelian,
    hash::{Dst, HashToCurve},
    multiples::Multiply,
    pairing::Point,
    prime::{self, Affine, Ate, Bls12_381},
};
use pairingd_encoding::{Options, PointCodec, PointFields, RawPoint};

use super::{
    bls_units::{self, BlsItem, BlsScheme, Claim},
    equation::{Anchors, ClearCofactor, Equation, Term},
    verification::{Stated, Statements, Unit, Verification},
};
use crate::{
    Answer, ItemError, Outcome, Work,
    inputs::{self, PointList, SetupError},
};

type S = Ate<Bls12_381>;
type G1 = Affine<prime::G1<Bls12_381>>;
type G2 = Affine<prime::G2<Bls12_381>>;

const INVALID: Outcome = Ok(Answer::Verdict(false));

/// What a request's signatures have in common.
pub struct BlsSetup {
    /// The scheme.
    pub scheme: BlsScheme,
    /// The group of the signatures. The keys are in the other.
    pub signature_group: Group,
    /// `None` is the tag of the draft's ciphersuite.
    pub dst: Option<Vec<u8>>,
    /// The key of each item that has none.
    pub public_key: Option<RawPoint>,
}

/// The work of verifying signatures.
///
/// # Errors
/// If the shared key is invalid, the tag is empty, or the curve is not BLS12-381.
pub fn bls(
    options: Options,
    setup: BlsSetup,
    items: Vec<BlsItem>,
) -> Result<Box<dyn Work>, SetupError> {
    if options.curve != Curve::Bls12_381 {
        return Err(SetupError::bad_request("BLS signatures are verified on bls12-381 only"));
    }
    let point_fields = PointFields::Signatures(setup.signature_group);
    let options = Options { reject_infinity: false, point_fields, ..options };
    match setup.signature_group {
        Group::G1 => work::<G1>(options, setup, items),
        Group::G2 => work::<G2>(options, setup, items),
    }
}

/// The group of the signatures and hashes, and where they go in an equation.
trait Signature: HashToCurve + Multiply + PointCodec {
    type PublicKey: Multiply + PointCodec;
    const GROUP: Group;
    const KEY_GROUP: Group;

    fn add_anchor(
        key: &mut Anchors<S>,
        point: Self::PublicKey,
        clear: Option<ClearCofactor<Self>>,
    ) -> usize;
    fn equation(own: Vec<(Self::PublicKey, Self)>, terms: Vec<Term<Self>>) -> Equation<S>;
}

impl Signature for G1 {
    type PublicKey = G2;
    const GROUP: Group = Group::G1;
    const KEY_GROUP: Group = Group::G2;

    fn add_anchor(key: &mut Anchors<S>, point: G2, clear: Option<ClearCofactor<G1>>) -> usize {
        key.add_g2(point, clear)
    }

    fn equation(own: Vec<(G2, G1)>, in_g1: Vec<Term<G1>>) -> Equation<S> {
        let own = own.into_iter().map(|(key, hash)| (hash, key)).collect();
        Equation { own, in_g1, in_g2: Vec::new() }
    }
}

impl Signature for G2 {
    type PublicKey = G1;
    const GROUP: Group = Group::G2;
    const KEY_GROUP: Group = Group::G1;

    fn add_anchor(key: &mut Anchors<S>, point: G1, clear: Option<ClearCofactor<G2>>) -> usize {
        key.add_g1(point, clear)
    }

    fn equation(own: Vec<(G1, G2)>, in_g2: Vec<Term<G2>>) -> Equation<S> {
        Equation { own, in_g1: Vec::new(), in_g2 }
    }
}

fn work<P: Signature>(
    options: Options,
    setup: BlsSetup,
    items: Vec<BlsItem>,
) -> Result<Box<dyn Work>, SetupError> {
    let group = P::GROUP.name().to_ascii_uppercase();
    let tag = if setup.scheme == BlsScheme::Pop { "POP" } else { "NUL" };
    let ciphersuite = format!("BLS_SIG_BLS12381{group}_XMD:SHA-256_SSWU_RO_{tag}_");
    let dst = inputs::dst(setup.dst.as_deref().unwrap_or(ciphersuite.as_bytes()))?;

    let mut key = Anchors::new();
    let generator = P::add_anchor(&mut key, P::PublicKey::generator().neg(), None);
    let read = |raw| inputs::finite_point("public_key", raw, P::KEY_GROUP, options);
    let shared = setup.public_key.as_ref().map(read).transpose()?;
    let shared = shared.map(|point| P::add_anchor(&mut key, point, Some(P::clear_cofactor)));

    let claim = |item| Claim::new(item, setup.scheme, shared.is_some());
    let claims: Vec<_> = items.into_iter().map(claim).collect();
    let (units, group) = (bls_units::cut(&claims), PhantomData::<P>);
    Ok(Verification::work(
        key,
        Signatures { options, dst, claims, units, generator, shared, group },
    ))
}

struct Signatures<P> {
    options: Options,
    dst: Dst,
    claims: Vec<Result<Claim, ItemError>>,
    units: Vec<(Unit, Range<usize>)>,
    /// The anchors: the generator's negative, and the shared key.
    generator: usize,
    shared: Option<usize>,
    group: PhantomData<P>,
}

/// A unit whose points are valid, and whose messages have yet to be hashed.
struct Validated<'a, P: Signature> {
    signature: Option<P>,
    /// Each message with its key, which is `None` for the shared one.
    signed: Vec<(Option<P::PublicKey>, &'a [u8])>,
}

impl<P: Signature> Signatures<P> {
    fn validate(&self, units: &[(Unit, Range<usize>)]) -> Vec<Result<Validated<'_, P>, Outcome>> {
        let (mut signatures, mut keys, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        // A key that is repeated, as a committee's are, is validated once.
        let mut place = |raw| {
            *places.entry(raw).or_insert_with(|| {
                keys.push(raw);
                keys.len() - 1
            })
        };
        let mut list = |(unit, signers): &(Unit, Range<usize>)| {
            let claim = self.claims[unit.item].as_ref().map_err(|error| Err(error.clone()))?;
            let signature = (signers.start == 0).then(|| {
                signatures.push(&claim.signature);
                signatures.len() - 1
            });
            let own = claim.keys.get(signers.clone()).unwrap_or_default();
            Ok((claim, signature, own.iter().map(&mut place).collect::<Vec<_>>()))
        };
        let listed: Vec<Result<_, Outcome>> = units.iter().map(&mut list).collect();
        let signatures = PointList::<P>::checked(signatures, P::GROUP, self.options);
        let keys = PointList::<P::PublicKey>::checked(keys, P::KEY_GROUP, self.options);

        let validated = listed.into_iter().zip(units).map(|(listed, (_, signers))| {
            let (claim, signature, places) = listed?;
            let signature = signature.map(|place| signatures.named(place, "signature"));
            let signature = signature.transpose().map_err(Err)?;
            let key = |(signer, place)| match claim.listed {
                true => keys.named(place, format_args!("public_keys[{signer}]")),
                false => keys.named(place, "public_key"),
            };
            let own = signers.clone().zip(places).map(key).collect::<Result<Vec<_>, _>>();
            // KeyValidate finds infinity invalid.
            let own: Option<Vec<_>> = own.map_err(Err)?.into_iter().collect();
            // Infinity could sign one message only for keys that add up to infinity, and their sum
            // must pass KeyValidate too. This test of it needs no other piece's keys.
            let is_degenerate = claim.messages.len() == 1 && matches!(signature, Some(None));
            let own = own.filter(|_| !claim.repeats && !is_degenerate).ok_or(INVALID)?;
            Ok(Validated { signature: signature.flatten(), signed: signed(claim, signers, &own) })
        });
        validated.collect()
    }
}

/// Pairs the keys with their messages. Keys that signed one message count as their sum.
fn signed<'a, K: Multiply>(
    claim: &'a Claim,
    signers: &Range<usize>,
    keys: &[K],
) -> Vec<(Option<K>, &'a [u8])> {
    match (&claim.messages[..], keys) {
        ([message], [] | [_]) => vec![(keys.first().copied(), message)],
        ([message], _) => {
            let add = |sum: K::Projective, key: &K| sum.add(&key.to_projective());
            let sum = K::from_projective(&keys.iter().fold(Abelian::IDENTITY, add));
            sum.map(|sum| (Some(sum), &message[..])).into_iter().collect()
        }
        (messages, _) => {
            let own = messages[signers.clone()].iter().map(Vec::as_slice);
            keys.iter().copied().map(Some).zip(own).collect()
        }
    }
}

impl<P: Signature> Statements<S> for Signatures<P> {
    fn kind(&self) -> &'static str {
        match (P::GROUP, self.shared) {
            (Group::G1, None) => "bls in g1",
            (Group::G2, None) => "bls in g2",
            (Group::G1, Some(_)) => "bls in g1, one key",
            (Group::G2, Some(_)) => "bls in g2, one key",
        }
    }

    fn units(&self) -> Vec<Unit> {
        self.units.iter().map(|unit| unit.0).collect()
    }

    fn memory_bytes(&self) -> usize {
        self.claims.iter().flatten().map(Claim::memory_bytes).sum()
    }

    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>> {
        let validated = self.validate(&self.units[units]);
        let messages = |own_key: bool| {
            let signed = validated.iter().flatten().flat_map(|unit| &unit.signed);
            signed.filter(|each| each.0.is_some() == own_key).map(|each| each.1).collect::<Vec<_>>()
        };
        let mut hashes = P::hash(&messages(true), &self.dst).into_iter();
        let mut uncleared = P::hash_with_cofactor(&messages(false), &self.dst).into_iter();
        let mut equation = |unit: Validated<'_, P>| {
            let signature = unit.signature.map(|point| Term::new(self.generator, point));
            let (mut own, mut terms) = (Vec::new(), Vec::from_iter(signature));
            for (key, _) in unit.signed {
                match key {
                    Some(key) => own.extend(hashes.next().flatten().map(|hash| (key, hash))),
                    None => {
                        let anchor = self.shared.expect("a claim with no key has the shared one");
                        terms.extend(uncleared.next().flatten().map(|h| Term::new(anchor, h)));
                    }
                }
            }
            P::equation(own, terms)
        };
        validated.into_iter().map(|unit| unit.map(&mut equation)).collect()
    }
}
