//! The tables that set windows of a few keys beside a scan.

use crate::cycles::MODELS;
use crate::figures::Figures;
use crate::instruction_tables::{Row, WINDOW_CALLS, rows_with};
use crate::manual::{table, whole};

/// Each filter, and the scan that does its job.
const RIVALS: [(&str, &str); 4] = [
    ("Dedup, exact u32", "scan of keys"),
    ("Dedup, 0.1%", "scan of keys"),
    ("TimedDedup, 0.1%", "scan of keys and times"),
    ("History", "scan of records"),
];
/// As many as Zephyr's Bluetooth Mesh keeps, and as Meshtastic does.
const MEASURES: [&str; 3] = ["M0", MODELS[0], MODELS[1]];
const TITLES: [&str; 3] = ["Instructions", "Cycles", "Cycles, slow multiplier"];

/// A row's kind and size, from a name such as `History, 32`.
fn kind_and_size<'a>(row: &Row<'a>) -> (&'a str, u32) {
    let parts = row.filter.rsplit_once(", ");
    let parsed = parts.and_then(|(kind, size)| Some((kind, size.parse().ok()?)));
    parsed.expect("the name of a small window ends in its size")
}

/// From the smallest size up.
fn rows_of<'a>(figures: &'a Figures, kind: &str) -> Vec<Row<'a>> {
    let mut rows = rows_with(figures, "bytes");
    rows.retain(|row| kind_and_size(row).0 == kind);
    rows
}

pub(crate) fn full_table(figures: &Figures) -> String {
    let mut rows = rows_with(figures, "bytes");
    rows.sort_by_key(|row| kind_and_size(row).1);
    let rows = rows.iter().map(|row| {
        let (kind, size) = kind_and_size(row);
        let mut cells = vec![size.to_string(), kind.into(), whole(row.get("M0", "bytes"))];
        cells.extend(MEASURES.map(|measure| row.means(measure, WINDOW_CALLS)));
        cells
    });
    format!(
        "Means on the M0 for new / duplicate:\n\n{}",
        table(&[["Keys", "Filter", "RAM"], TITLES].concat(), rows)
    )
}

/// For each filter and measure, the largest size at which its scan is no worse.
pub(crate) fn crossover_table(figures: &Figures) -> String {
    let rows = RIVALS.map(|(filter, scan)| {
        let (filters, scans) = (rows_of(figures, filter), rows_of(figures, scan));
        let last_win = |measure: &str, quantity: &str| {
            let outcomes = filters.iter().zip(&scans).map(|(filter, scan)| {
                let scan_wins = scan.get(measure, quantity) <= filter.get(measure, quantity);
                (kind_and_size(scan).1, scan_wins)
            });
            largest_win(&outcomes.collect::<Vec<_>>())
        };
        let mut cells = vec![filter.into(), last_win("M0", "bytes")];
        cells.extend(MEASURES.map(|measure| {
            ["new mean", "duplicate mean"]
                .map(|quantity| last_win(measure, quantity))
                .join(" / ")
        }));
        cells
    });
    format!(
        "The most keys at which the scan is as small, or as fast for new / duplicate:\n\n{}",
        table(&[&["Against", "RAM"][..], &TITLES].concat(), rows)
    )
}

/// `outcomes` has each size from the smallest up, and whether the scan wins there.
fn largest_win(outcomes: &[(u32, bool)]) -> String {
    match outcomes.iter().rfind(|(_, scan_wins)| *scan_wins) {
        None => "none".into(),
        Some(_) if outcomes.iter().all(|(_, scan_wins)| *scan_wins) => "all".into(),
        Some((size, _)) => size.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::largest_win;

    #[test]
    fn a_win_after_a_loss_counts_and_a_clean_sweep_is_named() {
        assert_eq!(
            largest_win(&[(4, true), (8, false), (16, true), (32, false)]),
            "16"
        );
        assert_eq!(largest_win(&[(4, true), (8, true)]), "all");
        assert_eq!(largest_win(&[(4, false), (8, false)]), "none");
    }
}
