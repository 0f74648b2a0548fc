//! The PCIe buses on a made-up sysfs tree, with plain files for BARs and device nodes, and the
//! socket against a scripted peer.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use tempfile::TempDir;

use super::bar::{Bars, PinnedRing};
use super::mapping::Mapping;
use super::*;
use crate::fault::FaultKind;
use crate::registers::{MAX_RING_BYTES, REGISTER_BYTES, WINDOW_BYTES};

const OURS: (u16, u16) = (0x7061, 0x6972);
const THEIRS: (u16, u16) = (0xfedd, 0x1d51);
const F2: (u16, u16) = (0x1d0f, 0xf010);
const ALVEO: (u16, u16) = (0x10ee, 0x903f);

struct Tree(TempDir);

impl Tree {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn host(&self) -> Host {
        Host { root: self.0.path().into() }
    }

    fn file(&self, path: &str, bytes: usize) -> File {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create_new(path).unwrap();
        file.set_len(bytes as u64).unwrap();
        file
    }

    fn function(&self, name: &str, ids: (u16, u16), subsystem: (u16, u16)) -> PathBuf {
        let device = self.0.path().join("sys/bus/pci/devices").join(name);
        fs::create_dir_all(&device).unwrap();
        let attributes = ["vendor", "device", "subsystem_vendor", "subsystem_device"];
        for (attribute, id) in attributes.iter().zip([ids.0, ids.1, subsystem.0, subsystem.1]) {
            fs::write(device.join(attribute), format!("{id:#06x}\n")).unwrap();
        }
        device
    }

    /// The files behind the registers, the window as written, and the window as read.
    fn f2(&self, name: &str) -> [File; 3] {
        self.function(name, F2, OURS);
        let bar = |bar, bytes| self.file(&format!("sys/bus/pci/devices/{name}/{bar}"), bytes);
        let window = bar("resource4", 1 << 20);
        [bar("resource0", 1 << 16), window.try_clone().unwrap(), window]
    }

    fn alveo(&self, name: &str, instance: u32, subsystem: (u16, u16)) -> [File; 3] {
        let device = self.function(name, ALVEO, subsystem);
        let class = self.0.path().join("sys/class/xdma");
        fs::create_dir_all(&class).unwrap();
        ["user", "h2c_0", "c2h_0"].map(|suffix| {
            let node = format!("xdma{instance}_{suffix}");
            let child = device.join("xdma").join(&node);
            fs::create_dir_all(&child).unwrap();
            symlink(&device, child.join("device")).unwrap();
            symlink(&child, class.join(&node)).unwrap();
            self.file(&format!("dev/{node}"), 1 << 20)
        })
    }

    fn both(&self) -> [(Box<dyn Bus>, [File; 3]); 2] {
        let (f2, alveo) = (self.f2("0000:34:00.0"), self.alveo("0000:3b:00.0", 2, OURS));
        let host = self.host();
        [(host.open_pci("0000:34:00.0").unwrap(), f2), (host.open_xdma(2).unwrap(), alveo)]
    }
}

fn fault<T>(result: Result<T, Fault>) -> (FaultKind, String) {
    let fault = result.err().expect("it should fail");
    (fault.kind(), fault.to_string())
}

fn peek<const N: usize>(file: &File, offset: u64) -> [u8; N] {
    let mut bytes = [0; N];
    file.read_exact_at(&mut bytes, offset).unwrap();
    bytes
}

#[test]
fn discovery_finds_our_images_and_no_others() {
    let tree = Tree::new();
    assert_eq!(tree.host().discover(), []);
    tree.f2("0000:34:00.0");
    tree.alveo("0000:3b:00.0", 1, OURS);
    tree.alveo("0000:3c:00.0", 0, THEIRS);
    tree.function("0000:3d:00.0", ALVEO, OURS);
    tree.function("0000:35:00.0", F2, THEIRS);
    tree.function("0000:34:00.1", (0x1d0f, 0x9248), OURS);
    tree.function("0000:00:1f.0", (0x8086, 0xf010), OURS);
    fs::remove_file(tree.function("0000:36:00.0", F2, OURS).join("vendor")).unwrap();

    let found: Vec<_> = tree.host().discover().iter().map(Address::to_string).collect();
    assert_eq!(found, ["pci:0000:34:00.0", "pci:0000:3d:00.0", "xdma:1"]);
}

