//! Finds the rooms that he can go between, and makes one map of them. Roles are then given over the whole, so that a key
//! in one room opens a door in another.

use std::collections::BTreeSet;

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::model::{Item, Joined, Layer, Map, Position};
use super::roles::{self, evidence};
use super::{limits::Quota, wording::quoted};
use crate::format::settings::Settings;
use crate::rules::{Kinds, MAX_ROOMS, Problem, Terrain, Tile};

/// Rooms may share so many columns or rows at their seam. Those that share more lie on top of each other.
const OVERLAP: i64 = 2;

/// The rooms that touch one, or touch those, and so on. That one is first.
pub struct Group {
    pub indices: Vec<usize>,
    /// Whether they are one level.
    pub is_joined: bool,
    rooms: Vec<Member>,
    notes: BTreeSet<String>,
}

struct Member {
    map: Map,
    /// In cells, from the first room's corner.
    corner: I64Vec2,
    solids: Terrain,
    /// Whether it has a start and a goal.
    is_a_level: bool,
}

impl Member {
    fn end(&self) -> I64Vec2 {
        self.corner + I64Vec2::from(self.map.terrain.size())
    }

    /// How far they overlap along each axis: 0 at an edge that they share, and less across a gap.
    fn overlap(&self, other: &Self) -> I64Vec2 {
        self.end().min(other.end()) - self.corner.max(other.corner)
    }

    fn touches(&self, other: &Self) -> bool {
        self.overlap(other).min_element() >= 0 && self.overlap(other).max_element() > 0
    }

    fn is_under(&self, other: &Self) -> bool {
        self.overlap(other).min_element() > OVERLAP || self.corner == other.corner
    }

    fn is_open(&self, cell: I64Vec2) -> bool {
        let cell = (cell - self.corner).as_ivec2();
        self.solids.has(cell) && self.solids.get(cell) != Tile::Solid
    }

    /// Whether an open cell of each lies side by side with, or on, one of the other, which it touches.
    fn opens_on(&self, other: &Self) -> bool {
        let (first, end) = (self.corner.max(other.corner - 1), self.end().min(other.end() + 1));
        let mut cells = (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| I64Vec2::new(column, row)));
        let sides = [I64Vec2::X, I64Vec2::NEG_X, I64Vec2::Y, I64Vec2::NEG_Y];
        cells.any(|cell| self.is_open(cell) && sides.iter().any(|&side| other.is_open(cell + side)))
    }
}

