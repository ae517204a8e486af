//! The grid of tiles, and how far a box can move in it and among its shapes.

pub(super) mod rooms;
pub(super) mod shapes;
pub(super) mod tile;

use std::{collections::BTreeSet, sync::Arc};

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::{Area, Axis, PIXEL, Passing, Problem, Shape, TILE, Tile, cell_of};

/// The most cells in a level.
pub const MAX_CELLS: usize = 16_000_000;
/// The most columns or rows.
pub const MAX_SIDE: usize = 100_000;

/// A level's tiles, shapes and edges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terrain {
    size: IVec2,
    tiles: Vec<Tile>,
    /// The column and row of each ladder that is ground although there is more ladder above it.
    pub(in crate::rules) hatches: BTreeSet<[i32; 2]>,
    /// The number of each cell's material, or 0. Empty if no cell has one.
    materials: Vec<u8>,
    pub(in crate::rules) shapes: Option<Box<Shapes>>,
    /// The same level in whole cells, if that differs.
    pub(in crate::rules) stepped: Option<Box<Self>>,
    pub(in crate::rules) rooms: Option<Arc<Rooms>>,
    /// Whether the bottom edge is ground and not a pit.
    pub floor: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::rules) struct Shapes {
    pub all: Vec<Shape>,
    /// Indexes in `all`, cell by cell; and where each cell's begin.
    pub members: Vec<u32>,
    pub starts: Vec<u32>,
    pub has_steep: bool,
    pub has_spikes: bool,
}

/// One of a level's rooms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    /// For messages.
    pub name: String,
    /// In units, on the grid.
    pub area: Area,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::rules) struct Rooms {
    pub all: Vec<Room>,
    /// For each cell, one more than the index of its room, or 0.
    pub numbers: Vec<u16>,
}

impl Terrain {
    /// Empty terrain over a pit. Refuses a size past the limits before spending memory on it.
    pub fn new(width: usize, height: usize) -> Result<Self, Problem> {
        let limit = if width.max(height) > MAX_SIDE {
            "the limit is 100,000 a side"
        } else if width as u64 * height as u64 > MAX_CELLS as u64 {
            "the limit is 16 million cells"
        } else if width.min(height) == 0 {
            "it needs at least one"
        } else {
            let size = ivec2(width as i32, height as i32);
            return Ok(Self {
                size,
                tiles: vec![Tile::Empty; width * height],
                materials: Vec::new(),
                shapes: None,
                stepped: None,
                rooms: None,
                hatches: BTreeSet::new(),
                floor: false,
            });
        };
        Err(Problem::new(format!("the level is {width} x {height} cells; {limit}")))
    }

    /// The same with so many `rows` of air above it.
    pub fn with_sky_above(&self, rows: usize) -> Result<Self, Problem> {
        let mut taller = Self::new(self.size.x as usize, self.size.y as usize + rows)?;
        taller.tiles[rows * self.size.x as usize..].copy_from_slice(&self.tiles);
        self.materials().for_each(|(cell, number)| taller.set_material(cell + IVec2::Y * rows as i32, number));
        taller.hatches = self.hatches.iter().map(|&[column, row]| [column, row + rows as i32]).collect();
        taller.floor = self.floor;
        let shapes = self.shapes().iter().map(|shape| shape.moved(IVec2::Y * rows as i32 * TILE)).collect();
        if self.stepped.is_some() {
            taller.with_shapes(shapes, self.stepped().with_sky_above(rows)?)
        } else {
            Ok(taller)
        }
    }

    /// The part of it that is in `area`, which is on the grid, as a level of its own.
    pub(crate) fn cropped_to(&self, area: Area) -> Result<Self, Problem> {
        let (corner, size) = (cell_of(area.min), cell_of(area.size()));
        let mut part = Self::new(size.x as usize, size.y as usize)?;
        area.cells().for_each(|cell| part.paint(cell - corner, self.get(cell), self.material(cell)));
        let shapes = self.shapes().iter().filter(|it| area.contains(it.bounds)).map(|it| it.moved(-area.min)).collect();
        if self.stepped.is_some() { part.with_shapes(shapes, self.stepped().cropped_to(area)?) } else { Ok(part) }
    }

    /// Columns and rows.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The whole level, in units.
    #[inline]
    pub fn bounds(&self) -> Area {
        Area::new(IVec2::ZERO, self.size * TILE)
    }

    /// Whether `cell` is in the grid.
    #[inline]
    pub fn has_cell(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub(in crate::rules) fn index(&self, cell: IVec2) -> Option<usize> {
        // Within the grid, nothing can wrap.
        self.has_cell(cell).then(|| cell.y.wrapping_mul(self.size.x).wrapping_add(cell.x) as u32 as usize)
    }

    /// The tile that fills `cell`; empty outside the grid. Shapes aren't tiles.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.index(cell).and_then(|index| self.tiles.get(index)).map_or(Tile::Empty, |&tile| tile)
    }