#[test]
fn a_card_that_cannot_be_opened_says_why() {
    let tree = Tree::new();
    tree.function("0000:35:00.0", F2, THEIRS);
    tree.alveo("0000:3c:00.0", 0, THEIRS);
    tree.function("0000:3d:00.0", ALVEO, OURS);
    tree.f2("0000:34:00.0")[1].set_len(4096).unwrap();
    let host = tree.host();
    for (opened, kind, cause) in [
        (host.open_pci("0000:35:00.0"), FaultKind::Incompatible, "7061:6972"),
        (host.open_xdma(0), FaultKind::Incompatible, "7061:6972"),
        (host.open_pci("0000:34:00.0"), FaultKind::Incompatible, "resource4 is smaller"),
        (host.open_pci("0000:3d:00.0"), FaultKind::Unreachable, "xdma kernel module"),
        (host.open_pci("0000:99:00.0"), FaultKind::Unreachable, "no PCI function"),
        (host.open_xdma(7), FaultKind::Unreachable, "no XDMA device 7"),
    ] {
        let fault = fault(opened);
        assert!(fault.0 == kind && fault.1.contains(cause), "{fault:?}");
    }
}

#[test]
fn words_land_where_they_are_addressed() {
    for (mut bus, [registers, to_card, from_card]) in Tree::new().both() {
        bus.write_register(0xffc, 0x0403_0201).unwrap();
        assert_eq!(peek(&registers, 0xffb), [0, 1, 2, 3, 4, 0]);
        registers.write_all_at(b"PAIR", 8).unwrap();
        assert_eq!(bus.read_register(8).unwrap(), 0x5249_4150);

        let words: Vec<u32> = (1..=32).collect();
        let last = WINDOW_BYTES - 128;
        bus.write_block(last, &words).unwrap();
        assert_eq!(peek(&to_card, last as u64 - 1), [0, 1, 0, 0, 0, 2, 0, 0, 0, 3]);
        from_card.write_all_at(&peek::<128>(&to_card, last as u64), 0x4000).unwrap();
        let mut read = [0; 32];
        bus.read_block(0x4000, &mut read).unwrap();
        assert_eq!(read[..], words);
    }
}

#[test]
fn stray_accesses_are_refused_though_the_device_would_take_them() {
    for (mut bus, _) in Tree::new().both() {
        for offset in [2, REGISTER_BYTES, usize::MAX - 3] {
            assert!(bus.read_register(offset).is_err() && bus.write_register(offset, 1).is_err());
        }
        let beyond = [(WINDOW_BYTES - 64, 32), (usize::MAX - 63, 16)];
        for (offset, words) in [(4, 16), (0, 15), (0, 0), (0, 32784)].into_iter().chain(beyond) {
            assert!(bus.write_block(offset, &vec![1; words]).is_err(), "{offset} {words}");
            assert!(bus.read_block(offset, &mut vec![0; words]).is_err(), "{offset} {words}");
        }
    }
}

#[test]
fn a_short_dma_is_a_fault() {
    let tree = Tree::new();
    tree.alveo("0000:3b:00.0", 0, OURS)[2].set_len(100).unwrap();
    let read = tree.host().open_xdma(0).unwrap().read_block(64, &mut [0; 16]);
    assert_eq!(fault(read), (FaultKind::Corrupt, "XDMA moved 36 bytes of 64".into()));
}

#[test]
fn a_card_has_one_driver_under_either_of_its_addresses() {
    let tree = Tree::new();
    let held = tree.both();
    for function in ["0000:34:00.0", "0000:3b:00.0"] {
        assert!(fault(tree.host().open_pci(function)).1.ends_with("is in use"));
    }
    drop(held);
    assert!(tree.host().open_pci("0000:34:00.0").is_ok());
    assert!(tree.host().open_pci("0000:3b:00.0").is_ok());
}

