//! The programs that some tests take as their oracle.

use std::env;
use std::io::{self, Write};
use std::process::Command;

/// `cargo xtask test` sets this, having installed the programs.
const REQUIRE: &str = "SIEVELET_REQUIRE_TOOLS";

/// Says that a test cannot run, or fails it if it must.
pub fn skip(test: &str, missing: &str) {
    assert!(
        env::var_os(REQUIRE).is_none(),
        "{test} needs {missing}, and {REQUIRE} is set"
    );
    // The test harness would swallow `eprintln!`.
    let notice = format!("SKIPPED: {test} needs {missing}\n");
    io::stderr().write_all(notice.as_bytes()).unwrap();
}

pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}
