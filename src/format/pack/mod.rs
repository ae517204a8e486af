//! A game as an exported page holds it: its levels as they were read, and not their files, which may hold comments,
//! rooms that aren't used and paths of the author's machine. Only the same source reads it, so it has no version.

mod trim;

use serde::{Deserialize, Serialize};

use super::Outline;
use crate::engine::shared;
use crate::rules::{LevelSpec, Problem};
pub use trim::trimmed_specs;

#[derive(Serialize, Deserialize)]
pub struct Pack {
    /// With no worlds, it is one level by itself.
    pub outline: Outline,
    pub levels: Vec<Packed>,
}

#[derive(Serialize, Deserialize)]
pub struct Packed {
    pub key: String,
    pub older_keys: Vec<String>,
    pub world: usize,
    /// If it is one room alone.
    pub room: Option<String>,
    pub spec: LevelSpec,
    /// The input lines of the search's run, if there is one.
    pub proof: String,
}

impl Pack {
    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        shared::scope(|| postcard::to_allocvec(self)).map_err(|cause| Problem::new(format!("can't pack it: {cause}")))
    }

    pub fn of(bytes: &[u8]) -> Result<Self, Problem> {
        shared::scope(|| postcard::from_bytes(bytes)).map_err(|cause| Problem::new(format!("it is damaged: {cause}")))
    }
}
