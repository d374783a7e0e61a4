//! The tables and the chart that show instruction counts and modelled cycles.

use anyhow::{Context, Result};

use crate::charts;
use crate::cores::CORES;
use crate::cycles::MODELS;
use crate::figures::Figures;
use crate::manual::{table, whole};

pub(crate) const SET_CALLS: &[&str] = &["insert", "hit", "miss"];
pub(crate) const WINDOW_CALLS: &[&str] = &["new", "duplicate"];
pub(crate) const RECORD_CALLS: &[&str] = &["made", "renewed"];
pub(crate) const COUNTER_CALLS: &[&str] = &["in order", "copy"];

const HEADLINES: [(&str, &[&str]); 6] = [
    ("TimedDedup, 0.1%", WINDOW_CALLS),
    ("TimedDedup, 0.1%, bucket size 2", WINDOW_CALLS),
    ("Dedup, exact u32", WINDOW_CALLS),
    ("heapless HistoryBuf", WINDOW_CALLS),
    ("Bloom, 1%", SET_CALLS),
    ("fastbloom with foldhash, 1%", SET_CALLS),
];

/// Rows with one of these in their names stand only in the full tables.
const DETAILS: [&str; 10] = [
    "TimedDedup, 1e-9",
    "of 1,024",
    "1,000 records",
    "BlockedBloom, 1%, in",
    "Cuckoo, 0.012%, in",
    "relocations",
    "bits at run time",
    "fastbloom, 1%",
    "xorf Xor8",
    "Cuckoo, 3%",
];

/// Each filter and key width that has this quantity, with `u32` keys first.
pub(crate) fn rows_with<'a>(figures: &'a Figures, quantity: &str) -> Vec<Row<'a>> {
    let named = figures
        .iter()
        .filter(|(name, _)| name[0] == "M0" && name[3] == quantity);
    let mut rows: Vec<_> = named
        .map(|(name, _)| Row {
            figures,
            filter: name[1],
            key: name[2],
        })
        .collect();
    rows.sort_by_key(|row| (row.key.len(), row.key));
    rows
}

/// The rows of a workload. A set that is built once has no insert, so the last call finds them.
fn rows_making<'a>(figures: &'a Figures, calls: &[&str]) -> Vec<Row<'a>> {
    rows_with(figures, &format!("{} mean", calls[calls.len() - 1]))
}

/// Those with the workload's narrowest key, but not the large filters, which are not modelled.
pub(crate) fn headline_rows<'a>(figures: &'a Figures, calls: &[&str]) -> Vec<Row<'a>> {
    let mut rows = rows_making(figures, calls);
    let narrowest = rows.first().map(|row| row.key);
    rows.retain(|row| Some(row.key) == narrowest && row.is_modelled(calls));
    rows
}

pub(crate) struct Row<'a> {
    figures: &'a Figures,
    pub filter: &'a str,
    key: &'a str,
}

impl Row<'_> {
    pub fn get(&self, core: &str, quantity: &str) -> f64 {
        self.figures
            .get(&[core, self.filter, self.key, quantity])
            .expect("every core prints every figure")
    }

    pub fn mean(&self, core: &str, call: &str) -> Option<f64> {
        self.figures
            .get(&[core, self.filter, self.key, &format!("{call} mean")])
    }

    fn is_modelled(&self, calls: &[&str]) -> bool {
        calls
            .iter()
            .any(|call| self.mean(MODELS[0], call).is_some())
    }

    pub fn means(&self, core: &str, calls: &[&str]) -> String {
        let means = calls
            .iter()
            .map(|call| self.mean(core, call).map_or("-".into(), whole));
        means.collect::<Vec<_>>().join(" / ")
    }

    fn worst(&self, core: &str, calls: &[&str]) -> String {
        whole(
            calls
                .iter()
                .filter(|call| self.mean(core, call).is_some())
                .map(|call| self.get(core, &format!("{call} worst")))
                .fold(0.0, f64::max),
        )
    }

    fn rate(&self) -> String {
        let (found, asked) = (
            self.get("M0", "false positives"),
            self.get("M0", "strangers"),
        );
        let percent = 100.0 * found / asked;
        let decimals = (1.0 - percent.log10().floor()).max(1.0) as usize;
        if found == 0.0 {
            format!("0 of {}", whole(asked))
        } else {
            format!("{percent:.decimals$}%")
        }
    }
}

