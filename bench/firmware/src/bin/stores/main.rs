//! Boots and saves with one keeper, on flash that has been cycled. `cargo xtask stores` runs it.
//!
//! Every figure is printed as `snapshot bytes, name, value`.

#![no_std]
#![no_main]

#[path = "../counts/counter.rs"]
mod counter;
mod flash;
mod keepers;
mod stack;

use core::cell::RefCell;
use core::hint::black_box;
use core::mem::take;

use bench_firmware::ours::{HORIZON, TimedWindow};
use bench_firmware::{KEYS, Subject, entry};
use flash::{Chip, Driver};
use keepers::{Keeper, PAGE, PAGES, Visitor};
use semihosting::{println, process};
use sievelet_snapshot::FixedSize;

/// How often the region is filled before anything is measured.
const WARM_UP_LAPS: usize = 2;

/// Several of its snapshots share a page.
type SmallWindow = sievelet::TimedDedup![last: 100, rate: 0.001, within: HORIZON];

/// Drivers copy quicker to and from whole words.
#[repr(align(4))]
struct Buffer([u8; PAGE]);

/// The cost of the calls of one kind.
#[derive(Default)]
struct Tally {
    calls: usize,
    instructions: usize,
    read: usize,
    written: usize,
    erased: usize,
    stack: usize,
}

impl Tally {
    fn call(&mut self, chip: &RefCell<Chip>, mut call: &mut dyn FnMut() -> bool) {
        take(&mut chip.borrow_mut().traffic);
        let counted = &mut || counter::count(enter, &mut call, &(), 0);
        let (stack, (instructions, worked)) = stack::painted(counted);
        assert!(worked, "a call failed");
        let traffic = &chip.borrow().traffic;
        self.calls += 1;
        self.instructions += instructions as usize;
        self.read += traffic.read;
        self.written += traffic.written;
        self.erased += traffic.erased;
        self.stack = self.stack.max(stack - stack_of_counting());
    }

    fn report(&self, snapshot_bytes: usize, call: &str) {
        for (name, total) in [
            ("instructions", self.instructions),
            ("read", self.read),
            ("written", self.written),
            ("erased", self.erased),
        ] {
            let mean = (total + self.calls / 2) / self.calls;
            println!("{snapshot_bytes}\t{call} {name}\t{mean}");
        }
        println!("{snapshot_bytes}\t{call} stack\t{}", self.stack);
    }
}

extern "C" fn enter(call: &mut &mut dyn FnMut() -> bool, _: &(), _: u32) -> bool {
    black_box(call)()
}

/// What the measurement itself puts on the stack.
fn stack_of_counting() -> usize {
    let mut nothing: &mut dyn FnMut() -> bool = &mut || true;
    stack::painted(&mut || counter::count(enter, &mut nothing, &(), 0)).0
}

struct Workload<'a, F> {
    chip: &'a RefCell<Chip>,
    filter: F,
    now: u32,
}

impl<F: Subject<u32> + FixedSize + PartialEq> Workload<'_, F> {
    /// So that no two snapshots are the same.
    fn take_new_keys(&mut self) {
        for _ in 0..KEYS / 10 {
            self.now += 1;
            self.filter.insert(&self.now, self.now);
        }
    }
}

impl<'a, F: Subject<u32> + FixedSize + PartialEq> Visitor for Workload<'a, F> {
    type Flash = Driver<'a>;

    fn visit<K: Keeper<Driver<'a>>>(mut self) {
        let (chip, bytes) = (self.chip, F::SNAPSHOT_BYTES);
        let buffer = &mut Buffer([0; _]).0[..K::buffer_bytes(bytes)];
        let saves_in_lap = PAGES * (PAGE / bytes);
        let [mut boots, mut first_saves, mut saves] = <[Tally; 3]>::default();
        let mut keeper = K::open(Driver(chip)).unwrap();
        for _ in 0..WARM_UP_LAPS * saves_in_lap {
            self.take_new_keys();
            assert!(keeper.save(&self.filter, buffer));
        }
        // One save more than a lap in each life, so that the boots meet the region in many states.
        for _ in 0..PAGES {
            let (mut loaded, mut opened) = (F::create(), None);
            boots.call(chip, &mut || {
                opened = K::open(Driver(chip));
                (opened.as_mut()).is_some_and(|keeper| keeper.load(&mut loaded, buffer))
            });
            assert!(loaded == self.filter, "the boot gave another filter");
            keeper = opened.unwrap();
            for earlier_saves in 0..=saves_in_lap {
                self.take_new_keys();
                let tally = match earlier_saves {
                    0 => &mut first_saves,
                    _ => &mut saves,
                };
                tally.call(chip, &mut || keeper.save(&self.filter, buffer));
            }
        }
        println!("{bytes}\tRAM\t{}", size_of::<K>() + buffer.len());
        boots.report(bytes, "boot");
        first_saves.report(bytes, "first save");
        saves.report(bytes, "save");
    }
}

#[inline(never)]
fn measure<F: Subject<u32> + FixedSize + PartialEq>() {
    keepers::visit_chosen(Workload {
        chip: &RefCell::new(Chip::blank()),
        filter: F::create(),
        now: 0,
    });
}

#[entry]
fn main() -> ! {
    counter::start();
    measure::<TimedWindow>();
    measure::<SmallWindow>();
    process::exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    println!("{info}");
    process::exit(1)
}
