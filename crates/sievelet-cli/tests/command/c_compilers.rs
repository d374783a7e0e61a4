//! Compiles a program against the headers, as C and as C++, and runs it.

use std::process::Command;

use crate::support::{Folder, Outcome, is_installed, outside};

/// A program, and the flags that choose its language.
type Compiler = (&'static str, [&'static str; 2]);

const C_COMPILERS: [Compiler; 2] = [("gcc", ["-xc", "-std=c99"]), ("clang", ["-xc", "-std=c99"])];
const CPP_COMPILERS: [Compiler; 2] = [
    ("g++", ["-xc++", "-std=c++11"]),
    ("clang++", ["-xc++", "-std=c++11"]),
];
const WARNINGS: [&str; 5] = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"];

const PRELUDE: &str = r#"#include <assert.h>
#include <stdio.h>
#include "sievelet.h"

void print_bytes(const uint8_t *bytes, size_t length)
{
    while (length-- != 0) printf("%02x", *bytes++);
    puts("");
}
"#;

/// The line that the program's `print_bytes` gives.
pub fn printed_bytes(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Requires the program to print these lines under each compiler that is installed.
pub fn assert_prints(folder: &Folder, definitions: &str, main: &str, expected: &[String]) {
    assert_prints_under(
        &[C_COMPILERS, CPP_COMPILERS].concat(),
        folder,
        definitions,
        main,
        expected,
    );
}

/// The same for a program that is only C++.
pub fn assert_cpp_prints(folder: &Folder, definitions: &str, main: &str, expected: &[String]) {
    assert_prints_under(&CPP_COMPILERS, folder, definitions, main, expected);
}

fn assert_prints_under(
    compilers: &[Compiler],
    folder: &Folder,
    definitions: &str,
    main: &str,
    expected: &[String],
) {
    let Some(header) = outside("../../c/sievelet.h") else {
        return;
    };
    let source = format!("{PRELUDE}\n{definitions}\nint main(void)\n{{\n{main}\nreturn 0;\n}}\n");
    folder.write("main.c", source);
    for &(compiler, language) in compilers {
        if !is_installed(compiler) {
            continue;
        }
        let mut compile = Command::new(compiler);
        compile.current_dir(folder.path("")).args(language);
        compile.arg("-I").arg(header.parent().unwrap());
        Outcome::of(compile.args(WARNINGS).args(["main.c", "-o", "main"])).success();
        let outcome = Outcome::of(&mut Command::new(folder.path("main")));
        let printed: Vec<_> = outcome.success().lines().collect();
        assert_eq!(printed.len(), expected.len(), "{compiler}");
        for (index, (printed, expected)) in printed.iter().zip(expected).enumerate() {
            assert_eq!(printed, expected, "line {index} under {compiler}");
        }
    }
}
