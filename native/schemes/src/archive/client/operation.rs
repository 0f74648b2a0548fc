//! An operation as its host sees it: a coroutine that asks for one step at a time.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard},
    task::{Context, Poll, Waker},
};

use serde_json::Value;

use crate::archive::Error;

/// A request to the operation's archive.
#[derive(Debug)]
pub struct Request {
    /// The route's name in the `.proto`.
    pub route: &'static str,
    /// Its fields in JSON, but for the archive's name. It is safe to send more than once.
    pub body: String,
}

/// What an operation needs next.
#[derive(Debug)]
pub enum Step {
    /// Send these side by side, and resume with each reply's JSON. If one fails, so does the whole.
    Send(Vec<Request>),
    /// Resume with some more lines of the input, or with none at its end.
    Read,
    /// Write this to the output, and resume with nothing.
    Write(Vec<u8>),
    /// The result, in JSON.
    Done(String),
}

pub type Outcome = Result<Value, Error>;

#[derive(Default)]
struct Mailbox {
    step: Option<Step>,
    answer: Option<Vec<Vec<u8>>>,
    now: u64,
}

/// The operation's side of the coroutine.
#[derive(Clone, Default)]
pub struct Host(Arc<Mutex<Mailbox>>);

impl Host {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().expect("nothing panics while it is locked")
    }

    pub async fn take(&self, step: Step) -> Vec<Vec<u8>> {
        *self.mailbox() = Mailbox { step: Some(step), answer: None, now: 0 };
        poll_fn(|_| self.mailbox().answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    /// Unix seconds, as of the last step.
    pub fn now(&self) -> u64 {
        self.mailbox().now
    }
}

/// An operation in progress. It may be dropped at any step, and begun again.
pub struct Operation {
    host: Host,
    future: Option<Pin<Box<dyn Future<Output = Outcome> + Send>>>,
}

impl Operation {
    pub(super) fn new<F: Future<Output = Outcome> + Send + 'static>(
        run: impl FnOnce(Host) -> F,
    ) -> Self {
        let host = Host::default();
        Self { future: Some(Box::pin(run(host.clone()))), host }
    }

    /// Runs on to the next step. `answer` is what the last one asked for, and at first nothing.
    /// `now` is in Unix seconds.
    ///
    /// # Errors
    /// If the operation fails, or has ended.
    pub fn resume(&mut self, answer: Vec<Vec<u8>>, now: u64) -> Result<Step, Error> {
        let mut future = self.future.take().ok_or_else(|| Error::bad_request("it has ended"))?;
        *self.host.mailbox() = Mailbox { step: None, answer: Some(answer), now };
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Ok(Step::Done(outcome?.to_string())),
            Poll::Pending => {
                self.future = Some(future);
                Ok(self.host.mailbox().step.take().expect("it waits only for its host"))
            }
        }
    }
}
