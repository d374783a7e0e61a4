//! A set's snapshot as a header for C or C++: an array, and the calls that open and query it.

use std::io::{self, Write};
use std::path::Path;

use sievelet::__any::SetKind;
use sievelet::raw::Kind;

use crate::reading::key_type::KeyType;
use crate::reports::language::Language;
use crate::{Error, Result};

const BYTES_PER_LINE: usize = 16;

/// How a language takes a set, and calls it.
struct Dialect {
    parameter: &'static str,
    call_prefix: &'static str,
    first_argument: &'static str,
    /// Without overloads, the name of a call gives the type of its key.
    has_overloads: bool,
}

const C: Dialect = Dialect {
    parameter: "sievelet_set *set",
    call_prefix: "sievelet_",
    first_argument: "set, ",
    has_overloads: false,
};
const CPP: Dialect = Dialect {
    parameter: "sievelet::Set &set",
    call_prefix: "set.",
    first_argument: "",
    has_overloads: true,
};

/// The call that opens this kind, if the headers have one. In C, it follows `sievelet_`.
pub fn opener(kind: Kind) -> Option<String> {
    let module = match kind {
        Kind::CountingBloom => return None,
        Kind::Xor => "xor",
        _ => SetKind::from_number(kind as u8)?.module,
    };
    Some(format!("open_{module}"))
}

pub struct Array {
    /// The start of every name in the file.
    name: String,
    opener: String,
    key_type: KeyType,
    key_width: Option<usize>,
    /// Whether the calls also come for a `sievelet::Set`.
    has_cpp: bool,
}

impl Array {
    /// Guava's filter has no `kind`.
    pub fn new(
        path: &Path,
        kind: Option<Kind>,
        key_type: KeyType,
        language: Language,
    ) -> Result<Self> {
        let opener = kind.and_then(opener).ok_or_else(|| {
            Error::usage(
                "sievelet.h cannot open this kind of filter: with --language c or cpp, --filter must be bloom, blocked, cuckoo or xor",
            )
        })?;
        let file = path.file_name().unwrap_or_default();
        let has_cpp = language == Language::Cpp;
        let mut included = ["sievelet.h"]
            .into_iter()
            .chain(has_cpp.then_some("sievelet.hpp"));
        if let Some(header) = included.find(|header| file.eq_ignore_ascii_case(header)) {
            return Err(Error::usage(format!(
                "the output includes {header}, so it needs another name, such as keys.h"
            )));
        }
        Ok(Self {
            name: identifier(path),
            opener,
            key_type,
            key_width: None,
            has_cpp,
        })
    }

    /// Takes the length of every key, if they all have the same.
    pub fn with_key_width(self, key_width: Option<usize>) -> Self {
        Self { key_width, ..self }
    }

    pub fn write(&self, out: &mut dyn Write, snapshot: &[u8]) -> io::Result<()> {
        let name = &self.name;
        let (guard, length) = (name.to_ascii_uppercase(), snapshot.len());
        write!(
            out,
            "\
/* Written by `sievelet build`. Each source file that opens the set gets its own copy of the array. */

#ifndef {guard}_SNAPSHOT_H
#define {guard}_SNAPSHOT_H

#include \"sievelet.h\"

static const uint8_t {name}_snapshot[{length}] = {{
"
        )?;
        for line in snapshot.chunks(BYTES_PER_LINE) {
            write!(out, "   ")?;
            line.iter()
                .try_for_each(|byte| write!(out, " {byte:#04X},"))?;
            writeln!(out)?;
        }
        writeln!(out, "}};\n")?;
        out.write_all(self.definitions(&C).as_bytes())?;
        if self.has_cpp {
            let definitions = self.definitions(&CPP);
            write!(
                out,
                "#ifdef __cplusplus\n#include \"sievelet.hpp\"\n\n{definitions}#endif\n\n"
            )?;
        }
        writeln!(out, "#endif")
    }

    /// The calls that the file defines for C.
    pub fn prototypes(&self) -> String {
        self.prototypes_for(C.parameter)
    }

    /// The calls that the file defines for C++ alone.
    pub fn cpp_prototypes(&self) -> Option<String> {
        self.has_cpp.then(|| self.prototypes_for(CPP.parameter))
    }

    fn prototypes_for(&self, set: &str) -> String {
        let (open, contains) = (self.open_signature(set), self.contains_signature(set));
        format!("{open};\n\n{contains};\n")
    }

    fn definitions(&self, dialect: &Dialect) -> String {
        let (set, prefix, first) = (
            dialect.parameter,
            dialect.call_prefix,
            dialect.first_argument,
        );
        let Self { name, opener, .. } = self;
        let (open, contains) = (self.open_signature(set), self.contains_signature(set));
        let (tag, (_, key)) = (self.tag(), self.key_parameters_and_arguments());
        let suffix = match (dialect.has_overloads, self.key_type) {
            (false, KeyType::U32) => "_u32",
            (false, KeyType::U64) => "_u64",
            _ => "",
        };
        format!(
            "\
{open}
{{
    return {prefix}{opener}({first}{name}_snapshot, sizeof {name}_snapshot, {tag});
}}

{contains}
{{
    return {prefix}contains{suffix}({first}{key});
}}

"
        )
    }

    fn open_signature(&self, set: &str) -> String {
        format!(
            "/* Call this once, and check that it gives SIEVELET_OK. It checks the whole array. */
static inline sievelet_status {}_open({set})",
            self.name
        )
    }

    fn contains_signature(&self, set: &str) -> String {
        let (name, (parameters, _)) = (&self.name, self.key_parameters_and_arguments());
        let caveat = match self.key_type {
            KeyType::Str => " The length leaves out a string's final zero.",
            _ => "",
        };
        format!(
            "/* False if the key is certainly absent.{caveat} */
static inline bool {name}_contains(const {set}, {parameters})"
        )
    }

    fn key_parameters_and_arguments(&self) -> (String, String) {
        let (parameters, arguments) = match (self.key_type, self.key_width) {
            (KeyType::U32, _) => ("uint32_t key", "key"),
            (KeyType::U64, _) => ("uint64_t key", "key"),
            (KeyType::Str, _) => ("const char *key, size_t length", "key, length"),
            (KeyType::Hex, None) => ("const uint8_t *key, size_t length", "key, length"),
            (KeyType::Hex, Some(width)) => {
                return (
                    format!("const uint8_t key[{width}]"),
                    format!("key, {width}"),
                );
            }
        };
        (parameters.into(), arguments.into())
    }

    fn tag(&self) -> &'static str {
        match self.key_type {
            KeyType::Str => "SIEVELET_KEY_STRING",
            KeyType::U32 => "SIEVELET_KEY_U32",
            KeyType::U64 => "SIEVELET_KEY_U64",
            KeyType::Hex => "SIEVELET_KEY_BYTES",
        }
    }
}

/// The file's name, made safe for C. It has no doubled or leading underscore, which is reserved.
fn identifier(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut words: Vec<_> = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let can_start = |word: &&str| *word != "sievelet" && !word.starts_with(char::is_numeric);
    if !words.first().is_some_and(can_start) {
        words.insert(0, "keys");
    }
    words.join("_")
}
