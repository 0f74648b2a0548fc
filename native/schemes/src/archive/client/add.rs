//! Adding and removing documents. Each line of the input is a document, or an id, in JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Step,
    messages::{Added, Compared, Removed, base64},
    operation::Outcome,
    session::{Outbox, Session},
};
use crate::archive::{
    Error, Record,
    document::id_of,
    layout::{Digest, Handle},
    segment::Builder,
};

/// For fewer documents than this, sealing them costs less than asking whether they are there.
const WORTH_ASKING: usize = 4;
/// The most documents that one request names.
const MOST_NAMED: usize = 4096;

/// What the archive holds under a document's id.
#[derive(Clone, Copy, PartialEq)]
enum Stored {
    Nothing,
    Same,
    Another,
}

#[derive(Serialize)]
struct Rejection {
    /// Its place in the input.
    index: u64,
    code: &'static str,
    message: String,
}

struct Adder<'a> {
    session: &'a Session,
    replace: bool,
    builder: Builder,
    added: u64,
    unchanged: u64,
    rejected: Vec<Rejection>,
}

pub async fn add(session: &Session, replace: bool) -> Outcome {
    if replace {
        session.key.token()?;
    }
    let (builder, rejected) = (Builder::default(), Vec::new());
    let mut adder = Adder { session, replace, builder, added: 0, unchanged: 0, rejected };
    let mut indices = 0..;
    loop {
        let lines = session.host.take(Step::Read).await;
        if lines.is_empty() {
            break;
        }
        let mut records = Vec::with_capacity(lines.len());
        for (line, index) in lines.into_iter().zip(&mut indices) {
            match Record::from_json(&line) {
                Ok(record) => records.push((index, record)),
                Err(error) => adder.reject(index, error),
            }
        }
        adder.gather(&records).await?;
    }
    adder.store().await?;
    adder.rejected.sort_by_key(|rejection| rejection.index);
    Ok(json!({"added": adder.added, "unchanged": adder.unchanged, "errors": adder.rejected}))
}

impl Adder<'_> {
    fn reject(&mut self, index: u64, Error { code, message }: Error) {
        self.rejected.push(Rejection { index, code, message });
    }

    fn reject_conflict(&mut self, index: u64) {
        let message = "its id holds another document";
        self.reject(index, Error::new("conflict", message));
    }

    async fn gather(&mut self, mut records: &[(u64, Record)]) -> Result<(), Error> {
        let Session { key, settings, .. } = self.session;
        while !records.is_empty() {
            let name = |(_, record): &(_, Record)| {
                (key.handle(&record.id), key.digest(&record.content_hash))
            };
            let names: Vec<_> = records.iter().map(name).collect();
            let stored = if names.len() < WORTH_ASKING {
                vec![Stored::Nothing; names.len()]
            } else {
                compare(self.session, &names).await?
            };
            for ((handle, digest), stored) in names.into_iter().zip(stored) {
                let (index, record) = records.split_off_first().expect("one for each name");
                let gathered = self.builder.get(&handle).map(|entry| entry.digest == digest);
                match (gathered, stored) {
                    (Some(true), _) | (None, Stored::Same) => self.unchanged += 1,
                    (Some(false), _) | (None, Stored::Another) if !self.replace => {
                        self.reject_conflict(*index);
                    }
                    _ => {
                        self.added += u64::from(gathered.is_some());
                        self.builder.insert(key, index + 1, record);
                    }
                }
                if self.builder.is_full(settings.segment_documents) {
                    // Storing it outdates what is known of the remaining documents.
                    self.store().await?;
                    break;
                }
            }
        }
        Ok(())
    }

    async fn store(&mut self) -> Result<(), Error> {
        let (session, builder) = (self.session, std::mem::take(&mut self.builder));
        if builder.is_empty() {
            return Ok(());
        }
        let mut outbox = Outbox::new(session.payload_bytes().await?);
        let mut segment = builder.seal(&session.key, 0, session.host.now(), session.spread)?;
        let names: Vec<_> = segment.records.iter().map(|each| (each.handle, each.digest)).collect();
        let renumbered = segment.records.iter_mut().zip(1..);
        let indices: Vec<_> = renumbered
            .map(|(each, number)| std::mem::replace(&mut each.position, number) - 1)
            .collect();

        for fields in outbox.push(segment) {
            session.send::<Added>(session.as_sender("archive_add", fields)).await?;
        }
        let mut fields = outbox.take();
        fields["commit"] = true.into();
        let request = if self.replace {
            fields["replace"] = true.into();
            session.as_owner("archive_add", fields)?
        } else {
            session.as_sender("archive_add", fields)
        };
        let Added { added, unchanged } = session.send(request).await?;

        let mut kept = names.len() as u64;
        if added.saturating_add(unchanged) < kept {
            for (index, stored) in indices.into_iter().zip(compare(session, &names).await?) {
                if stored != Stored::Same {
                    self.reject_conflict(index);
                    kept -= 1;
                }
            }
        }
        self.added += added.min(kept);
        self.unchanged += kept - added.min(kept);
        Ok(())
    }
}

