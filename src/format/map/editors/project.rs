//! One interface for the two sorts of file that hold rooms: an LDtk project and a Tiled world.

use std::path::Path;

use super::ldtk::LdtkProject;
use super::world::TiledWorld;
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, RoomPosition};
use crate::rules::{Problem, unknown_name};

/// A list of rooms with their positions. A room's contents are read only when they are asked for.
pub enum Project {
    Ldtk(LdtkProject),
    World(TiledWorld),
}

impl Project {
    /// Returns the name of each room. A room's index in this list identifies it in the other methods.
    pub fn room_names(&self) -> &[String] {
        match self {
            Self::Ldtk(project) => &project.names,
            Self::World(world) => &world.names,
        }
    }

    /// Returns where each room lies in the project, in the same order as the rooms' names.
    pub fn positions(&self) -> &[RoomPosition] {
        match self {
            Self::Ldtk(project) => &project.positions,
            Self::World(world) => &world.positions,
        }
    }

    /// Returns the path of the file for the room at `index`, if the room has a file of its own and that file is
    /// missing.
    pub fn missing_file(&self, index: usize, files: &Files) -> Option<&Path> {
        let path = match self {
            Self::Ldtk(project) => project.level_file(index)?,
            Self::World(world) => world.map_path(index),
        };
        (!files.contains(path)).then_some(path)
    }

    /// Returns the index of the first room whose file isn't missing, or 0 if they all are.
    pub fn first_room(&self, files: &Files) -> usize {
        (0..self.room_names().len()).find(|&index| self.missing_file(index, files).is_none()).unwrap_or(0)
    }

    /// Returns the index of the room called `wanted`, or an error that lists the rooms.
    ///
    /// An exact match is preferred. Otherwise letter case is ignored, and an LDtk room may also be named as
    /// `World/Room`.
    pub fn find_room(&self, wanted: &str) -> Result<usize, Problem> {
        let names = self.room_names();
        if let Some(index) = names.iter().position(|name| name == wanted) {
            return Ok(index);
        }
        let is_wanted = |name: &str| name.to_lowercase() == wanted.to_lowercase();
        for (index, name) in names.iter().enumerate() {
            if is_wanted(name) || matches!(self, Self::Ldtk(project) if is_wanted(&project.name_with_world(index))) {
                return Ok(index);
            }
        }
        Err(unknown_name("room", wanted, names.iter().map(String::as_str)))
    }

    /// Reads the contents of the room at `index`, and takes the memory that they use from the `memory` quota.
    pub fn read_room(&self, index: usize, files: &mut Files, memory_budget: &mut Quota) -> Result<EditorMap, Problem> {
        match self {
            Self::Ldtk(project) => project.read_room(index, files, memory_budget),
            Self::World(world) => world.read_room(index, files, memory_budget),
        }
    }
}
