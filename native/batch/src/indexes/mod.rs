//! The work of stored indexes.

mod point_check;
mod stored_entries;

pub use point_check::PointCheck;
pub use stored_entries::StoredEntries;