    /// Replaces the tile in `cell`. What lies outside the grid is dropped.
    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        if self.has_cell(cell) {
            self.tiles[(cell.y * self.size.x + cell.x) as usize] = tile;
        }
    }

    /// Lays `tile` over what is in `cell`, and the greater stays. Ice shows on plain ground whichever came first. Water
    /// fills any cell but ground, and leaves its tile be. `material` is 0 for none.
    pub(crate) fn paint(&mut self, cell: IVec2, tile: Tile, material: u8) {
        let (old_tile, old_material) = (self.get(cell), self.material(cell));
        let material = match material {
            0 if tile > old_tile && tile >= Tile::OneWay => 0,
            0 => old_material,
            new if tile >= old_tile || (old_tile < Tile::OneWay && old_material == 0) => new,
            _ => old_material,
        };
        self.set(cell, tile.max(old_tile));
        if material != old_material {
            self.set_material(cell, material);
        }
    }

    /// Leads a ladder through `cell`, whose top stays ground.
    pub fn set_hatch(&mut self, cell: IVec2) {
        self.set(cell, Tile::Ladder);
        if self.get(cell - IVec2::Y) == Tile::Ladder {
            self.hatches.insert(cell.into());
        }
    }

    /// The number of the material in `cell`, from [`LevelSpec::material_of`](crate::rules::LevelSpec::material_of); or 0.
    #[inline]
    pub fn material(&self, cell: IVec2) -> u8 {
        self.index(cell).and_then(|index| self.materials.get(index)).map_or(0, |&number| number)
    }

    /// Gives `cell` a material.
    pub fn set_material(&mut self, cell: IVec2, number: u8) {
        if self.has_cell(cell) {
            self.materials.resize(self.tiles.len(), 0);
            self.materials[(cell.y * self.size.x + cell.x) as usize] = number;
        }
    }

    /// Each cell that has a material, with its number.
    pub fn materials(&self) -> impl Iterator<Item = (IVec2, u8)> {
        let numbered = (0..).zip(&self.materials).filter(|(_, number)| **number != 0);
        numbered.map(|(index, &number)| (ivec2(index % self.size.x, index / self.size.x), number))
    }

    /// The material of the ground that `body` stands on: that nearest to its middle, or of two the one `forward`.
    #[inline(always)]
    pub fn material_under(&self, body: Area, forward: i32) -> u8 {
        if self.materials.is_empty() { 0 } else { self.find_material_under(body.spare(), forward) }
    }

    fn find_material_under(&self, body: Area, forward: i32) -> u8 {
        let of_shapes = || self.shapes_under(body).map(|shape| shape.material).max().unwrap_or(0);
        if body.max.y % TILE != 0 {
            return of_shapes();
        }
        let soles = Area::new(ivec2(body.min.x, body.max.y), ivec2(body.size().x, 1));
        let ground = soles.cells().filter(|&cell| self.is_ground(cell, Passing::Nothing));
        let from_middle = |cell: IVec2| Area::of_cell(cell).centre().x - body.centre().x;
        let nearest = ground.min_by_key(|&cell| (from_middle(cell).abs(), -from_middle(cell) * forward));
        nearest.filter(|&cell| self.get(cell) >= Tile::OneWay).map_or_else(of_shapes, |cell| self.material(cell))
    }

    /// The material, other than ground, that the middle of `body` is in; on an edge, the one `forward`.
    #[inline(always)]
    pub fn material_around(&self, body: Area, forward: i32) -> u8 {
        if self.materials.is_empty() {
            return 0;
        }
        let cell = cell_of(body.centre() - IVec2::X * i32::from(forward < 0));
        if self.get(cell) < Tile::OneWay { self.material(cell) } else { 0 }
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks(self.size.x as usize)
    }

    /// Whether the top of `cell` stops a fall.
    #[inline(always)]
    pub fn is_ground(&self, cell: IVec2, passing: Passing) -> bool {
        match self.get(cell) {
            Tile::Solid => true,
            Tile::OneWay => passing != Passing::OneWays,
            Tile::Ladder => passing == Passing::Nothing && self.is_ladders_top(cell),
            _ => self.floor && cell.y == self.size.y,
        }
    }

    fn is_ladders_top(&self, cell: IVec2) -> bool {
        self.get(cell - IVec2::Y) != Tile::Ladder || self.hatches.contains(&cell.to_array())
    }

    /// Whether `area` overlaps a cell of the grid that holds `tile`, or a shape of that sort.
    #[inline]
    pub fn touches(&self, area: Area, tile: Tile) -> bool {
        self.touches_cell(area, tile) || self.may_have_shapes_of(tile) && self.touches_shape(area.spare(), tile)
    }

    #[inline(always)]
    pub(crate) fn touches_cell(&self, area: Area, tile: Tile) -> bool {
        let (first, last) = area.cell_span();
        let is_at = |index: usize| self.tiles[index] == tile;
        // A body is nearly always within two cells each way.
        if let (Some(one), Some(other)) = (self.index(first), self.index(last))
            && let across @ 0..2 = (last.x - first.x) as usize
            && (0..2).contains(&(last.y - first.y))
        {
            return is_at(one) | is_at(one + across) | is_at(other - across) | is_at(other);
        }
        self.has_between(first, last, tile)
    }

    fn has_between(&self, first: IVec2, last: IVec2, tile: Tile) -> bool {
        let (first, last) = (first.max(IVec2::ZERO), last.min(self.size - 1));
        (first.y..last.y + 1).any(|row| (first.x..last.x + 1).any(|column| self.get(ivec2(column, row)) == tile))
    }

    /// Whether `body` is within the level's edges and in no solid tile or shape. A pit has no edge.
    pub fn is_free(&self, body: Area) -> bool {
        self.is_free_of_cells(body) && !(self.shapes.is_some() && self.touches_shape(body, Tile::Solid))
    }

    #[inline(always)]
    pub(crate) fn is_free_of_cells(&self, body: Area) -> bool {
        let edge = self.bounds().max;
        let within = body.min.min_element() >= 0 && body.max.x <= edge.x && (body.max.y <= edge.y || !self.floor);
        within && !self.touches_cell(body, Tile::Solid)
    }

    /// As much of `distance` along `axis` as `body` can go. Every cell on the way is tried, whatever the speed.
    // Inlined, each caller gets a loop for just its own axis.
    #[inline(always)]
    pub fn sweep(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let distance = self.sweep_cells(body, axis, distance, passing);
        if self.shapes.is_some() && distance != 0 { self.sweep_shapes(body, axis, distance, passing) } else { distance }
    }

    #[inline(always)]
    pub(in crate::rules) fn sweep_cells(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let line_of = |place: i32| place >> TILE.trailing_zeros();
        let (step, front) = if distance > 0 { (1, axis.of(body.max) - 1) } else { (-1, axis.of(body.min)) };
        let (mut line, end) = (line_of(front), line_of(front + distance));
        while line != end {
            line += step;
            for place in line_of(axis.other().of(body.min))..line_of(axis.other().of(body.max) - 1) + 1 {
                let blocked = match axis {
                    Axis::Y if step > 0 => self.is_ground(ivec2(place, line), passing),
                    Axis::Y => line < 0 || self.get(ivec2(place, line)) == Tile::Solid,
                    Axis::X => line < 0 || line >= self.size.x || self.get(ivec2(line, place)) == Tile::Solid,
                };
                if blocked {
                    return if step > 0 {
                        line * TILE - axis.of(body.max)
                    } else {
                        (line + 1) * TILE - axis.of(body.min)
                    };
                }
            }
        }
        distance
    }

    /// The x of the middle of a ladder that `body` could hold: the nearest, or of two the one `forward`.
    pub fn ladder_at(&self, body: Area, forward: i32) -> Option<i32> {
        let middle = body.centre().x;
        let hands = Area { min: ivec2(middle - 3 * PIXEL, body.min.y), max: ivec2(middle + 3 * PIXEL, body.max.y) };
        let ladders = hands.cells().filter(|&cell| self.get(cell) == Tile::Ladder);
        ladders.map(|cell| cell.x * TILE + TILE / 2).min_by_key(|x| ((x - middle).abs(), -x * forward))
    }

    /// The way that spikes in `cell` point: away from what holds them.
    pub fn spike_direction(&self, cell: IVec2) -> IVec2 {
        let solid = |offset: IVec2| self.get(cell + offset) == Tile::Solid && !self.is_between_rooms(cell + offset);
        let in_a_row = [IVec2::X, -IVec2::X].iter().any(|&side| self.get(cell + side) == Tile::Spikes);
        if self.is_ground(cell + IVec2::Y, Passing::Nothing) || cell.y == self.size.y - 1 {
            -IVec2::Y
        } else if solid(-IVec2::Y) {
            IVec2::Y
        } else if !in_a_row && solid(IVec2::X) != solid(-IVec2::X) {
            if solid(IVec2::X) { -IVec2::X } else { IVec2::X }
        } else {
            -IVec2::Y
        }
    }

    /// The part of spikes that kills. It is smaller than they look, so that a near miss is a miss.
    pub fn spike_hitbox(&self, cell: IVec2) -> Area {
        let point = self.spike_direction(cell);
        let size = point.abs() * 6 * PIXEL + point.perp().abs() * 13 * PIXEL;
        Area::new(Area::of_cell(cell).centre() - point * 5 * PIXEL - size / 2, size)
    }

    /// Whether `body` is on spikes, or gone down a pit.
    #[inline]
    pub fn kills(&self, body: Area) -> bool {
        self.is_in_pit(body) || self.has_spikes(body)
    }

    /// Whether `area` overlaps the part of any spikes that kills.
    #[inline(always)]
    pub fn has_spikes(&self, area: Area) -> bool {
        (self.touches_cell(area, Tile::Spikes) || self.may_have_shapes_of(Tile::Spikes))
            && self.meets_spikes(area.spare())
    }

    fn meets_spikes(&self, area: Area) -> bool {
        let is_hit = |cell| self.get(cell) == Tile::Spikes && self.spike_hitbox(cell).overlaps(area);
        area.cells().any(is_hit) || self.touches_shape(area, Tile::Spikes)
    }
}
