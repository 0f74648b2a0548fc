//! The real scheduler in virtual time: on a rack of cards, and on one host with mixed callers.

mod host;
mod rack;
