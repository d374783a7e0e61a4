//! The set-up on a bare machine, played by a folder of stand-ins that is the whole `PATH`.

#![cfg(unix)]

mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use demo::Scenario;
use support::write_script;
use tooling::skip;

const RUNNER: &str = env!("CARGO_BIN_EXE_run-image");
const ARGUMENTS: &str = "--board hifive1 no-such-image";
const ROOT: (&str, &str) = ("id", "echo 0");
const APT_INSTALL: &str = "install --no-install-recommends qemu-system-misc";
/// From `apt-get --simulate` on Debian 12, with the backported qemu-utils installed.
const PLAN_WITH_REMOVAL: &str = "\
The following packages will be REMOVED:
  qemu-utils
0 upgraded, 26 newly installed, 1 to remove and 167 not upgraded.
Remv qemu-utils [1:10.0.2+ds-2+deb13u1~bpo12+1]
Inst libfdt1 [1.6.1-3] (1.6.1-4+b1 Debian:12.15/oldstable [amd64])
Inst qemu-system-misc (1:7.2+dfsg-7+deb12u18+b3 Debian:12.15/oldstable [amd64])
Conf qemu-system-misc (1:7.2+dfsg-7+deb12u18+b3 Debian:12.15/oldstable [amd64])";
const WARNING: &str = "Installing qemu-system-misc would REMOVE qemu-utils.";

