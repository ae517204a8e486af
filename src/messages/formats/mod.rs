//! Mistakes in text levels, games, replays, tunes and saved files.

mod files;
mod games;
mod levels;
mod toml;
