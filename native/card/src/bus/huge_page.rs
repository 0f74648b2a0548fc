//! A ring in a huge page, for a host without an IOMMU.
//!
//! The card writes to a physical address, so the page must outlive this process: after `kill -9`
//! the card goes on until its lease runs out. A file in hugetlbfs keeps the page, and is
//! never removed.
//!
//! Only a process with `CAP_SYS_ADMIN` can learn that address. It leaves a note of it in the page,
//! behind the ring, for those that cannot. The note goes when the page does, so it is never stale.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use super::bar::PinnedRing;
use super::mapping::Mapping;
use crate::registers::MAX_RING_BYTES;

/// Pins the ring of the PCI function whose sysfs folder is `device`. `root` holds `dev` and `proc`.
pub fn pin(root: &Path, device: &Path) -> Result<PinnedRing, String> {
    if translates(device) {
        return Err("the card is behind an IOMMU, so bind it to vfio-pci".into());
    }
    let name = device.file_name().unwrap_or_default().display();
    let path = root.join(format!("dev/hugepages/pairingd-{name}"));
    let advised = |error: io::Error| {
        format!("cannot map {} ({error}); reserve a huge page, or use vfio-pci", path.display())
    };
    let folder = fs::metadata(root.join("dev/hugepages")).map_err(advised)?;
    // Only hugetlbfs has blocks this large. Any other file's pages are scattered, and can move.
    let page_bytes = folder.blksize() as usize;
    if page_bytes < 2 << 20 {
        return Err("/dev/hugepages is not a hugetlbfs; mount one there, or use vfio-pci".into());
    }
    let mut options = File::options();
    let file =
        options.read(true).write(true).create(true).mode(0o600).open(&path).map_err(advised)?;
    let mut memory = Mapping::of_file(&file, 0, page_bytes).map_err(advised)?;
    memory.write(0, 0u64);
    let bus_address = match physical_address(&root.join("proc/self/pagemap"), memory.address()) {
        Ok(address) => {
            write_note(&mut memory, address);
            // If this fails, a service under another user says that it cannot map the file.
            let _ = share(&file, device);
            address
        }
        Err(cause) => read_note(&mut memory).ok_or(cause)?,
    };
    if !bus_address.is_multiple_of(page_bytes.max(MAX_RING_BYTES) as u64) {
        return Err(format!("{} is not a huge page", path.display()));
    }
    let config = device.join("config");
    let enabled = File::options().read(true).write(true).open(&config);
    enabled
        .and_then(|file| enable_bus_mastering(&file, 0))
        .map_err(|error| format!("cannot enable bus mastering in {}: {error}", config.display()))?;
    Ok(PinnedRing { memory, bus_address })
}

/// The address is followed by its complement, so that a blank page has no note.
fn write_note(page: &mut Mapping, address: u64) {
    page.write(MAX_RING_BYTES, address);
    page.write(MAX_RING_BYTES + 8, !address);
}

fn read_note(page: &mut Mapping) -> Option<u64> {
    let address: u64 = page.read(MAX_RING_BYTES);
    (page.read::<u64>(MAX_RING_BYTES + 8) == !address).then_some(address)
}

/// Opens the page to the group that may drive the card, and so can read all that it holds anyway.
fn share(page: &File, device: &Path) -> io::Result<()> {
    let registers = fs::metadata(device.join("resource0"))?;
    fchown(page, None, Some(registers.gid()))?;
    page.set_permissions(Permissions::from_mode(0o600 | registers.mode() & 0o060))
}

/// Whether the card's addresses are not physical ones.
fn translates(device: &Path) -> bool {
    let group = device.join("iommu_group");
    group.exists()
        && !fs::read_to_string(group.join("type")).is_ok_and(|kind| kind.trim() == "identity")
}

/// Linux's Documentation/admin-guide/mm/pagemap.rst gives the layout of an entry.
pub fn physical_address(pagemap: &Path, address: usize) -> Result<u64, String> {
    const PRESENT: u64 = 1 << 63;
    const FRAME: u64 = (1 << 55) - 1;
    let page_bytes = page_size::get();
    let mut entry = [0; 8];
    let read = |file: File| file.read_exact_at(&mut entry, (address / page_bytes * 8) as u64);
    File::open(pagemap)
        .and_then(read)
        .map_err(|error| format!("cannot read the page map: {error}"))?;
    match u64::from_ne_bytes(entry) {
        entry if entry & PRESENT == 0 || entry & FRAME == 0 => {
            Err("a huge page's address is shown only to a process with CAP_SYS_ADMIN, so run \
                 `pairingd check-card` with that once after each boot"
                .into())
        }
        entry => Ok((entry & FRAME) * page_bytes as u64),
    }
}

/// Lets a function whose configuration space lies at `offset` in `file` answer and make accesses.
pub fn enable_bus_mastering(file: &File, offset: u64) -> io::Result<()> {
    const COMMAND: u64 = 4;
    const MEMORY_AND_MASTER: u16 = 0b110;
    let mut bytes = [0; 2];
    file.read_exact_at(&mut bytes, offset + COMMAND)?;
    let command = u16::from_le_bytes(bytes);
    if command & MEMORY_AND_MASTER == MEMORY_AND_MASTER {
        return Ok(());
    }
    file.write_all_at(&(command | MEMORY_AND_MASTER).to_le_bytes(), offset + COMMAND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_outlives_its_writer_and_the_clearing_of_the_ring() {
        let (file, bytes) = (tempfile::tempfile().unwrap(), 2 * MAX_RING_BYTES);
        file.set_len(bytes as u64).unwrap();
        let map = || Mapping::of_file(&file, 0, bytes).unwrap();
        assert_eq!(read_note(&mut map()), None);
        write_note(&mut map(), 7 << 21);
        map().zero(0, MAX_RING_BYTES);
        assert_eq!(read_note(&mut map()), Some(7 << 21));
        map().write(MAX_RING_BYTES, 6u64 << 21);
        assert_eq!(read_note(&mut map()), None);
    }

    #[test]
    fn the_page_is_opened_to_the_cards_group_only_if_the_card_is() {
        let device = tempfile::tempdir().unwrap();
        let registers = File::create(device.path().join("resource0")).unwrap();
        for (card_mode, page_mode) in [(0o600, 0o600), (0o666, 0o660)] {
            registers.set_permissions(Permissions::from_mode(card_mode)).unwrap();
            let page = tempfile::tempfile().unwrap();
            share(&page, device.path()).unwrap();
            assert_eq!(page.metadata().unwrap().mode() & 0o777, page_mode);
        }
    }
}
