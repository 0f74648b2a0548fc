//! A card that is bound to `vfio-pci`. The IOMMU lets it write to its ring and nowhere else, and
//! the kernel takes that away when this process ends. The calls are those of `linux/vfio.h`.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::Path;

use super::bar::{Bars, PinnedRing, combining_window};
use super::device::{open_device, unreachable};
use super::huge_page::enable_bus_mastering;
use super::mapping::Mapping;
use crate::fault::Fault;
use crate::registers::{MAX_RING_BYTES, REGISTER_BYTES, WINDOW_BYTES};

const fn request(number: u32) -> u32 {
    (b';' as u32) << 8 | (100 + number)
}

const SET_IOMMU: u32 = request(2);
const GROUP_SET_CONTAINER: u32 = request(4);
const GROUP_GET_DEVICE_FD: u32 = request(6);
const DEVICE_GET_REGION_INFO: u32 = request(8);
const IOMMU_MAP_DMA: u32 = request(13);
const TYPE1V2_IOMMU: usize = 3;
const MAP_READ_AND_WRITE: u32 = 0b11;
const CONFIG_REGION: u32 = 7;

/// Above 4 GiB, clear of the ranges that x86 and Arm keep for interrupts.
const RING_ADDRESS: u64 = 1 << 32;

#[repr(C)]
#[derive(Default)]
struct RegionInfo {
    argsz: u32,
    flags: u32,
    index: u32,
    cap_offset: u32,
    size: u64,
    offset: u64,
}

#[repr(C)]
struct DmaMap {
    argsz: u32,
    flags: u32,
    vaddr: u64,
    iova: u64,
    size: u64,
}

const _: () = assert!(size_of::<RegionInfo>() == 32 && size_of::<DmaMap>() == 32);

/// Opens the PCI function whose sysfs folder is `device`. `root` holds `dev`.
pub fn open(root: &Path, device: &Path) -> Result<Bars, Fault> {
    let name = device.file_name().unwrap_or_default().to_string_lossy();
    let failed = |error| unreachable(format!("cannot open {name} through VFIO: {error}"));
    let group = fs::read_link(device.join("iommu_group")).map_err(failed)?;
    let container = open_device(&root.join("dev/vfio/vfio"))?;
    let group = open_device(&root.join("dev/vfio").join(group.file_name().unwrap_or_default()))?;
    attach(container, &group, &name, device).map_err(failed)
}

fn attach(container: File, group: &File, name: &str, device: &Path) -> io::Result<Bars> {
    let (name, container_fd) = (CString::new(name)?, container.as_raw_fd());
    // SAFETY: these calls take a pointer to a descriptor, a number, and a pointer to a C string. The
    // last returns a new descriptor, which nothing else owns and which keeps the group open.
    let file = unsafe {
        ioctl(group, GROUP_SET_CONTAINER, (&raw const container_fd).expose_provenance())?;
        ioctl(&container, SET_IOMMU, TYPE1V2_IOMMU)?;
        File::from_raw_fd(ioctl(group, GROUP_GET_DEVICE_FD, name.as_ptr().expose_provenance())?)
    };
    enable_bus_mastering(&file, region(&file, CONFIG_REGION, 64)?)?;
    let registers = Mapping::of_file(&file, region(&file, 0, REGISTER_BYTES)?, REGISTER_BYTES)?;
    // VFIO's own mappings never combine writes.
    let window = combining_window(device)
        .or_else(|_| Mapping::of_file(&file, region(&file, 4, WINDOW_BYTES)?, WINDOW_BYTES))?;
    let advised = |error| format!("VFIO cannot pin it ({error}); raise `ulimit -l`");
    Ok(Bars::new(registers, window, file, Box::new(move || pin(&container).map_err(advised))))
}

/// Where a region of at least `bytes` lies in the device's file.
fn region(device: &File, index: u32, bytes: usize) -> io::Result<u64> {
    let mut info =
        RegionInfo { argsz: size_of::<RegionInfo>() as u32, index, ..Default::default() };
    // SAFETY: the call fills in at most `argsz` bytes of a `vfio_region_info`.
    unsafe { ioctl(device, DEVICE_GET_REGION_INFO, (&raw mut info).expose_provenance()) }?;
    if info.size < bytes as u64 {
        return Err(io::Error::other(format!("region {index} is smaller than {bytes} bytes")));
    }
    Ok(info.offset)
}

fn pin(container: &File) -> io::Result<PinnedRing> {
    let memory = Mapping::anonymous(MAX_RING_BYTES)?;
    let map = DmaMap {
        argsz: size_of::<DmaMap>() as u32,
        flags: MAP_READ_AND_WRITE,
        vaddr: memory.address() as u64,
        iova: RING_ADDRESS,
        size: MAX_RING_BYTES as u64,
    };
    // SAFETY: the call reads a `vfio_iommu_type1_dma_map`. The kernel holds on to the pages until
    // the container closes, so the card can reach nothing else even after they are unmapped.
    unsafe { ioctl(container, IOMMU_MAP_DMA, (&raw const map).expose_provenance()) }?;
    Ok(PinnedRing { memory, bus_address: RING_ADDRESS })
}

/// # Safety
/// `argument` must be what `request` expects.
unsafe fn ioctl(file: &File, request: u32, argument: usize) -> io::Result<i32> {
    // SAFETY: the descriptor is open, and the caller answers for the rest.
    match unsafe { libc::ioctl(file.as_raw_fd(), request as _, argument) } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result),
    }
}
