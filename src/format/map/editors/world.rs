//! Reads Tiled's `.world` files. A world is a list of maps, each with its position in pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::{DVec2, dvec2};
use regex_lite::{Regex, RegexBuilder};

use super::document::Document;
use super::file_type::{EditorFileType, file_type_of};
use super::node::DocumentNode;
use super::tiled;
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, MapLayer, PropertyValue, RoomPosition, TileId};
use crate::format::{Files, is_map_file};
use crate::rules::{Detail, FilePosition, MAX_ROOMS, Message, Problem};

/// Patterns are limited because each one is tried on every file in the folder.
const MAX_PATTERNS: usize = 32;
const MAX_REGEX_BYTES: usize = 16 << 10;

/// A mistake in a Tiled world.
pub enum WorldError {
    NoMaps,
    NoMapMatchesPattern,
    TooManyMaps,
    TooManyPatterns,
    /// `cause` is the regular expression parser's own description.
    BadRegex {
        cause: String,
    },
    /// A pattern's regular expression doesn't have exactly two groups.
    WrongGroupCount,
    /// The world lists a file that isn't a Tiled map.
    NotAMap {
        path: PathBuf,
    },
}

impl Detail for WorldError {}

/// A note about how a map of a Tiled world was read.
pub enum WorldNote {
    /// The legend key `tile:number` would mean different tiles in different maps, so it means the one in `map`.
    AmbiguousTileNumber {
        number: u32,
        map: String,
        /// The tile's name as `TILESET/ID`, if its tileset has a name.
        full_name: Option<String>,
    },
    /// The map has a legend file beside it, which a world doesn't use.
    LegendIgnored { map: String },
}

impl Detail for WorldNote {}

/// A parsed Tiled world. Its maps are read only when they are asked for.
pub struct TiledWorld {
    /// Each map's file name without its extension. If that is already taken, it is the path as the world gives it.
    pub names: Vec<String>,
    pub positions: Vec<RoomPosition>,
    map_files: Vec<MapFile>,
    /// The tile that each of the legend's `tile:NUMBER` keys means in this world.
    numbered_tiles: BTreeMap<u32, NumberedTile>,
}

/// The file of one of a world's maps.
struct MapFile {
    path: PathBuf,
    /// Where the world's own file names it.
    named_at: FilePosition,
}

/// The tile that a number in the legend stands for.
struct NumberedTile {
    tile: TileId,
    /// The index of the map in which the tile has that number.
    map: usize,
}

/// A map as the world lists it, or as a pattern finds it.
struct WorldEntry {
    file_name: String,
    corner: DVec2,
    /// Zero if the world doesn't give it.
    size: DVec2,
    place: FilePosition,
}

impl TiledWorld {
    /// Reads the names and positions of a world's maps from the `root` of its file. A map that is listed twice counts
    /// once.
    pub fn read(root: &DocumentNode, files: &Files) -> Result<Self, Problem> {
        let mut world =
            Self { names: Vec::new(), positions: Vec::new(), map_files: Vec::new(), numbered_tiles: BTreeMap::new() };
        for WorldEntry { file_name, corner, size, place } in read_entries(root, files)? {
            let path = files.resolve_reference_ignoring_case(&root.source().path, &file_name);
            if world.map_files.iter().any(|known| known.path == path) {
                continue;
            }
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            world.names.push(if world.names.contains(&stem) { file_name } else { stem });
            world.positions.push(RoomPosition {
                plane: String::new(),
                corner,
                size: None,
                listed_size: (size.min_element() > 0.0).then_some(size),
                is_in_linear_layout: false,
            });
            world.map_files.push(MapFile { path, named_at: place });
        }
        Ok(world)
    }

    /// Returns the path of the world's map at `index`.
    pub fn map_path(&self, index: usize) -> &Path {
        &self.map_files[index].path
    }