/// What apt would have installed in that plan.
const DOWNLOAD: &str = "download libfdt1=1.6.1-4+b1 qemu-system-misc=1:7.2+dfsg-7+deb12u18+b3";
/// Unpacks a library into each of Debian's two folders, and a QEMU that runs only if it is given
/// both.
const DPKG_DEB: (&str, &str) = (
    "dpkg-deb",
    r#"PATH=/usr/bin:/bin; cd "$3"
    mkdir -p usr/bin usr/lib/any-linux-gnu lib/any-linux-gnu
    touch usr/lib/any-linux-gnu/first lib/any-linux-gnu/second
    cat >usr/bin/qemu-system-riscv32 <<'END'
#!/bin/sh
IFS=:
for folder in $LD_LIBRARY_PATH; do
    [ -f "$folder/first" ] && first=found
    [ -f "$folder/second" ] && second=found
done
[ "$first $second" = "found found" ]
END
    chmod +x usr/bin/*"#,
);
const CHMOD: (&str, &str) = ("chmod", r#"PATH=/usr/bin:/bin exec chmod "$@""#);
/// The folder of an unpacked QEMU.
const UNPACKED: &str = "target/unpacked/qemu-system-riscv32";

/// A command for which `folder` is the machine, with a `target/` of its own.
fn in_machine(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("CARGO_TARGET_DIR", folder.join("target"));
    command.env("MACHINE", folder).current_dir(folder);
    command
}

fn run_image(folder: &Path) -> Vec<u8> {
    let mut runner = in_machine(RUNNER, folder);
    runner.args(ARGUMENTS.split(' ')).env("PATH", folder);
    runner.output().unwrap().stderr
}

/// Has the set-up look for QEMU, and returns what it said and which stand-ins it called.
fn set_up(stand_ins: &[(&str, &str)]) -> (String, String) {
    among(stand_ins, run_image)
}

/// As [`set_up`], on a terminal where the user types `answers`. util-linux's `script` makes one.
fn set_up_on_terminal(stand_ins: &[(&str, &str)], answers: &str) -> Option<(String, String)> {
    if !cfg!(target_os = "linux") {
        skip::because("only Linux has util-linux's script");
        return None;
    }
    if !tooling::command::exists("script") {
        skip::without("script");
        return None;
    }
    Some(among(stand_ins, |folder| {
        fs::write(folder.join("answers"), answers).unwrap();
        let line = format!(r#"PATH="$PWD" "$RUNNER" {ARGUMENTS}"#);
        let mut script = in_machine("script", folder);
        script.args(["--quiet", "--command", &line, "/dev/null"]);
        script.envs([("RUNNER", RUNNER), ("SHELL", "/bin/sh")]);
        script.stdin(File::open(folder.join("answers")).unwrap());
        script.output().unwrap().stdout
    }))
}

fn among(stand_ins: &[(&str, &str)], run: impl FnOnce(&Path) -> Vec<u8>) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, body) in stand_ins {
        write_script(&folder.path().join(name), body);
    }
    let said = String::from_utf8(run(folder.path())).unwrap();
    let calls = fs::read_to_string(folder.path().join("calls")).unwrap_or_default();
    (said, calls)
}

/// An apt-get whose simulation prints `plan`. It records only the calls that change the machine.
fn apt(plan: &str) -> String {
    format!(
        r#"[ "$*" != "--simulate {APT_INSTALL}" ] || {{ echo '{plan}'; exit; }}
        echo "$*" >>"$MACHINE/calls"
        case $1 in install) : >qemu-system-riscv32 ;; download) : >qemu.deb ;; esac"#
    )
}

#[test]
fn a_missing_emulator_is_announced_and_installed() {
    let (said, calls) = set_up(&[ROOT, ("apt-get", &apt("Inst qemu-system-misc"))]);
    let install = format!("{APT_INSTALL} -y --no-remove");
    assert_eq!(calls, format!("update\n{install}\n"));
    assert!(
        said.contains(&format!("Running: apt-get {install}")),
        "{said}"
    );
    assert!(!said.contains("REMOVE"), "{said}");
    assert!(said.contains("cannot read no-such-image"), "{said}");
}

#[test]
fn with_no_terminal_qemu_is_unpacked_once_and_nothing_is_removed() {
    let apt = apt(PLAN_WITH_REMOVAL);
    let (said, calls) = among(&[ROOT, CHMOD, DPKG_DEB, ("apt-get", &apt)], |folder| {
        let first = run_image(folder);
        let second = String::from_utf8(run_image(folder)).unwrap();
        assert!(second.starts_with("error: cannot read no-such"), "{second}");
        first
    });
    assert_eq!(calls, format!("update\n{DOWNLOAD}\n"));
    assert!(said.contains(&format!("{WARNING}\nUnpacking")), "{said}");
    assert!(said.contains("cannot read no-such-image"), "{said}");
}

#[test]
fn an_unpacked_qemu_that_has_stopped_working_is_replaced() {
    let apt = apt(PLAN_WITH_REMOVAL);
    let (said, calls) = among(&[ROOT, CHMOD, DPKG_DEB, ("apt-get", &apt)], |folder| {
        run_image(folder);
        fs::remove_dir_all(folder.join(UNPACKED).join("lib")).unwrap();
        run_image(folder)
    });
    assert_eq!(calls, format!("update\n{DOWNLOAD}\n").repeat(2));
    assert!(said.contains("cannot read no-such-image"), "{said}");
}

#[test]
fn a_failed_unpacking_leaves_nothing_behind() {
    let apt = apt(PLAN_WITH_REMOVAL);
    for (dpkg_deb, reason) in [("exit 1", "failed)"), ("", "does not run)")] {
        let stand_ins = [ROOT, CHMOD, ("dpkg-deb", dpkg_deb), ("apt-get", &apt)];
        let (said, calls) = among(&stand_ins, |folder| {
            let said = run_image(folder);
            let left = fs::read_dir(folder.join("target/unpacked")).unwrap();
            assert_eq!(left.count(), 0);
            said
        });
        assert_eq!(calls, format!("update\n{DOWNLOAD}\n"));
        let advice = format!("{reason}; run: apt-get {APT_INSTALL}\n");
        assert!(said.ends_with(&advice), "{said}");
    }
}

#[test]
fn with_no_terminal_what_cannot_be_unpacked_is_not_installed() {
    let apt = r#"[ "$1" != --simulate ] || { echo Remv other; exit; }; echo "$*" >>calls"#;
    let (said, calls) = among(&[ROOT, ("apt-get", apt)], |folder| {
        let mut demo = in_machine(env!("CARGO_BIN_EXE_demo"), folder);
        demo.args(["--scenario", "freertos"]).env("PATH", folder);
        demo.output().unwrap().stderr
    });
    assert_eq!(calls, "update\n");
    let reason = "cannot install arm-none-eabi-gcc (it would remove other)";
    assert!(said.contains(reason), "{said}");
}

#[test]
fn on_a_terminal_a_removal_takes_an_explicit_yes() {
    let apt = apt(PLAN_WITH_REMOVAL);
    let stand_ins = [ROOT, CHMOD, DPKG_DEB, ("apt-get", &apt)];
    for (answers, removes) in [("y\ny\n", true), ("y\nn\n", false), ("\n\n", false)] {
        let Some((said, calls)) = set_up_on_terminal(&stand_ins, answers) else {
            return;
        };
        assert!(said.contains(WARNING), "{said}");
        assert!(said.contains("Remove qemu-utils? [y/N]"), "{said}");
        assert_eq!(calls.contains("install"), removes, "{said}");
        assert_eq!(calls.contains(DOWNLOAD), !removes, "{said}");
        assert!(said.contains("cannot read no-such-image"), "{said}");
    }
}

#[test]
fn nothing_is_installed_if_the_simulation_fails() {
    let apt = r#"[ "$1" != --simulate ] && echo "$*" >>calls"#;
    let (said, calls) = set_up(&[ROOT, ("apt-get", apt)]);
    assert_eq!(calls, "update\n");
    let advice = format!("run: apt-get {APT_INSTALL}\n");
    assert!(said.ends_with(&advice), "{said}");
}

#[test]
fn on_a_terminal_dnf_and_pacman_ask_their_own_questions() {
    for (manager, install) in [("dnf", "install"), ("pacman", "-S --needed")] {
        let stand_ins = [ROOT, (manager, r#"echo "$*" >>calls"#)];
        let Some((said, calls)) = set_up_on_terminal(&stand_ins, "y\n") else {
            return;
        };
        assert_eq!(calls, format!("{install} qemu-system-riscv\n"), "{said}");
    }
}

#[test]
fn with_no_terminal_dnf_installs_only_if_its_plan_removes_nothing() {
    let install = "Installing:\n qemu-system-riscv x86_64 2:9.1 updates 9 k\n";
    for (rows, removed) in [
        ("", None),
        (
            "Upgrading:\n glib2 x86_64 2.82 updates 3 M\n   replacing glib2 x86_64 2.80",
            None,
        ),
        (
            "     replacing  qemu-old.x86_64 2:8.0",
            Some("qemu-old.x86_64"),
        ),
        (
            "Removing dependent packages:\n qemu-img x86_64 2:10.0",
            Some("qemu-img"),
        ),
    ] {
        let plan = format!("{install}{rows}\n\nTransaction Summary:\n Installing: 1 package");
        let dnf =
            format!(r#"[ "$3" != --assumeno ] || {{ echo '{plan}'; exit 1; }}; echo "$*" >>calls"#);
        let (said, calls) = set_up(&[ROOT, ("dnf", &dnf)]);
        match removed {
            None => assert_eq!(calls, "install qemu-system-riscv -y\n", "{said}"),
            Some(removed) => {
                assert_eq!(calls, "", "{said}");
                assert!(
                    said.contains(&format!("(it would remove {removed})")),
                    "{said}"
                );
            }
        }
    }
}

#[test]
fn brew_and_winget_may_not_remove() {
    let brew = r#"echo "$HOMEBREW_NO_INSTALL_CLEANUP $*" >>calls"#;
    assert_eq!(set_up(&[("brew", brew)]).1, "1 install qemu\n");
    let (_, calls) = set_up(&[("winget", r#"echo "$*" >>calls"#)]);
    assert!(calls.ends_with(".QEMU --no-upgrade\n"), "{calls}");
}

#[test]
fn only_the_scenario_in_c_asks_for_a_c_compiler() {
    let stand_ins = [
        ("qemu-system-arm", ""),
        ("rustc", "echo ."),
        ("cargo", "exit 1"),
        ("brew", r#"echo "$*" >>calls"#),
    ];
    for &scenario in Scenario::all() {
        let (said, calls) = among(&stand_ins, |folder| {
            let target = scenario.boards()[0].machine().target;
            let libraries = folder.join("lib/rustlib").join(target).join("lib");
            fs::create_dir_all(&libraries).unwrap();
            fs::write(libraries.join("libcore-0.rlib"), "").unwrap();
            let mut demo = in_machine(env!("CARGO_BIN_EXE_demo"), folder);
            demo.args(["--scenario", &scenario.to_string()]);
            demo.env("PATH", folder).env_remove("CARGO");
            demo.output().unwrap().stderr
        });
        if scenario == Scenario::Freertos {
            assert_eq!(calls, "install arm-none-eabi-gcc\n", "{said}");
        } else {
            assert!(calls.is_empty() && said.starts_with("Building"), "{said}");
        }
    }
}

#[test]
fn nothing_is_installed_twice() {
    let (said, calls) = set_up(&[("qemu-system-riscv32", ""), ("brew", "echo >calls")]);
    assert_eq!((said.lines().count(), calls.as_str()), (1, ""), "{said}");
}

#[test]
fn without_the_right_to_install_it_prints_the_command() {
    let sudo = r#"echo "$*" >>calls; exit 1"#;
    let (said, calls) = set_up(&[("id", "echo 1000"), ("dnf", ""), ("sudo", sudo)]);
    assert_eq!(calls, "-n dnf install qemu-system-riscv --assumeno\n");
    let advice = "run: sudo dnf install qemu-system-riscv\n";
    assert!(said.ends_with(advice), "{said}");
}

#[test]
fn with_no_package_manager_it_says_where_to_look() {
    let (said, _) = set_up(&[]);
    assert!(said.contains("qemu.org/download"), "{said}");
}
