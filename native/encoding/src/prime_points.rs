//! The byte formats of points: ZCash, EIP-2537, EIP-197, gnark, arkworks and mcl.
//!
//! Each is turned into ascending big-endian coefficients. Only lengths, and the flags for
//! compression and infinity, steer a branch.

use pairingd_arithmetic::{
    Curve,
    field::{Field, read_array},
    pairing::Point,
    prime::{Affine, Family, PrimeCurve, Subgroup},
    secret::Mask,
};

use crate::{
    codec::{Decoded, PointCodec, is_odd},
    error::PointError,
    options::PointFormat,
    sm9_points,
};

/// The size of a coefficient in EIP-2537.
const PADDED: usize = 64;
/// Room for the four coefficients of a G2 point.
const LONGEST: usize = 4 * PADDED;
/// In mcl's last byte, the bit that marks an odd y.
const MCL_ODD: u8 = 0x80;

impl<S: Subgroup> PointCodec for Affine<S> {
    fn decode(bytes: &[u8], format: PointFormat) -> Result<Decoded<Self>, PointError> {
        match S::Curve::CURVE {
            Curve::Sm9 => sm9_points::decode(bytes),
            _ => decode(bytes, format),
        }
    }

    /// (0, 0), which is on none of the curves, stands for infinity.
    fn from_coordinates(bytes: &[u8]) -> Result<Decoded<Self>, PointError> {
        if Mask::all_zero(bytes).reveal() {
            return Ok(Decoded::Infinity);
        }
        let [x, y] = read_array(bytes).ok_or_else(PointError::not_reduced)?;
        Self::new(x, y).map(Decoded::Finite).ok_or_else(PointError::off_curve)
    }

    fn encode(point: Option<&Self>, format: PointFormat, compressed: bool) -> Option<Vec<u8>> {
        match S::Curve::CURVE {
            Curve::Sm9 => Some(sm9_points::encode(point, compressed)),
            _ => encode(point, format, compressed),
        }
    }

    fn plain_coordinates(bytes: &[u8], format: PointFormat) -> Option<Vec<u8>> {
        if S::Curve::CURVE == Curve::Sm9 {
            return sm9_points::plain_coordinates::<S>(bytes);
        }
        let is_whole = bytes.len() == 2 * S::F::BYTES && format != PointFormat::Mcl;
        if !(is_whole && matches!(decode::<S>(bytes, format), Ok(Decoded::Finite(_)))) {
            return None;
        }
        let mut coordinates = bytes.to_vec();
        if let Some(flags) = flags::<S>(format, false) {
            *flag_byte(&mut coordinates, format) &= !flags.mask;
        }
        reorder::<S>(&mut coordinates, format);
        Some(coordinates)
    }
}

/// What the top bits of a format's flag byte mean.
struct Flags {
    mask: u8,
    finite: u8,
    /// The bit that a larger y adds to `finite`, if the format has one.
    larger: u8,
    infinity: u8,
    /// For an error message.
    name: &'static str,
}

/// `None` for EIP-197, which has no flags.
fn flags<S: Subgroup>(format: PointFormat, compressed: bool) -> Option<Flags> {
    let (mask, finite, larger, infinity, name) = match (S::Curve::FAMILY, format, compressed) {
        (Family::Bls12, _, true) => (0xe0, 0x80, 0x20, 0xc0, "a compressed"),
        (Family::Bls12, _, false) => (0xe0, 0x00, 0x00, 0x40, "an uncompressed"),
        (Family::Bn, PointFormat::Gnark, true) => (0xc0, 0x80, 0x40, 0x40, "a compressed gnark"),
        (Family::Bn, PointFormat::Arkworks, _) => (0xc0, 0x00, 0x80, 0x40, "an arkworks"),
        (Family::Bn, _, _) => return None,
    };
    Some(Flags { mask, finite, larger, infinity, name })
}

fn flag_byte(bytes: &mut [u8], format: PointFormat) -> &mut u8 {
    &mut bytes[if format.is_little_endian() { bytes.len() - 1 } else { 0 }]
}

/// Between the format's order and ascending big-endian coefficients, in either direction.
fn reorder<S: Subgroup>(bytes: &mut [u8], format: PointFormat) {
    let size = S::F::BYTES / Affine::<S>::DEGREE;
    if format.is_little_endian() {
        bytes.chunks_mut(size).for_each(<[u8]>::reverse);
    } else if size < S::F::BYTES {
        for (c1, c0) in bytes.chunks_exact_mut(S::F::BYTES).map(|both| both.split_at_mut(size)) {
            c1.swap_with_slice(c0);
        }
    }
}

