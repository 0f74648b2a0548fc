//! What a sender needs: messages hashed to the curve, and points times scalars.
//!
//! Messages and scalars are secrets, as points are. Nothing here branches or indexes on them beyond
//! their lengths, and nothing looks for repeats among them.

mod derivation;
mod pairs;
mod points;

pub use derivation::Derivation;
pub use pairs::products;
pub use points::{PointItem, PointsSetup, points};
