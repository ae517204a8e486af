//! Reads Tiled's maps, in XML or JSON, from any version of Tiled.
//!
//! A *gid*, or global id, is the number by which a map refers to a tile in any of its tilesets. Its top bits say how
//! the tile is flipped.

mod art;
mod classes;
mod collision_shapes;
mod geometry;
mod layer_tree;
mod object;
mod project_file;
mod properties;
mod resources;
pub mod shared_legends;
mod tileset;

use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::art_collector::ArtCollector;
use super::layer_data::decode_cells;
use super::node::DocumentNode;
use crate::format::Files;
use crate::format::map::limits::{Quota, check_object_count};
use crate::format::map::model::art::PieceArt;
use crate::format::map::model::{ArtOnlyReason, CellBlock, EditorMap, LayerLabel, MapLayer, Property, union_of_boxes};
use crate::rules::{Detail, Message, Problem, Terrain};
use classes::ClassUsage;
use layer_tree::{LeafLayer, TiledLayerType};
use resources::MapResources;

/// A mistake in a Tiled map, tileset or project file.
pub enum TiledError {
    /// The map is isometric, staggered or hexagonal.
    NotOrthogonal {
        orientation: String,
        layers: Vec<String>,
    },
    GroupsTooDeep {
        limit: usize,
    },
    /// A file that the map names as a tileset holds something else.
    NotATileset,
    TooManyShapeLabels {
        limit: usize,
    },
    TooManyClassMembers,
    /// The `points` attribute of a polygon or a polyline can't be parsed.
    BadPoints,
}

impl Detail for TiledError {}

/// A note about something in Tiled's files that was ignored.
pub enum TiledNote {
    /// The map itself has properties with these names.
    MapPropertiesIgnored(Vec<String>),
    /// The project file that may hold the defaults of the map's classes can't be read.
    ProjectUnreadable { file_name: String, cause: Message },
}

impl Detail for TiledNote {}

/// The rectangle of the editor's cells that a map covers.
#[derive(Clone, Copy)]
struct MapExtent {
    /// The editor's column and row of the top left cell. It is zero unless the map is infinite.
    origin: DVec2,
    /// The width and height, in cells.
    size: DVec2,
}

/// Reads a Tiled map from the `root` of its file, with the tilesets, templates and project file that it depends on.
pub fn read_map(root: &DocumentNode, files: &mut Files) -> Result<EditorMap, Problem> {
    let classes = project_file::classes_for_map(&root.source().path, files);
    let leaves = layer_tree::flatten_layers(root, &classes)?;
    let mut object_count = 0;
    for leaf in &leaves {
        object_count += leaf.node.list("objects", &["object"])?.count();
    }
    check_object_count(object_count)?;
    check_orientation(root, &leaves)?;

    let cell_size = dvec2(root.whole_number("tilewidth", 1)?.into(), root.whole_number("tileheight", 1)?.into());
    let extent = read_extent(root, &leaves)?;
    let terrain =
        Terrain::new(extent.size.x as usize, extent.size.y as usize).map_err(|problem| problem.at(root.place()))?;
    let mut map = EditorMap::new(root.source().stem(), terrain, cell_size);
    // All the layers are counted before any is decompressed, so that a map that is too large fails at once.
    let mut memory_budget = Quota::memory();
    for chunk in leaves.iter().flat_map(|leaf| &leaf.chunks) {
        memory_budget.spend_on_cells(chunk.size).map_err(|problem| problem.at(chunk.data.place()))?;
    }

    let art = ArtCollector::new(files);
    let resources = MapResources::new(root, classes.clone(), files, memory_budget)?;
    let mut reader = TiledLayerReader { root, resources, art, cell_size, origin: extent.origin };
    for leaf in &leaves {
        map.layers.push(reader.read_layer(leaf)?);
    }
    for piece in map.pieces_mut().filter(|piece| piece.class.is_empty()) {
        piece.class = piece.type_property().and_then(Property::text).unwrap_or_default().trim().to_owned();
    }
    map.art = reader.art.finish(|| art::read_map_art(root, extent.origin * cell_size, extent.size * cell_size));

    let own_properties = properties::read_properties(root, &classes)?;
    let set_properties = own_properties.into_iter().filter(|property| !property.values.is_empty());
    let ignored: Vec<String> = set_properties.map(|property| property.name).collect();
    if !ignored.is_empty() {
        map.notes.push(TiledNote::MapPropertiesIgnored(ignored).into());
    }
    if let Some(note) = &classes.note {
        map.notes.push(note.clone());
    }
    if root.flag("infinite")? {
        map.infinite_origin = Some(extent.origin);
    }
    Ok(map)
}

/// Fails if a Tiled map is isometric, staggered or hexagonal. The error lists the map's `layers`.
fn check_orientation(root: &DocumentNode, layers: &[LeafLayer]) -> Result<(), Problem> {
    let Some(field) = root.get("orientation")? else { return Ok(()) };
    let orientation = field.content()?;
    if orientation.eq_ignore_ascii_case("orthogonal") {
        return Ok(());
    }
    let layers = layers.iter().map(|layer| layer.labels[0].name.clone()).collect();
    Err(field.problem(TiledError::NotOrthogonal { orientation: orientation.into(), layers }))
}

/// Returns the rectangle of cells that a Tiled map covers: its declared size, or the box around its chunks if it is
/// infinite.
fn read_extent(root: &DocumentNode, layers: &[LeafLayer]) -> Result<MapExtent, Problem> {
    if !root.flag("infinite")? {
        let size = dvec2(root.whole_number("width", 0)?.into(), root.whole_number("height", 0)?.into());
        return Ok(MapExtent { origin: DVec2::ZERO, size });
    }
    let chunk_boxes = layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| {
        let [width, height] = chunk.size;
        (chunk.corner, chunk.corner + dvec2(width as f64, height as f64))
    });
    Ok(match union_of_boxes(chunk_boxes) {
        Some((min, max)) => MapExtent { origin: min, size: max - min },
        // The map has no tiles. It is resized later, to hold its objects.
        None => MapExtent { origin: DVec2::ZERO, size: DVec2::ONE },
    })
}

