//! The radio scenario's judge, on logs that are made up. These need no emulator.

use demo::radio::Event::{Delivered, Dropped, Made, Saved};
use demo::radio::{Event, Id, Life, judge};

const FIRST: Id = (1, 7);
const SECOND: Id = (2, 7);

/// A life whose radio agrees with its log.
fn life(events: &[Event]) -> Life {
    let (mut received, mut sent) = (Vec::new(), Vec::new());
    for &event in events {
        if let Delivered(id) | Dropped(id) = event {
            received.push(Some(id));
        }
        if let Made(id) | Delivered(id) = event {
            sent.push(id);
        }
    }
    Life {
        events: events.to_vec(),
        received,
        sent,
    }
}

/// What the judge has against the first of two nodes. The second does all that it should.
fn complaint(lives: &[Life]) -> String {
    let nodes = [
        lives.to_vec(),
        vec![life(&[Made(SECOND), Delivered(FIRST)])],
    ];
    judge(&nodes).map_or_else(|error| error.root_cause().to_string(), |()| String::new())
}

#[test]
fn a_reset_excuses_only_what_came_after_the_last_save() {
    let saved = life(&[Made(FIRST), Delivered(SECOND), Saved]);
    let unsaved = life(&[Made(FIRST), Saved, Delivered(SECOND)]);
    let (forgets, remembers) = (life(&[Delivered(SECOND)]), life(&[Dropped(SECOND)]));
    assert_eq!(complaint(&[unsaved, forgets.clone()]), "");
    assert_eq!(complaint(&[saved.clone(), remembers]), "");
    assert_eq!(complaint(&[saved, forgets]), "it delivered (2, 7) twice");
}

#[test]
fn each_broken_promise_is_named() {
    let good = || life(&[Made(FIRST), Delivered(SECOND)]);
    let faults = [
        (
            vec![life(&[Made(FIRST), Dropped(SECOND)])],
            "it dropped (2, 7), which was new",
        ),
        (vec![good(), life(&[Made(FIRST)])], "it made (1, 7) twice"),
        (
            vec![life(&[Made(FIRST)])],
            "only 0 of 1 packets reached the far end",
        ),
        (
            vec![Life {
                sent: vec![SECOND, SECOND],
                ..good()
            }],
            "it passed (2, 7) on twice",
        ),
        (
            vec![Life {
                received: vec![],
                ..good()
            }],
            "which its radio did not receive",
        ),
        (
            vec![Life {
                received: vec![Some(SECOND); 3],
                ..good()
            }],
            "it lost 2 frames",
        ),
    ];
    for (lives, expected) in faults {
        let said = complaint(&lives);
        assert!(said.contains(expected), "{said:?} lacks {expected:?}");
    }
}
