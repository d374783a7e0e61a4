//! Runs other programs, with errors that quote the command.

use std::env;
use std::io::{self, IsTerminal};
use std::iter;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The command as one would type it.
pub fn describe(command: &Command) -> String {
    let words = iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

/// Runs a command on our own terminal and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Says what is about to change the machine, and does it.
pub fn announce_and_run(command: &mut Command) -> Result<()> {
    eprintln!("Running: {}", describe(command));
    // With no input, an installer takes its defaults. On an idle pipe it would wait for ever.
    let has_user = io::stdin().is_terminal();
    run(command.stdin(if has_user {
        Stdio::inherit()
    } else {
        Stdio::null()
    }))
}

/// Runs a command and returns what it printed. Its errors go to our terminal.
pub fn output(command: &mut Command) -> Result<String> {
    let typed = describe(command);
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start `{typed}`"))?;
    ensure!(output.status.success(), "`{typed}` failed");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether a command runs and succeeds. It prints nothing.
pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// Whether a program is on the `PATH`.
pub fn exists(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}