async fn names_at_once(session: &Session) -> Result<usize, Error> {
    Ok(MOST_NAMED.min(session.payload_bytes().await? / size_of::<(Handle, Digest)>()))
}

async fn compare(session: &Session, names: &[(Handle, Digest)]) -> Result<Vec<Stored>, Error> {
    let mut all = Vec::with_capacity(names.len());
    for names in names.chunks(names_at_once(session).await?) {
        let joined: Vec<_> = names.iter().flat_map(|&(handle, digest)| [handle, digest]).collect();
        let fields = json!({"documents": base64(joined.as_flattened())});
        let Compared { states, .. } =
            session.send(session.as_sender("archive_compare", fields)).await?;
        let state = |&byte| [Stored::Nothing, Stored::Same, Stored::Another].get(usize::from(byte));
        let states = states.0.iter().map(state).collect::<Option<Vec<&Stored>>>();
        let states = states.filter(|states| states.len() == names.len());
        all.extend(states.ok_or_else(|| Error::bad_reply("it lacks a state for each document"))?);
    }
    Ok(all)
}

pub async fn remove(session: &Session) -> Outcome {
    session.key.token()?;
    let handle = |line: &Vec<u8>| {
        let id = id_of(&serde_json::from_slice(line).unwrap_or(Value::Null));
        Ok(session.key.handle(&id.map_err(Error::bad_request)?))
    };
    let mut removed = 0_u64;
    loop {
        let lines = session.host.take(Step::Read).await;
        if lines.is_empty() {
            return Ok(json!({"removed": removed}));
        }
        let handles = lines.iter().map(handle).collect::<Result<Vec<_>, Error>>()?;
        for handles in handles.chunks(names_at_once(session).await?) {
            let fields = json!({"handles": base64(handles.as_flattened())});
            let reply: Removed = session.call("archive_remove", fields).await?;
            removed = removed.saturating_add(reply.removed);
        }
    }
}

/// Sets aside the records that still have these handles and positions, and counts them.
pub async fn set_aside(session: &Session, records: &[(Handle, u64)]) -> Result<u64, Error> {
    let mut count = 0_u64;
    for records in records.chunks(names_at_once(session).await?) {
        let bytes =
            |(handle, position): &(Handle, u64)| [&handle[..], &position.to_be_bytes()].concat();
        let fields =
            json!({"set_aside": base64(records.iter().flat_map(bytes).collect::<Vec<_>>())});
        let reply: Removed = session.call("archive_remove", fields).await?;
        count = count.saturating_add(reply.removed);
    }
    Ok(count)
}

pub async fn erase_set_aside(session: &Session) -> Outcome {
    let reply: Removed = session.call("archive_remove", json!({"erase_set_aside": true})).await?;
    Ok(json!({"removed": reply.removed}))
}
