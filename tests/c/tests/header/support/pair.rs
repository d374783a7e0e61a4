//! A window in both languages. Each call goes to the Rust one, whose answer C must then give.

use sievelet::__any::{AnyFilter, Uniform};
use sievelet::raw::{Layout, Parts};
use sievelet_snapshot::{Error, restore};

use super::driver::WINDOWS;
use super::key::{Key, with_key};
use super::script::{Call, Script, Status};
use super::snapshots::{plain, register_at, sealed, set_word};
use super::window::Window;

pub type Filter = AnyFilter<Vec<u8>>;

pub fn empty(layout: Layout) -> Filter {
    Filter::with_buffer(layout, vec![0; layout.table_bytes()]).unwrap()
}

pub struct Pair<'a> {
    pub window: Window,
    pub rust: Filter,
    pub script: &'a mut Script,
}

impl<'a> Pair<'a> {
    /// The C window starts as all zeros.
    pub fn new(script: &'a mut Script, window: Window) -> Self {
        let index = WINDOWS.iter().position(|&known| known == window).unwrap();
        script.section(format!("{window:?}"));
        script.call(Call::Select, index as u32, 0);
        let rust = empty(window.layout());
        Self {
            window,
            rust,
            script,
        }
    }

    pub fn is_new(&mut self, key: &Key, now: u32) -> bool {
        let is_new = with_key!(key, |key| self.rust.insert(key, now)).unwrap();
        self.script.with_key(Call::IsNew, key, now, is_new);
        is_new
    }

    pub fn contains(&mut self, key: &Key, now: u32) -> bool {
        let is_there = with_key!(key, |key| self.rust.contains(key, now));
        self.script.with_key(Call::Contains, key, now, is_there);
        is_there
    }

    pub fn forget(&mut self, key: &Key, now: u32) -> bool {
        let was_there = with_key!(key, |key| self.rust.remove(key, now));
        self.script.with_key(Call::Forget, key, now, was_there);
        was_there
    }

    pub fn reset(&mut self, seed: u32) {
        self.rust.reset(seed);
        self.script.call(Call::Reset, seed, 0);
    }

    pub fn clear(&mut self) {
        match &mut self.rust {
            Filter::Dedup(window) => window.clear(),
            Filter::TimedDedup(window) => window.clear(),
            _ => unreachable!(),
        }
        self.script.call(Call::Clear, 0, 0);
    }

    pub fn advance(&mut self, now: u32) {
        self.rust.advance(now);
        self.script.call(Call::Advance, now, 0);
    }

    pub fn resume(&mut self, ticks_off: u32) {
        self.rust.resume(ticks_off);
        self.script.call(Call::Resume, ticks_off, 0);
    }

    pub fn compare_counters(&mut self) {
        let census = self.rust.census();
        self.script.call(Call::Len, 0, census.keys as u32);
        self.script.call(Call::Refused, 0, census.refused.unwrap());
        if let Some(pushed_out) = census.pushed_out {
            self.script.call(Call::PushedOut, 0, pushed_out);
        }
    }

    /// Returns the bytes that both write.
    pub fn compare_snapshots(&mut self) -> Vec<u8> {
        let snapshot = plain(&self.rust);
        self.script.save(&snapshot);
        snapshot
    }

    pub fn restore_in_c(&mut self, snapshot: &[u8], status: Status) {
        self.script.with_bytes(Call::Restore, snapshot, 0, status);
    }

    pub fn restore_in_rust(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        restore(&mut self.rust, snapshot).map(drop)
    }

    pub fn restore(&mut self, snapshot: &[u8]) -> Status {
        let status = Status::of(&self.restore_in_rust(snapshot));
        self.restore_in_c(snapshot, status);
        status
    }

    /// Reaches a state that would take billions of calls.
    pub fn set_register(&mut self, index: usize, value: u32) {
        let mut snapshot = self.compare_snapshots();
        let at = register_at(&snapshot, self.rust.layout().kind().registers(), index);
        set_word(&mut snapshot, at, value);
        assert_eq!(self.restore(&sealed(snapshot)), Status::Ok);
    }
}
