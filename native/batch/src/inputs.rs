//! What the verifiers and senders read alike: checked points, scalars and messages.

use std::fmt::Display;

use pairingd_arithmetic::{Group, field::Field, hash::Dst, scalar};
use pairingd_encoding::{Code, Options, PointCodec, PointError, RawPoint, RawScalar, read};

use crate::ItemError;

/// Bytes that came as text, or the cause that they could not be decoded.
pub type RawBytes = Result<Vec<u8>, String>;

/// Stands for a point that an item leaves out.
pub static MISSING: RawPoint = RawPoint::Malformed("is missing");

/// Why a request is refused as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupError {
    /// The code of a bad point. `None` is a bad request.
    pub code: Option<Code>,
    /// A whole sentence.
    pub message: String,
}

impl SetupError {
    /// For a fault that is in no one point.
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into() }
    }
}

impl From<ItemError> for SetupError {
    fn from(error: ItemError) -> Self {
        Self { code: Some(error.code), message: error.cause }
    }
}

/// The error of an item, whose `message` starts with the name of the field at fault.
pub fn refusal(code: Code, message: impl Into<String>) -> ItemError {
    ItemError { code, pair: 0, group: None, cause: message.into() }
}

pub(crate) fn dst(tag: &[u8]) -> Result<Dst, SetupError> {
    Dst::new(tag).ok_or_else(|| SetupError::bad_request("dst is empty, which RFC 9380 forbids"))
}

/// The bytes, or the error of a field that could not be decoded.
pub fn bytes(name: impl Display, raw: &RawBytes) -> Result<&[u8], ItemError> {
    raw.as_deref().map_err(|cause| refusal(Code::BadEncoding, format!("{name} {cause}")))
}

/// A number below `order`, in as many bytes. Only decimal digits take a time that depends on it.
pub fn scalar(name: impl Display, raw: &RawScalar, order: &[u8]) -> Result<Vec<u8>, ItemError> {
    let error = |error: PointError| refusal(error.code, format!("{name} {}", error.cause));
    let number = read::scalar(raw, order.len()).map_err(error)?;
    below_order(name, &number, order)?;
    Ok(number)
}

/// The two are big-endian, and of one length.
pub fn below_order(name: impl Display, number: &[u8], order: &[u8]) -> Result<(), ItemError> {
    if scalar::is_below(number, order).reveal() {
        return Ok(());
    }
    Err(refusal(Code::BadScalar, format!("{name} is not below the group's order")))
}

/// A list of points of one group, read together.
pub struct PointList<'a, P> {
    raws: Vec<&'a RawPoint>,
    points: Vec<Result<Option<P>, PointError>>,
    group: Group,
    options: Options,
}

impl<'a, P: PointCodec> PointList<'a, P> {
    /// Decodes the points, and checks the curve's equation.
    pub fn on_curve(
        raws: impl IntoIterator<Item = &'a RawPoint>,
        group: Group,
        options: Options,
    ) -> Self {
        let raws: Vec<_> = raws.into_iter().collect();
        Self { points: read::points(&raws, group, options), raws, group, options }
    }

    /// The same, with the subgroup check.
    pub fn checked(
        raws: impl IntoIterator<Item = &'a RawPoint>,
        group: Group,
        options: Options,
    ) -> Self {
        let mut list = Self::on_curve(raws, group, options);
        let finite: Vec<P> = list.points.iter().flatten().flatten().copied().collect();
        let places = list.points.iter_mut().filter(|point| matches!(point, Ok(Some(_))));
        for (point, _) in places.zip(P::in_subgroup(&finite)).filter(|(_, good)| !good) {
            *point = Err(PointError::outside_subgroup());
        }
        list
    }

    /// A point, which is `None` at infinity, or its error with any hint.
    pub fn point(&self, index: usize) -> Result<Option<P>, PointError> {
        let hinted = |error| read::with_hint(error, self.raws[index], self.group, self.options);
        self.points[index].clone().map_err(hinted)
    }

    /// The same, with an error that names the point.
    pub fn named(&self, index: usize, name: impl Display) -> Result<Option<P>, ItemError> {
        self.point(index).map_err(|error| refusal(error.code, format!("{name} {}", error.cause)))
    }
}

/// One point of a request, checked in full.
pub fn checked_point<P: PointCodec>(
    name: &str,
    raw: &RawPoint,
    group: Group,
    options: Options,
) -> Result<Option<P>, ItemError> {
    PointList::checked([raw], group, options).named(0, name)
}

/// The same, where infinity would make every proof pass, or any key fit.
pub fn finite_point<P: PointCodec>(
    name: &str,
    raw: &RawPoint,
    group: Group,
    options: Options,
) -> Result<P, ItemError> {
    let infinity = || refusal(Code::Infinity, format!("{name} is the point at infinity"));
    checked_point(name, raw, group, options)?.ok_or_else(infinity)
}

/// Whether two points of a prime curve are equal or opposite. Both must be public.
pub fn differ_only_in_sign<P: PointCodec>(a: &P, b: &P) -> bool {
    a.xy()[0].equals(&b.xy()[0]).reveal()
}

/// About how much memory a point holds.
pub fn point_bytes(raw: &RawPoint) -> usize {
    size_of_val(raw) + raw.memory_bytes()
}

/// The same for a scalar.
pub fn scalar_bytes(raw: &RawScalar) -> usize {
    size_of_val(raw)
        + match raw {
            RawScalar::Bytes(bytes) => bytes.len(),
            RawScalar::Number(text) => text.len(),
            RawScalar::Malformed(_) => 0,
        }
}

/// The same for a message.
pub fn raw_bytes(raw: &RawBytes) -> usize {
    size_of_val(raw) + raw.as_ref().map_or_else(String::len, Vec::len)
}