#[test]
fn opening_again_maps_the_image_that_is_loaded_now() {
    let tree = Tree::new();
    for image in [1, 2] {
        tree.f2("0000:34:00.0")[0].write_all_at(&[image], 0).unwrap();
        let mut bus = tree.host().open_pci("0000:34:00.0").unwrap();
        assert_eq!(bus.read_register(0).unwrap(), u32::from(image));
        fs::remove_dir_all(tree.0.path().join("sys")).unwrap();
    }
}

#[test]
fn a_dead_link_is_named_and_never_written_to() {
    for (bus, [registers, ..]) in Tree::new().both() {
        registers.write_all_at(&[0xff; REGISTER_BYTES], 0).unwrap();
        let (kind, cause) = fault(crate::Card::attach(bus));
        assert!(kind == FaultKind::DeadLink && cause.contains("F2 image may need loading"));
        assert_eq!(peek(&registers, 0), [0xff; REGISTER_BYTES]);
    }
}

#[test]
fn another_interface_version_is_named_and_never_written_to() {
    for (bus, [registers, ..]) in Tree::new().both() {
        registers.write_all_at(b"PAIR\x03", 0).unwrap();
        let (kind, cause) = fault(crate::Card::attach(bus));
        assert!(kind == FaultKind::Incompatible && cause.contains("interface version 3"));
        assert_eq!(peek(&registers, 8), [0; 64]);
    }
}

#[test]
fn requests_go_through_the_write_combining_mapping_if_there_is_one() {
    let tree = Tree::new();
    let [_, plain, _] = tree.f2("0000:34:00.0");
    let combining = tree.file("sys/bus/pci/devices/0000:34:00.0/resource4_wc", 1 << 20);
    tree.host().open_pci("0000:34:00.0").unwrap().write_block(64, &[7; 16]).unwrap();
    assert_eq!((peek(&combining, 64), peek(&plain, 64)), ([7], [0]));
}

#[test]
fn a_pinned_ring_is_zeroed_as_it_is_read_and_when_it_is_given_up() {
    let tree = Tree::new();
    tree.f2("0000:34:00.0");
    let page = tree.file("page", 0);
    page.write_all_at(&[9; MAX_RING_BYTES], 0).unwrap();
    let shared = page.try_clone().unwrap();
    let pin = Box::new(move || {
        let memory = Mapping::of_file(&shared, 0, MAX_RING_BYTES).unwrap();
        Ok(PinnedRing { memory, bus_address: 1 << 21 })
    });
    let mut bus =
        Bars::from_sysfs(&tree.0.path().join("sys/bus/pci/devices/0000:34:00.0"), pin).unwrap();
    let mut words = [0; 16];
    assert!(bus.read_ring(0, &mut words).is_err());
    assert!(matches!(bus.pin_ring(), Ok(HostRing::At(0x20_0000))));
    assert_eq!(peek(&page, 0), [0; MAX_RING_BYTES]);

    page.write_all_at(&[1; 128], 64).unwrap();
    bus.read_ring(64, &mut words).unwrap();
    assert_eq!((words, peek(&page, 127)), ([0x0101_0101; 16], [0, 1]));
    assert!(bus.read_ring(MAX_RING_BYTES - 64, &mut [0; 32]).is_err());
    drop(bus);
    assert_eq!(peek(&page, 0), [0; MAX_RING_BYTES]);
}

#[test]
fn a_host_that_cannot_pin_a_ring_safely_says_why() {
    let tree = Tree::new();
    tree.f2("0000:34:00.0");
    let cause = || match tree.host().open_pci("0000:34:00.0").unwrap().pin_ring().unwrap() {
        HostRing::Unavailable(cause) => cause,
        _ => panic!("the card would write to memory that can be freed"),
    };
    assert!(cause().contains("reserve a huge page"));
    fs::create_dir_all(tree.0.path().join("dev/hugepages")).unwrap();
    assert!(cause().contains("not a hugetlbfs"));
    tree.file("sys/bus/pci/devices/0000:34:00.0/iommu_group/type", 0)
        .write_all(b"DMA-FQ\n")
        .unwrap();
    assert!(cause().contains("behind an IOMMU"));
}

