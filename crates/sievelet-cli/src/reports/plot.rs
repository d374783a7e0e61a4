//! The picture of a plan: how late the repeats come, and the errors against RAM.

use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::analysis::sweep::{Errors, Point};
use crate::analysis::traffic::{Repeat, Repeats};
use crate::reading::duration::describe;
use crate::reports::words::{figure, printable};
use crate::{Error, Result};

const PICTURE_PIXELS: (u32, u32) = (960, 820);
const BARS_PER_DECADE: f64 = 6.0;
const FONT: &str = "sans-serif";
/// Two colours that colour-blind readers can tell apart.
const FILTER_COLOUR: RGBColor = RGBColor(0, 114, 178);
const RING_COLOUR: RGBColor = RGBColor(213, 94, 0);
const DOUBT_COLOUR: RGBColor = RGBColor(150, 150, 150);

/// The picture, as SVG.
pub fn draw(file: &Path, horizon_ms: u32, points: &[Point], repeats: &Repeats) -> Result<String> {
    let name = printable(&file.file_name().unwrap_or_default().to_string_lossy());
    let title = format!("{name}, with a horizon of {}", describe(horizon_ms.into()));
    let mut svg = String::new();
    let mut paint = || -> Drawn {
        let page = SVGBackend::with_string(&mut svg, PICTURE_PIXELS).into_drawing_area();
        page.fill(&WHITE)?;
        let (top, bottom) = page
            .titled(&title, (FONT, 22))?
            .split_vertically(PICTURE_PIXELS.1 * 45 / 100);
        lateness(&top, repeats, horizon_ms)?;
        let (left, right) = bottom.split_horizontally(PICTURE_PIXELS.0 / 2);
        panel(&left, "Missed duplicates", points, |errors| {
            errors.missed_in_horizon
        })?;
        panel(&right, "Wrongly dropped packets", points, |errors| {
            errors.wrongly_dropped
        })?;
        page.present()
    };
    paint().map_err(|error| Error::Data(format!("cannot draw the plot: {error}")))?;
    Ok(svg)
}

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A histogram over the logarithm of the time, with the three sorts of repeat stacked.
fn lateness(area: &DrawingArea<SVGBackend, Shift>, repeats: &Repeats, horizon_ms: u32) -> Drawn {
    let decades = |ms: u64| (ms.max(1) as f64).log10();
    let bar = |repeat: &Repeat| (decades(repeat.after_ms) * BARS_PER_DECADE) as usize;
    let sorts = [
        ("Copies", FILTER_COLOUR, &repeats.copies),
        ("Reused keys", RING_COLOUR, &repeats.reused),
        ("Unsure", DOUBT_COLOUR, &repeats.doubtful),
    ];
    let all = || sorts.iter().flat_map(|sort| sort.2);
    let latest_ms = all()
        .map(|repeat| repeat.after_ms)
        .fold(horizon_ms.into(), u64::max);
    let end = decades(latest_ms).floor() + 1.0;
    let mut heights = vec![0_u64; (end * BARS_PER_DECADE) as usize + 1];
    all().for_each(|repeat| heights[bar(repeat)] += 1);
    let tallest = heights.iter().copied().max().unwrap_or(0);
    let top = (tallest + tallest / 3).max(4);

    let mut chart = ChartBuilder::on(area)
        .caption("How late the repeats come", (FONT, 18))
        .margin(16)
        .margin_right(36)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d((1.0..10_f64.powf(end)).log_scale(), 0..top)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 14))
        .x_desc("Time since the key was last new (logarithmic)")
        .y_desc("Packets")
        .x_label_formatter(&|&ms| describe(ms.round() as u64))
        .y_label_formatter(&|&packets| figure(packets))
        .draw()?;
    let edge = |bar: usize| 10_f64.powf(bar as f64 / BARS_PER_DECADE);
    heights.fill(0);
    for (label, colour, list) in sorts.into_iter().filter(|sort| !sort.2.is_empty()) {
        let bars = list.chunk_by(|a, b| bar(a) == bar(b)).map(|members| {
            let (bar, bottom) = (bar(&members[0]), heights[bar(&members[0])]);
            heights[bar] += members.len() as u64;
            Rectangle::new(
                [(edge(bar), bottom), (edge(bar + 1), heights[bar])],
                colour.filled(),
            )
        });
        let swatch = move |(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], colour.filled());
        chart.draw_series(bars)?.label(label).legend(swatch);
    }
    let (at, style) = (f64::from(horizon_ms), BLACK.stroke_width(2));
    chart
        .draw_series([PathElement::new([(at, 0), (at, top)], style)])?
        .label("Horizon")
        .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font((FONT, 14))
        .background_style(WHITE)
        .draw()
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    points: &[Point],
    count: fn(Errors) -> u64,
) -> Drawn {
    let series = |errors: fn(&Point) -> Errors| -> Vec<(u64, u64)> {
        points
            .iter()
            .map(|point| (point.ram_bytes, count(errors(point))))
            .collect()
    };
    let (filter, ring) = (series(|point| point.filter), series(|point| point.ring));
    let most = filter
        .iter()
        .chain(&ring)
        .map(|&(_, count)| count)
        .max()
        .unwrap_or(0);
    let sizes = || points.iter().map(|point| point.ram_bytes);
    let (smallest, largest) = (sizes().min().unwrap_or(1), sizes().max().unwrap_or(1));
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 18))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(64)
        // The top third is left free for the legend.
        .build_cartesian_2d(
            (smallest..largest + 1).log_scale(),
            0..(most + most / 3).max(4),
        )?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 14))
        .x_desc("RAM in bytes")
        .y_desc("Packets")
        .x_label_formatter(&|&bytes| figure(bytes))
        .y_label_formatter(&|&packets| figure(packets))
        .draw()?;
    // The ring's marks are larger, and show where the two lines coincide.
    for (label, colour, radius, line) in [
        ("Plain ring, 8 bytes a key", RING_COLOUR, 5, ring),
        ("TimedDedup", FILTER_COLOUR, 3, filter),
    ] {
        let style = colour.filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(line, style).point_size(radius))?
            .label(label)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .label_font((FONT, 14))
        .background_style(WHITE)
        .draw()
}
