//! Takes an editor's file through each step to a level: picks its room, joins others to it, and adds its art.

use std::{collections::BTreeSet, sync::Arc};

use super::art::{self, MapDrawing};
use super::editors::content::{EditorFileType, content_of};
use super::editors::ldtk::LdtkProject;
use super::editors::node::{Document, DocumentNode};
use super::editors::project::Project;
use super::editors::world::TiledWorld;
use super::model::{EditorMap, JoinedRoom};
use super::roles::{self, fields};
use super::wording::{listed, quoted};
use super::{editors::tiled, guesses, infinite, joining::Group, level, limits::Quota};
use crate::format::legend::Selector;
use crate::format::{Files, RoomExtent, marks::no_such_room, settings::LevelSettings, suggestions::LegendSuggestion};
use crate::rules::{Art, Kinds, LevelSpec, Message, Problem, RoomsLeftOut, SourceText, unknown_name};

/// An editor's file, and what to read it by.
pub struct MapReader<'a> {
    pub source: &'a Arc<SourceText>,
    pub room: Option<&'a str>,
    pub extent: RoomExtent,
    pub settings: &'a LevelSettings,
    pub kinds: &'a Kinds,
}

impl MapReader<'_> {
    pub fn read_spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.spec_of(&self.read_map(files)?, files)
    }

    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<LegendSuggestion>, Problem> {
        let map = self.read_map(files)?;
        let legend = &self.settings.legend;
        Ok(guesses::suggest_legend_lines(&map, &roles::decide_roles(&map, legend, self.kinds), legend, self.kinds))
    }

    /// What the editor would export.
    pub fn export(&self, files: &mut Files) -> Result<MapDrawing, Problem> {
        let Some(project) = self.read_project(files)? else { return art::exported(self.source, None, files) };
        let (room, map) = self.chosen_room(&project, files)?;
        let mut drawing = art::exported(&map.source, map.span.as_ref(), files)?;
        let note = || format!("this is only the room {}; `--room` picks another", quoted(&project.room_names()[room]));
        drawing.notes.splice(..0, (self.room.is_none() && project.room_names().len() > 1).then(note));
        Ok(drawing)
    }

    /// All of its art, as it was drawn.
    pub fn read_art(&self, files: &mut Files) -> Result<Art, Problem> {
        let map = self.read_map(files)?;
        Ok(self.staged(&map, files, |drawing, room| drawing.as_drawn(room.map_or(&map, |room| &room.map))))
    }

    fn staged(
        &self,
        map: &EditorMap,
        files: &mut Files,
        stage: impl Fn(&MapDrawing, Option<&JoinedRoom>) -> Art,
    ) -> Art {
        let is_wanted = !files.skips_pixels && !self.settings.hides_art;
        if is_wanted { art::staged(map, files, stage) } else { Art::default() }
    }

    /// The file's rooms, if it holds any.
    pub fn read_project(&self, files: &mut Files) -> Result<Option<Project>, Problem> {
        let project = self.project_at(&Document::parse(self.source)?.root(), files)?;
        match &project {
            Some(project) => self.check_marks(project)?,
            None => self.room.map_or(Ok(()), |room| Err(no_such_room(room)))?,
        }
        Ok(project)
    }

    /// The project that `room` is named in. A game may list hundreds of its rooms, so they share one reading of it.
    fn project_of_room(&self, room: &str, files: &mut Files) -> Result<Arc<Project>, Problem> {
        files.read_cached(&self.source.path, &format!("{:?}", self.tile_numbers()), |files| {
            let project = self.project_at(&Document::parse(self.source)?.root(), files)?;
            project.map(Arc::new).ok_or_else(|| no_such_room(room))
        })
    }

    fn project_at(&self, root: &DocumentNode, files: &mut Files) -> Result<Option<Project>, Problem> {
        match content_of(root)? {
            EditorFileType::Project => Ok(Some(Project::Ldtk(LdtkProject::read(root, files)?))),
            EditorFileType::World => {
                let mut world = TiledWorld::read(root, files)?;
                world.number_tiles(self.tile_numbers(), files);
                Ok(Some(Project::World(world)))
            }
            EditorFileType::Map => Ok(None),
            content => Err(no_map(content)),
        }
    }

    /// Those in the legend's `tile:NUMBER` keys.
    fn tile_numbers(&self) -> BTreeSet<u32> {
        let number = |key: &Selector| if let Selector::Tile(number) = key { Some(*number) } else { None };
        self.settings.legend.keys().filter_map(number).collect()
    }

    /// Fails if the settings put a start or a goal in a room that the project lacks.
    fn check_marks(&self, project: &Project) -> Result<(), Problem> {
        let names = || project.room_names().iter().map(|name| name.rsplit('/').next().unwrap_or(name));
        let check = |room: &str| {
            let is_known =
                names().chain(project.room_names().iter().map(String::as_str)).any(|it| it.eq_ignore_ascii_case(room));
            is_known.then_some(()).ok_or_else(|| unknown_name("room", room, names()))
        };
        self.settings.check_rooms(check)
    }

    /// Whether a room can be read and has no start, or is a map that its world still lists though it is gone.
    pub fn lacks_start(&self, project: &Project, room: usize, files: &Files) -> bool {
        if matches!(project, Project::World(_)) && project.missing_file(room, files).is_some() {
            return true;
        }
        project.read_room(room, &mut files.untracked(), &mut Quota::memory()).is_ok_and(|map| !self.has_start(&map))
    }

    /// The rooms that lead on from one, and whether they are one level.
    pub fn connected_rooms(
        &self,
        project: &Project,
        room: usize,
        files: &Files,
    ) -> Result<(Vec<usize>, bool), Problem> {
        let files = &mut files.untracked();
        let group = self.group(project, room, self.room_of(project, room, files, &mut Quota::memory())?, files)?;
        Ok((group.indices, group.is_joined))
    }

    /// The level that begins in `room`.
    pub fn read_spec_from_room(&self, project: &Project, room: usize, files: &mut Files) -> Result<LevelSpec, Problem> {
        let map = self.room_of(project, room, files, &mut Quota::memory())?;
        self.spec_of(&self.map_from(project, room, map, files)?, files)
    }

    fn spec_of(&self, map: &EditorMap, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (mut spec, provenance) = level::build_spec(map, self.settings, self.kinds)?;
        spec.look.art = self.staged(map, files, |drawing, room| drawing.dress(&spec, &provenance, room)).into();
        Ok(spec)
    }

    pub(super) fn read_map(&self, files: &mut Files) -> Result<EditorMap, Problem> {
        let project = if let Some(room) = self.room {
            self.project_of_room(room, files)?
        } else {
            let document = Document::parse(self.source)?;
            let Some(project) = self.project_at(&document.root(), files)? else {
                self.settings.check_rooms(|room| Err(no_such_room(room)))?;
                return self.prepared(tiled::read(&document.root(), files)?);
            };
            Arc::new(project)
        };
        self.check_marks(&project)?;
        let (room, map) = self.chosen_room(&project, files)?;
        self.map_from(&project, room, self.prepared(map)?, files)
    }

    fn prepared(&self, map: EditorMap) -> Result<EditorMap, Problem> {
        infinite::enclosed(
            fields::copy_fields_to_parameters(map, &self.settings.legend),
            &self.settings.legend,
            self.kinds,
        )
    }

    fn room_of(
        &self,
        project: &Project,
        room: usize,
        files: &mut Files,
        quota: &mut Quota,
    ) -> Result<EditorMap, Problem> {
        self.prepared(project.read_room(room, files, quota)?)
    }

    fn group(&self, project: &Project, room: usize, map: EditorMap, files: &mut Files) -> Result<Group, Problem> {
        let quota = &mut Quota::memory();
        Group::of((room, map), project, self.settings, self.kinds, |index| {
            let is_there = project.missing_file(index, files).is_none();
            is_there.then(|| self.room_of(project, index, files, quota)).transpose()
        })
    }

    /// The `map` of a `room`, with those that are joined to it.
    fn map_from(
        &self,
        project: &Project,
        room: usize,
        mut map: EditorMap,
        files: &mut Files,
    ) -> Result<EditorMap, Problem> {
        let mut taken = vec![room];
        if self.extent.joins_rooms(self.room.is_some()) && project.room_names().len() > 1 {
            let group = self.group(project, room, map, files)?;
            taken = if group.is_joined { group.indices.clone() } else { taken };
            map = group.into_map(self.source.stem())?;
        }
        // A room that was asked for alone needs no word about the others.
        if taken.len() > 1 || self.room.is_none() {
            map.notes.splice(..0, notes_on_other_rooms(project, &taken, files));
        }
        Ok(map)
    }

    fn chosen_room(&self, project: &Project, files: &mut Files) -> Result<(usize, EditorMap), Problem> {
        let quota = &mut Quota::memory();
        if let Some(room) = self.room {
            let index = project.find_room(room)?;
            return Ok((index, project.read_room(index, files, quota)?));
        }
        for index in 0..project.room_names().len() {
            if project.missing_file(index, files).is_some() {
                continue;
            }
            let map = project.read_room(index, files, quota)?;
            if self.has_start(&map) {
                return Ok((index, map));
            }
        }
        let first = project.first_room(files);
        Ok((first, project.read_room(first, files, quota)?))
    }

    fn has_start(&self, map: &EditorMap) -> bool {
        let decided = || roles::decide_roles(map, &self.settings.legend, self.kinds);
        self.settings.for_rooms(&[&map.name]).has_start()
            || decided().iter().flatten().any(|it| it.role.name() == "start")
    }
}

/// The notes for the rooms that aren't `taken`. A missing file is watched, so that it shows when it is back.
fn notes_on_other_rooms(project: &Project, taken: &[usize], files: &mut Files) -> Vec<Message> {
    let mut others = Vec::new();
    let mut missing = Vec::new();
    for (index, name) in project.room_names().iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        match project.missing_file(index, files) {
            Some(path) => {
                files.paths.push(path.into());
                missing.push(path.file_name().unwrap_or_default().to_string_lossy());
            }
            None => others.push(name.clone()),
        }
    }
    let mut notes = Vec::new();
    if !missing.is_empty() {
        notes.push(
            format!(
                "rooms are left out because their files are missing: {}",
                listed(missing.iter().map(|name| &**name))
            )
            .into(),
        );
    }
    if !others.is_empty() {
        notes.push(RoomsLeftOut { first_room: project.room_names()[taken[0]].clone(), others }.into());
    }
    notes
}

fn no_map(content: EditorFileType) -> Problem {
    Problem::new(match content {
        EditorFileType::SimplifiedExport => {
            "this is LDtk's simplified export, which holds no terrain; open the project, the `.ldtk` file"
        }
        _ => "this is neither a Tiled map nor an LDtk project",
    })
}
