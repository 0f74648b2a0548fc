//! Keeps each engine's slots full, and matches the replies with the frames that were sent.

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use super::frame;
use super::rings::Rings;
use super::session::{STALL, Session};
use crate::bus::{Bus, HostRing};
use crate::engine::Frame;
use crate::fault::{Fault, FaultKind};
use crate::link::description::{Counters, Description};
use crate::registers::*;
use crate::sensors::Sensors;

/// How often the lease is renewed and the card's clock is looked at.
const WATCH: Duration = Duration::from_secs(1);

/// More than a frame can spend outside its engine: in the rings, the slots and a digester.
const TRANSIT_CYCLES: u64 = 1 << 18;

/// One engine's frames that have yet to be sent, and its replies that have yet to be taken.
#[derive(Default)]
pub struct EngineQueue {
    /// Each with whether the engine keeps its state for the next.
    pub waiting: VecDeque<(Frame, bool)>,
    pub replies: VecDeque<Vec<u32>>,
}

/// A frame that has been sent, or is in the outbox.
struct Sent {
    tag: u32,
    reply_words: usize,
    cycles: u64,
}

/// A time in which the card has owed replies and moved nothing.
#[derive(Clone, Copy)]
struct Silence {
    /// The card's count of cycles at the first look.
    began: u64,
    /// Its count at the last look, and when that was first seen.
    cycles: u64,
    ticked: Instant,
}

pub struct Exchange {
    session: Session,
    rings: Rings,
    description: Description,
    frames: u32,
    /// For each engine, the oldest first.
    sent: Vec<VecDeque<Sent>>,
    outbox: Vec<u32>,
    inbox: Vec<u32>,
    watched: Instant,
    silence: Option<Silence>,
}

impl Exchange {
    /// Also gives the reason, if replies have to be read slowly for want of a ring in host memory.
    pub fn open(bus: Box<dyn Bus>, card: &Description) -> Result<(Self, Option<String>), Fault> {
        let mut session = Session::claim(bus)?;
        let ring = if card.host_ring { session.start_host_ring()? } else { HostRing::Unneeded };
        let exchange = Self {
            session,
            rings: Rings::new(card, matches!(ring, HostRing::At(_))),
            description: card.clone(),
            frames: 0,
            sent: (0..card.engines).map(|_| VecDeque::new()).collect(),
            outbox: Vec::new(),
            inbox: Vec::new(),
            watched: Instant::now(),
            silence: None,
        };
        let HostRing::Unavailable(cause) = ring else { return Ok((exchange, None)) };
        let notice = format!(
            "the card has no ring in host memory, so its replies are read 8 bytes at a time, \
             which is slow: {cause}"
        );
        Ok((exchange, Some(notice)))
    }

    fn is_idle(&self, queues: &[EngineQueue]) -> bool {
        self.sent.iter().all(VecDeque::is_empty) && queues.iter().all(|q| q.waiting.is_empty())
    }

    /// One round: a transfer each way, at most. `flags` go into the `CONTROL` of every new frame.
    fn round(&mut self, queues: &mut [EngineQueue], flags: u32) -> Result<bool, Fault> {
        let mut moved = false;
        if !self.is_idle(queues) {
            moved = self.rings.receive(&mut self.session, &mut self.inbox)?;
            // A reset in the middle of a read shows as damage.
            self.read_replies(queues)
                .map_err(|fault| self.session.check().err().unwrap_or(fault))?;
            self.write_requests(queues, flags)?;
            let sent = self.rings.send(&mut self.session, &self.outbox)?;
            discard(&mut self.outbox, sent);
            self.rings.confirm(&mut self.session)?;
            moved |= sent > 0;
        }
        if moved {
            self.silence = None;
        }
        if self.watched.elapsed() > WATCH {
            self.watch()?;
        }
        Ok(moved)
    }

    fn read_replies(&mut self, queues: &mut [EngineQueue]) -> Result<(), Fault> {
        let mut rest = &self.inbox[..];
        while let [head, tag, ..] = *rest {
            let engine = TAG_ENGINE.get(tag) as usize;
            let oldest = self.sent.get(engine).and_then(VecDeque::front);
            let Some(oldest) = oldest.filter(|sent| sent.tag == tag) else {
                return Err(FaultKind::Corrupt.because("a reply has another frame's tag"));
            };
            let words = frame::reply_words(head, oldest.reply_words)?;
            let Some(reply) = rest.split_off(..words) else { break };
            queues[engine].replies.push_back(frame::payload(reply)?.to_vec());
            self.sent[engine].pop_front();
        }
        let used = self.inbox.len() - rest.len();
        discard(&mut self.inbox, used);
        Ok(())
    }

