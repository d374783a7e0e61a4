//! What the compilers make of the header: no warnings, plain errors, and nothing unused.

use std::fs;
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};

use crate::support::compiler::{C99, CPP11, Compiler, NO_LEAK_CHECK, SANITIZERS, program};
use crate::support::tools;

/// Checks each compiler that is there, with its language.
pub fn with_each_compiler(check: impl Fn(&Compiler, [&str; 2])) {
    for (name, language) in [
        ("gcc", C99),
        ("g++", CPP11),
        ("clang", C99),
        ("clang", CPP11),
    ] {
        if let Some(compiler) = Compiler::find(name) {
            check(&compiler, language);
        }
    }
}

fn build_and_run_every_call(compiler: &Compiler, language: [&str; 2], flags: &[&str]) {
    let mut build = compiler.command(language);
    build.args(flags).args(["-o", "every_call"]);
    tools::output(build.args(["every_call.c", "other_file.c"].map(program)));
    tools::output(&mut Command::new(compiler.path("every_call")));
}

/// The compiler's lines that report an error, without those that quote the source.
pub fn errors(compiler: &Compiler, language: [&str; 2], text: &str) -> Vec<String> {
    let mut build = compiler.command(language);
    let output = build
        .arg("-fsyntax-only")
        .arg(compiler.source(text))
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    let errors = messages.lines().filter(|line| line.contains(" error: "));
    errors.map(String::from).collect()
}

fn object_file(compiler: &Compiler, language: [&str; 2], level: &str, text: &str) -> Vec<u8> {
    let mut build = compiler.command(language);
    tools::output(
        build
            .args([level, "-c", "-o", "object.o"])
            .arg(compiler.source(text)),
    );
    fs::read(compiler.path("object.o")).unwrap()
}

pub fn bytes_of(object: &[u8], kind: SectionKind) -> u64 {
    let file = object::File::parse(object).unwrap();
    let sections = file.sections().filter(|section| section.kind() == kind);
    sections.map(|section| section.size()).sum()
}

#[test]
fn every_call_builds_with_no_warning_and_works_from_two_files() {
    with_each_compiler(|compiler, language| {
        for level in ["-O0", "-O2"] {
            build_and_run_every_call(compiler, language, &[level]);
        }
    });
}

#[test]
fn the_header_is_its_parts_joined() {
    let folder = tooling::root().join("c");
    let parts = fs::read_dir(folder.join("parts")).unwrap();
    let mut parts: Vec<_> = parts.map(|part| part.unwrap().path()).collect();
    parts.sort();
    let joined: String = parts
        .iter()
        .map(|part| fs::read_to_string(part).unwrap())
        .collect();
    let is_current = joined == fs::read_to_string(folder.join("sievelet.h")).unwrap();
    assert!(is_current, "run: cat c/parts/[0-9]* > c/sievelet.h");
}

#[test]
fn bad_callbacks_and_stale_entries_do_no_harm() {
    for compiler in ["gcc", "clang"]
        .into_iter()
        .filter_map(Compiler::with_sanitizers)
    {
        let mut build = compiler.command(C99);
        build.args(SANITIZERS).args(["-O1", "-o", "faults"]);
        tools::output(build.arg(program("faults.c")));
        tools::output(Command::new(compiler.path("faults")).envs(NO_LEAK_CHECK));
    }
}

#[test]
fn it_needs_no_extension_of_gnu_c() {
    with_each_compiler(|compiler, language| {
        // Only GNU C has the pragmas that turn these two off inside the header.
        let mut flags = vec!["-DAS_ANOTHER_COMPILER", "-Wno-shadow"];
        flags.extend((language == CPP11).then_some("-Wno-old-style-cast"));
        build_and_run_every_call(compiler, language, &flags);
    });
}

#[test]
fn a_bad_size_is_one_error_in_plain_words() {
    const WINDOW: &str = "the_window_must_be_from_1_to_16777216_keys";
    const RATE: &str = "the_rate_must_be_one_in_2_to_one_in_1000000000";
    const HORIZON: &str = "the_horizon_must_be_from_1_to_1073741824_ticks";
    const RECORDS: &str = "the_number_of_records_must_be_from_1_to_65535";
    const BITS: &str = "the_bits_must_be_from_7_up_to_the_width_of_the_counter";
    const COUNTER: &str = "the_counter_must_be_uint";
    let mistakes = [
        ("HISTORY", "int, int, 0", RECORDS),
        ("HISTORY", "int, int, 65536", RECORDS),
        (
            "HISTORY",
            "int, wide, 9",
            "a_value_may_take_at_most_1024_bytes",
        ),
        (
            "HISTORY",
            "wide, int, 9",
            "a_key_may_take_at_most_1024_bytes",
        ),
        ("HISTORY_IN_BUFFER", "int, int, -1", RECORDS),
        ("TIMED_HISTORY", "int, int, 9, 0", HORIZON),
        (
            "TIMED_HISTORY_IN_BUFFER",
            "int, int, 9, 4294967296",
            HORIZON,
        ),
        ("CHANGES", "int, int, 9, 1073741825", HORIZON),
        ("SEQUENCES", "int, uint8_t, 6, 9, 9", BITS),
        ("SEQUENCES", "int, uint16_t, 17, 9, 9", BITS),
        ("SEQUENCES", "int, uint64_t, 32, 9, 9", COUNTER),
        ("REPLAY_GUARD", "int, uint16_t, 9", COUNTER),
        ("REPLAY_GUARD", "int, uint32_t, 4294967297", RECORDS),
        ("DEDUP", "0, 1000", WINDOW),
        ("DEDUP", "-1, 1000", WINDOW),
        ("DEDUP", "16777217, 1000", WINDOW),
        ("DEDUP", "4294967297, 1000", WINDOW),
        ("DEDUP_EXACT_U32", "0", WINDOW),
        ("DEDUP_EXACT_U64", "16777217", WINDOW),
        ("TIMED_DEDUP", "0, 1000, 9", WINDOW),
        ("TIMED_DEDUP_EXACT_U32", "0, 9", WINDOW),
        ("TIMED_DEDUP_EXACT_U64", "0, 9", WINDOW),
        ("DEDUP", "100, 0", RATE),
        ("DEDUP", "100, 1", RATE),
        ("DEDUP", "100, -1000", RATE),
        ("DEDUP", "100, 0.001", RATE),
        ("DEDUP", "100, 1000000001", RATE),
        ("DEDUP", "100, 4000000000", RATE),
        ("TIMED_DEDUP", "100, 10000000000, 9", RATE),
        ("DEDUP", "100, 1000, 9000", "the_bucket_size_must_be"),
        ("TIMED_DEDUP", "100, 1000, 9, 3", "the_bucket_size_must_be"),
        ("TIMED_DEDUP", "100, 1000, 0", HORIZON),
        ("TIMED_DEDUP", "100, 1000, -1", HORIZON),
        ("TIMED_DEDUP_EXACT_U32", "100, 1073741825", HORIZON),
        ("TIMED_DEDUP_EXACT_U64", "100, 4294967297", HORIZON),
    ];
    let mut text = "typedef struct { char bytes[1025]; } wide;\n".to_owned();
    for (index, (kind, numbers, _)) in mistakes.iter().enumerate() {
        text += &format!("SIEVELET_{kind}(bad{index}, {numbers});\n");
    }
    with_each_compiler(|compiler, language| {
        let errors = errors(compiler, language, &text);
        assert_eq!(errors.len(), mistakes.len(), "{errors:#?}");
        for (index, (error, (_, _, words))) in errors.iter().zip(mistakes).enumerate() {
            assert!(
                error.contains(&format!("bad{index}_error_{words}")),
                "{error}"
            );
        }
    });
}

