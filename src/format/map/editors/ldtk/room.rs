//! Reads the layers of one LDtk room.

use std::sync::Arc;

use glam::DVec2;

use super::art::{self, ArtDefinitions};
use super::definitions::{LayerDefinition, LdtkDefinitions, TilesetDefinition};
use super::entity::{LayerGrid, read_entity, read_fields};
use super::{LdtkError, LevelFieldsIgnored};
use crate::format::Files;
use crate::format::map::editors::art_collector::ArtCollector;
use crate::format::map::editors::layer_data::{LayerEncoding, decode_cells};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::limits::Quota;
use crate::format::map::model::art::{LayerArt, LayerContent, LdtkTile};
use crate::format::map::model::{ArtOnlyReason, CellBlock, EditorMap, LayerLabel, MapLayer, Piece, TileId};
use crate::format::map::words::{SOLID, role_word};
use crate::rules::{Problem, Terrain};

/// Reads one LDtk level, whose JSON is `room`, as a map. The memory that it uses is taken from the `memory` quota.
pub fn read_room(
    room: &DocumentNode,
    definitions: &LdtkDefinitions,
    files: &Files,
    memory_budget: &mut Quota,
) -> Result<EditorMap, Problem> {
    let layer_nodes: Vec<DocumentNode> = room.require("layerInstances")?.items()?.collect();
    let cell_pixels = choose_cell_size(&layer_nodes, definitions)?;
    let width = room.whole_number("pxWid", 0)?.div_ceil(cell_pixels);
    let height = room.whole_number("pxHei", 0)?.div_ceil(cell_pixels);
    let terrain = Terrain::new(width as usize, height as usize).map_err(|problem| problem.at(room.place()))?;
    memory_budget.spend(terrain.size().element_product() as usize)?;
    let mut map = EditorMap::new(room.text("identifier")?, terrain, DVec2::splat(cell_pixels.into()));
    map.is_room = true;
    map.is_first_layer_in_front = true;

    let art_definitions = || definitions.art.as_ref().map_err(Problem::clone);
    let mut art = ArtCollector::new(files);
    let mut reader = LdtkLayerReader {
        definitions,
        art_definitions: art.collect(art_definitions),
        art,
        memory_budget,
        room_size: room.point("pxWid", "pxHei")?,
        pixels_per_map_cell: cell_pixels.into(),
    };
    for node in &layer_nodes {
        map.layers.push(reader.read_layer(node)?);
    }
    map.art = reader.art.finish(|| art_definitions()?.read_room_art(room));

    let own_fields = read_fields(room, |cell| cell)?;
    let set_fields = own_fields.into_iter().filter(|field| !field.values.is_empty());
    let ignored: Vec<String> = set_fields.map(|field| field.name).collect();
    if !ignored.is_empty() {
        map.notes.push(LevelFieldsIgnored(ignored).into());
    }
    Ok(map)
}

/// How suitable a layer's grid is to be the grid of the map. Less is better, and earlier fields matter more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GridRank {
    has_no_int_grid_cells: bool,
    is_not_called_solid: bool,
    is_not_int_grid: bool,
    is_not_tile_layer: bool,
    grid_size: u32,
}

