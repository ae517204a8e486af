//! Fits a map's drawing to the level that was made from that map.
//!
//! The layers are handled one at a time, from back to front:
//!
//! 1. The tiles of entities are taken out of the layer, so that they can move with their entities. The start's tile is
//!    dropped. What is left is scenery.
//! 2. The scenery is compared with the terrain, to find which cells of terrain it shows.
//!
//! After that, the layers above both the entities and the ground are put in front of the player, and any terrain that
//! no layer shows is marked to be drawn in boxhop's own style.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::convert::ArtConverter;
use super::coverage::CoverageScanner;
use super::drawing::{DrawnLayer, MapDrawing, MapSprite};
use super::unpainted::{cell_index, find_unpainted_terrain};
use crate::engine::Rect;
use crate::format::map::level::provenance::{PieceLocation, Provenance};
use crate::format::map::model::{CELL_PIXELS, JoinedRoom};
use crate::format::map::words::{is_backdrop_name, is_collision_name, is_foreground_name};
use crate::rules::{Art, ArtLayer, EntityKey, LevelSpec, Parallax, PlacedTile, Problem, TILE, Terrain};

/// Makes the art that is shown while the level `spec` is played, from the `drawing` of the map that it was built from.
///
/// Entities get their own tiles, so that those move with them, and each layer is put in front of the player or behind.
/// `provenance` says which of the map's tiles and objects became terrain, and which became entities.
///
/// If the level was joined from several rooms, `drawing` shows only `room`, and the result is relative to that room's
/// top left corner.
pub fn fit_to_level(
    drawing: &MapDrawing,
    spec: &LevelSpec,
    provenance: &Provenance,
    room: Option<&JoinedRoom>,
) -> Result<Art, Problem> {
    if drawing.layers.iter().all(|layer| layer.sprites.is_empty()) {
        return Ok(Art { notes: drawing.notes.clone(), ..Art::default() });
    }
    let Some(room) = room else {
        let entities = spec.things.iter().map(|thing| EntityKey::new(&thing.kind, thing.area)).collect();
        return ArtFitter::new(drawing, &spec.terrain, &entities, provenance).fit(drawing);
    };
    let area = room.area();
    let things_in_room = spec.things.iter().filter(|thing| thing.area.overlaps(area));
    let entities = things_in_room.map(|thing| EntityKey::new(&thing.kind, thing.area.moved(-area.min))).collect();
    let terrain = spec.terrain.cropped_to(area)?;
    ArtFitter::new(drawing, &terrain, &entities, &provenance.within_room(room)).fit(drawing)
}

/// What a tile belongs to, if it isn't scenery.
#[derive(Clone)]
enum TileOwner {
    /// The marker for the start, whose tile isn't drawn.
    Start,
    Entity(EntityKey),
}

/// A cell of terrain that one layer of the map made.
struct TerrainCell {
    cell: IVec2,
    /// The index in the layer of the object that made it. `None` if a tile or an IntGrid value did.
    object: Option<usize>,
}

/// The state of fitting one map or room.
struct ArtFitter<'a> {
    terrain: &'a Terrain,
    provenance: &'a Provenance<'a>,
    converter: ArtConverter,
    scanner: CoverageScanner<'a>,
    /// How far the map was moved down to make room for sky, in cells.
    sky_offset: DVec2,
    /// The start and the entities, by the index of their layer and their location in it.
    owners: FxHashMap<(usize, PieceLocation), TileOwner>,
    entity_sprites: BTreeMap<EntityKey, Vec<PlacedTile>>,
    /// The layers that are done, from back to front.
    layers: Vec<ArtLayer>,
    /// How many of `layers` must stay behind the player, because they are ground or backdrop, or lie behind such a
    /// layer.
    layers_behind_player: usize,
    /// For each cell of the terrain, whether any layer so far shows it.
    is_shown: Vec<bool>,
    /// Terrain from layers that have a missing image. It counts as not shown, whatever other layers paint there.
    cells_with_missing_image: Vec<IVec2>,
}

