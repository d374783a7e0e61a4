//! The C and C++ for a `History` must compile, and have the planned size and Rust's snapshots.

use sievelet::History;
use sievelet_snapshot::Save;

use crate::c_compilers::{assert_cpp_prints, assert_prints, printed_bytes};
use crate::printed_c::{INCLUDE_CPP, offers};
use crate::support::{Folder, snapshot};

const SEED: u32 = 7;
const CALLS: u8 = 50;

/// The flags that plan this history, and Rust's snapshot after it has taken `CALLS` keys.
macro_rules! case {
    ($key:literal, $value:literal, $last:literal $(, $within:literal)?) => {{
        let mut seen =
            <History![key: [u8; $key], value: [u8; $value], last: $last $(, within: $within)?]>::new();
        seen.reset(SEED);
        for call in 0..CALLS {
            _ = seen.entry(&[call; $key] $(, u32::from(call) % $within)?);
        }
        let flags = concat!(
            "--key-bytes ", $key, " --value-bytes ", $value, " --last ", $last $(, " --within ", $within)?
        );
        (flags, snapshot(Save::new(&seen)))
    }};
}

#[test]
fn planned_histories_have_their_size_and_the_snapshots_of_the_rust() {
    let cases = [
        case!(8, 8, 240, 600000),
        case!(8, 8, 240),
        case!(1, 0, 1),
        case!(2, 3, 40, 100),
        case!(6, 0, 300, 1073741824),
        case!(4, 1, 20),
        case!(7, 13, 33),
    ];
    let (folder, mut expected) = (Folder::new(), Vec::new());
    let (mut definitions, mut main) = ("#include <string.h>\n".to_owned(), String::new());
    let (mut cpp_definitions, mut cpp_main) = (definitions.clone() + INCLUDE_CPP, String::new());
    for (index, (flags, snapshot)) in cases.into_iter().enumerate() {
        let offer = offers(&folder, flags).remove(0);
        let [c, cpp] = ["c", "cpp"].map(|field| offer[field].as_str().unwrap());
        let now = offer["horizon_ticks"].as_u64().map_or("", |_| ", call");
        let name = format!("history{index}");
        let c = c.replace("seen", &name);
        let key = c.rsplit_once('(').unwrap().1.split(", ").nth(1).unwrap();
        definitions += &format!("{c}\n");
        main += &format!(
            r#"{{
    static {name}_t seen;
    static uint8_t saved[{name}_snapshot_bytes];
    printf("%zu\n", sizeof seen);
    {name}_reset(&seen, {SEED});
    for (uint8_t call = 0; call < {CALLS}; call++) {{
        {key} key;
        memset(&key, call, sizeof key);
        assert({name}_entry(&seen, key{now}).is_new);
    }}
    assert({name}_save(&seen, saved, sizeof saved) == SIEVELET_OK);
    print_bytes(saved, sizeof saved);
}}
"#
        );
        cpp_definitions += &format!("namespace {name} {{ {cpp} }}\n");
        cpp_main += &format!(
            r#"{{
    static {name}::Seen seen;
    static uint8_t saved[{name}::Seen::snapshot_bytes()];
    printf("%zu\n", sizeof seen);
    seen.reset({SEED});
    for (uint8_t call = 0; call < {CALLS}; call++) {{
        {name}::Seen::Key key;
        memset(&key, call, sizeof key);
        assert(seen.entry(key{now}).is_new());
    }}
    assert(seen.save(saved, sizeof saved) == SIEVELET_OK);
    print_bytes(saved, sizeof saved);
}}
"#
        );
        expected.extend([offer["c_ram_bytes"].to_string(), printed_bytes(&snapshot)]);
    }
    assert_prints(&folder, &definitions, &main, &expected);
    assert_cpp_prints(&folder, &cpp_definitions, &cpp_main, &expected);
}

#[test]
fn the_types_for_senders_have_the_sizes_that_the_manual_tells_how_to_plan() {
    let folder = Folder::new();
    let definitions = "SIEVELET_CHANGES(doors, uint16_t, uint8_t, 50, 9000);
        SIEVELET_SEQUENCES(heard, uint16_t, uint16_t, 12, 50, 9000);
        SIEVELET_REPLAY_GUARD(guard, uint16_t, uint64_t, 50);";
    let main = r#"printf("%zu\n%zu\n%zu\n", sizeof(doors_t), sizeof(heard_t), sizeof(guard_t));"#;
    let planned = ["1 --within 9000", "6 --within 9000", "12"].map(|value| {
        let report = folder.json(&format!(
            "plan --last 50 --key-bytes 2 --value-bytes {value}"
        ));
        report["filters"][0]["c_ram_bytes"].to_string()
    });
    assert_prints(&folder, definitions, main, &planned);
}

#[test]
fn the_table_and_the_budget_go_by_the_size_in_the_language_that_was_asked_for() {
    let folder = Folder::new();
    let plan = |flags: &str| folder.run(&format!("plan --key-bytes 4 {flags}"));
    let first = |flags: &str| plan(&format!("{flags} --json")).json()["filters"][0].take();
    let bytes = first("--last 50")["c_ram_bytes"].as_u64().unwrap();
    for language in ["c", "hpp"] {
        let fitted = first(&format!("--bytes {bytes} --language {language}"));
        assert_eq!(fitted["capacity"], 50);
        let text = plan(&format!("--last 50 --language {language}"));
        assert!(text.success().contains(&format!(" {bytes} ")));
        plan(&format!(
            "--last 50 --bytes {} --language {language}",
            bytes - 1
        ))
        .is_bad_usage(&[&format!("it needs {bytes} bytes"), "--last 49"]);
    }
    assert!(
        first(&format!("--bytes {bytes}"))["capacity"]
            .as_u64()
            .unwrap()
            < 50
    );
}
