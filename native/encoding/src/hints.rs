//! The likely fix for a refused point, found by trying the usual mistakes in reverse.

use pairingd_arithmetic::{Curve, Group, with_point};

use crate::{
    options::{Options, PointFormat},
    parse,
    raw_point::RawPoint,
    text::Encoding,
};

pub fn find(raw: &RawPoint, group: Group, options: Options) -> Option<String> {
    if let RawPoint::Text(encoding, text) = raw {
        let other = if *encoding == Encoding::Hex { Encoding::Base64 } else { Encoding::Hex };
        if is_finite_point(&RawPoint::Text(other, text.clone()), group, options) {
            return Some(format!("it reads as {other}, so set encoding to {other}"));
        }
        return find(&RawPoint::Bytes(encoding.decode(text).ok()?), group, options);
    }
    let other_group = if group == Group::G1 { Group::G2 } else { Group::G1 };
    if is_finite_point(raw, other_group, options) {
        return Some(format!("it reads as a {other_group} point, so g1 and g2 may be exchanged"));
    }
    if group == Group::G2
        && let Some((swapped, order)) = swap_halves(raw, options)
        && is_finite_point(&swapped, group, options)
    {
        return Some(format!("the halves of its coordinates are swapped: this form wants {order}"));
    }
    match raw {
        RawPoint::Bytes(bytes) => other_format(raw, group, options)
            .or_else(|| other_length(bytes.len(), [group, other_group], options)),
        _ => None,
    }
}

fn is_finite_point(raw: &RawPoint, group: Group, options: Options) -> bool {
    with_point!(options.curve, group, P => {
        matches!(parse::points::<P>(&[raw], group, options)[0], Ok(Some(_)))
    })
}

/// The G2 point with c0 and c1 exchanged, and the order that its form wants.
fn swap_halves(raw: &RawPoint, options: Options) -> Option<(RawPoint, &'static str)> {
    const ASCENDING: &str = "c0 before c1";
    match raw {
        RawPoint::Coordinates { x, y } => {
            let [x, y] = [x, y].map(|halves| halves.iter().rev().cloned().collect());
            Some((RawPoint::Coordinates { x, y }, ASCENDING))
        }
        RawPoint::Bytes(bytes) if !options.curve.is_binary() => {
            let padded = options.curve == Curve::Bls12_381 && bytes.len() == 256;
            let half = if padded { 64 } else { options.curve.field_bytes() };
            let mut swapped = bytes.clone();
            swapped.chunks_exact_mut(2 * half).for_each(|halves| halves.rotate_left(half));
            let ascending = padded || options.point_format == PointFormat::Arkworks;
            Some((RawPoint::Bytes(swapped), if ascending { ASCENDING } else { "c1 before c0" }))
        }
        _ => None,
    }
}

fn other_format(raw: &RawPoint, group: Group, options: Options) -> Option<String> {
    let formats: Vec<&str> = (PointFormat::offered(options.curve).iter())
        .filter(|&&point_format| is_finite_point(raw, group, Options { point_format, ..options }))
        .map(|format| format.name())
        .collect();
    (!formats.is_empty()).then(|| format!("it reads as point_format {}", formats.join(" or ")))
}

/// Where a length that is wrong here would be right.
fn other_length(
    length: usize,
    [group, other_group]: [Group; 2],
    options: Options,
) -> Option<String> {
    let fits = |curve, group, format: PointFormat| format.lengths(curve, group).contains(&length);
    if length == 1 || fits(options.curve, group, options.point_format) {
        return None;
    }
    let mut owners = Vec::new();
    for curve in Curve::ALL {
        let mut formats =
            PointFormat::offered(curve).iter().filter(|&&format| fits(curve, group, format));
        if curve == options.curve {
            owners.extend(formats.map(|format| format!("point_format {format}")));
        } else if formats.next().is_some() {
            owners.push(format!("curve {curve}"));
        }
    }
    if fits(options.curve, other_group, options.point_format) {
        owners.push(format!("a {other_group} point"));
    }
    (!owners.is_empty()).then(|| format!("that length belongs to {}", owners.join(" or ")))
}
