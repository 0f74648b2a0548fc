//! Python's binary files as Rust's streams. They take the GIL only to move a block.

use std::io::{self, BufRead, BufWriter, Read, Write};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

/// Enough to make a call cheap, and little enough to stay in the cache.
const BLOCK_BYTES: usize = 512 << 10;

pub struct Source {
    file: Py<PyAny>,
    block: Option<PyBackedBytes>,
    used: usize,
}

impl Source {
    pub fn new(file: Py<PyAny>) -> Self {
        Self { file, block: None, used: 0 }
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        // An empty block is the end, and a terminal would wait if it were asked again.
        if self.block.as_ref().is_none_or(|block| !block.is_empty() && self.used == block.len()) {
            let block = Python::attach(|py| -> PyResult<PyBackedBytes> {
                py.check_signals()?;
                Ok(self.file.call_method1(py, "read", (BLOCK_BYTES,))?.extract(py)?)
            });
            (self.block, self.used) = (Some(block.map_err(io::Error::other)?), 0);
        }
        Ok(&self.block.as_deref().unwrap_or_default()[self.used..])
    }

    fn consume(&mut self, count: usize) {
        self.used += count;
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

pub struct Sink(Py<PyAny>);

impl Sink {
    pub fn buffered(file: Py<PyAny>) -> BufWriter<Self> {
        BufWriter::with_capacity(BLOCK_BYTES, Self(file))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = Python::attach(|py| -> PyResult<usize> {
            self.0.call_method1(py, "write", (PyBytes::new(py, bytes),))?.extract(py)
        });
        count.map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
