//! From messages, points and scalars to the points that they stand for.

use std::sync::OnceLock;

use pairingd_arithmetic::{
    Curve, Group,
    hash::{Dst, HashToCurve},
    multiples::{FIXED_BASE_BYTES, FixedBase, Multiplier, Multiply, WORTH_A_TABLE},
    prime::{Affine, Bls12_381, G1, G2},
    with_point,
};
use pairingd_encoding::{Code, Options, PointCodec, RawPoint, RawScalar};

use crate::{
    ItemError,
    inputs::{self, PointList, RawBytes, SetupError, refusal},
};

/// What an item may have besides its points.
#[derive(Default)]
pub struct Derivation {
    /// Hashed to G1, in place of that point.
    pub g1_message: Option<RawBytes>,
    /// Hashed to G2, in place of that point.
    pub g2_message: Option<RawBytes>,
    /// Multiplies the point, or raises the pairing to a power.
    pub scalar: Option<RawScalar>,
}

impl Derivation {
    pub(super) fn memory_bytes(&self) -> usize {
        let messages = self.g1_message.iter().chain(&self.g2_message).map(inputs::raw_bytes);
        size_of_val(self)
            + messages.chain(self.scalar.iter().map(inputs::scalar_bytes)).sum::<usize>()
    }
}

/// The makings of one point. With neither a point nor a message, it starts from the shared point.
#[derive(Clone, Copy)]
pub struct Makings<'a> {
    pub point: Option<&'a RawPoint>,
    pub message: Option<&'a RawBytes>,
    pub scalar: Option<&'a RawScalar>,
}

/// Makes the points of one group for one request.
pub trait Derive: Send + Sync {
    /// Each point in the request's format, or its error. Every point has order r, or is infinity.
    fn derive(&self, makings: &[Makings<'_>]) -> Vec<Result<Vec<u8>, ItemError>>;
    /// What its table holds, once that is made.
    fn memory_bytes(&self) -> usize;
}

/// What a request says about the points of one group.
#[derive(Clone, Copy)]
pub struct GroupSetup<'a> {
    pub options: Options,
    pub group: Group,
    pub shared: Option<&'a RawPoint>,
    pub dst: Option<&'a Dst>,
    /// The form of the results. The format must have it.
    pub compressed: bool,
    /// How many of the request's items multiply the shared point.
    pub shared_multiples: usize,
}

/// The request's tag, if it has one. It needs one if any item has a message.
pub fn read_dst<'a>(
    curve: Curve,
    dst: Option<&[u8]>,
    mut derivations: impl Iterator<Item = &'a Derivation>,
) -> Result<Option<Dst>, SetupError> {
    if derivations.any(|each| each.g1_message.is_some() || each.g2_message.is_some()) {
        if curve != Curve::Bls12_381 {
            let message = format!("messages are hashed to bls12-381 only, and not to {curve}");
            return Err(SetupError::bad_request(message));
        }
        if dst.is_none() {
            return Err(SetupError::bad_request("dst is missing, and a message needs one"));
        }
    }
    dst.map(inputs::dst).transpose()
}

pub fn deriver(setup: GroupSetup<'_>) -> Result<Box<dyn Derive>, SetupError> {
    match (setup.options.curve, setup.group) {
        (Curve::Bls12_381, Group::G1) => Deriver::boxed(setup, Some(<Affine<G1<Bls12_381>>>::hash)),
        (Curve::Bls12_381, Group::G2) => Deriver::boxed(setup, Some(<Affine<G2<Bls12_381>>>::hash)),
        (curve, group) => with_point!(curve, group, P => Deriver::<P>::boxed(setup, None)),
    }
}

type Hash<P> = fn(&[&[u8]], &Dst) -> Vec<Option<P>>;

struct Deriver<P> {
    options: Options,
    group: Group,
    compressed: bool,
    hash: Option<(Hash<P>, Dst)>,
    /// The inner `None` is infinity.
    shared: Option<Option<P>>,
    /// Present if the shared point deserves a table, which the first worker to need it makes.
    table: Option<OnceLock<FixedBase<P>>>,
}

/// A point before it is multiplied.
struct Start<P> {
    point: Option<P>,
    is_shared: bool,
    multiplier: Option<Multiplier>,
}

