//! Random calls on one type that keeps records, with its snapshots whole, damaged and forged.

use fastrand::Rng;
use sievelet::history::Shape;
use sievelet_snapshot::restore;

use super::record_script::{Call, Request, Twin};
use super::script::Status;
use super::snapshots::{compressed, flipped, is_compressed, plain, sealed};

const HEADER_BYTES: usize = 28;

/// The calls of several types, one after the other.
#[derive(Default)]
pub struct Traffic {
    pub script: Vec<u8>,
    /// The type's number and the call, for the message if it fails.
    pub calls: Vec<(usize, Call)>,
    /// Restores that succeeded and kept records, that left none, and that failed.
    pub restores: [u32; 3],
}

struct Run<'a, T> {
    traffic: &'a mut Traffic,
    index: usize,
    twin: T,
    shape: Shape,
    rng: Rng,
    now: u32,
}

impl Traffic {
    /// `is_lent` tells whether the C type lies in a buffer.
    pub fn add<T: Twin>(&mut self, index: usize, twin: T, is_lent: bool, calls: u32) {
        let shape = Shape::try_from(twin.layout()).unwrap();
        let rng = Rng::with_seed(self.script.len() as u64);
        // The clock starts just short of its wrap.
        let mut run = Run {
            traffic: self,
            index,
            twin,
            shape,
            rng,
            now: u32::MAX - 50,
        };
        let last = shape.capacity() as u32;
        run.send(
            Call::Select,
            last.into(),
            index as u64,
            &[],
            |_, request| {
                if is_lent {
                    request.show(Status::Ok as u32);
                }
                request.show(last);
            },
        );
        // A large table must be filled before random calls can reach its edges.
        (0..last.min(50 * calls)).for_each(|key| run.own_call(T::CALLS[1], key.into(), 1));
        run.go(calls);
    }
}

impl<T: Twin> Run<'_, T> {
    fn send(
        &mut self,
        call: Call,
        key: u64,
        number: u64,
        bytes: &[u8],
        answer: impl FnOnce(&mut T, &mut Request),
    ) {
        let mut request = Request {
            call,
            now: self.now,
            key,
            number,
            shown: 1,
        };
        answer(&mut self.twin, &mut request);
        let stats = self.twin.stats();
        request.show(stats.len);
        request.show(stats.pushed_out);
        self.traffic
            .script
            .extend([&request.encode(), bytes].concat());
        self.traffic.calls.push((self.index, call));
    }

    fn own_call(&mut self, call: Call, key: u64, number: u64) {
        self.send(call, key, number, &[], T::answer);
    }

    fn go(&mut self, calls: u32) {
        let (last, mut key, mut number, mut pace) = (self.shape.capacity() as u64, 0, 0_u64, 0);
        // Whole tables are costly, so a large one comes more seldom.
        let seldom = 30 + last as u32 / 256;
        for step in 0..calls {
            if step % 150 == 149 {
                pace = [0, 1, self.shape.horizon() / 8][self.rng.usize(..3)];
            }
            self.pass_time(pace);
            if self.rng.u8(..3) == 0 {
                key = self.rng.u64(..2 * last + 1);
            }
            number = match self.rng.u8(..16) {
                0 => self.rng.u64(..),
                1 => u64::MAX - self.rng.u64(..3),
                2 => number.wrapping_add(1 << self.rng.u8(..64)),
                3 | 4 => number.wrapping_add_signed(self.rng.i64(-34..35)),
                _ => number.wrapping_add_signed(self.rng.i64(-1..3)),
            };
            match self.rng.u32(..seldom) {
                0 => self.rare_call(),
                _ => {
                    let call = T::CALLS[self.rng.usize(..T::CALLS.len())];
                    self.own_call(call, key, number);
                }
            }
        }
        self.save();
    }

    fn pass_time(&mut self, pace: u32) {
        let horizon = self.shape.horizon();
        let step = match self.rng.u32(..300) {
            0 => horizon,
            1 => horizon + 1,
            2 => u32::MAX - horizon,
            3..6 => self.rng.u32(..=horizon).wrapping_neg(),
            _ => self.rng.u32(..=pace),
        };
        self.now = self.now.wrapping_add(step);
    }

    fn rare_call(&mut self) {
        let (has_clock, has_values) = (self.shape.horizon() > 0, T::CALLS.contains(&Call::Get));
        match self.rng.u8(..40) {
            0 => self.send(Call::Reset, 0, 0, &[], |twin, it| twin.__reset(it.now)),
            1 => self.send(Call::Clear, 0, 0, &[], |twin, _| twin.__reset(twin.seed())),
            2 if T::CALLS.contains(&Call::Check) => self.own_call(Call::Shut, 0, 0),
            3 | 4 if has_clock => self.own_call(Call::Advance, 0, 0),
            5 | 6 if has_clock => {
                self.now =
                    [0, self.rng.u32(..=self.shape.horizon()), u32::MAX][self.rng.usize(..3)];
                self.own_call(Call::Resume, 0, 0);
            }
            7..10 if has_values => self.own_call(Call::List, 0, 0),
            10..13 if has_values => self.own_call(Call::ListBackwards, 0, 0),
            13..22 => self.save(),
            _ => self.restore(),
        }
    }

    fn save(&mut self) {
        let snapshot = plain(&self.twin);
        if self.rng.bool() {
            return self.send(Call::SaveTo, 0, 0, &[], |_, request| {
                request.show_bytes(&snapshot);
                request.show(Status::Ok as u32);
            });
        }
        self.send(Call::Save, 0, 0, &[], |_, request| {
            request.show(Status::TooShort as u32);
            request.show(Status::Ok as u32);
            request.show_bytes(&snapshot);
        });
    }

    fn restore(&mut self) {
        let mut snapshot = [plain, compressed][usize::from(self.rng.u8(..4) == 0)](&self.twin);
        let (length, rng) = (snapshot.len(), &mut self.rng);
        match rng.u8(..10) {
            0 => snapshot.truncate(rng.usize(32..length)),
            1 => snapshot = flipped(&snapshot, rng.usize(8 * HEADER_BYTES..8 * length)),
            2..7 => {
                // Anywhere after the header, or in the registers.
                let start = [HEADER_BYTES, HEADER_BYTES, length - 40][rng.usize(..3)];
                let byte = [rng.u8(..), rng.u8(..12)][rng.usize(..2)];
                snapshot[rng.usize(start..length - 4)] = byte;
                snapshot = sealed(snapshot);
            }
            _ => {}
        }
        // A call in between, so that a restore that does nothing is noticed.
        self.own_call(T::CALLS[1], 1, 1);
        let before = self.twin.clone();
        let result = restore(&mut self.twin, &snapshot);
        // Rust finds a key that comes twice only after loading. C finds it before, unless it is compressed.
        if result.is_err() && !is_compressed(&snapshot) {
            self.twin = before;
        }
        let outcome = result.map_or(2, |_| usize::from(self.twin.stats().len == 0));
        self.traffic.restores[outcome] += 1;
        let call = [Call::Restore, Call::RestoreFrom][self.rng.usize(..2)];
        self.send(call, 0, snapshot.len() as u64, &snapshot, |_, request| {
            request.show(Status::of(&result) as u32);
        });
        self.save();
    }
}
