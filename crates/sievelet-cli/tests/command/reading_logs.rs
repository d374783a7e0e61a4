//! JSON arrays, columns parted by spaces, and rows with only part of a key.

use crate::support::{Folder, HEADER, replay, sample};

#[test]
fn a_json_array_reads_the_same_however_it_is_laid_out() {
    let pretty = sample("array.json");
    let compact: String = pretty.split_whitespace().collect();
    let objects = pretty.replace(['[', ']'], "").replace("},", "}");
    for layout in [
        pretty.replace('\n', "\r\n"),
        pretty.replace('\n', "\r"),
        format!("\u{feff}{compact}"),
        format!("```json\n{pretty}\n```\n"),
        compact.replace("},{", "}]\n[{"),
        objects,
        pretty,
    ] {
        let flags = "--time rx_timestamp_ms --key dev_addr,frame_counter";
        assert_eq!(replay(&layout, flags).verdicts(), "ndndnd", "{layout}");
    }
}

#[test]
fn an_array_on_one_line_may_be_of_any_length_but_an_element_may_not() {
    let element = |n: u32| {
        format!(
            r#"{{"time_ms":{n}.5e0,"source":"é]}}","sequence":{}}}"#,
            n / 2
        )
    };
    let elements: Vec<_> = (0..30_000).map(element).collect();
    let array = format!("[{}]", elements.join(","));
    assert!(array.len() > 1 << 20);
    assert_eq!(replay(array, "").verdicts(), "nd".repeat(15_000));
    let huge = format!("[{},\n{{\"a\":\"{}\"}}]", element(0), "x".repeat(1 << 20));
    replay(huge, "").is_bad_data(&["line 2: element 2", "longer than 1 MiB"]);
}

#[test]
fn a_fault_in_an_array_names_its_line_and_its_element() {
    let array = sample("array.json").replace('\n', "\r\n");
    let flags = "--time rx_timestamp_ms --key dev_addr,frame_counter";
    let skipping = format!("{flags} --skip-bad-rows");
    replay(array.replacen(": 1\r", ": one\r", 1), flags)
        .is_bad_data(&["line 15: element 3: not JSON"]);
    let untimed = array.replace("1770000001000", "\"soon\"");
    replay(&untimed, flags).is_bad_data(&["line 12: element 3", "\"soon\""]);
    assert_eq!(replay(&untimed, &skipping).verdicts(), "ndnnd");
    let cut_off = &array[..array.len() - 30];
    replay(cut_off, flags).is_bad_data(&["line 27: element 6", "ends before"]);
    assert_eq!(replay(cut_off, &skipping).verdicts(), "ndndn");
    replay("[]", "").is_bad_data(&["no JSON object"]);
}

#[test]
fn an_array_inside_an_object_is_pointed_out() {
    let wrapped = r#"{"result": [{"time_ms": 0, "source": 1, "sequence": 1}]}"#;
    replay(wrapped, "").is_bad_data(&["no column", "elements of \"result\"", "jq"]);
}

#[test]
fn candump_logs_are_read() {
    let log = sample("candump.log");
    let outcome = replay(&log, "--no-header --time 1 --key 3");
    assert_eq!(outcome.says(&["over 30 ms"]).verdicts(), "nndn");
    replay(&log, "").is_bad_data(&["--no-header"]);
    let aligned = " (2026-02-03 10:00:00.00)  can0  123   [1]  01
 (2026-02-03 10:00:00.01)  can0  123   [2]  01 02
 (2026-02-03 10:00:00.02)  can0  123   [1]  01\n";
    let outcome = replay(aligned, "--no-header --time 1,2 --key 4,6,7 --partial-keys");
    assert_eq!(outcome.says(&["over 20 ms"]).verdicts(), "nnd");
}

#[test]
fn spaces_part_the_columns_only_if_nothing_else_does() {
    let spaced = sample("clean.csv").replace(',', "   ");
    for table in [
        format!("# {spaced}"),
        format!("Log, 3 March\n{spaced}"),
        spaced,
    ] {
        assert_eq!(replay(table, "").success(), sample("verdicts.txt"));
    }
    replay("time_ms source sequence rssi\n0 1 1 70\n1   2 70\n", "")
        .is_bad_data(&["line 3", "3 fields where the table has 4"]);
    let commas = "time_s id\n0,5 1\n1,5 1\n";
    assert_eq!(
        replay(commas, "--key id").says(&["over 1 s"]).verdicts(),
        "nd"
    );
    replay("time_ms of arrival,the id\n1 2 3,4 5\n", "--key id").is_bad_data(&["no column"]);
    let folder = Folder::new();
    folder
        .run_with_input(
            "build - -o f --no-header --column 1 --rate 1e-9",
            "hall a\nhall b\n",
        )
        .success();
    assert_eq!(folder.run("query f hall~a hall").answers(), "ma");
}

#[test]
fn partial_keys_keep_the_sensors_that_have_fewer_fields() {
    let folder = Folder::new();
    folder.write("log", crate::known::trace("mixed-sensors"));
    let line = "replay log --key model,id,temperature_C,humidity --last 16 --within 2s";
    let whole = folder.json(&format!("{line} --partial-keys"));
    assert_eq!([&whole["records"], &whole["new"]], [60, 20]);
    assert_eq!(whole["reading_warnings"], serde_json::json!([]));

    let warning = r#"this report leaves out 30 of the file's 60 rows: if "humidity" is a reading, --partial-keys keeps"#;
    let text = folder.run(line);
    assert!(
        text.success()
            .starts_with(&format!("Warning          {warning}")),
        "{text:#?}"
    );
    assert!(
        folder.json(line)["reading_warnings"][0]
            .as_str()
            .unwrap()
            .starts_with(warning)
    );
}

#[test]
fn a_missing_part_of_a_key_equals_only_another_missing_part() {
    let trace = format!("{HEADER}0,1,0\n1,1,\n2,,1\n3,1,n/a\n4,0,1\n5,,\n6,1\n");
    for flags in ["", "--key-format hex"] {
        let outcome = replay(&trace, &format!("--partial-keys {flags}"));
        assert_eq!(
            outcome.says(&["skipped 1 row with no key"]).verdicts(),
            "nnndnd"
        );
    }
}
