//! Units, decimal marks, dates and zones.

use crate::support::{Folder, Outcome, replay, sample};

/// Replays a table of times, in which `heading` ends with the delimiter.
fn times(heading: &str, cells: &[&str], flags: &str) -> Outcome {
    let (name, delimiter) = heading.split_at(heading.len() - 1);
    let rows: String = cells
        .iter()
        .map(|cell| format!("\"{cell}\"{delimiter}7\n"))
        .collect();
    let line = format!(
        "replay t --last 8 --json --key id --time {} {flags}",
        name.replace(' ', "~")
    );
    Folder::new()
        .write("t", format!("{heading}id\n{rows}"))
        .run(&line)
}

#[track_caller]
fn span_ms(heading: &str, cells: &[&str], flags: &str) -> u64 {
    times(heading, cells, flags).json()["duration_ms"]
        .as_u64()
        .unwrap()
}

#[test]
fn a_bare_time_takes_its_unit_from_the_name_or_the_flag() {
    for (heading, ms) in [
        ("time_ms,", 2_000_000),
        ("TIMEMS,", 2_000_000),
        ("Time [s],", 2_000_000_000),
        ("uptimeMicros,", 2_000),
        ("Zeit (µs),", 2_000),
        ("t_ns,", 2),
        ("ms since boot,", 2_000_000),
        ("frame.time_relative,", 2_000_000_000),
    ] {
        assert_eq!(span_ms(heading, &["0", "2000000"], ""), ms, "{heading}");
    }
    let report = times("time_ms,", &["0", "2"], "--time-unit min").json();
    assert_eq!(report["duration_ms"], 120_000);
    assert_eq!(
        report["assumed"][0],
        "time \"time_ms\" is in minutes, by --time-unit"
    );
    assert_eq!(span_ms("when,", &["5 ms", "1.5s"], ""), 1_495);
}

#[test]
fn a_time_with_no_unit_is_not_guessed() {
    for heading in ["ts,", "times,", "timestamps,", "min_time,"] {
        times(heading, &["5"], "").is_bad_data(&["line 2", "--time-unit"]);
    }
    times("at,", &["177439677000"], "").is_bad_data(&["line 2", "--time-unit"]);
}

#[test]
fn numbers_are_read_exactly() {
    assert_eq!(
        span_ms("t_s,", &["1774396770.001", "1774396770.002"], ""),
        1
    );
    assert_eq!(
        span_ms("t_ns,", &["1774396770000000000", "1774396770001000000"], ""),
        1
    );
    assert_eq!(span_ms("t_ms,", &["-5", "1.5e3"], ""), 1_505);
}

#[test]
fn the_decimal_mark_is_settled_by_the_column_or_by_the_user() {
    assert_eq!(span_ms("t_s,", &["0", "1,609", "2,5"], ""), 2_500);
    assert_eq!(
        span_ms("t_ms,", &["0", "1,609", "1,234,567"], ""),
        1_234_567
    );
    assert_eq!(span_ms("t_ms;", &["1.609", "1.234.567"], ""), 1_232_958);
    assert_eq!(span_ms("t_s;", &["0", "1,609"], ""), 1_609);
    assert_eq!(span_ms("t_s,", &["0", "1.609"], ""), 1_609);
    times("t_ms,", &["114", "1,609"], "").is_bad_data(&["line 3", "\"1,609\"", "--decimal"]);
    times("t_ms;", &["114", "1.609"], "").is_bad_data(&["line 3", "\"1.609\"", "--decimal"]);
    assert_eq!(span_ms("t_ms,", &["0", "1,609"], "--decimal point"), 1_609);
    assert_eq!(span_ms("t_ms,", &["0", "1,609"], "--decimal comma"), 1);
    times("t_s;", &["0.5", "1,5"], "").is_bad_data(&["line 3", "decimal point, as line 2 has"]);
}

#[test]
fn the_order_of_day_and_month_is_settled_by_the_column_or_by_the_user() {
    const DAY_MS: u64 = 86_400_000;
    let unclear = ["01/01/2026 00:00", "01/02/2026 00:00"];
    times("when,", &unclear, "").is_bad_data(&["line 3", "day or the month", "--date-order"]);
    assert_eq!(span_ms("when,", &unclear, "--date-order dmy"), 31 * DAY_MS);
    assert_eq!(span_ms("when,", &unclear, "--date-order mdy"), DAY_MS);
    assert_eq!(
        span_ms("when,", &["01/02/2026", "01/13/2026"], ""),
        11 * DAY_MS
    );
    assert_eq!(
        span_ms("when,", &["01/02/2026", "13/02/2026"], ""),
        12 * DAY_MS
    );
    times("when,", &["13/01/2026", "01/14/2026"], "")
        .is_bad_data(&["line 3", "day first, as line 2"]);
    times("when,", &["13/01/2026"], "--date-order mdy").is_bad_data(&["line 2"]);
}

