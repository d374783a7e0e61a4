//! `cargo xtask accuracy`: measures the whole grid of rates, and writes the manual's table and plot.

use anyhow::{Context, Result};
use tooling::{cargo, command};

use crate::charts;
use crate::figures::Figures;
use crate::manual::{replace_section, table};

/// Fails, and writes nothing, if a point misses its rate.
pub fn run() -> Result<()> {
    eprintln!("measuring about 900 points, which takes some fifty minutes of one core");
    let mut measure = cargo::in_folder(".");
    measure.args(["run", "--quiet", "--release", "--package", "accuracy"]);
    let mut figures = Figures::default();
    figures.add_lines(&[], &command::output(&mut measure)?)?;

    let names: Vec<_> = accuracy::kinds().map(|kind| format!("{kind:?}")).collect();
    let filters: Vec<_> = names.iter().map(String::as_str).collect();
    let mut points = Vec::new();
    for (name, measured) in figures.iter() {
        let filter = filters
            .iter()
            .position(|&filter| filter == name[0])
            .context("an unknown filter")?;
        points.push((filter, name[3].parse::<f64>()?, measured));
    }
    // Threads finish in any order, and the plot should not change with it.
    points.sort_by(|a, b| a.partial_cmp(b).expect("rates are numbers"));

    let rates = ["1e-1", "1e-2", "1e-4", "1e-6", "1e-7"];
    let rows = filters.iter().map(|&filter| {
        let cells = rates.map(|rate| {
            let asked: f64 = rate.parse().expect("the rates are numbers");
            let here = figures.only(|name| name[0] == filter && name[3] == rate);
            let ratios: Vec<f64> = here.iter().map(|(_, measured)| measured / asked).collect();
            let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
            format!("{mean:.2} / {:.2}", ratios.into_iter().fold(0.0, f64::max))
        });
        [filter.into()].into_iter().chain(cells).collect()
    });
    let section = table(
        &[&["Measured over asked, mean / highest"], &rates[..]].concat(),
        rows,
    );
    println!("{section}");
    replace_section("docs/choosing.md", "accuracy", &section)?;
    charts::accuracy(&filters, &points).context("cannot draw the plot")
}