/// Reads the layers of one map, with their art.
struct TiledLayerReader<'a, 'document> {
    root: &'a DocumentNode<'document>,
    resources: MapResources<'a>,
    art: ArtCollector,
    /// In the editor's pixels.
    cell_size: DVec2,
    /// The editor's column and row of the map's top left cell.
    origin: DVec2,
}

impl TiledLayerReader<'_, '_> {
    /// Reads one layer of a Tiled map: its labels, its tiles or objects, and how it is drawn.
    fn read_layer(&mut self, leaf: &LeafLayer) -> Result<MapLayer, Problem> {
        let mut layer = MapLayer { has_parallax: leaf.parallax_factor()? != DVec2::ONE, ..MapLayer::default() };
        for label in &leaf.labels {
            layer.labels.push(self.with_class_defaults(label)?);
        }
        layer.art = self.art.collect(|| art::read_layer_art(self.root, leaf, self.origin * self.cell_size)).flatten();

        let offset = leaf.offset / self.cell_size - self.origin;
        match leaf.layer_type {
            TiledLayerType::Tiles => self.read_tiles(leaf, offset, &mut layer)?,
            TiledLayerType::Objects => self.read_objects(leaf, offset, &mut layer)?,
            TiledLayerType::Image => layer.art_only = Some(ArtOnlyReason::ImageLayer),
            TiledLayerType::Unknown => layer.art_only = Some(ArtOnlyReason::UnknownLayerType),
        }
        Ok(layer)
    }

    /// Decodes the cells of the Tiled tile layer `leaf` into `layer`, moved by `offset` cells.
    ///
    /// Each different gid (Tiled's number for a tile and its flips) becomes a piece, which stands for all the cells
    /// that hold it.
    fn read_tiles(&mut self, leaf: &LeafLayer, offset: DVec2, layer: &mut MapLayer) -> Result<(), Problem> {
        let mut blocks = Vec::new();
        for chunk in &leaf.chunks {
            let mut cells = decode_cells(&chunk.data, &chunk.encoding, layer.name(), chunk.size)?;
            // An empty cell can still have its flip bits set.
            for gid in cells.iter_mut().filter(|gid| tileset::is_empty_gid(**gid)) {
                *gid = 0;
            }
            let corner = chunk.corner + offset;
            let width = chunk.size[0].max(1);
            blocks.push(CellBlock { corner, editor_corner: chunk.corner, cell_side: 1.0, width, cells });
        }

        let MapResources { tilesets, classes, memory_budget, .. } = &mut self.resources;
        let is_drawn = layer.art.is_some();
        let mut gid_by_piece = Vec::new();
        layer.set_cells(blocks, memory_budget, |gid| {
            gid_by_piece.push(gid);
            let mut piece = tilesets.pieces_for_cell(gid, self.cell_size, classes).swap_remove(0);
            if is_drawn {
                piece.art = Some(Arc::new(PieceArt::Tile(tilesets.tile(gid).art())));
            }
            piece
        })?;
        // A tile whose collision shapes differ in class, name or properties (ground with spikes, say) has more pieces.
        // They share the first piece's cells.
        let mut extras = Vec::new();
        for (index, &gid) in gid_by_piece.iter().enumerate() {
            for extra in tilesets.pieces_for_cell(gid, self.cell_size, classes).into_iter().skip(1) {
                extras.push((index, extra));
            }
        }
        layer.stack_pieces(extras, memory_budget)
    }

    /// Reads the objects of a Tiled object layer into `layer` as pieces, moved by `offset` cells.
    fn read_objects(&mut self, leaf: &LeafLayer, offset: DVec2, layer: &mut MapLayer) -> Result<(), Problem> {
        // The pieces for a tile's additional collision shapes go after all the objects' own pieces.
        let mut extras = MapLayer::default();
        for node in leaf.node.list("objects", &["object"])? {
            let template = self.resources.template_for(&node)?;
            let MapResources { tilesets, classes, memory_budget, .. } = &mut self.resources;
            let settings = template.overridden_by(&node, tilesets, classes)?;
            for mut piece in object::make_pieces(&node, &settings, tilesets, classes, self.cell_size, offset)? {
                if piece.is_extra_shape {
                    extras.add_piece(piece, memory_budget)?;
                    continue;
                }
                if layer.art.is_some() {
                    piece.art = settings.art_at(node.point("x", "y")?).map(Arc::new);
                }
                layer.add_piece(piece, memory_budget)?;
            }
        }
        layer.pieces.append(&mut extras.pieces);
        Ok(())
    }

    /// Returns the label of a layer or a group, with the default properties of its custom class added.
    fn with_class_defaults(&mut self, label: &Arc<LayerLabel>) -> Result<Arc<LayerLabel>, Problem> {
        let defaults = self.resources.classes.defaults(&label.class, ClassUsage::Layer);
        if defaults.is_empty() {
            return Ok(label.clone());
        }
        let properties = properties::with_inherited(label.properties.clone(), defaults);
        self.resources.memory_budget.spend(properties.iter().map(Property::bytes).sum::<usize>())?;
        let LayerLabel { name, class, place, .. } = &**label;
        Ok(Arc::new(LayerLabel { name: name.clone(), class: class.clone(), properties, place: place.clone() }))
    }
}
