//! The group operations that an application needs around a pairing, on bytes.
//!
//! Points come in any `standard` form and go out uncompressed. Scalars are big-endian, of any
//! length, and need not be reduced. Every input is checked in full. No time taken depends on a
//! scalar's value, nor on a valid point's beyond whether it is infinity.

use pairingd_arithmetic::{
    Curve, Group,
    abelian::{Abelian, secret_combination},
    field::Field,
    multiples::{Multiplier, Powers, WORTH_A_TABLE},
    pairing::{Gt, PairingCurve},
    scalar, with_curve, with_point,
};
pub use pairingd_encoding::PointError as Error;
use pairingd_encoding::{
    Code, GtCodec, GtFormat, Options, PointCodec, PointFormat, RawPoint, read,
};

/// Checks a point, and says whether it is finite.
///
/// # Errors
/// Here and below: if a point is badly encoded, off the curve or outside the subgroup.
pub fn validate(curve: Curve, group: Group, point: &[u8]) -> Result<bool, Error> {
    with_point!(curve, group, P => Ok(checked::<P>(point, group, Options::new(curve))?.is_some()))
}

/// Writes a point in another format, or compresses or uncompresses it.
///
/// # Errors
/// Also if the curve has no such format, or the format no such form.
pub fn convert_point(
    curve: Curve,
    group: Group,
    point: &[u8],
    from: PointFormat,
    to: PointFormat,
    compressed: bool,
) -> Result<Vec<u8>, Error> {
    if let Some(format) =
        [from, to].iter().find(|format| !PointFormat::offered(curve).contains(format))
    {
        return Err(Error::bad_encoding(format!("has no {format} format on {curve}")));
    }
    let options = Options { point_format: from, ..Options::new(curve) };
    with_point!(curve, group, P => P::encode(checked::<P>(point, group, options)?.as_ref(), to, compressed))
        .ok_or_else(|| Error::bad_encoding(format!("has no compressed {to} form on {curve}")))
}

/// The sum of two points.
pub fn add(curve: Curve, group: Group, a: &[u8], b: &[u8]) -> Result<Vec<u8>, Error> {
    with_point!(curve, group, P => {
        let sum = projective::<P>(curve, group, a)?.add(&projective::<P>(curve, group, b)?);
        Ok(standard_bytes::<P>(&sum))
    })
}

/// The negative of a point.
pub fn negate(curve: Curve, group: Group, point: &[u8]) -> Result<Vec<u8>, Error> {
    with_point!(curve, group, P => Ok(standard_bytes::<P>(&projective::<P>(curve, group, point)?.neg())))
}

/// A multiple of a point.
pub fn multiply(curve: Curve, group: Group, point: &[u8], scalar: &[u8]) -> Result<Vec<u8>, Error> {
    combine(curve, group, &[(point, scalar)])
}

/// The sum of each point times its scalar.
pub fn combine(curve: Curve, group: Group, terms: &[(&[u8], &[u8])]) -> Result<Vec<u8>, Error> {
    with_point!(curve, group, P => {
        let terms = read_terms(terms, |point| projective::<P>(curve, group, point))?;
        Ok(standard_bytes::<P>(&secret_combination(&terms)))
    })
}

/// The inverse of a scalar modulo r, in as many bytes as r has.
///
/// # Errors
/// If the scalar is a multiple of r.
pub fn invert_scalar(curve: Curve, scalar: &[u8]) -> Result<Vec<u8>, Error> {
    scalar::invert(scalar, &curve.order()).ok_or_else(|| {
        Error::bad_encoding("is a multiple of the group's order, and has no inverse")
    })
}

/// Whether the bytes are canonical, and their element's order divides r.
pub fn in_gt(curve: Curve, value: &[u8], format: GtFormat) -> bool {
    with_curve!(curve, S => member::<S>(value, format).is_ok())
}

/// The same for each of many.
pub fn all_in_gt(curve: Curve, values: &[&[u8]], format: GtFormat) -> Vec<bool> {
    with_curve!(curve, S => each_member::<S>(values.iter().copied(), format).map(|value| value.is_ok()).collect())
}

