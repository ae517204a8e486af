//! Where walkers and crates can ever be.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::SIDES;
use crate::check::budget::Budget;
use crate::check::declared::{moving_axes, moving_solids, pushable_solids, solids_with_ranges};
use crate::check::options::{Deaths, Limit};
use crate::rules::{Aid, Area, GameState, Level, MAX_STEP_HEIGHT, Part, Passing, Range, TILE, Tile, cell_of};

pub struct Roamers {
    /// Boxes that cover where those that bounce him can walk, after the height of the bounce.
    pub walkers: Vec<(i32, Vec<Area>)>,
    /// The same for all crates: if he never pushes one, and if he does.
    crates: [Vec<Area>; 2],
    /// Whether a crate can fall, or be moved by anything but him.
    pub may_crush: bool,
}

impl Roamers {
    pub fn new(start: &GameState, deaths: Deaths, budget: Budget) -> Result<Self, Limit> {
        let level = start.level();
        // A death puts each back where it was placed.
        let bodies = |part: &Part| {
            let now = start.entity(part.entity.id);
            [now.body(), if deaths == Deaths::Respawn { &part.entity } else { now }.body()]
        };
        let crates: Vec<Area> = pushable_solids(level).flat_map(bodies).collect();
        let crates = [crate_ranges(level, &crates, false, budget)?, crate_ranges(level, &crates, true, budget)?];
        let mut alike: BTreeMap<(i32, [i32; 2]), Vec<Area>> = BTreeMap::new();
        for part in level.parts().iter().filter(|part| part.declared.range == Range::Walks) {
            if let Aid::Lift(height) = part.declared.aid {
                alike.entry((height, part.entity.size.into())).or_default().extend(bodies(part));
            }
        }
        let beats = alike
            .into_iter()
            .map(|((height, _), bodies)| Ok((height, patrol_area(level, &bodies, &crates[1], budget)?)));
        let soles: FxHashSet<IVec2> = crates[1].iter().map(|range| range.max).collect();
        let may_crush = soles.iter().any(|sole| soles.contains(&(sole + IVec2::Y * TILE)))
            || moving_solids(level).next().is_some()
            || level.terrain().has_shapes()
            || level.materials().iter().any(|material| material.conveyor_speed != 0);
        Ok(Self { walkers: beats.collect::<Result<_, _>>()?, crates, may_crush })
    }

    pub fn crates(&self, are_pushed: bool) -> &[Area] {
        &self.crates[usize::from(are_pushed)]
    }
}

/// Where solids may move a body of `size`, or hold it up. A tick's move beyond one, it may still be going on.
fn near_solids(level: &Level, size: IVec2) -> Vec<Area> {
    let near = |(part, range): (&Part, Area)| match range.grown(size + IVec2::X * TILE) {
        around if moving_axes(part, range).any() => around,
        around => Area { max: ivec2(around.max.x, range.min.y), ..around },
    };
    solids_with_ranges(level).map(near).collect()
}

/// Boxes that cover all the places where [`Range::Walks`] can take `bodies`, which are of one size.
pub fn patrol_area(level: &Level, bodies: &[Area], crates: &[Area], budget: Budget) -> Result<Vec<Area>, Limit> {
    let size = bodies[0].size();
    let mut near = near_solids(level, size);
    near.extend(crates.iter().copied().reduce(Area::union).map(|all| all.grown(size + IVec2::X * TILE)));
    walked(level, bodies, near, budget)
}

/// The same, if solids can move them only in the boxes that are `near`.
pub fn walked(level: &Level, bodies: &[Area], near: Vec<Area>, budget: Budget) -> Result<Vec<Area>, Limit> {
    let size = bodies[0].size();
    let walk =
        Walk { level, size, near, walks: true, is_pushed: false, needs_room: false, props: FxHashSet::default() };
    // One that is placed in a wall can walk out of it.
    let cells = walk.flood(bodies.iter().flat_map(|body| body.cells()), budget)?;
    // Where there are shapes it feels for the ground with a wide toe, so as to cross their cracks.
    let overhang = if level.terrain().shapes().is_empty() { 0 } else { crate::rules::SEAM_TOLERANCE };
    let covered = |cell: IVec2| {
        let cell = Area::of_cell(cell);
        // On a shape, its feet may be at any height in the cell.
        let is_on_a_shape = level.terrain().has_shaped_ground(cell.grown(IVec2::X * size.x));
        let highest_feet = if is_on_a_shape { cell.min.y } else { cell.max.y };
        Area { min: cell.min.with_y(cell.min.y.min(highest_feet - size.y)), ..cell }.grown(IVec2::X * overhang)
    };
    Ok(cells.into_iter().map(covered).collect())
}

