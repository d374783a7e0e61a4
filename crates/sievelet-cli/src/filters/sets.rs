//! Sizing a set filter whose kind is chosen at run time.

use sievelet::__any::{Figures, SetKind};
use sievelet::ShapeError;
use sievelet::raw::Layout;

use crate::filters::offer::Offer;
use crate::reports::c;
use crate::reports::language::Language;
use crate::reports::words::grouped;

/// The rate of a set filter, unless the user says.
pub const DEFAULT_RATE: f64 = 0.01;

#[derive(Clone, Copy)]
pub enum Sizing {
    Rate(f64),
    Bytes(u32),
}

impl Sizing {
    pub fn layout(self, set: SetKind, keys: u32) -> Result<Layout, ShapeError> {
        match self {
            Self::Rate(rate) => (set.with_rate)(keys as usize, rate),
            Self::Bytes(bytes) => (set.with_budget)(bytes as usize, keys as usize),
        }
    }

    pub fn offer(self, set: SetKind, keys: u32) -> Result<Offer, ShapeError> {
        let count = grouped(keys, '_');
        let parameters = match self {
            Self::Rate(rate) => format!("keys: {count}, rate: {rate:?}"),
            Self::Bytes(bytes) => format!("bytes: {}, keys: {count}", grouped(bytes, '_')),
        };
        let Figures {
            ram_bytes, rate, ..
        } = self.layout(set, keys)?.into();
        let mut offer = Offer::new(set.name, &parameters, keys, ram_bytes, rate);
        if c::array::opener(set.kind).is_some() {
            [offer.c_note, offer.cpp_note] = [Language::C, Language::Cpp].map(|language| {
                let command = self.build_command(set.word, language);
                Some(format!(
                    "read-only in {language}: {command} --capacity {keys}"
                ))
            });
        }
        Ok(offer)
    }

    /// The command that builds a set of this size.
    pub fn build_command(self, filter: &str, language: Language) -> String {
        let output = match language {
            Language::Rust => "OUT",
            Language::C => "OUT.h --language c",
            Language::Cpp => "OUT.hpp --language hpp",
        };
        let size = match self {
            Self::Rate(rate) => format!("--rate {rate:?}"),
            Self::Bytes(bytes) => format!("--bytes {bytes}"),
        };
        format!("sievelet build KEYS -o {output} --filter {filter} {size}")
    }
}
