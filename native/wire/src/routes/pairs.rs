//! The routes whose items are pairs: pairings, products, checks and search.

use std::sync::Arc;

use pairingd_arithmetic::Group;
use pairingd_batch::senders::{self, Derivation};
use pairingd_batch::{Context, Goal, Pair, Products, Search, TagHash};
use pairingd_encoding::{Options, RawPoint};

use crate::choices::{self, HASHES, INFINITY_RULES, choose};
use crate::error::{ErrorCode, RequestError};
use crate::messages as m;
use crate::reply::Answers;
use crate::request::{CommonFields, Input, Request};
use crate::source::Source;

/// Starts a [`Builder`] from the fields that the four messages have in common.
///
/// A pairing with infinity is 1, whatever the other point. So infinity is refused by default where
/// the request `hashes`: its tag would match every trapdoor, and a message would count for nothing.
macro_rules! builder {
    ($input:ident, $request:ident, $hashes:expr) => {{
        let settings =
            $input.settings(&$request.encoding, &$request.backend, $request.timeout_ms)?;
        let curve = choices::curve(&$request.curve)?;
        let options = choices::options(
            curve,
            &$request.pairing,
            &$request.point_format,
            &$request.gt_format,
        )?;
        let reject_infinity = match $request.infinity.as_str() {
            "" => $hashes,
            given => choose("infinity", given, INFINITY_RULES)?,
        };
        Builder {
            settings,
            options: Options { reject_infinity, ..options },
            shared: [$request.g1, $request.g2].map(|given| Some(settings.source.point(given?))),
            pairs: Vec::new(),
            derivations: Vec::new(),
            ends: Vec::new(),
        }
    }};
}

pub fn pairings(mut input: Input) -> Result<Request, RequestError> {
    let request: m::PairRequest = input.decode()?;
    let mut builder = builder!(input, request, !request.hash.is_empty() || request.dst.is_some());
    let goal = builder.values_or_tags(&request.hash, request.prefix, request.tag_bytes)?;
    builder.reserve(request.pairs.len());
    for m::PointPair { g1, g2, g1_message, g2_message, scalar } in request.pairs {
        builder.push(m::Factor { g1, g2, g1_message, g2_message, scalar, negate: false });
        builder.end_item();
    }
    builder.finish(goal, request.dst)
}

pub fn products(mut input: Input) -> Result<Request, RequestError> {
    let request: m::ProductRequest = input.decode()?;
    let builder = builder!(input, request, !request.hash.is_empty() || request.dst.is_some());
    let goal = builder.values_or_tags(&request.hash, request.prefix, request.tag_bytes)?;
    builder.finish_lists(request.products, goal, request.dst)
}

pub fn checks(mut input: Input) -> Result<Request, RequestError> {
    let request: m::CheckRequest = input.decode()?;
    let builder = builder!(input, request, request.dst.is_some());
    builder.finish_lists(request.checks, Goal::Verdicts, request.dst)
}

pub fn search(mut input: Input) -> Result<Request, RequestError> {
    let request: m::SearchRequest = input.decode()?;
    let mut builder = builder!(input, request, true);
    let [has_g1, has_g2] = builder.shared.each_ref().map(Option::is_some);
    if has_g1 == has_g2 {
        let message = "search needs the trapdoor as its one shared point: g1 or g2, not both";
        return Err(RequestError::bad_request(message));
    }
    let source = builder.settings.source;
    let hash = choose("hash", &request.hash, HASHES)?(&source.prefix(request.prefix)?);
    let point = |given: Option<Vec<u8>>, is_trapdoor| {
        given.map(|given| match is_trapdoor {
            true => RawPoint::Malformed("is the trapdoor, which no entry may override"),
            false => source.point(given),
        })
    };
    builder.reserve(request.entries.len());
    let mut tags = Vec::with_capacity(request.entries.len());
    for m::Entry { g1, g2, tag } in request.entries {
        builder.pairs.push(Pair { g1: point(g1, has_g1), g2: point(g2, has_g2), negate: false });
        builder.end_item();
        tags.push(source.tag(tag, tag_length(request.tag_bytes)));
    }
    builder.finish(Goal::Matches(Search { hash, tags }), None)
}

