//! Tiled's maps, in XML or JSON, from any version.

pub mod classes;
pub mod geometry;
pub mod library;
mod object;
pub mod pictures;
mod project_file;
mod properties;
mod shapes;
pub mod tileset;

use std::{iter::repeat, rc::Rc, sync::Arc};

use glam::{DVec2, dvec2};

use super::cells::{self, Packing};
use super::node::DocumentNode;
use crate::format::Files;
use crate::format::map::limits::{Quota, limit_objects};
use crate::format::map::model::{CellBlock, EditorMap, LayerLabel, MapLayer, Property};
use crate::format::map::wording::{listed, unused_settings};
use crate::rules::{Problem, Terrain};
use classes::{Classes, Usage};
use library::Library;

const LAYER_TAGS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];
const DEEPEST_GROUP: usize = 32;

/// A layer that is no group, with what its groups pass down to it.
pub struct Leaf<'a> {
    pub node: DocumentNode<'a>,
    pub sort: String,
    pub groups: Vec<Rc<DocumentNode<'a>>>,
    headings: Vec<Arc<LayerLabel>>,
    /// In pixels.
    pub offset: DVec2,
    pub chunks: Vec<Chunk<'a>>,
}

/// A tile layer's data, or a part of it, still packed.
pub struct Chunk<'a> {
    pub data: DocumentNode<'a>,
    pub packing: Rc<Packing>,
    pub corner: DVec2,
    pub size: [usize; 2],
}

pub fn read(root: &DocumentNode, files: &mut Files) -> Result<EditorMap, Problem> {
    let classes = project_file::classes_of_map(&root.source().path, files);
    let leaves = leaves(root, &[], DVec2::ZERO, &classes)?;
    let objects = leaves.iter().map(|leaf| leaf.node.list("objects", &["object"]).map(Iterator::count));
    limit_objects(objects.sum::<Result<_, _>>()?)?;
    check_orientation(root, &leaves)?;
    let cell = dvec2(root.whole("tilewidth", 1)?.into(), root.whole("tileheight", 1)?.into());
    let (origin, [width, height]) = extent(root, &leaves)?;
    let terrain = Terrain::new(width, height).map_err(|problem| problem.at(root.place()))?;
    let mut quota = Quota::memory();
    for chunk in leaves.iter().flat_map(|leaf| &leaf.chunks) {
        quota.spend_cells(chunk.size).map_err(|problem| problem.at(chunk.data.place()))?;
    }

    let mut library = Library::new(root, classes.clone(), files, quota)?;
    let layers = leaves.into_iter().map(|leaf| layer(leaf, origin, cell, &mut library)).collect::<Result<_, _>>()?;
    let mut notes = Vec::from_iter(unused_settings("map", &properties::read(root, &classes)?));
    notes.extend(classes.note.clone().map(Into::into));
    let origin = root.flag("infinite")?.then_some(origin);
    Ok(EditorMap {
        layers,
        notes,
        infinite_origin: origin,
        ..EditorMap::new(root.source().stem(), terrain, cell, root.source())
    })
}

pub fn check_orientation(root: &DocumentNode, leaves: &[Leaf]) -> Result<(), Problem> {
    let Some(node) = root.get("orientation")? else { return Ok(()) };
    let orientation = node.content()?;
    if orientation.eq_ignore_ascii_case("orthogonal") {
        return Ok(());
    }
    let layers = listed(leaves.iter().map(|leaf| leaf.headings[0].name.as_str()));
    Err(node.problem(format!(
        "the map is {orientation}, with the layers {layers}. Only an orthogonal map can be played, whatever a legend \
         says: set Orientation to Orthogonal under Map > Map Properties"
    )))
}

/// The layers in `parent`, which is a map or a group within `groups`, from back to front.
pub fn leaves<'a>(
    parent: &DocumentNode<'a>,
    groups: &[Arc<LayerLabel>],
    offset: DVec2,
    classes: &Classes,
) -> Result<Vec<Leaf<'a>>, Problem> {
    if groups.len() > DEEPEST_GROUP {
        return Err(parent.problem(format!("groups are nested too deeply; the limit is {DEEPEST_GROUP}")));
    }
    let mut all = Vec::new();
    for node in parent.list("layers", LAYER_TAGS)? {
        let (name, class, properties) = (node.text("name")?, node.text("class")?, properties::read(&node, classes)?);
        let headings = [&[Arc::new(LayerLabel { name, class, properties, place: node.place() })], groups].concat();
        let offset = offset + node.point("offsetx", "offsety")?;
        let sort = node.tag().map_or_else(|| node.text("type"), |tag| Ok(tag.into()))?;
        if sort == "group" {
            let (mut inner, group) = (leaves(&node, &headings, offset, classes)?, Rc::new(node));
            inner.iter_mut().for_each(|leaf| leaf.groups.push(group.clone()));
            all.append(&mut inner);
        } else {
            let chunks = if sort == "layer" || sort == "tilelayer" { chunks(&node)? } else { Vec::new() };
            all.push(Leaf { chunks, node, sort, groups: Vec::new(), headings, offset });
        }
    }
    Ok(all)
}

