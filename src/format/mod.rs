//! Reads and writes what users keep in files: levels, editors' maps, legends, games, replays, saves and images.
//!
//! Start with [`LevelName`], which loads any level, or [`GameManifest`], which lists the levels of a game. Nothing here
//! panics on bad input, and every file is read through [`Files`].

mod animations;
mod companion;
// Without the editor, only the writer of text levels uses this.
#[cfg_attr(not(has_editor), allow(dead_code, unused_imports))]
pub(crate) mod editing;
pub mod edits;
mod files;
mod game;
pub(crate) mod image;
pub(crate) mod legend;
mod level;
pub(crate) mod map;
mod moves;
pub(crate) mod pack;
mod replay;
pub(crate) mod report;
pub mod saves;
mod settings;
pub(crate) mod sprites;
mod text;
pub(crate) mod toml_tree;

pub(crate) use companion::{CompanionFile, describe_companion_file};
pub(crate) use files::is_same_file;
pub use files::{Bundle, Files, built_in_levels};
pub use game::{GAME_FILE, GameManifest, GameOutline, GameWorld, ListedLevel, Tune};
pub(crate) use game::{GhostFolder, Tone, id_from_name};
pub(crate) use image::GifEncoder;
pub use image::encode_png;
pub(crate) use level::is_map_file;
pub use level::{FoundLevels, GameLink, LevelName, PendingLevel, RoomExtent};
pub use map::export::write_tiled_map;
pub(crate) use map::level::notes::notes_worth_showing;
pub(crate) use map::named_files;
pub use map::{KeyChoice, MapDefect, PieceId, PieceRole, PieceShape, RoleAssignment, RoleChange, RoleMap};
pub use moves::{MoveRange, MoveSheet};
pub use replay::{Playback, Replay};
pub use text::{parse_level, write_level};

/// The errors and notes of this layer, gathered so that `messages` can word them.
pub(crate) mod errors {
    pub use super::files::{FileError, WrongFormat};
    pub use super::game::{DamagedGhost, GameError, TuneError};
    pub use super::level::LoadError;
    pub use super::map::export::TiledExportError;
    pub use super::pack::PackError;
    pub use super::replay::{PlaybackNote, ReplayDamage, ReplayError};
    pub use super::settings::{SettingsError, SettingsSection};
    pub use super::text::{GlyphComment, TextLevelError, WriteError};
    pub use super::toml_tree::{Expected, TomlError, TomlHint};
}
