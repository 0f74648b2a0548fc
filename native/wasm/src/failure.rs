//! Refusals, as JavaScript errors.

/// An error whose `name` is the code. `src/wasm.js` turns it into a `PairingdError`.
pub fn refused(code: &str, message: &str) -> js_sys::Error {
    let error = js_sys::Error::new(message);
    error.set_name(&format!("pairingd:{code}"));
    error
}
