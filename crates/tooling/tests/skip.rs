//! Every suite skips in the same way.

use std::env;
use std::process::Command;

use tooling::skip;

/// Tells a second run of this program to play a test that skips.
const CAUSE: &str = "SIEVELET_TEST_SKIP_CAUSE";

#[test]
fn a_skip_is_heard_or_else_fails_the_test() {
    match env::var(CAUSE).as_deref() {
        Ok("tool") => return skip::without("tshark"),
        Ok(_) => return skip::because("there are no traces"),
        Err(_) => {}
    }
    for (cause, is_required, notice) in [
        ("tool", false, Some("SKIPPED: tshark is missing")),
        ("tool", true, None),
        ("other", true, Some("SKIPPED: there are no traces")),
    ] {
        let mut test = Command::new(env::current_exe().unwrap());
        test.arg("a_skip_is_heard").env(CAUSE, cause);
        test.env_remove(skip::REQUIRE_TOOLS);
        test.envs(is_required.then_some((skip::REQUIRE_TOOLS, "1")));
        let output = test.output().unwrap();
        assert_eq!(output.status.success(), notice.is_some(), "{output:?}");
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            notice.is_none_or(|notice| said.starts_with(notice)),
            "{said}"
        );
    }
}
