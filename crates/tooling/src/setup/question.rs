//! Asks the user, if there is one.

use std::io::{self, IsTerminal};

use anyhow::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Yes,
    No,
}

pub(super) fn on_terminal() -> bool {
    io::stdin().is_terminal()
}

/// Whether to go on. Enter alone means `default`, and so does having no terminal, as in CI.
pub(super) fn ask(question: &str, default: Answer) -> Result<bool> {
    if !on_terminal() {
        return Ok(default == Answer::Yes);
    }
    let choices = match default {
        Answer::Yes => "Y/n",
        Answer::No => "y/N",
    };
    eprint!("{question} [{choices}] ");
    let mut answer = String::new();
    let answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(match answer.trim().to_lowercase().as_str() {
        "" => answered && default == Answer::Yes,
        word => word == "y" || word == "yes",
    })
}
