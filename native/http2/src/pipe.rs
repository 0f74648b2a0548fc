//! Two buffers that stand in for a socket. They wake nobody: the connection is polled at each step.
//!
//! h2's own buffers can last as long as the connection, and would keep points. So it sees only zeros
//! in DATA frames, both ways, and the real bytes go round it.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::authority;
use crate::frames::{Frames, Part};

/// Writing waits past this, and h2 then stops reading whatever would need an answer.
const OUTPUT_BYTES: usize = 256 << 10;

const CLIENT_PREFACE_BYTES: usize = 24;

/// What some zeros stand for, in order.
#[derive(Default)]
pub struct Withheld(pub VecDeque<Bytes>);

impl Withheld {
    fn take(&mut self, mut count: usize, mut sink: impl FnMut(Bytes)) {
        while count > 0 {
            let first = self.0.front_mut().expect("h2 passes on only what it was given");
            let part = first.split_to(count.min(first.len()));
            if first.is_empty() {
                self.0.pop_front();
            }
            count -= part.len();
            sink(part);
        }
    }
}

pub struct Buffers {
    pub input: VecDeque<Bytes>,
    received: Frames,
    bodies: HashMap<u32, Withheld>,
    /// Whether h2 has dealt with every whole frame of the input.
    is_starved: bool,
    output: Vec<u8>,
    sent: Frames,
    pub replies: Withheld,
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            input: VecDeque::new(),
            received: Frames::after(CLIENT_PREFACE_BYTES),
            bodies: HashMap::new(),
            is_starved: false,
            output: Vec::new(),
            sent: Frames::after(0),
            replies: Withheld::default(),
        }
    }
}

impl Buffers {
    pub fn receive(&mut self, bytes: &Bytes) {
        let mut shown = bytes.to_vec();
        for (part, range) in self.received.advance(bytes) {
            let place = &mut shown[range.clone()];
            if let Part::Data(stream) = part {
                place.fill(0);
                self.bodies.entry(stream).or_default().0.push_back(bytes.slice(range));
            } else if let Some(list) = authority::find_list(place) {
                place[list].fill(b'x');
            }
        }
        self.input.push_back(shown.into());
        self.is_starved = false;
    }

    /// The next bytes of a stream's body, for which h2 has given so many zeros.
    pub fn take_body(&mut self, stream: u32, count: usize, sink: impl FnMut(Bytes)) {
        self.bodies.entry(stream).or_default().take(count, sink);
    }

    /// Drops what came for streams that are over, or that h2 has refused.
    pub fn keep_bodies(&mut self, is_open: impl Fn(&u32) -> bool) {
        if self.is_starved {
            self.bodies.retain(|stream, body| !body.0.is_empty() && is_open(stream));
        }
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        let mut output = std::mem::take(&mut self.output);
        for (part, Range { mut start, end }) in self.sent.advance(&output) {
            if let Part::Data(_) = part {
                self.replies.take(end - start, |bytes| {
                    output[start..][..bytes.len()].copy_from_slice(&bytes);
                    start += bytes.len();
                });
            }
        }
        output
    }
}

#[derive(Clone, Default)]
pub struct Pipe(pub Arc<Mutex<Buffers>>);

impl AsyncRead for Pipe {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Buffers { input, is_starved, .. } = &mut *self.0.lock();
        let Some(first) = input.front_mut() else {
            *is_starved = true;
            return Poll::Pending;
        };
        let length = first.len().min(buffer.remaining());
        buffer.put_slice(&first[..length]);
        first.advance(length);
        if first.is_empty() {
            input.pop_front();
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Pipe {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let output = &mut self.0.lock().output;
        if output.len() >= OUTPUT_BYTES {
            return Poll::Pending;
        }
        let length = bytes.len().min(OUTPUT_BYTES);
        output.extend_from_slice(&bytes[..length]);
        Poll::Ready(Ok(length))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
