//! The tests that run the `boxhop` program, in a folder of their own or in a pseudo-terminal.

#[path = "../common/mod.rs"]
mod common;

mod check_command;
mod commands;
mod editor;
mod flock_toy;
mod games;
mod manual;
mod maps;
mod odd_files;
mod playtest_command;
mod saves;
mod scripts;
mod stored;
mod terminal;
mod tiled_export;
