//! The byte layouts of a value. All but `standard` are for Fp12 alone.

use pairingd_arithmetic::{
    Pairing,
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
            from_standard(value.0.to_bytes(), format)
        };
        match format {
            GtFormat::Textbook => Self::to_textbook(values).iter().map(bytes).collect(),
            _ => values.iter().map(bytes).collect(),
        }
    }

    /// Undoes a format's layout, but not its power.
    fn read_gt(bytes: &[u8], format: GtFormat) -> Option<Self::Target> {
        match format {
            GtFormat::Standard => Self::Target::read(bytes),
            _ => Self::Target::read(&to_standard(bytes, format)),
        }
    }
}

impl<S: PairingCurve<G1: PointCodec, G2: PointCodec>> GtCodec for S {}

impl GtFormat {
    /// Which `standard` coefficient stands at each place of the layout.
    pub fn order(self) -> [usize; 12] {
        match self {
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

fn from_standard(bytes: Vec<u8>, format: GtFormat) -> Vec<u8> {
    if format == GtFormat::Standard { bytes } else { rearrange(&bytes, format.order(), format) }
}

fn to_standard(bytes: &[u8], format: GtFormat) -> Vec<u8> {
    let mut inverse = [0; 12];
    format.order().into_iter().enumerate().for_each(|(place, i)| inverse[i] = place);
    rearrange(bytes, inverse, format)
}
