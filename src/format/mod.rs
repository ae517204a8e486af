//! Reads and writes what users keep in files: levels, legends, replays and images.

mod file;
mod legend;
mod load;
mod png;
mod replay;
mod settings;
mod sprites;
mod text;
mod toml_tree;

pub use file::Files;
pub use load::{LevelName, built_in_levels};
pub use png::encode_png;
pub use replay::{Playback, Replay};
pub use text::parse_level;
