//! The places where the guy's body fits, and what each offers him.
//!
//! A *spot* is the smallest block of cells that holds his body, named by its bottom left cell. Wherever he is, he
//! covers one or two spots side by side in the row of his feet, and those are free. So a flood over spots misses no
//! way through, for a body of any size.

use std::cell::Cell;
use std::collections::VecDeque;

use glam::{IVec2, ivec2};

use super::cover::is_buried;
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::{Area, Level, Moveset, PIXEL, TILE, Terrain, Tile, cell_of};

/// A set of facts about one spot.
pub type Facts = u32;
/// He fits.
pub const FREE: Facts = 1;
/// There is terrain to stand on.
pub const GROUND: Facts = 1 << 1;
/// There is terrain to stand on and live.
pub const SAFE_GROUND: Facts = 1 << 2;
pub const LADDER: Facts = 1 << 3;
/// There is a wall to jump off, if he ever can, and spikes may not keep him from it.
pub const WALL: Facts = 1 << 4;
pub const SPIKES: Facts = 1 << 5;
/// An entity can help him here.
pub const AIDED: Facts = 1 << 6;
/// There is a material to swim in.
pub const SWIM: Facts = 1 << 7;
/// The ground here may carry him.
pub const BELT: Facts = 1 << 8;
/// There are spikes in it, or where his head may be.
pub const SPIKES_ABOUT: Facts = 1 << 9;
/// In a locked solid. This takes `FREE` away.
const LOCKED: Facts = 1 << 10;
/// The tiles have been looked at. That is put off until a spot is asked about, since a level can be huge.
const KNOWN: Facts = 1 << 11;
/// A locked solid, too thin to fill a cell, lies between this spot and the one to its right.
const BARRED_RIGHT: Facts = 1 << 12;
const BARRED_BELOW: Facts = 1 << 13;
/// That solid stands back within the next cell, so part of him can be in there.
const LEANS_RIGHT: Facts = 1 << 14;
const LEANS_LEFT: Facts = 1 << 15;
/// Some of the ground is a shape, so it may be at any height in the row.
pub const SHAPED_GROUND: Facts = 1 << 16;
/// There is a slope that he may slide down.
pub const STEEP: Facts = 1 << 17;
/// Shapes bar the way to the spot on its right, or to the one below.
pub(super) const WALLED: Facts = 1 << 18;
pub(super) const FLOORED: Facts = 1 << 19;

/// The step in which the heights beside a wall are tried for spikes.
const PROBE: i32 = 2 * PIXEL;

pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// In [`Grid::steps_from`], a spot that the walk didn't get to.
pub const FAR: u32 = 0;

#[derive(Clone)]
pub struct SpotGrid<'a> {
    pub terrain: &'a Terrain,
    pub body: IVec2,
    /// A spot's columns and rows.
    pub spot_size: IVec2,
    /// Over a pit the spots go on down for as long as his head is in the level.
    pub size: IVec2,
    /// How far off a wall that he can jump from may be.
    walls: Option<i32>,
    survives: bool,
    /// What each material makes of a spot, in order of number.
    materials: Vec<Facts>,
    facts: Vec<Cell<Facts>>,
}

impl<'a> SpotGrid<'a> {
    /// `best` is all that he may ever be able to do.
    pub fn new(level: &'a Level, best: &Moveset) -> Self {
        let (terrain, body) = (level.terrain(), level.tuning().body);
        let block = cell_of(body - 1) + 1;
        let size = terrain.size() + if terrain.floor { IVec2::ZERO } else { ivec2(0, block.y - 1) };
        let facts = vec![Cell::new(0); size.element_product() as usize];
        let walls = best.declared_reaches(level.abilities()).filter_map(|(_, reach)| Some(reach.wall_jump?.0)).max();
        let mut materials: Vec<Facts> =
            level.materials().iter().map(|it| if it.conveyor_speed == 0 { 0 } else { BELT }).collect();
        for (learnt, _) in
            best.declared_reaches(level.abilities()).filter(|(learnt, reach)| learnt.material != 0 && reach.swims)
        {
            materials[usize::from(learnt.material) - 1] |= SWIM;
        }
        let survives = best.declared_reaches(level.abilities()).any(|(_, reach)| reach.survives_harm);
        Self { terrain, body, spot_size: block, size, walls, survives, materials, facts }
    }

