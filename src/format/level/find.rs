//! Finds all the levels that one name stands for: the levels of a game, or those in a file of rooms.
//!
//! Each level is read only when it is needed, so that few are in memory at once.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{LevelReader, LoadError};
use super::{LevelName, RoomExtent, may_have_rooms};
use crate::format::map::{MapReader, Project, Quota};
use crate::format::settings::LevelSettings;
use crate::format::{Files, GameManifest, GhostFolder};
use crate::rules::{Buttons, Kinds, Level, Problem, SourceText};
use crate::timeline::Tape;

/// The result of [`LevelName::find_levels`].
#[derive(Debug)]
#[non_exhaustive]
pub struct FoundLevels {
    /// The levels, of which there is always at least one. An error in finding them is reported when one is loaded.
    pub levels: Vec<PendingLevel>,
    /// The rooms that are in none of the levels, because they have no start and aren't joined to a room that has.
    pub skipped_rooms: Vec<String>,
}

/// A level that has been found but not yet loaded.
pub struct PendingLevel {
    /// The level's name, which includes its room if it is one of several levels in a file.
    pub name: LevelName,
    /// The runs in the `ghosts` folder of its game that may be of this level.
    pub ghosts: Vec<Tape<Buttons>>,
    source: PendingSource,
}

/// What is already known about a [`PendingLevel`].
enum PendingSource {
    /// Nothing has been read yet.
    File,
    /// The level begins in the room at `index` of a project that has already been parsed.
    Room { project: Arc<ParsedProject>, index: usize },
    /// Loading the level will give this error.
    Failed(Problem),
}

/// An LDtk project or a Tiled world that has been parsed once, for all its levels to share.
struct ParsedProject {
    project: Project,
    source: Arc<SourceText>,
    settings: LevelSettings,
    /// The program's kinds, and those that the settings define.
    kinds: Kinds,
    /// The files that were read in parsing it.
    paths: Vec<PathBuf>,
}

/// Whether a room of a project is joined to other rooms.
#[derive(Clone, Copy, PartialEq)]
enum RoomStatus {
    Unknown,
    Joined,
    Separate,
}

impl LevelName {
    /// Lists the levels that this name stands for.
    ///
    /// - For a game's folder or its `game.toml`, they are the levels that the game lists.
    /// - For an LDtk project or a Tiled world, there is a level for each room that has a start or can't be read, and
    ///   rooms that are joined count as one level. If no room has a start, the first room is used.
    /// - For any other file, and for a name that has a `room`, there is just that level.
    pub fn find_levels(&self, kinds: &Kinds, mut files: Files) -> FoundLevels {
        if let Some(game) = GameManifest::find(&self.path, &files) {
            return FoundLevels { levels: self.levels_of_game(&game, kinds, &mut files), skipped_rooms: Vec::new() };
        }
        let source = match self.parse_project(kinds, &mut files) {
            Ok(Some(project)) => return self.levels_of_project(&Arc::new(project), &files),
            Ok(None) => PendingSource::File,
            Err(problem) => PendingSource::Failed(problem),
        };
        FoundLevels {
            levels: vec![PendingLevel { name: self.clone(), ghosts: Vec::new(), source }],
            skipped_rooms: Vec::new(),
        }
    }

    /// Lists the levels of the `game.toml` at `path`. An error in the game as a whole is listed as a level that fails.
    fn levels_of_game(&self, path: &Path, kinds: &Kinds, files: &mut Files) -> Vec<PendingLevel> {
        let failure =
            |problem| PendingLevel { name: self.clone(), ghosts: Vec::new(), source: PendingSource::Failed(problem) };
        let game = match GameManifest::read(path, kinds, files) {
            Ok(game) => game,
            Err(problem) => return vec![failure(problem)],
        };
        if self.room.is_some() {
            return vec![failure(Problem::new(LoadError::RoomOfGame).in_file(path.display()))];
        }
        let ghosts = GhostFolder::read(&game, path, files);
        let mut levels = Vec::new();
        for listed in &game.levels {
            let mut name = listed.name.clone();
            name.legend = self.legend.clone().or(name.legend);
            levels.push(PendingLevel { name, ghosts: ghosts.runs_for(listed), source: PendingSource::File });
        }
        if let Err(problem) = game.check_reachable_coins(kinds, files) {
            levels.push(failure(problem));
        }
        levels
    }

