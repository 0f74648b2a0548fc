//! Generated from hw/spec/registers.toml by `python -m toolchain.generate`. Do not edit.
#![allow(dead_code)]

/// The version of this interface.
pub const INTERFACE_VERSION: u32 = 0x2;
/// `PAIR` in little-endian ASCII.
pub const MAGIC: u32 = 0x52494150;
/// The PCI subsystem vendor id of every image.
pub const PCI_SUBSYSTEM_VENDOR: u16 = 0x7061;
/// The PCI subsystem id of every image.
pub const PCI_SUBSYSTEM: u16 = 0x6972;
/// Written to the first word of `HOST_RING`, it starts the copying.
pub const RING_START: u16 = 0xa55a;
/// The most engines that a card holds.
pub const MAX_ENGINES: usize = 32;
/// The size of the register space.
pub const REGISTER_BYTES: usize = 4096;
/// The size of the data window.
pub const WINDOW_BYTES: usize = 524288;
/// Where the reply ring begins in the window. The request ring begins at 0.
pub const REPLY_OFFSET: usize = 262144;
/// The largest ring. A ring in host memory is aligned to this.
pub const MAX_RING_BYTES: usize = 131072;
/// Frames, transfers and positions in a ring are whole lines of this size.
pub const LINE_BYTES: usize = 64;
/// The words that a slot holds besides a recipe and a payload.
pub const FRAMING_WORDS: usize = 4;
/// A payload that fits the slots of every card, in both directions.
pub const BASIC_PAYLOAD_WORDS: usize = 1016;
/// The longest recipe and payload of a request, in slots of the full size.
pub const MAX_PAYLOAD_WORDS: usize = 2044;
/// The longest recipe and payload of a reply, in slots of the full size.
pub const MAX_REPLY_WORDS: usize = 4092;
/// The longest program image.
pub const MAX_PROGRAM_WORDS: usize = 1048576;
/// The words in one step of a program frame's address.
pub const PROGRAM_UNIT_WORDS: usize = 16;
/// The cycles in one step of `BOUNDS.LIMIT`.
pub const LIMIT_UNIT_CYCLES: usize = 512;
/// The constant `MAGIC`.
pub const REG_MAGIC: usize = 0;
/// The constant `INTERFACE_VERSION`.
pub const REG_VERSION: usize = 4;
/// What the card holds.
pub const REG_CONFIG: usize = 8;
/// The state of the whole card.
pub const REG_STATE: usize = 12;
/// The card's sizes, each as a power of two.
pub const REG_SIZES: usize = 16;
/// Makes `SIGNED.SESSION` the owner, if the card is ready and has none.
pub const REG_CLAIM: usize = 20;
/// Ends the session. The card drops all work and clears itself. Programs and counters survive.
pub const REG_CLOSE: usize = 24;
/// Copies the three counters, in one cycle, to the registers that show them.
pub const REG_SNAPSHOT: usize = 28;
/// The lines that the host has written to the request ring.
pub const REG_SUBMIT: usize = 32;
/// The lines that the host has read from the reply ring. The card then zeroes them.
pub const REG_RELEASE: usize = 36;
/// The host's positions, as the card last heard them.
pub const REG_DOORBELLS: usize = 40;
/// The card's positions.
pub const REG_PROGRESS: usize = 44;
/// Words 1 to 3 hold bits 31:16, 47:32 and 63:48 of the ring's bus address. `RING_START` in word 0 fixes them until the session ends.
pub const REG_HOST_RING: usize = 48;
/// The words in `HOST_RING`.
pub const REG_HOST_RING_WORDS: usize = 4;
/// Cycles of the engines' clock since power-on, in steps of 32, low word first.
pub const REG_CYCLES: usize = 64;
/// The words in `CYCLES`.
pub const REG_CYCLES_WORDS: usize = 2;
/// Cycles spent on the frames that have been answered, summed over the engines.
pub const REG_BUSY_CYCLES: usize = 72;
/// The words in `BUSY_CYCLES`.
pub const REG_BUSY_CYCLES_WORDS: usize = 2;
/// Pairs computed in those frames, known answers included.
pub const REG_PAIRINGS: usize = 80;
/// The words in `PAIRINGS`.
pub const REG_PAIRINGS_WORDS: usize = 2;
/// What the board reports of its own condition. A board with no sensors gives 0.
pub const REG_SENSORS: usize = 88;
/// The profile, the engine and each curve, as ASCII words between spaces, padded with zeros.
pub const REG_DESCRIPTION: usize = 128;
/// The words in `DESCRIPTION`.
pub const REG_DESCRIPTION_WORDS: usize = 32;
/// The card is sound.
pub const ERROR_NONE: u8 = 0x0;
/// A request claimed more words than a slot holds.
pub const ERROR_LENGTH: u8 = 0x1;
/// A request's checksum was wrong.
pub const ERROR_CHECKSUM: u8 = 0x2;
/// A request was out of order, from another session, or for an engine that is not there.
pub const ERROR_TAG: u8 = 0x3;
/// The host refused a write to its ring.
pub const ERROR_HOST_RING: u8 = 0x4;
/// The answer is the register's word.
pub const SOCKET_READ_REGISTER: u32 = 0x1;
/// The operand is the word to write. There is no answer.
pub const SOCKET_WRITE_REGISTER: u32 = 0x2;
/// The operand counts bytes, and the answer is those bytes.
pub const SOCKET_READ_BLOCK: u32 = 0x3;
/// The operand counts the bytes that follow. There is no answer.
pub const SOCKET_WRITE_BLOCK: u32 = 0x4;
/// The answer is the bus address of the harness's ring in two words, or 0 if it has none.
pub const SOCKET_FIND_HOST_RING: u32 = 0x5;
/// Like `READ_BLOCK`, but from that ring.
pub const SOCKET_READ_HOST_RING: u32 = 0x6;