impl<'a> ArtFitter<'a> {
    /// Prepares to match a map's `drawing` to the level that was built from the map, which has this `terrain` and these
    /// `entities`.
    ///
    /// It records which object or cell of the map is the picture of each entity, and of the start, as `provenance`
    /// tells.
    fn new(
        drawing: &MapDrawing,
        terrain: &'a Terrain,
        entities: &BTreeSet<EntityKey>,
        provenance: &'a Provenance,
    ) -> Self {
        // The level of an infinite map has empty rows added at the top, which move everything down.
        let sky_offset = terrain.size() - provenance.map.terrain.size();
        let mut owners = FxHashMap::default();
        for placement in &provenance.placements {
            let owner = match &placement.thing {
                Some((kind, area)) => TileOwner::Entity(EntityKey::new(kind, area.moved(sky_offset * TILE))),
                None => TileOwner::Start,
            };
            // A `goal` setting replaces the map's own goals, whose tiles then stay as scenery.
            if !matches!(&owner, TileOwner::Entity(key) if !entities.contains(key)) {
                owners.insert((placement.layer, placement.locator), owner);
            }
        }
        Self {
            terrain,
            provenance,
            converter: ArtConverter::new(drawing, provenance.map, sky_offset.y),
            scanner: CoverageScanner::new(terrain),
            sky_offset: sky_offset.as_dvec2(),
            owners,
            entity_sprites: BTreeMap::new(),
            layers: Vec::new(),
            layers_behind_player: 0,
            is_shown: vec![false; terrain.size().element_product() as usize],
            cells_with_missing_image: Vec::new(),
        }
    }

    /// Converts every layer of `drawing`, decides which are in front of the player, and returns the finished art.
    ///
    /// A layer is in front if it is called a foreground or lies above every layer that holds an entity or the start,
    /// unless it must stay behind because of the ground or a backdrop.
    fn fit(mut self, drawing: &MapDrawing) -> Result<Art, Problem> {
        let layers_with_entities: BTreeSet<usize> =
            self.provenance.placements.iter().map(|placement| placement.layer).collect();
        let mut first_above_entities = usize::MAX;
        for layer in &drawing.layers {
            self.add_layer(layer)?;
            if layer.map_layer.is_some_and(|index| layers_with_entities.contains(&index)) {
                first_above_entities = self.layers.len();
            }
        }
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let wants_front = layer.is_in_front || index >= first_above_entities;
            layer.is_in_front = wants_front && index >= self.layers_behind_player;
        }
        for &cell in &self.cells_with_missing_image {
            self.is_shown[cell_index(self.terrain, cell)] = false;
        }

