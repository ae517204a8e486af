//! Tells what an editor's XML or JSON holds, whatever the file is called.

use std::sync::Arc;

use super::node::{Document, Node};
use crate::rules::{Problem, Source};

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

pub fn content(source: &Arc<Source>) -> Result<Content, Problem> {
    content_of(&Document::parse(source)?.root())
}

pub fn content_of(root: &Node) -> Result<Content, Problem> {
    if !root.is_json_object() {
        let tags = [("map", Content::Map), ("tileset", Content::Tileset), ("template", Content::Template)];
        return Ok(tags.iter().find(|it| root.tag() == Some(it.0)).map_or(Content::Other, |it| it.1));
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
