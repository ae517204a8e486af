//! Fits a drawing to the level that was read from the same map: which pictures go with things, which layers are in
//! front of the guy, and what terrain the art doesn't show.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::cover::{self, CoverScan};
use super::drawing::{DrawnLayer, MapDrawing};
use super::staging::Stager;
use crate::engine::Rect;
use crate::format::map::level::provenance::{PieceLocation, PlacedPiece, Provenance};
use crate::format::map::model::{CELL_PIXELS, JoinedRoom};
use crate::format::map::words::{is_backdrop_name, is_foreground_name};
use crate::rules::{Area, Art, ArtLayer, EntityKey, LevelSpec, Parallax, PlacedTile, Problem, TILE, Thing};

struct Dresser<'a> {
    provenance: &'a Provenance<'a>,
    stager: Stager,
    /// The rows above the map.
    sky: IVec2,
    /// The start has no wearer.
    actors: FxHashMap<(usize, PieceLocation), Option<EntityKey>>,
    costumes: BTreeMap<EntityKey, Vec<PlacedTile>>,
}

impl MapDrawing {
    /// The art of `spec`, or of one `room` of it. A fault in that is one of the art's notes.
    pub fn dress(&self, spec: &LevelSpec, provenance: &Provenance, room: Option<&JoinedRoom>) -> Art {
        if self.layers.iter().all(|layer| layer.sprites.is_empty()) {
            return Art { notes: self.notes.clone(), ..Art::default() };
        }
        let dress = |spec: &LevelSpec, provenance: &Provenance| Dresser::new(self, spec, provenance).art(self, spec);
        let art = match room {
            Some(room) => cut(spec, room.area()).and_then(|spec| dress(&spec, &provenance.within_room(room))),
            None => dress(spec, provenance),
        };
        art.unwrap_or_else(|problem| left_out(&problem))
    }
}

/// The terrain and the things in `area`, as a level of their own.
fn cut(spec: &LevelSpec, area: Area) -> Result<LevelSpec, Problem> {
    let things = spec.things.iter().filter(|thing| thing.area.overlaps(area));
    let things = things.map(|thing| Thing::new(&thing.kind, thing.area.moved(-area.min))).collect();
    Ok(LevelSpec { things, ..LevelSpec::new("", spec.terrain.cropped_to(area)?) })
}

impl<'a> Dresser<'a> {
    fn new(drawing: &MapDrawing, spec: &LevelSpec, provenance: &'a Provenance) -> Self {
        let sky = spec.terrain.size() - provenance.map.terrain.size();
        let kept: BTreeSet<EntityKey> =
            spec.things.iter().map(|thing| Art::entity_key(&thing.kind, thing.area)).collect();
        let wearer = |actor: &PlacedPiece| {
            actor.thing.as_ref().map(|(kind, area)| Art::entity_key(kind, area.moved(sky * TILE)))
        };
        let actors = provenance.placements.iter().map(|actor| ((actor.layer, actor.locator), wearer(actor)));
        // A legend's `goal` leaves the map's own as a mere picture.
        let actors = actors.filter(|(_, wearer)| wearer.as_ref().is_none_or(|it| kept.contains(it))).collect();
        Self { provenance, stager: Stager::new(drawing, provenance.map, sky.y), sky, actors, costumes: BTreeMap::new() }
    }

