//! What a level was made from, by which its art finds the pictures that go with its things and its terrain.

use glam::{DVec2, I64Vec2};

use crate::format::map::model::{CELL, Joined, Map};
use crate::rules::Area;

/// What was made of a map's pieces.
pub struct Provenance<'a> {
    pub map: &'a Map,
    /// For each layer, whether each of its pieces is terrain that he can touch.
    pub terrain: Vec<Vec<bool>>,
    pub actors: Vec<Actor>,
}

/// The start or a thing, and where in its map it was drawn.
pub struct Actor {
    pub layer: usize,
    pub locator: Locator,
    /// The kind and the area of a thing.
    pub thing: Option<(String, Area)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Locator {
    /// By its index in the layer.
    Object(usize),
    /// By the level's pixel at its top left, before any sky is added.
    Cell(I64Vec2),
}

impl Locator {
    /// `corner` is in cells.
    pub fn of_cell(corner: DVec2) -> Self {
        Self::Cell((corner * CELL + 0.01).floor().as_i64vec2())
    }
}

impl Provenance<'_> {
    pub fn of_room<'a>(&self, room: &'a Joined) -> Provenance<'a> {
        let pieces =
            |number: usize| room.layers[number].1..room.layers[number].1 + room.map.layers[number].pieces.len();
        let terrain = (0..room.layers.len()).map(|it| self.terrain[room.layers[it].0][pieces(it)].to_vec()).collect();
        let (corner, size) = (I64Vec2::from(room.corner) * 16, I64Vec2::from(room.map.terrain.size()) * 16);
        let own = |actor: &Actor| {
            let layer = room.layers.iter().position(|&(number, _)| number == actor.layer)?;
            let locator = match actor.locator {
                Locator::Object(index) => {
                    pieces(layer).contains(&index).then(|| Locator::Object(index - pieces(layer).start))
                }
                Locator::Cell(at) => {
                    (at.cmpge(corner) & at.cmplt(corner + size)).all().then(|| Locator::Cell(at - corner))
                }
            };
            let thing = || actor.thing.as_ref().map(|(kind, area)| (kind.clone(), area.moved(-room.area().min)));
            locator.map(|locator| Actor { layer, locator, thing: thing() })
        };
        Provenance { map: &room.map, terrain, actors: self.actors.iter().filter_map(own).collect() }
    }
}
