//! The service's half of a search: from the pairings of one page of segments to record numbers.
//!
//! The store is read in rounds, so that a page costs a few queries however many lists it has.

use super::{keys::list_key, layout::Point, postings::Slot};
use crate::Secret;

/// Reading all of a segment this small costs less than the pairings that would narrow it down.
const SMALL_SEGMENT: u32 = 16;
/// Each round reads this many times more of a list than is known of it.
const GROWTH: usize = 3;
/// The most buckets that are held at once.
const FETCH_BUCKETS: usize = 512;

/// Gives buckets, each named by its segment's place in the page and its own in the segment.
pub type Fetch<'a, E> = dyn FnMut(&[(usize, u32)]) -> Result<Vec<Vec<u8>>, E> + 'a;

/// A segment of the page.
pub struct Segment {
    /// Its U.
    pub point: Point,
    /// How many buckets it has.
    pub buckets: u32,
    /// How many records it has.
    pub records: u32,
    /// Only numbers below this are wanted.
    pub below: u32,
}

impl Segment {
    /// Whether it is to be paired with the trapdoors of a clause. Every match is in a list of each
    /// clause, so any one will do.
    pub fn needs(&self, clause: usize) -> bool {
        clause == 0 || self.records > SMALL_SEGMENT
    }
}

/// One term's documents in one segment, as far as they have been read.
#[derive(Clone)]
pub struct List {
    segment: usize,
    clause: usize,
    key: Secret<32>,
    /// How many of its documents have been read or passed over.
    next: u32,
    /// They fall.
    numbers: Vec<u32>,
    ended: bool,
}

impl List {
    /// From the hash of the pairing of a trapdoor with a segment's point.
    pub fn new(page: &[Segment], segment: usize, clause: usize, value_hash: &Secret<32>) -> Self {
        let key = list_key(value_hash, &page[segment].point);
        Self { segment, clause, key, next: 0, numbers: Vec::new(), ended: false }
    }
}

/// The first `most` documents, newest first, that are in a list of their segment's shortest clause.
/// Each is its segment's place in the page, which has the newest first, and its number there.
///
/// # Errors
/// Those of `fetch`.
pub fn candidates<E>(
    page: &[Segment],
    mut lists: Vec<List>,
    most: usize,
    fetch: &mut Fetch<'_, E>,
) -> Result<Vec<(usize, u32)>, E> {
    lists.sort_by_key(|list| (list.segment, list.clause));
    let mut walk = Walk { page, lists, fetch };
    walk.keep_shortest_clauses()?;
    walk.skip_to_bounds()?;
    while walk.read_further(most)? {}
    let of_segment = |lists: &[List]| {
        let segment = lists[0].segment;
        union(lists).into_iter().map(move |number| (segment, number))
    };
    Ok(walk.lists.chunk_by(same_segment).flat_map(of_segment).take(most).collect())
}

/// The numbers that are known, the highest first.
fn union(lists: &[List]) -> Vec<u32> {
    let mut numbers: Vec<_> = lists.iter().flat_map(|list| &list.numbers).copied().collect();
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers.dedup();
    numbers
}

fn same_segment(a: &List, b: &List) -> bool {
    a.segment == b.segment
}

struct Walk<'a, 'f, E> {
    page: &'a [Segment],
    lists: Vec<List>,
    fetch: &'a mut Fetch<'f, E>,
}

impl<E> Walk<'_, '_, E> {
    /// One round: the number at each place of each list.
    fn probe(&mut self, places: &[(usize, u32)]) -> Result<Vec<Option<u32>>, E> {
        let slot = |&(list, count): &(usize, u32)| {
            let List { segment, key, .. } = &self.lists[list];
            let slot = Slot::new(key, count);
            (slot, (*segment, slot.bucket(self.page[*segment].buckets)))
        };
        let mut numbers = Vec::with_capacity(places.len());
        for places in places.chunks(FETCH_BUCKETS) {
            let (slots, wanted): (Vec<_>, Vec<_>) = places.iter().map(slot).unzip();
            let buckets = (self.fetch)(&wanted)?;
            numbers.extend(slots.into_iter().zip(buckets).map(|(slot, own)| slot.find(&own)));
        }
        Ok(numbers)
    }

