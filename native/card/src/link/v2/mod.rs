//! Version 2 of the interface: frames travel as two streams of lines, through rings.

mod frame;
mod rings;
mod session;
mod streams;

pub use streams::Streams;
