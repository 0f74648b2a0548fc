//! What the driver must know about an engine: how products become frames, and replies readings.

use pairingd_batch::{Abilities, Product, Reading};

/// One turn of an engine: what it is sent, and what to expect of it.
pub struct Frame {
    /// What the engine sees on `command_i`.
    pub command: u16,
    /// A finished [`Recipe`](crate::recipe::Recipe) for the reply, or nothing.
    pub recipe: Vec<u32>,
    /// With the recipe, at most [`MAX_PAYLOAD_WORDS`](crate::registers::MAX_PAYLOAD_WORDS).
    pub payload: Vec<u32>,
    /// The most words that the reply can have. The driver transfers this many.
    pub reply_words: usize,
    /// The most cycles that the frame can take. An engine that takes longer is stuck.
    pub cycles: u64,
}

/// Frames that run back to back on one engine, which keeps its state from the first to the last.
pub struct Sequence {
    /// Which products the sequence answers, as indices into the slice that was packed.
    pub products: Vec<usize>,
    /// At least one.
    pub frames: Vec<Frame>,
}

/// The host's half of an engine running one program.
pub trait Codec: Send + Sync {
    /// How many products the engine works on at once.
    fn lanes(&self) -> usize;

    /// Whether it does a shared G2 point's part of the work only once in a sequence.
    fn prepares(&self) -> bool {
        false
    }

    /// Whether a sequence that begins with this frame prepares a G2 point.
    fn is_preparing(&self, _first: &Frame) -> bool {
        false
    }

    /// Changes such a frame for an engine that has kept the point from the sequence before.
    fn omit_preparing(&self, _first: &mut Frame) {}

    /// What it can take off the host. The products of one call to [`pack`](Self::pack) agree on
    /// which of these they use.
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// Puts each product in exactly one sequence.
    ///
    /// A run of [`lanes`](Self::lanes) products of one length and kind must fill the lanes in order:
    /// that is how a self-test reaches each lane.
    fn pack(&self, products: &[Product]) -> Vec<Sequence>;

    /// Reads a sequence's replies, one for each frame, into one reading for each of its products.
    ///
    /// A faulty card may send any words at all. Those that no sound engine sends give `None`.
    fn read(&self, products: &[&Product], replies: &[Vec<u32>]) -> Option<Vec<Reading>>;
}