    /// Measures lists to within a factor of four, where a segment has several clauses.
    fn keep_shortest_clauses(&mut self) -> Result<(), E> {
        let (mut places, mut start) = (Vec::new(), 0);
        for own in self.lists.chunk_by(same_segment) {
            if own[0].clause != own[own.len() - 1].clause {
                let records = self.page[own[0].segment].records;
                let counts =
                    (0..16).map(|power| (1 << (2 * power)) - 1).take_while(|&c| c < records);
                places.extend(counts.flat_map(|c| (start..start + own.len()).map(move |l| (l, c))));
            }
            start += own.len();
        }
        let mut lengths = vec![0; self.lists.len()];
        for (&(list, count), number) in places.iter().zip(self.probe(&places)?) {
            if number.is_some() {
                lengths[list] = lengths[list].max(u64::from(count) + 1);
            }
        }
        let (mut lengths, mut shortest) = (lengths.into_iter(), vec![0; self.page.len()]);
        for own in self.lists.chunk_by(same_segment) {
            let measure =
                |lists: &[List]| (lengths.by_ref().take(lists.len()).sum::<u64>(), lists[0].clause);
            let clauses = own.chunk_by(|a, b| a.clause == b.clause);
            shortest[own[0].segment] = clauses.map(measure).min().expect("no chunk is empty").1;
        }
        self.lists.retain(|list| list.clause == shortest[list.segment]);
        Ok(())
    }

    /// Passes over the numbers that are not below their segment's bound, by bisection.
    fn skip_to_bounds(&mut self) -> Result<(), E> {
        let unwanted = |list: &List| {
            let Segment { records, below, .. } = self.page[list.segment];
            records.saturating_sub(below)
        };
        let mut ends: Vec<_> = self.lists.iter().map(unwanted).collect();
        loop {
            let open =
                self.lists.iter().zip(&ends).enumerate().filter(|(_, (l, end))| l.next < **end);
            let places: Vec<_> =
                open.map(|(at, (list, &end))| (at, list.next.midpoint(end))).collect();
            if places.is_empty() {
                return Ok(());
            }
            for (&(at, count), number) in places.iter().zip(self.probe(&places)?) {
                let list = &mut self.lists[at];
                match number {
                    Some(number) if number >= self.page[list.segment].below => {
                        list.next = count + 1
                    }
                    _ => ends[at] = count,
                }
            }
        }
    }

    /// Reads on in each list that may yet have one of the first `most`. False if there is none.
    fn read_further(&mut self, most: usize) -> Result<bool, E> {
        let (mut places, mut at, mut wanted) = (Vec::new(), 0, most);
        for own in self.lists.chunk_by(same_segment) {
            if wanted == 0 {
                break;
            }
            let found = union(own);
            let floor = found.get(wanted - 1).map_or(0, |number| number + 1);
            for list in own {
                let (known, segment) = (list.numbers.len(), &self.page[list.segment]);
                let lowest = list.numbers.last().copied().unwrap_or(segment.below);
                let left = lowest.saturating_sub(floor) as usize;
                let step = (GROWTH * known).max(1).min(wanted.saturating_sub(known)).min(left);
                if !list.ended {
                    places.extend((list.next..).take(step).map(|count| (at, count)));
                }
                at += 1;
            }
            wanted = wanted.saturating_sub(found.len());
        }
        for (&(at, _), number) in places.iter().zip(self.probe(&places)?) {
            let list = &mut self.lists[at];
            let bound = list.numbers.last().copied().unwrap_or(self.page[list.segment].below);
            // A list that does not fall is a sender's rubbish, and ends there.
            match number {
                Some(number) if number < bound && !list.ended => {
                    list.numbers.push(number);
                    list.next += 1;
                }
                _ => list.ended = true,
            }
        }
        Ok(!places.is_empty())
    }
}