/// Chooses the size in pixels of the map's cells, since each layer of an LDtk room can have its own grid.
///
/// The aim is the grid that the ground is drawn on. In order, the preferences are for an IntGrid layer that isn't
/// empty, a layer or value with a name such as "walls", any IntGrid layer, any tile layer, and the finest grid.
fn choose_cell_size(layers: &[DocumentNode], definitions: &LdtkDefinitions) -> Result<u32, Problem> {
    let mut ranks = Vec::new();
    for layer in layers {
        let layer_type = layer.text("__type")?;
        let definition = definitions.layers.get(&layer.id("layerDefUid")?);
        let has_parallax = definition.is_some_and(|definition| definition.has_parallax);
        // Looking for a digit other than 0 is much faster than parsing the list.
        let cells = layer.get("intGridCsv")?.and_then(|list| list.json_list_contents()).unwrap_or_default();
        let has_int_grid_cells =
            layer_type == "IntGrid" && !has_parallax && cells.contains(|digit| matches!(digit, '1'..='9'));
        ranks.push(GridRank {
            has_no_int_grid_cells: !has_int_grid_cells,
            is_not_called_solid: !is_called_solid(&layer.text("__identifier")?, definition),
            is_not_int_grid: layer_type != "IntGrid",
            is_not_tile_layer: layer_type != "Tiles",
            grid_size: layer.whole_number("__gridSize", 1)?,
        });
    }
    let best = ranks.into_iter().min().ok_or_else(|| Problem::new(LdtkError::NoLayers))?;
    Ok(best.grid_size)
}

/// Returns whether the name of an LDtk layer, or of any of its IntGrid values or their groups, is a word for solid
/// ground.
fn is_called_solid(layer_name: &str, definition: Option<&LayerDefinition>) -> bool {
    let means_solid = |name: &str| role_word([name]) == Some(SOLID);
    let has_solid_value = |definition: &LayerDefinition| {
        definition.int_grid_values.values().any(|value| means_solid(&value.identifier) || means_solid(&value.group))
    };
    means_solid(layer_name) || definition.is_some_and(has_solid_value)
}

/// Reads the layers of one room, with their art.
struct LdtkLayerReader<'a> {
    definitions: &'a LdtkDefinitions,
    /// `None` if the art isn't wanted, or its definitions have a fault.
    art_definitions: Option<&'a ArtDefinitions>,
    art: ArtCollector,
    memory_budget: &'a mut Quota,
    /// In the editor's pixels.
    room_size: DVec2,
    pixels_per_map_cell: f64,
}

