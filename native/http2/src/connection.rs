//! The connection, and its streams by their ids.

use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use h2::Reason;
use h2::server::{self, Builder, Handshake};

use crate::pipe::Pipe;
use crate::stream::{Event, Fields, ReadyList, Segment, Stream, StreamId};

/// What a peer may send on a stream ahead of the caller's `release`.
const STREAM_WINDOW: u32 = 1 << 20;
const MAX_STREAMS: u32 = 1024;
/// Room for every stream's window, so that a stream which waits never holds up another.
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
const _: () = assert!(MAX_STREAMS * STREAM_WINDOW <= CONNECTION_WINDOW);
const MAX_HEADER_BYTES: u32 = 16 << 10;

enum State {
    Greeting(Box<Handshake<Pipe, Segment>>),
    Open(Box<server::Connection<Pipe, Segment>>),
    Closed,
}

/// Methods that name a stream do nothing if it is gone. All take effect at the next `poll`.
pub struct Connection {
    pipe: Pipe,
    state: State,
    streams: HashMap<StreamId, Stream>,
    ready: ReadyList,
}

impl Default for Connection {
    fn default() -> Self {
        let pipe = Pipe::default();
        let handshake = Builder::new()
            .initial_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_concurrent_streams(MAX_STREAMS)
            .max_header_list_size(MAX_HEADER_BYTES)
            // A proxy's connection sees many callers give up, or get refused in mid-upload. By
            // default h2 would take that for an attack, and close it on all the others.
            .max_pending_accept_reset_streams(MAX_STREAMS as usize)
            .max_concurrent_reset_streams(MAX_STREAMS as usize)
            .max_local_error_reset_streams(None)
            .handshake(pipe.clone());
        let state = State::Greeting(Box::new(handshake));
        Self { pipe, state, streams: HashMap::new(), ready: ReadyList::default() }
    }
}

impl Connection {
    /// Adds bytes from the peer.
    pub fn receive(&mut self, bytes: Bytes) {
        if !bytes.is_empty() && !self.is_closed() {
            self.pipe.0.lock().receive(&bytes);
        }
    }

    /// Does all that can be done until more is received, or the output is taken.
    pub fn poll(&mut self) -> Vec<(StreamId, Event)> {
        let context = &mut Context::from_waker(Waker::noop());
        let mut events = Vec::new();
        if let State::Greeting(handshake) = &mut self.state
            && let Poll::Ready(greeted) = Pin::new(&mut **handshake).poll(context)
        {
            self.state = greeted.map_or(State::Closed, |open| State::Open(Box::new(open)));
        }
        while let State::Open(open) = &mut self.state
            && let Poll::Ready(next) = open.poll_accept(context)
        {
            let Some(Ok((request, respond))) = next else {
                self.state = State::Closed;
                break;
            };
            let (id, (head, body)) = (respond.stream_id().as_u32(), request.into_parts());
            let headers = head.headers.iter().filter_map(|(name, value)| {
                Some((name.as_str().to_owned(), value.to_str().ok()?.to_owned()))
            });
            let headers = headers.chain([(":method".into(), head.method.to_string())]);
            events.push((id, Event::Opened(head.uri.path().to_owned(), headers.collect())));
            self.streams
                .insert(id, Stream::new(body, respond, self.ready.clone(), self.pipe.clone()));
        }
        let mut ready = std::mem::take(&mut *self.ready.lock());
        ready.sort_unstable();
        ready.dedup();
        for id in ready {
            self.with(id, |stream| stream.poll(|event| events.push((id, event))));
        }
        self.pipe.0.lock().keep_bodies(|id| self.streams.contains_key(id));
        events
    }

    /// The bytes to write to the peer. More may follow at the next `poll`.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.pipe.0.lock().take_output()
    }

    /// Whether received bytes wait for the output to be taken. Stop reading while they do.
    pub fn has_input(&self) -> bool {
        !self.pipe.0.lock().input.is_empty()
    }

    /// Whether the peer broke the protocol, or the last stream ended after a GOAWAY.
    pub fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed)
    }

    /// Asks the peer to open its next streams on another connection. Those under way go on.
    pub fn go_away(&mut self) {
        match &mut self.state {
            State::Open(open) => open.graceful_shutdown(),
            _ => self.state = State::Closed,
        }
    }

    /// Lets the peer send this many more bytes on a stream.
    pub fn release(&mut self, id: StreamId, bytes: usize) {
        self.with(id, |stream| stream.release(bytes));
    }

    /// Sends these headers, with `:status` 200 by default, or, the second time, the trailers.
    pub fn send_headers(&mut self, id: StreamId, fields: Fields, end: bool) {
        self.with(id, |stream| stream.send_headers(fields, end));
    }

    /// Queues part of the response's body, which goes out as the peer's window allows.
    pub fn send_data(&mut self, id: StreamId, bytes: Bytes) {
        self.with(id, |stream| stream.send_data(bytes));
    }

    /// How much of the response's body has gone into the output.
    pub fn sent(&self, id: StreamId) -> u64 {
        self.streams.get(&id).map_or(0, Stream::sent)
    }

    /// Drops what a stream has queued. A gRPC client that is told `CANCEL` sees that its deadline
    /// has passed. It reports the other reason as `UNAVAILABLE`.
    pub fn reset(&mut self, id: StreamId, is_late: bool) {
        let reason = if is_late { Reason::CANCEL } else { Reason::REFUSED_STREAM };
        self.with(id, |stream| stream.reset(reason));
    }

    /// Lets go of a stream. A finished response is still sent, and an unfinished one is cancelled.
    pub fn forget(&mut self, id: StreamId) {
        self.streams.remove(&id);
    }

    fn with(&mut self, id: StreamId, act: impl FnOnce(&mut Stream)) {
        if let Some(stream) = self.streams.get_mut(&id) {
            act(stream);
        }
    }
}
