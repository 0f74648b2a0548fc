//! What an image says of itself.

use pairingd_arithmetic::Curve;

use crate::image::Image;

/// One curve's program, on one card.
pub struct Program {
    pub lanes: usize,
    pub curve: Curve,
    pub element_words: usize,
    /// The cycles of a frame that only takes pairs.
    pub pair_cycles: u64,
    /// The most that a group's last frame takes beyond that.
    pub finish_cycles: u64,
    /// The cycles to prepare a G2 point, if the program can.
    pub prepare_cycles: Option<u64>,
    /// The most that compressed points add to a frame, if the program takes them.
    pub decompress_cycles: Option<u64>,
    pub skips_g1_check: bool,
    /// Whether the card's shell can hash a reply.
    pub digests: bool,
}

impl Program {
    pub fn new(curve: Curve, image: &Image, digests: bool) -> Result<Self, String> {
        if curve.is_binary() || image.fact("element_bytes")? != curve.field_bytes() as u64 {
            return Err(format!("the program is not for the field of {}", curve.name()));
        }
        let lanes @ (1 | 2 | 4 | 8 | 16) = image.fact("lanes")? else {
            return Err("a frame holds the pairs of 1, 2, 4, 8 or 16 lanes".into());
        };
        Ok(Self {
            lanes: lanes as usize,
            curve,
            element_words: curve.field_bytes() / 4,
            pair_cycles: image.fact("pair_cycles")?,
            finish_cycles: image.fact("finish_cycles")?,
            prepare_cycles: image.fact("prepare_cycles").ok(),
            decompress_cycles: image.fact("decompress_cycles").ok(),
            skips_g1_check: image.fact("skips_g1_check") == Ok(1),
            digests,
        })
    }
}
