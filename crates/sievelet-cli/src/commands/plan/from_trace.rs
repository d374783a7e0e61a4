//! A window filter for the traffic in a trace.

use std::path::Path;

use super::args::Args;
use crate::analysis::advice::Advice;
use crate::analysis::by_counter;
use crate::analysis::sightings::Sightings;
use crate::analysis::sweep;
use crate::filters::window::{Accuracy, DEFAULT_RATE, WindowFilter};
use crate::reports::advice::{Offers, Report};
use crate::reports::console::Console;
use crate::reports::plot;
use crate::{Error, Result};

pub fn run(file: &Path, within_ms: Option<u32>, args: Args, mut console: Console) -> Result<()> {
    let rate = args.rate.unwrap_or(DEFAULT_RATE);
    let accuracy = Accuracy::Rate(rate);
    // A rate that no window can have is refused before a long read.
    WindowFilter::new(1, within_ms, accuracy).map_err(Error::usage)?;
    let picture = args
        .plot
        .map(|path| console.destination(&path, &[file]))
        .transpose()?;
    let (trace, summary) = args.trace_options.read(file, console)?;

    let sightings = Sightings::of(&trace.records);
    let advice = Advice::of(&trace, &sightings, within_ms, accuracy);
    let filter = WindowFilter::new(advice.last, Some(advice.horizon_ms), accuracy);
    let filter = filter.map_err(Error::usage)?;
    let offers = Offers {
        by_counter: by_counter::find(&trace, &advice, &filter),
        quicker: WindowFilter::quicker(advice.last, Some(advice.horizon_ms), rate),
        smallest: filter.offer,
    };

    let mut sweep = None;
    if let Some(picture) = picture {
        let points = sweep::run(&sightings, advice.window(), accuracy)?;
        let svg = plot::draw(file, advice.horizon_ms, &points, &advice.observed)?;
        picture.write(|out| out.write_all(svg.as_bytes()))?;
        sweep = Some(points);
    }
    console.report(&Report::new(
        &trace,
        summary,
        advice,
        offers,
        sweep,
        args.language,
    ))
}
