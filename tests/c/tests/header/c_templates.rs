//! sievelet.hpp, and the ways to link a type's code once.

use std::fs;
use std::process::Command;

use object::SectionKind;

use crate::c_builds::{bytes_of, errors, with_each_compiler};
use crate::support::compiler::{C99, CPP11, program};
use crate::support::tools;

#[test]
fn every_method_builds_with_no_warning_and_works() {
    with_each_compiler(|compiler, language| {
        if language != CPP11 {
            return;
        }
        for flags in [["-O0", "-std=c++11"], ["-Os", "-std=c++20"]] {
            let mut build = compiler.command(language);
            build.args(flags).args([
                "-nostdinc++",
                "-fno-exceptions",
                "-fno-rtti",
                "-o",
                "templates",
            ]);
            tools::output(build.arg(program("templates.cpp")));
            let status = Command::new(compiler.path("templates")).status().unwrap();
            assert_eq!(status.code(), Some(0), "that is the line that failed");
        }
    });
}

#[test]
fn a_bad_argument_is_refused_in_plain_words() {
    let mistakes = [
        ("TimedDedup<0, 1000, 9>", "the_window_must_be"),
        ("Dedup<9, 9, 8>", "the_bucket_size_must_be"),
        ("Dedup<9, 1>", "the_rate_must_be"),
        ("History<int, int, 65536>", "the_number_of_records_must_be"),
        ("History<int, int, 9, 0>", "the_horizon_must_be"),
        ("History<Padded, int, 9>", "a_key_must_have_no_padding"),
        ("History<int, Virtual, 9>", "a_value_must_be_plain_data"),
        (
            "Changes<int, float, 9, 9>",
            "a_value_must_have_no_padding_and_no_float",
        ),
        ("Sequences<int, uint8_t, 9, 9, 9>", "the_bits_must_be"),
        ("ReplayGuard<int, int32_t, 9>", "the_counter_must_be"),
    ];
    let mut text = "#include \"sievelet.hpp\"
        struct Padded { char a; int b; };
        struct Virtual { virtual ~Virtual(); };\n"
        .to_owned();
    for (index, (mistake, _)) in mistakes.iter().enumerate() {
        text += &format!("sievelet::{mistake} bad{index};\n");
    }
    let misuses = [
        (
            "sievelet::Dedup<9, 9>().is_new(\"key\")",
            "a key is an integer, or bytes",
        ),
        (
            "sievelet::DedupExactU64<9>().is_new(\"key\", 3)",
            "takes only integers",
        ),
        (
            "sievelet::DedupExactU32<9>().is_new(1ull << 40)",
            "takes only 32 bits",
        ),
        (
            "[](sievelet::HistoryInBuffer<int, int, 9> &lent) { auto copy = lent; }",
            "deleted",
        ),
    ];
    for (index, (misuse, _)) in misuses.iter().enumerate() {
        text += &format!("auto misuse{index} = {misuse};\n");
    }
    with_each_compiler(|compiler, language| {
        if language == CPP11 {
            let errors = errors(compiler, language, &text);
            for (_, words) in mistakes.iter().chain(&misuses) {
                assert!(
                    errors.iter().any(|error| error.contains(words)),
                    "{words}: {errors:#?}"
                );
            }
        }
    });
}

const SHARED_IN_C: &str = "#include \"sievelet.h\"
SIEVELET_DECLARE(TIMED_DEDUP, heard, 1000, 100000, 600000);
SIEVELET_DECLARE(TIMED_HISTORY, routes, uint64_t, uint32_t, 240, 9000);
extern heard_t heard; extern routes_t routes;
#define USE(id) (heard_is_new_u32(&heard, id, id) + routes_entry(&routes, id, id).is_new)
#define DEFINE SIEVELET_DEFINE(TIMED_DEDUP, heard); SIEVELET_DEFINE(TIMED_HISTORY, routes); heard_t heard; routes_t routes
";
const SHARED_IN_CPP: &str = "#include \"sievelet.hpp\"
extern sievelet::TimedDedup<1000, 100000, 600000> heard;
extern sievelet::History<uint64_t, uint32_t, 240, 9000> routes;
#define USE(id) (heard.is_new(id, id) + routes.entry(id, id).is_new())
#define DEFINE decltype(heard) heard; decltype(routes) routes
";

#[test]
fn further_files_that_use_a_type_add_only_their_calls() {
    with_each_compiler(|compiler, language| {
        compiler.write(
            "shared.h",
            if language == C99 {
                SHARED_IN_C
            } else {
                SHARED_IN_CPP
            },
        );
        let flash = |files: usize| {
            let mut build = compiler.command(language);
            for file in 0..files {
                let once = if file == 0 {
                    "DEFINE; int main(void) { return 0; }"
                } else {
                    ""
                };
                let text = format!(
                    "#include \"shared.h\"\n{once}\nint use{file}(uint32_t id) {{ return USE(id); }}\n"
                );
                build.arg(compiler.write(&format!("file{file}.c"), &text));
            }
            tools::output(build.args(["-Os", "-o", "linked"]));
            bytes_of(
                &fs::read(compiler.path("linked")).unwrap(),
                SectionKind::Text,
            )
        };
        let (one, three) = (flash(1), flash(3));
        assert!(
            one > 1_000 && three - one < 200,
            "{language:?}: {one}, then {three}"
        );
    });
}
