//! Quoted cells that hold line breaks, and stray quotes that could be taken for them.

use serde_json::{Value, json};

use crate::support::{Folder, replay, sample};

const REPLAY: &str = "replay t --last 16 --within 9s";
const BUILD: &str = "build t -o f --key-type hex --rate 1e-9";

fn only_warning(report: &Value) -> &str {
    assert_eq!(report["reading_warnings"].as_array().unwrap().len(), 1);
    report["reading_warnings"][0].as_str().unwrap()
}

#[test]
fn a_note_or_an_address_may_take_two_lines() {
    let folder = Folder::new();
    for name in ["released/valid-note.csv", "released/valid-address.csv"] {
        for flags in ["", "--skip-bad-rows"] {
            let report = folder
                .write("t", sample(name))
                .json(&format!("{BUILD} --column uid {flags}"));
            assert_eq!(report["keys"], 2, "{name}");
            assert_eq!(report["reading_warnings"], json!([]), "{name}");
            assert_eq!(folder.run("query f 0A0B0C01 0A0B0C02").answers(), "mm");
        }
    }
}

#[test]
fn valid_csv_that_may_hide_rows_is_read_with_a_warning() {
    let folder = Folder::new();
    let report = folder
        .write("t", sample("released/valid-cell-of-readings.csv"))
        .json(REPLAY);
    assert_eq!([&report["records"], &report["new"]], [4, 3]);
    let told = folder.json(&format!("{REPLAY} --quotes csv"));
    assert_eq!(told["records"], 4);
    assert_eq!(told["reading_warnings"], json!([]));

    let report = folder
        .write("t", sample("released/stray-quotes.csv"))
        .json(REPLAY);
    assert!(only_warning(&report).contains("--quotes text"));
    assert!(only_warning(&report).ends_with("(line 2)"));
    assert!(folder.run(REPLAY).success().starts_with("Warning"));
    let list = folder.json("build t -o f --column sequence");
    assert_eq!(only_warning(&list), only_warning(&report));
}

#[test]
fn quotes_as_text_lose_no_row() {
    let stray = replay(sample("released/stray-quotes.csv"), "--quotes text");
    assert_eq!(stray.verdicts(), "nnnn");

    let folder = Folder::new();
    folder.write("t", sample("stray-quotes.tsv"));
    let keys = |quotes| folder.json(&format!("build t -o f --column id --quotes {quotes}"));
    assert_eq!([&keys("text")["keys"], &keys("csv")["keys"]], [5, 2]);
}

#[test]
fn quotes_that_would_make_a_row_too_wide_are_stray() {
    let trace = "note,time_ms,id,more\na,0,1,\"x\nb,1,2,y\n5\",2,3,z\n";
    replay(trace, "--key id").is_bad_data(&["line 2", "runs on to line 4"]);
}

/// A table of three keys in column `place` of three, whose other cells all hold `note`.
fn table(delimiter: &str, place: usize, note: &str, has_header: bool) -> String {
    let quoted = format!("\"{}\"", note.replace(',', delimiter).replace('"', "\"\""));
    let row = |key: &str, other: &str| {
        let mut cells = [other; 3];
        cells[place] = key;
        cells.join(delimiter) + "\r\n"
    };
    let header = has_header.then(|| row("uid", "\"note\n(free text)\""));
    let rows = ["0A01", "0A02", "0A03"].map(|key| row(key, &quoted));
    header.into_iter().chain(rows).collect()
}

#[test]
fn any_cell_of_valid_csv_may_hold_any_lines() {
    let folder = Folder::new();
    folder.write("t", "0A01\n0A02\n0A03\n").run(BUILD).success();
    let expected = folder.read("f");
    for note in [
        "a,b,c\n0A07,0A08,0A09\n0A04,0A05,0A06",
        "\n\nx\n",
        "say \"hi\"\r\n\"1\",\"2\",\"3\"\r\n",
        "x\nuid,y\nuid,y\nuid,y\n# z",
        "x\n1;2\t3|4\n1;2\t3|4\n1;2\t3|4\ny",
    ] {
        for (delimiter, place) in [",", ";", "|"]
            .into_iter()
            .flat_map(|mark| [0, 1, 2].map(|place| (mark, place)))
        {
            let by_number = format!("{} --no-header", place + 1);
            for (has_header, column) in [(true, "uid"), (false, &by_number)] {
                let table = table(delimiter, place, note, has_header);
                let built = folder
                    .write("t", &table)
                    .run(&format!("{BUILD} --column {column}"));
                assert_eq!(built.status, Some(0), "{table}\n{built:#?}");
                assert_eq!(folder.read("f"), expected, "{table}");
            }
        }
    }
}

#[test]
fn a_single_column_and_a_table_with_tabs_may_hold_line_breaks() {
    for table in ["id\n\"a\nb\"\nc\n", "id\tnote\n1\t\"a\n2, b\"\n3\tc\n"] {
        let report = Folder::new()
            .write("t", table)
            .json("build t -o f --column id");
        assert_eq!(report["keys"], 2, "{table}");
    }
}
