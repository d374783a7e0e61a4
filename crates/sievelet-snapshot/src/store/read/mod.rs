//! Finding the newest record, and loading it.

mod loading;
mod reader;
mod search;
mod survey;

pub(crate) use loading::Loading;
pub(crate) use reader::Reader;
pub(crate) use survey::{Survey, Surveying};
