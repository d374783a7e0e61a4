//! `sievelet plan`: which filter, and how large.

mod args;
mod from_figures;
mod from_trace;
mod history;
mod list;

use crate::reports::console::Console;
use crate::{Error, Result};
pub use args::Args;
use args::Horizon;

pub fn run(args: Args, console: Console) -> Result<()> {
    let Some(trace) = args.trace.clone() else {
        return console.report(&from_figures::plan(&args)?);
    };
    let within_ms = match args.within {
        Some(Horizon::Ticks(ticks)) => {
            return Err(Error::usage(format!(
                "with --trace, --within needs a unit: {ticks}ms or {ticks}s"
            )));
        }
        Some(Horizon::Milliseconds(ms)) => Some(ms),
        None => None,
    };
    from_trace::run(&trace, within_ms, args, console)
}