    pub fn len(&self) -> usize {
        self.facts.len()
    }

    #[inline]
    pub fn index(&self, spot: IVec2) -> Option<usize> {
        let inside = (spot.x as u32) < self.size.x as u32 && (spot.y as u32) < self.size.y as u32;
        inside.then(|| (spot.y * self.size.x + spot.x) as usize)
    }

    pub fn spot(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// A spot that `body` covers. Of two with a thin door between them, it is the one that he leans from.
    pub fn spot_of(&self, body: Area) -> IVec2 {
        let spot = cell_of(ivec2(body.min.x, body.max.y - 1)).clamp(IVec2::ZERO, self.size - 1);
        let next = self.index(spot + IVec2::X).filter(|_| cell_of(body.max - 1).x > spot.x);
        if next.is_some_and(|next| self.facts[next].get() & LEANS_LEFT != 0) { spot + IVec2::X } else { spot }
    }

    /// The index of `spot`, if he fits there.
    #[inline]
    pub fn free_index(&self, spot: IVec2) -> Option<usize> {
        self.index(spot).filter(|&index| self.facts(index) & FREE != 0)
    }

    /// The index of the spot on one `side` of `spot`, if he can go there from it.
    #[inline(always)]
    pub fn neighbour(&self, spot: IVec2, side: IVec2) -> Option<usize> {
        let bar = if side.x == 0 { BARRED_BELOW | FLOORED } else { BARRED_RIGHT | WALLED };
        let is_barred = || self.index(spot.min(spot + side)).is_some_and(|first| self.facts(first) & bar != 0);
        self.free_index(spot + side).filter(|_| !is_barred())
    }

    /// The spots that he can't go to from the one at `index`, but that part of him can be in.
    #[inline]
    pub fn leans_into(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let facts = self.facts[index].get();
        let leans = [(LEANS_LEFT, index.wrapping_sub(1)), (LEANS_RIGHT, index + 1)];
        leans.into_iter().filter(move |(lean, _)| facts & lean != 0).map(|(_, index)| index)
    }

    #[inline]
    pub fn facts(&self, index: usize) -> Facts {
        let mut facts = self.facts[index].get();
        if facts & KNOWN == 0 {
            facts |= KNOWN | self.look_at(self.spot(index));
            self.facts[index].set(facts);
        }
        if facts & LOCKED == 0 { facts } else { facts & !FREE }
    }

    pub(super) fn mark(&self, index: usize, facts: Facts) {
        self.facts[index].update(|known| known | facts);
    }

    /// Put in `body`, he has a tick in which to jump off a wall, even if he is in its spikes.
    pub(super) fn bare_walls(&self, body: Area) {
        if self.walls.is_some() && self.terrain.has_spikes(body) {
            self.touching(body).for_each(|index| self.mark(index, WALL));
        }
    }

    /// Makes a wall of `door`, or takes it away.
    pub(super) fn lock(&self, door: Area, locked: bool) {
        let set = |index: usize, lock: Facts| {
            self.facts[index].update(|facts| if locked { facts | lock } else { facts & !lock })
        };
        let filled = Area { min: cell_of(door.min + TILE - 1) * TILE, max: cell_of(door.max) * TILE };
        if filled.size().cmpgt(IVec2::ZERO).all() {
            self.overlapping(filled).for_each(|index| set(index, LOCKED));
        }
        if filled.size().x > 0 && cell_of(door.max + self.body - 1).y > cell_of(door.min - 1).y && door.min.y > 0 {
            let on_top = self.with_feet(filled, door.min.y, door.min.y);
            on_top.for_each(|index| set(index, BARRED_BELOW));
        }
        if let Some((column, leaner)) = self.barred_column(door) {
            let rows = cell_of(door.min).y.max(0)..=cell_of(door.max + self.body).y.min(self.size.y - 1);
            for row in rows.filter(|&row| self.must_meet(door, row)) {
                let Some((left, right)) = self.index(ivec2(column - 1, row)).zip(self.index(ivec2(column, row))) else {
                    return;
                };
                set(left, BARRED_RIGHT | leaner & LEANS_RIGHT);
                set(right, leaner & LEANS_LEFT);
            }
        }
    }

    /// The column at whose left edge `door` counts as standing, and how he leans past that edge. A very thin guy may
    /// fit on either side of it within one cell, and then it counts for nothing.
    fn barred_column(&self, door: Area) -> Option<(i32, Facts)> {
        let (column, next) = (cell_of(door.min).x, cell_of(door.min + TILE - 1).x);
        if next * TILE <= door.max.x {
            Some((next, 0))
        } else if self.spot_size.x > 1 {
            Some((column, 0))
        } else if door.min.x - column * TILE < self.body.x {
            Some((column, LEANS_RIGHT))
        } else {
            (next * TILE - door.max.x < self.body.x).then_some((next, LEANS_LEFT))
        }
    }

    /// Whether he is sure to run into `door` while his feet are in `row`, and can't pass above or below it.
    fn must_meet(&self, door: Area, row: i32) -> bool {
        let above = ivec2(cell_of(door.min).x, row - self.spot_size.y);
        let has_roof = above.y < 0 || self.terrain.get(above) == Tile::Solid;
        let is_narrow = cell_of(door.min).x == cell_of(door.max - 1).x;
        let highest = if has_roof && is_narrow { (above.y + 1) * TILE + self.body.y } else { row * TILE + 1 };
        highest > door.min.y && self.lowest_feet(row) - self.body.y < door.max.y
    }

    /// The greatest y of feet that count as in `row`.
    pub(super) fn lowest_feet(&self, row: i32) -> i32 {
        let is_open_below = row == self.size.y - 1 && !self.terrain.floor;
        if is_open_below { self.terrain.bounds().max.y + self.body.y - 1 } else { (row + 1) * TILE }
    }

    /// The spots whose cells overlap `area`.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        self.with_feet(area, area.min.y + 1, area.max.y + (self.spot_size.y - 1) * TILE)
    }

