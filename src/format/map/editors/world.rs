//! Tiled's `.world` files: a list of maps, each with its place in pixels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::DVec2;
use regex_lite::{Regex, RegexBuilder};

use super::content::{EditorFileType, content_of};
use super::node::{Document, DocumentNode};
use super::tiled;
use crate::format::map::model::{EditorMap, MapLayer, PropertyValue, RoomPosition, TileId};
use crate::format::map::{limits::Quota, wording::quoted};
use crate::format::{Files, is_map_file};
use crate::rules::{FilePosition, MAX_ROOMS, Problem};

/// Each is tried on every file of the folder.
const MOST_PATTERNS: usize = 32;
const MOST_REGEX_BYTES: usize = 16 << 10;

pub struct TiledWorld {
    /// Each map's stem or, if several have it, its name as the file gives it.
    pub names: Vec<String>,
    pub positions: Vec<RoomPosition>,
    /// Each with where it is named.
    paths: Vec<(PathBuf, FilePosition)>,
    /// What each of the legend's `tile:NUMBER` keys means in this world.
    numbered: BTreeMap<u32, NumberedTile>,
}

struct NumberedTile {
    tile: TileId,
    /// The index of the map whose number it is.
    map: usize,
}

/// A map as the world lists it.
struct Listed {
    file: String,
    corner: DVec2,
    size: DVec2,
    place: FilePosition,
}

impl TiledWorld {
    pub fn read(root: &DocumentNode, files: &Files) -> Result<Self, Problem> {
        let (from, mut maps) = (&root.source().path, Vec::new());
        for map in root.list("maps", &[])?.take(MAX_ROOMS + 1) {
            let name = map.require("fileName")?;
            let file = name.content()?.into_owned();
            let size = map.point("width", "height")?;
            maps.push(Listed { file, corner: map.point("x", "y")?, size, place: name.place() });
        }
        let patterns = Vec::from_iter(root.list("patterns", &[])?.take(MOST_PATTERNS + 1));
        if let Some(extra) = patterns.get(MOST_PATTERNS) {
            return Err(extra.problem("the world has too many patterns; the limit is 32"));
        }
        for pattern in &patterns {
            let (regex, step, offset) = (regex(pattern)?, multipliers(pattern)?, pattern.point("offsetX", "offsetY")?);
            let size = pattern.point("mapWidth", "mapHeight")?;
            let size = DVec2::select(size.cmpgt(DVec2::ZERO), size, step.abs());
            // A pattern isn't anchored, so it would find backups and legends too.
            let placed =
                files.sibling_names(from).into_iter().filter(|it| is_map_file(it.as_ref())).filter_map(|name| {
                    let numbers = regex.captures(&name)?;
                    let number = |group| numbers.get(group)?.as_str().parse::<i32>().ok().map(f64::from);
                    let corner = DVec2::new(number(1)?, number(2)?) * step + offset;
                    Some(Listed { file: name.clone(), corner, size, place: pattern.place() })
                });
            maps.extend(placed.take((MAX_ROOMS + 1).saturating_sub(maps.len())));
        }
        match maps.len() {
            0 if !patterns.is_empty() => return Err(patterns[0].problem("no map beside the world matches a pattern")),
            0 => return Err(Problem::new("the world has no maps; add some under World > Add the current map")),
            count if count > MAX_ROOMS => return Err(Problem::new("the world has too many maps; the limit is 2,000")),
            _ => {}
        }
        let mut world = Self { names: Vec::new(), positions: Vec::new(), paths: Vec::new(), numbered: BTreeMap::new() };
        for Listed { file: name, corner, size, place } in maps {
            let path = files.resolve_reference_ignoring_case(from, &name);
            if world.paths.iter().all(|(known, _)| *known != path) {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                world.names.push(if world.names.contains(&stem) { name } else { stem });
                let listed_size = (size.min_element() > 0.0).then_some(size);
                world.positions.push(RoomPosition {
                    plane: String::new(),
                    corner,
                    size: None,
                    listed_size,
                    is_in_a_row: false,
                });
                world.paths.push((path, place));
            }
        }
        Ok(world)
    }

    pub fn path(&self, index: usize) -> &Path {
        &self.paths[index].0
    }

