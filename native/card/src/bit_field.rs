//! Bit fields of the card's 32-bit words.

/// A run of bits in a register or a header word.
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// The position of its lowest bit.
    pub shift: u32,
    /// Its width, below 32.
    pub bits: u32,
}

impl BitField {
    /// The field's value in `word`.
    pub const fn get(self, word: u32) -> u32 {
        self.wrap(word >> self.shift)
    }

    /// A word in which only this field is set.
    pub const fn put(self, value: u32) -> u32 {
        self.wrap(value) << self.shift
    }

    /// The part of `value` that the field can hold.
    pub const fn wrap(self, value: u32) -> u32 {
        value & ((1 << self.bits) - 1)
    }
}
