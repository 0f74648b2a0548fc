//! Group operations that a program does in its own process, with no pool.

pub mod elements;
pub mod group;
pub mod samples;
