//! The curves. Each is a file of constants, and one line of `list`.

pub mod binary_curve;
pub mod constants;
pub mod family;
pub mod list;
pub mod prime;
pub mod prime_curve;
pub mod supersingular;
#[cfg(test)]
mod tests;
mod types;
