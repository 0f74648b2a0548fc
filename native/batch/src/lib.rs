//! From items to outcomes: pairings, products and checks, and the host's share of a card's work.
//!
//! A request's options and shared points make a [`Context`], which computes its items.
//! [`Work`] is what the pool sees of a request.

mod affine_pairs;
mod checks;
mod compressed;
mod context;
pub mod elements;
mod error;
mod evaluator;
pub mod group;
mod indexes;
mod inputs;
mod item;
mod lowered;
mod points;
mod products;
pub mod samples;
pub mod senders;
mod tables;
mod tags;
pub mod verify;
mod work;

pub use context::{Context, Part, compute_together};
pub use error::ItemError;
pub use indexes::{PointCheck, StoredEntries};
pub use inputs::{RawBytes, SetupError};
pub use item::{Answer, Outcome, Pair, Piece, Want};
pub use lowered::{Abilities, Lowered, Product, Reading, TagRequest, compute_products};
pub use products::{Goal, Products};
pub use tags::{Search, TagHash, tag_matches};
pub use work::{Backend, Class, Device, ItemResult, Work};
