//! From items to outcomes: pairings, products and checks, and the host's share of a card's work.
//!
//! A request's options and shared points make a [`Context`], which computes its items.

mod checks;
mod context;
mod error;
mod evaluator;
pub mod group;
mod item;
pub mod samples;
mod tables;

pub use context::{Context, Part, compute_together};
pub use error::ItemError;
pub use item::{Answer, Outcome, Pair, Piece, Want};
