//! The form in which an exported web page holds its game.
//!
//! It holds the parsed levels instead of their files, which could reveal comments, unused rooms and the author's paths.
//! The format has no version, because a page is always read by the same build of boxhop that wrote it.

mod trim;

use serde::{Deserialize, Serialize};

use super::GameOutline;
use crate::engine::shared;
use crate::rules::{Detail, LevelSpec, Problem};
pub use trim::trimmed_specs;

/// A whole game, ready to be put in a page.
#[derive(Serialize, Deserialize)]
pub struct GamePack {
    /// If this has no worlds, the page plays one level by itself.
    pub outline: GameOutline,
    pub levels: Vec<PackedLevel>,
}

/// One level of a [`GamePack`].
#[derive(Serialize, Deserialize)]
pub struct PackedLevel {
    /// The name that progress and replays use for the level.
    pub key: String,
    /// The keys that version 0.2 may have used, the likeliest first.
    pub older_keys: Vec<String>,
    /// The index of the level's world.
    pub world: usize,
    /// The room's name, if the level is a single room of a larger file.
    pub room: Option<String>,
    pub spec: LevelSpec,
    /// The level's ghost as the text of a replay, which has no inputs if the level has no ghost.
    pub ghost_inputs: String,
}

/// Why a game can't be converted to or from bytes.
#[derive(Debug)]
pub enum PackError {
    CannotPack(postcard::Error),
    Damaged(postcard::Error),
}

impl Detail for PackError {}

impl GamePack {
    /// Serializes the game. An image that several levels share is written only once.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let bytes = shared::with_sharing(|| postcard::to_allocvec(self));
        bytes.map_err(|error| Problem::new(PackError::CannotPack(error)))
    }

    /// Deserializes a game from the result of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let pack = shared::with_sharing(|| postcard::from_bytes(bytes));
        pack.map_err(|error| Problem::new(PackError::Damaged(error)))
    }
}
