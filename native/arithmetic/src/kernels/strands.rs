//! How lists of terms are cut up to fill the lanes.
//!
//! A lane works through a *strand*: some terms of one list, which share their squarings or their
//! doublings. Cutting a list repeats those, but an idle lane wastes more. So each of a few greatest
//! lengths is priced, and the cheapest is taken. Only counts, which are public, go into this.

use std::{cmp::Reverse, ops::Range};

/// The greatest lengths that are tried. The last bounds a vector's memory.
const LENGTHS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/// A list has up to two kinds of term, which never share a step in a vector.
pub type Counts = [usize; 2];

/// Some terms of each kind, from one list.
pub struct Cut {
    pub list: usize,
    pub ranges: [Range<usize>; 2],
}

/// The time that each thing takes, in any unit.
pub struct Costs {
    /// What a strand pays whatever its length, and what it pays for a term of each kind.
    pub strand: usize,
    pub terms: [usize; 2],
    /// The factors by which a vector of strands, and one strand alone, take that time.
    pub vector: usize,
    pub lone: usize,
}

impl Costs {
    fn of(&self, cuts: &[Cut]) -> usize {
        let longest =
            |kind: usize| cuts.iter().map(|cut| cut.ranges[kind].len()).max().unwrap_or(0);
        self.strand + self.terms[0] * longest(0) + self.terms[1] * longest(1)
    }

    fn together(&self, cuts: &[Cut]) -> usize {
        self.vector * self.of(cuts)
    }

    fn apart(&self, cuts: &[Cut]) -> usize {
        cuts.chunks(1).map(|cut| self.lone * self.of(cut)).sum()
    }

    /// Whether these strands are quicker in one vector than one by one.
    pub fn prefer_vector(&self, cuts: &[Cut]) -> bool {
        self.together(cuts) < self.apart(cuts)
    }
}

/// The strands, of which each run of `width` belongs together. An empty list has none.
pub fn plan(lists: &[Counts], width: usize, costs: &Costs) -> Vec<Cut> {
    let longest = lists.iter().map(|[first, second]| first + second).max().unwrap_or(0);
    let tried = 1 + LENGTHS.iter().take_while(|&&length| length < longest).count();
    let price = |cuts: &Vec<Cut>| -> usize {
        cuts.chunks(width).map(|cuts| costs.together(cuts).min(costs.apart(cuts))).sum()
    };
    let plans = LENGTHS.iter().take(tried).map(|&length| cut(lists, length));
    plans.min_by_key(price).expect("one length is always tried")
}

fn cut(lists: &[Counts], length: usize) -> Vec<Cut> {
    let mut cuts = Vec::with_capacity(lists.len());
    for (list, &[first, second]) in lists.iter().enumerate() {
        let (total, parts) = (first + second, (first + second).div_ceil(length));
        for part in 0..parts {
            let (start, end) = (total * part / parts, total * (part + 1) / parts);
            let later = start.saturating_sub(first)..end.saturating_sub(first);
            cuts.push(Cut { list, ranges: [start.min(first)..end.min(first), later] });
        }
    }
    cuts.sort_by_key(|cut| Reverse(cut.ranges.each_ref().map(Range::len)));
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    const COSTS: Costs = Costs { strand: 7, terms: [10, 6], vector: 16, lone: 5 };

    #[test]
    fn every_term_is_in_exactly_one_strand() {
        for size in 0..70 {
            let lists = [[size, 3], [0, 0], [1, 0], [size / 3, size]];
            let cuts = plan(&lists, 8, &COSTS);
            for (list, counts) in lists.iter().enumerate() {
                for (kind, &count) in counts.iter().enumerate() {
                    let own = cuts.iter().filter(|cut| cut.list == list);
                    let mut terms: Vec<_> = own.flat_map(|cut| cut.ranges[kind].clone()).collect();
                    terms.sort_unstable();
                    assert_eq!(terms, (0..count).collect::<Vec<_>>());
                }
            }
        }
    }

    #[test]
    fn lists_are_cut_only_to_fill_the_lanes() {
        assert_eq!(plan(&[[64, 0]], 8, &COSTS).len(), 8);
        assert_eq!(plan(&[[4, 0]; 16], 8, &COSTS).len(), 16);
        assert_eq!(plan(&[[2, 0]], 8, &COSTS).len(), 1);
    }
}
