//! Recognises what an editor's XML or JSON file holds, whatever the file is called.

use std::sync::Arc;

use super::document::Document;
use super::node::DocumentNode;
use crate::rules::{Problem, SourceText};

/// What a Tiled or LDtk file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditorFileType {
    /// A Tiled map.
    Map,
    /// An LDtk project.
    Project,
    /// A Tiled world.
    World,
    /// One level of an LDtk project, in a file of its own.
    Room,
    /// LDtk's "super simple export", which has pictures instead of terrain.
    SimplifiedExport,
    /// A Tiled tileset.
    Tileset,
    /// A Tiled object template.
    Template,
    Other,
}

/// Fields that identify a JSON file, since early versions of the editors don't write its type. The first match wins.
const IDENTIFYING_FIELDS: [(&str, EditorFileType); 14] = [
    ("layerInstances", EditorFileType::Room),
    // LDtk itself misspells this one.
    ("uniqueIdentifer", EditorFileType::SimplifiedExport),
    ("neighbourLevels", EditorFileType::SimplifiedExport),
    ("customFields", EditorFileType::SimplifiedExport),
    ("jsonVersion", EditorFileType::Project),
    ("defs", EditorFileType::Project),
    ("maps", EditorFileType::World),
    ("patterns", EditorFileType::World),
    ("onlyShowAdjacentMaps", EditorFileType::World),
    ("tilesets", EditorFileType::Map),
    ("orientation", EditorFileType::Map),
    ("layers", EditorFileType::Map),
    ("object", EditorFileType::Template),
    ("tilewidth", EditorFileType::Tileset),
];

/// Parses a Tiled or LDtk file, and returns whether it is a map, a project, a tileset or something else.
pub fn editor_file_type(source: &Arc<SourceText>) -> Result<EditorFileType, Problem> {
    file_type_of(&Document::parse(source)?.root())
}

/// Returns what a parsed Tiled or LDtk file holds, judging by its root's tag in XML, or its root's fields in JSON.
pub fn file_type_of(root: &DocumentNode) -> Result<EditorFileType, Problem> {
    if !root.is_json_object() {
        return Ok(match root.tag() {
            Some("map") => EditorFileType::Map,
            Some("tileset") => EditorFileType::Tileset,
            Some("template") => EditorFileType::Template,
            _ => EditorFileType::Other,
        });
    }
    for (field, file_type) in IDENTIFYING_FIELDS {
        if root.has(field)? {
            return Ok(file_type);
        }
    }
    Ok(EditorFileType::Other)
}
