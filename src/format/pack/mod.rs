//! A game as an exported page holds it: its levels as they were read, and not their files, which may hold comments,
//! rooms that aren't used and paths of the author's machine. Only the same source reads it, so it has no version.

mod trim;

use serde::{Deserialize, Serialize};

use super::GameOutline;
use crate::engine::shared;
use crate::rules::{LevelSpec, Problem};
pub use trim::trimmed_specs;

#[derive(Serialize, Deserialize)]
pub struct GamePack {
    /// With no worlds, it is one level by itself.
    pub outline: GameOutline,
    pub levels: Vec<PackedLevel>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedLevel {
    pub key: String,
    pub older_keys: Vec<String>,
    pub world: usize,
    /// If it is one room alone.
    pub room: Option<String>,
    pub spec: LevelSpec,
    /// The input lines of the search's run, if there is one.
    pub ghost_inputs: String,
}

impl GamePack {
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        shared::with_sharing(|| postcard::to_allocvec(self))
            .map_err(|cause| Problem::new(format!("can't pack it: {cause}")))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        shared::with_sharing(|| postcard::from_bytes(bytes))
            .map_err(|cause| Problem::new(format!("it is damaged: {cause}")))
    }
}
