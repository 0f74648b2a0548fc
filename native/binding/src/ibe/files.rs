//! Decrypting files, and the two steps that age's plugin takes.

use std::io::{self, Write};

use pairingd_arithmetic::pairing::Checked;
use pairingd_schemes::bls::{G1, G2};
use pairingd_schemes::ibe::{self, EncryptedFile, Epoch, PublicKey, Sender, Stanza, WrappedKey};
use pairingd_schemes::{Secret, points};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::failure::{refused, stream_failure};
use super::keys::{IbePrivateKey, borrowed};
use crate::streams::{Sink, Source};

#[derive(IntoPyObject)]
pub enum Outcome {
    Plaintext(Vec<u8>),
    /// A code and a message.
    Refusal((&'static str, String)),
}

/// `pair` takes a list of points of G1 and a key's point, and returns their pairings.
#[pyfunction]
pub fn ibe_decrypt_all(
    py: Python<'_>,
    keys: Vec<Py<IbePrivateKey>>,
    files: Vec<PyBackedBytes>,
    pair: Option<Py<PyAny>>,
) -> PyResult<Vec<Outcome>> {
    let (keys, files): (_, Vec<_>) = (borrowed(&keys), files.iter().map(|file| &**file).collect());
    let pair = |us: &[Checked<G1>], key: &Checked<G2>| -> PyResult<Vec<_>> {
        let Some(pair) = &pair else { return Ok(ibe::pair_locally(us, key)?) };
        let us: Vec<_> = us.iter().map(points::uncompressed).collect();
        let values: Vec<Vec<u8>> =
            Python::attach(|py| pair.call1(py, (us, points::uncompressed(key)))?.extract(py))?;
        Ok(values.into_iter().map(Into::into).collect())
    };
    let outcomes = py.detach(|| ibe::decrypt_all(&keys, &files, pair))?.into_iter();
    let refusal = |error: ibe::Error| Outcome::Refusal((error.kind.name(), error.message));
    Ok(outcomes.map(|outcome| outcome.map_or_else(refusal, Outcome::Plaintext)).collect())
}

/// A stream whose header has been read.
#[pyclass(module = "pairingd._native")]
pub struct IbeFile {
    file: Option<EncryptedFile<'static>>,
    /// The authority and the epoch of each stanza.
    #[pyo3(get)]
    needs: Vec<(String, Epoch)>,
}

#[pymethods]
impl IbeFile {
    #[new]
    fn new(py: Python<'_>, source: Py<PyAny>) -> PyResult<Self> {
        let file =
            py.detach(|| EncryptedFile::open(Source::new(source))).map_err(stream_failure)?;
        let needs = file.wrapped_keys().iter().map(|each| (each.authority.to_string(), each.epoch));
        Ok(Self { needs: needs.collect(), file: Some(file) })
    }

    fn decrypt(
        &mut self,
        py: Python<'_>,
        keys: Vec<Py<IbePrivateKey>>,
        sink: Py<PyAny>,
    ) -> PyResult<()> {
        let file =
            self.file.take().ok_or_else(|| PyValueError::new_err("the file has been read"))?;
        let (keys, mut sink) = (borrowed(&keys), Sink::buffered(sink));
        py.detach(move || {
            let Ok(mut file_keys) =
                ibe::unwrap_all(&keys, &[file.wrapped_keys()], ibe::pair_locally);
            io::copy(&mut file.plaintext(&file_keys.remove(0)?)?, &mut sink)?;
            sink.flush()
        })
        .map_err(stream_failure)
    }
}

/// A stanza's type and arguments, and its body.
type StanzaParts = (Vec<String>, Vec<u8>);

/// The stanza that wraps a file key for a recipient, at a Unix time.
#[pyfunction]
pub fn ibe_wrap(recipient: &str, file_key: &[u8], now: u64) -> PyResult<StanzaParts> {
    let (public_key, name) = PublicKey::from_recipient(recipient).map_err(refused)?;
    let file_key = Secret::from_slice(file_key)
        .ok_or_else(|| PyValueError::new_err("a file key has 16 bytes"))?;
    let epoch = public_key.epoch_at(now);
    let Stanza { tag, args, body } =
        Sender::new(public_key).wrap_all(&[(&file_key, &name)], epoch)[0].to_stanza();
    Ok(([vec![tag], args].concat(), body))
}

/// The file key in one file's stanzas, if a key opens any.
#[pyfunction]
pub fn ibe_unwrap(
    keys: Vec<Py<IbePrivateKey>>,
    stanzas: Vec<StanzaParts>,
) -> PyResult<Option<Vec<u8>>> {
    let stanzas = stanzas.into_iter().filter_map(|(words, body)| {
        let (tag, args) = words.split_first()?;
        Some(Stanza { tag: tag.clone(), args: args.to_vec(), body })
    });
    let wrapped = WrappedKey::among(stanzas).map_err(refused)?;
    let Ok(mut file_keys) = ibe::unwrap_all(&borrowed(&keys), &[&wrapped], ibe::pair_locally);
    Ok(file_keys.remove(0).ok().map(|file_key| file_key.expose().to_vec()))
}