    /// Decides which tile each of `numbers` stands for in the whole world, and stores the answers.
    ///
    /// The numbers come from keys such as `tile:7` in the legend, the file in which the designer says what tiles are.
    /// But each Tiled map numbers its tiles in its own way. So 7 is taken to mean tile 7 of the first map that has
    /// placed one.
    pub fn resolve_tile_numbers(&mut self, mut numbers: BTreeSet<u32>, files: &mut Files) {
        let memory_budget = &mut Quota::memory();
        for index in 0..self.map_files.len() {
            if numbers.is_empty() {
                break;
            }
            // A map that can't be read is reported later, when it is needed as a room.
            let Ok(map) = self.read_map(index, files, memory_budget) else { continue };
            for tile in map.layers.into_iter().flat_map(|layer| layer.pieces).filter_map(|piece| piece.tile) {
                if let Some(number) = tile.number
                    && numbers.remove(&number)
                {
                    self.numbered_tiles.insert(number, NumberedTile { tile, map: index });
                }
            }
        }
    }

    /// Reads the world's map at `index`, with its tiles renumbered so that each `tile:NUMBER` key in the legend selects
    /// the same tile in every map.
    pub fn read_room(&self, index: usize, files: &mut Files, memory_budget: &mut Quota) -> Result<EditorMap, Problem> {
        let mut map = self.read_map(index, files, memory_budget)?;
        let mut notes = BTreeSet::new();
        for tile in map.pieces_mut().filter_map(|piece| piece.tile.as_mut()) {
            if let Some(note) = self.renumber_tile(tile) {
                notes.insert(Message::from(note));
            }
        }
        map.notes.extend(notes);
        Ok(map)
    }

    /// Changes the number of `tile`, from one of the world's maps, so that a legend key such as `tile:7` selects the
    /// same tile in every map.
    ///
    /// If a key means this tile, the tile gets that key's number. If the tile's own number belongs to a key that means
    /// another tile, the tile loses that number, and a note about the clash is returned.
    fn renumber_tile(&self, tile: &mut TileId) -> Option<WorldNote> {
        // A tileset with neither a name nor an image can't be recognised in another map.
        if tile.tileset == Default::default() {
            return None;
        }
        let mut note = None;
        if let Some(number) = tile.number
            && let Some(meant) = self.numbered_tiles.get(&number)
        {
            if meant.tile.is_same_tile(tile) {
                return None;
            }
            let map = self.names[meant.map].clone();
            note = Some(WorldNote::AmbiguousTileNumber { number, map, full_name: meant.tile.full_name() });
            tile.number = None;
        }
        if let Some((&number, _)) = self.numbered_tiles.iter().find(|(_, meant)| meant.tile.is_same_tile(tile)) {
            tile.number = Some(number);
        }
        note
    }

    /// Reads the world's map at `index` as a room, leaving its tiles with the map's own numbers.
    fn read_map(&self, index: usize, files: &mut Files, memory_budget: &mut Quota) -> Result<EditorMap, Problem> {
        let MapFile { path, named_at } = &self.map_files[index];
        let source = files.read_referenced_text("map", path, named_at)?;
        let document = Document::parse(&source)?;
        let root = document.root();
        if file_type_of(&root)? != EditorFileType::Map {
            return Err(Problem::new(WorldError::NotAMap { path: path.clone() }).at(named_at.clone()));
        }
        let mut map = tiled::read_map(&root, files).map_err(|problem| problem.in_file(path.display()))?;
        let layer_bytes: usize = map.layers.iter().map(MapLayer::bytes).sum();
        memory_budget.spend(source.text.len() + layer_bytes + map.cell_count())?;

        map.name = self.names[index].clone();
        map.is_room = true;
        prefix_object_ids(&mut map, &self.names[index]);
        if files.contains(&path.with_extension("legend.toml")) {
            map.notes.push(WorldNote::LegendIgnored { map: map.name.clone() }.into());
        }
        Ok(map)
    }
}

