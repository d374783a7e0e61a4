//! Whatever C or C++ the command writes must compile as it stands, and give the answers of the Rust.

use serde_json::Value;
use sievelet::{Dedup, TimedDedup, Verdict, dedup::Shape};
use sievelet_snapshot::Save;

use crate::c_compilers::{assert_cpp_prints, assert_prints, printed_bytes};
use crate::support::{Folder, HEADER, snapshot};

const CALLS: u32 = 3_000;
const DISTINCT_KEYS: u32 = 1_100;
const TICKS_PER_CALL: u32 = 3;
const SEED: u32 = 7;
pub const INCLUDE_CPP: &str = "#include \"sievelet.hpp\"\n";

const PLANS: [&str; 7] = [
    "--last 1 --rate 0.9",
    "--last 1000 --within 2s --rate 0.3%",
    "--last 16384 --rate 0.5",
    "--last 20000 --rate 1e-9 --within 12d",
    "--last 500 --bytes 2000",
    "--trace clean.csv",
    "--trace clean.csv --within 1500ms --rate 7%",
];

/// What follows `name: ` in a line of Rust.
fn parameter<T: std::str::FromStr>(rust: &str, name: &str) -> Option<T> {
    let (_, rest) = rust.split_once(&format!("{name}: "))?;
    rest.split([',', ']']).next()?.replace('_', "").parse().ok()
}

/// The verdicts and the final snapshot of the window that this line of Rust declares.
fn run_in_rust(rust: &str) -> [String; 2] {
    let last = parameter(rust, "last").unwrap();
    let shape = match parameter::<String>(rust, "exact").as_deref() {
        Some("u32") => Shape::exact::<u32>(last),
        Some(_) => Shape::exact::<u64>(last),
        None => {
            let size = parameter(rust, "bucket_size").unwrap_or(4);
            Shape::with_bucket_size(last, parameter(rust, "rate").unwrap(), size)
        }
    };
    let shape = shape.unwrap();
    let table = vec![0; shape.table_bytes()];
    let initial = |verdict| if verdict == Verdict::New { 'n' } else { 'd' };
    let calls = (0..CALLS).map(|call| (call % DISTINCT_KEYS, call * TICKS_PER_CALL));
    if let Some(ticks) = parameter(rust, "within") {
        let mut seen = TimedDedup::with_buffer(shape.within(ticks).unwrap(), table).unwrap();
        seen.reset(SEED);
        let verdicts = calls.map(|(key, now)| initial(seen.observe(&key, now)));
        [
            verdicts.collect(),
            printed_bytes(&snapshot(Save::new(&seen))),
        ]
    } else {
        let mut seen = Dedup::with_buffer(shape, table).unwrap();
        seen.reset(SEED);
        let verdicts = calls.map(|(key, _)| initial(seen.observe(&key)));
        [
            verdicts.collect(),
            printed_bytes(&snapshot(Save::new(&seen))),
        ]
    }
}

/// The types of a plan, whose lines of C or C++ its text must show in place of the Rust.
pub fn offers(folder: &Folder, flags: &str) -> Vec<Value> {
    let report = folder.json(&format!("plan {flags}"));
    let offers = report["filters"].as_array().cloned();
    let mut offers = offers.unwrap_or_else(|| vec![report["filter"].clone()]);
    offers.extend(Some(report["quicker"].clone()).filter(|offer| !offer.is_null()));
    for (language, field) in [("c", "c"), ("cpp", "c"), ("C++", "c"), ("hpp", "cpp")] {
        let text = folder.run(&format!("plan {flags} --language {language}"));
        assert!(!text.success().contains("type Seen"));
        for offer in &offers {
            assert!(text.stdout.contains(offer[field].as_str().unwrap()));
            assert!(offer[format!("{field}_note")].is_null());
        }
    }
    offers
}

