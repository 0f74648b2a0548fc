//! Authorities, their shares, and the keys that they issue.

use std::num::{NonZeroU8, NonZeroU16};

use pairingd_schemes::ibe::{self, Answer, Authority, Epoch, Name, PrivateKey, Sender, Share};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use super::failure::{refused, stream_failure};
use super::one_time_key::{OneTimeKey, OneTimePublicKey};
use crate::streams::{Sink, Source};

fn parse_all(names: &[PyBackedStr]) -> PyResult<Vec<Name>> {
    names.iter().map(|name| name.parse().map_err(refused)).collect()
}

/// A name's one spelling.
#[pyfunction]
pub fn ibe_name(text: &str, of_login: bool) -> PyResult<String> {
    let name = if of_login { Name::of_login(text) } else { text.parse() };
    Ok(name.map_err(refused)?.to_string())
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct IbeAuthority {
    authority: Authority,
    sender: Sender,
}

impl From<Authority> for IbeAuthority {
    fn from(authority: Authority) -> Self {
        Self { sender: Sender::new(authority.public_key().clone()), authority }
    }
}

#[pymethods]
impl IbeAuthority {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        json.parse::<Authority>().map(Self::from).map_err(refused)
    }

    #[staticmethod]
    fn deal(
        urls: Vec<Option<String>>,
        threshold: u8,
        epoch_days: NonZeroU16,
    ) -> PyResult<(Self, Vec<IbeShare>)> {
        let (authority, shares) = Authority::deal(urls, threshold, epoch_days).map_err(refused)?;
        Ok((authority.into(), shares.into_iter().map(IbeShare).collect()))
    }

    fn to_json(&self) -> String {
        self.authority.to_json()
    }

    #[getter]
    fn fingerprint(&self) -> String {
        self.authority.public_key().fingerprint().to_string()
    }

    #[getter]
    fn threshold(&self) -> u8 {
        self.authority.threshold()
    }

    #[getter]
    fn epoch_days(&self) -> u16 {
        self.authority.public_key().epoch_days()
    }

    #[getter]
    fn urls(&self) -> Vec<Option<String>> {
        self.authority.servers().iter().map(|server| server.url.clone()).collect()
    }

    fn epoch_at(&self, seconds: u64) -> Epoch {
        self.authority.public_key().epoch_at(seconds)
    }

    fn epoch_start(&self, epoch: Epoch) -> u64 {
        self.authority.public_key().epoch_start(epoch)
    }

    fn recipient(&self, name: &str) -> PyResult<String> {
        Ok(self.authority.public_key().recipient(&name.parse().map_err(refused)?))
    }

    fn check(&self, share: &IbeShare) -> PyResult<()> {
        self.authority.check(&share.0).map_err(refused)
    }

    fn issue_all(
        &self,
        py: Python<'_>,
        shares: Vec<Py<IbeShare>>,
        names: Vec<PyBackedStr>,
        epochs: Vec<Epoch>,
    ) -> PyResult<Vec<IbePrivateKey>> {
        let (shares, names): (Vec<_>, _) =
            (shares.iter().map(|share| &share.get().0).collect(), parse_all(&names)?);
        let keys = py.detach(|| ibe::issue_all(&self.authority, &shares, &names, &epochs));
        Ok(keys.map_err(refused)?.into_iter().map(IbePrivateKey).collect())
    }

    fn answer(
        &self,
        py: Python<'_>,
        share: &IbeShare,
        name: &str,
        epochs: Vec<Epoch>,
        to: &OneTimePublicKey,
    ) -> PyResult<Vec<u8>> {
        let name = name.parse().map_err(refused)?;
        Ok(py.detach(|| ibe::answer(&self.authority, &share.0, &name, &epochs, &to.0)))
    }

    fn combine(
        &self,
        py: Python<'_>,
        one_time_key: &OneTimeKey,
        epochs: Vec<Epoch>,
        answers: Vec<(NonZeroU8, String, Vec<u8>)>,
    ) -> PyResult<(Option<IbePrivateKey>, Vec<NonZeroU8>)> {
        let answers =
            answers.into_iter().map(|(number, name, parts)| Answer { number, name, parts });
        let answers: Vec<_> = answers.collect();
        let combined =
            py.detach(|| ibe::combine(&self.authority, &one_time_key.0, &epochs, &answers));
        combined.map(|each| (each.key.map(IbePrivateKey), each.liars)).map_err(refused)
    }

    fn encrypt_all(
        &self,
        py: Python<'_>,
        messages: Vec<(PyBackedBytes, Vec<PyBackedStr>)>,
        epoch: Epoch,
        armor: bool,
    ) -> PyResult<Vec<Vec<u8>>> {
        let names = messages.iter().map(|each| parse_all(&each.1)).collect::<PyResult<Vec<_>>>()?;
        let messages: Vec<_> =
            messages.iter().zip(&names).map(|(each, names)| (&*each.0, &names[..])).collect();
        py.detach(|| ibe::encrypt_all(&self.sender, &messages, epoch, armor)).map_err(refused)
    }

    fn encrypt_stream(
        &self,
        py: Python<'_>,
        source: Py<PyAny>,
        sink: Py<PyAny>,
        names: Vec<PyBackedStr>,
        epoch: Epoch,
        armor: bool,
    ) -> PyResult<()> {
        let (names, source, sink) = (parse_all(&names)?, Source::new(source), Sink::buffered(sink));
        py.detach(|| ibe::encrypt(&self.sender, &names, epoch, armor, source, sink))
            .map_err(stream_failure)
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct IbeShare(Share);

#[pymethods]
impl IbeShare {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(refused)
    }

    fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    #[getter]
    fn number(&self) -> NonZeroU8 {
        self.0.number
    }

    #[getter]
    fn authority(&self) -> String {
        self.0.authority.to_string()
    }
}

#[pyclass(frozen, module = "pairingd._native")]
pub struct IbePrivateKey(PrivateKey);

pub fn borrowed(keys: &[Py<IbePrivateKey>]) -> Vec<&PrivateKey> {
    keys.iter().map(|key| &key.get().0).collect()
}

#[pymethods]
impl IbePrivateKey {
    #[staticmethod]
    fn read_all(py: Python<'_>, text: &str) -> PyResult<Vec<Self>> {
        Ok(py
            .detach(|| PrivateKey::read_all(text))
            .map_err(refused)?
            .into_iter()
            .map(Self)
            .collect())
    }

    #[staticmethod]
    fn merge(keys: Vec<Py<Self>>) -> Vec<Self> {
        PrivateKey::merge(borrowed(&keys)).into_iter().map(Self).collect()
    }

    fn to_text(&self) -> String {
        self.0.to_text().to_string()
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name().as_str()
    }

    #[getter]
    fn authority(&self) -> String {
        self.0.authority().fingerprint().to_string()
    }

    #[getter]
    fn epochs(&self) -> Vec<Epoch> {
        self.0.epochs()
    }
}
