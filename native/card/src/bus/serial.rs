//! A small card's bus, over a serial line. docs/internals/ulx3s.md describes the messages.

use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use serial2::SerialPort;

use super::device::{check_block, check_register, claim_device, unreachable};
use super::interface::Bus;
use super::uart::{
    BAUD, MESSAGE_BYTES, OP_ECHO, OP_READ_REGISTER, OP_READ_WORDS, OP_SEEK, OP_WRITE_REGISTER,
    OP_WRITE_WORD,
};
use crate::fault::{Fault, FaultKind};

const TIMEOUT: Duration = Duration::from_secs(5);
/// Set in the first byte of a message, and in no other.
const FIRST: u8 = 0x80;

type UartMessage = [u8; MESSAGE_BYTES];

struct Serial {
    port: BufReader<SerialPort>,
    /// Writes wait here until a read, as posted writes may.
    outbox: Vec<u8>,
}

pub fn open(path: &Path) -> Result<Box<dyn Bus>, Fault> {
    let mut port = SerialPort::from(std::os::fd::OwnedFd::from(claim_device(path)?));
    configure(&mut port).map_err(|error| {
        unreachable(format!("cannot run {} at {BAUD} baud: {error}", path.display()))
    })?;
    let mut serial = Serial { port: BufReader::new(port), outbox: Vec::new() };
    serial.synchronise()?;
    Ok(Box::new(serial))
}

fn configure(port: &mut SerialPort) -> io::Result<()> {
    let mut settings = port.get_configuration()?;
    settings.set_raw();
    settings.set_baud_rate(BAUD)?;
    port.set_configuration(&settings)?;
    port.set_read_timeout(TIMEOUT)?;
    port.set_write_timeout(TIMEOUT)?;
    port.discard_buffers()
}

impl Serial {
    /// Skips whatever the card was still sending to an earlier driver.
    fn synchronise(&mut self) -> Result<(), Fault> {
        let nonce = fastrand::u32(..);
        self.post(OP_ECHO, nonce);
        self.flush()?;
        let (mut window, began) = (UartMessage::default(), Instant::now());
        while window != encode(OP_ECHO, nonce) {
            if began.elapsed() > TIMEOUT {
                return Err(unreachable("what answers on the serial line is not a card".into()));
            }
            window.rotate_left(1);
            self.port.read_exact(&mut window[MESSAGE_BYTES - 1..]).map_err(|_| {
                unreachable("nothing answers on the serial line; is the bitstream loaded?".into())
            })?;
        }
        Ok(())
    }

    fn post(&mut self, operation: u8, word: u32) {
        self.outbox.extend(encode(operation, word));
    }

    fn flush(&mut self) -> Result<(), Fault> {
        self.port.get_ref().write_all(&std::mem::take(&mut self.outbox)).map_err(lost)
    }

    fn read(&mut self, operation: u8, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        self.post(OP_SEEK, offset as u32);
        self.post(operation, words.len() as u32);
        self.flush()?;
        for word in words {
            let mut message = UartMessage::default();
            self.port.read_exact(&mut message).map_err(lost)?;
            *word = decode(operation, message)
                .ok_or_else(|| FaultKind::Corrupt.because("the serial line garbled a message"))?;
        }
        Ok(())
    }
}

impl Bus for Serial {
    fn read_register(&mut self, offset: usize) -> Result<u32, Fault> {
        check_register(offset)?;
        let mut word = [0];
        self.read(OP_READ_REGISTER, offset, &mut word)?;
        Ok(word[0])
    }

    fn write_register(&mut self, offset: usize, value: u32) -> Result<(), Fault> {
        check_register(offset)?;
        self.post(OP_SEEK, offset as u32);
        self.post(OP_WRITE_REGISTER, value);
        Ok(())
    }

    fn read_block(&mut self, offset: usize, words: &mut [u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        self.read(OP_READ_WORDS, offset, words)
    }

    fn write_block(&mut self, offset: usize, words: &[u32]) -> Result<(), Fault> {
        check_block(offset, words)?;
        self.post(OP_SEEK, offset as u32);
        words.iter().for_each(|&word| self.post(OP_WRITE_WORD, word));
        Ok(())
    }
}

/// Seven bits a byte, high ones first. Escaping would make a message's length depend on a secret.
fn encode(operation: u8, word: u32) -> UartMessage {
    let bits = u64::from(operation) << 32 | u64::from(word);
    let mut message: UartMessage =
        std::array::from_fn(|at| (bits >> (7 * (MESSAGE_BYTES - 1 - at))) as u8 & !FIRST);
    message[0] |= FIRST;
    message
}

fn decode(operation: u8, message: UartMessage) -> Option<u32> {
    let word = message.iter().fold(0, |word, &byte| word << 7 | u32::from(byte & !FIRST));
    (encode(operation, word) == message).then_some(word)
}

fn lost(error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::TimedOut => FaultKind::Timeout
            .because(format!("the serial line was silent for {} s", TIMEOUT.as_secs())),
        _ => unreachable(format!("the serial line failed: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_the_documented_bytes() {
        assert_eq!(encode(OP_WRITE_WORD, 0x9000_0081), [0xd9, 0, 0, 1, 1]);
    }

    #[test]
    fn a_lost_byte_or_another_operation_is_noticed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let word = random.u32(..);
            let message = encode(OP_READ_WORDS, word);
            assert_eq!(decode(OP_READ_WORDS, message), Some(word));
            assert_eq!(decode(OP_READ_REGISTER, message), None);
            let mut line = [message; 2].concat();
            line.remove(random.usize(..MESSAGE_BYTES));
            assert_eq!(decode(OP_READ_WORDS, *line.first_chunk().unwrap()), None);
        }
    }
}
