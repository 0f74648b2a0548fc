//! Writes the reply to a computed request.

use std::collections::BTreeSet;

use pairingd_batch::{Answer, Device, ItemError, ItemResult};
use pairingd_encoding::{Code, Options};
use prost::Message;

use crate::json::write_message;
use crate::messages::{self as m, check_result, point_result, value_result};
use crate::schema::{self, Kind};
use crate::source::Source;

/// JSON is written in segments of about this size, each of which is freed once it is sent.
const SEGMENT_BYTES: usize = 256 << 10;
/// A result's text besides its value, or most errors'.
const RESULT_BYTES: usize = 128;

/// What a reply says of each item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    Values,
    Tags,
    Verdicts,
    Matches,
    Points,
}

/// What a reply must remember of its request.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub(crate) schema: &'static schema::Message,
    pub(crate) options: Options,
    pub(crate) source: Source,
    pub(crate) answers: Answers,
    /// Whether an item is a list of pairs, so that an error must say which pair.
    pub(crate) lists_pairs: bool,
}

impl Envelope {
    /// About how long the reply to so many items is.
    pub fn reply_bytes(&self, items: usize) -> usize {
        let curve = self.options.curve;
        let value = match self.answers {
            Answers::Values => curve.gt_bytes(),
            Answers::Points => 4 * curve.field_bytes(),
            Answers::Tags | Answers::Verdicts | Answers::Matches => 0,
        };
        items * (RESULT_BYTES + if self.source == Source::Protobuf { value } else { 2 * value })
    }

    /// The reply, in the request's protocol. A gRPC message is one segment.
    pub fn write(&self, results: Vec<ItemResult>) -> Vec<Vec<u8>> {
        let Options { curve, pairing, gt_format, .. } = self.options;
        let [curve, pairing, gt_format] =
            [curve.name(), pairing.name(), gt_format.name()].map(String::from);
        match self.answers {
            Answers::Values | Answers::Tags => {
                let head = m::ValueResponse { curve, pairing, gt_format, results: Vec::new() };
                self.write_list(&head, results, |result| self.value(result))
            }
            Answers::Verdicts => {
                let head = m::CheckResponse { curve, pairing, gt_format, results: Vec::new() };
                self.write_list(&head, results, |result| self.verdict(result))
            }
            Answers::Points => {
                let head = m::PointsResponse { curve, results: Vec::new() };
                self.write_list(&head, results, |result| self.point(result))
            }
            Answers::Matches => vec![self.whole(&self.matches(&results))],
        }
    }

    fn value(&self, ItemResult { outcome, device }: ItemResult) -> m::ValueResult {
        let device = outcome.as_ref().map(|_| device.to_string()).unwrap_or_default();
        let outcome = match outcome.map(bytes) {
            Ok(tag) if self.answers == Answers::Tags => value_result::Outcome::Tag(tag),
            Ok(value) => value_result::Outcome::Gt(value),
            Err(error) => value_result::Outcome::Error(self.error(&error)),
        };
        m::ValueResult { outcome: Some(outcome), device }
    }

    fn verdict(&self, ItemResult { outcome, device }: ItemResult) -> m::CheckResult {
        let device = outcome.as_ref().map(|_| device.to_string()).unwrap_or_default();
        let outcome = match outcome {
            Ok(Answer::Verdict(ok)) => check_result::Outcome::Ok(ok),
            Ok(_) => unreachable!("a verdict was asked for"),
            Err(error) => check_result::Outcome::Error(self.error(&error)),
        };
        m::CheckResult { outcome: Some(outcome), device }
    }

    fn point(&self, result: ItemResult) -> m::PointResult {
        let outcome = match result.outcome.map(bytes) {
            Ok(point) => point_result::Outcome::Point(point),
            Err(error) => point_result::Outcome::Error(self.error(&error)),
        };
        m::PointResult { outcome: Some(outcome) }
    }

    fn matches(&self, results: &[ItemResult]) -> m::SearchResponse {
        let devices: BTreeSet<_> = results.iter().map(|result| result.device).collect();
        let devices = devices.iter().map(Device::to_string).collect();
        let mut reply = m::SearchResponse { devices, matches: Vec::new(), errors: Vec::new() };
        for (index, result) in (0..).zip(results) {
            match &result.outcome {
                Ok(Answer::Verdict(true)) => reply.matches.push(index),
                Ok(_) => {}
                Err(error) => {
                    let m::ItemError { code, message } = self.error(error);
                    reply.errors.push(m::EntryError { code, message, index });
                }
            }
        }
        reply
    }

    /// An item's error, in a sentence that names the field as the request does.
    fn error(&self, error: &ItemError) -> m::ItemError {
        let ItemError { code, pair, group, cause } = error;
        let is_in_list = self.lists_pairs && *code != Code::Empty;
        let pair = if is_in_list { format!("pairs[{pair}].") } else { String::new() };
        let group = group.map(|group| format!("{group} ")).unwrap_or_default();
        m::ItemError { code: code.name().into(), message: format!("{pair}{group}{cause}") }
    }

    fn whole(&self, reply: &impl Message) -> Vec<u8> {
        let message = reply.encode_to_vec();
        let Source::Json(encoding) = self.source else { return message };
        let mut text = Vec::new();
        write_message(&message, self.schema, encoding, &mut text).expect("prost wrote it");
        text
    }

    /// Writes `head` with its last field filled in, an item at a time, so that each result is freed
    /// as the reply grows.
    fn write_list<M: Message>(
        &self,
        head: &impl Message,
        results: Vec<ItemResult>,
        convert: impl Fn(ItemResult) -> M,
    ) -> Vec<Vec<u8>> {
        let Some(&schema::Field { number, kind: Kind::Message(schema), .. }) =
            self.schema.fields.last()
        else {
            unreachable!("a reply ends with its results")
        };
        let (mut out, count) = (self.whole(head), results.len());
        let items = results.into_iter().map(convert);
        let Source::Json(encoding) = self.source else {
            out.reserve(self.reply_bytes(count));
            items.for_each(|item| prost::encoding::message::encode(number, &item, &mut out));
            out.shrink_to_fit(); // The budget counts its length, and errors are short.
            return vec![out];
        };
        let ending = out.split_off(out.len() - "]}".len());
        let room = |left| self.reply_bytes(left).min(SEGMENT_BYTES + self.reply_bytes(2));
        out.reserve(room(count));
        let (mut segments, mut message) = (Vec::new(), Vec::new());
        for (index, item) in items.enumerate() {
            if out.len() >= SEGMENT_BYTES {
                segments.push(std::mem::replace(&mut out, Vec::with_capacity(room(count - index))));
            }
            if index > 0 {
                out.push(b',');
            }
            message.clear();
            item.encode(&mut message).expect("a vector grows");
            write_message(&message, schema, encoding, &mut out).expect("prost wrote it");
        }
        out.extend(ending);
        segments.push(out);
        segments
    }
}

fn bytes(answer: Answer) -> Vec<u8> {
    let Answer::Value(bytes) = answer else { unreachable!("a value was asked for") };
    bytes
}
