//! One request and its response.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use bytes::{Buf, Bytes};
use h2::server::SendResponse;
use h2::{Reason, RecvStream, SendStream};
use http::{HeaderMap, HeaderName, HeaderValue, Response};
use parking_lot::Mutex;

use crate::pipe::Pipe;

static ZEROS: [u8; 16 << 10] = [0; _];

/// As on the wire.
pub type StreamId = u32;
/// Headers or trailers. One that HTTP does not allow is left out.
pub type Fields = Vec<(String, String)>;

/// What happened to a stream.
#[derive(Debug)]
pub enum Event {
    /// A request began, with this path and these headers, which include `:method`.
    Opened(String, Fields),
    /// More of its body arrived.
    Data(Vec<Bytes>),
    /// Its body ended.
    Ended,
    /// All of the response's body so far is in the connection's output.
    Drained,
    /// The peer gave it up.
    Reset,
}

/// The streams that have something to report.
pub type ReadyList = Arc<Mutex<Vec<StreamId>>>;

/// What a stream shares with h2: as its waker, and inside the segments that it sends.
struct Signal {
    id: StreamId,
    ready: ReadyList,
    sent: AtomicU64,
    pipe: Pipe,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.ready.lock().push(self.id);
    }
}

/// Part of a response's body, which counts its bytes as h2 writes them. h2 sees only zeros.
pub struct Segment {
    bytes: Bytes,
    signal: Arc<Signal>,
}

impl Buf for Segment {
    fn remaining(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&self) -> &[u8] {
        &ZEROS[..self.bytes.len().min(ZEROS.len())]
    }

    fn advance(&mut self, count: usize) {
        if count > 0 {
            self.signal.pipe.0.lock().replies.0.push_back(self.bytes.split_to(count));
        }
        self.signal.sent.fetch_add(count as u64, Ordering::Relaxed);
        if self.bytes.is_empty() {
            self.signal.clone().wake();
        }
    }
}

pub struct Stream {
    signal: Arc<Signal>,
    request: RecvStream,
    ended: bool,
    respond: SendResponse<Segment>,
    response: Option<SendStream<Segment>>,
    queued: u64,
    reported: u64,
}

// h2 fails to send only on a stream that is reset, which `poll` reports.
impl Stream {
    pub fn new(
        request: RecvStream,
        respond: SendResponse<Segment>,
        ready: ReadyList,
        pipe: Pipe,
    ) -> Self {
        let id = respond.stream_id().as_u32();
        let signal = Arc::new(Signal { id, ready, sent: AtomicU64::new(0), pipe });
        signal.clone().wake();
        Self { signal, request, ended: false, respond, response: None, queued: 0, reported: 0 }
    }

    pub fn poll(&mut self, mut report: impl FnMut(Event)) {
        let waker = Waker::from(self.signal.clone());
        let context = &mut Context::from_waker(&waker);
        if self.reported < self.queued && self.sent() == self.queued {
            self.reported = self.queued;
            report(Event::Drained);
        }
        let reset = match &mut self.response {
            Some(response) => response.poll_reset(context),
            None => self.respond.poll_reset(context),
        };
        if reset.is_ready() {
            return report(Event::Reset);
        }
        let (mut data, mut last) = (Vec::new(), None);
        while !self.ended
            && let Poll::Ready(next) = self.request.poll_data(context)
        {
            match next {
                Some(Ok(zeros)) => {
                    let Signal { id, pipe, .. } = &*self.signal;
                    pipe.0.lock().take_body(*id, zeros.len(), |bytes| data.push(bytes));
                }
                Some(Err(_)) => (self.ended, last) = (true, Some(Event::Reset)),
                None => (self.ended, last) = (true, Some(Event::Ended)),
            }
        }
        if !data.is_empty() {
            report(Event::Data(data));
        }
        last.into_iter().for_each(report);
    }

    pub fn sent(&self) -> u64 {
        self.signal.sent.load(Ordering::Relaxed)
    }

    pub fn release(&mut self, bytes: usize) {
        let _ = self.request.flow_control().release_capacity(bytes);
    }

    pub fn send_headers(&mut self, fields: Fields, end: bool) {
        if let Some(response) = &mut self.response {
            let _ = response.send_trailers(header_map(fields));
        } else {
            let mut head = Response::new(());
            let status = fields.iter().find(|(name, _)| name == ":status");
            *head.status_mut() = status.and_then(|(_, code)| code.parse().ok()).unwrap_or_default();
            *head.headers_mut() = header_map(fields);
            self.response = self.respond.send_response(head, end).ok();
        }
    }

    pub fn send_data(&mut self, bytes: Bytes) {
        if let Some(response) = &mut self.response {
            self.queued += bytes.len() as u64;
            let _ = response.send_data(Segment { bytes, signal: self.signal.clone() }, false);
        }
    }

    pub fn reset(&mut self, reason: Reason) {
        self.respond.send_reset(reason);
    }
}

fn header_map(fields: Fields) -> HeaderMap {
    let parse = |(name, value): (String, String)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
    };
    fields.into_iter().filter_map(parse).collect()
}
