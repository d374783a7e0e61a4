#![no_std]
#![no_main]

use hifive1 as _;

#[path = "../../on-target/mod.rs"]
mod suite;
