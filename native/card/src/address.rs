//! Where a card is.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// A card's bus, and its place on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// `pci:0000:3b:00.0`: a PCI function, spelled as sysfs spells it.
    Pci(String),
    /// `xdma:0`: an instance of the XDMA kernel driver.
    Xdma(u32),
    /// `serial:/dev/ttyUSB0`: a small card's serial port.
    Serial(PathBuf),
    /// `unix:PATH`: an emulator's socket.
    Unix(PathBuf),
    /// `tcp:HOST:PORT`: an emulator's port, which carries points in the clear.
    Tcp(String),
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scheme, rest) = text.split_once(':').unwrap_or((text, ""));
        let (address, form) = match scheme {
            "pci" => (pci_function(rest).map(Self::Pci), "pci:0000:3b:00.0"),
            "xdma" => (rest.parse().ok().map(Self::Xdma), "xdma:0"),
            "serial" => ((!rest.is_empty()).then(|| Self::Serial(rest.into())), "serial:PATH"),
            "unix" => ((!rest.is_empty()).then(|| Self::Unix(rest.into())), "unix:PATH"),
            "tcp" => (is_host_and_port(rest).then(|| Self::Tcp(rest.into())), "tcp:HOST:PORT"),
            _ => (None, "pci:0000:3b:00.0, serial:PATH, xdma:0, unix:PATH or tcp:HOST:PORT"),
        };
        address.ok_or_else(|| format!("{text:?} is not a card address like {form}"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pci(function) => write!(formatter, "pci:{function}"),
            Self::Xdma(instance) => write!(formatter, "xdma:{instance}"),
            Self::Serial(path) => write!(formatter, "serial:{}", path.display()),
            Self::Unix(path) => write!(formatter, "unix:{}", path.display()),
            Self::Tcp(peer) => write!(formatter, "tcp:{peer}"),
        }
    }
}

/// `lspci` leaves out a domain of zero, so that form is taken too.
fn pci_function(text: &str) -> Option<String> {
    let hex = |digits: &str, most: u32| {
        let plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|value| plain && *value <= most)
    };
    let (rest, function) = text.split_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = rest.split_once(':').unwrap_or(("0", rest));
    let (domain, bus) = (hex(domain, u32::MAX)?, hex(bus, 0xff)?);
    Some(format!("{domain:04x}:{bus:02x}:{:02x}.{}", hex(device, 0x1f)?, hex(function, 7)?))
}

fn is_host_and_port(text: &str) -> bool {
    text.rsplit_once(':')
        .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_print_as_they_were_written() {
        for text in ["pci:0000:3b:00.0", "xdma:12", "unix:/run/a:b", "tcp:[::1]:9", "tcp:host:80"] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_pci_function_is_spelled_as_in_sysfs() {
        assert_eq!("pci:3B:00.1".parse(), Ok(Address::Pci("0000:3b:00.1".into())));
    }

    #[test]
    fn a_bad_address_is_shown_the_right_form() {
        for (text, form) in [
            ("", "xdma:0, unix:PATH"),
            ("usb:1", "xdma:0, unix:PATH"),
            ("pci:../../3b:00.0", "pci:0000:3b:00.0"),
            ("pci:3b:20.0", "pci:0000:3b:00.0"),
            ("pci:+b:00.0", "pci:0000:3b:00.0"),
            ("xdma:-1", "xdma:0"),
            ("serial:", "serial:PATH"),
            ("unix:", "unix:PATH"),
            ("tcp:host", "tcp:HOST:PORT"),
            ("tcp::80", "tcp:HOST:PORT"),
            ("tcp:host:65536", "tcp:HOST:PORT"),
        ] {
            assert!(text.parse::<Address>().unwrap_err().contains(form), "{text}");
        }
    }
}
