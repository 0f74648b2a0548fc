//! Keys, shares and recipients as lines of Bech32, which is how age spells its own.

use age_core::primitives::{bech32_decode, bech32_encode};
use bech32::Hrp;
use zeroize::Zeroizing;

use super::error::{Error, Kind};

/// The first byte of each.
const VERSION: u8 = 1;

/// One kind of line.
#[derive(Clone, Copy)]
pub(super) struct Line {
    prefix: &'static str,
    noun: &'static str,
}

impl Line {
    pub const RECIPIENT: Self = Self { prefix: "age1pairingd", noun: "a recipient" };
    pub const PRIVATE_KEY: Self = Self { prefix: "age-plugin-pairingd-", noun: "a private key" };
    pub const SHARE: Self = Self { prefix: "pairingd-share-", noun: "an authority's share" };

    /// In lower case.
    pub fn write(self, parts: &[&[u8]]) -> Zeroizing<String> {
        let bytes = Zeroizing::new([&[&[VERSION][..]], parts].concat().concat());
        Zeroizing::new(bech32_encode(Hrp::parse_unchecked(self.prefix), &bytes))
    }

    /// What `parse` makes of the bytes after the version.
    pub fn read<T>(self, line: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<T, Error> {
        let noun = self.noun;
        if !self.begins(line) {
            let other = [Self::RECIPIENT, Self::PRIVATE_KEY, Self::SHARE];
            return Err(Kind::BadKey.because(match other.iter().find(|kind| kind.begins(line)) {
                Some(other) => format!("this is {}, not {noun}", other.noun),
                None => format!("this is not {noun} of pairingd's"),
            }));
        }
        let damaged = || Kind::BadKey.because(format!("this is {noun}, but is damaged or cut"));
        let is_ours = |prefix: Hrp| prefix == Hrp::parse_unchecked(self.prefix);
        let bytes = bech32_decode(
            line,
            |_| damaged(),
            |prefix| is_ours(prefix).then_some(()).ok_or_else(damaged),
            |_, bytes| Ok(Zeroizing::new(bytes.collect::<Vec<_>>())),
        )?;
        match bytes.split_first() {
            Some((&VERSION, rest)) => parse(rest).ok_or_else(damaged),
            _ => Err(Kind::BadKey.because(format!("this is {noun} from a newer pairingd"))),
        }
    }

    fn begins(self, line: &str) -> bool {
        line.get(..self.prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(self.prefix))
    }
}

/// The lines of a file, without comments and empty ones.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_padding = |character: char| character.is_whitespace() || character == '\u{feff}';
    let lines = text.split(['\n', '\r']).map(move |line| line.trim_matches(is_padding));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}
