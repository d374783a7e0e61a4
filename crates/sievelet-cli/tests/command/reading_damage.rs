//! Stray NULs, stray quotes, and bytes in another encoding.

use crate::support::{Folder, HEADER, replay, sample};

#[test]
fn a_nul_spoils_only_its_row() {
    let object = r#"{"time_ms": 0, "source": 1, "sequence": 1}"#;
    for trace in [
        format!("{HEADER}0,1,1\n\0\0\0\n2,1,1\n"),
        format!("{HEADER}0,1,1\n1,1,\"2\0\n2,1,1\n"),
        format!("{object}\n\n\0\0{object}\n{object}\n"),
    ] {
        replay(&trace, "").is_bad_data(&["line 3", "NUL", "--skip-bad-rows"]);
        let outcome = replay(&trace, "--skip-bad-rows");
        assert_eq!(outcome.says(&["skipped 1 bad row"]).verdicts(), "nd");
    }
    let outcome = replay(
        sample("tags-nul.csv"),
        "--no-header --time 2 --key 1 --skip-bad-rows",
    );
    assert_eq!(
        outcome
            .says(&["skipped 1 bad row as asked (line 2)"])
            .verdicts(),
        "nn"
    );
    Folder::new()
        .run_with_input("build - -o f", "first\nsec\0nd\n")
        .is_bad_data(&["line 2", "NUL"]);
}

#[test]
fn a_nul_in_a_json_array_spoils_only_its_element() {
    let element = r#"{"time_ms": 10, "source": "ab", "sequence": 1}"#;
    let longer_than_a_read = "\0".repeat(200_000);
    for damaged in [
        element.replace("ab", "a\0b"),
        element.replace("10", "1\x000"),
        element.replace(' ', &longer_than_a_read),
        longer_than_a_read,
    ] {
        let trace = format!("[\n{element},\n{damaged},\n{element}\n]");
        replay(&trace, "").is_bad_data(&["line 3", "NUL", "--skip-bad-rows"]);
        let outcome = replay(&trace, "--skip-bad-rows");
        assert_eq!(outcome.says(&["skipped 1 bad row"]).verdicts(), "nd");
    }
    let ends_in_nuls = format!("[\n// a\0b\0\n{element},{element}]\0\0");
    let outcome = replay(ends_in_nuls, "--skip-bad-rows");
    assert_eq!(outcome.says(&["skipped 1 bad row"]).verdicts(), "nd");
}

#[test]
fn a_stray_quote_spoils_only_its_row() {
    Folder::new()
        .run_with_input("build - -o f --column id", sample("stray-quotes.tsv"))
        .is_bad_data(&["line 2", "runs on to line 5"]);
    for (last_remark, cause) in [("a 5\" screen", "runs on to line 5"), ("c", "not closed")] {
        let trace = format!(
            "time_ms,source,sequence,remark\n0,1,1,a\n1,1,2,\"open\n2,1,1,b\n3,1,3,{last_remark}\n4,1,3,d\n"
        );
        replay(&trace, "").is_bad_data(&["line 3", cause]);
        let outcome = replay(&trace, "--skip-bad-rows");
        assert_eq!(
            outcome
                .says(&["skipped 1 bad row as asked (line 3)"])
                .verdicts(),
            "ndnd"
        );
    }
}

#[test]
fn prose_with_commas_may_span_lines_and_they_are_counted() {
    let trace = "time_ms,id,text\n0,1,\"Hello,\none, two, three,\nand bye, for now, all\"\n1,1,x\n";
    let outcome = replay(trace, "--key id");
    let note = "2 lines read as part of a quoted cell, not as a row (first on line 3)";
    assert_eq!(outcome.says(&[note]).verdicts(), "nd");
}

#[test]
fn a_trace_is_read_in_the_encoding_that_is_named() {
    let text = "time_ms;датчик\n0;шлюз\n1;узел\n2;шлюз\n";
    let bytes = encoding_rs::WINDOWS_1251.encode(text).0;
    let flags = "--key датчик --encoding windows-1251";
    assert_eq!(replay(&bytes, flags).verdicts(), "nnd");
    assert_eq!(replay(format!("\u{feff}{text}"), flags).verdicts(), "nnd");
    replay(&bytes, "--key датчик").is_bad_data(&["not in UTF-8", "--encoding"]);
    replay(&bytes, "--encoding cyrillish").is_bad_usage(&["windows-1251"]);

    let rows = b"time_ms,id\n0,a\xFE\n1,a\xFF\n";
    replay(rows, "--key id")
        .says(&["pass --encoding"])
        .success();
    replay(rows, "--key id --encoding utf-8").is_bad_data(&["line 2", "not valid"]);
}

#[test]
fn keys_are_read_in_the_encoding_that_is_named() {
    let bytes = encoding_rs::WINDOWS_1251.encode("датчик\r\nшлюз\r\n").0;
    let folder = Folder::new();
    let build = "build - -o f --rate 1e-9 --encoding windows-1251";
    folder.run_with_input(build, &bytes).success();
    assert_eq!(folder.run("query f датчик узел").answers(), "ma");
    let named = folder.run_with_input("query f --encoding cp1251", &bytes);
    assert_eq!(named.answers(), "mm");
    let unnamed = folder.run_with_input("query f", &bytes);
    assert_eq!(unnamed.says(&["--encoding"]).answers(), "aa");
}
