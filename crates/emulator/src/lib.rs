//! Runs firmware under QEMU or Renode, always with a time limit, and leaves no process behind.

mod batch;
mod board;
pub mod machine;
mod process;
pub mod renode;
mod running;

pub use batch::run_to_exit;
pub use board::Board;
pub use machine::Machine;
pub use running::Emulator;
