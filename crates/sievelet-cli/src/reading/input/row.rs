//! One row of a table or of JSON, cut down to the columns that a command wants.

/// The wanted cells of one row.
#[derive(Debug, Default)]
pub struct Row {
    /// The line on which it starts.
    pub line: u64,
    /// Its place in a JSON array, from 1. A whole array may be on one line.
    pub element: Option<u64>,
    /// One for each wanted column, trimmed; empty where the row has none.
    pub cells: Vec<String>,
    /// Why the cells cannot be trusted.
    pub defect: Option<String>,
    /// The row ends before a wanted column.
    pub is_cut_short: bool,
}

impl Row {
    pub(super) fn start(&mut self, line: u64, columns: usize) {
        self.line = line;
        self.cells.resize_with(columns, String::new);
        self.cells.iter_mut().for_each(String::clear);
        self.defect = None;
        self.is_cut_short = false;
    }
}
