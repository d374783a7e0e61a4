//! The examples of docs/c.md, compiled as one program and compared with Rust.
#![cfg(unix)]

use sievelet::{Dedup, TimedDedup};
use sievelet_snapshot::Save;

use crate::c_compilers::{assert_cpp_prints, assert_prints, printed_bytes};
use crate::support::{Folder, code_blocks, snapshot};

const CMSIS: &str = "
static uint32_t primask, times_masked;
static uint32_t __get_PRIMASK(void) { return primask; }
static void __set_PRIMASK(uint32_t mask) { primask = mask; }
static void __disable_irq(void) { primask = 1; times_masked++; }
SIEVELET_DEDUP_EXACT_U64(exact, 32);
";

const MAIN: &str = r#"
static uint8_t saved[heard_snapshot_bytes], saved_exact[exact_snapshot_bytes];
static exact_t exact;
const uint8_t mac[6] = {1, 2, 3, 4, 5, 6};

start(42);
assert(should_forward(mac, sizeof mac, 0) && !should_forward(mac, sizeof mac, 1));
assert(should_forward((const uint8_t *)"alarm", 5, 2));
assert(packet_is_new(0x1A2B, 0x03040506, 3));
assert(wide_packet_is_new(0x8A2B3C4D, 0x83040506, 4));
assert(beacon_is_new(mac, 9, 5));
assert(heard_is_new_u32(&seen, 0x1A2B | (uint32_t)0x3C4D << 16, 6));
assert(shared_is_new(77, 7) && !shared_is_new(77, 8) && times_masked == 2 && primask == 0);
assert(before_sleep(saved, 1000) == SIEVELET_OK);
print_bytes(saved, sizeof saved);

start(1);
after_boot(saved, sizeof saved, 2000, 43);
assert(!packet_is_new(0x1A2B, 0x03040506, 900000));
saved[40] ^= 1;
after_boot(saved, sizeof saved, 2000, 43);
assert(packet_is_new(0x1A2B, 0x03040506, 0));

assert(exact_is_new_u64(&exact, 0x1A2B | (uint64_t)0x03040506 << 16));
assert(exact_save(&exact, saved_exact, sizeof saved_exact) == SIEVELET_OK);
print_bytes(saved_exact, sizeof saved_exact);

const packet_key heard_twice = {7, 1};
assert(is_better(heard_twice, 2) && !is_better(heard_twice, 1) && is_better(heard_twice, 3));
assert(count_packets() == 1 && start_routes(100) && !start_routes(1001));
const eui64 near_one = {{0, 0, 0, 0, 0, 0, 0, 7}}, far_one = {{0, 0, 0, 0, 0, 0, 0, 8}};
start_neighbours(1);
assert(on_frame(near_one, -40, 0) && on_frame(far_one, -70, 0) && !on_frame(far_one, -60, 50000));
assert(frames_from(near_one, 60000) == 1 && frames_from(near_one, 60001) == 0);
FILE *listing = tmpfile();
char listed[64] = {0};
print_neighbours(listing, 60001);
rewind(listing);
assert(fread(listed, 1, 63, listing) > 0 && strcmp(listed, "08: -60 dBm, 10001 ms ago\n") == 0);
assert(zigbee_is_new(1, 0, 5, 9) && zigbee_is_new(2, 0, 5, 9) && !zigbee_is_new(1, 0, 5, 9));
assert(is_fresh(7, 100) && !is_fresh(7, 100) && frame_is_new(7, 1, 0) && !frame_is_new(7, 1, 5));
FILE *file = tmpfile();
assert(save_to_file(file) == SIEVELET_OK);
start(1);
assert(restore_from_file(file) == SIEVELET_OK && !packet_is_new(0x1A2B, 0x03040506, 0));

assert(!may_enter(1000) && open_badges());
assert(may_enter(1000) && may_enter(1999) && !may_enter(2000));
"#;

#[test]
fn the_examples_run_and_their_keys_are_those_of_rust() {
    let Some(examples) = code_blocks("c.md", "c") else {
        return;
    };
    let folder = Folder::new();
    for script in code_blocks("c.md", "sh").unwrap() {
        crate::manual::run(&folder, &script).success();
    }

    let (mac, packet) = ([1_u8, 2, 3, 4, 5, 6], (0x1A2B_u16, 0x0304_0506_u32));
    let mut heard = <TimedDedup![last: 1_000, rate: 1e-5, within: 600_000]>::new();
    heard.reset(42);
    _ = heard.observe(&mac, 0);
    _ = heard.observe("alarm", 2);
    _ = heard.observe(&packet, 3);
    _ = heard.observe(&(0x8A2B_3C4D_u32, 0x8304_0506_u32), 4);
    _ = heard.observe(&(mac, 9_u8), 5);
    _ = heard.observe(&(0x1A2B_u16, 0x3C4D_u16), 6);
    _ = heard.observe(&77_u32, 7);
    heard.advance(1_000);
    let mut exact = <Dedup![last: 32, exact: u64]>::new();
    _ = exact.observe(&packet);

    let expected = [snapshot(Save::new(&heard)), snapshot(Save::new(&exact))];
    let expected = expected.map(|bytes| printed_bytes(&bytes));
    let definitions = "#include <string.h>\n".to_owned() + CMSIS + &examples.concat();
    assert_prints(&folder, &definitions, MAIN, &expected);
}

#[test]
fn the_examples_with_templates_run() {
    let Some(examples) = code_blocks("c.md", "cpp") else {
        return;
    };
    let for_other_firmware = code_blocks("choosing.md", "cpp").unwrap();
    let main = "static Router<64> router;
        assert(router.hear(7, 1, 0) == 1 && router.hear(7, 1, 5) == 2 && router.has_heard(7, 1, 9000));
        assert(!router.has_heard(7, 1, 9001) && beacons.is_new(7, 0) && !beacons.is_new(7, 1));
        assert(is_first_copy({7, 1, 3}, 0) && !is_first_copy({7, 1, 2}, 5) && is_first_copy({7, 2, 3}, 9));
        assert(is_first_by_counter({7, 1, 3}, 0) && !is_first_by_counter({7, 1, 2}, 5));";
    let definitions = examples.concat() + &for_other_firmware.concat();
    assert_cpp_prints(&Folder::new(), &definitions, main, &[]);
}