#[test]
fn offsets_bring_dates_onto_one_clock() {
    let change_of_clocks = ["2026-03-29T01:59:59+01:00", "2026-03-29T03:00:01+02:00"];
    assert_eq!(span_ms("when,", &change_of_clocks, ""), 2_000);
    let wireshark = [
        "Mar 29, 2026 01:59:59.5 CET",
        "Mar 29, 2026 03:00:01.0 CEST",
    ];
    assert_eq!(span_ms("when,", &wireshark, ""), 1_500);
    let mixed = ["2026-03-25 10:00:00Z", "2026-03-25 05:00:03"];
    times("when,", &mixed, "").is_bad_data(&["line 3", "--utc-offset"]);
    assert_eq!(span_ms("when,", &mixed, "--utc-offset -05:00"), 3_000);
    assert_eq!(
        span_ms(
            "when,",
            &["2026-03-25 10:00:00 IST", "2026-03-25 10:00:01 IST"],
            ""
        ),
        1_000
    );
}

#[test]
fn times_of_day_run_on_past_midnight() {
    assert_eq!(
        span_ms("when,", &["23:59:59.750", "00:00:01.000"], ""),
        1_250
    );
    assert_eq!(span_ms("when,", &["00:00:01", "23:59:59"], ""), 2_000);
}

#[test]
fn a_clock_that_starts_again_is_pointed_out() {
    let rows: String = (0..400).map(|n| format!("{},1,{n}\n", n % 200)).collect();
    replay(format!("time_ms,source,sequence\n{rows}"), "")
        .says(&["199 rows out of order", "at arrival 201", "split the file"])
        .success();
}

#[test]
fn the_size_of_a_unix_time_gives_its_unit() {
    for (cells, unit) in [
        (["1770000000", "1770000002.5"], "seconds"),
        (["1770000000000", "1770000002500"], "milliseconds"),
        (["1770000000000000", "1770000002500000"], "microseconds"),
    ] {
        let report = times("epoch,", &cells, "").json();
        assert_eq!(report["duration_ms"], 2_500);
        let assumed = report["assumed"][0].as_str().unwrap();
        assert!(
            assumed.contains(&format!("is in {unit}, by its")),
            "{assumed}"
        );
    }
    let outcome = replay(
        sample("epoch-ms.jsonl"),
        "--time reported_at --key dev_eui,fcnt",
    );
    assert_eq!(
        outcome.says(&["milliseconds, by its size"]).verdicts(),
        "ndndnd"
    );
}

#[test]
fn a_size_that_leaves_doubt_gives_no_unit() {
    // A gateway's 32-bit count of microseconds, a minute apart and then wrapped.
    times("tmst,", &["1770000000", "1830000000"], "").is_bad_data(&["over a year", "--time-unit"]);
    times("tmst,", &["4000000000", "5000"], "").is_bad_data(&["line 3", "--time-unit"]);
    times("at,", &["1770000000000", "1770000001"], "").is_bad_data(&["line 3", "--time-unit"]);
    times("at,", &["1.77E+12", "1.77E+12"], "").is_bad_data(&["line 2", "rounded"]);
}

#[test]
fn a_name_that_the_size_contradicts_gets_a_note() {
    let outcome = times("time_ms,", &["1770000000", "1770000002"], "");
    outcome.says(&["looks like Unix time in seconds", "--time-unit s"]);
    assert_eq!(outcome.json()["duration_ms"], 2);
}

/// The report on a table whose key is `id`.
fn report(table: &str, flags: &str) -> serde_json::Value {
    let line = format!("replay t --last 8 --key id {flags}");
    Folder::new().write("t", table).json(&line)
}

