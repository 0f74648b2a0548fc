//! Identity-based encryption. All that takes time runs without the GIL.

mod failure;
pub mod files;
pub mod keys;
pub mod one_time_key;
