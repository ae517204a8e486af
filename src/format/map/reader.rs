//! Takes an editor's file through every step to a level: chooses a room, joins others to it, and adds the art.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::art::{self, MapDrawing};
use super::editors::document::Document;
use super::editors::file_type::{EditorFileType, file_type_of};
use super::editors::ldtk::LdtkProject;
use super::editors::node::DocumentNode;
use super::editors::project::Project;
use super::editors::tiled;
use super::editors::world::TiledWorld;
use super::joining::RoomGroup;
use super::limits::Quota;
use super::model::EditorMap;
use super::roles::{self, fields};
use super::{infinite, level, suggested_legend};
use crate::format::edits::LegendSuggestion;
use crate::format::legend::Selector;
use crate::format::settings::{LevelSettings, no_such_room};
use crate::format::{Files, RoomExtent};
use crate::rules::{Art, Detail, Kinds, LevelSpec, Message, Problem, RoomsLeftOut, SourceText, unknown_name};

/// The error that a file is valid XML or JSON, but doesn't hold a map, a project or a world.
pub struct NotAMap(pub EditorFileType);

impl Detail for NotAMap {}

/// A note about the rooms of a project or a world that weren't read.
pub enum RoomsNote {
    /// These files of rooms are missing.
    MissingFiles(Vec<String>),
    /// `render --art` drew only this room, although there are others and none was chosen.
    OnlyOneExported { room: String },
}

impl Detail for RoomsNote {}

/// A Tiled or LDtk file, with the options for reading it.
pub struct MapReader<'a> {
    pub source: &'a Arc<SourceText>,
    /// The room that the user asked for, if any.
    pub room: Option<&'a str>,
    /// Whether the rooms that are connected to the chosen room are read too.
    pub extent: RoomExtent,
    pub settings: &'a LevelSettings,
    pub kinds: &'a Kinds,
}

/// What an editor's file holds: a single Tiled map, or a project or world with rooms to choose from.
enum OpenedFile {
    Map(Box<EditorMap>),
    Project(Arc<Project>),
}

