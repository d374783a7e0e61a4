//! The cores on which instructions are counted.

use emulator::machine::{self, Machine};

/// A core's name, its machine, and the flags that make its counter exact.
pub(crate) const CORES: [(&str, Machine, &[&str]); 3] = [
    // A micro:bit v1 has too little RAM for the peers. This board runs the same Armv6-M image.
    (
        "M0",
        Machine {
            name: "mps2-an385",
            ..machine::MICROBIT
        },
        ARM_FLAGS,
    ),
    ("M4", machine::MPS2_AN386, ARM_FLAGS),
    (
        "RV32",
        Machine {
            name: "virt",
            target: "riscv32imac-unknown-none-elf",
            ..machine::SIFIVE_E
        },
        RISC_V_FLAGS,
    ),
];
const ARM_FLAGS: &[&str] = &["-icount", "shift=7,align=off,sleep=off"];
const RISC_V_FLAGS: &[&str] = &["-icount", "shift=0,align=off,sleep=off", "-bios", "none"];
