//! A client's operations, without their input and output.
//!
//! Each is written as an `async` function, whose every `await` is a [`Step`] for the host to take.

mod add;
mod memory;
mod messages;
mod operation;
mod read;
mod rewrite;
mod search;
mod session;
mod transfer;

use serde::Deserialize;

use memory::Memory;
pub use operation::{Operation, Request, Step};
use session::{Session, Settings};

use super::{Error, Key, Spread};

/// One archive as the holder of one key sees it.
pub struct Archive {
    key: Key,
    spread: Spread,
    memory: Memory,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
enum Task {
    Create,
    Delete,
    Add { replace: bool },
    Remove,
    EraseSetAside,
    Search(search::Order),
    Merge { repair: bool },
    Rotate,
    Export,
    Import,
}

#[derive(Deserialize)]
struct Order {
    #[serde(flatten)]
    task: Task,
    #[serde(flatten)]
    settings: Settings,
}

impl Archive {
    /// `spread` takes the pairings that the client computes itself.
    pub fn new(key: Key, spread: Spread) -> Self {
        Self { key, spread, memory: Memory::default() }
    }

    /// Begins an operation. `order` is a JSON object with a `task`, that task's arguments, and
    /// perhaps `concurrency` and `segment_documents`. Only `rotate` has a `new_key`.
    ///
    /// # Errors
    /// If the order is not one.
    pub fn start(&self, order: &str, new_key: Option<Key>) -> Result<Operation, Error> {
        let Order { task, settings } = serde_json::from_str(order)
            .map_err(|error| Error::bad_request(format!("an argument is wrong: {error}")))?;
        settings.check()?;
        let (key, spread, memory) = (self.key.clone(), self.spread, self.memory.clone());
        Ok(Operation::new(move |host| async move {
            let session = &Session { host, key, settings, spread, memory };
            match task {
                Task::Create => session.create().await,
                Task::Delete => session.delete().await,
                Task::Add { replace } => add::add(session, replace).await,
                Task::Remove => add::remove(session).await,
                Task::EraseSetAside => add::erase_set_aside(session).await,
                Task::Search(order) => search::search(session, order).await,
                Task::Merge { repair: false } => rewrite::merge(session).await,
                Task::Merge { repair: true } => rewrite::repair(session).await,
                Task::Rotate => {
                    let new_key =
                        new_key.ok_or_else(|| Error::bad_request("no new key is given"))?;
                    rewrite::rotate(session, &new_key).await
                }
                Task::Export => transfer::export(session).await,
                Task::Import => transfer::import(session).await,
            }
        }))
    }
}
