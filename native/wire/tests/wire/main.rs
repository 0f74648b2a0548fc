//! Requests and replies, from bytes to bytes, with this thread in the pool's place.

mod fixtures;
mod limits;
mod properties;
mod replies;
mod shapes;
