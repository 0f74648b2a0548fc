//! JSON bodies, read into and written from the gRPC messages.

pub mod groth16;
mod leaves;
mod read;
mod upload;
mod value;
mod write;

pub use leaves::{SCALAR_TOO_LONG, bytes, point_in_field, scalar_in_field};
pub use read::to_message;
pub use upload::Upload;
pub use write::write_message;