impl LdtkLayerReader<'_> {
    /// Reads one layer of an LDtk room: its IntGrid values, tiles or entities, and how it is drawn.
    fn read_layer(&mut self, node: &DocumentNode) -> Result<MapLayer, Problem> {
        let name = node.text("__identifier")?;
        let label = LayerLabel { name, class: String::new(), properties: Vec::new(), place: node.place() };
        let definition = self.definitions.layers.get(&node.id("layerDefUid")?);
        let mut layer = MapLayer {
            labels: vec![Arc::new(label)],
            has_parallax: definition.is_some_and(|definition| definition.has_parallax),
            ..MapLayer::default()
        };
        let grid = LayerGrid {
            corner: node.point("__pxTotalOffsetX", "__pxTotalOffsetY")? / self.pixels_per_map_cell,
            cell_side: f64::from(node.whole_number("__gridSize", 1)?) / self.pixels_per_map_cell,
            pixels_per_map_cell: self.pixels_per_map_cell,
        };
        if let Some(art_definitions) = self.art_definitions {
            layer.art = self.art.collect(|| art_definitions.read_layer_art(node, self.room_size)).flatten();
        }

        match node.text("__type")?.as_str() {
            "IntGrid" => self.read_int_grid(node, definition, grid, &mut layer)?,
            "Tiles" => self.read_tiles(node, grid, &mut layer)?,
            "Entities" => self.read_entities(node, grid, &mut layer)?,
            _ => layer.art_only = Some(ArtOnlyReason::AutoLayer),
        }
        // LDtk's rules can paint tiles in an IntGrid layer as well as in an auto-layer.
        if let Some(tiles) = tiles_to_draw(&mut layer) {
            self.art.collect(|| {
                for tile in node.json_list("autoLayerTiles")? {
                    tiles.push(art::read_tile(&tile)?);
                }
                Ok(())
            });
        }
        Ok(layer)
    }

    /// Reads an LDtk IntGrid layer, which is a grid of whole numbers, into `layer`.
    ///
    /// Each different number becomes one piece, with the names that the layer's `definition` gives to that number.
    fn read_int_grid(
        &mut self,
        node: &DocumentNode,
        definition: Option<&LayerDefinition>,
        grid: LayerGrid,
        layer: &mut MapLayer,
    ) -> Result<(), Problem> {
        let width = node.whole_number("__cWid", 1)? as usize;
        let height = node.whole_number("__cHei", 1)? as usize;
        self.memory_budget.spend_on_cells([width, height]).map_err(|problem| problem.at(node.place()))?;
        let cells =
            decode_cells(&node.require("intGridCsv")?, &LayerEncoding::default(), layer.name(), [width, height])?;
        let block =
            CellBlock { corner: grid.corner, editor_corner: DVec2::ZERO, cell_side: grid.cell_side, width, cells };

        let layer_name = layer.name().to_owned();
        layer.set_cells(vec![block], self.memory_budget, |value| {
            let names = definition.and_then(|definition| definition.int_grid_values.get(&value));
            let names = names.cloned().unwrap_or_default();
            Piece {
                class: names.identifier,
                tile_class: names.group,
                int_grid: Some(value),
                int_grid_layer: layer_name.clone(),
                pixels_high: grid.cell_side * grid.pixels_per_map_cell,
                ..Piece::default()
            }
        })
    }

    /// Reads the tiles of an LDtk tile layer into `layer`, with one piece for each tile id that is used.
    fn read_tiles(&mut self, node: &DocumentNode, grid: LayerGrid, layer: &mut MapLayer) -> Result<(), Problem> {
        // Several tiles can be stacked in one cell, so each tile gets a block of its own.
        let mut blocks = Vec::new();
        for tile in node.json_list("gridTiles")? {
            // LDtk's ids count from 0, but 0 in a block means an empty cell.
            let id_plus_one = tile.whole_number("t", 0)?.saturating_add(1);
            let corner = grid.corner + tile.pair("px")? / grid.pixels_per_map_cell;
            blocks.push(CellBlock::single_cell(corner, grid.cell_side, id_plus_one));
            if let Some(tiles) = tiles_to_draw(layer)
                && let Some(tile_art) = self.art.collect(|| art::read_tile(&tile))
            {
                tiles.push(tile_art);
            }
        }

        let unknown_tileset = TilesetDefinition::default();
        let tileset = self.definitions.tilesets.get(&node.id("__tilesetDefUid")?).unwrap_or(&unknown_tileset);
        layer.set_cells(blocks, self.memory_budget, |id_plus_one| {
            let id = id_plus_one - 1;
            Piece {
                properties: tileset.tile_tags.get(&id).cloned().unwrap_or_default(),
                tile: Some(TileId { number: Some(id), tileset: tileset.id.clone(), local: id }),
                pixels_high: grid.cell_side * grid.pixels_per_map_cell,
                ..Piece::default()
            }
        })
    }

    /// Reads the entities of an LDtk entity layer into `layer`, each as one piece with its own art.
    fn read_entities(&mut self, node: &DocumentNode, grid: LayerGrid, layer: &mut MapLayer) -> Result<(), Problem> {
        for entity in node.json_list("entityInstances")? {
            let mut piece = read_entity(&entity, grid)?;
            if layer.art.is_some()
                && let Some(art_definitions) = self.art_definitions
            {
                piece.art = self.art.collect(|| art_definitions.read_entity_art(&entity)).flatten().map(Arc::new);
            }
            layer.add_piece(piece, self.memory_budget)?;
        }
        Ok(())
    }
}

/// Returns the list of LDtk tiles that are drawn for `layer`, or `None` if the layer's art isn't made of such tiles.
fn tiles_to_draw(layer: &mut MapLayer) -> Option<&mut Vec<LdtkTile>> {
    match &mut layer.art {
        Some(LayerArt { content: LayerContent::Tiles(content), .. }) => Some(&mut content.tiles),
        _ => None,
    }
}