fn decode<S: Subgroup>(
    bytes: &[u8],
    format: PointFormat,
) -> Result<Decoded<Affine<S>>, PointError> {
    if bytes.len() > 2 * S::F::BYTES {
        return decode_padded(bytes);
    }
    let compressed = bytes.len() == S::F::BYTES;
    let mut buffer = [0; LONGEST];
    buffer[..bytes.len()].copy_from_slice(bytes);
    let bytes = &mut buffer[..bytes.len()];
    if format == PointFormat::Mcl {
        return decode_mcl(bytes);
    }
    let Some(flags) = flags::<S>(format, compressed) else {
        reorder::<S>(bytes, format);
        return Affine::from_coordinates(bytes);
    };
    let found = *flag_byte(bytes, format) & flags.mask;
    *flag_byte(bytes, format) &= !flags.mask;
    if Mask::all_zero(&[found ^ flags.infinity]).reveal() {
        let stray = || PointError::bad_encoding("has the infinity flag, but other bits are set");
        return Mask::all_zero(bytes).reveal().then_some(Decoded::Infinity).ok_or_else(stray);
    }
    if !Mask::all_zero(&[(found & !flags.larger) ^ flags.finite]).reveal() {
        let cause = format!("has the length of {} point, but not the flag bits", flags.name);
        return Err(PointError::bad_encoding(cause));
    }
    let larger = !Mask::all_zero(&[found & flags.larger]);
    reorder::<S>(bytes, format);
    if compressed {
        let x = S::F::read(bytes).ok_or_else(PointError::not_reduced)?;
        return Ok(Decoded::Compressed(x, larger));
    }
    let [x, y] = read_array(bytes).ok_or_else(PointError::not_reduced)?;
    let point = Affine::<S>::new(x, y).ok_or_else(PointError::off_curve)?;
    if flags.larger != 0 && (point.sign() ^ larger).reveal() {
        return Err(PointError::bad_encoding("has a sign flag that contradicts its y"));
    }
    Ok(Decoded::Finite(point))
}

/// mcl has no flag for infinity, and writes it as zeros.
fn decode_mcl<S: Subgroup>(bytes: &mut [u8]) -> Result<Decoded<Affine<S>>, PointError> {
    if Mask::all_zero(bytes).reveal() {
        return Ok(Decoded::Infinity);
    }
    let last = flag_byte(bytes, PointFormat::Mcl);
    let odd = !Mask::all_zero(&[*last & MCL_ODD]);
    *last &= !MCL_ODD;
    reorder::<S>(bytes, PointFormat::Mcl);
    Ok(Decoded::ByParity(S::F::read(bytes).ok_or_else(PointError::not_reduced)?, odd))
}

fn decode_padded<S: Subgroup>(bytes: &[u8]) -> Result<Decoded<Affine<S>>, PointError> {
    let zeros = PADDED - S::F::BYTES / Affine::<S>::DEGREE;
    let (padding, coefficients): (Vec<_>, Vec<_>) =
        bytes.chunks(PADDED).map(|chunk| chunk.split_at(zeros)).unzip();
    if !Mask::all_zero(&padding.concat()).reveal() {
        let cause =
            format!("has the length of EIP-2537, but not {zeros} zero bytes before each number");
        return Err(PointError::bad_encoding(cause));
    }
    Affine::from_coordinates(&coefficients.concat())
}

fn encode<S: Subgroup>(
    point: Option<&Affine<S>>,
    format: PointFormat,
    compressed: bool,
) -> Option<Vec<u8>> {
    let mut bytes = point.map(Affine::coordinates).unwrap_or_default();
    bytes.resize(if compressed { S::F::BYTES } else { 2 * S::F::BYTES }, 0);
    reorder::<S>(&mut bytes, format);
    if format == PointFormat::Mcl {
        let odd = point.map_or(0, |point| is_odd(point).select(MCL_ODD.into(), 0) as u8);
        *flag_byte(&mut bytes, format) |= odd;
        return compressed.then_some(bytes);
    }
    let Some(flags) = flags::<S>(format, compressed) else {
        return (!compressed).then_some(bytes);
    };
    *flag_byte(&mut bytes, format) |= point.map_or(flags.infinity, |point| {
        flags.finite | point.sign().select(flags.larger.into(), 0) as u8
    });
    Some(bytes)
}
