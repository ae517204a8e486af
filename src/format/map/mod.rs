//! Editors' maps. Each editor's reader yields one neutral [`Map`]; `roles` decides what its pieces are, and `level`
//! makes a level of them.

mod cells;
mod grid;
mod guesses;
mod ldtk;
mod level;
mod model;
mod node;
mod notes;
mod parameters;
mod roles;
mod tiled;
mod words;

use std::{path::Path, sync::Arc};

use super::{Files, legend::Suggestion, settings::Settings};
use crate::rules::{Kinds, LevelSpec, Problem, Source};
use ldtk::Project;
use model::{Budget, Map};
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
    Tileset,
    Template,
    Other,
}

/// A room's name, and its level.
pub type Room = (String, Result<LevelSpec, Problem>);

impl Reader<'_> {
    pub fn spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        level::spec(&self.map(files)?, self.settings, self.kinds)
    }

    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<Suggestion>, Problem> {
        let map = self.map(files)?;
        Ok(guesses::suggestions(&map, &roles::cast(&map, &self.settings.legend, self.kinds), &self.settings.legend))
    }

    /// The rooms that have a start and a goal, and those that can't be read. Only an LDtk project has any.
    pub fn whole_rooms(&self, files: &mut Files) -> Result<Vec<Room>, Problem> {
        let document = Document::parse(self.source)?;
        let root = document.root();
        if content_of(&root)? != Content::Project {
            return Ok(Vec::new());
        }
        let mut project = Project::read(&root)?;
        let count = project.names.len();
        let whole_room = |index| {
            let spec = match project.room(index, files) {
                Ok(map) if !self.has(&map, "start") || !self.has(&map, "goal") => return None,
                map => map.and_then(|map| level::spec(&map, self.settings, self.kinds)),
            };
            Some((project.names[index].clone(), spec))
        };
        Ok((0..count).filter_map(whole_room).collect())
    }

    fn map(&self, files: &mut Files) -> Result<Map, Problem> {
        let document = Document::parse(self.source)?;
        let root = document.root();
        match (content_of(&root)?, self.room) {
            (Content::Project, _) => self.chosen_room(Project::read(&root)?, files),
            (Content::Map, None) => tiled::read(&root, files),
            (Content::Map, Some(room)) => Err(no_rooms(room)),
            _ => Err(Problem::new("this is neither a Tiled map nor an LDtk project")),
        }
    }

    fn chosen_room(&self, mut project: Project, files: &mut Files) -> Result<Map, Problem> {
        if let Some(room) = self.room {
            return project.room(project.find(room)?, files);
        }
        let mut with_start = None;
        for index in 0..project.names.len() {
            let map = project.room(index, files)?;
            if self.has(&map, "start") {
                with_start = Some((index, map));
                break;
            }
        }
        let (index, mut map) = with_start.map_or_else(|| project.room(0, files).map(|map| (0, map)), Ok)?;
        let name = project.names.remove(index);
        if !project.names.is_empty() {
            let others = notes::listed(project.names.iter().map(String::as_str));
            map.notes.insert(0, format!("this is the room {}; `--room` picks another: {others}", notes::quoted(&name)));
        }
        Ok(map)
    }

    fn has(&self, map: &Map, role: &str) -> bool {
        let is_set = if role == "start" { self.settings.has_start() } else { self.settings.has_goal() };
        is_set || roles::cast(map, &self.settings.legend, self.kinds).iter().flatten().any(|it| it.role.name() == role)
    }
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

/// Reads the file that `link` names, from the folder of the file that `link` is in.
fn read_linked(link: &Node, what: &str, files: &mut Files, budget: &mut Budget) -> Result<Arc<Source>, Problem> {
    let path = Path::new(&link.source().name).with_file_name(link.content()?.replace('\\', "/"));
    let source = files.text(&path).map_err(|problem| match problem.place {
        Some(_) => problem,
        None => link.problem(format!("can't read the {what} {}: {}", path.display(), problem.cause)),
    })?;
    budget.spend(source.text.len())?;
    Ok(source)
}
