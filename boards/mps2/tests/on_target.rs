#![no_std]
#![no_main]

use mps2 as _;

#[path = "../../on-target/mod.rs"]
mod suite;
