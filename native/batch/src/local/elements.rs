//! Points that stay decoded between operations, and operations on many of them at once.
//!
//! Scalars are big-endian, of any length, and need not be reduced. No time taken depends on a
//! scalar's value, nor on a valid point's beyond whether it is infinity.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use pairingd_arithmetic::{
    Curve, Group,
    abelian::Abelian,
    hash::{Dst, HashToCurve},
    multiples::{FixedBase, Multiplier, Multiply, WORTH_A_TABLE},
    pairing::Point,
    prime::{Affine, Bls12_381, G1, G2},
    scalar,
    secret::Mask,
    with_point,
};
use pairingd_encoding::{Options, PointCodec, PointError, PointFormat, RawPoint};

use crate::inputs::PointList;

/// A point of order r, or infinity, in any group.
#[derive(Clone)]
pub struct Element {
    curve: Curve,
    group: Group,
    /// Its [`Forms`] in that group.
    decoded: Arc<dyn Any + Send + Sync>,
}

struct Forms<P: Point> {
    projective: P::Projective,
    /// A sum is inverted only when its coordinates are wanted.
    affine: OnceLock<Option<P>>,
    table: OnceLock<FixedBase<P>>,
}

impl<P: Multiply> Forms<P> {
    fn affine(&self) -> Option<P> {
        *self.affine.get_or_init(|| P::from_projective(&self.projective))
    }
}

impl Element {
    fn decoded<P: Multiply>(&self) -> &Forms<P> {
        self.decoded.downcast_ref().expect("`decode_all` keeps other groups' elements out")
    }

    fn elements(&self) -> Elements {
        Elements { curve: self.curve, group: self.group, format: PointFormat::Standard }
    }

    /// The negative.
    #[must_use]
    pub fn neg(&self) -> Self {
        let elements = self.elements();
        with_point!(self.curve, self.group, P => elements.of_sum::<P>(self.decoded::<P>().projective.neg()))
    }

    /// The point's `standard` bytes, which are the same for equal points.
    pub fn standard_bytes(&self) -> Vec<u8> {
        with_point!(self.curve, self.group, P => P::standard_bytes(self.decoded::<P>().affine().as_ref()))
    }

    /// Whether the two are one point of one group.
    pub fn equals(&self, other: &Self) -> bool {
        let bytes = self.standard_bytes().into_iter().zip(other.standard_bytes());
        self.elements().holds(other)
            && Mask::all_zero(&bytes.map(|(a, b)| a ^ b).collect::<Vec<_>>()).reveal()
    }
}

