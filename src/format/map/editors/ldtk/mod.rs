//! Reads LDtk projects. What LDtk calls a level is called a room here, since several can be joined into one level.

mod art;
mod definitions;
mod entity;
mod room;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use super::document::Document;
use super::node::DocumentNode;
use crate::format::Files;
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, RoomPosition};
use crate::rules::{Detail, Problem, SourceText};
use definitions::LdtkDefinitions;

/// Rooms are limited because each room that joins a level is compared with all the others.
const MAX_LEVELS: usize = 10_000;

/// A mistake in an LDtk project.
pub enum LdtkError {
    NoLevels,
    TooManyLevels,
    NoLayers,
    /// The project was saved by a version of LDtk before 0.8.
    TooOld,
}

impl Detail for LdtkError {}

/// A note that an LDtk level's own fields, which have these names, were ignored.
pub struct LevelFieldsIgnored(pub Vec<String>);

impl Detail for LevelFieldsIgnored {}

/// A parsed LDtk project. The layers of a room are read only when that room is asked for.
pub struct LdtkProject {
    /// Each room's identifier, or `World/Room` if several worlds use that identifier.
    pub names: Vec<String>,
    pub positions: Vec<RoomPosition>,
    source: Arc<SourceText>,
    rooms: Vec<RoomLocation>,
    definitions: Box<LdtkDefinitions>,
}

/// Where to find the contents of a room.
struct RoomLocation {
    /// The name of the room's world. It is empty in a project that has only one.
    world: String,
    /// The byte range of the room's JSON in the project's file.
    span: Range<usize>,
    /// The file that holds the room's layers, if the project's own file doesn't.
    level_file: Option<PathBuf>,
}

/// A room as the project's file lists it.
struct ListedRoom<'a> {
    world: String,
    node: DocumentNode<'a>,
}

impl LdtkProject {
    /// Reads a project's definitions, and the names and positions of its rooms, from the `root` of its file.
    pub fn read(root: &DocumentNode, files: &Files) -> Result<Self, Problem> {
        let memory_budget = &mut Quota::memory();
        let mut listed: Vec<ListedRoom> =
            root.json_list("levels")?.map(|node| ListedRoom { world: String::new(), node }).collect();
        let mut layout_by_world = BTreeMap::from([(String::new(), root.text("worldLayout")?)]);
        for world in root.json_list("worlds")? {
            let name = world.text("identifier")?;
            layout_by_world.insert(name.clone(), world.text("worldLayout")?);
            for node in world.json_list("levels")? {
                memory_budget.spend(name.len())?;
                listed.push(ListedRoom { world: name.clone(), node });
            }
        }
        if listed.is_empty() {
            return Err(Problem::new(LdtkError::NoLevels));
        }
        if let Some(extra) = listed.get(MAX_LEVELS) {
            return Err(extra.node.problem(LdtkError::TooManyLevels));
        }

        let names = unique_room_names(&listed)?;
        let positions = room_positions(&listed, &layout_by_world)?;
        let mut rooms = Vec::new();
        for ListedRoom { world, node } in listed {
            let level_file = match level_file_field(&node)? {
                Some(field) => Some(files.resolve_reference(&root.source().path, &field.content()?)),
                None => None,
            };
            rooms.push(RoomLocation { world, span: node.span(), level_file });
        }
        let definitions = Box::new(LdtkDefinitions::read(root, memory_budget)?);
        Ok(Self { names, positions, source: root.source().clone(), rooms, definitions })
    }

    /// Returns the name of the room at `index` in the form `World/Room`.
    pub fn name_with_world(&self, index: usize) -> String {
        format!("{}/{}", self.rooms[index].world, self.names[index])
    }

    /// Returns the path of the separate file that holds the room at `index`, or `None` if the project's own file does.
    pub fn level_file(&self, index: usize) -> Option<&Path> {
        self.rooms[index].level_file.as_deref()
    }

    /// Reads the layers of the room at `index`, from the project's own file or from the room's separate level file.
    pub fn read_room(&self, index: usize, files: &mut Files, memory_budget: &mut Quota) -> Result<EditorMap, Problem> {
        let node = DocumentNode::from_json_span(&self.source, self.rooms[index].span.clone());
        let Some(field) = level_file_field(&node)? else {
            return room::read_room(&node, &self.definitions, files, memory_budget);
        };
        let source = field.read_referenced_file("level file", files, memory_budget)?;
        room::read_room(&Document::parse(&source)?.root(), &self.definitions, files, memory_budget)
    }
}

/// Returns the field that names an LDtk room's separate level file, or `None` if the room's layers are in `room`
/// itself.
fn level_file_field<'a>(room: &DocumentNode<'a>) -> Result<Option<DocumentNode<'a>>, Problem> {
    if room.has("layerInstances")? { Ok(None) } else { room.get("externalRelPath") }
}

/// Returns a name for each LDtk room: its identifier, or `World/Identifier` if several rooms have that identifier.
fn unique_room_names(rooms: &[ListedRoom]) -> Result<Vec<String>, Problem> {
    let identifiers: Vec<String> = rooms.iter().map(|room| room.node.text("identifier")).collect::<Result<_, _>>()?;
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for identifier in &identifiers {
        *uses.entry(identifier).or_default() += 1;
    }
    let mut names = Vec::new();
    for (identifier, room) in identifiers.iter().zip(rooms) {
        let is_unique = uses[identifier.as_str()] == 1;
        names.push(if is_unique { identifier.clone() } else { format!("{}/{identifier}", room.world) });
    }
    Ok(names)
}

/// Returns where each LDtk room lies in its world. `layout_by_world` holds each world's `worldLayout` field.
///
/// LDtk saves no positions for its two linear layouts. There, the rooms follow each other in list order, with their
/// tops or their left sides in line.
fn room_positions(
    rooms: &[ListedRoom],
    layout_by_world: &BTreeMap<String, String>,
) -> Result<Vec<RoomPosition>, Problem> {
    let mut next_corner_by_world: BTreeMap<&str, DVec2> = BTreeMap::new();
    let mut positions = Vec::new();
    for ListedRoom { world, node } in rooms {
        let linear_direction = match layout_by_world[world].as_str() {
            "LinearHorizontal" => Some(DVec2::X),
            "LinearVertical" => Some(DVec2::Y),
            _ => None,
        };
        let size = node.point("pxWid", "pxHei")?;
        let mut corner = node.point("worldX", "worldY")?;
        if let Some(direction) = linear_direction {
            let next_corner = next_corner_by_world.entry(world).or_default();
            corner = *next_corner;
            *next_corner += size * direction;
        }
        let depth = node.number("worldDepth")?.unwrap_or(0.0);
        positions.push(RoomPosition {
            plane: format!("{world}/{depth}"),
            corner,
            size: Some(size),
            listed_size: None,
            is_in_linear_layout: linear_direction.is_some(),
        });
    }
    Ok(positions)
}
