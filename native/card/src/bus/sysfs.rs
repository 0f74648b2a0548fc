//! Finds our cards among a host's PCI functions, without touching any of them.

use std::fs;
use std::path::{Path, PathBuf};

use super::bar::Bars;
use super::device::unreachable;
use super::interface::Bus;
use super::xdma::Xdma;
use super::{huge_page, vfio};
use crate::address::Address;
use crate::fault::{Fault, FaultKind};
use crate::registers::{PCI_SUBSYSTEM, PCI_SUBSYSTEM_VENDOR};

const AMAZON: u16 = 0x1d0f;
const XILINX: u16 = 0x10ee;

/// A file system that holds `sys`, `dev` and `proc`.
pub struct Host {
    pub root: PathBuf,
}

impl Host {
    pub fn local() -> Self {
        Self { root: "/".into() }
    }

    pub fn discover(&self) -> Vec<Address> {
        let mut found: Vec<_> = names(&self.functions())
            .filter_map(|name| {
                let device = self.functions().join(&name);
                let address = || xdma_instance(&device).map_or(Address::Pci(name), Address::Xdma);
                is_ours(&device).then(address)
            })
            .collect();
        found.sort();
        found
    }

    pub fn open_pci(&self, function: &str) -> Result<Box<dyn Bus>, Fault> {
        let device = self.functions().join(function);
        check_ours(&device, &format!("PCI function {function}"))?;
        match xdma_instance(&device) {
            Some(instance) => self.open_xdma(instance),
            None if is_f2(&device) && is_bound_to_vfio(&device) => {
                Ok(Box::new(vfio::open(&self.root, &device)?))
            }
            None if is_f2(&device) => {
                let (root, folder) = (self.root.clone(), device.clone());
                let pin = Box::new(move || huge_page::pin(&root, &folder));
                Ok(Box::new(Bars::from_sysfs(&device, pin)?))
            }
            None => Err(unreachable(format!("{function} needs the xdma kernel module loaded"))),
        }
    }

    pub fn open_xdma(&self, instance: u32) -> Result<Box<dyn Bus>, Fault> {
        let device = self.root.join(format!("sys/class/xdma/xdma{instance}_user/device"));
        check_ours(&device, &format!("XDMA device {instance}"))?;
        Ok(Box::new(Xdma::open(&self.root.join("dev"), instance)?))
    }

    fn functions(&self) -> PathBuf {
        self.root.join("sys/bus/pci/devices")
    }
}

fn check_ours(device: &Path, name: &str) -> Result<(), Fault> {
    if !device.is_dir() {
        return Err(unreachable(format!("this host has no {name}")));
    }
    if !device.join("vendor").exists() {
        return Err(unreachable(format!(
            "the folder of {name} is empty, as a container's mount of it is once an image has been \
             loaded; mount the folder above it instead"
        )));
    }
    if !is_ours(device) {
        return Err(FaultKind::Incompatible.because(format!(
            "{name} does not hold a pairingd image, whose subsystem id is \
             {PCI_SUBSYSTEM_VENDOR:04x}:{PCI_SUBSYSTEM:04x}"
        )));
    }
    Ok(())
}

/// Other people's images have the same vendor and device ids, and a read may upset them.
fn is_ours(device: &Path) -> bool {
    (is_f2(device) || id(device, "vendor") == Some(XILINX))
        && id(device, "subsystem_vendor") == Some(PCI_SUBSYSTEM_VENDOR)
        && id(device, "subsystem_device") == Some(PCI_SUBSYSTEM)
}

fn is_f2(device: &Path) -> bool {
    id(device, "vendor") == Some(AMAZON) && matches!(id(device, "device"), Some(0xf000..=0xf0ff))
}

fn is_bound_to_vfio(device: &Path) -> bool {
    fs::read_link(device.join("driver")).is_ok_and(|driver| driver.ends_with("vfio-pci"))
}

fn id(device: &Path, attribute: &str) -> Option<u16> {
    let text = fs::read_to_string(device.join(attribute)).ok()?;
    u16::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok()
}

/// The XDMA driver makes its nodes children of the PCI function, in the class `xdma`. It also binds
/// to F2's device ids, but an F2 shell has no DMA engine, so both kinds of node must be there.
fn xdma_instance(device: &Path) -> Option<u32> {
    let class = device.join("xdma");
    names(&class)
        .filter_map(|name| name.strip_prefix("xdma")?.strip_suffix("_user")?.parse().ok())
        .find(|instance| class.join(format!("xdma{instance}_h2c_0")).exists())
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
