//! A file that holds rooms: an LDtk project, or a Tiled world.

use std::path::Path;

use super::{ldtk::LdtkProject, world::TiledWorld};
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, RoomPosition};
use crate::rules::{Problem, unknown_name};

pub enum Project {
    Ldtk(LdtkProject),
    World(TiledWorld),
}

impl Project {
    pub fn room_names(&self) -> &[String] {
        match self {
            Self::Ldtk(project) => &project.names,
            Self::World(world) => &world.names,
        }
    }

    pub fn positions(&self) -> &[RoomPosition] {
        match self {
            Self::Ldtk(project) => &project.positions,
            Self::World(world) => &world.positions,
        }
    }

    /// The file of a room, if it has one of its own that isn't there.
    pub fn missing_file(&self, index: usize, files: &Files) -> Option<&Path> {
        let path = match self {
            Self::Ldtk(project) => project.level_files[index].as_deref()?,
            Self::World(world) => world.path(index),
        };
        (!files.contains(path)).then_some(path)
    }

    /// The first room whose file is there, or else the very first.
    pub fn first_room(&self, files: &Files) -> usize {
        (0..self.room_names().len()).find(|&index| self.missing_file(index, files).is_none()).unwrap_or(0)
    }

    /// The index of the room that `--room` names.
    pub fn find_room(&self, wanted: &str) -> Result<usize, Problem> {
        let (names, lowered) = (self.room_names(), wanted.to_lowercase());
        let in_any_case = |&index: &usize| {
            let in_its_world = if let Self::Ldtk(project) = self { Some(project.full_name(index)) } else { None };
            in_its_world.iter().chain([&names[index]]).any(|name| name.to_lowercase() == lowered)
        };
        let found = names.iter().position(|name| name == wanted).or_else(|| (0..names.len()).find(in_any_case));
        found.ok_or_else(|| unknown_name("room", wanted, names.iter().map(String::as_str)))
    }

    pub fn read_room(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<EditorMap, Problem> {
        match self {
            Self::Ldtk(project) => project.room(index, files, quota),
            Self::World(world) => world.room(index, files, quota),
        }
    }
}
