//! A request that has been read and checked as a whole.

use pairingd_batch::{Backend, Work};
use pairingd_encoding::Options;
use prost::bytes::Bytes;

use crate::choices::{BACKENDS, choose};
use crate::error::RequestError;
use crate::limits::Limits;
use crate::reply::{Answers, Envelope};
use crate::schema::Rpc;
use crate::source::{Protocol, Source};

/// A request, ready for the pool.
pub struct Request {
    /// What to compute.
    pub work: Box<dyn Work>,
    /// Where it may run.
    pub backend: Backend,
    /// How long the caller will wait.
    pub timeout_ms: Option<u64>,
    /// How to reply.
    pub envelope: Envelope,
}

/// An encoded message that is within the limits, as a route's reader gets it.
pub struct Input {
    pub rpc: &'static Rpc,
    pub protocol: Protocol,
    pub limits: Limits,
    pub message: Bytes,
}

/// What every computing request chooses.
#[derive(Clone, Copy)]
pub struct CommonFields {
    rpc: &'static Rpc,
    pub source: Source,
    pub backend: Backend,
    timeout_ms: Option<u64>,
}

impl Input {
    /// Decodes the message, and frees its bytes.
    pub fn decode<M: prost::Message + Default>(&mut self) -> Result<M, RequestError> {
        Ok(M::decode(std::mem::take(&mut self.message))?)
    }

    pub fn settings(
        &self,
        encoding: &str,
        backend: &str,
        timeout_ms: Option<u64>,
    ) -> Result<CommonFields, RequestError> {
        let source = Source::new(self.protocol, encoding)?;
        let backend = choose("backend", backend, BACKENDS)?;
        Ok(CommonFields { rpc: self.rpc, source, backend, timeout_ms })
    }
}

impl CommonFields {
    pub fn request(self, work: Box<dyn Work>, options: Options, answers: Answers) -> Request {
        let Self { rpc, source, backend, timeout_ms } = self;
        let envelope = Envelope { schema: rpc.reply, options, source, answers, lists_pairs: false };
        Request { work, backend, timeout_ms, envelope }
    }
}
