//! Fits a drawing to the level that was read from the same map: which pictures go with things, which layers are in
//! front of the guy, and what terrain the art doesn't show.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::cover::{self, Survey};
use super::staging::{CELL, Stager};
use super::{Drawing, Layer, left_out};
use crate::engine::Rect;
use crate::format::map::model::{Joined, Map};
use crate::format::map::words::{is_backdrop, is_foreground};
use crate::rules::{Area, Art, ArtLayer, LevelSpec, Parallax, Placed, Problem, TILE, Thing, Wearer};

/// The start or a thing, and where in its map it was drawn.
pub struct Actor {
    pub layer: usize,
    pub mark: Mark,
    /// The kind and the area of a thing.
    pub thing: Option<(String, Area)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    /// By its index in the layer.
    Object(usize),
    /// By the level's pixel at its top left, before any sky is added.
    Cell(I64Vec2),
}

impl Mark {
    /// `corner` is in cells.
    pub fn of_cell(corner: DVec2) -> Self {
        Self::Cell((corner * CELL + 0.01).floor().as_i64vec2())
    }
}

/// What was made of a map's pieces.
pub struct Reading<'a> {
    pub map: &'a Map,
    /// For each layer, whether each of its pieces is terrain that he can touch.
    pub terrain: Vec<Vec<bool>>,
    pub actors: Vec<Actor>,
}

struct Dresser<'a> {
    reading: &'a Reading<'a>,
    stager: Stager,
    /// The rows above the map.
    sky: IVec2,
    /// The start has no wearer.
    actors: FxHashMap<(usize, Mark), Option<Wearer>>,
    costumes: BTreeMap<Wearer, Vec<Placed>>,
}

impl Drawing {
    /// The art of `spec`, or of one `room` of it. A fault in that is one of the art's notes.
    pub fn dress(&self, spec: &LevelSpec, reading: &Reading, room: Option<&Joined>) -> Art {
        if self.layers.iter().all(|layer| layer.sprites.is_empty()) {
            return Art { notes: self.notes.clone(), ..Art::default() };
        }
        let dress = |spec: &LevelSpec, reading: &Reading| Dresser::new(self, spec, reading).art(self, spec);
        let art = match room {
            Some(room) => cut(spec, room.area()).and_then(|spec| dress(&spec, &reading.of_room(room))),
            None => dress(spec, reading),
        };
        art.unwrap_or_else(|problem| Art { notes: vec![left_out(&problem)], ..Art::default() })
    }
}

/// The terrain and the things in `area`, as a level of their own.
fn cut(spec: &LevelSpec, area: Area) -> Result<LevelSpec, Problem> {
    let things = spec.things.iter().filter(|thing| thing.area.overlaps(area));
    let things = things.map(|thing| Thing::new(&thing.kind, thing.area.moved(-area.min))).collect();
    Ok(LevelSpec { things, ..LevelSpec::new("", spec.terrain.cut(area)?) })
}

impl Reading<'_> {
    fn of_room<'a>(&self, room: &'a Joined) -> Reading<'a> {
        let pieces =
            |number: usize| room.layers[number].1..room.layers[number].1 + room.map.layers[number].pieces.len();
        let terrain = (0..room.layers.len()).map(|it| self.terrain[room.layers[it].0][pieces(it)].to_vec()).collect();
        let (corner, size) = (I64Vec2::from(room.corner) * 16, I64Vec2::from(room.map.terrain.size()) * 16);
        let own = |actor: &Actor| {
            let layer = room.layers.iter().position(|&(number, _)| number == actor.layer)?;
            let mark = match actor.mark {
                Mark::Object(index) => {
                    pieces(layer).contains(&index).then(|| Mark::Object(index - pieces(layer).start))
                }
                Mark::Cell(at) => (at.cmpge(corner) & at.cmplt(corner + size)).all().then(|| Mark::Cell(at - corner)),
            };
            let thing = || actor.thing.as_ref().map(|(kind, area)| (kind.clone(), area.moved(-room.area().min)));
            mark.map(|mark| Actor { layer, mark, thing: thing() })
        };
        Reading { map: &room.map, terrain, actors: self.actors.iter().filter_map(own).collect() }
    }
}

impl<'a> Dresser<'a> {
    fn new(drawing: &Drawing, spec: &LevelSpec, reading: &'a Reading) -> Self {
        let sky = spec.terrain.size() - reading.map.terrain.size();
        let kept: BTreeSet<Wearer> = spec.things.iter().map(|thing| Art::wearer(&thing.kind, thing.area)).collect();
        let wearer = |actor: &Actor| actor.thing.as_ref().map(|(kind, area)| Art::wearer(kind, area.moved(sky * TILE)));
        let actors = reading.actors.iter().map(|actor| ((actor.layer, actor.mark), wearer(actor)));
        // A legend's `goal` leaves the map's own as a mere picture.
        let actors = actors.filter(|(_, wearer)| wearer.as_ref().is_none_or(|it| kept.contains(it))).collect();
        Self { reading, stager: Stager::new(drawing, reading.map, sky.y), sky, actors, costumes: BTreeMap::new() }
    }

