//! An index's settings, and the reading of a request's points and tags under them.

use std::sync::Arc;

use pairingd_arithmetic::Group;
use pairingd_batch::{Answer, Backend, Context, ItemError, PointCheck, TagHash, Work};
use pairingd_encoding::{Options, PointFormat, RawPoint};
use pairingd_wire::choices::{self, BACKENDS, GROUPS, HASHES, StartHash};
use pairingd_wire::{ErrorCode, Protocol, RequestError, Source};
use pyo3::prelude::*;

use crate::failure::refused;

const FEWEST_TAG_BYTES: usize = 8;

/// The curve, group, pairing, GT format, hash, prefix and tag length, as the store keeps them.
type Settings = (String, String, String, String, String, Vec<u8>, usize);

/// The one of `names` that `given` means. The first is the default.
#[pyfunction]
pub fn choose(field: &str, given: &str, names: Vec<String>) -> PyResult<String> {
    let named: Vec<_> = names.iter().map(|name| (name.as_str(), name)).collect();
    choices::choose(field, given, &named).cloned().map_err(refused)
}

/// Fields hold JSON text in `encoding` if there is one, and otherwise the bytes themselves.
pub fn source(encoding: Option<&str>) -> Result<Source, RequestError> {
    encoding.map_or(Ok(Source::Protobuf), |encoding| Source::new(Protocol::Json, encoding))
}

#[derive(Clone)]
#[pyclass(frozen, module = "pairingd._native")]
pub struct IndexFormat {
    /// They read the standard format, as stored points have it.
    pub options: Options,
    pub group: Group,
    pub tag_bytes: usize,
    hash: (&'static str, StartHash),
    prefix: Vec<u8>,
}

impl IndexFormat {
    pub fn hash(&self) -> TagHash {
        self.hash.1(&self.prefix)
    }

    fn read(settings: Settings, encoding: Option<&str>) -> Result<Self, RequestError> {
        let (curve, group, pairing, gt_format, hash, prefix, tag_bytes) = settings;
        let options = choices::options(choices::curve(&curve)?, &pairing, "", &gt_format)?;
        if group.is_empty() {
            return Err(choices::missing("group"));
        }
        if !(FEWEST_TAG_BYTES..=TagHash::BYTES).contains(&tag_bytes) {
            let message =
                format!("tag_bytes must be from {FEWEST_TAG_BYTES} to {}", TagHash::BYTES);
            return Err(RequestError::bad_request(message));
        }
        Ok(Self {
            options: Options { reject_infinity: true, ..options },
            group: choices::choose("group", &group, GROUPS)?,
            tag_bytes,
            hash: choices::choose_named("hash", &hash, HASHES, |(name, _)| name)?,
            prefix: source(encoding)?.prefix(prefix)?,
        })
    }
}

#[pymethods]
impl IndexFormat {
    #[new]
    #[pyo3(signature = (settings, encoding=None))]
    fn new(settings: Settings, encoding: Option<&str>) -> PyResult<Self> {
        Self::read(settings, encoding).map_err(refused)
    }

    /// With the defaults filled in, and each name spelt in one way.
    fn settings(&self) -> Settings {
        let Options { curve, pairing, gt_format, .. } = self.options;
        let names =
            [curve.name(), self.group.name(), pairing.name(), gt_format.name(), self.hash.0];
        let [curve, group, pairing, gt_format, hash] = names.map(String::from);
        (curve, group, pairing, gt_format, hash, self.prefix.clone(), self.tag_bytes)
    }

    fn reader(&self, point_format: &str, encoding: Option<&str>) -> PyResult<IndexReader> {
        let chosen = choices::options(self.options.curve, "", point_format, "").map_err(refused)?;
        let (format, point_format) = (self.clone(), chosen.point_format);
        Ok(IndexReader { format, point_format, source: source(encoding).map_err(refused)? })
    }
}

/// Reads the fields of one request to an index.
#[pyclass(frozen, module = "pairingd._native")]
pub struct IndexReader {
    pub format: IndexFormat,
    pub source: Source,
    point_format: PointFormat,
}

/// A tag, or what follows its name in an error.
#[derive(IntoPyObject)]
enum Tag {
    Good(Vec<u8>),
    Bad(String),
}

impl IndexReader {
    /// The options that read the request's own points.
    pub fn options(&self) -> Options {
        Options { point_format: self.point_format, ..self.format.options }
    }

    /// A context reads one format, which must be that of the stored points. So the trapdoor is
    /// first rewritten as an entry's point would be.
    fn context(&self, trapdoor: Vec<u8>) -> Result<Context, ItemError> {
        let group = if self.format.group == Group::G1 { Group::G2 } else { Group::G1 };
        let check = PointCheck::new(self.options(), group, vec![self.source.point(trapdoor)]);
        let Answer::Value(bytes) = check.compute(0..1).remove(0)? else {
            unreachable!("a check gives its point")
        };
        let point = RawPoint::Bytes(bytes);
        match group {
            Group::G1 => Context::new(self.format.options, Some(&point), None),
            Group::G2 => Context::new(self.format.options, None, Some(&point)),
        }
    }
}

#[pymethods]
impl IndexReader {
    fn tags(&self, py: Python<'_>, fields: Vec<Vec<u8>>) -> Vec<Tag> {
        let tag =
            |field| self.source.tag(field, self.format.tag_bytes).map_or_else(Tag::Bad, Tag::Good);
        py.detach(|| fields.into_iter().map(tag).collect())
    }

    /// Checks and prepares each trapdoor.
    fn trapdoors(
        &self,
        py: Python<'_>,
        fields: Vec<Vec<u8>>,
        backend: &str,
    ) -> PyResult<Vec<Trapdoor>> {
        let backend = choices::choose("backend", backend, BACKENDS).map_err(refused)?;
        let trapdoor = |(place, field)| {
            let context = self.context(field).map_err(|error| {
                let message = format!("trapdoors[{place}] {}", error.cause);
                RequestError::new(ErrorCode::Item(error.code), message)
            })?;
            let format = self.format.clone();
            Ok(Trapdoor { format, context: Arc::new(context), backend })
        };
        let all = || fields.into_iter().enumerate().map(trapdoor).collect::<Result<_, _>>();
        py.detach(all).map_err(refused)
    }
}

#[derive(Clone)]
#[pyclass(frozen, module = "pairingd._native")]
pub struct Trapdoor {
    pub format: IndexFormat,
    pub context: Arc<Context>,
    pub backend: Backend,
}
