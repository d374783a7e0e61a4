//! The demo's command line, and which of its options go together.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::{NonEmptyStringValueParser, PossibleValue};
use emulator::Board;
use protocol::replay::Filter;
use sievelet::__any::SetKind;
use sievelet::dedup;
use sievelet_cli::reading::duration;
use sievelet_cli::reading::numbers::{parse_count, parse_rate, parse_seed};

use crate::scenario::Scenario;

const DEFAULT_LAST: u32 = 1_024;
const DEFAULT_WITHIN_MS: u32 = 9_000;
const DEFAULT_WINDOW_RATE: f64 = 1e-5;
const DEFAULT_KEYS: u32 = 1_000;
const DEFAULT_SET_RATE: f64 = 0.01;
const LONGEST_PATIENCE_SECONDS: u64 = 86_400;

#[derive(Clone, Copy)]
enum Choice {
    Window,
    Set(SetKind),
}

impl ValueEnum for Choice {
    fn value_variants<'a>() -> &'a [Self] {
        let sets = SetKind::ALL.iter().copied().map(Self::Set);
        let all: Vec<_> = [Self::Window].into_iter().chain(sets).collect();
        all.leak()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Window => PossibleValue::new("window").help("TimedDedup"),
            Self::Set(set) => PossibleValue::new(set.word).help(set.name),
        })
    }
}

/// The options of `cargo demo`.
#[derive(clap::Args)]
pub struct Args {
    /// What to show
    #[arg(long, default_value_t = Scenario::Flood)]
    pub(crate) scenario: Scenario,
    /// Where to run it [default: microbit, or the board that the scenario needs]
    #[arg(long)]
    board: Option<Board>,
    /// Play to a physical board on this serial port, such as /dev/ttyACM0 or COM3
    #[arg(long, value_name = "DEVICE", value_parser = NonEmptyStringValueParser::new())]
    port: Option<String>,
    #[command(flatten)]
    pub(crate) options: Options,
}

/// The options of `cargo xtask run`.
#[derive(clap::Args)]
pub struct RunArgs {
    /// The board that the image is for
    #[arg(long)]
    pub(crate) board: Board,
    /// The image. An example gets its scenario; anything else runs until it exits
    pub(crate) elf: PathBuf,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The filter that the flood goes through [default: window]
    #[arg(long)]
    filter: Option<Choice>,
    /// Play this file of time_ms,source,sequence, and not the built-in flood
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Packets that the window remembers [default: 1024]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    last: Option<u32>,
    /// How long the window remembers them [default: 9s]
    #[arg(long, value_name = "TIME", value_parser = duration::parse_horizon)]
    within: Option<u32>,
    /// Keys that a set filter is sized for [default: 1000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    keys: Option<u32>,
    /// False-positive rate [default: 1e-5 for the window, 0.01 for a set]
    #[arg(long, allow_negative_numbers = true, value_parser = parse_rate)]
    rate: Option<f64>,
    /// Write `new` or `duplicate` for each record, as the firmware answered
    #[arg(long, value_name = "OUT")]
    pub verdicts: Option<PathBuf>,
    /// Fix the seed, for a repeatable run [default: random]
    #[arg(long, value_parser = parse_seed)]
    pub seed: Option<u32>,
    /// Give up on firmware that is silent for this long [default: 60, or 5 on a serial port]
    #[arg(
        long,
        value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(1..=LONGEST_PATIENCE_SECONDS),
    )]
    timeout: Option<u64>,
}

impl Args {
    /// The serial port, if one is given and the scenario can do without an emulator.
    pub(crate) fn port(&self) -> Result<Option<&str>> {
        let scenario = self.scenario;
        if let (Some(_), Some(reason)) = (&self.port, scenario.why_emulated()) {
            let able = Scenario::all()
                .iter()
                .filter(|s| s.why_emulated().is_none());
            let able = able.map(Scenario::to_string).collect::<Vec<_>>().join(", ");
            bail!(
                "the {scenario} scenario takes no --port, because {reason}; scenarios that do: {able}"
            );
        }
        Ok(self.port.as_deref())
    }

    pub(crate) fn check_for_radio(&self) -> Result<()> {
        ensure!(
            self.board.is_none(),
            "the radio scenario takes no --board: it runs on the nRF52840"
        );
        self.options.check_for(Scenario::Radio)
    }

    pub(crate) fn board(&self) -> Result<Board> {
        let (scenario, able) = (self.scenario, self.scenario.boards());
        let board = self.board.unwrap_or(able[0]);
        if !able.contains(&board) {
            let able: Vec<_> = able.iter().map(Board::to_string).collect();
            let able = able.join(", ");
            bail!("{board} cannot run the {scenario} scenario; boards that can: {able}");
        }
        Ok(board)
    }
}

impl Options {
    /// The longest silence, if the user has chosen one.
    pub fn patience(&self) -> Option<Duration> {
        self.timeout.map(Duration::from_secs)
    }

    /// Refuses an option that would otherwise be ignored.
    pub fn check_for(&self, scenario: Scenario) -> Result<()> {
        let flood = scenario == Scenario::Flood;
        let takes_trace = flood || scenario == Scenario::Reboot;
        let given = [
            ("--filter", self.filter.is_some(), flood),
            ("--trace", self.trace.is_some(), takes_trace),
            ("--last", self.last.is_some(), flood),
            ("--within", self.within.is_some(), flood),
            ("--keys", self.keys.is_some(), flood),
            ("--rate", self.rate.is_some(), flood),
            ("--verdicts", self.verdicts.is_some(), flood),
            ("--seed", self.seed.is_some(), scenario != Scenario::Sensor),
        ];
        for (name, is_given, applies) in given {
            ensure!(
                applies || !is_given,
                "the {scenario} scenario takes no {name}"
            );
        }
        Ok(())
    }

    /// The flood's filter. A shape that no board could make is refused here, with its reason.
    pub fn filter(&self) -> Result<Filter> {
        let Some(Choice::Set(set)) = self.filter else {
            return self.window();
        };
        ensure!(
            self.last.or(self.within).is_none(),
            "a set filter has no --last or --within: size it with --keys"
        );
        let keys = self.keys.unwrap_or(DEFAULT_KEYS);
        let rate = self.rate.unwrap_or(DEFAULT_SET_RATE);
        (set.with_rate)(keys as usize, rate)?;
        let kind = set.kind as u8;
        Ok(Filter::Set { kind, keys, rate })
    }

    fn window(&self) -> Result<Filter> {
        ensure!(
            self.keys.is_none(),
            "the window filter has no --keys: size it with --last"
        );
        let last = self.last.unwrap_or(DEFAULT_LAST);
        let within_ms = self.within.unwrap_or(DEFAULT_WITHIN_MS);
        let rate = self.rate.unwrap_or(DEFAULT_WINDOW_RATE);
        dedup::Shape::with_rate(last as usize, rate)?.within(within_ms)?;
        Ok(Filter::Window {
            last,
            within_ms,
            rate,
        })
    }
}
