//! Why a whole request fails.

use pairingd_batch::SetupError;
use pairingd_encoding::Code;

/// The kinds of failure that reading a request finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    /// The body is not JSON.
    BadJson,
    /// An unknown field or value.
    BadRequest,
    /// A bad shared point.
    Item(Code),
    /// Past a limit.
    TooLarge,
}

impl ErrorCode {
    /// Its name in the API.
    pub fn name(self) -> &'static str {
        match self {
            ErrorCode::BadJson => "bad_json",
            ErrorCode::BadRequest => "bad_request",
            ErrorCode::Item(code) => code.name(),
            ErrorCode::TooLarge => "too_large",
        }
    }
}

/// A failure of a whole request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError {
    /// Its kind.
    pub code: ErrorCode,
    /// Its cause, for a person.
    pub message: String,
}

impl RequestError {
    /// A failure of any kind.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A field or a value is at fault.
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::BadRequest, message)
    }
}

impl From<SetupError> for RequestError {
    fn from(SetupError { code, message }: SetupError) -> Self {
        Self::new(code.map_or(ErrorCode::BadRequest, ErrorCode::Item), message)
    }
}

impl From<prost::DecodeError> for RequestError {
    fn from(_: prost::DecodeError) -> Self {
        Self::bad_request("the message is not valid Protocol Buffers")
    }
}

/// A name or an option from a request, in quotes, unless it could be a misplaced point.
pub(crate) fn quoted(text: &str) -> String {
    let plain = text.len() <= 20 && text.chars().all(|c| c.is_ascii_graphic() || c == ' ');
    if plain { format!("\"{text}\"") } else { "(not shown)".into() }
}
