//! Reads and writes what users keep in files: levels, editors' maps, legends, replays and images.

mod animations;
mod companion;
#[doc(hidden)]
pub mod edits;
mod files;
mod game;
pub(crate) mod image;
pub(crate) mod legend;
mod level_name;
mod load;
pub(crate) mod map;
mod marks;
pub(crate) mod pack;
mod palettes;
mod replay;
mod rooms;
#[doc(hidden)]
pub mod saves;
mod settings;
mod slope;
pub(crate) mod sprites;
mod text;
mod text_hints;
mod toml_hints;
pub(crate) mod toml_tree;
mod tune;

pub(crate) use companion::{CompanionFile, describe_companion_file};
pub(crate) use files::is_same_file;
pub use files::{Bundle, Files, built_in_levels};
pub use game::{GAME_FILE, GameManifest, GameOutline, GameWorld, ListedLevel};
pub(crate) use game::{GhostFolder, id_from_name};
pub(crate) use image::GifEncoder;
pub use image::encode_png;
pub(crate) use level_name::is_map_file;
pub use level_name::{GameLink, LevelName, RoomExtent};
pub(crate) use map::named_files;
#[doc(hidden)]
pub use map::{KeyChoice, MapDefect, PieceId, PieceRole, PieceShape, RoleAssignment, RoleChange, RoleMap};
pub use replay::{Playback, Replay};
pub use rooms::{FoundLevels, PendingLevel};
pub use text::parse_level;
pub(crate) use tune::Tone;
pub use tune::Tune;