        let mut art = self.converter.make_art(drawing, self.layers);
        art.entity_sprites = self.entity_sprites.into_iter().map(|(key, tiles)| (key, tiles.into())).collect();
        art.unpainted_terrain = find_unpainted_terrain(self.terrain, &self.is_shown);
        Ok(art)
    }

    /// Adds the scenery of one drawn `layer` to the art, and records which cells of terrain it shows.
    fn add_layer(&mut self, layer: &DrawnLayer) -> Result<(), Problem> {
        let own_terrain = match layer.map_layer {
            Some(index) => self.terrain_made_by_layer(index)?,
            None => Vec::new(),
        };
        if layer.has_missing_image {
            self.cells_with_missing_image.extend(own_terrain.iter().map(|terrain| terrain.cell));
        }
        let scenery = self.separate_scenery(layer);
        if self.is_only_collision_markers(layer, &own_terrain) {
            return Ok(());
        }
        let Some(mut art_layer) = self.converter.make_layer(layer, scenery) else { return Ok(()) };
        // A legend can make terrain of a layer that has parallax. The picture must then stay where the terrain is.
        if !own_terrain.is_empty() {
            art_layer.parallax = Parallax::NONE;
        }

        let is_called_backdrop = self.has_name(layer, |name| is_backdrop_name(name) && !is_foreground_name(name));
        let coverage = self.scanner.scan(&art_layer, is_called_backdrop)?;
        for cell in cells_shown_by_own_tiles(&own_terrain, layer, &self.scanner).into_iter().chain(coverage.shown_cells)
        {
            self.is_shown[cell_index(self.terrain, cell)] = true;
        }
        art_layer.is_in_front = self.has_name(layer, is_foreground_name);
        self.layers.push(art_layer);
        if coverage.is_ground || coverage.fills_most_air || is_called_backdrop || !own_terrain.is_empty() {
            self.layers_behind_player = self.layers.len();
        }
        Ok(())
    }

    /// Returns whether `layer` is named as collision, and the layers behind it already show most of its `own_terrain`. Its tiles
    /// are then markers for the designer, which the game doesn't draw.
    fn is_only_collision_markers(&self, layer: &DrawnLayer, own_terrain: &[TerrainCell]) -> bool {
        let shown = own_terrain.iter().filter(|terrain| self.is_shown[cell_index(self.terrain, terrain.cell)]).count();
        2 * shown > own_terrain.len() && self.has_name(layer, is_collision_name)
    }

    /// Returns whether `test` accepts the name of the map layer that `layer` was drawn from, or of any group that holds
    /// it.
    ///
    /// An LDtk background image comes from no map layer, and passes every test. So it counts as a backdrop, and stays
    /// behind the player.
    fn has_name(&self, layer: &DrawnLayer, test: impl Fn(&str) -> bool) -> bool {
        let Some(index) = layer.map_layer else { return true };
        self.provenance.map.layers[index].labels.iter().any(|label| test(&label.name))
    }

    /// Converts the sprites of `layer` to the level's pixels, and returns those that are scenery, from back to front.
    ///
    /// A sprite that shows an entity is stored under that entity instead, so that it can move with it. The sprite that
    /// marks the player's start is dropped.
    fn separate_scenery(&mut self, layer: &DrawnLayer) -> Vec<PlacedTile> {
        let mut scenery = Vec::with_capacity(layer.sprites.len());
        // Going from front to back lets an entity claim the top one of several tiles that are stacked in its cell.
        for sprite in layer.sprites.iter().rev() {
            let Some(tile) = self.converter.convert_sprite(layer, sprite) else { continue };
            match layer.map_layer.and_then(|index| self.claim_owner(index, sprite)) {
                Some(TileOwner::Entity(key)) => self.entity_sprites.entry(key).or_default().push(tile),
                Some(TileOwner::Start) => {}
                None => scenery.push(tile),
            }
        }
        scenery.reverse();
        scenery
    }

    /// Returns the entity or the start that `sprite`, in the map's layer at `layer_index`, is a picture of.
    ///
    /// An object owns all its sprites. An entity that was placed as a tile owns only the first sprite that is found in
    /// its cell, so later calls for that cell return `None`.
    fn claim_owner(&mut self, layer_index: usize, sprite: &MapSprite) -> Option<TileOwner> {
        if let Some(object) = sprite.object {
            return self.owners.get(&(layer_index, PieceLocation::Object(object))).cloned();
        }
        let cell_corner = self.converter.to_level_pixels(sprite.position) / CELL_PIXELS - self.sky_offset;
        self.owners.remove(&(layer_index, PieceLocation::of_cell(cell_corner)))
    }

    /// Returns the level's cells that are covered by the terrain pieces of the map's layer at `layer_index`.
    ///
    /// The cells of one object are next to each other in the list.
    fn terrain_made_by_layer(&mut self, layer_index: usize) -> Result<Vec<TerrainCell>, Problem> {
        let layer = &self.provenance.map.layers[layer_index];
        let is_terrain = &self.provenance.is_terrain[layer_index];
        let mut cells = Vec::new();
        if !is_terrain.contains(&true) {
            return Ok(cells);
        }
        let mut add_cells = |min: DVec2, max: DVec2, object: Option<usize>| -> Result<(), Problem> {
            let to_level_pixels = |corner: DVec2| ((corner + self.sky_offset) * CELL_PIXELS).as_vec2();
            let area = Rect { min: to_level_pixels(min), max: to_level_pixels(max) };
            cells.extend(self.scanner.cells_in(area)?.map(|cell| TerrainCell { cell, object }));
            Ok(())
        };
        for (index, piece) in layer.pieces.iter().enumerate() {
            if is_terrain[index]
                && let Some(object) = &piece.object
            {
                let (min, max) = object.bounds();
                add_cells(min, max, Some(index))?;
            }
        }
        for (piece, min, max) in layer.filled_cells() {
            if is_terrain[piece] {
                add_cells(min, max, None)?;
            }
        }
        Ok(cells)
    }
}

/// Returns the cells of terrain that a `layer` both makes and has a picture for, so that boxhop needn't draw them.
///
/// `own_terrain` is all the terrain that the layer makes. A tile shows its cell if it has any visible pixels there. A
/// tile object shows its whole box if it has visible pixels anywhere in it. `scanner` must have just scanned this
/// `layer`, since it remembers the pixels of only its latest scan.
fn cells_shown_by_own_tiles(own_terrain: &[TerrainCell], layer: &DrawnLayer, scanner: &CoverageScanner) -> Vec<IVec2> {
    let objects_with_sprites: BTreeSet<usize> = layer.sprites.iter().filter_map(|sprite| sprite.object).collect();
    let mut shown = Vec::new();
    // A group is all the cells of one object, or the single cell of a tile.
    for group in own_terrain.chunk_by(|one, next| one.object.is_some() && one.object == next.object) {
        let is_plain_shape = group[0].object.is_some_and(|object| !objects_with_sprites.contains(&object));
        if !is_plain_shape && group.iter().any(|terrain| scanner.is_painted(terrain.cell)) {
            shown.extend(group.iter().map(|terrain| terrain.cell));
        }
    }
    shown
}
