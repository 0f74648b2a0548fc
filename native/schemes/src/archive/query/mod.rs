//! Queries. The service narrows a search down by a few terms, and the owner applies the whole query
//! to each record that comes back.

mod parse;

use std::{cmp::Reverse, ops::RangeInclusive};

use super::{
    Record,
    date::{self, Date},
    words,
};

/// Each costs a pairing in every large segment, and shows the service its terms' lists.
const MOST_CLAUSES: usize = 4;
const MOST_CLAUSE_TERMS: usize = 256;
/// A clause with more terms than this is sent only if there is no better one.
const FEW_TERMS: usize = 12;

/// A query that has been read.
#[derive(Debug, PartialEq, Eq)]
pub struct Query(Node);

#[derive(Debug, PartialEq, Eq)]
enum Node {
    Word { field: String, word: String },
    Dates(RangeInclusive<Date>),
    Not(Box<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
}

/// Terms of which every match has at least one.
pub type Clause = Vec<String>;

impl Query {
    /// Whether a document matches.
    pub fn matches(&self, record: &Record) -> bool {
        self.0.matches(record)
    }

    /// The likeliest to be rare comes first. With none, any document may match.
    pub fn clauses(&self) -> Vec<Clause> {
        let clauses = self.0.clauses(false).into_iter().enumerate();
        let worthwhile = clauses.filter(|(place, clause)| *place == 0 || clause.len() <= FEW_TERMS);
        worthwhile.map(|(_, clause)| clause).take(MOST_CLAUSES).collect()
    }
}

impl Node {
    fn matches(&self, record: &Record) -> bool {
        match self {
            Self::Word { field, word } => {
                record.words().any(|own| own.0 == field && words::contains(own.1, word))
            }
            Self::Dates(days) => record.date.is_some_and(|date| days.contains(&date)),
            Self::Not(node) => !node.matches(record),
            Self::And(nodes) => nodes.iter().all(|node| node.matches(record)),
            Self::Or(nodes) => nodes.iter().any(|node| node.matches(record)),
        }
    }

    /// Those of the node, or of its negation, with the best first.
    fn clauses(&self, negated: bool) -> Vec<Clause> {
        let mut clauses: Vec<Clause> = match (self, negated) {
            (Self::Word { .. } | Self::Dates(_), true) => Vec::new(),
            (Self::Word { field, word }, false) => {
                let terms = words::needed_terms(word).into_iter();
                terms.map(|unit| vec![format!("{field}:{unit}")]).collect()
            }
            (Self::Dates(days), false) => date::covering_terms(days).into_iter().collect(),
            (Self::Not(node), _) => node.clauses(!negated),
            (Self::And(nodes) | Self::Or(nodes), _) if nodes.len() == 1 => {
                nodes[0].clauses(negated)
            }
            (Self::And(nodes), false) | (Self::Or(nodes), true) => {
                nodes.iter().flat_map(|node| node.clauses(negated)).collect()
            }
            (Self::Or(nodes), false) | (Self::And(nodes), true) => {
                let best = nodes.iter().map(|node| node.clauses(negated).into_iter().next());
                best.collect::<Option<Vec<_>>>().map(|best| best.concat()).into_iter().collect()
            }
        };
        for clause in &mut clauses {
            clause.sort_unstable();
            clause.dedup();
        }
        clauses.retain(|clause| clause.len() <= MOST_CLAUSE_TERMS);
        clauses
            .sort_by_cached_key(|clause| (clause.len(), Reverse(rarity(clause)), clause.clone()));
        clauses.dedup();
        clauses
    }
}

/// A guess: long words are rare, and dates are not.
fn rarity(clause: &Clause) -> Option<usize> {
    let of_term = |term: &String| match term.split_once(':') {
        Some((field, unit)) if field != date::FIELD => unit.len(),
        _ => 0,
    };
    clause.iter().map(of_term).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clauses(query: &str) -> Vec<Clause> {
        Query::parse(query).unwrap().clauses()
    }

    #[test]
    fn only_terms_that_narrow_a_search_are_sent() {
        assert_eq!(clauses("a invoice NOT secret"), [[":invoice"], [":a"]]);
        assert_eq!(clauses("from:al OR (a noon)"), [[":noon", "from:al"]]);
        assert_eq!(clauses("NOT (NOT a OR b)"), [[":a"]]);
        assert_eq!(clauses("東京都"), [[":京都"], [":東京"]]);
        assert_eq!(
            clauses("date:2024-12-24..2026-01"),
            [["date:2024-12", "date:2025", "date:2026-01"]]
        );
        assert!(clauses("a OR NOT b").is_empty() && clauses("date:2026..").is_empty());
    }
}
