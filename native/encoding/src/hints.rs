//! The likely fix for a refused point, found by trying the usual mistakes in reverse.
//!
//! A mistake is named when undoing it gives a point of the subgroup. Failing that, a hint says what
//! the point's length or look suggests. Only refused points come here, so this code may branch.

use pairingd_arithmetic::{Curve, Group, pairing::Point, with_point};

use crate::{
    options::{Options, PointFields, PointFormat},
    parse,
    raw_point::RawPoint,
    sm9_points,
    text::Encoding,
};

const ASCENDING: &str = "c0 before c1";
const DESCENDING: &str = "c1 before c0";

pub fn find(raw: &RawPoint, group: Group, options: Options) -> Option<String> {
    let place = Destination { group, options };
    match raw {
        _ if raw.memory_bytes() > RawPoint::MAX_LENGTH => None,
        RawPoint::Bytes(bytes) => place.mistake(bytes).or_else(|| place.guess(bytes)),
        RawPoint::Text(encoding, text) => place.text(*encoding, text),
        RawPoint::Coordinates { x, y } => place.coordinates(x, y),
        RawPoint::Triple(triple) => place.coordinates(&triple[0], &triple[1]),
        RawPoint::Malformed(_) => None,
    }
}

/// Where a point was sent, or where it might have been meant for.
#[derive(Clone, Copy)]
struct Destination {
    group: Group,
    options: Options,
}

impl Destination {
    /// Whether it reads here as a finite point of the subgroup.
    fn takes(self, raw: &RawPoint) -> bool {
        with_point!(self.options.curve, self.group, P => {
            let point = parse::points::<P>(&[raw], self.group, self.options).remove(0);
            matches!(point, Ok(Some(point)) if P::in_subgroup(&[point])[0])
        })
    }

    fn takes_bytes(self, bytes: &[u8]) -> bool {
        self.has_length(bytes.len()) && self.takes(&RawPoint::Bytes(bytes.into()))
    }

    fn has_length(self, length: usize) -> bool {
        self.options.point_format.has_length(self.options.curve, self.group, length)
    }

    fn is_sm9(self) -> bool {
        self.options.curve == Curve::Sm9
    }

    fn in_other_group(self) -> Self {
        Self { group: other(self.group), ..self }
    }

    fn in_each_format(self) -> impl Iterator<Item = Self> {
        let formats = PointFormat::offered(self.options.curve).iter();
        formats.map(move |&point_format| Self {
            options: Options { point_format, ..self.options },
            ..self
        })
    }

    fn on_other_curves(self) -> impl Iterator<Item = Self> {
        let others = Curve::ALL.into_iter().filter(move |&curve| curve != self.options.curve);
        others.map(move |curve| Self { options: Options::new(curve), ..self })
    }

    /// The size of one number in bytes that have this length, on a prime curve.
    fn number_size(self, length: usize) -> Option<usize> {
        let curve = self.options.curve;
        let padded = curve == Curve::Bls12_381 && length.is_multiple_of(128);
        (!curve.is_binary()).then_some(if padded { 64 } else { curve.field_bytes() })
    }

    fn text(self, encoding: Encoding, text: &[u8]) -> Option<String> {
        if text.trim_ascii_start().starts_with(b"-----BEGIN") {
            return Some("it is PEM; send only the point that ends the DER inside it".into());
        }
        let bytes = encoding.decode(text).ok();
        let in_other_encoding = || {
            let other = if encoding == Encoding::Hex { Encoding::Base64 } else { Encoding::Hex };
            let bytes = other.decode(text).ok()?;
            let fix = format!("it reads as {other}, so set encoding to {other}");
            match self.takes_bytes(&bytes) {
                true => Some(fix),
                false => Some(format!("{fix}; then {}", self.mistake(&bytes)?)),
            }
        };
        (bytes.as_ref().and_then(|bytes| self.mistake(bytes)))
            .or_else(in_other_encoding)
            .or_else(|| bytes.map_or_else(|| printed_coordinates(text), |bytes| self.guess(&bytes)))
    }

