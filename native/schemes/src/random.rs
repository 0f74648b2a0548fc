//! Randomness from the operating system, or from the browser.

/// Fills the bytes.
///
/// # Panics
/// If the system has no randomness, without which nothing here is safe.
pub fn fill(bytes: &mut [u8]) {
    getrandom::fill(bytes).expect("the system gives no randomness");
}
