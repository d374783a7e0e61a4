#![no_std]
#![no_main]

use stm32f405 as _;

#[path = "../../on-target/mod.rs"]
mod suite;