#[test]
fn planned_windows_have_the_size_the_verdicts_and_the_snapshots_of_the_rust() {
    let folder = Folder::new();
    let mut windows: Vec<_> = (PLANS.iter().flat_map(|flags| offers(&folder, flags))).collect();
    // Where one shape gives way to the next, rounding 1 / rate the wrong way changes the shape.
    for (last, near) in [(1_000, 0.01), (9_001, 0.3), (77, 1e-8)] {
        let edge = Shape::with_rate(last, near).unwrap().rate();
        for rate in [edge, edge.next_down()] {
            windows.push(offers(&folder, &format!("--last {last} --rate {rate:?}")).remove(0));
        }
    }

    let (mut definitions, mut main, mut expected) = (String::new(), String::new(), Vec::new());
    let (mut cpp_definitions, mut cpp_main) = (INCLUDE_CPP.to_owned(), String::new());
    for (index, offer) in windows.iter().enumerate() {
        let (name, c) = (format!("window{index}"), offer["c"].as_str().unwrap());
        definitions += &format!("#define seen {name}\n{c}\n#undef seen\n");
        let now = match offer["horizon_ticks"].is_null() {
            true => String::new(),
            false => format!(", call * {TICKS_PER_CALL}"),
        };
        main += &format!(
            r#"{{
    static {name}_t seen;
    static uint8_t saved[{name}_snapshot_bytes];
    printf("%zu\n", sizeof seen);
    {name}_reset(&seen, {SEED});
    for (uint32_t call = 0; call < {CALLS}; call++)
        putchar({name}_is_new_u32(&seen, call % {DISTINCT_KEYS}{now}) ? 'n' : 'd');
    puts("");
    assert({name}_save(&seen, saved, sizeof saved) == SIEVELET_OK);
    print_bytes(saved, sizeof saved);
}}
"#
        );
        let cpp = offer["cpp"].as_str().unwrap();
        cpp_definitions += &format!("namespace cpp{index} {{ {cpp} }}\n");
        cpp_main += &format!(
            r#"{{
    static cpp{index}::Seen seen;
    static uint8_t saved[cpp{index}::Seen::snapshot_bytes()];
    printf("%zu\n", sizeof seen);
    seen.reset({SEED});
    for (uint32_t call = 0; call < {CALLS}; call++)
        putchar(seen.is_new(call % {DISTINCT_KEYS}{now}) ? 'n' : 'd');
    puts("");
    assert(seen.save(saved, sizeof saved) == SIEVELET_OK);
    print_bytes(saved, sizeof saved);
}}
"#
        );
        assert_eq!(offer["c_ram_bytes"], offer["ram_bytes"]);
        expected.push(offer["ram_bytes"].to_string());
        expected.extend(run_in_rust(offer["rust"].as_str().unwrap()));
    }
    assert_prints(&folder, &definitions, &main, &expected);
    assert_cpp_prints(&folder, &cpp_definitions, &cpp_main, &expected);
}

#[test]
fn the_window_that_replay_prints_gives_its_verdicts_with_their_false_positives() {
    let folder = Folder::new();
    let record = |call| format!("{},{},{}\n", call * TICKS_PER_CALL, call % 5, call / 10);
    let records: String = (0..CALLS).map(record).collect();
    folder.write("trace", HEADER.to_owned() + &records);
    let line = format!("replay trace --last 1000 --within 5s --rate 7% --seed {SEED}");
    assert!(folder.json(&line)["wrongly_dropped"].as_u64().unwrap() > 0);
    let report = folder.run(&format!("{line} --language c --verdicts verdicts"));
    let mut lines = report.success().lines();
    let declaration = lines.find_map(|line| line.strip_prefix("C ")).unwrap();
    let main = format!(
        r#"static seen_t seen;
seen_reset(&seen, {SEED});
for (uint32_t call = 0; call < {CALLS}; call++) {{
    uint64_t key = call % 5 | (uint64_t)(call / 10) << 32;
    puts(seen_is_new_u64(&seen, key, call * {TICKS_PER_CALL}) ? "new" : "duplicate");
}}"#
    );
    let verdicts: Vec<_> = folder.text("verdicts").lines().map(Into::into).collect();
    assert_prints(&folder, declaration, &main, &verdicts);

    let report = folder.run(&format!("{line} --language hpp"));
    let mut lines = report.success().lines();
    let declaration = lines.find_map(|line| line.strip_prefix("C++ ")).unwrap();
    let main = (main.replace("seen_t", "Seen"))
        .replace("seen_reset(&seen, ", "seen.reset(")
        .replace("seen_is_new_u64(&seen, ", "seen.is_new(");
    assert_cpp_prints(
        &folder,
        &format!("{INCLUDE_CPP}{declaration}"),
        &main,
        &verdicts,
    );
}

