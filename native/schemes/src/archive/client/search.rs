//! A search, from the newest position down. Positions outlast merges, so its pages always join up.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Request,
    messages::{Searched, base64},
    operation::Outcome,
    read::{Opened, PAGE_RECORDS, PAGE_SEGMENTS, Reader},
    session::Session,
};
use crate::{
    archive::{Error, Query, Record, keys::Subject, query::Clause},
    points,
};

/// The first request covers few segments, since they may be enough, or the rest may be spread.
const FIRST_SEGMENTS: u64 = 128;
/// How much more each further request asks for.
const GROWTH: u64 = 4;
/// The most trapdoors that are sent without having been asked for.
const MOST_UNASKED: usize = 1024;
/// How often a search goes back for documents that were replaced while it ran.
const MOST_PASSES: usize = 100;

/// Positions that are yet to be searched, and what the next request for them asks.
#[derive(Clone)]
struct Span {
    after: u64,
    /// `None` until the archive's last position is known.
    until: Option<u64>,
    records: u64,
    segments: u64,
    /// The epochs that the service has asked for.
    epochs: Option<Vec<u32>>,
}

struct Hit {
    position: u64,
    record: Record,
}

struct Search<'a> {
    session: &'a Session,
    reader: Reader<'a>,
    query: Query,
    clauses: Vec<Clause>,
    limit: usize,
    backend: Option<String>,
    /// For each epoch, its trapdoors as a request has them.
    trapdoors: BTreeMap<u32, Vec<Value>>,
    expected_epochs: BTreeSet<u32>,
    met_epochs: BTreeSet<u32>,
    replaced_position: u64,
    rubbish: Vec<u64>,
    pairings: u64,
    devices: BTreeSet<String>,
}

#[derive(Deserialize)]
pub struct Order {
    query: String,
    limit: Option<u64>,
    backend: Option<String>,
}

pub async fn search(session: &Session, order: Order) -> Outcome {
    let Order { query, limit, backend } = order;
    let query = Query::parse(&query)?;
    let mut search = Search {
        session,
        reader: Reader::new(session, false),
        clauses: query.clauses(),
        query,
        limit: limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
        backend,
        trapdoors: BTreeMap::new(),
        expected_epochs: session.memory.epochs().into_iter().collect(),
        met_epochs: BTreeSet::new(),
        replaced_position: 0,
        rubbish: Vec::new(),
        pairings: 0,
        devices: BTreeSet::new(),
    };
    let hits = search.run().await?;
    if !search.clauses.is_empty() {
        session.memory.keep_epochs(search.met_epochs.into_iter().collect());
    }
    let shown = |Hit { position, record }: Hit| {
        json!([record.id, record.date.map(|date| date.to_string()), record.note, position])
    };
    let mut result =
        json!({"rubbish": search.rubbish, "pairings": search.pairings, "devices": search.devices});
    result["hits"] = hits.into_iter().map(shown).collect();
    Ok(result)
}

