//! Membership and deduplication filters for microcontrollers.
#![no_std]
