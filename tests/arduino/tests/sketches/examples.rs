//! The examples, as a user gets them.

use crate::builder::Sketchbook;
use crate::uno;

#[test]
#[ignore = "needs Arduino's tools"]
fn the_relay_repeats_a_packet_once_until_its_horizon_has_passed() {
    let book = Sketchbook::with_zip();
    let relay = book.build(&book.libraries().join("Sievelet/examples/Relay"));
    let input = [
        (100, "door open"),
        (200, "door open"),
        (300, "door shut"),
        (10_000, "door open"),
        (10_200, "bell"),
        (13_000, "door open"),
        (13_100, "bell"),
    ];
    let repeated = ["door open", "door shut", "bell", "door open"];
    assert_eq!(uno::run(&relay, &input, 13_500), repeated);
}

#[test]
#[ignore = "needs Arduino's tools"]
fn presence_tells_of_arrivals_and_of_departures_after_a_silence() {
    let book = Sketchbook::with_zip();
    let presence = book.build(&book.libraries().join("Sievelet/examples/Presence"));
    let input = [
        (100, "7"),
        (200, "4000000000"),
        (300, "noise"),
        (3_000, "7"),
        (5_000, "8"),
        (5_500, "4000000000"),
    ];
    let told = [
        "7 arrived",
        "4000000000 arrived",
        "8 arrived",
        "4000000000 left, times heard: 1",
        "4000000000 arrived",
        "7 left, times heard: 2",
    ];
    assert_eq!(uno::run(&presence, &input, 8_500), told);
}

#[test]
#[ignore = "needs Arduino's tools"]
fn the_folder_c_is_a_library_as_it_stands() {
    let book = Sketchbook::with_copy_of_c();
    let relay = book.build(&book.libraries().join("c/examples/Relay"));
    assert_eq!(uno::run(&relay, &[(100, "a"), (200, "a")], 500), ["a"]);
}
