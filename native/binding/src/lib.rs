//! `pairingd._native`: the other crates, as Python sees them. It holds no logic of its own.
//!
//! The client's package builds it without the feature `service`.

mod allocator;
mod archive;
mod failure;
mod group;
mod ibe;
mod kernel;
mod streams;

#[cfg(feature = "service")]
mod catalogue;
#[cfg(feature = "service")]
mod check_card;
#[cfg(feature = "service")]
mod http2;
#[cfg(feature = "service")]
mod index_format;
#[cfg(feature = "service")]
mod index_jobs;
#[cfg(feature = "service")]
mod memory;
#[cfg(feature = "service")]
mod outcome_slot;
#[cfg(feature = "service")]
mod pool;
#[cfg(feature = "service")]
mod reply;
#[cfg(feature = "service")]
mod request;
mod sm9;
#[cfg(feature = "service")]
mod status;
#[cfg(feature = "service")]
mod wiping;
#[cfg(feature = "service")]
mod wire;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::allocator::{avoid_huge_pages, trim_small_blocks};
    #[pymodule_export]
    use crate::archive::client::{ArchiveClient, ArchiveKey, ArchiveOperation};
    #[pymodule_export]
    use crate::failure::Refused;
    #[pymodule_export]
    use crate::group::{Arithmetic, Element, Points};
    #[pymodule_export]
    use crate::ibe::files::{IbeFile, ibe_decrypt_all, ibe_unwrap, ibe_wrap};
    #[pymodule_export]
    use crate::ibe::keys::{IbeAuthority, IbePrivateKey, IbeShare, ibe_name};
    #[pymodule_export]
    use crate::ibe::one_time_key::{OneTimeKey, OneTimePublicKey};
    #[pymodule_export]
    use crate::kernel::{choose_kernel, current_kernel, kernels};

    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::archive::{
        layout::{field_bytes, is_current_epoch, read_parts, write_found, write_part},
        search::SegmentSearch,
    };
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::catalogue::{card_address, curves, discover_cards};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::check_card::check_card;
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::http2::Http2;
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::index_format::{IndexFormat, IndexReader, Trapdoor, choose};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::index_jobs::{PageSearch, PointCheck};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::memory::{Memory, Permit};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::pool::Pool;
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::reply::Reply;
    #[pymodule_export]
    use crate::sm9::{Sm9Key, sm9_signature_parts};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::wiping::{wipe_python_blocks, wipe_thread};
    #[cfg(feature = "service")]
    #[pymodule_export]
    use crate::wire::{Limits, Route, Upload, openapi, routes};
}
