//! The byte layouts of a value. All but `standard` are for Fp12 alone.

use pairingd_arithmetic::{
    Curve, Pairing,
    field::Field,
    pairing::{Gt, PairingCurve},
};

use crate::{codec::PointCodec, options::GtFormat};

/// A curve whose points and values have byte formats, as every curve's do.
pub trait GtCodec: PairingCurve<G1: PointCodec, G2: PointCodec> {
    /// The bytes of each value, which is given as the default pairing's.
    fn encode_gt(values: &[Gt<Self::Target>], pairing: Pairing, format: GtFormat) -> Vec<Vec<u8>> {
        let bytes = |value: &Gt<Self::Target>| {
            let value = if pairing == Pairing::Tate { &Self::to_tate(value) } else { value };
            match is_ascending(Self::CURVE, format) {
                true => value.0.to_bytes(),
                false => rearrange(&value.0.to_bytes(), format.order(Self::CURVE), format),
            }
        };
        match format {
            GtFormat::Textbook => Self::to_textbook(values).iter().map(bytes).collect(),
            _ => values.iter().map(bytes).collect(),
        }
    }

    /// Undoes a format's layout, but not its power.
    fn read_gt(bytes: &[u8], format: GtFormat) -> Option<Self::Target> {
        if is_ascending(Self::CURVE, format) {
            return Self::Target::read(bytes);
        }
        (bytes.len() == Self::Target::BYTES).then_some(())?;
        let mut inverse = [0; 12];
        format.order(Self::CURVE).into_iter().enumerate().for_each(|(place, i)| inverse[i] = place);
        Self::Target::read(&rearrange(bytes, inverse, format))
    }
}

impl<S: PairingCurve<G1: PointCodec, G2: PointCodec>> GtCodec for S {}

impl GtFormat {
    /// Which coefficient stands at each place of the layout. They are numbered as the tower has
    /// them: 1, u, v, uv, v², uv², and the same times w.
    pub fn order(self, curve: Curve) -> [usize; 12] {
        match self {
            // GM/T 0044's tower has the degrees 2, 2 and 3, and its highest coefficient comes first.
            _ if curve == Curve::Sm9 => [11, 10, 3, 2, 5, 4, 7, 6, 9, 8, 1, 0],
            Self::Gnark => std::array::from_fn(|i| 11 - i),
            Self::Blst => [0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11],
            _ => std::array::from_fn(|i| i),
        }
    }
}

fn rearrange(bytes: &[u8], order: [usize; 12], format: GtFormat) -> Vec<u8> {
    let size = bytes.len() / 12;
    let mut arranged = order.map(|i| &bytes[i * size..][..size]).concat();
    if format == GtFormat::Arkworks {
        arranged.chunks_mut(size).for_each(<[u8]>::reverse);
    }
    arranged
}

/// Whether the layout is the field's own, as it is for every value of a binary curve.
fn is_ascending(curve: Curve, format: GtFormat) -> bool {
    format == GtFormat::Standard && curve != Curve::Sm9
}
