//! What a card says about itself.

use crate::bit_field::BitField;
use crate::bus::Bus;
use crate::fault::{Fault, FaultKind};
use crate::registers::*;

/// The gateware's own counts since power-on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Cycles spent on frames, summed over the engines.
    pub busy_cycles: u64,
    /// Pairs computed, known answers included.
    pub pairings: u64,
    /// All cycles of the engines' clock. An emulator's stands still while it is idle.
    pub cycles: u64,
    /// How many engines share `busy_cycles`.
    pub engines: u32,
}

/// What a card says that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// The name of its image.
    pub profile: String,
    /// The kind of its engines.
    pub engine: String,
    /// The curves that it claims.
    pub curves: Vec<String>,
    /// How many engines it holds.
    pub engines: usize,
    /// Whether it is the RTL under Verilator.
    pub emulated: bool,
    /// Whether it runs a frame's recipe.
    pub digests: bool,
    /// Whether it can copy its replies to host memory.
    pub host_ring: bool,
    /// The frames that an engine can hold.
    pub slots: usize,
    /// The longest recipe and payload of a request.
    pub max_payload_words: usize,
    /// The longest recipe and payload of a reply.
    pub max_reply_words: usize,
    /// The size of its request ring.
    pub request_ring_bytes: usize,
    /// The size of its reply ring.
    pub reply_ring_bytes: usize,
}

impl Description {
    pub(super) fn read(bus: &mut dyn Bus) -> Result<Self, Fault> {
        // A damaged read can look like another image, so a refusal must come out the same twice too.
        let read = || match Self::read_once(bus) {
            Err(fault) if fault.kind() == FaultKind::Incompatible => Ok(Err(fault.to_string())),
            other => other.map(Ok),
        };
        read_twice("identity", read)?.map_err(incompatible)
    }

    fn read_once(bus: &mut dyn Bus) -> Result<Self, Fault> {
        let magic = read_live(bus, REG_MAGIC)?;
        if magic != MAGIC {
            let cause = format!(
                "this is no pairing card: its first word is {magic:#010x}, not {MAGIC:#010x}"
            );
            return Err(incompatible(cause));
        }
        let version = read_live(bus, REG_VERSION)?;
        if version != INTERFACE_VERSION {
            return Err(incompatible(format!(
                "the card has interface version {version}, and this driver has version \
                 {INTERFACE_VERSION}"
            )));
        }
        let config = read_live(bus, REG_CONFIG)?;
        let engines = CONFIG_ENGINES.get(config) as usize;
        if !(1..=MAX_ENGINES).contains(&engines) {
            return Err(incompatible(format!("the card claims {engines} engines")));
        }
        let mut names = read_names(bus)?.into_iter();
        let (Some(profile), Some(engine)) = (names.next(), names.next()) else {
            return Err(incompatible("the card's description is malformed"));
        };
        let sizes = read_live(bus, REG_SIZES)?;
        let impossible = || incompatible("the card claims a size that no shell has");
        let size = |field: BitField, most: usize| {
            let size = 1 << field.get(sizes);
            (1024..=most).contains(&size).then_some(size).ok_or_else(impossible)
        };
        let slot = |field| Ok(size(field, 1 << CONTROL_LENGTH.bits)? - FRAMING_WORDS);
        let slots @ 1.. = CONFIG_SLOTS.get(config) as usize else { return Err(impossible()) };
        Ok(Self {
            profile,
            engine,
            curves: names.collect(),
            engines,
            emulated: CONFIG_EMULATED.get(config) == 1,
            digests: CONFIG_DIGESTS.get(config) == 1,
            host_ring: CONFIG_HOST_RING.get(config) == 1,
            slots,
            max_payload_words: slot(SIZES_REQUEST_SLOT)?,
            max_reply_words: slot(SIZES_REPLY_SLOT)?,
            request_ring_bytes: size(SIZES_REQUEST_RING, MAX_RING_BYTES)?,
            reply_ring_bytes: size(SIZES_REPLY_RING, MAX_RING_BYTES)?,
        })
    }
}

impl Counters {
    /// Reads the last snapshot.
    pub(super) fn read(bus: &mut dyn Bus, engines: usize) -> Result<Self, Fault> {
        let mut wide = |offset| -> Result<u64, Fault> {
            Ok(u64::from(bus.read_register(offset)?) | u64::from(read_live(bus, offset + 4)?) << 32)
        };
        read_twice("counters", || {
            let (busy_cycles, pairings) = (wide(REG_BUSY_CYCLES)?, wide(REG_PAIRINGS)?);
            Ok(Self { busy_cycles, pairings, cycles: wide(REG_CYCLES)?, engines: engines as u32 })
        })
    }
}

/// Empty if any name is not plain, since they reach file paths, logs and metric labels.
fn read_names(bus: &mut dyn Bus) -> Result<Vec<String>, Fault> {
    let mut bytes = Vec::new();
    for word in 0..REG_DESCRIPTION_WORDS {
        bytes.extend(read_live(bus, REG_DESCRIPTION + 4 * word)?.to_le_bytes());
    }
    let text: String = bytes.into_iter().take_while(|byte| *byte != 0).map(char::from).collect();
    let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || " -_".contains(c));
    Ok(text.split_whitespace().filter(|_| plain).map(String::from).collect())
}

fn incompatible(cause: impl Into<String>) -> Fault {
    FaultKind::Incompatible.because(cause)
}

fn dead_link() -> Fault {
    FaultKind::DeadLink.because(
        "the card reads as all ones: its link is down, or a transfer timed out, after which an \
         AWS F2 image may need loading again with `fpga-load-local-image -F`",
    )
}

/// Reads a register in which all ones is never a valid value.
pub(super) fn read_live(bus: &mut dyn Bus, offset: usize) -> Result<u32, Fault> {
    live(bus.read_register(offset)?)
}

pub(super) fn live(word: u32) -> Result<u32, Fault> {
    match word {
        u32::MAX => Err(dead_link()),
        word => Ok(word),
    }
}

/// Registers have no checksum, so those that nothing else confirms must read the same twice.
pub(super) fn read_twice<T: PartialEq>(
    what: &str,
    mut read: impl FnMut() -> Result<T, Fault>,
) -> Result<T, Fault> {
    let first = read()?;
    if first != read()? {
        return Err(FaultKind::Corrupt.because(format!("two reads of the card's {what} differ")));
    }
    Ok(first)
}
