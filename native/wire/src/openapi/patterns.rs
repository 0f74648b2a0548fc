//! Regular expressions for the strings that the readers accept.

use pairingd_encoding::Encoding;

use crate::choices::BN254_ALIASES;

/// The white space that may surround bytes and numbers.
const SPACE: &str = r"[ \t-\r]*";

/// Names in either case. White space may surround them; a curve's may have `-` and `_` instead.
pub fn choice(field: &str, names: &[&str]) -> String {
    let either_case = |c: char| match c.is_ascii_alphabetic() {
        true => format!("[{c}{}]", c.to_ascii_uppercase()),
        false => c.into(),
    };
    if field != "curve" {
        let names = names.iter().map(|name| name.chars().map(either_case).collect::<String>());
        return format!(r"^\s*({})\s*$", names.collect::<Vec<_>>().join("|"));
    }
    let aliases = BN254_ALIASES.iter().filter(|_| names.contains(&"bn254"));
    let names = names.iter().chain(aliases).map(|name| {
        let letters = name.chars().filter(char::is_ascii_alphanumeric);
        letters.map(|c| either_case(c) + "[-_]*").collect::<String>()
    });
    format!("^[-_]*({})$", names.collect::<Vec<_>>().join("|"))
}

/// Bytes in one of these encodings.
pub fn bytes(encodings: &[Encoding]) -> String {
    const DIGIT: &str = "[A-Za-z0-9+/_-]";
    let text = |encoding: &Encoding| match encoding {
        Encoding::Hex => "(0[xX])?([0-9a-fA-F]{2})*".into(),
        // The last digit of a short group has no stray bits.
        Encoding::Base64 => {
            format!("({DIGIT}{{4}})*({DIGIT}[AQgw](==)?|{DIGIT}{{2}}[AEIMQUYcgkosw048]=?)?")
        }
    };
    spaced(&encodings.iter().map(text).collect::<Vec<_>>().join("|"))
}

/// No bytes at all.
pub fn no_bytes() -> String {
    spaced("(0[xX])?")
}

/// Decimal, or hex after `0x`.
pub fn number() -> String {
    spaced("[0-9]+|0[xX][0-9a-fA-F]+")
}

fn spaced(pattern: &str) -> String {
    format!("^{SPACE}({pattern}){SPACE}$")
}
