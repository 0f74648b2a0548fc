//! From a request's items to their outcomes. [`Work`] is what the pool sees of any request.

mod indexes;
pub mod inputs;
mod local;
mod pairs;
pub mod senders;
pub mod verify;
mod work;

pub use indexes::{PointCheck, StoredEntries};
pub use inputs::{RawBytes, SetupError};
pub use local::{elements, group, samples};
pub use pairs::{
    context::{Context, Part, compute_together},
    products::{Goal, Products},
    tags::{Search, TagHash, tag_matches},
};
pub use work::{
    Backend, Class, Device, ItemResult, Work,
    error::ItemError,
    item::{Answer, Outcome, Pair, Piece, Want},
    lowered::{Abilities, Lowered, Product, Reading, TagRequest, compute_products},
};
