//! The steps of a request: it is read, computed on the CPU or on a card, and written.

pub mod audit;
pub mod card;
pub mod cpu;
pub mod read;
pub mod write;
