//! Hashing to BLS12-381 by RFC 9380's two `XMD:SHA-256_SSWU_RO_` suites, many messages at once.
//!
//! SHA-256 runs on one message at a time, and all the rest in a kernel's lanes. Messages that are
//! too few for those go to blst. Nothing branches or indexes on a message beyond its length.

mod expand;
mod isogeny;
mod lone;
mod sswu;
mod suites;
#[cfg(test)]
mod tests;

pub use expand::Dst;
pub use suites::HashToCurve;
