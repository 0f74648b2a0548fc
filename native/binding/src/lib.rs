//! `pairingd._native`: the other crates, as Python sees them. It holds no logic of its own.

mod allocator;
mod catalogue;
mod check_card;
mod failure;
mod group;
mod http2;
mod index_format;
mod index_jobs;
mod kernel;
mod memory;
mod pool;
mod reply;
mod request;
mod status;
mod wire;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::allocator::{avoid_huge_pages, trim_small_blocks};
    #[pymodule_export]
    use crate::catalogue::{card_address, curves, discover_cards};
    #[pymodule_export]
    use crate::check_card::check_card;
    #[pymodule_export]
    use crate::failure::Refused;
    #[pymodule_export]
    use crate::group::{Arithmetic, Element, Points};
    #[pymodule_export]
    use crate::http2::Http2;
    #[pymodule_export]
    use crate::index_format::{IndexFormat, IndexReader, Trapdoor, choose};
    #[pymodule_export]
    use crate::index_jobs::{PageSearch, PointCheck};
    #[pymodule_export]
    use crate::kernel::{choose_kernel, current_kernel, kernels};
    #[pymodule_export]
    use crate::memory::{Memory, Permit};
    #[pymodule_export]
    use crate::pool::Pool;
    #[pymodule_export]
    use crate::reply::Reply;
    #[pymodule_export]
    use crate::wire::{Limits, Route, Upload, openapi, routes};
}
