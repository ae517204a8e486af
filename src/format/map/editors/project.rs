//! A file that holds rooms: an LDtk project, or a Tiled world.

use super::{ldtk::LdtkProject, world::TiledWorld};
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::format::map::model::{Map, Position};
use crate::rules::{Problem, unknown};

pub enum Project {
    Ldtk(LdtkProject),
    World(TiledWorld),
}

impl Project {
    pub fn names(&self) -> &[String] {
        match self {
            Self::Ldtk(project) => &project.names,
            Self::World(world) => &world.names,
        }
    }

    pub fn positions(&self) -> &[Position] {
        match self {
            Self::Ldtk(project) => &project.positions,
            Self::World(world) => &world.positions,
        }
    }

    /// The index of the room that `--room` names.
    pub fn find(&self, wanted: &str) -> Result<usize, Problem> {
        let (names, lowered) = (self.names(), wanted.to_lowercase());
        let in_any_case = |&index: &usize| {
            let in_its_world = if let Self::Ldtk(project) = self { Some(project.full_name(index)) } else { None };
            in_its_world.iter().chain([&names[index]]).any(|name| name.to_lowercase() == lowered)
        };
        let found = names.iter().position(|name| name == wanted).or_else(|| (0..names.len()).find(in_any_case));
        found.ok_or_else(|| unknown("room", wanted, names.iter().map(String::as_str)))
    }

    pub fn room(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<Map, Problem> {
        match self {
            Self::Ldtk(project) => project.room(index, files, quota),
            Self::World(world) => world.room(index, files, quota),
        }
    }
}
