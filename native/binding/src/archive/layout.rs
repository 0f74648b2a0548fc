//! Between the bytes in which segments travel and the values of the store's rows.

use pairingd_schemes::archive::{
    self,
    layout::{self, Digest, Found, Handle, Header, Part, Point, SealedRecord},
};
use pairingd_wire::RequestError;
use pyo3::prelude::*;

use super::refusal;
use crate::{failure::refused, index_format::source};

/// The position, the handle, the digest and the sealed bytes.
type RecordFields = (u64, Handle, Digest, Vec<u8>);
/// The serial, the epoch, the point, and the counts of buckets and records.
type HeaderFields = (u64, u32, Point, u32, u32);
/// The header, the first row, the buckets and the records.
type PartFields = (HeaderFields, u32, Vec<Vec<u8>>, Vec<RecordFields>);
/// The epoch, the point, and each record after its number.
type FoundFields = (u32, Point, Vec<(u32, RecordFields)>);

fn record((position, handle, digest, sealed): RecordFields) -> SealedRecord {
    SealedRecord { position, handle, digest, sealed }
}

/// The bytes of a request's field, which holds JSON text if there is an `encoding`.
#[pyfunction]
pub fn field_bytes(name: &str, field: Vec<u8>, encoding: Option<&str>) -> PyResult<Vec<u8>> {
    let source = source(encoding).map_err(refused)?;
    let bytes = if field.is_empty() { Ok(field) } else { source.bytes(field) };
    bytes.map_err(|cause| refused(RequestError::bad_request(format!("{name} {cause}"))))
}

#[pyfunction]
pub fn is_current_epoch(epoch: u32, now: u64) -> bool {
    archive::is_current(epoch, now)
}

/// Reads a request's parts, and checks their points.
#[pyfunction]
pub fn read_parts(
    py: Python<'_>,
    fields: Vec<Vec<u8>>,
    encoding: Option<&str>,
) -> PyResult<Vec<PartFields>> {
    let read = |field| Part::read(&field_bytes("a part", field, encoding)?).map_err(refusal);
    let taken_apart = |Part { header, first_row, buckets, records }| {
        let fields = |each: SealedRecord| (each.position, each.handle, each.digest, each.sealed);
        let header = (header.serial, header.epoch, header.point, header.buckets, header.records);
        (header, first_row, buckets, records.into_iter().map(fields).collect())
    };
    py.detach(|| {
        let parts = fields.into_iter().map(read).collect::<PyResult<Vec<_>>>()?;
        layout::check_points(&parts).map_err(refusal)?;
        Ok(parts.into_iter().map(taken_apart).collect())
    })
}

#[pyfunction]
pub fn write_part(part: PartFields) -> Vec<u8> {
    let ((serial, epoch, point, bucket_count, record_count), first_row, buckets, records) = part;
    let header = Header { serial, epoch, point, buckets: bucket_count, records: record_count };
    let records = records.into_iter().map(record).collect();
    Part { header, first_row, buckets, records }.write(usize::MAX).concat()
}

#[pyfunction]
pub fn write_found(found: Vec<FoundFields>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (epoch, point, records) in found {
        let records = records.into_iter().map(|(number, own)| (number, record(own))).collect();
        Found { epoch, point, records }.write(&mut bytes);
    }
    bytes
}
