//! Over-approximates where walkers and crates can ever be, by a flood fill over cells.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::SIDES;
use crate::check::budget::Budget;
use crate::check::declared::{has_conveyors, moving_axes, moving_solids, pushable_solids, solids_with_ranges};
use crate::check::options::{Deaths, Limit};
use crate::rules::{
    Aid, Area, GameState, Level, MAX_STEP_HEIGHT, Part, Passing, Range, SEAM_TOLERANCE, TILE, Tile, cell_of,
};

/// With more solids than this, one step of the flood fill is slow enough that the clock must be read more often.
const MANY_SOLIDS: usize = 64;

/// Where the walkers of one size and bounce height can be.
pub struct WalkerAreas {
    /// How high they bounce a player who lands on them.
    pub bounce_height: i32,
    pub areas: Vec<Area>,
}

/// Boxes that cover everywhere that a level's crates, and its walkers that bounce the player, can ever be.
pub struct RoamingAreas {
    pub walkers: Vec<WalkerAreas>,
    crates_if_never_pushed: Vec<Area>,
    crates_if_pushed: Vec<Area>,
    /// Whether a crate can fall, or be moved by anything other than the player, and so may crush them.
    pub crates_may_crush: bool,
}

impl RoamingAreas {
    /// Works out everywhere that crates, and walking enemies that bounce the player, can ever be from the state `start`
    /// on. The proof lets the player jump or bounce off them in any of those places.
    pub fn new(start: &GameState, deaths: Deaths, budget: Budget) -> Result<Self, Limit> {
        let level = start.level();
        // Each can set out from two places: where it is now, and where a death puts it back.
        let origins = |part: &Part| {
            let now = start.entity(part.entity.id).body();
            let after_a_death = if deaths == Deaths::Respawn { part.entity.body() } else { now };
            [now, after_a_death]
        };
        let crate_origins: Vec<Area> = pushable_solids(level).flat_map(origins).collect();
        let crates_if_never_pushed = crate_ranges(level, &crate_origins, false, budget)?;
        let crates_if_pushed = crate_ranges(level, &crate_origins, true, budget)?;

        // Walkers with the same bounce height and size share one flood fill.
        let mut walker_origins: BTreeMap<(i32, [i32; 2]), Vec<Area>> = BTreeMap::new();
        for part in level.parts() {
            if let (Range::Walks, Aid::Lift(height)) = (part.declared.range, part.declared.aid) {
                walker_origins.entry((height, part.entity.size.into())).or_default().extend(origins(part));
            }
        }
        let mut walkers = Vec::new();
        for ((bounce_height, _), bodies) in walker_origins {
            walkers.push(WalkerAreas { bounce_height, areas: patrol_area(level, &bodies, &crates_if_pushed, budget)? });
        }

        let bottom_corners: FxHashSet<IVec2> = crates_if_pushed.iter().map(|area| area.max).collect();
        let may_fall = bottom_corners.iter().any(|corner| bottom_corners.contains(&(corner + IVec2::Y * TILE)));
        let crates_may_crush =
            may_fall || moving_solids(level).next().is_some() || level.terrain().has_shapes() || has_conveyors(level);
        Ok(Self { walkers, crates_if_never_pushed, crates_if_pushed, crates_may_crush })
    }

    /// Returns boxes that cover everywhere that any crate can be. `are_pushed` says whether the player may push them.
    pub fn crate_areas(&self, are_pushed: bool) -> &[Area] {
        if are_pushed { &self.crates_if_pushed } else { &self.crates_if_never_pushed }
    }
}

/// Returns a box for each solid entity, within which it may move or hold up a crate or a walking enemy of this `size`.
/// Each box has a tile to spare at the sides, because such a body may still be moving for a tick after it leaves the
/// solid.
fn zones_of_solids(level: &Level, size: IVec2) -> Vec<Area> {
    let mut zones = Vec::new();
    for (part, range) in solids_with_ranges(level) {
        let mut zone = range.grown(size + IVec2::X * TILE);
        if !moving_axes(part, range).any() {
            // A solid that stays still affects only what is on top of it.
            zone.max.y = range.min.y;
        }
        zones.push(zone);
    }
    zones
}

/// Returns boxes that cover everywhere that walking enemies can get to from the boxes `bodies`, which are all of one
/// size. It allows for solid entities that carry them, and for crates anywhere in `crate_areas`.
pub fn patrol_area(level: &Level, bodies: &[Area], crate_areas: &[Area], budget: Budget) -> Result<Vec<Area>, Limit> {
    let size = bodies[0].size();
    let mut solid_zones = zones_of_solids(level, size);
    if let Some(all_crates) = crate_areas.iter().copied().reduce(Area::union) {
        solid_zones.push(all_crates.grown(size + IVec2::X * TILE));
    }
    walkable_area(level, bodies, solid_zones, budget)
}

