//! Tells what an editor's XML or JSON holds, whatever the file is called.

use std::sync::Arc;

use super::node::{Document, DocumentNode};
use crate::rules::{Problem, SourceText};

/// What an editor's XML or JSON holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditorFileType {
    Map,
    Project,
    World,
    Room,
    SimplifiedExport,
    Tileset,
    Template,
    Other,
}

pub fn editor_file_type(source: &Arc<SourceText>) -> Result<EditorFileType, Problem> {
    content_of(&Document::parse(source)?.root())
}

pub fn content_of(root: &DocumentNode) -> Result<EditorFileType, Problem> {
    if !root.is_json_object() {
        let tags = [
            ("map", EditorFileType::Map),
            ("tileset", EditorFileType::Tileset),
            ("template", EditorFileType::Template),
        ];
        return Ok(tags.iter().find(|it| root.tag() == Some(it.0)).map_or(EditorFileType::Other, |it| it.1));
    }
    // Early JSON doesn't say what it is.
    let telltales = [
        ("layerInstances", EditorFileType::Room),
        // So LDtk spells it.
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
    for (field, content) in telltales {
        if root.get(field)?.is_some() {
            return Ok(content);
        }
    }
    Ok(EditorFileType::Other)
}