    /// The spots in which his body can overlap `area`.
    pub fn touching(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        self.with_feet(area, area.min.y + 1, area.max.y + self.body.y - 1)
    }

    /// The spots in which he can be in line with `area`, with his feet from `highest` to `lowest`.
    pub fn with_feet(&self, area: Area, highest: i32, lowest: i32) -> impl Iterator<Item = usize> + use<> {
        let last_row = self.size.y - 1;
        let first = cell_of(ivec2(area.min.x, highest - 1)) - ivec2(self.spot_size.x - 1, 0);
        // The last row stands for all that is deeper.
        let first = ivec2(first.x.max(0), first.y.clamp(0, last_row));
        let (last, width) = (cell_of(ivec2(area.max.x, lowest) - 1).min(self.size - 1), self.size.x);
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| (row * width + column) as usize))
    }

    /// Walks out from `seeds` as if he could fly, up to the first spot that `is_wanted`. Gives that spot, and for each
    /// spot on the way its steps, counted from 1.
    pub fn steps_from(
        &self,
        seeds: impl Iterator<Item = usize>,
        budget: Budget,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Result<(Option<usize>, Vec<u32>), Limit> {
        let mut steps = vec![FAR; self.len()];
        let mut queue: VecDeque<usize> = seeds
            .filter(|&seed| self.facts(seed) & FREE != 0 && std::mem::replace(&mut steps[seed], 1) == FAR)
            .collect();
        for count in 0.. {
            budget.poll_occasionally(count)?;
            let Some(index) = queue.pop_front() else { break };
            if is_wanted(index) {
                return Ok((Some(index), steps));
            }
            let spot = self.spot(index);
            for next in SIDES.into_iter().filter_map(|side| self.neighbour(spot, side)) {
                if steps[next] == FAR {
                    steps[next] = steps[index] + 1;
                    queue.push_back(next);
                }
            }
        }
        Ok((None, steps))
    }

    fn look_at(&self, spot: IVec2) -> Facts {
        let terrain = self.terrain;
        let cells = Area::new((spot - ivec2(0, self.spot_size.y - 1)) * TILE, self.spot_size * TILE);
        if !terrain.is_free_of_cells(cells) {
            return 0;
        }
        // Between two rows, his head is in the one above the spot.
        let taller = Area { min: cells.min - ivec2(0, TILE), ..cells };
        let cells_with_head = if terrain.is_free_of_cells(taller) { taller } else { cells };
        // The hands of a very thin guy reach beyond his body.
        let hands = cells_with_head.grown(IVec2::X * i32::from(self.body.x < TILE / 2));
        let below = (0..self.spot_size.x).map(|column| spot + ivec2(column, 1));
        let is_open = |cell: IVec2| !is_buried(terrain, cell.x * TILE, (cell.x + 1) * TILE, cell.y * TILE);
        let mut ground = below.filter(|&cell| terrain.is_safe_ground(cell) && is_open(cell)).peekable();
        let fact = |fact: Facts, holds: bool| if holds { fact } else { 0 };
        let materials =
            Area { max: cells.max + IVec2::Y, ..cells_with_head }.cells().take_while(|_| !self.materials.is_empty());
        let of_material = |cell: IVec2| self.of_material(terrain.material(cell));
        materials
            .map(|cell| {
                of_material(cell) & if cell.y > spot.y && terrain.get(cell) < Tile::OneWay { 0 } else { SWIM | BELT }
            })
            .fold(FREE, |all, one| all | one)
            | self.look_at_shapes(spot)
            | fact(GROUND, ground.peek().is_some())
            | fact(SAFE_GROUND, ground.any(|cell| self.has_room_to_stand(cell - IVec2::Y)))
            | fact(LADDER, terrain.touches(hands, Tile::Ladder))
            | fact(WALL, self.walls.is_some_and(|within| self.has_bare_wall(cells_with_head, within.max(1))))
            | fact(SPIKES_ABOUT, self.survives && terrain.touches(cells_with_head, Tile::Spikes))
            | fact(SPIKES, terrain.touches(cells, Tile::Spikes))
    }

    /// Whether there is a wall `within` some distance of free `cells` that he may be alive beside.
    fn has_bare_wall(&self, cells: Area, within: i32) -> bool {
        let (terrain, near) = (self.terrain, cells.grown(IVec2::X * within));
        let is_bare = |wall: IVec2| terrain.has_wall(Area::of_cell(wall)) && !self.is_lined(wall, cells, within);
        let may_be_lined = !self.survives && within <= self.body.x.min(TILE) && self.body.y > 2 * PROBE;
        terrain.has_wall(near)
            && (!may_be_lined
                || !terrain.touches_cell(cells, Tile::Spikes)
                || terrain.has_shaped_ground(near)
                || near.cells().any(is_bare))
    }

    /// Whether he is in spikes or a solid wherever he is `within` reach of `wall`, on the side of `cells`.
    fn is_lined(&self, wall: IVec2, cells: Area, within: i32) -> bool {
        let wall = Area::of_cell(wall);
        // What his body covers at every such distance, and at every height within a probe's step.
        let left = if wall.min.x < cells.min.x { wall.max.x + within - 1 } else { wall.min.x - self.body.x };
        let size = ivec2(self.body.x - within + 1, self.body.y - PROBE);
        let heads = (wall.min.y - self.body.y..wall.max.y).step_by(PROBE as usize);
        let mut probes = heads.map(|head| Area::new(ivec2(left, head + PROBE), size));
        probes.all(|probe| self.terrain.has_spikes(probe) || !self.terrain.is_free_of_cells(probe))
    }

    pub(super) fn of_material(&self, number: u8) -> Facts {
        usize::from(number).checked_sub(1).map_or(0, |index| self.materials[index])
    }

    /// Whether he can have a toe in `cell` and live. Spikes leave a little room at each side.
    fn has_room_to_stand(&self, cell: IVec2) -> bool {
        if self.terrain.get(cell) != Tile::Spikes {
            return true;
        }
        let spikes = self.terrain.spike_hitbox(cell);
        let soles = |left: i32| Area::new(ivec2(left, (cell.y + 1) * TILE - PIXEL), ivec2(self.body.x, PIXEL));
        let beside = [soles(spikes.min.x - self.body.x), soles(spikes.max.x)];
        beside.into_iter().any(|soles| self.terrain.is_free_of_cells(soles) && !self.terrain.kills(soles))
    }
}
