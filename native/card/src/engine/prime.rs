//! Frames for the prime engine. A frame gives one pair to each lane, and a group of items takes as
//! many frames as its longest lane has pairs. A job is one group, or all the neighbouring groups
//! that share a G2 point.
//!
//! Payloads and replies go element by element, then lane by lane, then from the lowest word up.

mod isa;
mod layout;

use pairingd_arithmetic::{AffinePair, Curve, Group};
use pairingd_batch::{Product, Reading};

use self::layout::Layout;
use super::{Engine, Frame, Sequence};
use crate::image::Image;

/// The coefficients of an element of GT.
const COEFFICIENTS: usize = 12;

struct Prime {
    lanes: usize,
    element_words: usize,
    /// The cycles of a frame that only takes pairs.
    pair_cycles: u64,
    /// The most that a group's last frame takes beyond that.
    finish_cycles: u64,
    /// The cycles to prepare a G2 point, if the program can.
    prepare_cycles: Option<u64>,
}

/// The codec for a program on a prime curve.
pub fn new(curve: Curve, image: &Image) -> Result<Box<dyn Engine>, String> {
    if curve.is_binary() || image.fact("element_bytes")? != curve.field_bytes() as u64 {
        return Err(format!("the program is not for the field of {}", curve.name()));
    }
    let lanes @ (1 | 2 | 4 | 8) = image.fact("lanes")? else {
        return Err("a frame holds the pairs of 1, 2, 4 or 8 lanes".into());
    };
    Ok(Box::new(Prime {
        lanes: lanes as usize,
        element_words: curve.field_bytes() / 4,
        pair_cycles: image.fact("pair_cycles")?,
        finish_cycles: image.fact("finish_cycles")?,
        prepare_cycles: image.fact("prepare_cycles").ok(),
    }))
}

/// The command bits that ask for these items' results.
fn finish(items: &[&Product]) -> u16 {
    items.iter().fold(0, |bits, item| bits | if item.verdict { isa::VERDICT } else { isa::VALUE })
}

impl Prime {
    /// The number of the G2 point that all these items share, if the program can prepare it.
    fn shared_g2(&self, items: &[&Product]) -> Option<usize> {
        let point = items[0].shared_g2.filter(|_| self.prepares());
        point.filter(|_| items.iter().all(|item| item.shared_g2 == point))
    }

    /// Makes a job's first frame prepare the G2 point of `pair`.
    fn prepare(&self, frame: &mut Frame, pair: &AffinePair) {
        let mut payload = Vec::new();
        self.push_points(&mut payload, &vec![Some(pair); self.lanes], Group::G2);
        for element in 0..isa::LINE_ELEMENTS {
            payload.extend((0..self.lanes).map(|lane| u32::from(lane == element)));
        }
        frame.payload.splice(..0, payload);
        frame.command |= isa::PREPARE;
        frame.cycles = frame.cycles.saturating_add(self.prepare_cycles.unwrap_or(0));
    }

    fn frames(&self, items: &[&Product], layout: &Layout, shared: bool) -> Vec<Frame> {
        let frame = |round| {
            let pair = |lane| layout.place(round, lane).map(|(item, at)| &items[item].pairs[at]);
            let mut frame = self.pair_frame(&(0..self.lanes).map(pair).collect::<Vec<_>>(), shared);
            if round == 0 {
                frame.command |= isa::FIRST;
            }
            if round + 1 == layout.rounds() {
                frame.command |= finish(items);
                frame.reply_words = self.reply_words(frame.command);
                frame.cycles = frame.cycles.saturating_add(self.finish_cycles);
                if layout.is_spread() {
                    frame.command |= isa::FOLD;
                    frame.payload.extend(self.fold_payload(layout));
                }
            }
            frame
        };
        (0..layout.rounds()).map(frame).collect()
    }

    /// The point at infinity, and that of an empty lane, travel as zeros.
    fn push_points(&self, payload: &mut Vec<u32>, pairs: &[Option<&AffinePair>], group: Group) {
        let bytes = 4 * self.element_words;
        for element in 0..if group == Group::G1 { 2 } else { 4 } {
            for pair in pairs {
                let end = payload.len() + self.element_words;
                if let Some(point) = pair.and_then(|pair| point(pair, group)) {
                    let (words, _) = point[element * bytes..][..bytes].as_chunks();
                    payload.extend(words.iter().rev().map(|word| u32::from_be_bytes(*word)));
                }
                payload.resize(end, 0);
            }
        }
    }

    /// A pair with a point at infinity counts as 1, but its other point is checked.
    fn pair_frame(&self, pairs: &[Option<&AffinePair>], shared: bool) -> Frame {
        let mut payload = Vec::with_capacity(self.lanes * (6 * self.element_words + 1));
        self.push_points(&mut payload, pairs, Group::G1);
        if !shared {
            self.push_points(&mut payload, pairs, Group::G2);
        }
        let counts =
            pairs.iter().map(|pair| pair.is_some_and(|p| p.g1.is_some() && p.g2.is_some()));
        payload.extend(counts.clone().map(u32::from));
        let kind = if shared { isa::SHARED } else { 0 };
        let command = kind | counts.map(u16::from).sum::<u16>() << isa::PAIRS_SHIFT;
        Frame {
            command,
            recipe: Vec::new(),
            payload,
            reply_words: self.lanes,
            cycles: self.pair_cycles,
        }
    }

