//! Exports: an archive's segments as JSON Lines, still encrypted, between a header and a digest.

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    Step,
    messages::{Bytes, Exported, base64},
    operation::Outcome,
    rewrite::Upload,
    session::Session,
};
use crate::{
    Tag,
    archive::{Error, layout::Part},
    random,
};

const EXPORT: Tag = Tag("pairingd/archive/v1/export");
const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Header {
    pairingd_archive: u64,
    id: Bytes,
    fingerprint: Bytes,
    position: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Part(Bytes),
    End { documents: u64, sha256: Bytes },
}

/// What the last line says of those before it.
struct Tally {
    hash: Sha256,
    documents: u64,
}

impl Tally {
    fn new(id: &[u8], fingerprint: &[u8], position: u64) -> Self {
        let header = EXPORT.join(&[id, fingerprint, &position.to_be_bytes()]);
        Self { hash: Sha256::new_with_prefix(header), documents: 0 }
    }

    fn count(&mut self, bytes: &[u8]) -> Option<Part> {
        let part = Part::read(bytes).ok()?;
        self.hash.update((bytes.len() as u64).to_be_bytes());
        self.hash.update(bytes);
        self.documents += part.records.iter().filter(|each| !each.sealed.is_empty()).count() as u64;
        Some(part)
    }
}

async fn write(session: &Session, lines: impl Iterator<Item = Value>) {
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    session.host.take(Step::Write(text.into_bytes())).await;
}

pub async fn export(session: &Session) -> Outcome {
    let mut page: Exported = session.call("archive_export", json!({})).await?;
    let (mut id, fingerprint) = ([0; 16], session.key.fingerprint());
    random::fill(&mut id);
    let (position, set_aside) = (page.archive.position, page.archive.set_aside);
    let version = (page.archive.incarnation, page.archive.rewrites);
    let header = json!({
        "pairingd_archive": VERSION,
        "id": base64(id),
        "fingerprint": base64(fingerprint),
        "position": position,
    });
    write(session, [header].into_iter()).await;
    let mut tally = Tally::new(&id, &fingerprint, position);
    loop {
        for part in &page.parts {
            tally.count(&part.0).ok_or_else(|| Error::bad_reply("a part is malformed"))?;
        }
        write(session, page.parts.iter().map(|part| json!({"part": base64(&part.0)}))).await;
        if page.after >= position {
            break;
        }
        let (after, row) = (page.after, page.row);
        page = session
            .call("archive_export", json!({"after": after, "row": row, "until": position}))
            .await?;
        let now = &page.archive;
        if (now.incarnation, now.rewrites) != version || now.replaced_position > position {
            let message =
                "the archive was merged, or a document replaced, meanwhile; export it again";
            return Err(Error::new("conflict", message));
        }
        if (page.after, page.row) <= (after, row) {
            return Err(Error::bad_reply("it does not advance"));
        }
    }
    let Tally { hash, documents } = tally;
    let end = json!({"end": {"documents": documents, "sha256": base64(hash.finalize())}});
    write(session, [end].into_iter()).await;
    Ok(json!({"documents": documents, "set_aside": set_aside}))
}

/// The input's lines that are not blank.
struct Lines<'a> {
    session: &'a Session,
    waiting: std::vec::IntoIter<Vec<u8>>,
    number: usize,
}

impl Lines<'_> {
    async fn next(&mut self) -> Option<Vec<u8>> {
        loop {
            for line in self.waiting.by_ref() {
                self.number += 1;
                if !line.trim_ascii().is_empty() {
                    return Some(line);
                }
            }
            self.waiting = self.session.host.take(Step::Read).await.into_iter();
            if self.waiting.len() == 0 {
                return None;
            }
        }
    }
}

fn bad_export(cause: &str) -> Error {
    Error::new("bad_export", format!("{cause}; nothing was imported"))
}

pub async fn import(session: &Session) -> Outcome {
    let mut lines = Lines { session, waiting: Vec::new().into_iter(), number: 0 };
    let first = lines.next().await.unwrap_or_default();
    let first = first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&first);
    let not_one = || bad_export("this is not an export of an archive");
    let header: Header = serde_json::from_slice(first).map_err(|_| not_one())?;
    if header.pairingd_archive != VERSION {
        return Err(bad_export("this export is of a later release, so upgrade pairingd"));
    }
    if header.fingerprint.0 != session.key.fingerprint() {
        return Err(Error::new("wrong_key", "this export was made under another key"));
    }
    let mut tally = Tally::new(&header.id.0, &header.fingerprint.0, header.position);
    let id = header.id.0.try_into().map_err(|_| not_one())?;
    session.create().await?;
    let mut upload = Upload::new(session, json!({"purpose": "import"})).await?;
    // Under the export's own id, the service knows an import that it has committed before.
    upload.outbox.upload = id;
    let (documents, sha256) = loop {
        let line = lines.next().await.ok_or_else(|| bad_export("the export is cut short"))?;
        let damaged = || bad_export(&format!("line {} is damaged or cut short", lines.number));
        match serde_json::from_slice(&line).map_err(|_| damaged())? {
            Line::Part(bytes) => {
                let part = tally.count(&bytes.0).ok_or_else(damaged)?;
                if !session.key.covers(part.header.epoch, session.host.now()) {
                    return Err(bad_export("a segment is from the future, or from before the key"));
                }
                upload.push(part).await?;
            }
            Line::End { documents, sha256 } => break (documents, sha256),
        }
    };
    if documents != tally.documents || sha256.0 != tally.hash.finalize()[..] {
        return Err(bad_export("the export does not match its digest"));
    }
    if lines.next().await.is_some() {
        return Err(bad_export("more follows the export's last line"));
    }
    if !upload.commit(0, header.position, documents).await?.committed {
        return Err(Error::new(
            "conflict",
            "documents were added to the archive during the import",
        ));
    }
    Ok(json!({"documents": documents}))
}
