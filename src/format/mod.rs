//! Reads and writes what users keep in files: levels, editors' maps, legends, replays and images.

mod companion;
mod file;
mod gif;
mod legend;
mod load;
mod map;
mod png;
mod replay;
#[doc(hidden)]
pub mod saves;
mod settings;
mod sprites;
mod text;
mod toml_tree;

pub use companion::companion;
pub(crate) use companion::is_editors;
pub use file::Files;
pub use gif::Animation;
pub use load::{LevelName, built_in_levels};
pub use png::encode_png;
pub use replay::{Playback, Replay};
pub use text::parse_level;
