//! Small oddities of real files.

use crate::support::{Folder, HEADER, replay};

#[test]
fn central_time_keeps_its_length_across_the_change_to_summer_time() {
    let log = "time,id\n2026-03-08 01:59:59 CST,1\n2026-03-08 03:00:01 CDT,2\n";
    let folder = Folder::new();
    folder.write("log", log);
    for flags in ["", "--utc-offset -06:00"] {
        let report = folder.json(&format!(
            "replay log --last 16 --time time --key id {flags}"
        ));
        assert_eq!(report["duration_ms"], 2_000, "{flags}");
    }
}

#[test]
fn the_same_letters_are_chinas_time_if_the_user_says() {
    let log = "time,source,sequence\n2026-03-08 08:00:00 CST,1,1\n2026-03-08 00:00:01 UTC,1,1\n";
    assert_eq!(replay(log, "--utc-offset +08:00").verdicts(), "nd");
}

#[test]
fn a_name_cannot_turn_the_message_round() {
    let folder = Folder::new();
    folder.write(
        "log",
        HEADER.replace("source", "\u{202e}ecruos") + "1,2,3\n",
    );
    folder
        .run("replay log --last 16")
        .is_bad_data(&["\\u{202e}ecruos"]);
}

#[test]
fn a_number_that_json_lacks_is_named() {
    for word in ["NaN", "Infinity", "-Infinity"] {
        let row =
            format!(r#"{{"time_ms": 1, "source": 2, "sequence": 3, "rx": {{"snr": {word}}}}}"#);
        replay(row, "").is_bad_data(&["JSON has no NaN or Infinity", "null"]);
    }
}
