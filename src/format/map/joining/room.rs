//! A room that has been read and placed in its world, and the tests for whether two such rooms connect.

use glam::{DVec2, I64Vec2};

use super::padding::{CellRect, Footprint, trim_overlapping_padding};
use crate::format::map::infinite;
use crate::format::map::model::EditorMap;
use crate::format::map::roles::{self, footprint};
use crate::format::settings::LevelSettings;
use crate::rules::{Kinds, Problem, Terrain, Tile};

/// Neighbouring rooms may share this many columns or rows. Rooms that share more count as lying on top of each other.
const MAX_OVERLAP: i64 = 2;
/// Coordinates are clamped to this many cells, so that sums of them can't overflow.
const MAX_COORDINATE: f64 = 1e9;

/// A room with its position. Positions are in cells, counted from where the world puts the level's first room.
pub struct PlacedRoom {
    pub map: EditorMap,
    pub has_start: bool,
    pub has_goal: bool,
    footprint: Footprint,
    /// The position of the map's top left cell. It is outside the footprint if padding was trimmed on that side.
    map_corner: I64Vec2,
    /// Which of the map's cells are solid.
    solids: Terrain,
}

impl PlacedRoom {
    /// Places `map` at the cell `anchor` of its world, and finds its solid cells and whether it has a start and a goal.
    pub fn new(map: EditorMap, anchor: DVec2, settings: &LevelSettings, kinds: &Kinds) -> Self {
        let decisions = roles::decide_roles(&map, &settings.legend, kinds);
        let has_role = |role| decisions.iter().flatten().any(|decision| decision.role.name() == role);
        let room_settings = settings.for_rooms(&[&map.name]);
        let has_start = has_role("start") || room_settings.has_start();
        let has_goal = has_role("goal") || room_settings.has_goal();

        let map_corner = nearest_cell(anchor + map.infinite_origin.unwrap_or_default());
        let whole = CellRect { min: map_corner, end: map_corner + I64Vec2::from(map.terrain.size()) };
        let mut drawn = whole;
        if map.infinite_origin.is_some()
            && let Some((min, max)) = infinite::drawn_bounds(&map, &decisions)
        {
            drawn = CellRect { min: map_corner + nearest_cell(min), end: map_corner + nearest_cell(max) };
        }
        let footprint = Footprint { whole, drawn, anchor: nearest_cell(anchor) };
        let solids = footprint::solid_cells(&map, &decisions, kinds);
        Self { map, has_start, has_goal, footprint, map_corner, solids }
    }

    /// Returns the rectangle of cells that the room takes up in its world.
    pub fn cells(&self) -> CellRect {
        self.footprint.whole
    }

    /// Returns whether two rooms overlap too much to be neighbours, or have the same top left corner.
    pub fn lies_on(&self, other: &Self) -> bool {
        self.cells().overlap(other.cells()).min_element() > MAX_OVERLAP || self.cells().min == other.cells().min
    }

    /// Returns whether there is an opening between two rooms that touch: a cell of one that isn't solid, next to a cell
    /// of the other that isn't solid.
    pub fn has_opening_to(&self, other: &Self) -> bool {
        const SIDES: [I64Vec2; 4] = [I64Vec2::X, I64Vec2::NEG_X, I64Vec2::Y, I64Vec2::NEG_Y];
        // Only cells within one step of the other room need to be tried.
        let min = self.cells().min.max(other.cells().min - 1);
        let end = self.cells().end.min(other.cells().end + 1);
        for row in min.y..end.y {
            for column in min.x..end.x {
                let cell = I64Vec2::new(column, row);
                if self.is_open_at(cell) && SIDES.iter().any(|&side| other.is_open_at(cell + side)) {
                    return true;
                }
            }
        }
        false
    }

    /// Returns whether a cell of the world is inside this room and isn't solid.
    fn is_open_at(&self, cell: I64Vec2) -> bool {
        self.cells().contains(cell) && self.solids.get((cell - self.map_corner).as_ivec2()) != Tile::Solid
    }

    /// Returns whether two neighbouring rooms belong to the same level, in an LDtk project that lays its rooms out in
    /// one row or column.
    ///
    /// Such rooms are read in order: a room with a goal ends a level, and a room with a start begins a new one.
    pub fn continues_linear_level(&self, other: &Self) -> bool {
        // The rooms differ in only x or only y, so the sum of the two orders either layout.
        let is_earlier = self.map_corner.element_sum() < other.map_corner.element_sum();
        let (earlier, later) = if is_earlier { (self, other) } else { (other, self) };
        !earlier.has_goal && !later.has_start
    }

    /// Returns the room's map, cropped to the cells that the room takes up in its world.
    ///
    /// Only an infinite map can be larger than that, if blank cells at its edges were given up to a neighbouring room.
    pub fn into_trimmed_map(self) -> Result<EditorMap, Problem> {
        let CellRect { min, end } = self.cells();
        if end - min == I64Vec2::from(self.map.terrain.size()) {
            return Ok(self.map);
        }
        infinite::set_bounds(self.map, (min - self.map_corner).as_dvec2(), (end - self.map_corner).as_dvec2())
    }
}

/// Trims the blank padding of the infinite maps among `rooms` wherever it overlaps another of the rooms.
///
/// Tiled saves an infinite map in chunks, so its rectangle includes blank cells around what was drawn: its padding.
pub fn trim_padding(mut rooms: Vec<&mut PlacedRoom>) {
    while let Some(room) = rooms.pop() {
        for other in &mut rooms {
            if room.map.infinite_origin.is_some() || other.map.infinite_origin.is_some() {
                trim_overlapping_padding(&mut other.footprint, &mut room.footprint, MAX_OVERLAP);
            }
        }
    }
}

/// Rounds a position, given in cells, to the nearest whole cell. Huge coordinates are clamped.
fn nearest_cell(position: DVec2) -> I64Vec2 {
    position.clamp(DVec2::splat(-MAX_COORDINATE), DVec2::splat(MAX_COORDINATE)).round().as_i64vec2()
}
