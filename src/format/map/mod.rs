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
mod ramps;
mod rivals;
mod roles;
mod terrain;
mod tiled;
mod tracing;
mod words;

use std::sync::Arc;

use super::{Files, settings::Settings, suggestions::Suggestion};
use crate::rules::{Kinds, LevelSpec, Problem, Source, unknown};
pub use art::Drawing;
pub use chart::{Chart, Figure, Lack, Meaning, PieceId, Reading, Scope};
pub use ldtk::Project;
use model::{Map, Quota};
pub use named::named_files;
use node::{Document, Node};

/// An editor's file, and what to read it by.
pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub room: Option<&'a str>,
    pub settings: &'a Settings,
    pub kinds: &'a Kinds,
}

/// What an editor's XML or JSON holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Map,
    Project,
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

    /// The LDtk project that the file is, if it is one.
    pub fn project(&self) -> Result<Option<Project>, Problem> {
        let document = Document::parse(self.source)?;
        let root = document.root();
        (content_of(&root)? == Content::Project).then(|| self.read_project(&root)).transpose()
    }

    fn read_project(&self, root: &Node) -> Result<Project, Problem> {
        let project = Project::read(root)?;
        let names = || project.names.iter().map(|name| name.rsplit('/').next().unwrap_or(name));
        let check = |room: &str| {
            names().any(|it| it.eq_ignore_ascii_case(room)).then_some(()).ok_or_else(|| unknown("room", room, names()))
        };
        self.settings.check_rooms(check).map(|()| project)
    }

    /// Whether a room can be read, and has no start.
    pub fn lacks_start(&self, project: &Project, room: usize, files: &Files) -> bool {
        project.room(room, &mut files.aside(), &mut Quota::default()).is_ok_and(|map| !self.has_start(&map))
    }

    pub fn spec_of_room(&self, project: &Project, room: usize, files: &mut Files) -> Result<LevelSpec, Problem> {
        let map = project.room(room, files, &mut Quota::default())?;
        self.spec_of(&fields::lend(map, &self.settings.legend), files)
    }

    fn spec_of(&self, map: &Map, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (mut spec, reading) = level::spec(map, self.settings, self.kinds)?;
        self.drawing(map, files).dress(&mut spec, &reading);
        Ok(spec)
    }

    fn map(&self, files: &mut Files) -> Result<Map, Problem> {
        let document = Document::parse(self.source)?;
        let (root, legend) = (document.root(), &self.settings.legend);
        match (content_of(&root)?, self.room) {
            (Content::Project, _) => {
                let project = self.read_project(&root)?;
                let (room, mut map) = self.chosen_room(&project, files)?;
                map.notes.splice(..0, self.other_rooms(&project, room));
                Ok(fields::lend(map, legend))
            }
            (Content::Map, None) => {
                self.settings.check_rooms(|room| Err(no_rooms(room)))?;
                infinite::enclosed(fields::lend(tiled::read(&root, files)?, legend), legend, self.kinds)
            }
            (Content::Map, Some(room)) => Err(no_rooms(room)),
            (content, _) => Err(no_map(content)),
        }
    }

    fn chosen_room(&self, project: &Project, files: &mut Files) -> Result<(usize, Map), Problem> {
        let quota = &mut Quota::default();
        if let Some(room) = self.room {
            let index = project.find(room)?;
            return Ok((index, project.room(index, files, quota)?));
        }
        for index in 0..project.names.len() {
            let map = project.room(index, files, quota)?;
            if self.has_start(&map) {
                return Ok((index, map));
            }
        }
        Ok((0, project.room(0, files, quota)?))
    }

    /// The note for a room that was chosen unasked.
    fn other_rooms(&self, project: &Project, chosen: usize) -> Option<String> {
        let others = project.names.iter().enumerate().filter(|&(index, _)| index != chosen);
        let (name, others) = (notes::quoted(&project.names[chosen]), notes::listed(others.map(|(_, it)| it.as_str())));
        (self.room.is_none() && !others.is_empty())
            .then(|| format!("this is the room {name}; `--room` picks another: {others}"))
    }

    fn has_start(&self, map: &Map) -> bool {
        let cast = || roles::cast(map, &self.settings.legend, self.kinds);
        self.settings.in_room(&map.name).has_start() || cast().iter().flatten().any(|it| it.role.name() == "start")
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
    Problem::new(format!("there is no room `{room}`: only an LDtk project has rooms"))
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