    fn mistake(self, bytes: &[u8]) -> Option<String> {
        let bytes = match bytes {
            [sm9_points::UNCOMPRESSED, rest @ ..] if self.is_sm9() && rest.len() % 2 == 0 => rest,
            _ => bytes,
        };
        let mistakes = [
            Self::exchanged,
            Self::swapped_halves,
            Self::other_formats,
            Self::reversed_numbers,
            Self::leading_byte,
            Self::whole_pair,
            Self::der,
        ];
        // Half of all x have a point in BN254's G1, so a fit there may be chance: name every one.
        let found: Vec<_> = mistakes.iter().filter_map(|mistake| mistake(self, bytes)).collect();
        (!found.is_empty()).then(|| found.join("; or "))
    }

    fn exchanged(self, bytes: &[u8]) -> Option<String> {
        self.in_other_group().takes_bytes(bytes).then(|| self.exchange_hint())
    }

    fn exchange_hint(self) -> String {
        let fix = match self.options.point_fields {
            PointFields::ByGroup => "so g1 and g2 may be exchanged".into(),
            PointFields::Signatures(group) => format!(
                "so set signature_group to {}, unless the signature and the key are exchanged",
                other(group)
            ),
            PointFields::Fixed => {
                format!("but a {} point belongs here", self.group)
            }
        };
        format!("it reads as a {} point, {fix}", other(self.group))
    }

    fn format_name(self) -> String {
        format!("point_format {}", self.options.point_format)
    }

    fn swapped_halves(self, bytes: &[u8]) -> Option<String> {
        let size = self.number_size(bytes.len())?;
        let has_halves = self.group == Group::G2 && bytes.len().is_multiple_of(2 * size);
        (has_halves && self.has_length(bytes.len())).then_some(())?;
        let swapped = swap_halves(bytes, size);
        // The flags may have moved with their half, or have stayed in their place.
        let little_endian = self.options.point_format.is_little_endian();
        let flags = if self.options.curve == Curve::Bls12_381 { 0xe0 } else { 0xc0 };
        let last = bytes.len() - 1;
        let (home, away) = if little_endian { (last, last - size) } else { (0, size) };
        let mut reflagged = swapped.clone();
        reflagged[home] |= swapped[away] & flags;
        reflagged[away] &= !flags;
        let order = if little_endian || size == 64 { ASCENDING } else { DESCENDING };
        (self.takes_bytes(&swapped) || self.takes_bytes(&reflagged)).then(|| swap_hint(order))
    }

    /// Formats disagree on what a sign flag means, so the same bytes may be a point in one and its
    /// negative in another.
    fn other_formats(self, bytes: &[u8]) -> Option<String> {
        let fitting = self.in_each_format().filter(|place| place.takes_bytes(bytes));
        let mut names: Vec<_> = fitting.map(Self::format_name).collect();
        if self.is_halo2curves(bytes) {
            names.push("halo2curves's compressed form, which the service cannot read".into());
        }
        match &names[..] {
            [] => None,
            [name] => Some(format!("it reads as {name}")),
            _ => Some(format!(
                "it reads as {}; these can give different points, so choose by the library that \
                 wrote it",
                names.join(" and as ")
            )),
        }
    }

    /// halo2curves writes a BN254 point as mcl does, but may mark an odd y with the next bit down.
    fn is_halo2curves(self, bytes: &[u8]) -> bool {
        let [rest @ .., last] = bytes else { return false };
        let options = Options { point_format: PointFormat::Mcl, ..self.options };
        options.curve == Curve::Bn254
            && last & 0xc0 == 0x40
            && Self { options, ..self }.takes_bytes(&[rest, &[last ^ 0xc0]].concat())
    }

