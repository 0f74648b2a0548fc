//! Merging, repairing and rotating: reading records, and replacing their segments with new ones.
//!
//! Nothing changes until the commit, but that rubbish is set aside.

use serde_json::{Value, json};

use super::{
    add,
    messages::{Description, Rewritten, Searched, Segment, Segments, base64},
    operation::Outcome,
    read::{Opened, PAGE_RECORDS, PAGE_SEGMENTS, Reader},
    session::{Outbox, Session},
};
use crate::archive::{
    Error, Key,
    layout::Part,
    segment::{Builder, FULL_BYTES},
};

/// How often a rewrite begins again because documents were removed under it.
const ATTEMPTS: usize = 5;
/// How often a rotation goes on to documents that arrived under it.
const CATCH_UPS: usize = 100;

/// New segments on their way to the service. Beginning one ends any other of the archive.
pub struct Upload<'a> {
    session: &'a Session,
    pub outbox: Outbox,
    /// Fields that each request has.
    fixed: Value,
    begun: bool,
}

impl<'a> Upload<'a> {
    pub async fn new(session: &'a Session, fixed: Value) -> Result<Self, Error> {
        let outbox = Outbox::new(session.payload_bytes().await?);
        Ok(Self { session, outbox, fixed, begun: false })
    }

    pub async fn push(&mut self, rows: Part) -> Result<(), Error> {
        for fields in self.outbox.push(rows).collect::<Vec<_>>() {
            self.send(fields).await?;
        }
        Ok(())
    }

    /// Puts the new segments in place of those above `after` and up to `until`, if those still
    /// have so many documents.
    pub async fn commit(
        &mut self,
        after: u64,
        until: u64,
        documents: u64,
    ) -> Result<Rewritten, Error> {
        let mut fields = self.outbox.take();
        fields["commit"] = true.into();
        for (name, value) in [("after", after), ("until", until), ("documents", documents)] {
            fields[name] = value.into();
        }
        self.send(fields).await
    }

    async fn send(&mut self, mut fields: Value) -> Result<Rewritten, Error> {
        fields["begin"] = (!std::mem::replace(&mut self.begun, true)).into();
        for (name, value) in self.fixed.as_object().into_iter().flatten() {
            fields[name] = value.clone();
        }
        self.session.call("archive_rewrite", fields).await
    }
}

/// Copies records into new segments.
struct Copier<'a> {
    upload: Upload<'a>,
    reader: Reader<'a>,
    new_key: &'a Key,
    repairing: bool,
    segments: u64,
    documents: u64,
    set_aside: u64,
}

impl<'a> Copier<'a> {
    async fn new(session: &'a Session, new_key: &'a Key, fixed: Value) -> Result<Self, Error> {
        let repairing = fixed["purpose"] == "repair";
        let (upload, reader) =
            (Upload::new(session, fixed).await?, Reader::new(session, repairing));
        Ok(Self { upload, reader, new_key, repairing, segments: 0, documents: 0, set_aside: 0 })
    }

    async fn copy(&mut self, after: u64, mut until: u64) -> Result<(), Error> {
        let (session, mut builder) = (self.upload.session, Builder::default());
        while until > after {
            let fields = json!({
                "after": after,
                "until": until,
                "max_records": PAGE_RECORDS,
                "max_segments": PAGE_SEGMENTS,
                "skip_damage": self.repairing,
            });
            let reply: Searched = session.call("archive_search", fields).await?;
            let mut rubbish = Vec::new();
            for Opened { position, handle, record } in self.reader.open(&reply, after, until)? {
                let Some(record) = record else {
                    rubbish.push((handle, position));
                    continue;
                };
                builder.insert(self.new_key, position, &record);
                self.documents += 1;
                if builder.is_full(session.settings.segment_documents) {
                    self.store(std::mem::take(&mut builder)).await?;
                }
            }
            self.set_aside =
                self.set_aside.saturating_add(add::set_aside(session, &rubbish).await?);
            until = reply.until;
        }
        self.store(builder).await
    }

    async fn store(&mut self, builder: Builder) -> Result<(), Error> {
        if builder.is_empty() {
            return Ok(());
        }
        let Session { host, spread, .. } = self.upload.session;
        self.segments += 1;
        self.upload.push(builder.seal(self.new_key, self.segments, host.now(), *spread)?).await
    }
}

