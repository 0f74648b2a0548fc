//! The ways to reach a card. Above this module, nothing can tell them apart.

mod bar;
mod device;
mod huge_page;
mod interface;
mod mapping;
mod serial;
mod socket;
mod sysfs;
#[cfg(test)]
mod tests;
mod uart;
mod vfio;
mod xdma;

pub use self::interface::{Bus, HostRing};
pub use self::socket::over_stream;
use self::sysfs::Host;
use crate::address::Address;
use crate::fault::Fault;

/// The PCIe cards of this host that hold one of our images. Only sysfs is read, and no card.
pub fn discover() -> Vec<Address> {
    Host::local().discover()
}

/// Opens the bus that `address` names.
pub fn connect(address: &Address) -> Result<Box<dyn Bus>, Fault> {
    match address {
        Address::Pci(function) => Host::local().open_pci(function),
        Address::Xdma(instance) => Host::local().open_xdma(*instance),
        Address::Serial(path) => serial::open(path),
        Address::Unix(path) => socket::unix(path),
        Address::Tcp(peer) => socket::tcp(peer),
    }
}
