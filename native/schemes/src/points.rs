//! Points as the schemes hold them: checked in full, and never infinity.

use pairingd_arithmetic::{
    Curve, Group,
    multiples::{Multiply, WORTH_A_TABLE},
    pairing::{Checked, PairingCurve},
    prime::{Affine, G1, G2, PrimeCurve},
};
use pairingd_encoding::{Code, Options, PointCodec, PointError, PointFormat, RawPoint};

use crate::Scalar;

/// A point of G1 or G2 of a prime curve.
pub trait GroupPoint: PointCodec + Multiply {
    /// Its curve.
    const CURVE: Curve;
    /// Its group.
    const GROUP: Group;
}

impl<C: PrimeCurve> GroupPoint for Affine<G1<C>>
where
    Self: PointCodec + Multiply,
{
    const CURVE: Curve = C::CURVE;
    const GROUP: Group = Group::G1;
}

impl<C: PrimeCurve> GroupPoint for Affine<G2<C>>
where
    Self: PointCodec + Multiply,
{
    const CURVE: Curve = C::CURVE;
    const GROUP: Group = Group::G2;
}

/// The group's generator.
pub fn generator<P: GroupPoint>() -> Checked<P> {
    Checked::assume(P::generator())
}

/// Reads a point in any `standard` form.
///
/// # Errors
/// If it is badly encoded, off the curve, outside the subgroup, or infinity.
pub fn read<P: GroupPoint>(bytes: &[u8]) -> Result<Checked<P>, PointError> {
    read_all(&[bytes]).remove(0)
}

/// [`read`] on each, with the square roots and the checks taken together.
pub fn read_all<P: GroupPoint>(points: &[&[u8]]) -> Vec<Result<Checked<P>, PointError>> {
    let raws: Vec<_> = points.iter().map(|bytes| RawPoint::Bytes(bytes.to_vec())).collect();
    let raws: Vec<_> = raws.iter().collect();
    let finite = |point: Result<Option<P>, _>| {
        point?.ok_or_else(|| PointError::new(Code::Infinity, "is the point at infinity"))
    };
    let points = pairingd_encoding::read::points(&raws, P::GROUP, Options::new(P::CURVE));
    let points: Vec<_> = points.into_iter().map(finite).collect();
    let on_curve: Vec<P> = points.iter().flatten().copied().collect();
    let mut verdicts = Checked::all(&on_curve).into_iter();
    let mut checked = |_| verdicts.next().flatten().ok_or_else(PointError::outside_subgroup);
    points.into_iter().map(|point| point.and_then(&mut checked)).collect()
}

/// The compressed `standard` bytes.
///
/// # Panics
/// On a curve that has none, as BN254.
pub fn compressed<P: GroupPoint>(point: &Checked<P>) -> Vec<u8> {
    P::encode(Some(point.point()), PointFormat::Standard, true).expect("a compressed form")
}

/// The uncompressed `standard` bytes.
pub fn uncompressed<P: GroupPoint>(point: &Checked<P>) -> Vec<u8> {
    P::standard_bytes(Some(point.point()))
}

/// A multiple of a point.
///
/// # Panics
/// Here and below: if a scalar is 0.
pub fn multiply<P: GroupPoint, S: PairingCurve>(
    point: &Checked<P>,
    scalar: &Scalar<S>,
) -> Checked<P> {
    multiply_all(&[*point], scalar)[0]
}

/// Each point times one scalar.
pub fn multiply_all<P: GroupPoint, S: PairingCurve>(
    points: &[Checked<P>],
    scalar: &Scalar<S>,
) -> Vec<Checked<P>> {
    let multiplier = scalar.multiplier::<P>();
    let terms: Vec<_> = points.iter().map(|point| (*point.point(), &multiplier)).collect();
    finite(P::multiples(&terms))
}

/// One point times each scalar.
pub fn multiples<P: GroupPoint, S: PairingCurve>(
    point: &Checked<P>,
    scalars: &[Scalar<S>],
) -> Vec<Checked<P>> {
    let multipliers: Vec<_> = scalars.iter().map(Scalar::multiplier::<P>).collect();
    if scalars.len() >= WORTH_A_TABLE {
        return finite(point.point().fixed_base()(&multipliers.iter().collect::<Vec<_>>()));
    }
    let terms: Vec<_> = multipliers.iter().map(|each| (*point.point(), each)).collect();
    finite(P::multiples(&terms))
}

/// The sum of each point times its scalar, or `None` if that is infinity.
pub fn combine<P: GroupPoint, S: PairingCurve>(
    terms: &[(Checked<P>, Scalar<S>)],
) -> Option<Checked<P>> {
    let multipliers: Vec<_> = terms.iter().map(|term| term.1.multiplier::<P>()).collect();
    let terms: Vec<_> = terms.iter().map(|term| *term.0.point()).zip(&multipliers).collect();
    P::from_projective(&P::sum_of_multiples(&terms)).map(Checked::assume)
}

/// For multiples of checked points by scalars other than 0.
pub(crate) fn finite<P>(multiples: Vec<Option<P>>) -> Vec<Checked<P>> {
    multiples.into_iter().map(|point| Checked::assume(point.expect("no scalar is 0"))).collect()
}