fn result(archive: &Description, documents: u64, set_aside: u64, lost: u64) -> Outcome {
    Ok(
        json!({"documents": documents, "segments": archive.segments, "set_aside": set_aside, "lost": lost}),
    )
}

fn too_busy() -> Error {
    Error::new(
        "conflict",
        "the archive kept changing under this rewrite, and is whole; run it again",
    )
}

/// Neighbouring segments that together fit one.
struct Run {
    sum: Segment,
    segments: usize,
}

/// The runs that a merge would make smaller, and the archive as it was listed.
async fn plan(session: &Session) -> Result<(Vec<Segment>, Description), Error> {
    let (mut runs, mut after) = (Vec::<Run>::new(), 0);
    let fits = |sum: &Segment, next: &Segment| {
        sum.documents.saturating_add(next.documents) <= session.settings.segment_documents as u64
            && sum.bytes.saturating_add(next.bytes) <= FULL_BYTES as u64
            || sum.documents.min(next.documents) == 0
    };
    loop {
        let page: Segments = session.call("archive_segments", json!({"after": after})).await?;
        let before = after;
        for next in page.segments {
            after = next.until;
            match runs.last_mut() {
                Some(Run { sum, segments }) if fits(sum, &next) => {
                    sum.until = next.until;
                    sum.records = sum.records.saturating_add(next.records);
                    sum.documents = sum.documents.saturating_add(next.documents);
                    sum.bytes = sum.bytes.saturating_add(next.bytes);
                    *segments += 1;
                }
                _ => runs.push(Run { sum: next, segments: 1 }),
            }
        }
        if after >= page.archive.position || after <= before {
            runs.retain(|run| run.segments > 1 || run.sum.documents < run.sum.records);
            return Ok((runs.into_iter().map(|run| run.sum).collect(), page.archive));
        }
    }
}

pub async fn merge(session: &Session) -> Outcome {
    let (mut documents, mut set_aside) = (0, 0_u64);
    'attempt: for _ in 0..ATTEMPTS {
        let (runs, mut archive) = plan(session).await?;
        for Segment { after, until, .. } in runs {
            let mut copier =
                Copier::new(session, &session.key, json!({"purpose": "merge"})).await?;
            copier.copy(after, until).await?;
            set_aside = set_aside.saturating_add(copier.set_aside);
            let reply = copier.upload.commit(after, until, copier.documents).await?;
            if !reply.committed {
                continue 'attempt;
            }
            documents += copier.documents;
            archive = reply.archive;
        }
        return result(&archive, documents, set_aside, 0);
    }
    Err(too_busy())
}

/// Writes every list again, and gives up the records that are damaged.
pub async fn repair(session: &Session) -> Outcome {
    let mut set_aside = 0_u64;
    for _ in 0..ATTEMPTS {
        let before = session.describe().await?;
        let mut copier = Copier::new(session, &session.key, json!({"purpose": "repair"})).await?;
        copier.copy(0, before.position).await?;
        set_aside = set_aside.saturating_add(copier.set_aside);
        let expected = before.documents.saturating_sub(copier.set_aside);
        let reply = copier.upload.commit(0, before.position, expected).await?;
        if reply.committed {
            let lost = expected.saturating_sub(copier.documents);
            return result(&reply.archive, copier.documents, set_aside, lost);
        }
    }
    Err(too_busy())
}

pub async fn rotate(session: &Session, new_key: &Key) -> Outcome {
    session.key.token()?;
    let fixed = json!({
        "purpose": "rotate",
        "new_fingerprint": base64(new_key.fingerprint()),
        "new_token": base64(new_key.token()?.expose()),
    });
    let mut archive = session.describe().await?;
    if archive.fingerprint.0 == new_key.fingerprint() {
        return result(&archive, 0, 0, 0);
    }
    let mut set_aside = 0_u64;
    for _ in 0..ATTEMPTS {
        let (mut copier, mut copied) = (Copier::new(session, new_key, fixed.clone()).await?, 0);
        for _ in 0..CATCH_UPS {
            copier.copy(copied, archive.position).await?;
            set_aside = set_aside.saturating_add(std::mem::take(&mut copier.set_aside));
            copied = archive.position;
            let reply = copier.upload.commit(0, copied, copier.documents).await?;
            archive = reply.archive;
            if reply.committed {
                return result(&archive, copier.documents, set_aside, 0);
            }
            if archive.position <= copied {
                break;
            }
        }
    }
    Err(too_busy())
}