    /// For each stride, whether each lane hands its product to the lane that far below it.
    fn fold_payload(&self, layout: &Layout) -> impl Iterator<Item = u32> {
        (0..self.lanes.ilog2()).flat_map(move |power| {
            (0..self.lanes).map(move |lane| u32::from(layout.shares_item(lane, 1 << power)))
        })
    }

    fn reply_words(&self, command: u16) -> usize {
        let values = usize::from(command & isa::VALUE != 0) * COEFFICIENTS * self.element_words;
        self.lanes * (1 + values + usize::from(command & isa::VERDICT != 0))
    }

    fn read_group(
        &self,
        items: &[&Product],
        layout: &Layout,
        replies: &[Vec<u32>],
    ) -> Option<Vec<Reading>> {
        let (last, earlier) = replies.split_last()?;
        let known = isa::G1_OUTSIDE | isa::G2_OUTSIDE;
        let sound = last.len() == self.reply_words(finish(items))
            && earlier.iter().all(|reply| reply.len() == self.lanes)
            && replies.iter().flat_map(|reply| &reply[..self.lanes]).all(|word| word & !known == 0);
        if !sound {
            return None;
        }
        let reading = |(index, item): (usize, &&Product)| {
            let refusal = item.pairs.iter().enumerate().find_map(|(pair, points)| {
                let (round, lane) = layout.position(index, pair);
                let group = outside(points, replies[round][lane])?;
                Some(Reading::OutsideSubgroup { pair, group })
            });
            refusal.or_else(|| self.reading(last, layout.position(index, 0).1, item.verdict))
        };
        items.iter().enumerate().map(reading).collect()
    }

    /// One lane's result, from the last reply.
    fn reading(&self, reply: &[u32], lane: usize, verdict: bool) -> Option<Reading> {
        if verdict {
            let word = reply[reply.len() - self.lanes + lane];
            return (word <= 1).then_some(Reading::Verdict(word == 1));
        }
        let elements = reply[self.lanes..].chunks(self.element_words);
        let own = elements.skip(lane).step_by(self.lanes).take(COEFFICIENTS);
        let words = own.flat_map(|element| element.iter().rev());
        Some(Reading::Value(words.flat_map(|word| word.to_be_bytes()).collect()))
    }
}

fn point(pair: &AffinePair, group: Group) -> Option<&[u8]> {
    if group == Group::G1 { pair.g1.as_deref() } else { pair.g2.as_deref() }
}

/// The first of a pair's points that its lane's status word blames.
fn outside(pair: &AffinePair, status: u32) -> Option<Group> {
    [(Group::G1, isa::G1_OUTSIDE), (Group::G2, isa::G2_OUTSIDE)]
        .into_iter()
        .find(|&(group, bit)| status & bit != 0 && point(pair, group).is_some())
        .map(|(group, _)| group)
}

fn lengths(items: &[&Product]) -> Vec<usize> {
    items.iter().map(|item| item.pairs.len()).collect()
}

impl Engine for Prime {
    fn lanes(&self) -> usize {
        self.lanes
    }

    fn prepares(&self) -> bool {
        self.prepare_cycles.is_some()
    }

    fn pack(&self, items: &[Product]) -> Vec<Sequence> {
        let items: Vec<_> = items.iter().collect();
        let (mut jobs, mut prepared) = (Vec::<Sequence>::new(), None);
        for (taken, layout) in Layout::groups(&lengths(&items), self.lanes) {
            let group = &items[taken.clone()];
            let shared = self.shared_g2(group);
            let mut frames = self.frames(group, &layout, shared.is_some());
            match jobs.last_mut() {
                Some(job) if shared.is_some() && shared == prepared => {
                    job.products.extend(taken);
                    job.frames.append(&mut frames);
                }
                _ => {
                    if shared.is_some() {
                        self.prepare(&mut frames[0], &group[0].pairs[0]);
                    }
                    jobs.push(Sequence { products: taken.collect(), frames });
                }
            }
            prepared = shared;
        }
        jobs
    }

    fn read(&self, items: &[&Product], mut replies: &[Vec<u32>]) -> Option<Vec<Reading>> {
        let mut readings = Vec::with_capacity(items.len());
        for (taken, layout) in Layout::groups(&lengths(items), self.lanes) {
            let own = replies.split_off(..layout.rounds())?;
            readings.extend(self.read_group(&items[taken], &layout, own)?);
        }
        replies.is_empty().then_some(readings)
    }
}

#[cfg(test)]
mod tests;