#[test]
fn a_plan_says_what_the_header_lacks() {
    let folder = Folder::new();
    for (flags, note) in [
        ("--keys 100", "has no CountingBloom"),
        ("--last 9 --within 1s --key-bytes 0", "at least one byte"),
        ("--last 16384 --rate 0.6", "a --rate of at most 0.5"),
    ] {
        let report = folder.json(&format!("plan {flags}"));
        for (language, field) in [("c", "c"), ("hpp", "cpp")] {
            let says_so = |offer: &Value| {
                let why_not = offer[format!("{field}_note")].as_str();
                offer[field].is_null() && why_not.unwrap().contains(note)
            };
            assert!(report["filters"].as_array().unwrap().iter().any(says_so));
            let text = folder.run(&format!("plan {flags} --language {language}"));
            assert!(text.success().contains(note));
        }
    }
}

#[test]
fn the_commands_in_a_plan_of_sets_write_c_of_the_planned_size() {
    let folder = Folder::new();
    folder.write("KEYS", crate::support::numbered("", 0..100));
    for (flags, language) in [
        ("--rate 2%", "c"),
        ("--bytes 300", "c"),
        ("--rate 2%", "hpp"),
    ] {
        let plan = folder.run(&format!("plan --keys 100 {flags} --language {language}"));
        let rows = plan.success().lines();
        let commands: Vec<_> = rows.filter_map(|row| row.split_once("sievelet ")).collect();
        assert_eq!(commands.len(), 4);
        for (row, command) in commands {
            let built = folder.json(command);
            let field = if language == "c" { "c" } else { "cpp" };
            assert!(built[field].as_str().unwrap().contains("OUT_open"));
            if built["kind"] != "Xor" {
                assert!(row.contains(&format!(" {} ", built["ram_bytes"])), "{row}");
            }
        }
    }
}

