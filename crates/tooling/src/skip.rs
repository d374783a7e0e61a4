//! The one way in which a test or a check says that it did not run.
//!
//! A published crate's tests cannot depend on `tooling`, so they have a symbolic link to this file,
//! which `cargo package` follows.

use std::io::{self, Write};
use std::{env, thread};

/// While this variable is set, a missing tool is a failure. `cargo xtask test` sets it, because it
/// has installed the tools.
pub const REQUIRE_TOOLS: &str = "SIEVELET_REQUIRE_TOOLS";
/// While this variable is set, another compiler than a limit's own is a failure. CI sets it.
pub const REQUIRE_COMPILERS: &str = "SIEVELET_REQUIRE_COMPILERS";

/// Skips for want of something that a clone has, or that the set-up installs.
pub fn without(tool: &str) {
    unless_set(REQUIRE_TOOLS, &format!("{tool} is missing"));
}

/// Skips `limits` that hold only for the compiler `wanted`.
pub fn with_other_compiler(limits: &str, wanted: &str, found: &str) {
    let reason = format!("{limits} hold only for {wanted}, not {found}");
    unless_set(REQUIRE_COMPILERS, &reason);
}

/// Skips for want of something that is too large to demand of everyone, but that CI must have.
pub fn unless_in_ci(reason: &str) {
    unless_set(REQUIRE_COMPILERS, reason);
}

/// Skips for a reason that no install could remove.
pub fn because(reason: &str) {
    let notice = match thread::current().name() {
        None | Some("main") => format!("SKIPPED: {reason}\n"),
        Some(test) => format!("SKIPPED: {reason} (in {test})\n"),
    };
    // The test harness would swallow `eprintln!`.
    io::stderr().write_all(notice.as_bytes()).ok();
}

fn unless_set(variable: &str, reason: &str) {
    let may_skip = env::var_os(variable).is_none();
    assert!(may_skip, "{reason}, and {variable} forbids a skip");
    because(reason);
}
