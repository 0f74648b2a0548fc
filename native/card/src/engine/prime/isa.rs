//! Generated from hw/spec/prime_isa.toml by `python -m toolchain.generate`. Do not edit.
#![allow(dead_code)]

/// Where a command holds its number of pairs
pub const PAIRS_SHIFT: usize = 8;
/// Begin a new product in each lane. A job's first frame has it, and loads the constants
pub const FIRST: u16 = 0x1;
/// Multiply together the products of neighbouring lanes that share an item
pub const FOLD: u16 = 0x2;
/// Finish, and reply with each lane's twelve coefficients
pub const VALUE: u16 = 0x4;
/// Finish, and reply with one word for each lane: 1 if its result is 1
pub const VERDICT: u16 = 0x8;
/// Compute the lines of one G2 point, and keep them until the job ends
pub const PREPARE: u16 = 0x10;
/// Pair with the point whose lines are kept: the payload has no G2 points
pub const SHARED: u16 = 0x20;
/// The host has checked that every G1 point is in its subgroup, so skip that check
pub const G1_CHECKED: u16 = 0x40;
/// The payload says of each point whether to compute its y from its x
pub const COMPRESSED: u16 = 0x80;
/// The lane's G1 point is outside its subgroup
pub const G1_OUTSIDE: u32 = 0x1;
/// The lane's G2 point is outside its subgroup
pub const G2_OUTSIDE: u32 = 0x2;
/// No point of the curve has the x of the lane's compressed G1 point
pub const G1_OFF_CURVE: u32 = 0x4;
/// No point of the twist has the x of the lane's compressed G2 point
pub const G2_OFF_CURVE: u32 = 0x8;
