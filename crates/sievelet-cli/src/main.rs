//! The `sievelet` command.

fn main() -> std::process::ExitCode {
    sievelet_cli::commands::main()
}
