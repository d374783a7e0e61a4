//! Tests of the real binary, as a user runs it.

mod advice;
mod advice_by_counter;
mod advice_limits;
mod build;
mod build_lists;
mod c_builds;
mod c_compilers;
mod c_manual;
mod captures;
mod frames;
mod habits;
mod history;
mod inspect;
mod known;
mod manual;
mod merge;
mod plan;
mod printed_c;
mod printed_histories;
mod printed_rust;
mod query;
mod reading_damage;
mod reading_dialects;
mod reading_files;
mod reading_keys;
mod reading_logs;
mod reading_oddities;
mod reading_quotes;
mod reading_times;
mod replay;
#[allow(dead_code, reason = "each suite uses a part")]
mod skip;
mod support;
mod traffic;
mod xor;
