//! The file beside `sievelet.h` that brings it into a CMake build.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Outcome, code_blocks, is_installed, outside};

const FIRMWARE: &str = r#"#include "sievelet.h"
SIEVELET_DEDUP(heard, 100, 1000);
static heard_t seen;
int main(void) { return heard_is_new_u32(&seen, 7) && !heard_is_new_u32(&seen, 7) ? 0 : 1; }
"#;

#[test]
fn cmake_builds_firmware_from_a_clone_and_from_a_git_url() {
    let Some(c) = outside("../../c") else { return };
    if !["cmake", "make", "cc", "git"].into_iter().all(is_installed) {
        return;
    }
    let folder = Folder::new();
    let run = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        // In a git hook, these would point git at the project's own repository.
        for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(variable);
        }
        let outcome = Outcome::of(command.args(words).current_dir(folder.path("")));
        assert!(!outcome.stderr.contains("CMake Warning"), "{outcome:#?}");
        outcome.success().trim().to_owned()
    };
    // A repository of its own, so that changes which are not yet committed are tested too.
    fs::create_dir_all(folder.path("sievelet/c")).unwrap();
    for file in ["CMakeLists.txt", "sievelet.h"] {
        fs::copy(c.join(file), folder.path("sievelet/c").join(file)).unwrap();
    }
    run("git init sievelet");
    run("git -C sievelet add c");
    run("git -C sievelet -c user.name=test -c user.email= -c commit.gpgsign=false commit -m c");
    let commit = run("git -C sievelet rev-parse HEAD");

    let fetched = code_blocks("c.md", "cmake").unwrap().concat();
    let link = fetched.lines().last().unwrap();
    let cloned = format!("add_subdirectory(sievelet/c)\n{link}");
    for (build, lines) in [("fetched", &fetched), ("cloned", &cloned)] {
        let project = format!(
            "cmake_minimum_required(VERSION 3.18)
             project(firmware C)
             set(SIEVELET ${{CMAKE_SOURCE_DIR}}/sievelet)
             set(SIEVELET_COMMIT {commit})
             add_executable(firmware main.c)
             {lines}"
        );
        folder.write("CMakeLists.txt", project);
        folder.write("main.c", FIRMWARE);
        run(&format!("cmake -S . -B {build}"));
        run(&format!("cmake --build {build}"));
        Outcome::of(&mut Command::new(folder.path(build).join("firmware"))).success();
    }
}