impl<P: PointCodec + Multiply> Deriver<P> {
    fn boxed(setup: GroupSetup<'_>, hash: Option<Hash<P>>) -> Result<Box<dyn Derive>, SetupError> {
        let GroupSetup { options, group, compressed, .. } = setup;
        let read = |raw| inputs::checked_point(&format!("the shared {group}"), raw, group, options);
        Ok(Box::new(Self {
            options,
            group,
            compressed,
            hash: hash.zip(setup.dst.cloned()),
            shared: setup.shared.map(read).transpose()?,
            table: (setup.shared_multiples >= WORTH_A_TABLE).then(OnceLock::new),
        }))
    }

    fn starts(&self, makings: &[Makings<'_>]) -> Vec<Result<Start<P>, ItemError>> {
        let (group, order) = (self.group, self.options.curve.order());
        let raws = makings.iter().filter_map(|source| source.point);
        let (points, mut places) = (PointList::<P>::checked(raws, group, self.options), 0..);
        let messages = makings.iter().filter_map(|source| source.message?.as_deref().ok());
        let messages: Vec<_> = messages.collect();
        let hashes = self.hash.as_ref().map(|(hash, dst)| hash(&messages, dst));
        let mut hashes = hashes.into_iter().flatten();

        let start = |source: &Makings<'_>| {
            let place = source.point.and_then(|_| places.next());
            let hash = source.message.map(|raw| {
                inputs::bytes(format_args!("{group}_message"), raw)?;
                Ok(hashes.next().expect("a request with a message has a tag"))
            });
            let point = match (place, hash) {
                (Some(_), Some(_)) => {
                    let message = format!("{group} and {group}_message are both given");
                    Err(refusal(Code::BadEncoding, message))
                }
                (Some(place), None) => points.point(place).map_err(|e| ItemError::at(e, 0, group)),
                (None, Some(hash)) => hash,
                (None, None) => self.shared.ok_or_else(|| {
                    let message =
                        format!("{group} is missing, and the request has no shared {group}");
                    refusal(Code::MissingPoint, message)
                }),
            }?;
            let scalar = source.scalar.map(|raw| inputs::scalar("scalar", raw, &order));
            let multiplier = scalar.transpose()?.map(|scalar| P::multiplier(&scalar));
            Ok(Start { point, is_shared: place.is_none() && source.message.is_none(), multiplier })
        };
        makings.iter().map(start).collect()
    }
}

impl<P: PointCodec + Multiply> Derive for Deriver<P> {
    fn derive(&self, makings: &[Makings<'_>]) -> Vec<Result<Vec<u8>, ItemError>> {
        let starts = self.starts(makings);
        let by_table = |start: &Start<P>| start.is_shared && self.table.is_some();
        let terms = |table: bool| -> Vec<(P, &Multiplier)> {
            let starts = starts.iter().flatten().filter(|start| by_table(start) == table);
            starts.filter_map(|start| start.point.zip(start.multiplier.as_ref())).collect()
        };
        let fixed = terms(true);
        let from_table = self.table.as_ref().zip(fixed.first()).map(|(table, (point, _))| {
            let multipliers: Vec<_> = fixed.iter().map(|term| term.1).collect();
            table.get_or_init(|| point.fixed_base())(&multipliers)
        });
        let mut products =
            [P::multiples(&terms(false)), from_table.unwrap_or_default()].map(Vec::into_iter);
        let mut finish = |start: &Start<P>| {
            let point = match (start.point, &start.multiplier) {
                (Some(_), Some(_)) => products[usize::from(by_table(start))].next().flatten(),
                (point, _) => point,
            };
            P::encode(point.as_ref(), self.options.point_format, self.compressed)
                .expect("the format has this form")
        };
        starts.iter().map(|start| start.as_ref().map(&mut finish).map_err(Clone::clone)).collect()
    }

    fn memory_bytes(&self) -> usize {
        self.table.as_ref().map_or(0, |_| FIXED_BASE_BYTES)
    }
}

/// Whether the request's format has this form.
pub fn has_form(options: Options, compressed: bool) -> bool {
    let format = options.point_format;
    with_point!(options.curve, Group::G1, P => P::encode(None, format, compressed).is_some())
}