/// Returns boxes that cover everywhere that walkers can walk or fall to from `bodies`, which are all of one size.
/// Within the `solid_zones`, a solid entity may also move them in any direction.
pub fn walkable_area(
    level: &Level,
    bodies: &[Area],
    solid_zones: Vec<Area>,
    budget: Budget,
) -> Result<Vec<Area>, Limit> {
    let terrain = level.terrain();
    let size = bodies[0].size();
    let walker = RoamingBody { walks: true, ..RoamingBody::new(level, size, solid_zones) };
    // Start from every cell of each body, because a walker that is placed in a wall can walk out of it.
    let cells = walker.flood_fill(bodies.iter().flat_map(|body| body.cells()), budget)?;

    // Where there are shapes, a walker feels for the ground a little way ahead, so as to cross the cracks between them.
    let overhang = if terrain.shapes().is_empty() { 0 } else { SEAM_TOLERANCE };
    let area_covered_from = |cell: IVec2| {
        let mut area = Area::of_cell(cell);
        // On a shape, the walker's feet may be at any height in the cell.
        let is_on_a_shape = terrain.has_shaped_ground(area.grown(IVec2::X * size.x));
        let highest_feet = if is_on_a_shape { area.min.y } else { area.max.y };
        area.min.y = area.min.y.min(highest_feet - size.y);
        area.grown(IVec2::X * overhang)
    };
    Ok(cells.into_iter().map(area_covered_from).collect())
}

/// Returns boxes that cover everywhere that crates can get to. `bodies` holds two boxes for each crate: where it is
/// now, and where a death puts it. `is_pushed` says whether the player may push them.
///
/// 1. Flood-fill the cells that a crate's bottom edge can slide or fall to.
/// 2. A crate may be on top of another in any of those cells. So fill again with their tops as ground, once for each
///    further crate, or until no cell is added.
/// 3. Turn each cell into the box that a crate there can cover.
pub fn crate_ranges(level: &Level, bodies: &[Area], is_pushed: bool, budget: Budget) -> Result<Vec<Area>, Limit> {
    let Some(largest) = bodies.iter().map(|body| body.size()).reduce(IVec2::max) else { return Ok(Vec::new()) };
    let crate_count = bodies.len() / 2;
    let least_height = bodies.iter().map(|body| body.size().y).fold(largest.y, i32::min);
    let have_whole_heights = bodies.iter().all(|body| body.size().y % TILE == 0);
    // A solid can move a whole row or stack of crates at once.
    let total_size = bodies.iter().step_by(2).fold(IVec2::ZERO, |total, body| total.saturating_add(body.size()));
    let solid_zones = zones_of_solids(level, total_size.min(level.terrain().bounds().max).max(IVec2::splat(TILE)));
    let mut any_crate = RoamingBody {
        is_pushed,
        needs_room_behind: have_whole_heights && bodies.iter().all(|body| body.size().x >= TILE),
        ..RoamingBody::new(level, largest, solid_zones)
    };

    let mut cells = any_crate.flood_fill(bodies.iter().flat_map(bottom_cells), budget)?;
    for _ in 1..crate_count {
        let cells_on_top = |&cell: &IVec2| {
            let cell = Area::of_cell(cell);
            Area { min: cell.min - IVec2::Y * largest.y, max: cell.max - IVec2::Y * least_height }.cells()
        };
        any_crate.on_top_of_crates = cells.iter().flat_map(cells_on_top).collect();
        let count_before = cells.len();
        cells = any_crate.flood_fill(bodies.iter().flat_map(bottom_cells), budget)?;
        if cells.len() == count_before {
            break;
        }
    }

    let may_stack_off_grid = crate_count != 1 && !have_whole_heights;
    let cell_set: FxHashSet<IVec2> = cells.iter().copied().collect();
    let area_covered_from = |&cell: &IVec2| {
        let area = Area::of_cell(cell);
        let may_be_above_floor = may_stack_off_grid
            || cell_set.contains(&(cell - IVec2::Y))
            || any_crate.is_near_a_solid(area.grown(IVec2::ONE));
        let highest_bottom = if may_be_above_floor { area.min.y } else { area.max.y };
        Area { min: ivec2(area.min.x, highest_bottom - largest.y), ..area }
    };
    Ok(cells.iter().map(area_covered_from).collect())
}

/// Returns the cells along the bottom edge of `body`. If that edge is between two rows, it returns the row above as
/// well.
fn bottom_cells(body: &Area) -> impl Iterator<Item = IVec2> + use<> {
    let extra_row = if body.max.y % TILE == 0 { 0 } else { TILE };
    Area { min: ivec2(body.min.x, body.max.y - 1 - extra_row), max: body.max }.cells()
}

/// The rules by which a walker or a crate gets about.
struct RoamingBody<'a> {
    level: &'a Level,
    size: IVec2,
    /// Within these boxes a solid entity may move the body in any direction.
    solid_zones: Vec<Area>,
    has_conveyors: bool,
    /// Whether the body walks along the ground by itself.
    walks: bool,
    /// Whether the player pushes the body along the ground and over ledges. Otherwise only a belt takes it over one.
    is_pushed: bool,
    /// Whether the body fills its cells, so that the player needs a free cell behind it to push it.
    needs_room_behind: bool,
    /// The cells in which the body may be standing on a crate.
    on_top_of_crates: FxHashSet<IVec2>,
}

