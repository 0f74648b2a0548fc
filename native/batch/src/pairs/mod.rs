//! Pairings, products, checks and tags, on the CPU and as the host's share of a card's work.
//!
//! A request's options and shared points make a [`Context`](context::Context), which computes its
//! items.

mod affine_pairs;
mod checks;
mod compressed;
pub mod context;
mod evaluator;
mod miller_values;
mod partner_sums;
pub mod products;
mod tables;
pub mod tags;