impl Group {
    /// That of the room at the index `first`, which has been read as `map`. `read_room` reads any other.
    pub fn of(
        (first, map): (usize, Map),
        positions: &[Position],
        settings: &Settings,
        kinds: &Kinds,
        mut read_room: impl FnMut(usize) -> Result<Map, Problem>,
    ) -> Result<Self, Problem> {
        let (cell, wanted) = (map.cell, settings.joins_rooms);
        let mut objects = Quota::OBJECTS;
        let mut member = |index: usize, map: Map| {
            objects.spend(map.layers.iter().flat_map(|it| &it.pieces).filter(|it| it.object.is_some()).count())?;
            let decided = roles::decide(&map, &settings.legend, kinds);
            let has = |role| decided.iter().flatten().any(|it| it.role.name() == role);
            let marks = settings.in_rooms(&[&map.name]);
            let is_a_level = (has("start") || marks.has_start()) && (has("goal") || marks.has_goal());
            let corner = (positions[index].corner - positions[first].corner) / cell + map.origin.unwrap_or_default();
            let corner = corner.clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).round().as_i64vec2();
            Ok::<_, Problem>(Member { corner, solids: evidence::solid_cells(&map, &decided, kinds), is_a_level, map })
        };
        let may_touch = |one: usize, other: usize| {
            let (one, other) = (&positions[one], &positions[other]);
            let is_near = |(size, others): (DVec2, DVec2)| {
                let overlap = (one.corner + size).min(other.corner + others) - one.corner.max(other.corner);
                overlap.cmpge(-cell).all()
            };
            one.plane == other.plane && one.size.zip(other.size).is_none_or(is_near)
        };
        let (rooms, notes) = (vec![member(first, map)?], BTreeSet::new());
        let mut group = Group { indices: vec![first], is_joined: false, rooms, notes };
        let mut left: Vec<usize> = (0..positions.len()).filter(|&it| it != first && wanted != Some(false)).collect();
        let (mut read, mut next) = (FxHashMap::<usize, Member>::default(), 0);
        // So many are refused as a level, or else are apart, so there is no need to find the rest.
        while let Some(&from) = group.indices.get(next).filter(|_| group.rooms.len() <= MAX_ROOMS) {
            for index in std::mem::take(&mut left) {
                if may_touch(from, index) && !read.contains_key(&index) {
                    read.insert(index, member(index, read_room(index)?)?);
                }
                let here = &group.rooms[next];
                let leads_on = |it: &&Member| here.touches(it) && (wanted == Some(true) || here.opens_on(it));
                let Some(room) = read.get(&index).filter(leads_on) else {
                    left.push(index);
                    continue;
                };
                let name = quoted(&room.map.name);
                if room.map.cell != cell {
                    group.notes.insert(format!("{name} isn't joined on, as its tiles are of another size"));
                } else if let Some(under) = group.rooms.iter().find(|it| it.is_under(room)) {
                    group.notes.insert(format!("{name} isn't joined on, as it lies on {}", quoted(&under.map.name)));
                } else {
                    group.indices.push(index);
                    group.rooms.extend(read.remove(&index));
                }
            }
            next += 1;
        }
        group.is_joined = group.rooms.len() > 1 && wanted.unwrap_or(!group.rooms.iter().all(|it| it.is_a_level));
        Ok(group)
    }

    /// All the rooms as one map called `name` if they are joined, and otherwise the first.
    pub fn into_map(mut self, name: String) -> Result<Map, Problem> {
        if !self.is_joined {
            let mut first = self.rooms.swap_remove(0).map;
            first.notes.extend(self.notes);
            return Ok(first);
        }
        let min = self.rooms.iter().map(|it| it.corner).fold(I64Vec2::MAX, I64Vec2::min);
        let size = self.rooms.iter().map(Member::end).fold(min, I64Vec2::max) - min;
        let terrain = Terrain::new(size.x as usize, size.y as usize).map_err(|problem| Problem {
            cause: format!("with its rooms joined, {}; `rooms = \"apart\"` keeps them apart", problem.cause),
            ..problem
        })?;
        let blank = Map::new(name, terrain, self.rooms[0].map.cell, &self.rooms[0].map.source);
        let notes = self.rooms.iter().flat_map(|it| it.map.notes.clone()).chain(self.notes).collect::<BTreeSet<_>>();
        let mut whole = Map { notes: notes.into_iter().collect(), is_room: true, ..blank };
        let mut numbers = FxHashMap::default();
        for Member { map, corner, .. } in self.rooms {
            let (corner, mut counts) = ((corner - min).as_ivec2(), FxHashMap::<String, usize>::default());
            let add = |layer: &Layer| {
                let count = counts.entry(likeness(layer)).and_modify(|count| *count += 1).or_default();
                let number = *numbers.entry((likeness(layer), *count)).or_insert(whole.layers.len());
                let Layer { picture, has_parallax, .. } = *layer;
                let empty = || Layer { headings: layer.headings.clone(), picture, has_parallax, ..Layer::default() };
                whole.layers.extend((number == whole.layers.len()).then(empty));
                (number, add_to(&mut whole.layers[number], layer, corner))
            };
            let layers = map.layers.iter().map(add).collect();
            whole.rooms.push(Joined { map, corner, layers });
        }
        Ok(whole)
    }
}

/// The same for layers of two rooms that are to be read as one.
fn likeness(layer: &Layer) -> String {
    let mut words = vec![if layer.has_parallax { "far" } else { "near" }, layer.picture.unwrap_or_default()];
    for heading in &layer.headings {
        words.extend([heading.name.as_str(), &heading.class]);
        for property in &heading.properties {
            words.push(&property.name);
            words.extend(property.items.iter().filter_map(Item::text));
        }
    }
    words.join("\0")
}

/// Gives the index there of its first piece.
fn add_to(whole: &mut Layer, layer: &Layer, corner: IVec2) -> usize {
    let (first, shift) = (whole.pieces.len(), corner.as_dvec2());
    whole.pieces.extend(layer.pieces.iter().cloned().map(|mut piece| {
        piece.object.iter_mut().flat_map(|object| &mut object.points).for_each(|point| *point += shift);
        piece
    }));
    whole.blocks.extend(layer.blocks.iter().cloned().map(|mut block| {
        block.corner += shift;
        block.cells.iter_mut().filter(|cell| **cell != 0).for_each(|cell| *cell += first as u32);
        block
    }));
    first
}