impl MapReader<'_> {
    /// Reads the file as a level, with its art.
    pub fn read_spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.build_spec(&self.read_map(files)?, files)
    }

    /// Reads the level that begins in the room at index `room` of `project`, which has already been parsed.
    pub fn read_spec_from_room(&self, project: &Project, room: usize, files: &mut Files) -> Result<LevelSpec, Problem> {
        let map = self.read_prepared_room(project, room, files, &mut Quota::memory())?;
        let map = self.join_connected_rooms(project, room, map, files)?;
        self.build_spec(&map, files)
    }

    /// Reads the map, and returns a suggested legend line for each guess about what its tiles and objects are.
    ///
    /// A legend is a file beside the map with lines such as `"class:Bat" = "walker"`, by which a designer corrects
    /// guesses.
    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<LegendSuggestion>, Problem> {
        let map = self.read_map(files)?;
        let legend = &self.settings.legend;
        let decisions = roles::decide_roles(&map, legend, self.kinds);
        Ok(suggested_legend::suggest_legend_lines(&map, &decisions, legend, self.kinds))
    }

    /// Reads the art of one map or room as the editor would export it to an image, which leaves out LDtk's entities.
    pub fn export(&self, files: &mut Files) -> Result<MapDrawing, Problem> {
        let project = match self.open(files)? {
            OpenedFile::Map(map) => return art::drawing_for_export(&map, files),
            OpenedFile::Project(project) => project,
        };
        self.check_room_names_in_settings(&project)?;
        let (room, map) = self.read_chosen_room(&project, files)?;
        let mut drawing = art::drawing_for_export(&map, files)?;
        if self.room.is_none() && project.room_names().len() > 1 {
            drawing.notes.insert(0, RoomsNote::OnlyOneExported { room: project.room_names()[room].clone() }.into());
        }
        Ok(drawing)
    }

    /// Reads all the map's art as it is in the editor, without building a level. It is empty if art is turned off.
    pub fn read_art(&self, files: &mut Files) -> Result<Art, Problem> {
        let map = self.read_map(files)?;
        Ok(if self.wants_art(files) { art::art_as_drawn(&map, files) } else { Art::default() })
    }

    /// Parses the file as an LDtk project or a Tiled world. Returns `None` if it is a single Tiled map.
    pub fn read_project(&self, files: &mut Files) -> Result<Option<Project>, Problem> {
        let project = self.parse_project(&Document::parse(self.source)?.root(), files)?;
        if let Some(project) = &project {
            self.check_room_names_in_settings(project)?;
        } else if let Some(room) = self.room {
            return Err(no_such_room(room));
        }
        Ok(project)
    }

    /// Returns whether the room at index `room` has no start for the player, and so can be skipped in a search for
    /// levels.
    ///
    /// A map that a Tiled world lists, but whose file is gone, is skipped too. Any other room that can't be read gives
    /// `false`, so that the caller goes on to read it and reports the error.
    pub fn lacks_start(&self, project: &Project, room: usize, files: &Files) -> bool {
        if matches!(project, Project::World(_)) && project.missing_file(room, files).is_some() {
            return true;
        }
        let map = project.read_room(room, &mut untracked_without_art(files), &mut Quota::memory());
        map.is_ok_and(|map| !self.has_start(&map))
    }

    /// Returns the indices of the room at index `room` and all the rooms connected to it, and whether they make one
    /// level.
    pub fn connected_rooms(
        &self,
        project: &Project,
        room: usize,
        files: &Files,
    ) -> Result<(Vec<usize>, bool), Problem> {
        let files = &mut untracked_without_art(files);
        let map = self.read_prepared_room(project, room, files, &mut Quota::memory())?;
        let group = self.find_room_group(project, room, map, files)?;
        Ok((group.indices, group.is_joined))
    }

    /// Reads the file as one map. For a project or a world, that is the chosen room with any rooms that are joined to
    /// it.
    pub(super) fn read_map(&self, files: &mut Files) -> Result<EditorMap, Problem> {
        match self.open(files)? {
            OpenedFile::Map(map) => {
                self.settings.check_rooms(|room| Err(no_such_room(room)))?;
                self.prepare(*map)
            }
            OpenedFile::Project(project) => {
                self.check_room_names_in_settings(&project)?;
                let (room, map) = self.read_chosen_room(&project, files)?;
                self.join_connected_rooms(&project, room, self.prepare(map)?, files)
            }
        }
    }

    /// Parses the file as a single map or as a project of rooms. A single map is an error if a room was asked for.
    fn open(&self, files: &mut Files) -> Result<OpenedFile, Problem> {
        if let Some(room) = self.room {
            // A game may list hundreds of rooms of one project as its levels, so the parsed project is cached.
            let cache_variant = format!("{:?}", self.tile_numbers_in_legend());
            let project = files.read_cached(&self.source.path, &cache_variant, |files| {
                let project = self.parse_project(&Document::parse(self.source)?.root(), files)?;
                project.map(Arc::new).ok_or_else(|| no_such_room(room))
            })?;
            return Ok(OpenedFile::Project(project));
        }
        let document = Document::parse(self.source)?;
        let root = document.root();
        Ok(match self.parse_project(&root, files)? {
            Some(project) => OpenedFile::Project(Arc::new(project)),
            None => OpenedFile::Map(Box::new(tiled::read_map(&root, files)?)),
        })
    }

    /// Reads the list of rooms from the `root` of an LDtk project or a Tiled world.
    ///
    /// Returns `None` for a single Tiled map, and fails for any other sort of file.
    fn parse_project(&self, root: &DocumentNode, files: &mut Files) -> Result<Option<Project>, Problem> {
        match file_type_of(root)? {
            EditorFileType::Project => Ok(Some(Project::Ldtk(LdtkProject::read(root, files)?))),
            EditorFileType::World => {
                let mut world = TiledWorld::read(root, files)?;
                world.resolve_tile_numbers(self.tile_numbers_in_legend(), files);
                Ok(Some(Project::World(world)))
            }
            EditorFileType::Map => Ok(None),
            other => Err(Problem::new(NotAMap(other))),
        }
    }

    /// Returns the numbers in the legend's `tile:NUMBER` keys.
    fn tile_numbers_in_legend(&self) -> BTreeSet<u32> {
        let tile_number = |key: &Selector| if let Selector::Tile(number) = key { Some(*number) } else { None };
        self.settings.legend.keys().filter_map(tile_number).collect()
    }

    /// Fails if the settings put a start or a goal in a room that `project` doesn't have.
    fn check_room_names_in_settings(&self, project: &Project) -> Result<(), Problem> {
        // A room can be named as `World/Room` or just as `Room`.
        let full_names = project.room_names().iter().map(String::as_str);
        let short_names = full_names.clone().map(|name| name.rsplit('/').next().unwrap_or(name));
        self.settings.check_rooms(|room| {
            if short_names.clone().chain(full_names.clone()).any(|name| name.eq_ignore_ascii_case(room)) {
                Ok(())
            } else {
                Err(unknown_name("room", room, short_names.clone()))
            }
        })
    }

    /// Reads the room that the level begins in, and returns its index in `project` and its map.
    ///
    /// That is the room that the user asked for, or else the first that has a start, or else the first of all.
    fn read_chosen_room(&self, project: &Project, files: &mut Files) -> Result<(usize, EditorMap), Problem> {
        let memory_budget = &mut Quota::memory();
        if let Some(room) = self.room {
            let index = project.find_room(room)?;
            return Ok((index, project.read_room(index, files, memory_budget)?));
        }
        for index in 0..project.room_names().len() {
            if project.missing_file(index, files).is_some() {
                continue;
            }
            let map = project.read_room(index, files, memory_budget)?;
            if self.has_start(&map) {
                return Ok((index, map));
            }
        }
        let first = project.first_room(files);
        Ok((first, project.read_room(first, files, memory_budget)?))
    }

    /// Returns whether `map` has a start, either drawn in it or given by the settings.
    fn has_start(&self, map: &EditorMap) -> bool {
        if self.settings.for_rooms(&[&map.name]).has_start() {
            return true;
        }
        let decisions = roles::decide_roles(map, &self.settings.legend, self.kinds);
        decisions.iter().flatten().any(|decision| decision.role.name() == "start")
    }

    /// Finishes a map that has just been parsed, in two steps.
    ///
    /// First, properties are copied to the names that boxhop expects, where the legend asks for that with a parameter
    /// such as `speed = { from = "Velocity" }`. Then one of Tiled's infinite maps is given a size that fits its
    /// contents.
    fn prepare(&self, map: EditorMap) -> Result<EditorMap, Problem> {
        let legend = &self.settings.legend;
        infinite::fit_to_contents(fields::copy_fields_to_parameters(map, legend), legend, self.kinds)
    }

    /// Reads the room at index `room` of `project`, and [prepares](Self::prepare) it to be joined or played.
    fn read_prepared_room(
        &self,
        project: &Project,
        room: usize,
        files: &mut Files,
        memory_budget: &mut Quota,
    ) -> Result<EditorMap, Problem> {
        self.prepare(project.read_room(room, files, memory_budget)?)
    }

    /// Finds the rooms of `project` that are connected to the room at index `room`, whose map is `map`.
    fn find_room_group(
        &self,
        project: &Project,
        room: usize,
        map: EditorMap,
        files: &mut Files,
    ) -> Result<RoomGroup, Problem> {
        let memory_budget = &mut Quota::memory();
        RoomGroup::find(project, room, map, self.settings, self.kinds, &mut |index| {
            if project.missing_file(index, files).is_some() {
                return Ok(None);
            }
            self.read_prepared_room(project, index, files, memory_budget).map(Some)
        })
    }

    /// Joins the connected rooms to `map`, which is the room at index `room`, unless that room was asked for alone.
    ///
    /// The result has notes that name the project's other rooms.
    fn join_connected_rooms(
        &self,
        project: &Project,
        room: usize,
        mut map: EditorMap,
        files: &mut Files,
    ) -> Result<EditorMap, Problem> {
        let mut rooms_in_level = vec![room];
        if self.extent.joins_rooms(self.room.is_some()) && project.room_names().len() > 1 {
            let group = self.find_room_group(project, room, map, files)?;
            if group.is_joined {
                rooms_in_level = group.indices.clone();
            }
            map = group.into_map(self.source.stem())?;
        }
        // A user who asked for one room by name doesn't need to be told about the others.
        if rooms_in_level.len() > 1 || self.room.is_none() {
            map.notes.splice(..0, notes_on_other_rooms(project, &rooms_in_level, files));
        }
        Ok(map)
    }

    /// Makes the description of a level from `map`, with the map's art if that is wanted.
    fn build_spec(&self, map: &EditorMap, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (mut spec, provenance) = level::build_spec(map, self.settings, self.kinds)?;
        if self.wants_art(files) {
            spec.look.art = Arc::new(art::art_for_level(&spec, &provenance, files));
        }
        Ok(spec)
    }

    /// Returns whether to load the map's images: the level will be drawn, and its settings don't say `art = false`.
    fn wants_art(&self, files: &Files) -> bool {
        !files.skips_pixels && !self.settings.hides_art
    }
}

