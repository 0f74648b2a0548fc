//! The driver for pairing cards, real and emulated.
//!
//! A [`Packer`] turns products into frames, and a [`Card`] moves them. The packer gives back only
//! readings that it has reason to trust: every frame is tagged and checksummed, and results are
//! held until a known answer behind them has passed.
//! Anything else is a [`Fault`], after which the card must be opened again.
//! docs/internals/card-interface.md describes the other side of the [`bus`].

#[cfg(target_endian = "big")]
compile_error!("the driver takes a card's little-endian words for the host's own");

pub mod bus;
pub mod engine;
pub mod link;
pub mod recipe;
pub mod registers;

mod address;
mod bit_field;
mod card;
mod check;
mod checksum;
mod engine_path;
mod fault;
mod image;
mod known_answers;
mod packer;
mod refusals;
mod sensors;
mod share;

pub use address::Address;
pub use bit_field::BitField;
pub use bus::discover;
pub use card::{Card, Identity};
pub use check::check_card;
pub use checksum::checksum;
pub use fault::{Fault, FaultKind};
pub use image::Image;
pub use link::description::{Counters, Description};
pub use packer::{Frames, Manifest, Packer, Replies};
pub use sensors::Sensors;