/// Changes each object id in `map`, and each reference to one, from `ID` to `PREFIX/ID`.
///
/// Every Tiled map numbers its objects from 1, so the ids would otherwise clash when maps are joined.
fn prefix_object_ids(map: &mut EditorMap, prefix: &str) {
    let add_prefix = |id: &mut String| {
        if !id.is_empty() {
            *id = format!("{prefix}/{id}");
        }
    };
    for piece in map.pieces_mut() {
        if let Some(object) = &mut piece.object {
            add_prefix(&mut object.id);
        }
        for value in piece.properties.iter_mut().flat_map(|property| &mut property.values) {
            if let PropertyValue::Reference(id) = value {
                add_prefix(id);
            }
        }
    }
}

/// Returns the maps that a Tiled world lists, followed by those that its patterns match. Fails if there are none, or
/// too many.
fn read_entries(root: &DocumentNode, files: &Files) -> Result<Vec<WorldEntry>, Problem> {
    // One more than the limit is enough to show that there are too many.
    let max_entries = MAX_ROOMS + 1;
    let mut entries = Vec::new();
    for map in root.json_list("maps")?.take(max_entries) {
        let name = map.require("fileName")?;
        entries.push(WorldEntry {
            file_name: name.content()?.into_owned(),
            size: map.point("width", "height")?,
            corner: map.point("x", "y")?,
            place: name.place(),
        });
    }

    let patterns: Vec<DocumentNode> = root.json_list("patterns")?.take(MAX_PATTERNS + 1).collect();
    if let Some(extra) = patterns.get(MAX_PATTERNS) {
        return Err(extra.problem(WorldError::TooManyPatterns));
    }
    for pattern in &patterns {
        entries.extend(find_maps_matching(pattern, files)?);
        entries.truncate(max_entries);
    }

    if entries.len() > MAX_ROOMS {
        return Err(Problem::new(WorldError::TooManyMaps));
    }
    if entries.is_empty() {
        return Err(match patterns.first() {
            Some(pattern) => pattern.problem(WorldError::NoMapMatchesPattern),
            None => Problem::new(WorldError::NoMaps),
        });
    }
    Ok(entries)
}

/// Returns the maps in a Tiled world's folder whose names match one of the world's patterns.
///
/// The pattern's regular expression captures a column and a row from each name, and those give the map's position.
fn find_maps_matching(pattern: &DocumentNode, files: &Files) -> Result<Vec<WorldEntry>, Problem> {
    let regex = compile_regex(&pattern.require("regexp")?)?;
    let spacing = dvec2(pattern.number("multiplierX")?.unwrap_or(1.0), pattern.number("multiplierY")?.unwrap_or(1.0));
    let offset = pattern.point("offsetX", "offsetY")?;
    let given_size = pattern.point("mapWidth", "mapHeight")?;
    let size = DVec2::select(given_size.cmpgt(DVec2::ZERO), given_size, spacing.abs());

    let mut entries = Vec::new();
    for file_name in files.sibling_names(&pattern.source().path) {
        // A pattern can match part of a name, so it would also find backups and legends.
        if is_map_file(file_name.as_ref())
            && let Some(column_and_row) = capture_column_and_row(&regex, &file_name)
        {
            let corner = column_and_row * spacing + offset;
            entries.push(WorldEntry { file_name, corner, size, place: pattern.place() });
        }
    }
    Ok(entries)
}

/// Matches `file_name` against `regex`, and returns its two groups as integers. Returns `None` if either step fails.
fn capture_column_and_row(regex: &Regex, file_name: &str) -> Option<DVec2> {
    let captures = regex.captures(file_name)?;
    let column: i32 = captures.get(1)?.as_str().parse().ok()?;
    let row: i32 = captures.get(2)?.as_str().parse().ok()?;
    Some(dvec2(column.into(), row.into()))
}

/// Compiles the `regexp` field of a Tiled world's pattern. It must have two groups, for a map's column and row.
fn compile_regex(field: &DocumentNode) -> Result<Regex, Problem> {
    let regex = RegexBuilder::new(&field.content()?)
        .size_limit(MAX_REGEX_BYTES)
        .build()
        .map_err(|error| field.problem(WorldError::BadRegex { cause: error.to_string() }))?;
    // The whole match counts as one more group.
    if regex.captures_len() != 3 {
        return Err(field.problem(WorldError::WrongGroupCount));
    }
    Ok(regex)
}