    fn reversed_numbers(self, bytes: &[u8]) -> Option<String> {
        let size = self.number_size(bytes.len())?;
        let degree = if self.group == Group::G1 { 1 } else { 2 };
        (bytes.len() == 2 * degree * size).then_some(())?;
        let mut reversed = bytes.to_vec();
        reversed.chunks_mut(size).for_each(<[u8]>::reverse);
        let (found, wanted) = match self.options.point_format.is_little_endian() {
            true => ("big", "little"),
            false => ("little", "big"),
        };
        let hint =
            format!("its coordinates are {found}-endian, and this form wants {wanted}-endian");
        if self.takes_bytes(&reversed) {
            return Some(hint);
        }
        let order = if wanted == "little" || size == 64 { ASCENDING } else { DESCENDING };
        (degree == 2 && self.takes_bytes(&swap_halves(&reversed, size)))
            .then(|| format!("{hint}, with {order}"))
    }

    /// SEC 1's first byte, which MIRACL and OpenSSL write: 4 before x and y, or 2 or 3 before x.
    fn leading_byte(self, bytes: &[u8]) -> Option<String> {
        let [first, rest @ ..] = bytes else { return None };
        let size = self.number_size(0).filter(|_| !self.is_sm9())?;
        let coordinate = if self.group == Group::G1 { size } else { 2 * size };
        let start = "it has a leading byte, as MIRACL and SEC 1 write";
        match first {
            4 if self.takes_bytes(rest) => Some(format!("{start}; leave that out")),
            4 if self.takes_bytes(&swap_halves(rest, size)) && self.group == Group::G2 => {
                Some(format!("{start}; leave that out, and put {DESCENDING}"))
            }
            2 | 3 if rest.len() == coordinate => {
                Some(format!("{start} before a compressed point; send its coordinates instead"))
            }
            _ => None,
        }
    }

    /// The input of Ethereum's pairing precompiles.
    fn whole_pair(self, bytes: &[u8]) -> Option<String> {
        let [g1, g2] = Group::ALL.map(|group| Self { group, ..self });
        let (first, second) = bytes.split_at(bytes.len() / 3);
        (g1.takes_bytes(first) && g2.takes_bytes(second)).then(|| {
            let at = first.len();
            let fix = match (self.options.point_fields, self.group) {
                (PointFields::ByGroup, _) => format!("the first {at} bytes as g1, the rest as g2"),
                (_, Group::G1) => format!("only the first {at} bytes here"),
                (_, Group::G2) => format!("only the last {} bytes here", second.len()),
            };
            format!("it holds a g1 and a g2 point; send {fix}")
        })
    }

    /// A public key in DER, as the Internet Computer and GmSSL save them: a SEQUENCE that ends in a
    /// BIT STRING, whose length and count of unused bits come just before the point.
    fn der(self, bytes: &[u8]) -> Option<String> {
        (bytes.first() == Some(&0x30)).then_some(())?;
        let is_bit_string =
            |&at: &usize| bytes[at - 1] == 0 && usize::from(bytes[at - 2]) == bytes.len() - at + 1;
        (4..bytes.len()).filter(is_bit_string).find_map(|at| {
            let point = &bytes[at..];
            let fix = format!("it is wrapped in DER; send only its last {} bytes", point.len());
            match self.takes_bytes(point) {
                true => Some(fix),
                false => Some(format!("{fix}; then {}", self.exchanged(point)?)),
            }
        })
    }

    /// What bytes that are no point anywhere might have been meant as.
    fn guess(self, bytes: &[u8]) -> Option<String> {
        if !self.has_length(bytes.len()) {
            return self.other_length(bytes.len());
        }
        if bytes.iter().all(|&byte| byte == 0) {
            return self.infinity(bytes.len()).map(|form| format!("infinity is written as {form}"));
        }
        let place = self.on_other_curves().find(|place| place.takes_bytes(bytes))?;
        Some(format!("it reads as a point on curve {}", place.options.curve))
    }

