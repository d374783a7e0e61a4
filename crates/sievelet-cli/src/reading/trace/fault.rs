//! The error that the time column and the key columns give for a row.

/// Why a row cannot be taken.
pub(super) enum Fault {
    /// This row is broken; the others may be sound.
    Row(String),
    /// The row shows that the whole file cannot be read as it is. Skipping the row would not help.
    File(String),
}