impl<'a> RoamingBody<'a> {
    /// Makes the rules for a body that only falls, and is moved by belts and by solids in the `solid_zones`.
    fn new(level: &'a Level, size: IVec2, solid_zones: Vec<Area>) -> Self {
        Self {
            level,
            size,
            solid_zones,
            has_conveyors: has_conveyors(level),
            walks: false,
            is_pushed: false,
            needs_room_behind: false,
            on_top_of_crates: FxHashSet::default(),
        }
    }

    /// Returns whether a solid entity or a shape is near enough to `area` to lift the body there, or hold it up by a
    /// corner.
    fn is_near_a_solid(&self, area: Area) -> bool {
        // In one tick a walker may be drawn down by a step and by the fall of a slope, which is nearly as much again.
        let reach = ivec2(self.size.x + TILE, 2 * MAX_STEP_HEIGHT);
        self.solid_zones.iter().any(|zone| zone.overlaps(area))
            || self.level.terrain().has_shaped_ground(area.grown(reach))
    }

    /// Returns whether the body can be in `cell`: it isn't solid, and is in the level or just below it.
    fn is_open(&self, cell: IVec2) -> bool {
        let terrain = self.level.terrain();
        let deepest_row = terrain.size().y + cell_of(self.size).y + 1;
        (0..terrain.size().x).contains(&cell.x)
            && (0..=deepest_row).contains(&cell.y)
            && terrain.get(cell) != Tile::Solid
    }

    fn has_ground_below(&self, cell: IVec2) -> bool {
        self.level.terrain().is_ground(cell + IVec2::Y, Passing::Nothing)
    }

    /// Returns how many more columns a crate or a walking enemy can slide from `cell` with nothing under it. The flood
    /// fill follows single cells, but a real body stays on a ledge until its whole width is past the edge. So the
    /// result is enough for that if something can push or carry the body in `cell`, and is otherwise 0.
    fn slide_allowance(&self, cell: IVec2) -> i32 {
        let terrain = self.level.terrain();
        let is_pushed_along_ground = self.is_pushed && self.has_ground_below(cell);
        let material_below = self.level.material(terrain.material(cell + IVec2::Y));
        let is_on_belt = material_below.is_some_and(|material| material.conveyor_speed != 0);
        let anything_moves_it =
            self.is_pushed || self.has_conveyors || !self.solid_zones.is_empty() || !terrain.shapes().is_empty();
        if is_pushed_along_ground || is_on_belt || (anything_moves_it && self.on_top_of_crates.contains(&cell)) {
            let width_in_columns = (self.size.x + TILE - 1) / TILE;
            width_in_columns + 1 + i32::from(self.has_conveyors)
        } else {
            0
        }
    }

    /// Returns whether the body can be slid out of `cell` toward `side`. A push needs a free cell behind the body for
    /// the player, but a belt, a solid or a crate below can carry it off without one.
    fn has_room_to_slide(&self, cell: IVec2, side: IVec2, is_near_a_solid: bool) -> bool {
        let may_be_carried = self.has_conveyors || is_near_a_solid || self.on_top_of_crates.contains(&cell);
        !self.needs_room_behind
            || may_be_carried
            || (0..self.size.y / TILE).any(|rows_up| self.is_open(cell - side - IVec2::Y * rows_up))
    }

    /// Returns every cell that the body can walk, slide, fall or be carried to from `first_cells`. Each cell is visited
    /// with the number of columns that the body can still slide without support, and again if that number grows.
    fn flood_fill(&self, first_cells: impl Iterator<Item = IVec2>, budget: Budget) -> Result<Vec<IVec2>, Limit> {
        let mut best_allowance: FxHashMap<IVec2, i32> = FxHashMap::default();
        let mut cells = Vec::new();
        let mut stack: Vec<(IVec2, i32)> = first_cells.map(|cell| (cell, self.slide_allowance(cell))).collect();
        for iteration in 0.. {
            if self.solid_zones.len() > MANY_SOLIDS {
                budget.poll_often(iteration)?;
            } else {
                budget.poll_occasionally(iteration)?;
            }
            let Some((cell, allowance)) = stack.pop() else { break };
            match best_allowance.get(&cell) {
                Some(&best) if best >= allowance => continue,
                Some(_) => {}
                None => cells.push(cell),
            }
            best_allowance.insert(cell, allowance);

            let is_near_a_solid = self.is_near_a_solid(Area::of_cell(cell).grown(IVec2::ONE));
            for side in SIDES {
                let next = cell + side;
                if !self.is_open(next) {
                    continue;
                }
                let is_sideways = side.y == 0;
                let slides = is_sideways && allowance > 0 && self.has_room_to_slide(cell, side, is_near_a_solid);
                let walks = is_sideways && self.walks && self.has_ground_below(next);
                let falls = side.y > 0 && !self.has_ground_below(cell);
                if slides || walks || falls || (is_near_a_solid && self.is_near_a_solid(Area::of_cell(next))) {
                    let left_over = if is_sideways { allowance - 1 } else { 0 };
                    stack.push((next, self.slide_allowance(next).max(left_over)));
                }
            }
        }
        Ok(cells)
    }
}
