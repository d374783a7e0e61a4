//! Logs that need `--separator` or `--pattern`.

use crate::support::{Folder, replay};

const PATTERN: &str = r"--pattern \[(?<time_ms>\d+)\].*from=(?<source>\S+).*id=(?<sequence>\S+)";

#[test]
fn a_separator_wins_over_what_the_title_suggests() {
    let log = "// Time, EPC, RSSI\n0;A0;-50,5\n10;A1;-51,5\n20;A0;-52,5\n";
    let flags = "--separator ; --no-header --time 1 --time-unit ms --key 2";
    assert_eq!(replay(log, flags).verdicts(), "nnd");
    assert_eq!(
        replay("time_ms^source^sequence\n0^1^1\n5^1^1\n", "--separator ^").verdicts(),
        "nd"
    );
    replay(log, "--separator ::").is_bad_usage(&["--pattern"]);
}

#[test]
fn a_pattern_reads_a_serial_console_and_counts_the_other_lines() {
    let log = b"\xff\x00boot\r\n\x1b[32m[0] rx from=7 id=1 \xfe\r\nbattery low\r\n[40] rx from=7 id=1\r\n[90] rx from=7 id=2\r\n";
    let outcome = replay(log, PATTERN);
    assert_eq!(outcome.verdicts(), "ndn");
    outcome.says(&["2 lines outside --pattern"]);
}

#[test]
fn a_pattern_that_cannot_work_says_why() {
    replay("boot\n", PATTERN).is_bad_data(&["no line matches --pattern"]);
    replay(b"[0] rx from=7\0 id=1\n", PATTERN).is_bad_data(&["line 1"]);
    replay("", r"--pattern (\d+)").is_bad_usage(&["name each column's group"]);
    replay("", r"--pattern (?<at>\d+)").is_bad_usage(&["--pattern has no column", "--time"]);
    replay("", "--pattern (?<at>").is_bad_usage(&["unclosed group"]);
}

#[test]
fn a_list_of_keys_takes_a_pattern_too() {
    let folder = Folder::new();
    folder.write("log", "scan\ntag=ab, rssi=-3\ntag=cd, rssi=-9\n");
    folder
        .run(r"build log --pattern tag=(?<tag>\w+) --column tag --rate 1e-6 -o f")
        .success();
    assert_eq!(folder.run("query f ab cd scan").answers(), "mma");
    folder
        .run("build log --separator , -o f")
        .is_bad_usage(&["--column"]);
}
