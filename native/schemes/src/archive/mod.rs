//! Archives: searchable indexes whose words, ids and notes the service never sees.
//!
//! docs/internals/archives.md specifies the bytes. [`Operation`] is the whole of a client but its
//! input and output, and [`layout`] and [`lookup`] are the service's share.

mod client;
mod date;
mod document;
mod epoch;
mod error;
mod keys;
pub mod layout;
pub mod lookup;
mod postings;
mod query;
mod record;
mod segment;
mod words;

pub use client::{Archive, Operation, Request, Step};
pub use epoch::is_current;
pub use error::Error;
pub use keys::{Key, Spread, on_this_thread, value_prefix};
pub use query::Query;
pub use record::Record;
