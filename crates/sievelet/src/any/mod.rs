//! Filters whose kind is chosen at run time, for Sievelet's own tools. It is no part of the stable
//! interface.

mod any_filter;
mod figures;
mod set_kind;
mod sets;
mod uniform;
mod windows;

pub use any_filter::AnyFilter;
pub use figures::Figures;
pub use set_kind::SetKind;
pub use uniform::{Census, Uniform};
pub use windows::has_whole_bytes;