fn chunks<'a>(layer: &DocumentNode<'a>) -> Result<Vec<Chunk<'a>>, Problem> {
    // XML wraps in a `<data>` what JSON keeps in the layer.
    let holder = layer.get("data")?.filter(|data| data.tag().is_some()).unwrap_or_else(|| layer.clone());
    let packing = Rc::new(Packing { encoding: holder.text("encoding")?, compression: holder.text("compression")? });
    let chunk = |node: &DocumentNode<'a>, data: DocumentNode<'a>| {
        let size = [node.whole("width", 0)? as usize, node.whole("height", 0)? as usize];
        Ok(Chunk { data, packing: packing.clone(), corner: node.point("x", "y")?.round(), size })
    };
    let own_data =
        |node: DocumentNode<'a>| chunk(&node, if node.tag().is_some() { node.clone() } else { node.require("data")? });
    let chunks: Vec<Chunk> = holder.list("chunks", &["chunk"])?.map(own_data).collect::<Result<_, _>>()?;
    // To Tiled, a layer with no data is empty.
    let is_blank = |data: &DocumentNode| {
        Ok::<_, Problem>(data.tag().is_some() && data.get("tile")?.is_none() && data.content()?.trim().is_empty())
    };
    match layer.get("data")? {
        Some(data) if chunks.is_empty() && !is_blank(&data)? => Ok(vec![chunk(layer, data)?]),
        _ => Ok(chunks),
    }
}

/// The editor's column and row of the level's top left cell, and the level's size.
pub fn extent(root: &DocumentNode, leaves: &[Leaf]) -> Result<(DVec2, [usize; 2]), Problem> {
    let far_corner = |chunk: &Chunk| chunk.corner + DVec2::from(chunk.size.map(|side| side as f64));
    let boxes = leaves.iter().flat_map(|leaf| &leaf.chunks).map(|chunk| (chunk.corner, far_corner(chunk)));
    Ok(match boxes.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))) {
        Some((min, max)) if root.flag("infinite")? => (min, (max - min).to_array().map(|side| side as usize)),
        // Its objects will give it a size.
        None if root.flag("infinite")? => (DVec2::ZERO, [1, 1]),
        _ => (DVec2::ZERO, [root.whole("width", 0)? as usize, root.whole("height", 0)? as usize]),
    })
}

impl Leaf<'_> {
    /// Its own factor, times those of its groups.
    pub fn parallax(&self) -> Result<DVec2, Problem> {
        let factor = |node: &DocumentNode, name| node.number(name).map(|factor| factor.unwrap_or(1.0));
        let nodes = self.groups.iter().map(|group| &**group).chain([&self.node]);
        nodes.map(|node| Ok(dvec2(factor(node, "parallaxx")?, factor(node, "parallaxy")?))).product()
    }
}

fn layer(leaf: Leaf, origin: DVec2, cell: DVec2, library: &mut Library) -> Result<MapLayer, Problem> {
    let has_parallax = leaf.parallax()? != DVec2::ONE;
    let headings = leaf.headings.iter().map(|heading| with_defaults(heading, library)).collect::<Result<_, _>>()?;
    let mut layer = MapLayer { labels: headings, has_parallax, ..MapLayer::default() };
    let shift = leaf.offset / cell - origin;
    match leaf.sort.as_str() {
        "layer" | "tilelayer" => {
            let block = |chunk: &Chunk| {
                let mut cells = cells::read(&chunk.data, &chunk.packing, layer.name(), chunk.size)?;
                cells.iter_mut().filter(|gid| tileset::is_blank(**gid)).for_each(|gid| *gid = 0);
                Ok(CellBlock { corner: chunk.corner + shift, cell_side: 1.0, width: chunk.size[0].max(1), cells })
            };
            let blocks = leaf.chunks.iter().map(block).collect::<Result<_, Problem>>()?;
            let mut gids = Vec::new();
            let pieces = |gid| library.tilesets.pieces_in_cell(gid, cell, &library.classes);
            layer.fill(blocks, &mut library.quota, |gid| {
                gids.push(gid);
                pieces(gid).swap_remove(0)
            })?;
            let extras = gids.iter().enumerate().flat_map(|(index, &gid)| repeat(index).zip(pieces(gid).split_off(1)));
            layer.stack(extras.collect(), &mut library.quota)?;
        }
        "objectgroup" => {
            // The art finds an object's piece by its index, so any more pieces go at the end.
            let mut extras = MapLayer::default();
            for node in leaf.node.list("objects", &["object"])? {
                let template = library.template(&node)?;
                for piece in object::read(&node, &template, &library.tilesets, &library.classes, cell, shift)? {
                    let owner = if piece.is_extra_shape { &mut extras } else { &mut layer };
                    owner.add(piece, &mut library.quota)?;
                }
            }
            layer.pieces.append(&mut extras.pieces);
        }
        "imagelayer" => layer.art_only = Some("it is an image"),
        _ => layer.art_only = Some("it holds neither tiles nor objects"),
    }
    Ok(layer)
}

/// `heading`, with the default values of its class.
fn with_defaults(heading: &Arc<LayerLabel>, library: &mut Library) -> Result<Arc<LayerLabel>, Problem> {
    let defaults = library.classes.defaults(&heading.class, Usage::Layer);
    if defaults.is_empty() {
        return Ok(heading.clone());
    }
    let properties = properties::over(heading.properties.clone(), defaults);
    library.quota.spend(properties.iter().map(Property::bytes).sum::<usize>())?;
    let LayerLabel { name, class, place, .. } = &**heading;
    Ok(Arc::new(LayerLabel { name: name.clone(), class: class.clone(), properties, place: place.clone() }))
}