    /// Settles which tile each of `numbers` means. Every map numbers its tiles in its own way, so that is the tile
    /// with that number in the first map that uses the number.
    pub fn number_tiles(&mut self, mut numbers: BTreeSet<u32>, files: &mut Files) {
        let quota = &mut Quota::memory();
        for index in 0..self.paths.len() {
            if numbers.is_empty() {
                break;
            }
            // A map that can't be read is reported when it is wanted as a room.
            let Ok(map) = self.read_map(index, files, quota) else { continue };
            for tile in map.layers.into_iter().flat_map(|layer| layer.pieces).filter_map(|piece| piece.tile) {
                if let Some(number) = tile.number.filter(|number| numbers.remove(number)) {
                    self.numbered.insert(number, NumberedTile { tile, map: index });
                }
            }
        }
    }

    pub fn room(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<EditorMap, Problem> {
        let mut map = self.read_map(index, files, quota)?;
        let mut notes = BTreeSet::new();
        for tile in map.layers.iter_mut().flat_map(|layer| &mut layer.pieces).filter_map(|piece| piece.tile.as_mut()) {
            // A tileset with neither a name nor an image can't be recognised in another map.
            if tile.tileset == Default::default() {
                continue;
            }
            let is_same = |other: &TileId| other.tileset == tile.tileset && other.local == tile.local;
            let meant = tile.number.and_then(|number| self.numbered.get_key_value(&number));
            if meant.is_some_and(|(_, meant)| is_same(&meant.tile)) {
                continue;
            }
            let other_number = self.numbered.iter().find(|(_, it)| is_same(&it.tile)).map(|(&number, _)| number);
            if let Some((number, meant)) = meant {
                let key = meant.tile.full_name().unwrap_or_else(|| "TILESET/ID".into());
                notes.insert(format!(
                    "the maps number their tiles differently, so `tile:{number}` is taken to mean that tile of {}; \
                     `tile:{key}` names it in any map",
                    quoted(&self.names[meant.map])
                ));
            }
            if meant.is_some() || other_number.is_some() {
                tile.number = other_number;
            }
        }
        map.notes.extend(notes.into_iter().map(Into::into));
        Ok(map)
    }

    /// The map, with its own numbers for its tiles.
    fn read_map(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<EditorMap, Problem> {
        let ((path, place), name) = (&self.paths[index], &self.names[index]);
        let source = files.read_referenced_text("map", path, place)?;
        let document = Document::parse(&source)?;
        if content_of(&document.root())? != EditorFileType::Map {
            let cause = format!("can't read the map {}: it isn't a Tiled map", path.display());
            return Err(Problem::new(cause).at(place.clone()));
        }
        let mut map = tiled::read(&document.root(), files).map_err(|problem| problem.in_file(path.display()))?;
        let layers: usize = map.layers.iter().map(MapLayer::bytes).sum();
        quota.spend(source.text.len() + layers + map.cell_count())?;
        // Each map counts its objects from 1.
        for piece in map.layers.iter_mut().flat_map(|layer| &mut layer.pieces) {
            let items = piece.properties.iter_mut().flat_map(|property| &mut property.values);
            let references =
                items.filter_map(|item| if let PropertyValue::Reference(id) = item { Some(id) } else { None });
            let ids = references.chain(piece.object.as_mut().map(|object| &mut object.id));
            ids.filter(|id| !id.is_empty()).for_each(|id| *id = format!("{name}/{id}"));
        }
        let own_legend = files.contains(&path.with_extension("legend.toml"));
        let note = || format!("the legend beside {} is left out: a world has one for all its maps", quoted(name));
        map.notes.extend(own_legend.then(note).map(Into::into));
        Ok(EditorMap { name: name.clone(), is_room: true, ..map })
    }
}

fn regex(pattern: &DocumentNode) -> Result<Regex, Problem> {
    let given = pattern.require("regexp")?;
    let regex = RegexBuilder::new(&given.content()?).size_limit(MOST_REGEX_BYTES).build();
    let regex = regex.map_err(|cause| given.problem(format!("bad `regexp`: {cause}")))?;
    match regex.captures_len() {
        3 => Ok(regex),
        _ => Err(given.problem("a `regexp` must have just two groups: a map's column and its row")),
    }
}

fn multipliers(pattern: &DocumentNode) -> Result<DVec2, Problem> {
    Ok(DVec2::new(pattern.number("multiplierX")?.unwrap_or(1.0), pattern.number("multiplierY")?.unwrap_or(1.0)))
}