/// A point as a caller has it.
pub enum Given<'a> {
    /// In the group's format.
    Bytes(&'a [u8]),
    /// Checked before.
    Decoded(&'a Element),
}

/// One group, with the format of its points' bytes.
///
/// Its operations take only elements that its [`decode_all`](Self::decode_all) has let through.
#[derive(Clone, Copy)]
pub struct Elements {
    /// The curve.
    pub curve: Curve,
    /// The group.
    pub group: Group,
    /// One of the curve's.
    pub format: PointFormat,
}

impl Elements {
    /// The group's generator.
    pub fn generator(self) -> Element {
        with_point!(self.curve, self.group, P => self.of_point(Some(P::generator())))
    }

    /// Checks each point in full.
    ///
    /// # Errors
    /// The first bad point's index and error.
    pub fn decode_all(self, points: &[Given<'_>]) -> Result<Vec<Element>, (usize, PointError)> {
        with_point!(self.curve, self.group, P => self.decode::<P>(points))
    }

    /// # Errors
    /// If the format has no such form.
    pub fn encode(self, element: &Element, compressed: bool) -> Result<Vec<u8>, PointError> {
        let Self { curve, group, format } = self;
        with_point!(curve, group, P => P::encode(element.decoded::<P>().affine().as_ref(), format, compressed))
            .or_else(|| (!compressed).then(|| self.encode(element, true).ok())?)
            .ok_or_else(|| PointError::bad_encoding(format!("has no compressed {format} form on {curve}")))
    }

    /// The sum of the points.
    pub fn sum(self, elements: &[&Element]) -> Element {
        with_point!(self.curve, self.group, P => {
            let points = elements.iter().map(|element| element.decoded::<P>().projective);
            self.of_sum::<P>(points.reduce(|sum, point| sum.add(&point)).unwrap_or(Abelian::IDENTITY))
        })
    }

    /// The sum of each point times its scalar.
    pub fn combine(self, terms: &[(&Element, &[u8])]) -> Element {
        with_point!(self.curve, self.group, P => {
            let multipliers = self.multipliers::<P>(terms.iter().map(|term| term.1));
            self.of_sum::<P>(P::sum_of_multiples(&finite_terms::<P>(terms, &multipliers)))
        })
    }

    /// The bytes of each point times its own scalar.
    pub fn multiply_all(self, terms: &[(&Element, &[u8])]) -> Vec<Vec<u8>> {
        with_point!(self.curve, self.group, P => {
            let multipliers = self.multipliers::<P>(terms.iter().map(|term| term.1));
            let mut multiples = P::multiples(&finite_terms::<P>(terms, &multipliers)).into_iter();
            let multiple = |term: &(&Element, _)| term.0.decoded::<P>().affine().and_then(|_| multiples.next()?);
            self.write(terms.iter().map(multiple))
        })
    }

    /// The bytes of one point times each scalar. The element keeps any table that this makes.
    pub fn multiples(self, element: &Element, scalars: &[&[u8]]) -> Vec<Vec<u8>> {
        with_point!(self.curve, self.group, P => {
            let decoded = element.decoded::<P>();
            let pays = scalars.len() >= if decoded.table.get().is_some() { 2 } else { WORTH_A_TABLE };
            if let Some(point) = decoded.affine().filter(|_| pays) {
                let multipliers = self.multipliers::<P>(scalars.iter().copied());
                let table = decoded.table.get_or_init(|| point.fixed_base());
                return self.write(table(&multipliers.iter().collect::<Vec<_>>()));
            }
        });
        self.multiply_all(&scalars.iter().map(|&scalar| (element, scalar)).collect::<Vec<_>>())
    }

    /// The bytes of each message's hash by RFC 9380. `None` on any curve but BLS12-381.
    pub fn hash_all(self, messages: &[&[u8]], dst: &Dst) -> Option<Vec<Vec<u8>>> {
        (self.curve == Curve::Bls12_381).then(|| match self.group {
            Group::G1 => self.write(<Affine<G1<Bls12_381>>>::hash(messages, dst)),
            Group::G2 => self.write(<Affine<G2<Bls12_381>>>::hash(messages, dst)),
        })
    }

    fn holds(self, element: &Element) -> bool {
        // A binary curve has only one group.
        element.curve == self.curve && (element.group == self.group || self.curve.is_binary())
    }

    fn decode<P: PointCodec + Multiply>(
        self,
        points: &[Given<'_>],
    ) -> Result<Vec<Element>, (usize, PointError)> {
        let raws = points.iter().filter_map(|point| match point {
            Given::Bytes(bytes) => Some(RawPoint::Bytes(bytes.to_vec())),
            Given::Decoded(_) => None,
        });
        let raws: Vec<_> = raws.collect();
        let options = Options { point_format: self.format, ..Options::new(self.curve) };
        let (list, mut places) = (PointList::<P>::checked(&raws, self.group, options), 0..);
        let mut element = |point: &Given<'_>| match *point {
            Given::Bytes(_) => Ok(self.of_point(list.point(places.next().expect("no end"))?)),
            Given::Decoded(element) if self.holds(element) => Ok(element.clone()),
            Given::Decoded(Element { curve, group, .. }) => {
                Err(PointError::bad_encoding(format!("is a point of {group} on {curve}")))
            }
        };
        points.iter().enumerate().map(|(i, point)| element(point).map_err(|e| (i, e))).collect()
    }

    fn of_point<P: Multiply>(self, point: Option<P>) -> Element {
        self.element(point.map_or(Abelian::IDENTITY, P::to_projective), point.into())
    }

    fn of_sum<P: Multiply>(self, sum: P::Projective) -> Element {
        self.element::<P>(sum, OnceLock::new())
    }

    fn element<P: Multiply>(
        self,
        projective: P::Projective,
        affine: OnceLock<Option<P>>,
    ) -> Element {
        let decoded = Arc::new(Forms { projective, affine, table: OnceLock::new() });
        Element { curve: self.curve, group: self.group, decoded }
    }

    fn multipliers<'a, P: Multiply>(
        self,
        scalars: impl Iterator<Item = &'a [u8]>,
    ) -> Vec<Multiplier> {
        let order = self.curve.order();
        scalars.map(|scalar| P::multiplier(&scalar::reduce(scalar, &order))).collect()
    }

    /// Uncompressed, unless the format has only the other form.
    fn write<P: PointCodec>(self, points: impl IntoIterator<Item = Option<P>>) -> Vec<Vec<u8>> {
        let bytes = |point: Option<P>| {
            let form = |compressed| P::encode(point.as_ref(), self.format, compressed);
            form(false).or_else(|| form(true)).expect("a format has some form")
        };
        points.into_iter().map(bytes).collect()
    }
}

fn finite_terms<'a, P: Multiply>(
    terms: &[(&Element, &[u8])],
    multipliers: &'a [Multiplier],
) -> Vec<(P, &'a Multiplier)> {
    let points = terms.iter().map(|term| term.0.decoded::<P>().affine());
    points.zip(multipliers).filter_map(|(point, multiplier)| Some((point?, multiplier))).collect()
}
