//! What every command does alike: streams, exit status and output files.

use std::fs;

use crate::support::{Folder, HEADER, Outcome, sample};

const REPLAY: &str = "replay clean.csv --last 64 --within 5s";

#[test]
fn results_go_to_standard_output_and_notes_to_standard_error() {
    let folder = Folder::new();
    assert_eq!(folder.run(REPLAY).stderr, "");
    let outcome =
        folder.run("replay tshark.tsv --last 64 --key zbee_nwk.src,zbee_nwk.seqno --json");
    assert_eq!(
        outcome.stderr,
        "note: skipped 9 rows with no key (first on line 3)\n"
    );
    assert_eq!(
        outcome.json()["notes"][0],
        "skipped 9 rows with no key (first on line 3)"
    );
}

#[test]
fn a_report_in_json_has_standard_error_to_itself_when_it_moves_there() {
    let folder = Folder::new();
    let line = "replay tshark.tsv --last 64 --key zbee_nwk.src,zbee_nwk.seqno --json";
    let moved = folder.run(&format!("{line} --verdicts -"));
    assert_eq!(moved.stderr, folder.run(line).success());
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_replaces_neither_a_log_on_standard_error_nor_a_broken_link() {
    let folder = Folder::new();
    folder.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(folder.path("log"));
    let mut command = folder.command(&format!("{REPLAY} --verdicts /dev/stderr"));
    Outcome::of(command.stderr(log.unwrap())).success();
    assert_eq!(
        folder.text("log"),
        format!("earlier\n{}", sample("verdicts.txt"))
    );

    std::os::unix::fs::symlink("absent", folder.path("link")).unwrap();
    folder
        .run(&format!("{REPLAY} --verdicts link"))
        .is_bad_data(&["link to nothing"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar() {
    use crate::{skip, support::BINARY};
    let folder = Folder::new();
    // `script` gives the command a terminal, and copies what appears on it.
    let mut script = std::process::Command::new("script");
    script.args([
        "-qec",
        &format!("\"$SIEVELET\" {REPLAY} > report"),
        "transcript",
    ]);
    script
        .env("SIEVELET", BINARY)
        .env("TERM", "xterm")
        .current_dir(folder.path(""));
    let Ok(terminal) = script.output() else {
        return skip::without("script");
    };
    assert!(
        String::from_utf8_lossy(&terminal.stdout).contains("reading"),
        "{terminal:?}"
    );
    assert_eq!(folder.text("report"), folder.run(REPLAY).success());
}

#[test]
fn bad_usage_has_status_2() {
    for line in [
        "",
        "frobnicate",
        "replay clean.csv",
        "replay clean.csv --last 0",
        "replay clean.csv --last 20M",
        "replay clean.csv --last 8 --within 9",
        "replay clean.csv --last 8 --seed -1",
    ] {
        Folder::new().run(line).is_bad_usage(&[]);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    folder.run("build clean.csv -o f").success();
    for line in [
        REPLAY,
        "query f a",
        "inspect f",
        "merge f f -o -",
        &format!("{REPLAY} --verdicts -"),
        "plan --keys 9 --json",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(folder.command(line).stdout(writer));
        assert_eq!(
            (outcome.status, outcome.stderr.as_str()),
            (Some(0), ""),
            "{line}"
        );
    }
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Folder::new()
                .run(&format!("completions {shell}"))
                .success()
                .contains("time-unit")
        );
    }
}

#[test]
fn an_output_replaces_an_earlier_one_only_on_success() {
    let folder = Folder::new();
    folder
        .write("out", "earlier")
        .write("bad.csv", format!("{HEADER}0,1,1\nbad,1,1\n"));
    let files = || fs::read_dir(folder.path("")).unwrap().count();
    let before = files();
    folder
        .run("replay bad.csv --last 8 --verdicts out")
        .is_bad_data(&[]);
    folder
        .run("plan --trace bad.csv --plot new.svg")
        .is_bad_data(&[]);
    assert_eq!(folder.text("out"), "earlier");
    folder.run(&format!("{REPLAY} --verdicts out")).success();
    assert_eq!(
        (folder.text("out"), files()),
        (sample("verdicts.txt"), before)
    );
    folder
        .run(&format!("{REPLAY} --verdicts absent/out"))
        .is_bad_data(&["folder does not exist"]);
    folder
        .run(&format!("{REPLAY} --verdicts ."))
        .is_bad_data(&["is a folder"]);
}

#[test]
fn an_input_is_never_overwritten_under_any_name() {
    let folder = Folder::new();
    fs::hard_link(folder.path("clean.csv"), folder.path("hard")).unwrap();
    let mut names = vec!["clean.csv", "./clean.csv", "hard"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("clean.csv", folder.path("soft")).unwrap();
        names.push("soft");
    }
    for name in names {
        for line in ["build clean.csv", "merge absent clean.csv"] {
            folder
                .run(&format!("{line} -o {name}"))
                .is_bad_usage(&["also an input"]);
        }
        folder
            .run(&format!("{REPLAY} --verdicts {name}"))
            .is_bad_usage(&["also an input"]);
        folder
            .run(&format!("plan --trace clean.csv --plot {name}"))
            .is_bad_usage(&["also an input"]);
    }
    let redirected =
        folder.run_with_input("replay - --last 8 --verdicts stdin", sample("clean.csv"));
    redirected.is_bad_usage(&["also an input"]);
    assert_eq!(folder.text("clean.csv"), sample("clean.csv"));
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real", "");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.run(&format!("{REPLAY} --verdicts link")).success();
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.text("real"), sample("verdicts.txt"));
    assert_eq!(
        fs::metadata(folder.path("real"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write(
        "t.csv",
        format!("{HEADER}\u{1b}[2J{},1,1\n", "x".repeat(9_000)),
    );
    let outcome = folder.run("replay t.csv --last 8");
    outcome.is_bad_data(&["\\u{1b}[2J"]);
    assert!(outcome.stderr.len() < 300 && !outcome.stderr.contains('\u{1b}'));
}
