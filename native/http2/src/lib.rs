//! The server's side of an HTTP/2 connection, with no socket, thread or timer of its own.
//!
//! The caller feeds it the bytes that arrive, and writes out the bytes that it gives back. Unlike a
//! whole gRPC server, it shows how far each stream has got, takes no more of a stream than the
//! caller has made room for, and can end one stream without harming the others.

mod authority;
mod connection;
mod frames;
mod pipe;
mod stream;

pub use bytes::Bytes;
pub use connection::Connection;
pub use stream::{Event, Fields, StreamId};