pub(crate) fn calls_table(figures: &Figures, calls: &[&str]) -> String {
    let header = [
        "Filter",
        "Key bytes",
        "RAM",
        "Measured rate",
        "M0",
        "worst",
        "M4",
        "worst",
        "RV32",
        "worst",
    ];
    let rows = rows_making(figures, calls).into_iter().map(|row| {
        let mut cells = vec![
            row.filter.into(),
            row.key.into(),
            whole(row.get("M0", "bytes")),
            row.rate(),
        ];
        cells.extend(
            CORES
                .iter()
                .flat_map(|(core, ..)| [row.means(core, calls), row.worst(core, calls)]),
        );
        cells
    });
    format!(
        "Mean instructions for {}:\n\n{}",
        calls.join(" / "),
        table(&header, rows)
    )
}

pub(crate) fn cycles_table(figures: &Figures, calls: &[&str]) -> String {
    let mut rows = rows_making(figures, calls);
    rows.retain(|row| row.is_modelled(calls));
    let rows = rows.iter().map(|row| {
        let mut cells = vec![row.filter.into(), row.key.into()];
        cells.extend(MODELS.map(|model| row.means(model, calls)));
        cells
    });
    format!(
        "Mean cycles for {}:\n\n{}",
        calls.join(" / "),
        table(&[["Filter", "Key bytes"], MODELS].concat(), rows)
    )
}

/// A workload's table in the manual.
pub(crate) fn headline_table(figures: &Figures, calls: &[&str]) -> String {
    let header = [
        "Filter",
        "RAM",
        "Measured rate",
        "M4 instructions",
        "M0 instructions",
    ];
    let mut rows = headline_rows(figures, calls);
    rows.retain(|row| !DETAILS.iter().any(|detail| row.filter.contains(detail)));
    let rows = rows.into_iter().map(|row| {
        let mut cells = vec![row.filter.into(), whole(row.get("M0", "bytes")), row.rate()];
        let measures = ["M4", "M0"].into_iter().chain(MODELS);
        cells.extend(measures.map(|measure| row.means(measure, calls)));
        cells
    });
    format!(
        "Means for {}:\n\n{}",
        calls.join(" / "),
        table(&[&header[..], &MODELS].concat(), rows)
    )
}

pub(crate) fn bounds_table(figures: &Figures) -> String {
    let rows = rows_with(figures, "bound").into_iter().map(|row| {
        let measures = ["RV32", "M4", "M0"].into_iter().chain(MODELS);
        let bounds = measures.map(|measure| whole(row.get(measure, "bound")));
        [row.filter.into()].into_iter().chain(bounds).collect()
    });
    let header = [
        "Longest call",
        "RV32 instructions",
        "M4 instructions",
        "M0 instructions",
    ];
    table(&[&header[..], &MODELS].concat(), rows)
}

pub(crate) fn snapshot_table(figures: &Figures) -> String {
    let mut rows = Vec::new();
    for row in rows_with(figures, "save") {
        for call in ["save", "restore", "parse"] {
            let mut cells = vec![format!("`{call}`"), whole(row.get("M0", "bytes"))];
            cells.extend(["RV32", "M4", "M0"].map(|core| whole(row.get(core, call))));
            rows.push(cells);
        }
    }
    table(
        &[
            "Call",
            "Bytes",
            "RV32 instructions",
            "M4 instructions",
            "M0 instructions",
        ],
        rows,
    )
}

pub(crate) fn readme_table(figures: &Figures) -> String {
    let rows = HEADLINES.map(|(filter, calls)| {
        let row = Row {
            figures,
            filter,
            key: "4",
        };
        let bytes = whole(row.get("M0", "bytes"));
        vec![
            filter.into(),
            bytes,
            calls.join(" / "),
            row.means("M0", calls),
            row.means("M4", calls),
        ]
    });
    table(
        &[
            "1,000 `u32` keys",
            "Bytes",
            "Calls",
            "Cortex-M0",
            "Cortex-M4",
        ],
        rows,
    )
}

pub(crate) fn draw_chart(figures: &Figures) -> Result<()> {
    let rows = ["new mean", "insert mean"]
        .into_iter()
        .flat_map(|quantity| {
            let rows = rows_with(figures, quantity).into_iter();
            let plain = rows.filter(|row| row.key == "4" && !row.filter.contains("100,000"));
            plain.map(move |row| (row.filter, row.get("M0", "bytes"), row.get("M0", quantity)))
        });
    charts::instructions(&rows.collect::<Vec<_>>()).context("cannot draw the chart")
}