/// Boxes that cover all the places where [`Range::Pushed`] can take `bodies`: two for each crate.
pub fn crate_ranges(level: &Level, bodies: &[Area], is_pushed: bool, budget: Budget) -> Result<Vec<Area>, Limit> {
    let Some(size) = bodies.iter().map(|body| body.size()).reduce(IVec2::max) else { return Ok(Vec::new()) };
    let (count, lowest) = (bodies.len() / 2, bodies.iter().map(|body| body.size().y).fold(size.y, i32::min));
    // A solid can move a whole row or stack of them.
    let together = bodies.iter().step_by(2).fold(IVec2::ZERO, |all, body| all.saturating_add(body.size()));
    let near = near_solids(level, together.min(level.terrain().bounds().max).max(IVec2::splat(TILE)));
    let needs_room = bodies.iter().all(|body| body.size().x >= TILE && body.size().y % TILE == 0);
    let mut walk = Walk { level, size, near, walks: false, is_pushed, needs_room, props: FxHashSet::default() };
    // The cells of their bottom edges; and for one between two rows, the row above too.
    let soles = |body: &Area| {
        Area { min: ivec2(body.min.x, body.max.y - 1 - i32::from(body.max.y % TILE != 0) * TILE), ..*body }.cells()
    };
    let mut cells = walk.flood(bodies.iter().flat_map(soles), budget)?;
    for _ in 1..count {
        let tops = |cell: &IVec2| {
            let cell = Area::of_cell(*cell);
            Area { min: cell.min - IVec2::Y * size.y, max: cell.max - IVec2::Y * lowest }.cells()
        };
        walk.props = cells.iter().flat_map(tops).collect();
        let more = walk.flood(bodies.iter().flat_map(soles), budget)?;
        if std::mem::replace(&mut cells, more).len() == cells.len() {
            break;
        }
    }
    let are_whole = count == 1 || bodies.iter().all(|body| body.size().y % TILE == 0);
    let all: FxHashSet<IVec2> = cells.iter().copied().collect();
    let range = |&cell: &IVec2| {
        let may_be_higher = !are_whole
            || all.contains(&(cell - IVec2::Y))
            || walk.is_near_a_solid(Area::of_cell(cell).grown(IVec2::ONE));
        let area = Area::of_cell(cell);
        Area { min: ivec2(area.min.x, if may_be_higher { area.min.y } else { area.max.y } - size.y), ..area }
    };
    Ok(cells.iter().map(range).collect())
}

/// How something of `size` gets about.
struct Walk<'a> {
    level: &'a Level,
    size: IVec2,
    /// In these it can go any way.
    near: Vec<Area>,
    /// Whether it goes along the ground by itself.
    walks: bool,
    /// Whether it is pushed along it, and over ledges. Otherwise only a belt takes it over one.
    is_pushed: bool,
    /// Whether it fills its cells, so that he must be in the one behind to push it.
    needs_room: bool,
    /// Cells in which it may stand on another crate.
    props: FxHashSet<IVec2>,
}

impl Walk<'_> {
    /// A shape counts as one: it may lift it, or hold it up by a corner.
    fn is_near_a_solid(&self, area: Area) -> bool {
        // One stride of a walk may be drawn down by a step and by the fall of a slope, which is nearly as much again.
        let reach = ivec2(self.size.x + TILE, 2 * MAX_STEP_HEIGHT);
        self.near.iter().any(|solid| solid.overlaps(area)) || self.level.terrain().has_shaped_ground(area.grown(reach))
    }

    /// The cells that it can fall and slide to from `first`.
    fn flood(&self, first: impl Iterator<Item = IVec2>, budget: Budget) -> Result<Vec<IVec2>, Limit> {
        let terrain = self.level.terrain();
        let deepest = terrain.size().y + cell_of(self.size).y + 1;
        let is_open = |cell: IVec2| {
            (0..terrain.size().x).contains(&cell.x)
                && (0..=deepest).contains(&cell.y)
                && terrain.get(cell) != Tile::Solid
        };
        let stands = |cell: IVec2| terrain.is_ground(cell + IVec2::Y, Passing::Nothing);
        let has_belts = self.level.materials().iter().any(|material| material.conveyor_speed != 0);
        let is_on_belt = |cell: IVec2| {
            self.level.material(terrain.material(cell + IVec2::Y)).is_some_and(|it| it.conveyor_speed != 0)
        };
        // The columns that it can cover beyond its last support.
        let overhang = (self.size.x + TILE - 1) / TILE + 1 + i32::from(has_belts);
        let can_be_moved = !self.near.is_empty() || !terrain.shapes().is_empty();
        let is_open_behind =
            |cell: IVec2, side: IVec2| (0..self.size.y / TILE).any(|up| is_open(cell - side - IVec2::Y * up));
        let leeway = |cell: IVec2| {
            let is_propped = (self.is_pushed || has_belts || can_be_moved) && self.props.contains(&cell);
            if self.is_pushed && stands(cell) || is_on_belt(cell) || is_propped { overhang } else { 0 }
        };

        // Each cell, with the columns that it can still go on for with nothing under them.
        let mut seen: FxHashMap<IVec2, i32> = FxHashMap::default();
        let (mut cells, mut stack): (Vec<IVec2>, Vec<_>) =
            (Vec::new(), first.map(|cell| (cell, leeway(cell))).collect());
        for count in 0.. {
            budget.poll_occasionally(if self.near.len() > 64 { 64 * count + 63 } else { count })?;
            let Some((cell, left)) = stack.pop() else { break };
            match seen.get(&cell) {
                Some(&known) if known >= left => continue,
                known => cells.extend(known.is_none().then_some(cell)),
            }
            seen.insert(cell, left);
            let is_moved = self.is_near_a_solid(Area::of_cell(cell).grown(IVec2::ONE));
            for (side, next) in SIDES.into_iter().map(|side| (side, cell + side)).filter(|&(_, next)| is_open(next)) {
                // Only a push of its own needs room behind it. A belt, a solid or a crate below can carry it off.
                let may_be_carried = has_belts || is_moved || self.props.contains(&cell);
                let has_room = !self.needs_room || may_be_carried || is_open_behind(cell, side);
                let goes = if side.y == 0 {
                    left > 0 && has_room || self.walks && stands(next)
                } else {
                    side.y > 0 && !stands(cell)
                };
                if goes || is_moved && self.is_near_a_solid(Area::of_cell(next)) {
                    stack.push((next, leeway(next).max(if side.y == 0 { left - 1 } else { 0 })));
                }
            }
        }
        Ok(cells)
    }
}
