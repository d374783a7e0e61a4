//! Builds a sketch for the Uno, as the IDE does with all warnings on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use tooling::root;
use tooling::setup::ARDUINO_HARDWARE;
use zip::ZipArchive;

const FLAGS: [[&str; 2]; 6] = [
    ["-hardware", ARDUINO_HARDWARE],
    ["-hardware", "/usr/share/arduino-builder"],
    ["-tools", "/usr/bin"],
    ["-fqbn", "arduino:avr:uno"],
    ["-warnings", "all"],
    // Debian's core uses this macro, which Debian's compiler does not define for C++.
    [
        "-prefs",
        "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
    ],
];

/// A user's folder, with the library in `libraries`.
pub struct Sketchbook(TempDir);

impl Sketchbook {
    pub fn with_zip() -> Self {
        let book = Self(tempfile::tempdir().unwrap());
        let path = release::arduino::write_zip(book.0.path()).unwrap();
        let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
        zip.extract(book.libraries()).unwrap();
        book
    }

    pub fn with_copy_of_c() -> Self {
        let book = Self(tempfile::tempdir().unwrap());
        fs::create_dir(book.libraries()).unwrap();
        let mut copy = Command::new("cp");
        copy.arg("-R").arg(root().join("c")).arg(book.libraries());
        tooling::command::run(&mut copy).unwrap();
        book
    }

    pub fn libraries(&self) -> PathBuf {
        self.0.path().join("libraries")
    }

    /// Builds the sketch in `folder`, and returns its ELF file. Only Arduino's own files may warn.
    pub fn build(&self, folder: &Path) -> PathBuf {
        let name = folder.file_name().unwrap().display();
        let output = self.0.path().join(name.to_string());
        fs::create_dir(&output).unwrap();
        let mut builder = Command::new("arduino-builder");
        builder.arg("-compile").args(FLAGS.as_flattened());
        builder.arg("-libraries").arg(self.libraries());
        builder.arg("-build-path").arg(&output);
        builder.arg(folder.join(format!("{name}.ino")));
        let built = builder.env("LC_ALL", "C").output().unwrap();
        let said = String::from_utf8([built.stdout, built.stderr].concat()).unwrap();
        assert!(built.status.success(), "{said}");

        let is_our_warning = |line: &str| {
            line.to_lowercase().contains("warning") && !line.starts_with(ARDUINO_HARDWARE)
        };
        assert!(!said.lines().any(is_our_warning), "{said}");
        // The builder says this above three quarters of the RAM.
        assert!(!said.contains("Low memory"), "{said}");
        for size in said.lines().filter(|line| line.contains("Maximum is")) {
            println!("{name}: {size}");
        }
        output.join(format!("{name}.ino.elf"))
    }
}