/// Returns access to the same files for a quick look at a room: its art is skipped, and its files won't be watched.
fn untracked_without_art(files: &Files) -> Files {
    let mut untracked = files.untracked();
    untracked.skips_pixels = true;
    untracked
}

/// Returns notes that name the rooms of `project` whose indices aren't in `rooms_in_level`.
///
/// The files of missing rooms are added to those that are watched, so that the level reloads when one appears.
fn notes_on_other_rooms(project: &Project, rooms_in_level: &[usize], files: &mut Files) -> Vec<Message> {
    let mut other_rooms = Vec::new();
    let mut missing_files = Vec::new();
    for (index, name) in project.room_names().iter().enumerate() {
        if rooms_in_level.contains(&index) {
            continue;
        }
        match project.missing_file(index, files) {
            Some(path) => {
                files.paths.push(path.into());
                missing_files.push(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
            }
            None => other_rooms.push(name.clone()),
        }
    }
    let mut notes = Vec::new();
    if !missing_files.is_empty() {
        notes.push(RoomsNote::MissingFiles(missing_files).into());
    }
    if !other_rooms.is_empty() {
        let first_room = project.room_names()[rooms_in_level[0]].clone();
        notes.push(RoomsLeftOut { first_room, others: other_rooms }.into());
    }
    notes
}
