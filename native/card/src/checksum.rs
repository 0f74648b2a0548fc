//! The checksum of frames and programs.

/// The CRC-32C of little-endian words.
pub fn checksum(words: &[u32]) -> u32 {
    // On long inputs the library merges three streams through tables, indexed by secret data.
    const RUN_BYTES: usize = 256;
    bytemuck::cast_slice(words).chunks(RUN_BYTES).fold(0, crc32c::crc32c_append)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_is_that_of_iscsi() {
        // RFC 3720, B.4.
        assert_eq!(checksum(&[0; 8]), 0x8a91_36aa);
        assert_eq!(checksum(&[u32::MAX; 8]), 0x62a8_ab43);
        assert_eq!(checksum(&[0x0707_0707; 200]), crc32c::crc32c(&[7; 800]));
    }
}
