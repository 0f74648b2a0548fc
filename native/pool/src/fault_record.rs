//! What is remembered of a card's faults, across restarts too.
//!
//! A card that has any is one file, named for its address. Its lines are `HEADING`, the time of the
//! last engine fault in seconds since 1970 or nothing, and the reason if the card is held.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pairingd_card::Address;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;

const HEADING: &str = "pairingd card record 1";
/// A second engine fault within this many seconds holds the card.
const HOUR: u64 = 3600;
const UNTIL_RESUMED: &str = "the card stays out until it is resumed";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FaultRecord {
    last_engine_fault: Option<u64>,
    /// Why the card waits for an operator, if it does.
    pub hold: Option<String>,
}

impl FaultRecord {
    pub fn path(folder: &Path, card: &Address) -> PathBuf {
        folder.join(utf8_percent_encode(&card.to_string(), NON_ALPHANUMERIC).to_string())
    }

    /// A card with no file that can be opened has a clean record. A damaged file holds its card.
    pub fn load(path: &Path) -> Self {
        let Ok(bytes) = fs::read(path) else { return Self::default() };
        str::from_utf8(&bytes).ok().and_then(Self::parse).unwrap_or_else(|| {
            let hold = format!("{} is damaged; {UNTIL_RESUMED}", path.display());
            Self { last_engine_fault: None, hold: Some(hold) }
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let (time, hold) = text.strip_prefix(HEADING)?.strip_prefix('\n')?.split_once('\n')?;
        Some(Self {
            last_engine_fault: if time.is_empty() { None } else { Some(time.parse().ok()?) },
            hold: Some(hold.trim_end()).filter(|hold| !hold.is_empty()).map(String::from),
        })
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        if *self == Self::default() {
            return fs::remove_file(path);
        }
        let folder = path.parent().expect("a record is in a folder");
        fs::create_dir_all(folder)?;
        let time = self.last_engine_fault.map(|time| time.to_string()).unwrap_or_default();
        let mut file = NamedTempFile::new_in(folder)?;
        writeln!(file, "{HEADING}\n{time}\n{}", self.hold.as_deref().unwrap_or_default())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    }

    /// Holds the card if this is its second engine fault in an hour.
    pub fn add_engine_fault(&mut self, cause: &str, now: SystemTime) {
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let last = self.last_engine_fault.replace(now);
        if last.is_some_and(|last| now.abs_diff(last) < HOUR) {
            self.hold_for(&format!("{cause}, which is its second engine fault in an hour"));
        }
    }

    /// A later fault does not hide the one that the operator must see.
    pub fn hold_for(&mut self, cause: &str) {
        self.hold.get_or_insert_with(|| format!("{cause}; {UNTIL_RESUMED}"));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn after_faults_at(minutes: &[u64]) -> FaultRecord {
        let mut record = FaultRecord::default();
        for minute in minutes {
            let now = SystemTime::UNIX_EPOCH + Duration::from_secs(60 * minute);
            record.add_engine_fault(&format!("fault {minute}"), now);
        }
        record
    }

    #[test]
    fn only_two_faults_within_an_hour_hold_a_card() {
        assert_eq!(after_faults_at(&[100, 160, 221]).hold, None);
        let hold = after_faults_at(&[100, 160, 219, 220]).hold.unwrap();
        assert!(hold.starts_with("fault 219, "), "{hold}");
    }

    #[test]
    fn a_record_comes_back_from_its_file_and_a_damaged_one_holds_the_card() {
        let folder = tempfile::tempdir().unwrap();
        let path = FaultRecord::path(&folder.path().join("new"), &"unix:../a".parse().unwrap());
        assert!(path.ends_with("new/unix%3A%2E%2E%2Fa"));
        for minutes in [&[1][..], &[1, 2], &[]] {
            after_faults_at(minutes).save(&path).unwrap();
            assert_eq!(FaultRecord::load(&path), after_faults_at(minutes));
        }
        fs::write(&path, "pairingd card record 1\n\nwhy\n").unwrap();
        assert_eq!(FaultRecord::load(&path).hold.as_deref(), Some("why"));
        for damaged in [&b""[..], b"\xff", b"pairingd card record 1\nsoon\n\n"] {
            fs::write(&path, damaged).unwrap();
            assert!(FaultRecord::load(&path).hold.unwrap().contains("is damaged"));
        }
    }
}
