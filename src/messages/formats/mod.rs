//! Mistakes in text levels, games, replays, tunes and saved files.

mod files;
mod games;
mod levels;
mod replays;
mod saves;
#[cfg(not(target_family = "wasm"))]
mod store;
mod toml;
mod writing;
