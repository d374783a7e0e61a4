//! `cargo xtask semver`, with stand-ins for git and cargo-semver-checks.

#![cfg(unix)]

#[path = "../../demo/tests/support/mod.rs"]
mod support;

use std::process::Command;

use support::write_script;

/// Prints each baseline, and finds a breaking change against the first if `$IS_BROKEN` is set.
const CARGO: &str = r#"case "$*" in
    *--baseline-rev=*)
        line=$*; echo "${line##*=}"
        [ -z "$IS_BROKEN" ] || [ -f "$PATH/seen" ] || { : >"$PATH/seen"; exit 1; } ;;
esac"#;
const GIT: &str = r#"[ "$3" != 'absent^{commit}' ]"#;

/// Returns the baselines that were checked, and the error if there was one.
fn semver(arguments: &[&str], is_broken: bool) -> (Vec<String>, Option<String>) {
    let machine = tempfile::tempdir().unwrap();
    write_script(&machine.path().join("cargo"), CARGO);
    write_script(&machine.path().join("git"), GIT);
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.arg("semver").args(arguments);
    xtask.env_remove("CARGO").env("PATH", machine.path());
    xtask.envs(is_broken.then_some(("IS_BROKEN", "1")));
    let output = xtask.output().unwrap();
    let [checked, said] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    let error = (!output.status.success()).then(|| said.lines().last().unwrap().to_owned());
    (checked.lines().map(str::to_owned).collect(), error)
}

#[test]
fn with_no_argument_every_release_is_checked_even_after_a_failure() {
    let (releases, error) = semver(&[], false);
    assert!(
        releases.len() >= 2 && releases[0] != releases[1],
        "{releases:?}"
    );
    assert_eq!(error, None);

    let failure = format!("error: the check failed against {}", releases[0]);
    assert_eq!(semver(&[], true), (releases, Some(failure)));
}

#[test]
fn an_argument_takes_the_place_of_the_releases() {
    assert_eq!(semver(&["main"], false), (vec!["main".to_owned()], None));
}

#[test]
fn a_commit_that_the_clone_lacks_is_named_before_any_work() {
    let (checked, error) = semver(&["main", "absent"], false);
    assert!(checked.is_empty(), "{checked:?}");
    assert!(error.unwrap().contains("no commit absent"));
}
