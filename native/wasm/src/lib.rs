//! The schemes, as the JavaScript package sees them. It holds no logic of its own.

mod archive;
mod failure;
mod ibe;
mod one_time_key;
