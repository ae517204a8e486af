//! Editors' maps. Each editor's reader yields one neutral [`Map`]; `roles` decides what its pieces are, and `level`
//! makes a level of them.

mod art;
mod cells;
mod chart;
mod doubts;
mod evidence;
mod fields;
mod fitting;
mod grid;
mod guesses;
mod infinite;
mod joining;
mod ladders;
mod ldtk;
mod level;
mod linked;
mod model;
mod named;
mod namesakes;
mod node;
mod notes;
mod parameters;
mod places;
mod portals;
mod project;
mod ramps;
mod rivals;
mod roles;
mod terrain;
mod tiled;
mod tracing;
mod words;
mod world;

use std::sync::Arc;

use super::{Extent, Files, settings::Settings, suggestions::Suggestion};
use crate::rules::{Kinds, LevelSpec, Problem, Source, unknown};
pub use art::Drawing;
pub use chart::{Chart, Figure, Lack, Meaning, PieceId, Reading, Scope};
use model::{Map, Quota};
pub use named::named_files;
use node::{Document, Node};
pub use project::Project;
use world::World;

/// An editor's file, and what to read it by.
pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub room: Option<&'a str>,
    pub extent: Extent,
    pub settings: &'a Settings,
    pub kinds: &'a Kinds,
}

/// What an editor's XML or JSON holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Map,
    Project,
    World,
    Room,
    SimplifiedExport,
    Tileset,
    Template,
    Other,
}

impl Reader<'_> {
    pub fn spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.spec_of(&self.map(files)?, files)
    }

    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<Suggestion>, Problem> {
        let map = self.map(files)?;
        let legend = &self.settings.legend;
        Ok(guesses::suggestions(&map, &roles::cast(&map, legend, self.kinds), legend, self.kinds))
    }

    /// The file's rooms, if it holds any.
    pub fn project(&self, files: &Files) -> Result<Option<Project>, Problem> {
        self.project_at(&Document::parse(self.source)?.root(), files)
    }

    fn project_at(&self, root: &Node, files: &Files) -> Result<Option<Project>, Problem> {
        let project = match content_of(root)? {
            Content::Project => Project::Ldtk(ldtk::Project::read(root)?),
            Content::World => Project::World(World::read(root, files)?),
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
        project.room(room, &mut files.aside(), &mut Quota::default()).is_ok_and(|map| !self.has_start(&map))
    }

    /// The rooms that lead on from one, and whether they are one level.
    pub fn rooms_with(&self, project: &Project, room: usize, files: &Files) -> Result<(Vec<usize>, bool), Problem> {
        let files = &mut files.aside();
        let group = self.group(project, room, self.room_of(project, room, files, &mut Quota::default())?, files)?;
        Ok((group.indices, group.is_joined))
    }

    /// The level that begins in `room`.
    pub fn spec_from(&self, project: &Project, room: usize, files: &mut Files) -> Result<LevelSpec, Problem> {
        let map = self.room_of(project, room, files, &mut Quota::default())?;
        self.spec_of(&self.map_from(project, room, map, files)?, files)
    }

    fn spec_of(&self, map: &Map, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (mut spec, reading) = level::spec(map, self.settings, self.kinds)?;
        spec.look.art = self.dressing(&spec, &reading, files).into();
        Ok(spec)
    }

    fn map(&self, files: &mut Files) -> Result<Map, Problem> {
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
        let quota = &mut Quota::default();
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
        let (name, others) = (notes::quoted(&project.names()[taken[0]]), notes::listed(others.map(|(_, it)| &**it)));
        let why = "Rooms join where they touch, at one depth, with an opening on both sides; `--room` picks another";
        let is_wanted = !others.is_empty() && (taken.len() > 1 || self.room.is_none());
        is_wanted.then(|| format!("{}, which is read from {name}: {others}. {why}", crate::rules::OTHER_ROOMS))
    }

    fn has_start(&self, map: &Map) -> bool {
        let cast = || roles::cast(map, &self.settings.legend, self.kinds);
        self.settings.in_rooms(&[&map.name]).has_start() || cast().iter().flatten().any(|it| it.role.name() == "start")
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

pub fn no_rooms(room: &str) -> Problem {
    Problem::new(format!("there is no room `{room}`: only an LDtk project or a Tiled world has rooms"))
}

pub fn content(source: &Arc<Source>) -> Result<Content, Problem> {
    content_of(&Document::parse(source)?.root())
}

fn content_of(root: &Node) -> Result<Content, Problem> {
    let tags = [("map", Content::Map), ("tileset", Content::Tileset), ("template", Content::Template)];
    if !root.is_json_object() {
        return Ok(tags
            .iter()
            .find(|(tag, _)| root.tag() == Some(tag))
            .map_or(Content::Other, |&(_, content)| content));
    }
    // Early JSON doesn't say what it is.
    let telltales = [
        ("layerInstances", Content::Room),
        // So LDtk spells it.
        ("uniqueIdentifer", Content::SimplifiedExport),
        ("neighbourLevels", Content::SimplifiedExport),
        ("customFields", Content::SimplifiedExport),
        ("jsonVersion", Content::Project),
        ("defs", Content::Project),
        ("maps", Content::World),
        ("patterns", Content::World),
        ("onlyShowAdjacentMaps", Content::World),
        ("tilesets", Content::Map),
        ("orientation", Content::Map),
        ("layers", Content::Map),
        ("object", Content::Template),
        ("tilewidth", Content::Tileset),
    ];
    for (field, content) in telltales {
        if root.get(field)?.is_some() {
            return Ok(content);
        }
    }
    Ok(Content::Other)
}
