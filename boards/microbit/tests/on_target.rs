#![no_std]
#![no_main]

use microbit as _;

#[path = "../../on-target/mod.rs"]
mod suite;
