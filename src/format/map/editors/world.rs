//! Tiled's `.world` files: a list of maps, each with its place in pixels.

use std::path::PathBuf;

use glam::DVec2;
use regex_lite::Regex;

use super::content::{Content, content_of};
use super::node::{Document, Node};
use super::tiled;
use crate::format::map::model::{Item, Map, Position};
use crate::format::map::{limits::Quota, wording::quoted};
use crate::format::{Files, is_editors};
use crate::rules::{MAX_ROOMS, Place, Problem};

pub struct TiledWorld {
    /// Each map's stem or, if several have it, its name as the file gives it.
    pub names: Vec<String>,
    pub positions: Vec<Position>,
    /// Each with where it is named.
    paths: Vec<(PathBuf, Place)>,
}

impl TiledWorld {
    pub fn read(root: &Node, files: &Files) -> Result<Self, Problem> {
        let (from, mut maps) = (&root.source().path, Vec::new());
        for map in root.list("maps", &[])?.take(MAX_ROOMS + 1) {
            let name = map.require("fileName")?;
            maps.push((name.content()?.into_owned(), map.point("x", "y")?, name.place()));
        }
        for pattern in root.list("patterns", &[])?.take(MAX_ROOMS) {
            let (regex, step) = (regex(&pattern)?, multipliers(&pattern)?);
            let (offset, names) = (pattern.point("offsetX", "offsetY")?, files.names_beside(from));
            let placed = names.into_iter().filter_map(|name| {
                let numbers = regex.captures(&name)?;
                let number = |group| numbers.get(group)?.as_str().parse::<i32>().ok().map(f64::from);
                let corner = DVec2::new(number(1)?, number(2)?) * step + offset;
                // The pattern isn't anchored, so it finds backups and legends too.
                is_editors(name.as_ref()).then(|| (name.clone(), corner, pattern.place()))
            });
            maps.extend(placed.take((MAX_ROOMS + 1).saturating_sub(maps.len())));
        }
        match maps.len() {
            0 => return Err(Problem::new("the world has no maps; add some under World > Add the current map")),
            count if count > MAX_ROOMS => return Err(Problem::new("the world has too many maps; the limit is 2,000")),
            _ => {}
        }
        let mut world = Self { names: Vec::new(), positions: Vec::new(), paths: Vec::new() };
        for (name, corner, place) in maps {
            let path = files.linked_in_any_case(from, &name);
            if world.paths.iter().all(|(known, _)| *known != path) {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                world.names.push(if world.names.contains(&stem) { name } else { stem });
                world.positions.push(Position { plane: String::new(), corner, size: None });
                world.paths.push((path, place));
            }
        }
        Ok(world)
    }

    pub fn room(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<Map, Problem> {
        let ((path, place), name) = (&self.paths[index], &self.names[index]);
        let source = files.text_of("map", path, place)?;
        let document = Document::parse(&source)?;
        if content_of(&document.root())? != Content::Map {
            return Err(
                Problem::new(format!("can't read the map {}: it isn't a Tiled map", path.display())).at(place.clone())
            );
        }
        let mut map = tiled::read(&document.root(), files).map_err(|problem| problem.in_file(path.display()))?;
        let cells = map.layers.iter().flat_map(|layer| &layer.blocks).map(|block| size_of_val(&block.cells[..]));
        quota.spend(source.text.len() + cells.sum::<usize>() + map.terrain.size().element_product() as usize)?;
        // Each map counts its objects from 1.
        for piece in map.layers.iter_mut().flat_map(|layer| &mut layer.pieces) {
            let items = piece.properties.iter_mut().flat_map(|property| &mut property.items);
            let references = items.filter_map(|item| if let Item::Reference(id) = item { Some(id) } else { None });
            let ids = references.chain(piece.object.as_mut().map(|object| &mut object.id));
            ids.filter(|id| !id.is_empty()).for_each(|id| *id = format!("{name}/{id}"));
        }
        let own_legend = files.has(&path.with_extension("legend.toml"));
        let note = || format!("the legend beside {} is left out: a world has one for all its maps", quoted(name));
        map.notes.extend(own_legend.then(note));
        Ok(Map { name: name.clone(), is_room: true, ..map })
    }
}

fn regex(pattern: &Node) -> Result<Regex, Problem> {
    let given = pattern.require("regexp")?;
    let regex = Regex::new(&given.content()?).map_err(|cause| given.problem(format!("bad `regexp`: {cause}")))?;
    match regex.captures_len() {
        3 => Ok(regex),
        _ => Err(given.problem("a `regexp` must have just two groups: a map's column and its row")),
    }
}

fn multipliers(pattern: &Node) -> Result<DVec2, Problem> {
    Ok(DVec2::new(pattern.number("multiplierX")?.unwrap_or(1.0), pattern.number("multiplierY")?.unwrap_or(1.0)))
}