    /// A frame for a full engine would hold up those behind it, so it waits here instead.
    fn write_requests(&mut self, queues: &mut [EngineQueue], flags: u32) -> Result<(), Fault> {
        for held in 0..self.description.slots {
            for (engine, queue) in queues.iter_mut().enumerate() {
                if self.sent[engine].len() == held
                    && let Some((frame, continues)) = queue.waiting.pop_front()
                {
                    self.check_fit(&frame)?;
                    let tag = TAG_SESSION.put(self.session.number)
                        | TAG_ENGINE.put(engine as u32)
                        | TAG_FRAME.put(self.frames);
                    self.frames = self.frames.wrapping_add(1);
                    let flags = flags | CONTROL_CONTINUES.put(continues.into());
                    frame::put_request(&mut self.outbox, tag, &frame, flags);
                    let Frame { reply_words, cycles, .. } = frame;
                    self.sent[engine].push_back(Sent { tag, reply_words, cycles });
                }
            }
        }
        Ok(())
    }

    fn check_fit(&self, frame: &Frame) -> Result<(), Fault> {
        let (card, recipe) = (&self.description, frame.recipe.len());
        let most_recipe = if card.digests { BOUNDS_RECIPE.wrap(u32::MAX) as usize } else { 0 };
        if recipe > most_recipe
            || recipe + frame.payload.len() > card.max_payload_words
            || frame.reply_words > card.max_reply_words
        {
            let cause = "the program's frames do not fit this card's shell";
            return Err(FaultKind::Incompatible.because(cause));
        }
        Ok(())
    }

    /// The shell times each frame itself, so this finds only a card that has stopped or lost one.
    fn watch(&mut self) -> Result<(), Fault> {
        self.watched = Instant::now();
        let cycles = self.counters()?.cycles;
        let allowance = |sent: &Sent| sent.cycles.saturating_add(TRANSIT_CYCLES);
        let Some(allowed) = self.sent.iter().flatten().map(allowance).reduce(u64::saturating_add)
        else {
            return Ok(());
        };
        let now = Instant::now();
        let silence = self.silence.get_or_insert(Silence { began: cycles, cycles, ticked: now });
        if cycles != silence.cycles {
            (silence.cycles, silence.ticked) = (cycles, now);
        }
        if now - silence.ticked > STALL {
            return Err(FaultKind::Timeout.because("the card has work, and its clock has stopped"));
        }
        if cycles.saturating_sub(silence.began) > allowed {
            return Err(FaultKind::Timeout.because("the card has lost a frame"));
        }
        Ok(())
    }

    pub fn load(&mut self, program: &[u32]) -> Result<(), Fault> {
        let words = self.description.max_payload_words / PROGRAM_UNIT_WORDS * PROGRAM_UNIT_WORDS;
        let part = |(index, part): (usize, &[u32])| {
            let (command, payload) = ((index * words / PROGRAM_UNIT_WORDS) as u16, part.to_vec());
            (Frame { command, recipe: Vec::new(), payload, reply_words: 0, cycles: 0 }, false)
        };
        let queue = |_| EngineQueue {
            waiting: program.chunks(words).enumerate().map(part).collect(),
            replies: VecDeque::new(),
        };
        let mut queues: Vec<_> = (0..self.description.engines).map(queue).collect();
        while !self.is_idle(&queues) {
            if !self.round(&mut queues, CONTROL_LOADS.put(1))? {
                thread::sleep(Duration::from_micros(100));
            }
        }
        Ok(())
    }

    pub fn counters(&mut self) -> Result<Counters, Fault> {
        self.session.counters(self.description.engines)
    }

    pub fn sensors(&mut self) -> Result<Sensors, Fault> {
        self.session.read_checked(REG_SENSORS).map(Sensors::from_register)
    }

    /// Takes a queue for each engine, and returns whether anything moved.
    pub fn step(&mut self, queues: &mut [EngineQueue]) -> Result<bool, Fault> {
        self.round(queues, 0)
    }
}

/// Removes words from the front, and leaves no copy of them in a buffer that lives on.
fn discard(words: &mut Vec<u32>, count: usize) {
    if count > 0 {
        let kept = words.len() - count;
        words.copy_within(count.., 0);
        words[kept..].fill(0);
        words.truncate(kept);
    }
}