fn tag_length(tag_bytes: Option<u32>) -> usize {
    tag_bytes.map_or(TagHash::BYTES, |bytes| bytes as usize)
}

/// What a pair or a point is made from, besides points.
pub fn derivation(
    source: Source,
    [g1_message, g2_message, scalar]: [Option<Vec<u8>>; 3],
) -> Derivation {
    Derivation {
        g1_message: g1_message.map(|given| source.bytes(given)),
        g2_message: g2_message.map(|given| source.bytes(given)),
        scalar: scalar.map(|given| source.scalar(given)),
    }
}

struct Builder {
    settings: CommonFields,
    options: Options,
    shared: [Option<RawPoint>; 2],
    pairs: Vec<Pair>,
    /// Stays empty until a pair has a message or a scalar.
    derivations: Vec<Derivation>,
    /// For each item, the index in `pairs` at which it ends.
    ends: Vec<usize>,
}

impl Builder {
    fn values_or_tags(
        &self,
        hash: &str,
        prefix: Vec<u8>,
        tag_bytes: Option<u32>,
    ) -> Result<Goal, RequestError> {
        let prefix = self.settings.source.prefix(prefix)?;
        if !hash.is_empty() {
            let hash = choose("hash", hash, HASHES)?(&prefix);
            return Ok(Goal::Tags { hash, bytes: tag_length(tag_bytes) });
        }
        if prefix.is_empty() && tag_bytes.is_none() {
            return Ok(Goal::Values);
        }
        let message =
            format!("prefix and tag_bytes make tags, but {}", choices::missing("hash").message);
        Err(RequestError::bad_request(message))
    }

    fn reserve(&mut self, pairs: usize) {
        self.pairs.reserve(pairs);
        self.ends.reserve(pairs);
    }

    #[inline]
    fn push(&mut self, factor: m::Factor) {
        let m::Factor { g1, g2, negate, g1_message, g2_message, scalar } = factor;
        let source = self.settings.source;
        if g1_message.is_some() || g2_message.is_some() || scalar.is_some() {
            self.derivations.resize_with(self.pairs.len(), Derivation::default);
            self.derivations.push(derivation(source, [g1_message, g2_message, scalar]));
        }
        let point = |given| source.point(given);
        self.pairs.push(Pair { g1: g1.map(point), g2: g2.map(point), negate });
    }

    fn end_item(&mut self) {
        self.ends.push(self.pairs.len());
    }

    fn finish_lists(
        mut self,
        lists: Vec<m::Factors>,
        goal: Goal,
        dst: Option<String>,
    ) -> Result<Request, RequestError> {
        self.reserve(lists.iter().map(|list| list.pairs.len()).sum());
        for list in lists {
            list.pairs.into_iter().for_each(|factor| self.push(factor));
            self.end_item();
        }
        let mut request = self.finish(goal, dst)?;
        request.envelope.lists_pairs = true;
        Ok(request)
    }

    fn finish(self, goal: Goal, dst: Option<String>) -> Result<Request, RequestError> {
        let Self { settings, options, shared: [g1, g2], pairs, mut derivations, ends } = self;
        let context = Context::new(options, g1.as_ref(), g2.as_ref()).map_err(|error| {
            let raw = if error.group == Some(Group::G1) { &g1 } else { &g2 };
            let error = error.with_subgroup_hint(raw.as_ref(), options);
            let group = error.group.map_or("point", |group| group.name());
            let message = format!("the shared {group} {}", error.cause);
            RequestError::new(ErrorCode::Item(error.code), message)
        })?;
        let answers = match goal {
            Goal::Values => Answers::Values,
            Goal::Tags { .. } => Answers::Tags,
            Goal::Verdicts => Answers::Verdicts,
            Goal::Matches(_) => Answers::Matches,
        };
        let (context, backend) = (Arc::new(context), settings.backend);
        let work = if derivations.is_empty() {
            Box::new(Products::new(context, pairs, ends, goal, backend))
        } else {
            derivations.resize_with(pairs.len(), Derivation::default);
            let dst = dst.map(String::into_bytes);
            senders::products(context, g1.as_ref(), pairs, derivations, ends, goal, backend, dst)?
        };
        Ok(settings.request(work, options, answers))
    }
}
