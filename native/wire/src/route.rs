//! The routes that the `.proto` defines, and what can be done with each one's bodies.

use pairingd_encoding::Encoding;

use prost::bytes::Bytes;

use crate::error::RequestError;
use crate::limits::Limits;
use crate::request::{Input, Request};
use crate::schema::RPCS;
use crate::source::Protocol;
use crate::{json, protobuf, routes};

pub use crate::schema::Rpc as Route;

impl Route {
    /// Every route, in the order of the `.proto`.
    pub fn all() -> &'static [Self] {
        RPCS
    }

    /// The route that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        RPCS.iter().find(|route| route.name == name)
    }

    /// Whether [`read`](Self::read) makes work for the pool from its requests.
    pub fn computes(&self) -> bool {
        routes::reader(self.request.name).is_some()
    }

    /// Reads a body, and checks its options and shared points.
    pub fn read(
        &'static self,
        protocol: Protocol,
        body: impl Into<Bytes>,
        limits: Limits,
    ) -> Result<Request, RequestError> {
        let no_reader = || RequestError::bad_request("this route computes nothing");
        let reader = routes::reader(self.request.name).ok_or_else(no_reader)?;
        let body = body.into();
        let message = match protocol {
            Protocol::Json => self.to_message(&{ body }, &[], limits)?.into(),
            Protocol::Protobuf => self.check(&body, limits).map(|()| body)?,
        };
        reader(Input { rpc: self, protocol, limits, message })
    }

    /// Holds a gRPC request to the limits, and its fields to their bounds.
    pub fn check(&self, message: &[u8], limits: Limits) -> Result<(), RequestError> {
        limits.check_bytes(message.len())?;
        protobuf::check(message, self.request, limits)
    }

    /// The gRPC message that a REST request stands for, checked likewise. `parameters` come from
    /// its path and its query. Read the message's `bytes` fields through a [`Source`](crate::Source).
    pub fn to_message(
        &self,
        body: &[u8],
        parameters: &[(&str, &str)],
        limits: Limits,
    ) -> Result<Vec<u8>, RequestError> {
        limits.check_bytes(body.len())?;
        let message = json::to_message(self, body, parameters, limits)?;
        protobuf::check(&message, self.request, limits)?;
        Ok(message)
    }

    /// The JSON that a gRPC reply stands for.
    pub fn to_json(&self, reply: &[u8], encoding: Encoding) -> Result<Vec<u8>, RequestError> {
        let mut text = Vec::with_capacity(2 * reply.len());
        json::write_message(reply, self.reply, encoding, &mut text)?;
        Ok(text)
    }
}
