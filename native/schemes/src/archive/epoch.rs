//! Epochs: weeks since 1970, which bound the life of a trapdoor. Times are Unix seconds.

const EPOCH_SECONDS: u64 = 7 * 24 * 60 * 60;
/// How far a client's clock may be from the service's.
const SKEW_SECONDS: u64 = 5 * 60;

pub fn at(now: u64) -> u32 {
    u32::try_from(now / EPOCH_SECONDS).unwrap_or(u32::MAX)
}

/// Whether the service may take a new segment of this epoch.
pub fn is_current(epoch: u32, now: u64) -> bool {
    (at(now.saturating_sub(SKEW_SECONDS))..=at(now.saturating_add(SKEW_SECONDS))).contains(&epoch)
}

/// The first epoch that another client may be in. Its clock and ours may err in opposite ways.
pub fn earliest(now: u64) -> u32 {
    at(now.saturating_sub(2 * SKEW_SECONDS))
}

/// The last, likewise.
pub fn latest(now: u64) -> u32 {
    at(now.saturating_add(2 * SKEW_SECONDS))
}
