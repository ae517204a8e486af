//! Takes an editor's file through each step to a level: picks its room, joins others to it, and adds its art.

use std::sync::Arc;

use super::art::{self, Drawing};
use super::editors::content::{Content, content_of};
use super::editors::ldtk::LdtkProject;
use super::editors::node::{Document, Node};
use super::editors::project::Project;
use super::editors::world::TiledWorld;
use super::model::{Joined, Map};
use super::roles::{self, fields};
use super::wording::{listed, quoted};
use super::{editors::tiled, guesses, infinite, joining::Group, level, limits::Quota};
use crate::format::{Extent, Files, marks::no_rooms, settings::Settings, suggestions::Suggestion};
use crate::rules::{Art, Kinds, LevelSpec, OTHER_ROOMS, Problem, Source, unknown};

/// An editor's file, and what to read it by.
pub struct MapReader<'a> {
    pub source: &'a Arc<Source>,
    pub room: Option<&'a str>,
    pub extent: Extent,
    pub settings: &'a Settings,
    pub kinds: &'a Kinds,
}

impl MapReader<'_> {
    pub fn spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.spec_of(&self.map(files)?, files)
    }

    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<Suggestion>, Problem> {
        let map = self.map(files)?;
        let legend = &self.settings.legend;
        Ok(guesses::suggestions(&map, &roles::decide(&map, legend, self.kinds), legend, self.kinds))
    }

    /// What the editor would export.
    pub fn export(&self, files: &mut Files) -> Result<Drawing, Problem> {
        let document = Document::parse(self.source)?;
        let root = &document.root();
        let Some(project) = self.project_at(root, files)? else { return art::exported(root, None, files) };
        let (room, map) = self.chosen_room(&project, files)?;
        let mut drawing = art::exported(root, Some(&map), files)?;
        let note = || format!("this is only the room {}; `--room` picks another", quoted(&project.names()[room]));
        drawing.notes.splice(..0, (self.room.is_none() && project.names().len() > 1).then(note));
        Ok(drawing)
    }

    /// All of its art, as it was drawn.
    pub fn art(&self, files: &mut Files) -> Result<Art, Problem> {
        let map = self.map(files)?;
        Ok(self.staged(&map, files, |drawing, room| drawing.as_drawn(room.map_or(&map, |room| &room.map))))
    }

    fn staged(&self, map: &Map, files: &mut Files, stage: impl Fn(&Drawing, Option<&Joined>) -> Art) -> Art {
        let is_wanted = !files.skips_pixels && !self.settings.hides_art;
        if is_wanted { art::staged(self.source, map, files, stage) } else { Art::default() }
    }

    /// The file's rooms, if it holds any.
    pub fn project(&self, files: &Files) -> Result<Option<Project>, Problem> {
        self.project_at(&Document::parse(self.source)?.root(), files)
    }

    fn project_at(&self, root: &Node, files: &Files) -> Result<Option<Project>, Problem> {
        let project = match content_of(root)? {
            Content::Project => Project::Ldtk(LdtkProject::read(root)?),
            Content::World => Project::World(TiledWorld::read(root, files)?),
            Content::Map => return self.room.map_or(Ok(None), |room| Err(no_rooms(room))),
            content => return Err(no_map(content)),
        };
        let names = || project.names().iter().map(|name| name.rsplit('/').next().unwrap_or(name));
        let check = |room: &str| {
            let is_known =
                names().chain(project.names().iter().map(String::as_str)).any(|it| it.eq_ignore_ascii_case(room));
            is_known.then_some(()).ok_or_else(|| unknown("room", room, names()))
        };
        self.settings.check_rooms(check).map(|()| Some(project))
    }

    /// Whether a room can be read, and has no start.
    pub fn lacks_start(&self, project: &Project, room: usize, files: &Files) -> bool {
        project.room(room, &mut files.aside(), &mut Quota::memory()).is_ok_and(|map| !self.has_start(&map))
    }

    /// The rooms that lead on from one, and whether they are one level.
    pub fn rooms_with(&self, project: &Project, room: usize, files: &Files) -> Result<(Vec<usize>, bool), Problem> {
        let files = &mut files.aside();
        let group = self.group(project, room, self.room_of(project, room, files, &mut Quota::memory())?, files)?;
        Ok((group.indices, group.is_joined))
    }

    /// The level that begins in `room`.
    pub fn spec_from(&self, project: &Project, room: usize, files: &mut Files) -> Result<LevelSpec, Problem> {
        let map = self.room_of(project, room, files, &mut Quota::memory())?;
        self.spec_of(&self.map_from(project, room, map, files)?, files)
    }

    fn spec_of(&self, map: &Map, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (mut spec, provenance) = level::spec(map, self.settings, self.kinds)?;
        spec.look.art = self.staged(map, files, |drawing, room| drawing.dress(&spec, &provenance, room)).into();
        Ok(spec)
    }

    pub(super) fn map(&self, files: &mut Files) -> Result<Map, Problem> {
        let document = Document::parse(self.source)?;
        let Some(project) = self.project_at(&document.root(), files)? else {
            self.settings.check_rooms(|room| Err(no_rooms(room)))?;
            return self.prepared(tiled::read(&document.root(), files)?);
        };
        let (room, map) = self.chosen_room(&project, files)?;
        self.map_from(&project, room, self.prepared(map)?, files)
    }

    fn prepared(&self, map: Map) -> Result<Map, Problem> {
        infinite::enclosed(fields::lend(map, &self.settings.legend), &self.settings.legend, self.kinds)
    }

    fn room_of(&self, project: &Project, room: usize, files: &mut Files, quota: &mut Quota) -> Result<Map, Problem> {
        self.prepared(project.room(room, files, quota)?)
    }

    fn group(&self, project: &Project, room: usize, map: Map, files: &mut Files) -> Result<Group, Problem> {
        let quota = &mut Quota::memory();
        Group::of((room, map), project.positions(), self.settings, self.kinds, |it| {
            self.room_of(project, it, files, quota)
        })
    }

    /// The `map` of a `room`, with those that are joined to it.
    fn map_from(&self, project: &Project, room: usize, mut map: Map, files: &mut Files) -> Result<Map, Problem> {
        let mut taken = vec![room];
        if self.extent.joins(self.room.is_some()) && project.names().len() > 1 {
            let group = self.group(project, room, map, files)?;
            taken = if group.is_joined { group.indices.clone() } else { taken };
            map = group.into_map(self.source.stem())?;
        }
        map.notes.splice(..0, self.other_rooms(project, &taken));
        Ok(map)
    }

    fn chosen_room(&self, project: &Project, files: &mut Files) -> Result<(usize, Map), Problem> {
        let quota = &mut Quota::memory();
        if let Some(room) = self.room {
            let index = project.find(room)?;
            return Ok((index, project.room(index, files, quota)?));
        }
        for index in 0..project.names().len() {
            let map = project.room(index, files, quota)?;
            if self.has_start(&map) {
                return Ok((index, map));
            }
        }
        Ok((0, project.room(0, files, quota)?))
    }

    /// The note for the rooms that aren't `taken`, unless one was asked for alone.
    fn other_rooms(&self, project: &Project, taken: &[usize]) -> Option<String> {
        let others = project.names().iter().enumerate().filter(|(index, _)| !taken.contains(index));
        let (name, others) = (quoted(&project.names()[taken[0]]), listed(others.map(|(_, it)| &**it)));
        let why = "Rooms join where they touch, at one depth, with an opening on both sides; `--room` picks another";
        let is_wanted = !others.is_empty() && (taken.len() > 1 || self.room.is_none());
        is_wanted.then(|| format!("{}, which is read from {name}: {others}. {why}", OTHER_ROOMS))
    }

    fn has_start(&self, map: &Map) -> bool {
        let decided = || roles::decide(map, &self.settings.legend, self.kinds);
        self.settings.in_rooms(&[&map.name]).has_start()
            || decided().iter().flatten().any(|it| it.role.name() == "start")
    }
}

fn no_map(content: Content) -> Problem {
    Problem::new(match content {
        Content::SimplifiedExport => {
            "this is LDtk's simplified export, which holds no terrain; open the project, the `.ldtk` file"
        }
        _ => "this is neither a Tiled map nor an LDtk project",
    })
}
