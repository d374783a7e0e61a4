//! The commands that put a scenario's image on a physical board.

use std::path::PathBuf;

use emulator::Board;

use crate::scenario::Scenario;

/// Where the build leaves the image, relative to the board's folder.
pub fn image(board: Board, scenario: Scenario) -> PathBuf {
    let (target, binary) = (board.machine().target, board.binary(&scenario.program()));
    format!("../target/{target}/release/{binary}").into()
}

/// Lines for a shell at the top of the repository.
pub fn commands(board: Board, scenario: Scenario) -> Vec<String> {
    let binary = board.binary(&scenario.program());
    let build = [
        format!("rustup target add {}", board.machine().target),
        format!("cd {}", board.folder().display()),
        format!("cargo build --release --features hardware --bin {binary}"),
    ];
    let flash = flash(board, &image(board, scenario).to_string_lossy());
    // In a board's folder, `cargo demo` would itself be built for the chip.
    let back = "cd ../..".to_owned();
    build.into_iter().chain(flash).chain([back]).collect()
}

fn flash(board: Board, image: &str) -> Vec<String> {
    let probe_rs = |chip| {
        vec![
            format!("probe-rs download --chip {chip} {image}"),
            format!("probe-rs reset --chip {chip}"),
        ]
    };
    match board {
        Board::Microbit => probe_rs("nRF51822_xxAA"),
        Board::Stm32f405 => probe_rs("STM32F405RGTx"),
        Board::Hifive1Revb => probe_rs("fe310-g002"),
        Board::Hifive1 => vec![
            "# probe-rs refuses the first HiFive1, so this takes OpenOCD.".to_owned(),
            format!("openocd -f board/sifive-hifive1.cfg -c \"program {image} verify reset exit\""),
        ],
        Board::Mps2 => vec![
            format!("cp {image} ../target/sievelet.axf"),
            "# probe-rs has no target for the MPS2. Copy that file to SOFTWARE on its USB drive,"
                .to_owned(),
            "# name it in the images.txt of AN386 there, and restart the board.".to_owned(),
        ],
    }
}
