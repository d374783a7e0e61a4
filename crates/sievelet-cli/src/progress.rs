//! A progress bar for a long step.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, if that is a terminal. Move it with `inc` or `wrap_iter`. It clears
/// itself when it is dropped.
pub fn bar(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}

/// A count of steps whose total is not known.
pub fn counter(label: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {human_pos}");
    ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}
