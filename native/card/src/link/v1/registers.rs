//! The constants of version 1, which never change.

use crate::field::Field;

/// The cycles in one step of `STATUS.AGE`.
pub const AGE_UNIT_CYCLES: usize = 1024;
/// Request slots, and reply slots, for each engine.
pub const SLOTS: usize = 2;
/// The distance between two engines' slots in the data window.
pub const ENGINE_BYTES: usize = 32768;
/// The size of a request slot. An engine's first is at offset 0.
pub const REQUEST_SLOT_BYTES: usize = 4096;
/// The size of a reply slot.
pub const REPLY_SLOT_BYTES: usize = 8192;
/// The offset of an engine's first reply slot.
pub const REPLY_OFFSET: usize = 16384;
/// The words ahead of a payload, in both directions.
pub const HEADER_WORDS: usize = 2;
/// The longest payload of a request.
pub const MAX_PAYLOAD_WORDS: usize = 1016;
/// The longest payload of a reply.
pub const MAX_REPLY_WORDS: usize = 2040;
/// The state of the whole card.
pub const REG_STATE: usize = 12;
/// Any value aborts all work and clears all slots. The program and the counters survive.
pub const REG_RESET: usize = 16;
/// A 16-bit number other than 0, chosen by the host after each reset. Every tag carries it.
pub const REG_SESSION: usize = 20;
/// Any value copies the three counters, in one cycle, to the registers that show them.
pub const REG_SNAPSHOT: usize = 24;
/// Any value begins a new program at address 0.
pub const REG_PROGRAM_START: usize = 32;
/// The program's next word, for every engine. It is ignored while any engine has work.
pub const REG_PROGRAM_DATA: usize = 36;
/// The words taken since `PROGRAM_START`.
pub const REG_PROGRAM_WORDS: usize = 40;
/// The CRC-32C of those words.
pub const REG_PROGRAM_CHECKSUM: usize = 44;
/// The progress of each engine. Bit 31 is always 0.
pub const REG_STATUS: usize = 256;
/// For each engine, the frames written to its request slots, modulo 16.
pub const REG_SUBMIT: usize = 320;
/// For each engine, the replies that the host has read, modulo 16. The card then clears them.
pub const REG_RELEASE: usize = 384;
/// The engine is sound.
pub const ERROR_NONE: u8 = 0x0;
/// A request claimed too long a payload.
pub const ERROR_LENGTH: u8 = 0x1;
/// A request's checksum was wrong.
pub const ERROR_CHECKSUM: u8 = 0x2;
/// A request was stale, or meant for another engine or session.
pub const ERROR_TAG: u8 = 0x3;
/// The engine's reply did not fit its slot.
pub const ERROR_OVERFLOW: u8 = 0x4;
/// The last value written to `SESSION`, or 0 after a reset.
pub const STATE_SESSION: Field = Field { shift: 0, bits: 16 };
/// The reset has ended, and every slot is zero.
pub const STATE_READY: Field = Field { shift: 16, bits: 1 };
/// Frames whose replies are whole, modulo 16.
pub const STATUS_COMPLETED: Field = Field { shift: 0, bits: 4 };
/// The last value written to `SUBMIT`.
pub const STATUS_SUBMITTED: Field = Field { shift: 4, bits: 4 };
/// Why the engine has halted until the next reset, or 0.
pub const STATUS_ERROR: Field = Field { shift: 8, bits: 3 };
/// The session is not 0.
pub const STATUS_OPEN: Field = Field { shift: 11, bits: 1 };
/// How long the oldest unfinished frame has been the oldest. It stops at 2^18.
pub const STATUS_AGE: Field = Field { shift: 12, bits: 19 };
/// What the engine is to do; its meaning is the engine's own.
pub const CONTROL_COMMAND: Field = Field { shift: 0, bits: 16 };
/// The words in the payload.
pub const CONTROL_LENGTH: Field = Field { shift: 16, bits: 10 };
/// The engine keeps the job's state for the next frame.
pub const CONTROL_CONTINUES: Field = Field { shift: 31, bits: 1 };
/// The engine's frames since the reset, modulo 4,096.
pub const TAG_FRAME: Field = Field { shift: 0, bits: 12 };
/// The engine's index.
pub const TAG_ENGINE: Field = Field { shift: 12, bits: 4 };
/// The session.
pub const TAG_SESSION: Field = Field { shift: 16, bits: 16 };
