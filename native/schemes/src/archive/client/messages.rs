//! The replies of the archive routes, as far as the client reads them. The `.proto` defines them.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// Bytes as a request's JSON has them.
pub fn base64(bytes: impl AsRef<[u8]>) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}

/// Bytes as a reply's JSON has them.
pub struct Bytes(pub Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
pub struct Description {
    pub fingerprint: Bytes,
    pub documents: u64,
    pub segments: u64,
    pub set_aside: u64,
    pub position: u64,
    pub replaced_position: u64,
    pub incarnation: u64,
    pub rewrites: u64,
}

#[derive(Deserialize)]
pub struct Compared {
    pub states: Bytes,
    pub max_body_bytes: u64,
}

#[derive(Deserialize)]
pub struct Added {
    pub added: u64,
    pub unchanged: u64,
}

#[derive(Deserialize)]
pub struct Removed {
    pub removed: u64,
}

#[derive(Deserialize)]
pub struct Searched {
    pub archive: Description,
    pub epochs: Vec<u32>,
    pub needs_trapdoors: bool,
    pub records: Bytes,
    pub until: u64,
    pub splits: Vec<u64>,
    pub pairings: u64,
    pub devices: Vec<String>,
}

#[derive(Deserialize)]
pub struct Segment {
    pub after: u64,
    pub until: u64,
    pub records: u64,
    pub documents: u64,
    pub bytes: u64,
}

#[derive(Deserialize)]
pub struct Segments {
    pub archive: Description,
    pub segments: Vec<Segment>,
}

#[derive(Deserialize)]
pub struct Rewritten {
    pub archive: Description,
    pub committed: bool,
}

#[derive(Deserialize)]
pub struct Exported {
    pub archive: Description,
    pub parts: Vec<Bytes>,
    pub after: u64,
    pub row: u32,
}
