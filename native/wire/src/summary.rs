//! What a search says in place of a result for each entry.

use std::collections::BTreeSet;

use pairingd_batch::Answer;
use pairingd_batch::ItemResult;

pub struct SearchSummary {
    pub matches: Vec<u32>,
    pub devices: Vec<String>,
}

impl SearchSummary {
    pub fn of(results: &[ItemResult]) -> Self {
        let matched = |result: &ItemResult| matches!(result.outcome, Ok(Answer::Verdict(true)));
        let devices: BTreeSet<_> = results.iter().map(|result| result.device).collect();
        Self {
            matches: (0..).zip(results).filter(|(_, r)| matched(r)).map(|(i, _)| i).collect(),
            devices: devices.iter().map(ToString::to_string).collect(),
        }
    }
}