use crate::bit_field::BitField;

/// How many engines.
pub const CONFIG_ENGINES: BitField = BitField { shift: 0, bits: 6 };
/// Set by the emulator's harness, and clear on a board.
pub const CONFIG_EMULATED: BitField = BitField { shift: 8, bits: 1 };
/// The card can copy its replies to host memory.
pub const CONFIG_HOST_RING: BitField = BitField { shift: 9, bits: 1 };
/// The card runs recipes.
pub const CONFIG_DIGESTS: BitField = BitField { shift: 10, bits: 1 };
/// Request slots, and reply slots, for each engine.
pub const CONFIG_SLOTS: BitField = BitField { shift: 12, bits: 2 };
/// The owner's session, or 0 if the card has no owner.
pub const STATE_SESSION: BitField = BitField { shift: 0, bits: 16 };
/// The card has finished clearing itself.
pub const STATE_READY: BitField = BitField { shift: 16, bits: 1 };
/// Why the card has halted until the session ends, or 0.
pub const STATE_ERROR: BitField = BitField { shift: 17, bits: 3 };
/// Replies are being copied to host memory.
pub const STATE_HOST_RING: BitField = BitField { shift: 20, bits: 1 };
/// The bytes in the request ring.
pub const SIZES_REQUEST_RING: BitField = BitField { shift: 0, bits: 5 };
/// The bytes in the reply ring.
pub const SIZES_REPLY_RING: BitField = BitField { shift: 5, bits: 5 };
/// The words in a request slot.
pub const SIZES_REQUEST_SLOT: BitField = BitField { shift: 10, bits: 5 };
/// The words in a reply slot.
pub const SIZES_REPLY_SLOT: BitField = BitField { shift: 15, bits: 5 };
/// The last value written to `SUBMIT`.
pub const DOORBELLS_SUBMITTED: BitField = BitField { shift: 0, bits: 15 };
/// The last value written to `RELEASE`.
pub const DOORBELLS_RELEASED: BitField = BitField { shift: 16, bits: 15 };
/// The lines of the request ring that it has read and zeroed.
pub const PROGRESS_TAKEN: BitField = BitField { shift: 0, bits: 15 };
/// The lines of replies that the host can read.
pub const PROGRESS_REPLIED: BitField = BitField { shift: 16, bits: 15 };
/// The die's temperature as an UltraScale+ system monitor's code, or 0 if the board has none.
pub const SENSORS_TEMPERATURE: BitField = BitField { shift: 0, bits: 16 };
/// The board's power state, from 0 for normal to 3 for critical.
pub const SENSORS_POWER: BitField = BitField { shift: 16, bits: 2 };
/// The board has a power state.
pub const SENSORS_HAS_POWER: BitField = BitField { shift: 18, bits: 1 };
/// The value for the register.
pub const SIGNED_VALUE: BitField = BitField { shift: 0, bits: 16 };
/// The writer's session, which is never 0.
pub const SIGNED_SESSION: BitField = BitField { shift: 16, bits: 16 };
/// The session's earlier frames, modulo 2,048.
pub const TAG_FRAME: BitField = BitField { shift: 0, bits: 11 };
/// The engine that is to run the frame.
pub const TAG_ENGINE: BitField = BitField { shift: 11, bits: 5 };
/// The session.
pub const TAG_SESSION: BitField = BitField { shift: 16, bits: 16 };
/// What the engine is to do, in its own terms. In a program frame, the first address.
pub const CONTROL_COMMAND: BitField = BitField { shift: 0, bits: 16 };
/// The words in the recipe and the payload.
pub const CONTROL_LENGTH: BitField = BitField { shift: 16, bits: 12 };
/// This is a program frame, whose payload is part of a program.
pub const CONTROL_LOADS: BitField = BitField { shift: 30, bits: 1 };
/// The engine keeps its state for the next frame.
pub const CONTROL_CONTINUES: BitField = BitField { shift: 31, bits: 1 };
/// How long the engine may take.
pub const BOUNDS_LIMIT: BitField = BitField { shift: 0, bits: 23 };
/// The words in the recipe, or 0 if there is none.
pub const BOUNDS_RECIPE: BitField = BitField { shift: 23, bits: 9 };
/// The index of the reply's `OUTCOME` word.
pub const HEAD_LAST: BitField = BitField { shift: 0, bits: 12 };
/// A recipe has yet to be run. The host never sees this set.
pub const HEAD_RECIPE: BitField = BitField { shift: 31, bits: 1 };
/// The pairs that the engine computed.
pub const OUTCOME_PAIRINGS: BitField = BitField { shift: 0, bits: 12 };
/// The engine was still busy at the frame's limit.
pub const OUTCOME_LATE: BitField = BitField { shift: 29, bits: 1 };
/// The engine's reply did not fit its slot.
pub const OUTCOME_OVERFLOW: BitField = BitField { shift: 30, bits: 1 };
/// A parity or residue check failed, in the engine or in the shell.
pub const OUTCOME_DAMAGED: BitField = BitField { shift: 31, bits: 1 };
/// The first word to read, counting from the reply's `HEAD`.
pub const STEP_ADDRESS: BitField = BitField { shift: 0, bits: 12 };
/// How many words to read.
pub const STEP_WORDS: BitField = BitField { shift: 12, bits: 12 };
/// The address goes down, not up.
pub const STEP_DESCENDS: BitField = BitField { shift: 24, bits: 1 };
/// Each word is hashed from its lowest byte, not its highest.
pub const STEP_SWAPS: BitField = BitField { shift: 25, bits: 1 };
/// The words go to SHA-256, not to the host.
pub const STEP_HASHES: BitField = BitField { shift: 26, bits: 1 };
/// The bytes of each hashed word that are carried over into the next.
pub const STEP_CARRIED: BitField = BitField { shift: 27, bits: 2 };
/// The message ends with this step, and its digest goes to the host.
pub const STEP_FINISHES: BitField = BitField { shift: 29, bits: 1 };
/// Another step follows.
pub const STEP_MORE: BitField = BitField { shift: 31, bits: 1 };
