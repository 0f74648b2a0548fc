//! Generated from hw/spec/uart.toml by `python -m toolchain.generate`. Do not edit.
#![allow(dead_code)]

/// Bits a second, with 8 data bits, no parity and one stop bit.
pub const BAUD: u32 = 0x2dc6c0;
/// A message carries an operation and a 32-bit word.
pub const MESSAGE_BYTES: usize = 5;
/// Answers with the word.
pub const OP_ECHO: u8 = 0x0;
/// The word is the offset for the operations that follow.
pub const OP_SEEK: u8 = 0x1;
/// Answers with the register at the offset.
pub const OP_READ_REGISTER: u8 = 0x2;
/// Writes the word to the register at the offset.
pub const OP_WRITE_REGISTER: u8 = 0x3;
/// Answers with that many words of the data window, from the offset on.
pub const OP_READ_WORDS: u8 = 0x4;
/// Writes the word to the data window, and adds 4 to the offset.
pub const OP_WRITE_WORD: u8 = 0x5;
