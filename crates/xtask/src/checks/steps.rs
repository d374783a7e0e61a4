//! The table of steps.

use anyhow::Result;
use emulator::Board;
use emulator::machine::MICROBIT;
use tooling::setup::{Need, Package};

use super::{arduino, c_reference, commands, renode, snapshot};

pub(super) struct Step {
    pub name: &'static str,
    pub needs: fn() -> Vec<Need>,
    pub run: fn() -> Result<()>,
}

const RUSTFMT: Need = Need::Component("rustfmt");
const CLIPPY: Need = Need::Component("clippy");

/// Two lanes of about the same length. They run side by side, because a link or an emulator keeps
/// only one core busy. Clippy comes late: until the host's tests are built, it would wait for
/// their lock on the folder of output.
pub(super) const LANES: [&[Step]; 2] = [
    &[
        Step {
            name: "fmt",
            needs: || vec![RUSTFMT],
            run: commands::formatting,
        },
        Step {
            name: "snapshot",
            needs: || MICROBIT.needs().into(),
            run: snapshot::limits,
        },
        Step {
            name: "bench",
            needs: measure::instructions::needs,
            run: measure::instructions::check,
        },
        Step {
            name: "size",
            needs: || measure::size::NEEDS.into(),
            run: measure::size::check,
        },
        Step {
            name: "c",
            needs: measure::c_header::needs,
            run: || c_reference::check().and_then(|()| measure::c_header::check()),
        },
        Step {
            name: "tutorial",
            needs: || [&MICROBIT.needs()[..], &[Need::Package(Package::Git)]].concat(),
            run: release::package::check_tutorial,
        },
        Step {
            name: "clippy",
            needs: || every_target().chain([CLIPPY]).collect(),
            run: commands::clippy,
        },
        Step {
            name: "doc",
            needs: || every_target().collect(),
            run: commands::docs,
        },
        Step {
            name: "features",
            needs: || vec![Need::Target(MICROBIT.target), CLIPPY],
            run: release::features::check,
        },
    ],
    &[
        Step {
            name: "host",
            needs: || {
                use Package::{CCompiler, Clang, Cmake, Git, Guava, Java, Make, Script, Tshark};
                let anywhere = [Java, CCompiler, Clang, Cmake, Make, Git, Tshark, Guava];
                let on_linux = cfg!(target_os = "linux").then_some(Script);
                anywhere
                    .into_iter()
                    .chain(on_linux)
                    .chain(Some(Package::ClangSanitizers).filter(|it| it.is_available()))
                    .map(Need::Package)
                    .collect()
            },
            run: commands::host_tests,
        },
        Step {
            name: "firmware",
            needs: || {
                let machines = Board::all().iter().map(|board| board.machine());
                let for_rust = machines.flat_map(|machine| machine.needs());
                for_rust.chain([Need::Package(Package::ArmGcc)]).collect()
            },
            run: commands::firmware_tests,
        },
        Step {
            name: "arduino",
            needs: arduino::needs,
            run: arduino::check,
        },
        Step {
            name: "renode",
            needs: renode::needs,
            run: renode::check,
        },
    ],
];

/// For the edit loop.
pub(super) const QUICK: &[Step] = &[
    Step {
        name: "fmt",
        needs: || vec![RUSTFMT],
        run: commands::formatting,
    },
    Step {
        name: "quick clippy",
        needs: || vec![CLIPPY],
        run: commands::quick_clippy,
    },
    Step {
        name: "quick tests",
        needs: Vec::new,
        run: commands::quick_tests,
    },
];

pub(super) fn all() -> impl Iterator<Item = &'static Step> {
    LANES.into_iter().flatten()
}

fn every_target() -> impl Iterator<Item = Need> {
    let boards = Board::all().iter();
    // The benchmark's RISC-V target is no board's.
    let for_bench = measure::instructions::needs().into_iter();
    boards
        .map(|board| Need::Target(board.machine().target))
        .chain(for_bench.filter(|need| matches!(need, Need::Target(_))))
}