    /// Parses the level's file if it is a file of several rooms: an LDtk project or a Tiled world. Its levels can then
    /// share the result. Returns `None` for any other file, and if this name already picks one room.
    fn parse_project(&self, kinds: &Kinds, files: &mut Files) -> Result<Option<ParsedProject>, Problem> {
        if self.room.is_some() || !may_have_rooms(&self.path) {
            return Ok(None);
        }
        self.with_reader(kinds, files, |reader, _, files| {
            let LevelReader::Map(map) = reader else { return Ok(None) };
            let Some(project) = map.read_project(files)? else { return Ok(None) };
            let paths = std::mem::take(&mut files.paths);
            Ok(Some(ParsedProject {
                project,
                source: map.source.clone(),
                settings: map.settings.clone(),
                kinds: map.kinds.clone(),
                paths,
            }))
        })
    }

    /// Splits a `parsed` file of rooms into levels. Each room that has a start begins a level, unless it is already
    /// joined to an earlier level. Also lists the rooms that end up in no level.
    fn levels_of_project(&self, parsed: &Arc<ParsedProject>, files: &Files) -> FoundLevels {
        let reader = parsed.reader(self);
        let room_names = parsed.project.room_names();
        let mut statuses = vec![RoomStatus::Unknown; room_names.len()];
        let mut is_level = vec![false; room_names.len()];
        let mut levels = Vec::new();
        for index in parsed.starting_rooms(&reader, files) {
            // This room is already part of an earlier level.
            if statuses[index] == RoomStatus::Joined {
                continue;
            }
            if statuses[index] == RoomStatus::Unknown && room_names.len() > 1 {
                parsed.mark_connected_rooms(index, &reader, files, &mut statuses);
            }
            if statuses[index] == RoomStatus::Unknown {
                statuses[index] = RoomStatus::Separate;
            }
            // The first joined level is what the file's name alone stands for, so it needs no room in its name.
            let (room, extent) = match statuses[index] {
                RoomStatus::Joined if levels.is_empty() => (None, RoomExtent::Automatic),
                RoomStatus::Joined => (Some(room_names[index].clone()), RoomExtent::Joined),
                _ => (Some(room_names[index].clone()), RoomExtent::Automatic),
            };
            let source = PendingSource::Room { project: parsed.clone(), index };
            levels.push(PendingLevel { name: Self { room, extent, ..self.clone() }, ghosts: Vec::new(), source });
            is_level[index] = true;
        }

        let mut skipped_rooms = Vec::new();
        for (index, name) in room_names.iter().enumerate() {
            let is_used = is_level[index] || statuses[index] == RoomStatus::Joined;
            if !is_used && parsed.project.missing_file(index, files).is_none() {
                skipped_rooms.push(name.clone());
            }
        }
        FoundLevels { levels, skipped_rooms }
    }
}

impl PendingLevel {
    /// Reads and builds the level. If it is in a project that has already been parsed, that isn't parsed again.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        match &self.source {
            PendingSource::File => self.name.load(kinds, files),
            PendingSource::Room { project: parsed, index } => {
                files.paths.extend_from_slice(&parsed.paths);
                let spec = parsed.reader(&self.name).read_spec_from_room(&parsed.project, *index, files);
                self.name.build(spec, kinds)
            }
            PendingSource::Failed(problem) => Err(problem.clone()),
        }
    }
}

impl fmt::Debug for PendingLevel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("PendingLevel").field("name", &self.name).finish_non_exhaustive()
    }
}

impl ParsedProject {
    /// Returns a reader for the level of this project that `name` names.
    fn reader<'a>(&'a self, name: &'a LevelName) -> MapReader<'a> {
        let room = name.room.as_deref();
        MapReader { source: &self.source, room, extent: name.extent, settings: &self.settings, kinds: &self.kinds }
    }

    /// Lists the indexes of the rooms that have a start or can't be read. If there are none, lists the first room. A
    /// room that can't be read is listed so that loading it reports its error.
    fn starting_rooms(&self, reader: &MapReader, files: &Files) -> Vec<usize> {
        let all_rooms = 0..self.project.room_names().len();
        let rooms: Vec<usize> = all_rooms.filter(|&index| !reader.lacks_start(&self.project, index, files)).collect();
        if rooms.is_empty() { vec![self.project.first_room(files)] } else { rooms }
    }

    /// Finds the rooms that are connected to the room at `index`, and records in `statuses` whether they are joined
    /// into one level. A room whose status is already known keeps it.
    fn mark_connected_rooms(&self, index: usize, reader: &MapReader, files: &Files, statuses: &mut [RoomStatus]) {
        let (group, is_joined) = reader.connected_rooms(&self.project, index, files).unwrap_or_else(|_| {
            // If this room can be read, the error is in a neighbour. Loading the joined level will then report it.
            let is_readable = self.project.read_room(index, &mut files.untracked(), &mut Quota::memory()).is_ok();
            (vec![index], is_readable)
        });
        for room in group {
            if statuses[room] == RoomStatus::Unknown {
                statuses[room] = if is_joined { RoomStatus::Joined } else { RoomStatus::Separate };
            }
        }
    }
}
