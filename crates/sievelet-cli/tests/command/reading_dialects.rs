//! Logs that need `--separator`, `--pattern` or `--time-format`, and others that look as if they did.

use crate::support::{Folder, Outcome, replay};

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
    folder.write("log", "scan\ntag=ab, rssi=-3\n\x1b[0;32mtag=cd\x1b[0m\n");
    folder
        .run(r"build log --pattern ^tag=(?<tag>[^,]+) --column tag --rate 1e-6 -o f")
        .success();
    assert_eq!(folder.run("query f ab cd scan").answers(), "mma");
    folder
        .run("build log --separator , -o f")
        .is_bad_usage(&["--column"]);
}

fn duration_ms(times: &[&str], flags: &str) -> Outcome {
    let rows = String::from_iter(times.iter().map(|time| format!("{time};1;1\n")));
    let line = format!("replay - --last 16 --json {flags}");
    Folder::new().run_with_input(&line, format!("time;source;sequence\n{rows}"))
}

#[test]
fn a_time_format_reads_any_layout() {
    for (format, times, ms) in [
        (
            "%Y-%m-%d_%H.%M.%S",
            ["2026-03-25_23.59.58", "2026-03-26_00.00.03"],
            5_000,
        ),
        ("%y%m%d%H%M%S%.f", ["260325100000.25", "260325100001"], 750),
        ("%b~%e~%T", ["Dec 31 23:59:59", "Jan  1 00:00:01"], 2_000),
        ("%Hh%Mm%S", ["23h59m59", "00h00m02"], 3_000),
        (
            "%F~%R%z",
            ["2026-03-29 01:59+0100", "2026-03-29 03:00+0200"],
            60_000,
        ),
        ("@%s%.f", ["@1770000000.5", "@1770000002.25"], 1_750),
    ] {
        let report = duration_ms(&times, &format!("--time-format {format}")).json();
        assert_eq!(report["duration_ms"], ms, "{format}");
    }
    let in_two_columns = "day,clock,source,sequence\n25_03_26,10h00,1,1\n26_03_26,10h00,1,1\n";
    let flags = "--time day,clock --time-format %d_%m_%y~%Hh%M";
    assert_eq!(replay(in_two_columns, flags).verdicts(), "nn");
}

#[test]
fn a_time_that_cannot_be_read_names_the_option() {
    let dotted = ["2026-03-25_10.00.00"];
    duration_ms(&dotted, "").is_bad_data(&["line 2", "--time-format"]);
    duration_ms(&dotted, "--time-format %F").is_bad_data(&["line 2", "does not fit --time-format"]);
    for format in ["YYYY-MM-DD", "%F_%!", "%Y", "%T.%3f,%f"] {
        duration_ms(&dotted, &format!("--time-format {format}")).is_bad_usage(&["--time-format"]);
    }
    replay("at=1 from=2, id=3\n", "").is_bad_data(&["--pattern"]);
}

#[test]
fn a_year_of_two_digits_may_come_first() {
    let night = ["26-03-25 23:59:59", "26-03-26 00:00:01"];
    duration_ms(&night, "").is_bad_data(&["year first", "--date-order ymd"]);
    assert_eq!(
        duration_ms(&night, "--date-order ymd").json()["duration_ms"],
        2_000
    );
    let day_first = duration_ms(&["25-03-26 10:00:00", "28-03-26 10:00:00"], "").json();
    assert_eq!(day_first["duration_ms"], 3 * 86_400_000);
    let one_day = duration_ms(&["26-03-25 10:00:00", "26-03-25 10:00:01"], "").json();
    assert!(one_day["assumed"].to_string().contains("day first"));
}

#[test]
fn commas_in_trailing_text_are_no_separators() {
    for tail in ["heard on 37, 38", "heard on 37, 38, 39", "a,b,c,d"] {
        let row = |n| format!("2026-03-25T10:00:0{n}.000 node{} 7 # {tail}\n", n % 2);
        assert_eq!(
            replay(String::from_iter((0..4).map(row)), "--no-header").verdicts(),
            "nndd"
        );
    }
    for time in ["Tue Mar 24 23:59:30 UTC 2026", "1 770 000 000"] {
        assert_eq!(
            replay(format!("{time}; 1; 2\n").repeat(2), "--no-header").verdicts(),
            "nd"
        );
    }
}

#[test]
fn rows_without_a_header_may_have_tails_of_any_length() {
    let flags = "--no-header --time-unit ms";
    assert_eq!(
        replay("0,7,1,ff\n1,7,1,ff,ff,ff\n2,7,2,ff\n", flags).verdicts(),
        "ndn"
    );
    let seldom = "0,7,1\n1,7,1,ff,ff\n2,7,2\n3,7,2,ff\n4,7,3\n";
    assert_eq!(replay(seldom, flags).verdicts(), "ndndn");
    let run_together = "0,7,1\n1,7,12,7,2\n3,7,3\n";
    replay(run_together, flags).is_bad_data(&["line 2", "5 fields"]);
}

#[test]
fn bare_digits_are_hexadecimal_if_the_user_says() {
    let folder = Folder::new();
    folder.write("ids", "000010\n00A0B1\n0x123456\n");
    let build = |flags: &str| folder.run(&format!("build ids -o f --rate 1e-6 {flags}"));
    build("--key-type u32").is_bad_data(&["line 2", "--key-format hex"]);
    build("--key-format hex").is_bad_usage(&["--key-type"]);
    build("--key-type u32 --key-format hex").success();
    assert_eq!(
        folder.run("query f 16 0xA0B1 0x123456 10").answers(),
        "mmma"
    );
    assert_eq!(
        folder.run("query f --key-format hex 10 a0b1 16").answers(),
        "mma"
    );
}
