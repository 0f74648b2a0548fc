//! Points and results as bytes, text and coordinates, and hints for the usual mistakes.

mod binary_points;
mod codec;
mod error;
mod gt;
mod hints;
mod options;
mod parse;
mod prime_points;
mod raw_point;
mod raw_scalar;
pub mod read;
mod sm9_points;
mod text;

pub use codec::{Decoded, PointCodec, generator};
pub use error::{Code, PointError};
pub use gt::GtCodec;
pub use options::{GtFormat, Options, PointFields, PointFormat};
pub use raw_point::RawPoint;
pub use raw_scalar::RawScalar;
pub use text::Encoding;
