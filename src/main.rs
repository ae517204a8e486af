//! The `boxhop` program.

fn main() {}
