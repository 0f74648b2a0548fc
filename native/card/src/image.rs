//! Microcode images: what the toolchain writes, and the driver loads into an engine.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::{env, fs, io};

use pairingd_arithmetic::Curve;

use crate::registers::MAX_PROGRAM_WORDS;

/// The profile, file stem and text of each image in hw/microcode.
const SHIPPED: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/images.rs"));

/// Names a folder laid out as hw/microcode is, whose images take the place of the shipped ones.
const FOLDER_VARIABLE: &str = "PAIRINGD_MICROCODE";

/// One engine's program for one curve.
///
/// Its text is hexadecimal words and `//` comments. A comment `// name = 123` states a fact about
/// the program, such as its lanes or its cycles.
#[derive(Clone, Debug)]
pub struct Image {
    words: Vec<u32>,
    facts: BTreeMap<String, u64>,
}

impl Image {
    /// The image for a card's profile and curve, or `None` if there is none.
    pub fn find(profile: &str, curve: Curve) -> Result<Option<Self>, String> {
        if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
            let path = Path::new(&folder).join(profile).join(format!("{curve}.hex"));
            let located = |cause: String| format!("{}: {cause}", path.display());
            match fs::read_to_string(&path) {
                Ok(text) => return text.parse().map(Some).map_err(located),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(located(error.to_string())),
            }
        }
        let shipped = SHIPPED.iter().find(|image| (image.0, image.1) == (profile, curve.name()));
        shipped.map(|(_, _, text)| text.parse()).transpose()
    }

    /// The words to load, from address 0.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// A number that the toolchain stated about the program.
    pub fn fact(&self, name: &str) -> Result<u64, String> {
        self.facts.get(name).copied().ok_or_else(|| format!("the image does not state `{name}`"))
    }
}

impl FromStr for Image {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut image = Self { words: Vec::new(), facts: BTreeMap::new() };
        for (number, line) in (1..).zip(text.lines()) {
            let (words, comment) = line.split_once("//").unwrap_or((line, ""));
            for word in words.split_whitespace() {
                let word = u32::from_str_radix(word, 16);
                image.words.push(word.map_err(|_| format!("line {number} is not 32-bit words"))?);
            }
            if let Some((name, value)) = comment.split_once('=')
                && let Ok(value) = value.trim().parse()
            {
                image.facts.insert(name.trim().into(), value);
            }
        }
        if !(1..=MAX_PROGRAM_WORDS).contains(&image.words.len()) {
            return Err(format!("an image has from 1 to {MAX_PROGRAM_WORDS} words"));
        }
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_facts_are_read() {
        let image: Image = "// x = y\n// lanes = 6\n0000000a ffffffff\n1 // end".parse().unwrap();
        assert_eq!(image.words(), [10, u32::MAX, 1]);
        assert_eq!(image.fact("lanes"), Ok(6));
        assert_eq!(image.fact("x").unwrap_err(), "the image does not state `x`");
    }

    #[test]
    fn a_bad_image_is_refused() {
        assert_eq!("0\n100000000".parse::<Image>().unwrap_err(), "line 2 is not 32-bit words");
        assert!("// nothing".parse::<Image>().unwrap_err().contains("from 1 to"));
    }

    #[test]
    fn every_shipped_image_is_found() {
        for (profile, name, text) in SHIPPED {
            let found = Image::find(profile, name.parse().unwrap());
            assert_eq!(found.unwrap().unwrap().words(), text.parse::<Image>().unwrap().words());
        }
    }
}