/// The product of two values.
///
/// # Errors
/// Here and below: if a value is badly encoded or outside GT, or the curve has no such format.
pub fn gt_multiply(curve: Curve, a: &[u8], b: &[u8], format: GtFormat) -> Result<Vec<u8>, Error> {
    with_curve!(curve, S => Ok(lay_out::<S>(&member::<S>(a, format)?.add(&member::<S>(b, format)?), format)))
}

/// A power of a value.
pub fn gt_power(
    curve: Curve,
    value: &[u8],
    scalar: &[u8],
    format: GtFormat,
) -> Result<Vec<u8>, Error> {
    gt_combine(curve, &[(value, scalar)], format)
}

/// The product of each value to the power of its scalar.
pub fn gt_combine(
    curve: Curve,
    terms: &[(&[u8], &[u8])],
    format: GtFormat,
) -> Result<Vec<u8>, Error> {
    offers(curve, format)?;
    with_curve!(curve, S => {
        let values = members::<S>(terms.iter().map(|term| term.0), format).map_err(|error| error.1)?;
        let exponents = exponents::<S>(terms.iter().map(|term| term.1));
        let terms: Vec<_> = values.into_iter().zip(&exponents).collect();
        Ok(lay_out::<S>(&S::product_of_powers(&terms), format))
    })
}

/// Each value to the power of its own scalar.
///
/// # Errors
/// The first bad value's index and error.
pub fn gt_power_all(
    curve: Curve,
    terms: &[(&[u8], &[u8])],
    format: GtFormat,
) -> Result<Vec<Vec<u8>>, (usize, Error)> {
    with_curve!(curve, S => {
        let values = members::<S>(terms.iter().map(|term| term.0), format)?;
        let exponents = exponents::<S>(terms.iter().map(|term| term.1));
        let powers = S::powers(&values.into_iter().zip(&exponents).collect::<Vec<_>>());
        Ok(powers.iter().map(|power| lay_out::<S>(power, format)).collect())
    })
}

/// One value to the power of each scalar.
pub fn gt_powers(
    curve: Curve,
    value: &[u8],
    scalars: &[&[u8]],
    format: GtFormat,
) -> Result<Vec<Vec<u8>>, Error> {
    with_curve!(curve, S => {
        let (value, order) = (member::<S>(value, format)?, curve.order());
        let exponent = |scalar: &&[u8]| S::exponent(&scalar::reduce(scalar, &order));
        let exponents: Vec<_> = scalars.iter().map(exponent).collect();
        let powers = if scalars.len() >= WORTH_A_TABLE {
            S::fixed_base(&value)(&exponents.iter().collect::<Vec<_>>())
        } else {
            S::powers(&exponents.iter().map(|exponent| (value, exponent)).collect::<Vec<_>>())
        };
        Ok(powers.iter().map(|power| lay_out::<S>(power, format)).collect())
    })
}

/// The bytes that the same pairing has in another format.
pub fn convert_gt(
    curve: Curve,
    value: &[u8],
    from: GtFormat,
    to: GtFormat,
) -> Result<Vec<u8>, Error> {
    offers(curve, to)?;
    with_curve!(curve, S => {
        let value = member::<S>(value, from)?;
        let value = if from == GtFormat::Textbook { S::from_textbook(&value) } else { value };
        Ok(S::encode_gt(&[value], curve.pairings()[0], to).remove(0))
    })
}

/// The product of each two values, which need not be in GT, for two services' shares of a pairing.
///
/// # Errors
/// If a value is badly encoded, or is zero, which would hide the other share.
pub fn multiply_answers(
    curve: Curve,
    halves: &[(&[u8], &[u8])],
    format: GtFormat,
) -> Result<Vec<Vec<u8>>, Error> {
    with_curve!(curve, S => {
        let product = |&(a, b): &(&[u8], &[u8])| {
            let product = field_element::<S>(a, format)? * field_element::<S>(b, format)?;
            if product.is_zero().reveal() {
                return Err(Error::new(Code::NotInSubgroup, "is zero"));
            }
            Ok(lay_out::<S>(&Gt(product), format))
        };
        halves.iter().map(product).collect()
    })
}

