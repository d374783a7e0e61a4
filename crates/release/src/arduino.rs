//! The Arduino library, as a zip that the IDE can import.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tooling::root;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The IDE wants everything in one folder, and installs the library under its name.
const NAME: &str = "Sievelet";
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
/// What a user needs of the folder `c`, besides its examples.
const FILES: [&str; 4] = [
    "library.json",
    "library.properties",
    "sievelet.h",
    "sievelet.hpp",
];

/// Writes the zip into `folder`, and returns its path.
pub fn write_zip(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let path = folder.join(format!("{NAME}-{}.zip", env!("CARGO_PKG_VERSION")));
    let mut zip = ZipWriter::new(File::create(&path)?);
    let mut add = |from: &Path, name: &str| -> Result<()> {
        let bytes = fs::read(from.join(name)).with_context(|| format!("cannot read {name}"))?;
        zip.start_file(format!("{NAME}/{name}"), SimpleFileOptions::default())?;
        Ok(zip.write_all(&bytes)?)
    };
    let c = root().join("c");
    LICENCES.iter().try_for_each(|name| add(root(), name))?;
    FILES.iter().try_for_each(|name| add(&c, name))?;
    sketches(&c)?.iter().try_for_each(|name| add(&c, name))?;
    zip.finish()?;
    Ok(path)
}

/// Sorted, so that the same sources give the same zip.
fn sketches(c: &Path) -> Result<Vec<String>> {
    let mut sketches = Vec::new();
    for folder in fs::read_dir(c.join("examples"))? {
        let folder = folder?;
        if folder.file_type()?.is_dir() {
            let name = folder.file_name();
            sketches.push(format!("examples/{0}/{0}.ino", name.display()));
        }
    }
    sketches.sort();
    Ok(sketches)
}
