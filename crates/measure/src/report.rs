//! Puts the tables of `cargo xtask bench` where they belong: the headlines in the manual, and all
//! of them beside the baselines.

use std::fs;

use anyhow::Result;
use tooling::root;

use crate::figures::Figures;
use crate::instruction_tables::{
    self as tables, COUNTER_CALLS, RECORD_CALLS, SET_CALLS, WINDOW_CALLS,
};
use crate::manual::{PERFORMANCE, replace_section};
use crate::{ranking, small_windows};

const FULL_TABLES: &str = "bench/baseline/tables.md";
const PREFACE: &str = "# Every count

`cargo xtask bench --save` writes this page. [Measuring](../../docs/contributing/measuring.md) gives the method.
Instructions are counted under emulation. Cycles come from a model, and were not timed on a chip.
";
const RANKING: &str = "
## Where the slow multiplier changes the ranking

This compares every two filters of a workload, with its narrowest key, except the sets that are only read. It lists a
filter that is ahead with the fast multiplier, and more than 5% behind with the slow one.

";
const WORKLOADS: [(&str, &[&str]); 4] = [
    ("windows", WINDOW_CALLS),
    ("records", RECORD_CALLS),
    ("counters", COUNTER_CALLS),
    ("sets", SET_CALLS),
];

/// Prints every table, and with `save` writes them and the chart.
pub(crate) fn show(figures: &Figures, small: &Figures, save: bool) -> Result<()> {
    let full = full_tables(figures, small);
    let summaries = [
        ("bounds", tables::bounds_table(figures)),
        ("snapshots", tables::snapshot_table(figures)),
        ("crossover", small_windows::crossover_table(small)),
    ];
    println!("{full}\n## Summaries");
    summaries
        .iter()
        .for_each(|(_, table)| println!("\n{table}"));
    if !save {
        return Ok(());
    }
    fs::write(root().join(FULL_TABLES), [PREFACE, &full].concat())?;
    let headlines = WORKLOADS.map(|(name, calls)| (name, tables::headline_table(figures, calls)));
    for (name, table) in summaries.iter().chain(&headlines) {
        replace_section(PERFORMANCE, name, table)?;
    }
    replace_section("README.md", "headlines", &tables::readme_table(figures))?;
    tables::draw_chart(figures)
}

fn full_tables(figures: &Figures, small: &Figures) -> String {
    let mut text = String::new();
    for (name, calls) in WORKLOADS {
        text += &format!(
            "\n## Instructions of {name}\n\n{}\n## Modelled cycles of {name}\n\n{}",
            tables::calls_table(figures, calls),
            tables::cycles_table(figures, calls)
        );
    }
    text += RANKING;
    text += &ranking::changes_table(figures);
    text + "\n## Small windows\n\n" + &small_windows::full_table(small)
}