    fn art(mut self, drawing: &Drawing, spec: &LevelSpec) -> Result<Art, Problem> {
        let (terrain, map) = (&spec.terrain, self.reading.map);
        let (mut survey, mut shown) = (Survey::new(terrain), vec![false; terrain.size().element_product() as usize]);
        let (mut layers, mut gaps) = (Vec::<ArtLayer>::new(), Vec::new());
        // The index of the first layer above all the actors, and of the first above all that must be behind them.
        let (mut above_actors, mut above_ground) = (usize::MAX, 0);
        let peopled: BTreeSet<usize> = self.reading.actors.iter().map(|actor| actor.layer).collect();
        for layer in &drawing.layers {
            let own = layer.number.map_or(Ok(Vec::new()), |number| self.terrain_of(number, &mut survey))?;
            let is_called = |word: fn(&str) -> bool| {
                layer.number.is_none_or(|it| map.layers[it].headings.iter().any(|heading| word(&heading.name)))
            };
            let is_called_backdrop = is_called(|name| is_backdrop(name) && !is_foreground(name));
            let pictures = self.scenery_of(layer);
            if let Some(mut staged) = self.stager.layer(layer, pictures) {
                if !own.is_empty() {
                    staged.parallax = Parallax::NONE;
                }
                let cover = survey.layer(&staged, is_called_backdrop)?;
                let cells = shown_by_their_tiles(&own, layer, &survey).into_iter().chain(cover.shows);
                cells.for_each(|cell| shown[cover::index(terrain, cell)] = true);
                staged.is_in_front = is_called(is_foreground);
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
        Ok(Art { costumes, bare: cover::bare(terrain, &shown), ..art })
    }

    /// The pictures of a layer that stay where they are. The rest become costumes, but for the start's.
    fn scenery_of(&mut self, layer: &Layer) -> Vec<Placed> {
        let mut scenery = Vec::with_capacity(layer.sprites.len());
        for sprite in layer.sprites.iter().rev() {
            let Some(placed) = self.stager.place(layer, sprite) else { continue };
            let cell = || Mark::of_cell(self.stager.point(sprite.at) / CELL - self.sky.as_dvec2());
            let mark = sprite.object.map_or_else(cell, |index| Mark::Object(index as usize));
            // Of the tiles that are stacked in a cell, only the top one is the thing.
            let actor = layer.number.and_then(|number| match mark {
                Mark::Cell(_) => self.actors.remove(&(number, mark)),
                Mark::Object(_) => self.actors.get(&(number, mark)).cloned(),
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
    fn terrain_of(&self, number: usize, survey: &mut Survey) -> Result<Vec<Owned>, Problem> {
        let (layer, is_terrain) = (&self.reading.map.layers[number], &self.reading.terrain[number]);
        if !is_terrain.contains(&true) {
            return Ok(Vec::new());
        }
        let objects = layer.pieces.iter().enumerate().filter(|&(index, _)| is_terrain[index]);
        let objects = objects.filter_map(|(index, piece)| Some((Some(index as u32), piece.object.as_ref()?.bounds())));
        let tiles = layer.cells().filter(|&(piece, ..)| is_terrain[piece]).map(|(_, min, max)| (None, (min, max)));
        let mut cells = Vec::new();
        for (object, (min, max)) in objects.chain(tiles) {
            let [min, max] = [min, max].map(|corner| ((corner + self.sky.as_dvec2()) * CELL).as_vec2());
            cells.extend(survey.cells(Rect { min, max })?.map(|cell| (object, cell)));
        }
        Ok(cells)
    }
}

/// A cell of terrain, and the index of the object that made it.
type Owned = (Option<u32>, IVec2);

/// A tile object stands for all of its box, even where it is clear. `survey` has just looked at `layer`.
fn shown_by_their_tiles(own: &[Owned], layer: &Layer, survey: &Survey) -> Vec<IVec2> {
    let with_tiles: BTreeSet<u32> = layer.sprites.iter().filter_map(|sprite| sprite.object).collect();
    let pieces = own.chunk_by(|one, next| one.0.is_some() && one.0 == next.0);
    let pieces = pieces.filter(|piece| piece[0].0.is_none_or(|object| with_tiles.contains(&object)));
    pieces.filter(|piece| piece.iter().any(|it| survey.is_painted(it.1))).flatten().map(|it| it.1).collect()
}
