//! Finds the legend files that belong to a map's tilesets, and so to every map that uses those.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::Files;
use crate::format::map::editors::document::Document;
use crate::format::map::editors::node::DocumentNode;
use crate::rules::{Problem, SourceText};

/// A map may list more tilesets than this, but the rest have no legends.
const MAX_TILESETS: usize = 64;

/// Returns where the legend of each tileset of the Tiled map `source` would be, in the map's order. That is beside the
/// tileset's own file, or beside the image of an embedded tileset, as `tiles.tsx.legend.toml` is beside `tiles.tsx`.
///
/// There are none for any other file, or for one that has a mistake, which the map's reader reports.
pub fn tileset_legend_paths(source: &Arc<SourceText>, files: &Files) -> Vec<PathBuf> {
    let Ok(document) = Document::parse(source) else { return Vec::new() };
    let root = document.root();
    let Ok(tilesets) = root.list("tilesets", &["tileset"]) else { return Vec::new() };
    let names = tilesets.take(MAX_TILESETS).filter_map(|tileset| file_name_of(&tileset).ok());
    let paths = names.map(|name| files.resolve_reference(&source.path, &name));
    // The folder of a file that is missing may be missing too, so its legend is beside the map.
    let place_of = |path: PathBuf| {
        if files.has_file(&path) { Some(path) } else { Some(source.path.with_file_name(path.file_name()?)) }
    };
    paths.filter_map(place_of).map(|path| path.with_added_extension("legend.toml")).collect()
}

fn file_name_of(tileset: &DocumentNode) -> Result<String, Problem> {
    if tileset.has("source")? {
        return tileset.text("source");
    }
    // In JSON the image is a string, and in XML it is an element.
    let image = tileset.require("image")?;
    match image.text("source") {
        Ok(name) if !name.is_empty() => Ok(name),
        _ => tileset.text("image"),
    }
}
