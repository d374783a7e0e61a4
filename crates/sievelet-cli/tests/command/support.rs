//! A scratch folder with the sample files, and the command run inside it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use sievelet::raw::Parts;
use sievelet_snapshot::Save;
use tempfile::TempDir;

use crate::skip;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_sievelet");
pub const HEADER: &str = "time_ms,source,sequence\n";

/// One key on each line.
pub fn numbered(prefix: &str, numbers: std::ops::Range<u32>) -> String {
    numbers
        .map(|number| format!("{prefix}{number}\n"))
        .collect()
}

/// The snapshot that firmware would write.
pub fn snapshot(save: Save<impl Parts>) -> Vec<u8> {
    save.to_slice(&mut vec![0; save.byte_len()])
        .unwrap()
        .to_vec()
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(CRATE).join("tests/data").join(name)).unwrap()
}

/// A path that a checkout may have beside this crate, and a package never has.
pub fn outside(relative: &str) -> Option<PathBuf> {
    let path = Path::new(CRATE).join(relative);
    if !path.exists() {
        match relative.strip_prefix("../../") {
            // What lies beside the repository, such as the real traces, cannot be installed.
            Some(beside) if beside.starts_with("../") => {
                skip::because(&format!("there is no {beside}"))
            }
            _ => skip::without(relative),
        }
    }
    path.canonicalize().ok()
}

/// The blocks of one language in a page of the manual.
pub fn code_blocks(page: &str, language: &str) -> Option<Vec<String>> {
    let page = fs::read_to_string(outside(&format!("../../docs/{page}"))?).unwrap();
    let blocks = page.split("```").skip(1).step_by(2);
    let code = blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    Some(code.map(str::to_owned).collect())
}

/// Whether a program can be run. If not, the test says that it skipped that part.
pub fn is_installed(program: &str) -> bool {
    let runs = Command::new(program).arg("--version").output().is_ok();
    if !runs {
        skip::without(program);
    }
    runs
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in [
            "clean.csv",
            "tshark.tsv",
            "spreadsheet.csv",
            "gateway.jsonl",
        ] {
            folder.write(name, sample(name));
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The command, with the words of `line` as arguments; `~` stands for a space inside one.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        let words = line.split_whitespace().map(|word| word.replace('~', " "));
        command
            .current_dir(self.0.path())
            .args(words)
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Outcome {
        self.write("stdin", input);
        Outcome::of(
            self.command(line)
                .stdin(File::open(self.path("stdin")).unwrap()),
        )
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }
}

/// Replays `content` with the window of the sample files, and the verdicts on standard output.
pub fn replay(content: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let line = format!("replay trace --last 64 --within 5s --verdicts - {flags}");
    Folder::new().write("trace", content).run(&line)
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn success(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:#?}");
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.success()).unwrap()
    }

    /// The answers to a query by their initials: `mma`.
    #[track_caller]
    pub fn answers(&self) -> String {
        let initial = |line: &str| match line.rsplit('\t').next() {
            Some("maybe") => 'm',
            Some("absent") => 'a',
            _ => panic!("no answer in {line:?}"),
        };
        self.success().lines().map(initial).collect()
    }

    /// The verdicts by their initials: `nnd`.
    #[track_caller]
    pub fn verdicts(&self) -> String {
        self.success().lines().map(|line| &line[..1]).collect()
    }

    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in {self:#?}");
        }
        self
    }

    #[track_caller]
    pub fn is_bad_data(&self, phrases: &[&str]) {
        self.fails(1, phrases);
        let errors = self
            .stderr
            .lines()
            .filter(|line| !line.starts_with("note: "));
        assert_eq!(errors.count(), 1, "{self:#?}");
    }

    #[track_caller]
    pub fn is_bad_usage(&self, phrases: &[&str]) {
        self.fails(2, phrases);
    }

    #[track_caller]
    fn fails(&self, status: i32, phrases: &[&str]) {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (Some(status), ""),
            "{self:#?}"
        );
        self.says(phrases);
    }
}
