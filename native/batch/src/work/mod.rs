//! What the pool needs from a request, whatever its route. A new kind of work implements [`Work`].

pub mod error;
pub mod item;
pub mod lowered;

use std::{fmt, ops::Range};

use pairingd_arithmetic::Curve;

use crate::{Abilities, Lowered, Outcome, Reading};

/// Which devices may compute a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Any, as the policy decides.
    Auto,
    /// The CPU alone.
    Cpu,
    /// Cards alone, with no fallback.
    Fpga,
}

/// A device as clients know it. All CPU workers are one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// The host's workers.
    Cpu,
    /// A card, counted in the order they were added.
    Card(usize),
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Device::Cpu => f.write_str("cpu"),
            Device::Card(index) => write!(f, "card{index}"),
        }
    }
}

/// One item's outcome, and the device that finished it.
pub struct ItemResult {
    /// The answer, or why there is none.
    pub outcome: Outcome,
    /// Who finished it.
    pub device: Device,
}

/// Work whose pairs cost about the same. The pool measures a pace for each class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    /// The curve.
    pub curve: Curve,
    /// A name for the kind of work, such as `checks`.
    pub kind: &'static str,
    /// Whether it has [`Work::lower`] and [`Work::raise`]. If not, only the CPU computes it.
    pub on_cards: bool,
}

/// A request's items, as units that the pool may compute in any order, on any threads, and again
/// after a card's fault. A unit is what a device takes whole: an item, or a piece of a long one.
pub trait Work: Send + Sync {
    /// What kind of work it is.
    fn class(&self) -> Class;

    /// Each unit's size in pairs, by which it is scheduled and billed. A unit should take the CPU
    /// no longer than that many pairings, and no longer than about 64.
    fn units(&self) -> Vec<usize>;

    /// About how much memory it and its outcomes hold.
    fn memory_bytes(&self) -> usize;

    /// Whether all its pairs have one G2 point, which a card may prepare.
    fn shares_g2(&self) -> bool {
        false
    }

    /// One outcome for each unit, computed on this thread.
    fn compute(&self, units: Range<usize>) -> Vec<Outcome>;

    /// For each unit, the product of pairings that decides it, or its outcome if none is needed.
    ///
    /// This feeds a card. The CPU uses it too, to audit a card and to put small requests into one
    /// set of lanes. `card` may be ignored.
    fn lower(&self, _units: Range<usize>, _card: Abilities) -> Vec<Lowered> {
        unreachable!("only work that is `on_cards` is lowered")
    }

    /// The outcomes of units, from the readings of their products. They must be those that
    /// [`compute`](Self::compute) gives. `None` if a reading is one that no sound card gives.
    fn raise(&self, _readings: Vec<(usize, Reading)>) -> Option<Vec<Outcome>> {
        unreachable!("only work that is `on_cards` is raised")
    }

    /// The item that a unit belongs to. An item's units are consecutive.
    fn item_of(&self, unit: usize) -> usize {
        unit
    }

    /// The outcome of an item that has several units, from theirs.
    fn join(&self, _units: Range<usize>, _outcomes: Vec<Outcome>) -> Outcome {
        unreachable!("only work that cuts its items joins them")
    }
}
