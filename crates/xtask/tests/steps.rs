//! `cargo xtask test` on a machine played by a folder of stand-ins that is the whole `PATH`.

#![cfg(unix)]

#[path = "../../demo/tests/support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use support::write_script;
use tooling::{manual, skip};

/// A cargo for which every workspace is empty, and whose subcommand `$FAILING` fails.
const CARGO: &str = r#"case "$*" in
    metadata*) echo '{"packages":[]}' ;;
    *--version) ;;
    build*control) echo this_image_can_panic >&2; exit 1 ;;
    build*) echo '{"executable":"image"}' ;;
    "$FAILING "*) echo "$1 found a fault"; exit 1 ;;
esac"#;

/// Returns whether the run passed, and what it said. `machine` holds all that is installed.
fn test(machine: &Path, arguments: &[&str], failing: &str) -> (bool, String) {
    outcome(&mut xtask_test(machine, arguments, failing))
}

fn xtask_test(machine: &Path, arguments: &[&str], failing: &str) -> Command {
    write_script(&machine.join("cargo"), CARGO);
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.arg("test").args(arguments).env("FAILING", failing);
    xtask.env_remove("CARGO").env("PATH", machine);
    xtask.env("CARGO_TARGET_DIR", machine);
    xtask.env_remove(skip::REQUIRE_COMPILERS);
    xtask
}

fn outcome(xtask: &mut Command) -> (bool, String) {
    let Output { status, stderr, .. } = xtask.output().unwrap();
    (status.success(), String::from_utf8(stderr).unwrap())
}

fn add_firmware_tools(folder: &Path) {
    write_script(&folder.join("rustc"), r#"echo "$PATH""#);
    write_script(&folder.join("arm-none-eabi-gcc"), "");
    for machine in emulator::Board::all().iter().map(|board| board.machine()) {
        write_script(&folder.join(machine.qemu.file()), "");
        let libraries = folder.join("lib/rustlib").join(machine.target).join("lib");
        fs::create_dir_all(&libraries).unwrap();
        fs::write(libraries.join("libcore-0.rlib"), "").unwrap();
    }
}

#[test]
fn a_step_sets_up_only_what_it_needs() {
    let machine = tempfile::tempdir().unwrap();
    for arguments in ["fmt", "--quick"] {
        let (passed, said) = test(machine.path(), &[arguments], "nothing");
        assert!(passed && !said.contains("is missing"), "{said}");
    }
    let (passed, said) = test(machine.path(), &["host"], "nothing");
    assert!(!passed && said.starts_with("javac is missing"), "{said}");
}

#[test]
fn a_failure_in_either_lane_is_shown_and_fails_the_run() {
    let machine = tempfile::tempdir().unwrap();
    add_firmware_tools(machine.path());
    for (failing, failed, other) in [("fmt", "fmt", "firmware"), ("test", "firmware", "fmt")] {
        let (passed, said) = test(machine.path(), &["fmt", "firmware"], failing);
        assert!(!passed, "{said}");
        assert!(said.contains(&format!("{failing} found a fault")), "{said}");
        assert!(said.contains(&format!("==> {other} passed")), "{said}");
        let summary = format!("these steps failed: {failed}\n");
        assert!(said.ends_with(&summary), "{said}");
    }
}

#[test]
fn a_step_boots_the_unpacked_qemu_unless_one_is_installed() {
    let machine = tempfile::tempdir().unwrap();
    add_firmware_tools(machine.path());
    let installed = machine.path().join("qemu-system-arm");
    let unpacked = machine.path().join("unpacked/qemu-system-arm");
    fs::create_dir_all(&unpacked).unwrap();
    write_script(&unpacked.join("qemu-system-arm"), "echo unpacked");
    write_script(&installed, "echo installed");

    let (_, said) = test(machine.path(), &["snapshot"], "nothing");
    assert!(said.contains("the firmware says: installed"), "{said}");
    fs::remove_file(installed).unwrap();
    let (_, said) = test(machine.path(), &["snapshot"], "nothing");
    assert!(said.contains("the firmware says: unpacked"), "{said}");
}

/// A machine with this compiler, whose firmware reports `line` and its control.
fn measuring(compiler: &str, line: &str) -> tempfile::TempDir {
    let machine = tempfile::tempdir().unwrap();
    add_firmware_tools(machine.path());
    let rustc = format!(r#"[ "$1" = --version ] && echo "{compiler} (0)" || echo "$PATH""#);
    write_script(&machine.path().join("rustc"), &rustc);
    let qemu = format!("echo control,array,320,ok; echo {line}");
    write_script(&machine.path().join("qemu-system-arm"), &qemu);
    machine
}

#[test]
fn the_stack_limits_hold_for_the_compiler_of_the_baseline() {
    let baseline = manual::read("bench/baseline/sizes.tsv").unwrap();
    let compiler = baseline.lines().next().unwrap();
    for (bytes, fits) in [(256, true), (260, false)] {
        let machine = measuring(compiler, &format!("save,Bloom,{bytes},ok"));
        let (passed, said) = test(machine.path(), &["snapshot"], "nothing");
        assert_eq!(passed, fits, "{said}");
        assert_eq!(said.contains("over 256"), !fits, "{said}");
        assert!(!said.contains("SKIPPED"), "{said}");
    }
}

#[test]
fn another_compiler_skips_only_the_stack_limits_and_fails_in_ci() {
    let machine = measuring("rustc 1.0.0", "save,Bloom,260,ok");
    let (passed, said) = test(machine.path(), &["snapshot"], "nothing");
    assert!(passed && said.contains(r#"{"save": 260}"#), "{said}");
    assert!(
        said.contains("SKIPPED: the stack limits hold only"),
        "{said}"
    );

    let mut in_ci = xtask_test(machine.path(), &["snapshot"], "nothing");
    let (passed, said) = outcome(in_ci.env(skip::REQUIRE_COMPILERS, "1"));
    assert!(!passed && said.contains("forbids a skip"), "{said}");

    let machine = measuring("rustc 1.0.0", "save,Bloom,100,failed");
    let (passed, said) = test(machine.path(), &["snapshot"], "nothing");
    assert!(!passed && said.contains("the firmware says"), "{said}");
}

#[test]
fn the_tests_on_the_host_need_tshark() {
    let machine = tempfile::tempdir().unwrap();
    for program in ["javac", "c++", "clang", "cmake", "make", "git", "script"] {
        write_script(&machine.path().join(program), "");
    }
    let (passed, said) = test(machine.path(), &["host"], "nothing");
    assert!(!passed && said.starts_with("tshark is missing"), "{said}");
}

#[test]
fn the_arduino_step_installs_with_apt_and_skips_aloud_with_another_manager() {
    let (debian, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_script(&debian.path().join("id"), "echo 0");
    write_script(&debian.path().join("apt-get"), "");
    let (passed, said) = test(debian.path(), &["arduino"], "nothing");
    let install = "apt-get install --no-install-recommends arduino-builder -y --no-remove";
    assert!(!passed && said.contains(install), "{said}");

    write_script(&other.path().join("brew"), "");
    let (passed, said) = test(other.path(), &["arduino"], "test");
    assert!(passed && !said.contains("Running"), "{said}");
    assert!(said.contains("SKIPPED: no package manager"), "{said}");
}
