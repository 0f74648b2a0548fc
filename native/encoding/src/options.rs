//! What a request may choose, by the names that the protocols use.

use pairingd_arithmetic::{Curve, Group, Pairing, named_enum};

named_enum! {
    /// The power and the byte layout of a result.
    GtFormat as "gt_format" {
        /// The libraries' power, with big-endian coefficients that ascend, or on SM9 are GM/T 0044's.
        Standard = "standard",
        /// The exact power (p¹² - 1)/r, laid out as `Standard`.
        Textbook = "textbook",
        /// Ascending little-endian coefficients.
        Arkworks = "arkworks",
        /// Descending big-endian coefficients.
        Gnark = "gnark",
        /// Big-endian coefficients by powers of w.
        Blst = "blst",
    }
}

named_enum! {
    /// The byte layout of a point.
    PointFormat as "point_format" {
        /// ZCash or EIP-2537 on BLS12-381, EIP-197 on BN254, a prefix byte on the others.
        Standard = "standard",
        /// Big-endian, with flags in the first byte.
        Gnark = "gnark",
        /// Little-endian, with flags in the last byte.
        Arkworks = "arkworks",
        /// Little-endian and compressed, with the top bit of the last byte set for an odd y.
        Mcl = "mcl",
    }
}

impl GtFormat {
    /// The formats on offer, default first.
    pub fn offered(curve: Curve) -> &'static [Self] {
        match curve {
            Curve::Bls12_381 => &Self::ALL,
            Curve::Sm9 => &[Self::Standard, Self::Textbook],
            _ if curve.is_binary() => &[Self::Standard],
            _ => &[Self::Standard, Self::Textbook, Self::Arkworks, Self::Gnark],
        }
    }
}

impl PointFormat {
    /// The formats on offer, default first.
    pub fn offered(curve: Curve) -> &'static [Self] {
        match curve {
            Curve::Bn254 => &Self::ALL,
            Curve::Bls12_381 => &[Self::Standard, Self::Mcl],
            _ => &[Self::Standard],
        }
    }

    pub(crate) fn is_little_endian(self) -> bool {
        matches!(self, Self::Arkworks | Self::Mcl)
    }

    /// The lengths that a point may have, shortest first.
    pub fn lengths(self, curve: Curve, group: Group) -> Vec<usize> {
        self.forms(curve, group).into_iter().flatten().collect()
    }

    /// Whether that is one of them.
    pub(crate) fn has_length(self, curve: Curve, group: Group, length: usize) -> bool {
        self.forms(curve, group).contains(&Some(length))
    }

    fn forms(self, curve: Curve, group: Group) -> [Option<usize>; 4] {
        let size = curve.field_bytes();
        let degree = if group == Group::G1 { 1 } else { 2 };
        let [compressed, whole, padded] = [size, 2 * size, 2 * 64].map(|size| Some(degree * size));
        match (curve, self) {
            _ if curve.is_binary() => [Some(1), Some(1 + size), Some(1 + 2 * size), None],
            (Curve::Sm9, _) => {
                [1, 1 + degree * size, 2 * degree * size, 1 + 2 * degree * size].map(Some)
            }
            (_, Self::Mcl) => [compressed, None, None, None],
            (Curve::Bls12_381, _) => [compressed, whole, padded, None],
            (_, Self::Standard) => [None, whole, None, None],
            _ => [compressed, whole, None, None],
        }
    }
}

/// The fields in which a request has its points, so that a hint names no field that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PointFields {
    /// `g1` and `g2`.
    ByGroup,
    /// BLS signatures in the group that `signature_group` chose, and keys in the other.
    Signatures(Group),
    /// Each has a group that the request cannot change, as in KZG or an index.
    Fixed,
}

/// The choices that hold for a whole request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// The curve.
    pub curve: Curve,
    /// One of [`Curve::pairings`].
    pub pairing: Pairing,
    /// One of [`PointFormat::offered`].
    pub point_format: PointFormat,
    /// One of [`GtFormat::offered`].
    pub gt_format: GtFormat,
    /// Whether the point at infinity is an error.
    pub reject_infinity: bool,
    /// Only hints depend on it.
    pub point_fields: PointFields,
}

impl Options {
    /// The curve's defaults.
    pub fn new(curve: Curve) -> Self {
        Self {
            curve,
            pairing: curve.pairings()[0],
            point_format: PointFormat::Standard,
            gt_format: GtFormat::Standard,
            reject_infinity: false,
            point_fields: PointFields::ByGroup,
        }
    }
}
