pub mod compiler;
pub mod driver;
pub mod key;
pub mod pair;
pub mod record_script;
pub mod record_traffic;
pub mod script;
pub mod sets;
pub mod snapshots;
pub mod window;

#[path = "../../../../../crates/sievelet-snapshot/tests/golden/recipe.rs"]
pub mod recipe;
#[path = "../../../../../crates/sievelet-snapshot/tests/suite/support/tools.rs"]
pub mod tools;