/// The key of this number: as a line of a list, and as the arguments of a call in C.
fn key(form: &str, number: u32) -> (String, String) {
    let [low, high, ..] = number.to_le_bytes();
    let bytes = format!(r#"(const uint8_t *)"\x{high:02x}\x{low:02x}\x80""#);
    match form {
        "str" => {
            let text = format!("señal {number}");
            (text.clone(), format!("\"{text}\", {}", text.len()))
        }
        "u32" => (format!("{}", !number), format!("{}u", !number)),
        "u64" => (
            format!("0x{number:x}00000007"),
            format!("0x{number:x}00000007"),
        ),
        "hex" => (format!("{high:02x}{low:02x}80"), bytes),
        _ if number.is_multiple_of(2) => (format!("{high:02x}{low:02x}"), bytes + ", 2"),
        _ => (format!("{high:02x}{low:02x}80"), bytes + ", 3"),
    }
}

#[test]
fn built_arrays_hold_the_snapshot_and_answer_as_query_does() {
    const LISTED: usize = 40;
    let folder = Folder::new();
    let (mut definitions, mut main, mut expected) = (String::new(), String::new(), Vec::new());
    let (mut cpp_definitions, mut cpp_main) = (String::new(), String::new());
    for filter in ["bloom", "blocked", "cuckoo", "xor"] {
        for form in ["str", "u32", "u64", "hex", "hex_of_two_lengths"] {
            let (lines, arguments): (Vec<_>, Vec<_>) = (0..120).map(|n| key(form, n)).unzip();
            folder.write("keys", lines[..LISTED].join("\n"));
            let (name, key_type) = (format!("{filter}_{form}"), &form[..3]);
            let build =
                format!("build keys --filter {filter} --key-type {key_type} --rate 20% --seed 9");
            folder.run(&format!("{build} -o plain")).success();
            let report = folder.run(&format!("{build} -o {name}.h --language c"));
            let (_, prototypes) = report.success().split_once("\n\n").unwrap();

            definitions += &format!("#include \"{name}.h\"\n#include \"{name}.h\"\n{prototypes}");
            main += &format!("print_bytes({name}_snapshot, sizeof {name}_snapshot);\n");
            main += &format!("assert({name}_open(&set) == SIEVELET_OK);\n");

            let report = folder.run(&format!("{build} -o {name}.hpp --language hpp"));
            let (_, prototypes) = report.success().split_once("\n\n").unwrap();
            cpp_definitions += &format!("#include \"{name}.hpp\"\n{prototypes}");
            cpp_main += &format!("print_bytes({name}_snapshot, sizeof {name}_snapshot);\n");
            cpp_main += &format!("assert({name}_open(set) == SIEVELET_OK);\n");
            for arguments in arguments {
                main += &format!("answer({name}_contains(&set, {arguments}));\n");
                cpp_main += &format!("answer({name}_contains(set, {arguments}));\n");
            }
            main += "puts(\"\");\n";
            cpp_main += "puts(\"\");\n";
            let answers = (folder.run_with_input("query plain", lines.join("\n"))).answers();
            assert!(answers.starts_with(&"m".repeat(LISTED)) && answers.contains('a'));
            expected.extend([printed_bytes(&folder.read("plain")), answers]);
        }
    }
    let answer = "static void answer(bool maybe) { putchar(maybe ? 'm' : 'a'); }";
    definitions += &format!("static sievelet_set set;\n{answer}");
    cpp_definitions += &format!("static sievelet::Set set;\n{answer}");
    assert_prints(&folder, &definitions, &main, &expected);
    assert_cpp_prints(&folder, &cpp_definitions, &cpp_main, &expected);
}

#[test]
fn a_header_for_cpp_also_has_the_calls_of_c() {
    let folder = Folder::new();
    folder.write("keys", "7\n");
    let build = |flags: &str| folder.json(&format!("build keys --key-type u32 -o ids.h {flags}"));
    let (c, cpp) = (build("--language c"), build("--language hpp"));
    assert!(c["cpp"].is_null() && cpp["rust"].is_null());
    assert_eq!(cpp["c"], c["c"]);
    for released_name in ["cpp", "c++"] {
        assert_eq!(build(&format!("--language {released_name}")), c);
    }
    build("--language hpp");
    let main = r#"sievelet_set set;
assert(ids_open(&set) == SIEVELET_OK);
puts(ids_contains(&set, 7) ? "maybe" : "absent");"#;
    assert_prints(&folder, "#include \"ids.h\"", main, &["maybe".into()]);
}

#[test]
fn any_file_name_gives_names_that_compile_and_an_empty_list_contains_nothing() {
    let folder = Folder::new();
    let (mut definitions, mut main, mut expected) = (String::new(), String::new(), Vec::new());
    for (output, name) in [
        ("_door--list~é.v2.h", "door_list_v2"),
        ("2026.h", "keys_2026"),
        ("sievelet.hpp", "keys_sievelet"),
        ("int", "int"),
        ("-", "keys"),
    ] {
        let line = format!("build - -o {output} --filter xor --key-type u32 --language c");
        let outcome = folder.run_with_input(&line, "");
        let header = match output {
            "-" => outcome.success().into(),
            _ => folder.read(&output.replace('~', " ")),
        };
        folder.write(&format!("copy_{name}.h"), header);
        definitions += &format!("#include \"copy_{name}.h\"\n");
        main += &format!(
            r#"{{
    sievelet_set set;
    assert({name}_open(&set) == SIEVELET_OK);
    puts({name}_contains(&set, 7) ? "maybe" : "absent");
}}
"#
        );
        expected.push("absent".into());
    }
    assert_prints(&folder, &definitions, &main, &expected);
}

#[test]
fn a_build_that_fails_leaves_the_earlier_file() {
    let folder = Folder::new();
    folder.write("keys", "1\nx\n");
    folder
        .write("out.h", "earlier")
        .write("sievelet.h", "earlier");
    let build = |flags: &str| folder.run(&format!("build keys --language c {flags}"));
    for filter in ["counting", "guava"] {
        build(&format!("-o out.h --filter {filter}"))
            .is_bad_usage(&["cannot open", "bloom, blocked, cuckoo or xor"]);
    }
    build("-o out.h --key-type u32").is_bad_data(&["line 2"]);
    build("-o sievelet.h").is_bad_usage(&["needs another name"]);
    (folder.run("build keys --language hpp -o sievelet.hpp"))
        .is_bad_usage(&["includes sievelet.hpp"]);
    assert_eq!(folder.text("out.h"), "earlier");
    assert_eq!(folder.text("sievelet.h"), "earlier");
}
