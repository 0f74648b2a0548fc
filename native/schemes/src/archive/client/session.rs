//! What every operation has: its host, its key, and the way to call the service.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    Request, Step,
    memory::Memory,
    messages::{Compared, Description, base64},
    operation::{Host, Outcome},
};
use crate::{
    archive::{Error, Key, Spread, layout::Part, segment::FULL_DOCUMENTS},
    random,
};

/// The most that one request carries. It holds the tenant's other writes up for milliseconds.
const PAYLOAD_BYTES: usize = 2 << 20;
/// Room in a request for its small fields.
const ENVELOPE_BYTES: usize = 1024;

#[derive(Deserialize)]
#[serde(default)]
pub struct Settings {
    pub concurrency: usize,
    pub segment_documents: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { concurrency: 1, segment_documents: FULL_DOCUMENTS }
    }
}

impl Settings {
    pub fn check(&self) -> Result<(), Error> {
        if self.concurrency == 0 || !(1..=FULL_DOCUMENTS).contains(&self.segment_documents) {
            let rule =
                format!("concurrency is 1 or more, and segment_documents 1 to {FULL_DOCUMENTS}");
            return Err(Error::bad_request(rule));
        }
        Ok(())
    }
}

pub struct Session {
    pub host: Host,
    pub key: Key,
    pub settings: Settings,
    pub spread: Spread,
    pub memory: Memory,
}

impl Session {
    /// A request that a sender may make too.
    pub fn as_sender(&self, route: &'static str, mut fields: Value) -> Request {
        fields["encoding"] = "base64".into();
        fields["fingerprint"] = base64(self.key.fingerprint());
        Request { route, body: fields.to_string() }
    }

    pub fn as_owner(&self, route: &'static str, mut fields: Value) -> Result<Request, Error> {
        fields["token"] = base64(self.key.token()?.expose());
        Ok(self.as_sender(route, fields))
    }

    pub async fn send_all<R: DeserializeOwned>(&self, all: Vec<Request>) -> Result<Vec<R>, Error> {
        let count = all.len();
        let replies = self.host.take(Step::Send(all)).await;
        assert_eq!(replies.len(), count, "the host answers each request");
        replies
            .iter()
            .map(|reply| serde_json::from_slice(reply).map_err(Error::bad_reply))
            .collect()
    }

    pub async fn send<R: DeserializeOwned>(&self, request: Request) -> Result<R, Error> {
        Ok(self.send_all(vec![request]).await?.remove(0))
    }

    pub async fn call<R: DeserializeOwned>(
        &self,
        route: &'static str,
        fields: Value,
    ) -> Result<R, Error> {
        self.send(self.as_owner(route, fields)?).await
    }

    /// How many bytes fit one request, before they become base64. It asks the route that every
    /// writer's API key may use.
    pub async fn payload_bytes(&self) -> Result<usize, Error> {
        let body = match self.memory.max_body_bytes() {
            Some(known) => known,
            None => {
                let request = self.as_sender("archive_compare", json!({}));
                self.send::<Compared>(request).await?.max_body_bytes
            }
        };
        self.memory.keep_max_body_bytes(body);
        let body = usize::try_from(body).unwrap_or(usize::MAX);
        Ok((body.saturating_sub(ENVELOPE_BYTES) / 3 * 2).clamp(ENVELOPE_BYTES, PAYLOAD_BYTES))
    }

    pub async fn describe(&self) -> Result<Description, Error> {
        let body = json!({"encoding": "base64"}).to_string();
        self.send(Request { route: "archive_get", body }).await
    }

    pub async fn create(&self) -> Outcome {
        self.call::<Description>("archive_create", json!({})).await.map(|_| json!({}))
    }

    pub async fn delete(&self) -> Outcome {
        self.call("archive_delete", json!({})).await
    }
}

/// Parts that wait to fill a request.
pub struct Outbox {
    /// The name under which the service keeps them until they are committed.
    pub upload: [u8; 16],
    most_bytes: usize,
    parts: Vec<Value>,
    bytes: usize,
}

impl Outbox {
    pub fn new(most_bytes: usize) -> Self {
        let mut upload = [0; 16];
        random::fill(&mut upload);
        Self { upload, most_bytes, parts: Vec::new(), bytes: 0 }
    }

    /// Gives the fields of each request that these rows fill. The last rows always stay.
    pub fn push(&mut self, rows: Part) -> impl Iterator<Item = Value> {
        rows.write(self.most_bytes).into_iter().filter_map(|part| {
            let is_full = self.bytes > 0 && self.bytes + part.len() > self.most_bytes;
            let full = is_full.then(|| self.take());
            self.bytes += part.len();
            self.parts.push(base64(part));
            full
        })
    }

    /// The fields of a request with all that waits.
    pub fn take(&mut self) -> Value {
        self.bytes = 0;
        let mut fields = json!({"upload": base64(self.upload)});
        fields["parts"] = std::mem::take(&mut self.parts).into();
        fields
    }
}
