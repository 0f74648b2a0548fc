//! What the driver must know about an engine: how items become frames, and replies become results.

mod binary;
mod prime;

use pairingd_arithmetic::{AffinePair, Curve, Group};

use crate::image::Image;

/// Makes an engine's codec for one program, or says why the image does not suit it.
type Constructor = fn(Curve, &Image) -> Result<Box<dyn Engine>, String>;

/// Each engine, under the name that its cards report.
const ENGINES: &[(&str, Constructor)] = &[("binary", binary::new), ("prime", prime::new)];

/// A product of one or more pairs whose points are on the curve.
#[derive(Clone)]
pub struct Item {
    /// The factors.
    pub pairs: Vec<AffinePair>,
    /// Whether only "is the product 1?" is wanted.
    pub verdict: bool,
    /// Set if every pair has one finite G2 point that the host has checked. Items with the same
    /// number have the same point, so that points, which may be secret, are never compared.
    pub shared_g2: Option<usize>,
}

/// One turn of an engine: what it is sent, and what to expect of it.
pub struct Frame {
    /// What the engine sees on `command_i`.
    pub command: u16,
    /// At most [`MAX_PAYLOAD_WORDS`](crate::registers::MAX_PAYLOAD_WORDS).
    pub payload: Vec<u32>,
    /// The most words that the reply can have. The driver transfers this many.
    pub reply_words: usize,
    /// The most cycles that the frame can take. An engine that takes longer is stuck.
    pub cycles: u64,
}

/// Frames that run back to back on one engine, which keeps its state from the first to the last.
pub struct Job {
    /// Which items the job answers, as indices into the slice that was packed.
    pub items: Vec<usize>,
    /// At least one.
    pub frames: Vec<Frame>,
}

/// What an engine said about one item. It has no `Debug`, since a value may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub enum Reading {
    /// The product in the `standard` format, under the curve's default pairing.
    Value(Vec<u8>),
    /// Whether the product is 1.
    Verdict(bool),
    /// The item's first point that is outside its subgroup.
    OutsideSubgroup {
        /// The index of the pair in the item.
        pair: usize,
        /// Which of its points.
        group: Group,
    },
}

/// The host's half of an engine running one program.
pub trait Engine: Send {
    /// How many items the engine works on at once.
    fn lanes(&self) -> usize;

    /// Whether it does a shared G2 point's part of the work only once in a job.
    fn prepares(&self) -> bool {
        false
    }

    /// Puts each item in exactly one job.
    ///
    /// A run of [`lanes`](Self::lanes) items of one length and kind must fill the lanes in order:
    /// that is how a self-test reaches each lane.
    fn pack(&self, items: &[Item]) -> Vec<Job>;

    /// Reads a job's replies, one for each frame, into one reading for each of its items.
    ///
    /// A faulty card may send any words at all. Those that no sound engine sends give `None`.
    fn read(&self, items: &[&Item], replies: &[Vec<u32>]) -> Option<Vec<Reading>>;
}

/// The codec of the engine called `name`, for the program in `image`.
pub fn codec(name: &str, curve: Curve, image: &Image) -> Result<Box<dyn Engine>, String> {
    let known = ENGINES.iter().find(|(known, _)| *known == name);
    let (_, construct) = known.ok_or_else(|| format!("this driver has no engine called {name}"))?;
    construct(curve, image)
}
