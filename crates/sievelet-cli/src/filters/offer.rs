//! A filter type that fits a need, with its figures and its declaration.

use std::fmt;

use serde::Serialize;

use crate::reports::c::Declaration;
use crate::reports::console::field;
use crate::reports::language::Language;
use crate::reports::words::{figure, rate_in_words};

#[derive(Clone, Serialize)]
pub struct Offer {
    pub kind: &'static str,
    /// The type of an exact window's keys.
    pub exact: Option<&'static str>,
    /// How many keys it holds at that rate.
    pub capacity: u32,
    pub horizon_ticks: Option<u32>,
    /// The size of the type in Rust.
    pub ram_bytes: u64,
    /// Its size in C and in C++.
    pub c_ram_bytes: Option<u64>,
    pub rate: f64,
    pub rust: String,
    pub c: Option<String>,
    /// Why there is no line of C.
    pub c_note: Option<String>,
    pub cpp: Option<String>,
    pub cpp_note: Option<String>,
}

impl Offer {
    /// The type that the macro `kind` makes of `parameters`.
    pub fn new(
        kind: &'static str,
        parameters: &str,
        capacity: u32,
        ram_bytes: usize,
        rate: f64,
    ) -> Self {
        Self {
            kind,
            exact: None,
            capacity,
            horizon_ticks: None,
            ram_bytes: ram_bytes as u64,
            c_ram_bytes: None,
            rate,
            rust: format!("type Seen = sievelet::{kind}![{parameters}];"),
            c: None,
            c_note: Some(format!("sievelet.h has no {kind}")),
            cpp: None,
            cpp_note: Some(format!("sievelet.hpp has no {kind}")),
        }
    }

    /// Adds its lines of C and C++, or else `why_not`.
    pub fn with_c(self, declaration: Option<Declaration>, why_not: &str) -> Self {
        let note = declaration.is_none().then(|| why_not.to_owned());
        let c_ram_bytes = declaration.as_ref().map(|it| it.ram_bytes as u64);
        let (c, cpp) = declaration.map(|it| (it.c, it.cpp)).unzip();
        Self {
            c_ram_bytes,
            c,
            c_note: note.clone(),
            cpp,
            cpp_note: note,
            ..self
        }
    }

    /// The size of the type that [`line_in`](Self::line_in) declares, or else Rust's.
    pub fn ram_bytes_in(&self, language: Language) -> u64 {
        match language {
            Language::Rust => self.ram_bytes,
            Language::C | Language::Cpp => self.c_ram_bytes.unwrap_or(self.ram_bytes),
        }
    }

    /// Its declaration, or else why it has none.
    pub fn line_in(&self, language: Language) -> &str {
        match language {
            Language::Rust => &self.rust,
            Language::C => (self.c.as_deref().or(self.c_note.as_deref())).unwrap_or_default(),
            Language::Cpp => (self.cpp.as_deref().or(self.cpp_note.as_deref())).unwrap_or_default(),
        }
    }

    pub fn write_as_quicker(&self, f: &mut fmt::Formatter, language: Language) -> fmt::Result {
        field(
            f,
            "Or, for speed",
            "a window with more buckets takes fewer instructions, and an exact one of u32 keys fewer still",
        )?;
        self.write(f, language)
    }

    pub fn write(&self, f: &mut fmt::Formatter, language: Language) -> fmt::Result {
        let (bytes, rate) = (
            figure(self.ram_bytes_in(language)),
            rate_in_words(self.rate),
        );
        field(
            f,
            "RAM",
            format_args!("{bytes} bytes, at a real rate of {rate}"),
        )?;
        field(f, &language.to_string(), self.line_in(language))
    }
}
