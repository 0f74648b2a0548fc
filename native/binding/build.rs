//! Copies what an emulated card is built from to `OUT_DIR`, where maturin takes it for the wheel.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const FOLDERS: [&str; 4] = ["builder", "emulator", "profiles", "rtl"];

fn main() -> Result<(), Box<dyn Error>> {
    if !cfg!(feature = "service") {
        return Ok(());
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../hw");
    let copy = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("_hw");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for folder in FOLDERS {
        let entries = walkdir::WalkDir::new(source.join(folder)).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != "__pycache__") {
            let path = entry?.into_path();
            let target = copy.join(path.strip_prefix(&source)?);
            if path.is_dir() {
                fs::create_dir_all(target)?;
            } else {
                fs::copy(&path, target)?;
            }
        }
        println!("cargo::rerun-if-changed={}", source.join(folder).display());
    }
    fs::write(
        copy.join("__init__.py"),
        "\"\"\"A copy of the gateware, made by the build.\"\"\"\n",
    )?;
    Ok(())
}
