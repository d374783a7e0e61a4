//! Encodings, delimiters, headers and broken rows.

use std::io::Write;

use flate2::write::GzEncoder;

use crate::support::{Folder, HEADER, replay, sample};

const SAMPLES: [(&str, &str); 4] = [
    ("clean.csv", ""),
    (
        "tshark.tsv",
        "--time frame.time_epoch --key zbee_nwk.src,zbee_nwk.seqno",
    ),
    ("spreadsheet.csv", "--time Date~Time --key DevAddr,Sequence"),
    ("gateway.jsonl", "--time ts --key packet.from,packet.id"),
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn every_sample_gives_the_right_verdicts_however_it_is_saved() {
    for (name, flags) in SAMPLES {
        let text = sample(name).replace(['\u{feff}', '\r'], "");
        let marked = format!("\u{feff}{text}");
        let (front, back) = text.as_bytes().split_at(text.len() / 2);
        let forms = [
            ("as it is", sample(name).into_bytes()),
            ("byte-order mark", marked.clone().into()),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("no last newline", text.trim_end().into()),
            ("blank lines", text.replace('\n', "\n \n\n").into()),
            ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
            ("UTF-16 with no mark", utf16(&text, u16::to_le_bytes)),
            (
                "Windows-1252",
                encoding_rs::WINDOWS_1252.encode(&text).0.into(),
            ),
            ("gzip in two members", [gzip(front), gzip(back)].concat()),
            (
                "gzip padded with zeros",
                [gzip(front), vec![0; 3], gzip(back), vec![0; 20_000]].concat(),
            ),
            ("gzipped UTF-16", gzip(&utf16(&marked, u16::to_le_bytes))),
        ];
        for (form, bytes) in forms {
            assert_eq!(
                replay(bytes, flags).success(),
                sample("verdicts.txt"),
                "{name}, {form}"
            );
        }
        let line = format!("replay - --last 64 --within 5s --verdicts - {flags}");
        let piped = Folder::new().run_with_input(&line, gzip(text.as_bytes()));
        assert_eq!(
            piped.success(),
            sample("verdicts.txt"),
            "{name} on standard input"
        );
    }
}

#[test]
fn tables_may_be_laid_out_in_many_ways() {
    let clean = sample("clean.csv");
    let each_line = |change: fn(&str) -> String| -> String {
        clean.lines().map(|line| change(line) + "\n").collect()
    };
    let layouts = [
        clean.replace(',', ";"),
        clean.replace(',', "|"),
        format!("```csv\n{clean}# end of export\n```\n"),
        clean.replace(',', " ,  "),
        clean.replace(HEADER, " Time (ms),SOURCE ,Se quence\n"),
        format!("sep=,\nExported,\"2026-03-25\"\nA 5\" screen; a title\n\n{clean},,\n"),
        clean.replace("\n1609,", &format!("\n{HEADER}1609,")),
        each_line(|line| format!("\"{}\"", line.replace(',', "\",\""))),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(|line| format!("\"a, \"\"b\"\"; c\",{line},")),
        each_line(|line| line.rsplit(',').collect::<Vec<_>>().join("\t")),
    ];
    for layout in layouts {
        assert_eq!(
            replay(&layout, "").success(),
            sample("verdicts.txt"),
            "{layout}"
        );
    }
}

#[test]
fn a_table_with_no_header_has_numbered_columns() {
    let rows = sample("clean.csv").replace(HEADER, "");
    replay(&rows, "").is_bad_data(&["line 1", "--no-header"]);
    assert_eq!(
        replay(&rows, "--no-header --time-unit ms").success(),
        sample("verdicts.txt")
    );
    assert_eq!(
        replay(
            "1,2,3\n1,2,3\n",
            "--no-header --time 3 --key 1 --time-unit s"
        )
        .verdicts(),
        "nd"
    );
}

#[test]
fn windows_1252_names_can_be_asked_for() {
    let outcome = replay(
        b"time_ms;\xC9metteur\n0;Zo\xEB\n1;Zo\xE9\n2;Zo\xEB\n",
        "--key émetteur",
    );
    assert_eq!(
        outcome
            .says(&["4 lines not in UTF-8, read as Windows-1252"])
            .verdicts(),
        "nnd"
    );
}

#[test]
fn every_row_that_is_left_out_is_counted() {
    let [_, tshark, spreadsheet, gateway] =
        SAMPLES.map(|(name, flags)| replay(sample(name), flags));
    tshark.says(&["skipped 9 rows with no key (first on line 3)"]);
    spreadsheet.says(&[
        "skipped 2 lines above the header",
        "skipped 1 empty row",
        "newest first",
    ]);
    gateway.says(&["skipped 4 rows with no key (first on line 2)"]);
    let partial = replay(format!("{HEADER}0,1,1\n1,,1\n2,1,n/a\n3\n"), "");
    partial.says(&[
        "skipped 2 rows with only part of a key (first on line 3)",
        "1 row with no key",
    ]);
    assert_eq!(partial.verdicts(), "n");
}

#[test]
fn rows_are_sorted_by_time_and_ties_keep_their_order() {
    let shuffled = replay(format!("{HEADER}9,1,1\n0,1,1\n5,1,2\n5,1,1\n5,1,3\n"), "");
    assert_eq!(
        shuffled
            .says(&["1 row out of order, by up to 9 ms"])
            .verdicts(),
        "nndnd"
    );
    let newest_first = replay(format!("{HEADER}5,1,2\n5,1,1\n0,1,1\n"), "");
    assert_eq!(newest_first.verdicts(), "ndn");
}

#[test]
fn a_broken_row_is_named_by_its_line_and_can_be_skipped() {
    for (row, cause) in [
        ("soon,1,2", "\"soon\""),
        ("NaN,1,2", "\"NaN\""),
        (",1,2", "no time"),
        ("5,1", "too few fields"),
        ("garbage", "too few fields"),
        ("5,5,1,2", "4 fields where the table has 3"),
        ("1e40,1,2", "\"1e40\""),
        ("2026-03-25 10:00:00,1,2", "not written like those above"),
    ] {
        let trace = format!("{HEADER}0,1,1\r\n\r\n{row}\r\n9,1,1\r\n");
        replay(&trace, "").is_bad_data(&["trace, line 4", cause, "--skip-bad-rows"]);
        assert_eq!(
            replay(&trace, "--skip-bad-rows")
                .says(&["skipped 1 bad row"])
                .verdicts(),
            "nd"
        );
    }
}

#[test]
fn quotes_may_hold_line_breaks_but_must_close() {
    let header = "time_ms,source,sequence,remark\n";
    let spanning = replay(format!("{header}0,1,1,\"two\n\nlines\"\n1,1,1,x\n"), "");
    assert_eq!(
        spanning
            .says(&["1 row with a line break inside quotes (line 2)"])
            .verdicts(),
        "nd"
    );
    replay(format!("{header}0,1,1,\"two\nlines\"\n?,1,1,x\n"), "").is_bad_data(&["line 4"]);
    replay(format!("{header}0,1,1,x\n1,1,2,\"open\n2,1,3,x\n"), "")
        .is_bad_data(&["line 3", "quote"]);
}

#[test]
fn a_missing_column_lists_those_there_are() {
    replay(sample("spreadsheet.csv"), "--time when --key who").is_bad_data(&[
        "line 3: no column \"when\"",
        "--time from \"Date Time\", \"DevAddr\", \"Sequence\", \"SNR\"",
    ]);
    replay(sample("tshark.tsv"), "").is_bad_data(&[
        "no column \"source\"",
        "--key",
        "zbee_nwk.src",
    ]);
    replay(sample("gateway.jsonl"), "--key packet.from,packet.seq").is_bad_data(&[
        "no column \"packet.seq\"",
        "\"packet.id\", \"ts\", \"status\"",
    ]);
    replay("time_ms,Id,ID\n0,1,2\n", "--key id").is_bad_data(&["several columns"]);
    assert_eq!(
        replay("time_ms,Id,ID\n0,1,2\n1,1,3\n", "--key ID").verdicts(),
        "nn"
    );
}

#[test]
fn json_paths_reach_into_objects_and_arrays() {
    let lines = r#"// exported
        {"t_ms": 0, "a.b": {"c": [7, {"d": "x"}]}, "mac": [1, 2]}
        {"mac": [1,2], "a.b": {"c": [7, {"d": "\u0078"}]}, "t_ms": "1"}
        {"t_ms": 2, "a.b": {"c": [7, {"d": null}]}, "mac": [1, 3]}"#;
    assert_eq!(
        replay(lines, "--time t_ms --key a.b.c.1.d").verdicts(),
        "nd"
    );
    assert_eq!(replay(lines, "--time t_ms --key mac").verdicts(), "ndn");
    let flags = "--time t_ms --key mac";
    replay(format!("{lines}\n{{\"t_ms\": 3,"), flags).is_bad_data(&["line 5", "not a JSON object"]);
    let deep = format!(
        "{lines}\n{}1{}",
        "{\"a\":".repeat(100_000),
        "}".repeat(100_000)
    );
    assert_eq!(replay(deep, flags).verdicts(), "ndn");
}

#[test]
fn what_is_no_trace_is_refused_by_name() {
    let packed = gzip(sample("clean.csv").as_bytes());
    let cases: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (HEADER.as_bytes(), "no row with a time and a key"),
        (b"\xd4\xc3\xb2\xa1\x02\x00\x04\x00", "--protocol"),
        (b"\x0a\x0d\x0d\x0a\x1c\x00\x00\x00", "--protocol"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\x7fELF\x02\x01\x01\x00", "not a text file"),
        (b"[{\"time_ms\": 0}]", "no column \"source\""),
        (&packed[..packed.len() - 20], "cannot read on"),
    ];
    for (content, cause) in cases {
        replay(content, "").is_bad_data(&["trace", cause]);
    }
    Folder::new()
        .run("replay absent.csv --last 8")
        .is_bad_data(&["absent.csv"]);
    Folder::new().run("replay . --last 8").is_bad_data(&[]);
}

#[test]
fn a_line_may_have_one_mebibyte_and_no_more() {
    let with_line = |bytes: usize| format!("{HEADER}0,1,{}\n", "x".repeat(bytes - "0,1,".len()));
    assert_eq!(replay(with_line(1 << 20), "").verdicts(), "n");
    replay(with_line((1 << 20) + 1), "").is_bad_data(&["line 2", "longer than 1 MiB"]);
}

#[test]
fn an_endless_line_is_refused_without_waiting_for_its_end() {
    use std::process::Stdio;
    let folder = Folder::new();
    let mut command = folder.command("replay - --last 8");
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let accepted = (0..64)
        .take_while(|_| input.write_all(&vec![b'7'; 1 << 20]).is_ok())
        .count();
    drop(input);
    assert!(accepted <= 2, "{accepted} MiB were read");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
