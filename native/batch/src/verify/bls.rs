//! BLS signatures on BLS12-381, by draft-irtf-cfrg-bls-signature: `Verify`, `AggregateVerify` and
//! `FastAggregateVerify`. Each is e(signature, generator) = Π e(hash of a message, its key).

use std::{borrow::Cow, collections::HashMap, ops::Range, sync::OnceLock};

use pairingd_arithmetic::{
    Curve, Group,
    abelian::Abelian,
    hash::{Dst, HashToCurve},
    multiples::Multiply,
    pairing::Point,
    prime::{self, Affine, Ate, Bls12_381},
};
use pairingd_encoding::{Options, PointCodec, PointFields, PointFormat, RawPoint};

use super::{
    bls_units::{self, BlsItem, BlsScheme, Claim, Portion},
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
    let (scheme, tag) = (setup.scheme, setup.scheme.ciphersuite_tag());
    let ciphersuite = format!("BLS_SIG_BLS12381{group}_XMD:SHA-256_SSWU_RO_{tag}_");
    let dst = inputs::dst(setup.dst.as_deref().unwrap_or(ciphersuite.as_bytes()))?;

    let mut key = Anchors::new();
    let generator = P::add_anchor(&mut key, P::PublicKey::generator().neg(), None);
    let read = |raw| inputs::finite_point("public_key", raw, P::KEY_GROUP, options);
    let shared = setup.public_key.as_ref().map(read).transpose()?;
    let shared =
        shared.map(|point| (P::add_anchor(&mut key, point, Some(P::clear_cofactor)), point));

    let claim = |item| Claim::new(item, scheme, shared.is_some());
    let claims: Vec<_> = items.into_iter().map(claim).collect();
    let portions = bls_units::cut(&claims);
    let partial_sums = (portions.iter().enumerate())
        .filter(|(_, portion)| portion.some_signers.is_some())
        .map(|(unit, _)| (unit, OnceLock::new()))
        .collect();
    let signatures =
        Signatures::<P> { options, scheme, dst, claims, portions, partial_sums, generator, shared };
    Ok(Verification::work(key, signatures))
}

struct Signatures<P: Signature> {
    options: Options,
    scheme: BlsScheme,
    dst: Dst,
    claims: Vec<Result<Claim, ItemError>>,
    portions: Vec<Portion>,
    /// For each unit that has only some of a message's signers, their sum, once it has been stated.
    partial_sums: HashMap<usize, OnceLock<Option<P::PublicKey>>>,
    /// The anchor of the generator's negative.
    generator: usize,
    /// The shared key's anchor, and that key.
    shared: Option<(usize, P::PublicKey)>,
}

/// A unit whose points are valid, and whose messages have yet to be hashed.
struct Validated<'a, P: Signature> {
    signature: Option<P>,
    signed: Vec<Signed<'a, P::PublicKey>>,
}

/// A key, which is `None` for the shared one, and its message.
type Signed<'a, K> = (Option<K>, Cow<'a, [u8]>);

impl<P: Signature> Signatures<P> {
    fn validate(&self, units: Range<usize>) -> Vec<Result<Validated<'_, P>, Outcome>> {
        let (mut signatures, mut keys, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        // A key that is repeated, as a committee's are, is validated once.
        let mut place = |raw| {
            *places.entry(raw).or_insert_with(|| {
                keys.push(raw);
                keys.len() - 1
            })
        };
        let mut list = |portion: &Portion| {
            let claim = self.claims[portion.unit.item].as_ref().map_err(|e| Err(e.clone()))?;
            let signature = portion.has_signature.then(|| {
                signatures.push(&claim.signature);
                signatures.len() - 1
            });
            let signers = portion.signed(claim).flat_map(|(_, signers)| signers);
            let own = signers.map(|&signer| (signer, place(&claim.keys[signer])));
            Ok((claim, signature, own.collect::<Vec<_>>()))
        };
        let listed: Vec<Result<_, Outcome>> =
            self.portions[units.clone()].iter().map(&mut list).collect();
        let signatures = PointList::<P>::checked(signatures, P::GROUP, self.options);
        let keys = PointList::<P::PublicKey>::checked(keys, P::KEY_GROUP, self.options);

        let validated = listed.into_iter().zip(units).map(|(listed, unit)| {
            let (claim, signature, places) = listed?;
            let signature = signature.map(|place| signatures.named(place, "signature"));
            let signature = signature.transpose().map_err(Err)?.flatten();
            let key = |(signer, place)| match claim.listed {
                true => keys.named(place, format_args!("public_keys[{signer}]")),
                false => keys.named(place, "public_key"),
            };
            let own = places.into_iter().map(key).collect::<Result<Vec<_>, _>>();
            // KeyValidate finds infinity invalid.
            let own: Option<Vec<_>> = own.map_err(Err)?.into_iter().collect();
            let own = own.filter(|_| !claim.repeats).ok_or(INVALID)?;
            Ok(Validated { signature, signed: self.signed(claim, unit, &own).ok_or(INVALID)? })
        });
        validated.collect()
    }