#[test]
fn a_date_column_joins_the_time() {
    let folder = Folder::new();
    folder.write("t", sample("date-and-time.csv"));
    let line = "replay t --key from,payload --last 16 --within 1min";
    for flags in ["", "--time time", "--time date,time", "--time time,date"] {
        let report = folder.json(&format!("{line} {flags}"));
        assert_eq!(
            [&report["new"], &report["duration_ms"]],
            [6, 86_445_000],
            "{flags}"
        );
    }
    assert_eq!(
        folder.json(&format!("{line} --time ,time"))["duration_ms"],
        45_000
    );
    folder
        .run(&format!("{line} --time day,time"))
        .is_bad_data(&["no column \"day\"", "\"date\""]);

    for table in [
        "Tag;Time;id\n13.02.2026;10:00;1\n14.02.2026;10:01;1\n",
        "date,id,time\n20260213,1,10:00:00 AM\n20260214,1,10:01:00 AM\n",
        "date,time,id\n2026-02-13 00:00:00,10:00:00,1\n2026-02-14 00:00:00,10:01:00,1\n",
        r#"{"date": "2026-02-13", "id": 1, "time": "10:00:00"}
           {"date": "2026-02-14", "id": 1, "time": "10:01:00"}"#,
    ] {
        let report = report(table, "");
        assert_eq!(report["duration_ms"], 86_460_000, "{table}");
        assert_eq!(report["reading_warnings"], serde_json::json!([]));
    }
}

#[test]
fn a_date_that_is_not_used_is_named() {
    for (table, flags, advice) in [
        (
            "made,id,time\n2026-02-13,1,10:00:00\n",
            "",
            "--time \"made,time\"",
        ),
        (
            "date,time,id\n13 févr. 2026,10:00:00,1\n",
            "",
            "\"date\" seems to hold dates",
        ),
        (
            "date,time,id\n46056,10:00:00,1\n",
            "",
            "\"46056\" cannot be read as one",
        ),
        (
            "date,time_s,id\n2026-02-13,36000,1\n",
            "",
            "start again each day",
        ),
        (
            "date,time,id\n2026-02-13,10:00:00,1\n",
            "--time date",
            "--time \"date,time\"",
        ),
    ] {
        let warnings = &report(table, flags)["reading_warnings"];
        assert!(warnings[0].as_str().unwrap().contains(advice), "{warnings}");
    }
}

#[test]
fn one_day_needs_no_date_order() {
    let table = "date,time,id\n01/02/2026,10:00:00,1\n01/02/2026,10:00:02,1\n";
    assert_eq!(report(table, "")["duration_ms"], 2_000);
}

#[test]
fn a_comma_may_be_part_of_the_time_columns_name() {
    assert_eq!(span_ms("Time, s;", &["0", "2"], ""), 2_000);
}

#[test]
fn times_that_run_on_past_midnight_settle_the_date_order() {
    let folder = Folder::new();
    let line = "replay t --last 16 --within 9s";
    let report = folder
        .write("t", sample("released/over-midnight.csv"))
        .json(line);
    assert_eq!(
        [&report["records"], &report["duration_ms"], &report["new"]],
        [3, 6_000, 2]
    );
    assert!(
        report["assumed"][0]
            .as_str()
            .unwrap()
            .contains("day first, because")
    );
    assert_eq!(folder.json(&format!("{line} --date-order mdy"))["new"], 3);

    folder.write("t", sample("released/two-days-apart.csv"));
    folder.run(line).is_bad_data(&["line 2", "--date-order"]);
}

#[test]
fn the_times_may_run_on_for_days_in_either_date_order_and_any_order_of_rows() {
    const HOUR_MS: u64 = 3_600_000;
    for (month, is_day_first) in (1..=12).flat_map(|month| [(month, true), (month, false)]) {
        let cell = |hour: u32| match (1 + hour / 24, hour % 24) {
            (day, hour) if is_day_first => format!("{day}/{month}/2026 {hour}:00"),
            (day, hour) => format!("{month}/{day}/2026 {hour}:00"),
        };
        // Every eleven hours for twelve days, shuffled.
        let cells: Vec<_> = (0..27).map(|row| cell(row * 10 % 27 * 11)).collect();
        let cells: Vec<_> = cells.iter().map(String::as_str).collect();
        assert_eq!(span_ms("when,", &cells, ""), 26 * 11 * HOUR_MS, "{cells:?}");
    }
    let long_day = ["03/04/26 01:00", "03/04/26 23:00", "04/04/26 11:00"];
    assert_eq!(span_ms("when,", &long_day, ""), 34 * HOUR_MS);
    let long_night = ["03/04/26 23:00", "04/04/26 11:01"];
    times("when,", &long_night, "").is_bad_data(&["--date-order"]);
}
