//! The library's filters, with their kind and size chosen at run time.

pub mod batches;
pub mod filter;
pub mod limit;
pub mod offer;
pub mod search;
pub mod sequences;
pub mod sets;
pub mod sorted_array;
pub mod window;
pub mod xor;