    fn art(mut self, drawing: &MapDrawing, spec: &LevelSpec) -> Result<Art, Problem> {
        let (terrain, map) = (&spec.terrain, self.provenance.map);
        let (mut scan, mut shown) = (CoverScan::new(terrain), vec![false; terrain.size().element_product() as usize]);
        let (mut layers, mut gaps) = (Vec::<ArtLayer>::new(), Vec::new());
        // The index of the first layer above all the actors, and of the first above all that must be behind them.
        let (mut above_actors, mut above_ground) = (usize::MAX, 0);
        let peopled: BTreeSet<usize> = self.provenance.placements.iter().map(|actor| actor.layer).collect();
        for layer in &drawing.layers {
            let own = layer.number.map_or(Ok(Vec::new()), |number| self.terrain_of(number, &mut scan))?;
            let is_called = |word: fn(&str) -> bool| {
                layer.number.is_none_or(|it| map.layers[it].labels.iter().any(|heading| word(&heading.name)))
            };
            let is_called_backdrop = is_called(|name| is_backdrop_name(name) && !is_foreground_name(name));
            let pictures = self.scenery_of(layer);
            if let Some(mut staged) = self.stager.layer(layer, pictures) {
                if !own.is_empty() {
                    staged.parallax = Parallax::NONE;
                }
                let cover = scan.layer(&staged, is_called_backdrop)?;
                let cells = shown_by_their_tiles(&own, layer, &scan).into_iter().chain(cover.shows);
                cells.for_each(|cell| shown[cover::index(terrain, cell)] = true);
                staged.is_in_front = is_called(is_foreground_name);
                layers.push(staged);
                if cover.is_ground || cover.fills_the_air || is_called_backdrop || !own.is_empty() {
                    above_ground = layers.len();
                }
            }
            if layer.number.is_some_and(|number| peopled.contains(&number)) {
                above_actors = layers.len();
            }
            gaps.extend(own.into_iter().filter(|_| layer.has_gaps).map(|(_, cell)| cell));
        }
        for (index, layer) in layers.iter_mut().enumerate() {
            layer.is_in_front = index >= above_ground && (layer.is_in_front || index >= above_actors);
        }
        gaps.into_iter().for_each(|cell| shown[cover::index(terrain, cell)] = false);
        let art = self.stager.art(drawing, layers);
        let costumes = self.costumes.into_iter().map(|(wearer, pictures)| (wearer, pictures.into())).collect();
        Ok(Art { entity_sprites: costumes, unpainted_terrain: cover::bare(terrain, &shown), ..art })
    }

    /// The pictures of a layer that stay where they are. The rest become costumes, but for the start's.
    fn scenery_of(&mut self, layer: &DrawnLayer) -> Vec<PlacedTile> {
        let mut scenery = Vec::with_capacity(layer.sprites.len());
        for sprite in layer.sprites.iter().rev() {
            let Some(placed) = self.stager.place(layer, sprite) else { continue };
            let cell = || PieceLocation::of_cell(self.stager.point(sprite.at) / CELL_PIXELS - self.sky.as_dvec2());
            let locator = sprite.object.map_or_else(cell, |index| PieceLocation::Object(index as usize));
            // Of the tiles that are stacked in a cell, only the top one is the thing.
            let actor = layer.number.and_then(|number| match locator {
                PieceLocation::Cell(_) => self.actors.remove(&(number, locator)),
                PieceLocation::Object(_) => self.actors.get(&(number, locator)).cloned(),
            });
            match actor {
                Some(Some(wearer)) => self.costumes.entry(wearer).or_default().push(placed),
                Some(None) => {}
                None => scenery.push(placed),
            }
        }
        scenery.reverse();
        scenery
    }

    /// The cells in which a layer of the map has terrain of its own.
    fn terrain_of(&self, number: usize, scan: &mut CoverScan) -> Result<Vec<Owned>, Problem> {
        let (layer, is_terrain) = (&self.provenance.map.layers[number], &self.provenance.is_terrain[number]);
        if !is_terrain.contains(&true) {
            return Ok(Vec::new());
        }
        let objects = layer.pieces.iter().enumerate().filter(|&(index, _)| is_terrain[index]);
        let objects = objects.filter_map(|(index, piece)| Some((Some(index as u32), piece.object.as_ref()?.bounds())));
        let tiles =
            layer.filled_cells().filter(|&(piece, ..)| is_terrain[piece]).map(|(_, min, max)| (None, (min, max)));
        let mut cells = Vec::new();
        for (object, (min, max)) in objects.chain(tiles) {
            let [min, max] = [min, max].map(|corner| ((corner + self.sky.as_dvec2()) * CELL_PIXELS).as_vec2());
            cells.extend(scan.cells(Rect { min, max })?.map(|cell| (object, cell)));
        }
        Ok(cells)
    }
}

/// A cell of terrain, and the index of the object that made it.
type Owned = (Option<u32>, IVec2);

/// A tile object stands for all of its box, even where it is clear. `scan` has just looked at `layer`.
fn shown_by_their_tiles(own: &[Owned], layer: &DrawnLayer, scan: &CoverScan) -> Vec<IVec2> {
    let with_tiles: BTreeSet<u32> = layer.sprites.iter().filter_map(|sprite| sprite.object).collect();
    let pieces = own.chunk_by(|one, next| one.0.is_some() && one.0 == next.0);
    let pieces = pieces.filter(|piece| piece[0].0.is_none_or(|object| with_tiles.contains(&object)));
    pieces.filter(|piece| piece.iter().any(|it| scan.is_painted(it.1))).flatten().map(|it| it.1).collect()
}

/// What stands in for art that has a fault.
pub fn left_out(problem: &Problem) -> Art {
    Art { notes: vec![format!("the map's own art is left out: {}", problem.cause)], ..Art::default() }
}