#[test]
fn a_key_with_padding_is_refused_where_the_compiler_can_tell() {
    let uses = [
        "SIEVELET_HISTORY(table, padded, int, 9);
        bool ask(table_t *history, padded key) { return table_entry(history, key).is_new; }",
        "SIEVELET_CHANGES(table, int, padded, 9, 9);
        bool ask(table_t *changes, padded value) { return table_observe(changes, 1, value, 0) == SIEVELET_NEW; }",
    ];
    with_each_compiler(|compiler, language| {
        for (fields, text) in ["uint8_t a; uint32_t b;", "uint32_t a[20]; uint16_t b;"]
            .iter()
            .zip(uses)
        {
            let source = compiler.source(&format!("typedef struct {{ {fields} }} padded;\n{text}"));
            let mut build = compiler.command(language);
            let output = build.args(["-Os", "-c"]).arg(source).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap().replace('_', " ");
            // Clang has no way to tell in C.
            let can_tell = compiler.is_gcc() || language == CPP11;
            assert_eq!(said.contains("must have no padding"), can_tell, "{said}");
            assert_eq!(output.status.success(), !can_tell, "{said}");
        }
    });
}

#[test]
fn an_exact_window_has_no_call_for_a_key_that_it_might_not_hold() {
    let text = "SIEVELET_DEDUP_EXACT_U32(narrow, 8);
        SIEVELET_TIMED_DEDUP_EXACT_U64(wide, 8, 9);
        bool first(narrow_t *window) { return narrow_is_new(window, \"key\", 3); }
        bool second(narrow_t *window) { return narrow_is_new_u64(window, 7); }
        bool third(wide_t *window) { return wide_is_new(window, \"key\", 3, 0); }";
    with_each_compiler(|compiler, language| {
        let errors = errors(compiler, language, text);
        for call in ["'narrow_is_new'", "'narrow_is_new_u64'", "'wide_is_new'"] {
            assert!(
                errors.iter().any(|error| error.contains(call)),
                "{errors:#?}"
            );
        }
    });
}

#[test]
fn a_window_lies_in_bss_and_unused_calls_leave_no_code() {
    let text = "SIEVELET_DEDUP(unused, 100, 1000);
        SIEVELET_TIMED_DEDUP(heard, 1000, 1000, 9000);
        SIEVELET_TIMED_HISTORY(unused_history, uint32_t, uint32_t, 100, 1000);
        static heard_t seen;
        heard_t *window = &seen;";
    let ram_bytes = size_of::<sievelet::TimedDedup![last: 1_000, rate: 0.001, within: 9_000]>();
    with_each_compiler(|compiler, language| {
        for level in ["-O0", "-Os"] {
            let object = object_file(compiler, language, level, text);
            assert_eq!(
                bytes_of(&object, SectionKind::UninitializedData),
                ram_bytes as u64
            );
            assert_eq!(
                bytes_of(&object, SectionKind::Text),
                0,
                "{language:?} {level}"
            );
        }
    });
}

#[test]
fn opening_one_kind_of_set_leaves_no_code_for_the_others() {
    let text = "bool admits(const void *bytes, size_t size, uint32_t id) {
            sievelet_set set;
            sievelet_open_xor(&set, bytes, size, SIEVELET_KEY_U32);
            return sievelet_contains_u32(&set, id);
        }";
    with_each_compiler(|compiler, language| {
        // Unoptimised, so that each function keeps its name.
        let object = object_file(compiler, language, "-O0", text);
        let file = object::File::parse(&*object).unwrap();
        let has = |word| {
            file.symbols()
                .any(|symbol| symbol.name().unwrap().contains(word))
        };
        assert_eq!(
            ["xor", "bloom", "cuckoo", "restore"].map(has),
            [true, false, false, false]
        );
    });
}