impl Search<'_> {
    async fn run(&mut self) -> Result<Vec<Hit>, Error> {
        let (mut hits, mut after) = (Vec::<Hit>::new(), 0);
        for _ in 0..MOST_PASSES {
            let (mut newer, top) = self.pass(after).await?;
            if !hits.is_empty() {
                let ids: HashSet<_> = newer.iter().map(|hit| &hit.record.id).collect();
                hits.retain(|hit| !ids.contains(&hit.record.id));
            }
            newer.append(&mut hits);
            hits = newer;
            hits.truncate(self.limit);
            // A document that was replaced meanwhile has left the positions that were searched.
            if self.replaced_position <= top {
                return Ok(hits);
            }
            after = top;
        }
        Err(Error::new("conflict", "documents were replaced faster than the search could follow"))
    }

    /// The hits above `after`, the last first, and the position up to which it has searched.
    async fn pass(&mut self, after: u64) -> Result<(Vec<Hit>, u64), Error> {
        let records = (self.limit as u64).clamp(1, PAGE_RECORDS);
        // The newest come last.
        let mut spans =
            vec![Span { after, until: None, records, segments: FIRST_SEGMENTS, epochs: None }];
        let (mut hits, mut top) = (Vec::<Hit>::new(), after);
        while let Some(next) = spans.last() {
            let settled = |until| hits.iter().filter(|hit| hit.position > until).count();
            if next
                .until
                .is_some_and(|until| hits.len() >= self.limit && settled(until) >= self.limit)
            {
                break;
            }
            let wave =
                spans.split_off(spans.len().saturating_sub(self.session.settings.concurrency));
            let requests = wave.iter().map(|span| self.request(span, span.after == after));
            let requests = requests.collect::<Result<_, _>>()?;
            for (span, reply) in
                wave.into_iter().zip(self.session.send_all::<Searched>(requests).await?)
            {
                let until = span.until.unwrap_or_else(|| reply.archive.position.max(after));
                top = top.max(until);
                spans.extend(self.take(span, until, reply, &mut hits)?);
            }
        }
        hits.sort_unstable_by_key(|hit| Reverse(hit.position));
        Ok((hits, top))
    }

    /// Keeps a reply's hits, and gives what is left of its span.
    fn take(
        &mut self,
        span: Span,
        until: u64,
        reply: Searched,
        hits: &mut Vec<Hit>,
    ) -> Result<Vec<Span>, Error> {
        self.expected_epochs.extend(&reply.epochs);
        self.met_epochs.extend(&reply.epochs);
        self.replaced_position = self.replaced_position.max(reply.archive.replaced_position);
        if reply.needs_trapdoors {
            let mut epochs = span.epochs.clone().unwrap_or_default();
            let before = epochs.len();
            epochs.extend(
                reply.epochs.iter().filter(|epoch| !epochs.contains(epoch)).collect::<Vec<_>>(),
            );
            if epochs.len() == before {
                return Err(Error::bad_reply("it asks for trapdoors that it has been sent"));
            }
            return Ok(vec![Span { until: Some(until), epochs: Some(epochs), ..span }]);
        }
        for Opened { position, record, .. } in self.reader.open(&reply, span.after, until)? {
            match record {
                Some(record) if self.query.matches(&record) => {
                    hits.push(Hit { position, record: Record { words: String::new(), ..record } });
                }
                Some(_) => {}
                None => self.rubbish.push(position),
            }
        }
        self.pairings = self.pairings.saturating_add(reply.pairings);
        self.devices.extend(reply.devices);
        let inside =
            reply.splits.into_iter().filter(|split| (span.after..reply.until).contains(split));
        let edges: BTreeSet<_> = inside.chain([span.after, reply.until.max(span.after)]).collect();
        let records = (GROWTH * span.records).min(PAGE_RECORDS);
        let rest = |(&after, &until)| Span {
            after,
            until: Some(until),
            records,
            segments: self.grown(span.segments),
            epochs: None,
        };
        Ok(edges.iter().zip(edges.iter().skip(1)).map(rest).collect())
    }

    fn grown(&self, segments: u64) -> u64 {
        if self.limit == usize::MAX {
            PAGE_SEGMENTS
        } else {
            (GROWTH * segments).min(PAGE_SEGMENTS)
        }
    }

    /// The oldest span's request also asks where to cut the next wave, for replicas to share.
    fn request(&mut self, span: &Span, is_oldest: bool) -> Result<Request, Error> {
        let terms: usize = self.clauses.iter().map(Vec::len).sum();
        let epochs = match &span.epochs {
            Some(asked) => asked.clone(),
            None if terms == 0 || terms * self.expected_epochs.len() > MOST_UNASKED => Vec::new(),
            None => self.expected_epochs.iter().copied().collect(),
        };
        self.make_trapdoors(&epochs)?;
        let mut fields = json!({
            "clauses": self.clauses.len(),
            "after": span.after,
            "max_records": span.records,
            "max_segments": span.segments,
        });
        fields["trapdoors"] =
            epochs.iter().flat_map(|epoch| self.trapdoors[epoch].clone()).collect();
        if let Some(until) = span.until {
            fields["until"] = until.into();
        }
        if let Some(backend) = &self.backend {
            fields["backend"] = backend.as_str().into();
        }
        if is_oldest {
            fields["splits"] = (self.session.settings.concurrency - 1).into();
            fields["split_segments"] = self.grown(span.segments).into();
        }
        self.session.as_owner("archive_search", fields)
    }

    fn make_trapdoors(&mut self, epochs: &[u32]) -> Result<(), Error> {
        let (mut subjects, mut clauses) = (Vec::new(), Vec::new());
        for &epoch in epochs {
            if self.trapdoors.contains_key(&epoch) {
                continue;
            }
            self.reader.check_epoch(epoch)?;
            self.trapdoors.insert(epoch, Vec::new());
            for (place, clause) in self.clauses.iter().enumerate() {
                subjects.extend(clause.iter().map(|term| (epoch, Subject::Term(term))));
                clauses.resize(subjects.len(), place);
            }
        }
        let trapdoors = self.session.key.trapdoors(&subjects)?;
        for ((&(epoch, _), clause), point) in subjects.iter().zip(clauses).zip(trapdoors) {
            let point = base64(points::uncompressed(&point));
            let trapdoor = json!({"epoch": epoch, "clause": clause, "point": point});
            self.trapdoors.entry(epoch).or_default().push(trapdoor);
        }
        Ok(())
    }
}