#[test]
fn a_physical_address_is_believed_only_if_the_kernel_shows_it() {
    let tree = Tree::new();
    let (pagemap, page) = (tree.file("pagemap", 0), page_size::get());
    let address_in = |entry: u64| {
        pagemap.write_all_at(&entry.to_ne_bytes(), 8 * 5).unwrap();
        huge_page::physical_address(&tree.0.path().join("pagemap"), 5 * page)
    };
    assert_eq!(address_in(1 << 63 | 1 << 61 | 0x200), Ok(0x200 * page as u64));
    assert!(address_in(1 << 63 | 1 << 61).unwrap_err().contains("CAP_SYS_ADMIN"));
    assert!(address_in(1 << 62 | 0x200).is_err());
}

#[test]
fn bus_mastering_is_enabled_and_nothing_else_changed() {
    let config = Tree::new().file("config", 0);
    config.write_all_at(&[1, 2, 3, 4, 0x40, 0x05, 7], 256).unwrap();
    huge_page::enable_bus_mastering(&config, 256).unwrap();
    assert_eq!(peek(&config, 256), [1, 2, 3, 4, 0x46, 0x05, 7]);
}

#[test]
fn a_card_that_is_bound_to_vfio_is_opened_through_its_group() {
    let tree = Tree::new();
    let device = tree.function("0000:34:00.0", F2, OURS);
    symlink("../../drivers/vfio-pci", device.join("driver")).unwrap();
    symlink("../../kernel/iommu_groups/17", device.join("iommu_group")).unwrap();
    tree.file("dev/vfio/vfio", 0);
    assert!(fault(tree.host().open_pci("0000:34:00.0")).1.contains("dev/vfio/17"));
    // A plain file refuses the first call.
    tree.file("dev/vfio/17", 0);
    assert!(fault(tree.host().open_pci("0000:34:00.0")).1.contains("through VFIO"));
}

#[test]
fn a_mount_that_an_image_load_has_emptied_is_named() {
    let tree = Tree::new();
    fs::create_dir_all(tree.0.path().join("sys/bus/pci/devices/0000:34:00.0")).unwrap();
    let (kind, cause) = fault(tree.host().open_pci("0000:34:00.0"));
    assert!(kind == FaultKind::Unreachable && cause.contains("mount the folder above it"));
}

#[test]
fn a_card_that_has_an_owner_is_never_written_to() {
    for (bus, [registers, ..]) in Tree::new().both() {
        let words = [0x5249_4150, 2, 0x2001, 0x1_beef, 16 | 17 << 5 | 11 << 10 | 12 << 15];
        registers.write_all_at(words.map(u32::to_le_bytes).as_flattened(), 0).unwrap();
        registers.write_all_at(b"eta163 binary ss163", 0x80).unwrap();
        let (kind, cause) = fault(crate::Card::attach(bus));
        assert!(kind == FaultKind::Unreachable && cause.contains("in use by another process"));
        assert_eq!(peek(&registers, 20), [0; 64]);
    }
}

#[test]
fn a_socket_posts_writes_and_sees_a_hang_up() {
    let folder = TempDir::new().unwrap();
    let address = Address::Unix(folder.path().join("card"));
    assert_eq!(fault(connect(&address)).0, FaultKind::Unreachable);

    let listener = UnixListener::bind(folder.path().join("card")).unwrap();
    let mut bus = connect(&address).unwrap();
    let (mut peer, _) = listener.accept().unwrap();
    peer.write_all(&[7, 0, 0, 0, 1]).unwrap();
    bus.write_register(0x14, 9).unwrap();
    assert_eq!(bus.read_register(0x0c).unwrap(), 7);
    let mut words = [0u32; 6];
    peer.read_exact(bytemuck::cast_slice_mut(&mut words)).unwrap();
    assert_eq!(words, [2, 0x14, 9, 1, 0x0c, 0]);

    drop(peer);
    assert_eq!(fault(bus.read_register(0)).0, FaultKind::Unreachable);
}
