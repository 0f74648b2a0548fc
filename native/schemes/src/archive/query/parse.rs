//! The grammar of queries. NOT binds tightest, then AND, which may be left out, and then OR.

use unicode_normalization::UnicodeNormalization;

use super::{Node, Query};
use crate::archive::{Error, date, words};

const MAX_CHARACTERS: usize = 4096;
const MAX_DEPTH: usize = 32;

#[derive(PartialEq)]
enum Token {
    Open,
    Close,
    And,
    Or,
    Not,
    /// A name, which had a colon after it.
    Field(String),
    Text(String),
    Quoted(String),
    End,
}

/// `at` counts characters from 0.
fn mistake(at: usize, cause: &str) -> Error {
    Error::new("bad_query", format!("the query is wrong at character {}: {cause}", at + 1))
}

/// The ASCII that a bracket, a colon or a quotation mark stands for on other keyboards.
fn plain(c: char) -> char {
    match (c, c.nfkc().next()) {
        ('“' | '”' | '„', _) => '"',
        ('\u{feff}', _) => ' ',
        ('\u{ff01}'..='\u{ff5e}', Some(narrow)) => narrow,
        _ => c,
    }
}

/// Each token after its place, with the first last.
fn tokens(query: &[char]) -> Result<Vec<(usize, Token)>, Error> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&c) = query.get(at) {
        let rest = &query[at..];
        let (token, length) = match c {
            '(' => (Token::Open, 1),
            ')' => (Token::Close, 1),
            '"' => {
                let length = rest[1..].iter().position(|&c| c == '"');
                let length = length.ok_or_else(|| mistake(at, "this quotation is not closed"))?;
                (Token::Quoted(rest[1..=length].iter().collect()), length + 2)
            }
            _ if c.is_whitespace() => {
                at += 1;
                continue;
            }
            _ => {
                let is_in_text = |c: &&char| !(c.is_whitespace() || matches!(c, '(' | ')' | '"'));
                let follows_field = matches!(tokens.last(), Some((_, Token::Field(_))));
                text_token(rest.iter().take_while(is_in_text).collect(), follows_field)
            }
        };
        tokens.push((at, token));
        at += length;
    }
    tokens.push((at, Token::End));
    tokens.reverse();
    Ok(tokens)
}

/// The token that starts some text without spaces, and its length.
fn text_token(text: String, follows_field: bool) -> (Token, usize) {
    // What comes before the colon of `https://` or of `12:30` is no field.
    if let Some((name, value)) = text.split_once(':')
        && !(follows_field || value.starts_with("//"))
        && let Some(field) = words::field_name(name)
    {
        return (Token::Field(field), name.chars().count() + 1);
    }
    let length = text.chars().count();
    match text.as_str() {
        "AND" => (Token::And, length),
        "OR" => (Token::Or, length),
        "NOT" => (Token::Not, length),
        _ => (Token::Text(text), length),
    }
}

impl Query {
    /// Reads a query.
    ///
    /// # Errors
    /// With the place and the cause of its first mistake.
    pub fn parse(query: &str) -> Result<Self, Error> {
        let characters: Vec<_> = query.chars().take(MAX_CHARACTERS + 1).map(plain).collect();
        if characters.len() > MAX_CHARACTERS {
            return Err(mistake(MAX_CHARACTERS, "it is too long from here on"));
        }
        let mut parser = Parser { tokens: tokens(&characters)? };
        let node = parser.any("", 0)?;
        match parser.next() {
            (_, Token::End) => Ok(Self(node)),
            (at, _) => Err(mistake(at, "this bracket closes nothing")),
        }
    }
}

struct Parser {
    tokens: Vec<(usize, Token)>,
}

impl Parser {
    fn next(&mut self) -> (usize, Token) {
        self.tokens.pop().expect("nothing is read after the end")
    }

    fn take(&mut self, wanted: &Token) -> bool {
        self.tokens.pop_if(|(_, token)| token == wanted).is_some()
    }

    fn any(&mut self, field: &str, depth: usize) -> Result<Node, Error> {
        let mut nodes = vec![self.all(field, depth)?];
        while self.take(&Token::Or) {
            nodes.push(self.all(field, depth)?);
        }
        Ok(Node::Or(nodes))
    }

    fn all(&mut self, field: &str, depth: usize) -> Result<Node, Error> {
        let mut nodes = vec![self.one(field, depth)?];
        while !matches!(self.tokens.last(), Some((_, Token::Or | Token::Close | Token::End))) {
            self.take(&Token::And);
            nodes.push(self.one(field, depth)?);
        }
        Ok(Node::And(nodes))
    }

    fn one(&mut self, field: &str, depth: usize) -> Result<Node, Error> {
        let (at, token) = self.next();
        let wrong = |cause| Err(mistake(at, cause));
        match token {
            _ if depth > MAX_DEPTH => wrong("it is nested too deeply"),
            Token::Not => Ok(Node::Not(Box::new(self.one(field, depth + 1)?))),
            Token::Open => {
                let node = self.any(field, depth + 1)?;
                if self.take(&Token::Close) {
                    Ok(node)
                } else {
                    wrong("this bracket is not closed")
                }
            }
            Token::Field(_) if !field.is_empty() => wrong("a field cannot be inside another"),
            Token::Field(name) => self.one(&name, depth + 1),
            Token::Text(text) | Token::Quoted(text) if field == date::FIELD => {
                match date::range(&text) {
                    Some(days) if days.is_empty() => wrong("this range ends before it begins"),
                    Some(days) => Ok(Node::Dates(days)),
                    None => wrong(
                        "write a real date as 2026, 2026-03 or 2026-03-01, or two with .. between",
                    ),
                }
            }
            Token::Quoted(text) if text.split_whitespace().nth(1).is_some() => {
                wrong("an archive keeps no order of words; put brackets for the quotation marks")
            }
            Token::Text(text) if text.starts_with(['-', '!']) => {
                wrong("write NOT before a word to leave it out, or else drop this sign")
            }
            Token::Text(text) if ["and", "or", "not"].contains(&&*text.to_lowercase()) => {
                wrong("write AND, OR and NOT in capitals, or quote this word to search for it")
            }
            Token::Text(text) if text.contains('|') => wrong("write OR between words, and no bar"),
            Token::Text(text) if text.contains('*') => wrong("an archive finds only whole words"),
            Token::Text(text) | Token::Quoted(text) => {
                let mut nodes = Vec::new();
                words::for_each_word(&text, |word| {
                    nodes.push(Node::Word { field: field.into(), word: word.into() });
                });
                if nodes.is_empty() {
                    wrong("this has no letter or digit")
                } else {
                    Ok(Node::And(nodes))
                }
            }
            Token::And | Token::Or | Token::Close | Token::End => wrong("a word is missing here"),
        }
    }
}
