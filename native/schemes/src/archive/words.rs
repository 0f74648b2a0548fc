//! Cutting text into words, and words into the terms that have lists.
//!
//! A word of a script with spaces is written as its parts with a space between them, so that
//! `bob@example.com` is `bob example com`. A run of a script without spaces is one word.

use caseless::Caseless;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_segmentation::UnicodeSegmentation;

/// Each term repeats its field's name, so a long one would multiply a record's size.
pub const MAX_FIELD_BYTES: usize = 64;

/// NFKC and case folding, without the characters that cannot be seen.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().filter(|&c| !is_invisible(c)).nfkc().default_case_fold().nfkc().collect()
}

/// Soft hyphens, joiners, marks of direction and variation selectors. U+200B parts words instead.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c)
}

/// Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul, whose particles stick to its words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30ff}' | '\u{31f0}'..='\u{31ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}')
        && is_in_word(c)
}

/// Calls `found` with each word of the text, in order.
pub fn for_each_word(text: &str, mut found: impl FnMut(&str)) {
    let folded = fold(text);
    let mut rest = folded.as_str();
    while !rest.is_empty() {
        let (spaced, after) = rest.split_at(rest.find(is_unspaced).unwrap_or(rest.len()));
        for_each_spaced(spaced, &mut found);
        let (run, after) = after.split_at(after.find(|c| !is_unspaced(c)).unwrap_or(after.len()));
        if !run.is_empty() {
            found(run);
        }
        rest = after;
    }
}

/// The words of UAX #29, except that `@` joins two.
fn for_each_spaced(text: &str, found: &mut impl FnMut(&str)) {
    // No word reaches across an ASCII space, and most words need none of the rules.
    for run in text.split_ascii_whitespace() {
        if run.bytes().all(|c| c.is_ascii_alphanumeric()) {
            found(run);
        } else {
            for_each_by_the_rules(run, found);
        }
    }
}

fn for_each_by_the_rules(text: &str, found: &mut impl FnMut(&str)) {
    let (mut word, mut joining) = (String::new(), false);
    for piece in text.split_word_bounds().chain([""]) {
        let is_word = piece.contains(char::is_alphanumeric);
        let joins = piece == "@" && !joining;
        if !(word.is_empty() || joins || is_word && joining) {
            found(word.trim_end_matches(' '));
            word.clear();
        }
        if is_word {
            push_parts(piece, &mut word);
        }
        joining = joins;
    }
}

/// Appends each part and a space. A point or a comma between digits stays, as in `3.14`.
fn push_parts(piece: &str, word: &mut String) {
    let is_digit = |at: usize| piece.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    for (at, c) in piece.char_indices().chain([(piece.len(), ' ')]) {
        if is_in_word(c) || matches!(c, '.' | ',') && at > 0 && is_digit(at - 1) && is_digit(at + 1)
        {
            word.push(c);
        } else if !word.is_empty() && !word.ends_with(' ') {
            word.push(' ');
        }
    }
}

/// Each run of `length` characters.
fn grams(word: &str, length: usize) -> impl Iterator<Item = &str> {
    let edges = || word.char_indices().map(|(at, _)| at).chain([word.len()]);
    edges().zip(edges().skip(length)).map(|(start, end)| &word[start..end])
}

/// Calls `found` with each term under which a document's word is listed.
pub fn for_each_term(word: &str, found: impl FnMut(&str)) {
    if word.starts_with(is_unspaced) {
        grams(word, 1).chain(grams(word, 2)).for_each(found);
    } else {
        word.split(' ').for_each(found);
    }
}

/// Terms that every word which [`contains`] this one is listed under.
pub fn needed_terms(sought: &str) -> Vec<&str> {
    if sought.starts_with(is_unspaced) {
        grams(sought, sought.chars().count().min(2)).collect()
    } else {
        sought.split(' ').collect()
    }
}

/// Whether a document's word has the parts, or the characters, of `sought` side by side.
pub fn contains(word: &str, sought: &str) -> bool {
    if sought.starts_with(is_unspaced) {
        return word.contains(sought);
    }
    let mut starts = [0].into_iter().chain(word.match_indices(' ').map(|(at, _)| at + 1));
    starts.any(|start| {
        word[start..]
            .strip_prefix(sought)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    })
}

/// A field's name, folded, if it is a letter and then letters, digits, `_` and `-`.
pub fn field_name(name: &str) -> Option<String> {
    let name = fold(name);
    let is_allowed = |c| is_in_word(c) || matches!(c, '_' | '-');
    let is_plain = name.starts_with(char::is_alphabetic) && name.chars().all(is_allowed);
    (is_plain && name.len() <= MAX_FIELD_BYTES).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut words = Vec::new();
        for_each_word(text, |word| words.push(word.to_owned()));
        words
    }

    #[test]
    fn text_is_cut_and_folded() {
        assert_eq!(words("Lunch at NOON?"), ["lunch", "at", "noon"]);
        assert_eq!(
            words("Straße ＡＢＣ cafe\u{301} in\u{ad}voice"),
            ["strasse", "abc", "café", "invoice"]
        );
        assert_eq!(
            words("<Bob.Lee@example.com>, @al a@@b"),
            ["bob lee example com", "al", "a", "b"]
        );
        assert_eq!(
            words("don’t pay 3.14 for a_b e-mail"),
            ["don t", "pay", "3.14", "for", "a b", "e", "mail"]
        );
        assert_eq!(words("東京でlunch、ﾗｰﾒﾝ。"), ["東京で", "lunch", "ラーメン"]);
        assert_eq!(words("... 🙂 _"), [""; 0]);
    }

    #[test]
    fn a_word_contains_whole_parts_and_any_run_of_characters() {
        assert!(contains("bob lee example com", "example com"));
        assert!(contains("xa a a", "a a"));
        assert!(!contains("bob lee example com", "exam"));
        assert!(!contains("bob lee example com", "bob example"));
        assert!(contains("東京都庁", "京都"));
        assert!(!contains("東京と京都", "東京都"));
    }
}
