//! The `boxhop` program.

fn main() -> std::process::ExitCode {
    boxhop::run(boxhop::kinds::built_in())
}
