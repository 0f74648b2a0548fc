//! Two buffers that stand in for a socket. They wake nobody: the connection is polled at each step.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// Writing waits past this, and h2 then stops reading whatever would need an answer.
const OUTPUT_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Buffers {
    pub input: VecDeque<Bytes>,
    pub output: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Pipe(pub Arc<Mutex<Buffers>>);

impl AsyncRead for Pipe {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let input = &mut self.0.lock().input;
        let Some(first) = input.front_mut() else { return Poll::Pending };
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
