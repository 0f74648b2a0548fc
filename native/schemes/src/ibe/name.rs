//! Whom a file is for.

use std::{fmt, str::FromStr};

use unicode_normalization::UnicodeNormalization;

use super::error::{Error, Kind};

/// A name in its one spelling: NFC, with ASCII letters in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

impl Name {
    /// The most bytes in a name, which is enough for any e-mail address.
    pub const MAX_BYTES: usize = 255;

    /// The name in a login. Only the case of its ASCII letters may differ from the one spelling, or
    /// an address with the Kelvin sign would get the key of that with a K.
    ///
    /// # Errors
    /// If it is no name, or is spelt otherwise.
    pub fn of_login(claim: &str) -> Result<Self, Error> {
        let name: Self = claim.parse()?;
        if name.0 != claim.to_ascii_lowercase() {
            return Err(Kind::BadName.because("the name is not in Unicode's normal form NFC"));
        }
        Ok(name)
    }

    /// From a key or a recipient, which hold the one spelling.
    pub(super) fn from_stored(bytes: &[u8]) -> Option<Self> {
        str::from_utf8(bytes).ok()?.parse().ok().filter(|name: &Self| name.0.as_bytes() == bytes)
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What comes along when an address is copied from a mail or a page, but is in no login's name.
fn is_stray(character: char) -> bool {
    let invisible = matches!(
        character,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}'
    );
    invisible || character.is_whitespace() || character.is_control() || "<>,;\"".contains(character)
}

/// No key that could open a file for such a name would ever be issued.
fn is_key(name: &str) -> bool {
    let starts = ["age1", "age-plugin-", "age-secret-key-", "pairingd-share-", "pairingd-archive-"];
    name.len() > 50 && !name.contains('@') && starts.iter().any(|start| name.starts_with(start))
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let refuse = |cause: String| Err(Kind::BadName.because(cause));
        let mut name = typed.trim().nfc().collect::<String>().to_ascii_lowercase();
        if !name.is_ascii() {
            // Some small letters compose with a mark that their capitals do not, as j with a caron.
            name = name.nfc().collect();
        }
        if is_key(&name) {
            return refuse(
                "this is a key or age's recipient, and not a name; give the name".into(),
            );
        }
        if name.is_empty() || name.len() > Self::MAX_BYTES {
            return refuse(format!("a name has from 1 to {} bytes", Self::MAX_BYTES));
        }
        let advice = "give each name alone, as in bob@example.com";
        if let Some(stray) = name.chars().find(|&character| is_stray(character)) {
            return refuse(format!("the name {name:?} has {stray:?} in it; {advice}"));
        }
        if name.starts_with("mailto:") {
            return refuse(format!("the name {name:?} is a link; {advice}"));
        }
        Ok(Self(name))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
