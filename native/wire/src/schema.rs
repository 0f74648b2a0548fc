//! What `openapi/pairingd.proto` says, as tables that `build.rs` fills in.

/// A gRPC method, and its twin in REST.
pub struct Rpc {
    /// Its label in metrics and logs.
    pub name: &'static str,
    /// The HTTP method, if REST has it.
    pub method: Option<&'static str>,
    /// The HTTP path, with fields in braces.
    pub path: Option<&'static str>,
    /// The gRPC service's full name.
    pub service: &'static str,
    /// The gRPC method's name.
    pub rpc: &'static str,
    /// Whether it takes a stream of requests.
    pub streaming: bool,
    /// What it does.
    pub comment: &'static str,
    pub(crate) request: &'static Message,
    pub(crate) reply: &'static Message,
    pub(crate) weight: Weight,
}

/// The pairs that one of a verifier's items counts as.
pub struct Weight {
    pub fixed: usize,
    per: usize,
}

impl Weight {
    /// For an item whose longest list has so many elements.
    pub fn with_list(&self, elements: usize) -> usize {
        self.fixed + elements.max(1) / self.per
    }
}

impl Rpc {
    /// Where a REST request gives one of its fields: `path`, `query` or `body`.
    pub(crate) fn place(&self, field: &Field) -> Place {
        let mut segments = self.path.unwrap_or_default().split(['{', '}']).skip(1).step_by(2);
        match segments.any(|name| name == field.name) {
            true => Place::Path,
            false if self.has_body() => Place::Body,
            false => Place::Query,
        }
    }

    pub(crate) fn has_body(&self) -> bool {
        !matches!(self.method, Some("GET" | "DELETE"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Path,
    Query,
    Body,
}

pub struct Message {
    pub name: &'static str,
    pub comment: &'static str,
    pub fields: &'static [Field],
}

impl Message {
    pub fn has_lists(&self) -> bool {
        self.fields.iter().any(|field| field.repeated)
    }
}

/// The `.proto` describes the options.
pub struct Field {
    pub name: &'static str,
    pub number: u32,
    pub comment: &'static str,
    pub kind: Kind,
    pub repeated: bool,
    /// Whether a message tells an empty value from an absent one.
    pub optional: bool,
    pub mandatory: bool,
    pub counted: bool,
    pub omit_empty: bool,
    pub minimum: u64,
    pub maximum: Option<u64>,
}

impl Field {
    /// Generated clients write `null` for an option that is not set. But a point, a message or a
    /// scalar that is `null` is more likely a caller's bug, and is an error.
    pub fn null_is_absent(&self) -> bool {
        let is_data = matches!(self.kind, Kind::Bytes | Kind::Point | Kind::Scalar);
        !(self.repeated || is_data && self.optional)
    }

    /// A list of points that is left out may inherit a shared one, and an empty list must not. So
    /// JSON's `[]` becomes one element with no text, which no JSON value can be.
    pub fn marks_empty_list(&self) -> bool {
        matches!(self.kind, Kind::Point) && !self.mandatory
    }
}

/// A field's form or, if that is plain, its type.
#[derive(Clone, Copy)]
pub enum Kind {
    Message(&'static Message),
    Flag,
    Count,
    Text,
    Bytes,
    Choice,
    Point,
    Scalar,
    SnarkjsKey,
    SnarkjsProof,
    SnarkjsPublic,
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
