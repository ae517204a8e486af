//! A file that holds rooms: an LDtk project, or a Tiled world.

use glam::DVec2;

use super::ldtk;
use super::model::{Map, Quota};
use super::world::World;
use crate::format::Files;
use crate::rules::{Problem, unknown};

pub enum Project {
    Ldtk(ldtk::Project),
    World(World),
}

/// Where a room lies, in the editor's pixels.
pub struct Placing {
    /// Its world and its depth. Rooms join only in one plane.
    pub plane: String,
    pub corner: DVec2,
    /// If that is known before it is read.
    pub size: Option<DVec2>,
}

impl Project {
    pub fn names(&self) -> &[String] {
        match self {
            Self::Ldtk(project) => &project.names,
            Self::World(world) => &world.names,
        }
    }

    pub fn placings(&self) -> &[Placing] {
        match self {
            Self::Ldtk(project) => &project.placings,
            Self::World(world) => &world.placings,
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
