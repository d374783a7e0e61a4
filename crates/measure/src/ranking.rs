//! The table of where the slow multiplier changes which filter is faster.

use crate::cycles::MODELS;
use crate::figures::Figures;
use crate::instruction_tables::{
    COUNTER_CALLS, RECORD_CALLS, Row, SET_CALLS, WINDOW_CALLS, headline_rows,
};
use crate::manual::table;

/// A lead of less than this is within what the model leaves out.
const CLEAR_LEAD: f64 = 1.05;

/// Each filter of the headline tables that leads another with the one-cycle multiplier, and
/// trails it with the slow one.
pub(crate) fn changes_table(figures: &Figures) -> String {
    let mut lines = Vec::new();
    for calls in [WINDOW_CALLS, RECORD_CALLS, COUNTER_CALLS, SET_CALLS] {
        let mut rows = headline_rows(figures, calls);
        // The sets that are only read would repeat what their kinds' rows say.
        rows.retain(|row| calls != SET_CALLS || row.mean("M0", "insert").is_some());
        for row in &rows {
            let overtakers = rows.iter().filter_map(|other| {
                let lost = calls.iter().filter(|call| is_overtaken(row, other, call));
                let lost = lost.copied().collect::<Vec<_>>().join(", ");
                (!lost.is_empty()).then(|| format!("{} ({lost})", other.filter))
            });
            let overtakers = overtakers.collect::<Vec<_>>();
            if !overtakers.is_empty() {
                lines.push(vec![row.filter.into(), overtakers.join("; ")]);
            }
        }
    }
    table(&["With the slow multiplier", "falls behind"], lines)
}

fn is_overtaken(row: &Row, other: &Row, call: &str) -> bool {
    let ratios = MODELS.map(|model| Some(row.mean(model, call)? / other.mean(model, call)?));
    matches!(ratios, [Some(fast), Some(slow)] if fast < 1.0 && slow > CLEAR_LEAD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lead_that_is_clearly_lost_is_listed() {
        let mut figures = Figures::default();
        for (filter, cycles) in [
            ("Hashed", [100.0, 400.0]),
            ("overtaker", [200.0, 300.0]),
            ("level", [210.0, 390.0]),
            ("always ahead", [50.0, 50.0]),
        ] {
            figures.add(&["M0", filter, "4", "duplicate mean"], 1.0);
            for (model, cycles) in MODELS.into_iter().zip(cycles) {
                figures.add(&[model, filter, "4", "duplicate mean"], cycles);
            }
        }
        let table = changes_table(&figures);
        let rows: Vec<_> = table.lines().skip(2).collect();
        assert_eq!(rows, ["| Hashed | overtaker (duplicate) |"]);
    }
}