    /// Each message as it is hashed, with the sum of its keys. `None` if a message's keys cancel,
    /// since their sum must pass KeyValidate too.
    #[expect(clippy::type_complexity, reason = "it is `Validated::signed`")]
    fn signed<'a>(
        &self,
        claim: &'a Claim,
        unit: usize,
        mut keys: &[P::PublicKey],
    ) -> Option<Vec<(Option<P::PublicKey>, Cow<'a, [u8]>)>> {
        let mut signed = Vec::new();
        for (message, signers) in self.portions[unit].signed(claim) {
            let key = sum(keys.split_off(..signers.len()).expect("a key for each signer"));
            if let Some(partial_sum) = self.partial_sums.get(&unit) {
                signed.extend(partial_sum.get_or_init(|| key).map(|_| (key, message.into())));
            } else if key.is_none() && !signers.is_empty() {
                return None;
            } else if self.scheme == BlsScheme::Aug {
                let signer = key.or(self.shared.map(|(_, key)| key));
                let prefix = PointCodec::encode(signer.as_ref(), PointFormat::Standard, true);
                let prefix = prefix.expect("BLS12-381 has a compressed form");
                signed.push((key, [&prefix, message].concat().into()));
            } else {
                signed.push((key, message.into()));
            }
        }
        Some(signed)
    }
}

/// `None` is infinity.
fn sum<K: Point>(keys: &[K]) -> Option<K> {
    if let [] | [_] = keys {
        return keys.first().copied();
    }
    let add = |sum: K::Projective, key: &K| sum.add(&key.to_projective());
    K::from_projective(&keys.iter().fold(Abelian::IDENTITY, add))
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
        self.portions.iter().map(|portion| portion.unit).collect()
    }

    fn memory_bytes(&self) -> usize {
        self.claims.iter().flatten().map(Claim::memory_bytes).sum()
    }

    fn equations(&self, units: Range<usize>) -> Vec<Stated<S>> {
        let validated = self.validate(units);
        let messages = |own_key: bool| {
            let signed = validated.iter().flatten().flat_map(|unit| &unit.signed);
            signed
                .filter(|each| each.0.is_some() == own_key)
                .map(|each| &*each.1)
                .collect::<Vec<_>>()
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
                        let (anchor, _) =
                            self.shared.expect("a claim with no key has the shared one");
                        terms.extend(uncleared.next().flatten().map(|h| Term::new(anchor, h)));
                    }
                }
            }
            P::equation(own, terms)
        };
        validated.into_iter().map(|unit| unit.map(&mut equation)).collect()
    }

    /// The keys of a message that was cut must not cancel either.
    fn holds_across(&self, units: Range<usize>) -> bool {
        let cut: Vec<_> = units.filter(|unit| self.partial_sums.contains_key(unit)).collect();
        let same_message =
            |&a: &usize, &b: &usize| self.portions[a].messages == self.portions[b].messages;
        cut.chunk_by(same_message).all(|units| {
            let sums =
                units.iter().map(|unit| self.partial_sums[unit].get().expect("it was stated"));
            sum(&sums.flatten().copied().collect::<Vec<_>>()).is_some()
        })
    }
}
