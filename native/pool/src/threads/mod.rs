//! The pool's threads, which run the stages.

pub mod background;
pub mod card;
pub mod worker;
