//! Starts a C compiler that finds the header, and takes warnings for errors.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use tooling::setup::Package;
use tooling::{root, skip};

use super::tools;

const WARNINGS: [&str; 6] = [
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Wconversion",
    "-Wshadow",
    "-Werror",
];

pub const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// The header has no heap, and the check fails in containers that forbid tracing.
pub const NO_LEAK_CHECK: [(&str, &str); 1] = [("ASAN_OPTIONS", "detect_leaks=0")];

pub const C99: [&str; 2] = ["-xc", "-std=c99"];
pub const CPP11: [&str; 2] = ["-xc++", "-std=c++11"];

/// A compiler, with a folder for its files.
pub struct Compiler {
    name: &'static str,
    folder: TempDir,
}

impl Compiler {
    /// Says that the current test is skipped if the program is missing.
    pub fn find(name: &'static str) -> Option<Self> {
        if !tools::succeeds(Command::new(name).arg("--version")) {
            skip::without(name);
            return None;
        }
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Some(Self { name, folder })
    }

    /// As [`find`](Self::find), for a compiler that must have the sanitizers.
    pub fn with_sanitizers(name: &'static str) -> Option<Self> {
        let compiler = Self::find(name)?;
        if !compiler.is_gcc() && !Package::ClangSanitizers.is_installed() {
            skip::without(Package::ClangSanitizers.file());
            return None;
        }
        Some(compiler)
    }

    /// Whether it is of the GCC family.
    pub fn is_gcc(&self) -> bool {
        self.name != "clang"
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) -> PathBuf {
        fs::write(self.path(file), text).unwrap();
        self.path(file)
    }

    /// Writes a source file that includes the header.
    pub fn source(&self, text: &str) -> PathBuf {
        self.write("source.c", &format!("#include \"sievelet.h\"\n{text}\n"))
    }

    pub fn command(&self, language: [&str; 2]) -> Command {
        let mut command = Command::new(self.name);
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command.args(language).args(WARNINGS);
        if language[0] == CPP11[0] {
            command.arg("-Wold-style-cast");
        }
        command.arg("-I.").arg("-I").arg(root().join("c"));
        if self.name == "clang" {
            command.arg("-ferror-limit=0");
        } else {
            // It would take most of gcc's time on the sizing macros.
            command.arg("-ftrack-macro-expansion=0");
        }
        command
    }
}

/// A file in `programs/`.
pub fn program(file: &str) -> PathBuf {
    root().join("tests/c/programs").join(file)
}
