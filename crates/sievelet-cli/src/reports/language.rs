//! The language of the code that the command writes.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    /// For the crates sievelet and sievelet-snapshot
    #[default]
    Rust,
    /// For the macros of sievelet.h, in C or C++
    #[value(aliases = ["c++", "cpp"])]
    C,
    /// For the templates of sievelet.hpp
    #[value(name = "hpp")]
    Cpp,
}

impl Language {
    /// Says how long a tick of a declaration's horizon is.
    pub fn tick_note(self, ms: u32) -> String {
        match self {
            Self::Rust => format!("`within` counts ticks of {ms} ms."),
            Self::C | Self::Cpp => format!("The horizon counts ticks of {ms} ms."),
        }
    }
}

impl Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Rust => "Rust",
            Self::C => "C",
            Self::Cpp => "C++",
        })
    }
}