fn checked<P: PointCodec>(
    bytes: &[u8],
    group: Group,
    options: Options,
) -> Result<Option<P>, Error> {
    match read::point(&RawPoint::Bytes(bytes.to_vec()), group, options)? {
        Some(point) if !P::in_subgroup(&[point])[0] => Err(Error::outside_subgroup()),
        point => Ok(point),
    }
}

fn projective<P: PointCodec>(
    curve: Curve,
    group: Group,
    bytes: &[u8],
) -> Result<P::Projective, Error> {
    let point = checked::<P>(bytes, group, Options::new(curve))?;
    Ok(point.map_or(Abelian::IDENTITY, P::to_projective))
}

fn standard_bytes<P: PointCodec>(point: &P::Projective) -> Vec<u8> {
    P::standard_bytes(P::from_projective(point).as_ref())
}

fn read_terms<'a, A>(
    terms: &[(&[u8], &'a [u8])],
    read: impl Fn(&[u8]) -> Result<A, Error>,
) -> Result<Vec<(A, &'a [u8])>, Error> {
    terms.iter().map(|&(element, scalar)| Ok((read(element)?, scalar))).collect()
}

fn offers(curve: Curve, format: GtFormat) -> Result<(), Error> {
    if GtFormat::offered(curve).contains(&format) {
        Ok(())
    } else {
        Err(Error::bad_encoding(format!("has no {format} format on {curve}")))
    }
}

/// The element that the bytes spell out. The group's law is the same whatever the format's power.
fn member<S: GtCodec>(bytes: &[u8], format: GtFormat) -> Result<Gt<S::Target>, Error> {
    each_member::<S>([bytes].into_iter(), format).next().expect("one for each value")
}

fn members<'a, S: GtCodec>(
    values: impl Iterator<Item = &'a [u8]>,
    format: GtFormat,
) -> Result<Vec<Gt<S::Target>>, (usize, Error)> {
    each_member::<S>(values, format)
        .enumerate()
        .map(|(i, value)| value.map_err(|error| (i, error)))
        .collect()
}

fn each_member<'a, S: GtCodec>(
    values: impl Iterator<Item = &'a [u8]>,
    format: GtFormat,
) -> impl Iterator<Item = Result<Gt<S::Target>, Error>> {
    let elements: Vec<_> = values.map(|bytes| field_element::<S>(bytes, format)).collect();
    let mut verdicts =
        S::all_in_gt(&elements.iter().flatten().copied().collect::<Vec<_>>()).into_iter();
    elements.into_iter().map(move |element| {
        let value = Gt(element?);
        let outside = || Error::new(Code::NotInSubgroup, "is not in GT");
        (verdicts.next() == Some(true)).then_some(value).ok_or_else(outside)
    })
}

/// A scalar of half the order's length or less has fewer digits whole than split.
fn exponents<'a, S: Powers>(scalars: impl Iterator<Item = &'a [u8]>) -> Vec<Multiplier> {
    let order = S::CURVE.order();
    let exponent = |scalar: &[u8]| match 2 * scalar.len() <= order.len() {
        true => Multiplier::whole(scalar),
        false => S::exponent(&scalar::reduce(scalar, &order)),
    };
    scalars.map(exponent).collect()
}

fn field_element<S: GtCodec>(bytes: &[u8], format: GtFormat) -> Result<S::Target, Error> {
    offers(S::CURVE, format)?;
    let (found, size) = (bytes.len(), S::CURVE.gt_bytes());
    if found != size {
        let cause = format!("has {found} bytes, but a value on {} has {size}", S::CURVE);
        return Err(Error::bad_encoding(cause));
    }
    S::read_gt(bytes, format)
        .ok_or_else(|| Error::bad_encoding("has a coefficient that is too large for the field"))
}

/// The inverse of [`member`].
fn lay_out<S: GtCodec>(value: &Gt<S::Target>, format: GtFormat) -> Vec<u8> {
    let layout = if format == GtFormat::Textbook { GtFormat::Standard } else { format };
    S::encode_gt(&[*value], S::CURVE.pairings()[0], layout).remove(0)
}
