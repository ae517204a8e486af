//! Changes the files that users keep, and leaves everything else in them as it was typed.
//!
//! The editor has no model of a level of its own. It changes a file's text with these types, and builds the level from
//! that text with the ordinary reader. So it can make nothing that a file can't say.

mod game_text;
mod level_text;
mod stamp;
mod text_file;
mod toml_text;

pub use game_text::{GameText, LevelSlot};
pub use level_text::{LevelText, Margins};
pub use stamp::{GlyphTable, Stamp};
pub use text_file::TextFile;
pub use toml_text::TomlText;

use crate::rules::Detail;

/// Why a change can't be made to a file.
#[derive(Debug)]
pub enum EditError {
    /// The file isn't valid TOML. This holds the parser's reason.
    InvalidToml(String),
    /// The setting is written in a form of TOML that the editor can read but not change.
    UnusualForm { key: String },
    /// Every character that the editor may use already stands for something.
    NoFreeGlyph,
    /// A world must keep at least one level.
    LastLevelOfGame,
}

impl Detail for EditError {}