    /// How a form that refuses zeros writes infinity.
    fn infinity(self, length: usize) -> Option<&'static str> {
        let Options { curve, point_format, .. } = self.options;
        let shortest = point_format.lengths(curve, self.group)[0];
        Some(match (curve, point_format) {
            _ if curve.is_binary() || self.is_sm9() => "the one byte 00",
            (Curve::Bls12_381, PointFormat::Standard) if length == shortest => "c0, then zeros",
            (Curve::Bls12_381, PointFormat::Standard) | (_, PointFormat::Gnark) => "40, then zeros",
            (_, PointFormat::Arkworks) => "zeros, then 40",
            _ => return None,
        })
    }

    /// Where a length that is wrong here would be right.
    fn other_length(self, length: usize) -> Option<String> {
        let fits = |place: &Self| length > 1 && place.has_length(length);
        let formats: Vec<_> = self.in_each_format().filter(fits).map(Self::format_name).collect();
        let curves =
            self.on_other_curves().filter(|place| place.in_each_format().any(|p| fits(&p)));
        let curves: Vec<_> = curves.map(|place| place.options.curve.to_string()).collect();
        let point = |place: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("a point {place} {}", parse::alternatives(names)))
        };
        let group = fits(&self.in_other_group()).then(|| format!("a {} point", other(self.group)));
        let owners = [group, point("in", &formats), point("on curve", &curves)];
        let owners: Vec<_> = owners.into_iter().flatten().collect();
        (!owners.is_empty()).then(|| format!("that is the length of {}", owners.join(", or of ")))
    }

    fn coordinates(self, x: &[String], y: &[String]) -> Option<String> {
        let changed = |change: &dyn Fn(&[String]) -> Vec<String>| RawPoint::Coordinates {
            x: change(x),
            y: change(y),
        };
        let size = self.options.curve.field_bytes();
        let same = changed(&<[String]>::to_vec);
        if self.takes(&same) {
            return None;
        }
        if self.in_other_group().takes(&same) {
            return Some(self.exchange_hint());
        }
        if self.takes(&changed(&|halves| halves.iter().rev().cloned().collect())) {
            return Some(swap_hint(ASCENDING));
        }
        if self.takes(&changed(&|numbers| numbers.iter().map(|n| reverse(n, size)).collect())) {
            return Some("its coordinates are little-endian; reverse each number's bytes".into());
        }
        let place = self.on_other_curves().find(|place| place.takes(&same))?;
        Some(format!("these are the coordinates of a point on curve {}", place.options.curve))
    }
}

fn other(group: Group) -> Group {
    if group == Group::G1 { Group::G2 } else { Group::G1 }
}

fn swap_halves(bytes: &[u8], size: usize) -> Vec<u8> {
    let mut swapped = bytes.to_vec();
    swapped.chunks_exact_mut(2 * size).for_each(|halves| halves.rotate_left(size));
    swapped
}

fn swap_hint(order: &str) -> String {
    format!("the halves of its coordinates are swapped: this form wants {order}")
}

/// The number whose `size` bytes are those of this one in reverse, or no digits.
fn reverse(number: &str, size: usize) -> String {
    let mut bytes = parse::number(number, size).unwrap_or_default();
    bytes.reverse();
    let mut text = b"0x".to_vec();
    Encoding::Hex.encode_into(&bytes, &mut text);
    String::from_utf8_lossy(&text).into()
}

/// Text such as mcl's `getStr` gives, or a list or an object that was printed into a string.
fn printed_coordinates(text: &[u8]) -> Option<String> {
    let words = text.split(|c| c.is_ascii_whitespace() || b",:;()[]{}\"'=".contains(c));
    let is_number = |word: &&[u8]| {
        let digits = word.strip_prefix(b"0x").or(word.strip_suffix(b"n")).unwrap_or(word);
        !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit)
    };
    let numbers: Vec<_> = words.filter(is_number).collect();
    let hint = "it looks like coordinates inside a string; send them as a JSON list, [x, y]";
    match numbers[..] {
        [b"1", _, _] | [b"1", _, _, _, _] if text.trim_ascii().starts_with(b"1 ") => {
            Some(format!("{hint}, without the 1 that mcl's getStr puts first"))
        }
        _ => (2..=10).contains(&numbers.len()).then(|| hint.into()),
    }
}
