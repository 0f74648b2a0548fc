//! An emulator's bus, over a Unix or TCP socket.

use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};

use super::device::{check_block, check_register, unreachable};
use super::interface::{Bus, HostRing};
use crate::fault::{Fault, FaultKind};
use crate::registers::*;

/// An emulator answers between clock cycles, so even on a loaded machine this is ample.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Writes wait in the buffer until a read, as posted writes may.
struct Socket<S: Write>(BufWriter<S>);

pub fn unix(path: &Path) -> Result<Box<dyn Bus>, Fault> {
    let connect = || {
        let stream = UnixStream::connect(path)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        Ok(stream)
    };
    into_bus(connect(), &path.display().to_string())
}

pub fn tcp(peer: &str) -> Result<Box<dyn Bus>, Fault> {
    let connect = || {
        let mut attempt = Err(io::Error::other("the name has no address"));
        for address in peer.to_socket_addrs()? {
            attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
        }
        let stream = attempt?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        Ok(stream)
    };
    into_bus(connect(), peer)
}

fn into_bus<S>(stream: io::Result<S>, peer: &str) -> Result<Box<dyn Bus>, Fault>
where
    S: Read + Write + Send + 'static,
{
    let stream = stream.map_err(|error| unreachable(format!("cannot reach {peer}: {error}")))?;
    Ok(over_stream(stream))
}

/// The bus of an emulator that is already connected.
pub fn over_stream(stream: impl Read + Write + Send + 'static) -> Box<dyn Bus> {
    Box::new(Socket(BufWriter::new(stream)))
}

impl<S: Read + Write> Socket<S> {
    fn send(&mut self, words: &[u32]) -> Result<(), Fault> {
        self.0.write_all(cast_slice(words)).map_err(lost)
    }

    fn receive(&mut self, bytes: &mut [u8]) -> Result<(), Fault> {
        self.0.flush().and_then(|()| self.0.get_mut().read_exact(bytes)).map_err(lost)
    }

    fn read_lines(
        &mut self,
        operation: u32,
        offset: usize,
        words: &mut [u32],
    ) -> Result<(), Fault> {
        check_block(offset, words)?;
        self.send(&[operation, offset as u32, size_of_val(words) as u32])?;
        self.receive(cast_slice_mut(words))
    }
}

impl<S: Read + Write + Send> Bus for Socket<S> {
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        check_register(offset)?;
        self.send(&[SOCKET_READ_REGISTER, offset as u32, 0])?;
        let mut word = [0; 4];
        self.receive(&mut word)?;
        Ok(u32::from_le_bytes(word))
    }

    /// One round trip serves both.
    fn read_register_pair(&mut self, offsets: [usize; 2]) -> Result<[u32; 2], Fault> {
        for offset in offsets {
            check_register(offset)?;
            self.send(&[SOCKET_READ_REGISTER, offset as u32, 0])?;
        }
        let mut words = [0; 2];
        self.receive(cast_slice_mut(&mut words))?;
        Ok(words)
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        check_register(offset)?;
        self.send(&[SOCKET_WRITE_REGISTER, offset as u32, value])
    }

    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        self.read_lines(SOCKET_READ_BLOCK, offset, words)
    }

    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        self.send(&[SOCKET_WRITE_BLOCK, offset as u32, size_of_val(words) as u32])?;
        self.send(words)
    }

    fn pin_ring(&mut self) -> Result<HostRing, Fault> {
        self.send(&[SOCKET_FIND_HOST_RING, 0, 0])?;
        let mut address = [0; 8];
        self.receive(&mut address)?;
        Ok(match u64::from_le_bytes(address) {
            0 => HostRing::Unneeded,
            address => HostRing::At(address),
        })
    }

    fn read_ring(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        self.read_lines(SOCKET_READ_HOST_RING, offset, words)
    }
}

fn lost(error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => FaultKind::Timeout
            .because(format!("the card's bus was silent for {} s", TIMEOUT.as_secs())),
        _ => unreachable(
            "the emulator hung up: it has stopped, or is in use by a service that must drain it first"
                .into(),
        ),
    }
}
