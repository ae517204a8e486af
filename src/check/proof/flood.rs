//! Floods the spots within the best [`Flight`] from each footing. Each footing in that flood starts another.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::bound::{FOOTING, HEAD_ABOVE, LAUNCHED, LEANED_INTO, REACHED, ReachableSet};
use super::cover;
use super::flight::{FlightEnvelope, MovementLimits, TakeOff};
use super::grid::{
    AIDED, BELT, GROUND, LADDER, SAFE_GROUND, SHAPED_GROUND, SIDES, SPIKES_ABOUT, STEEP, SWIM, SpotGrid, WALL,
};
use super::launches::{Launch, Launches};
use super::meetings;
use crate::check::budget::Budget;
use crate::check::declared::{pushable_solids, solids_with_ranges};
use crate::check::options::Limit;
use crate::rules::{Area, Level, MAX_STEP_HEIGHT, TILE, Tile, cell_of};

/// How he comes to be somewhere, other than by a flight.
pub enum Entrance {
    /// In this body.
    AtRest(Area),
    /// In this body, at any point of any flight.
    Midway(Area),
    /// The same, anywhere that he touches this area.
    Touching(Area),
}

/// A bound that is being flooded.
pub trait Flooding {
    /// Floods all that follows from an entrance.
    fn enter(&mut self, entrance: Entrance) -> Result<(), Limit>;

    fn bound(&mut self) -> &mut ReachableSet;
}

#[derive(Clone, Copy)]
enum Source {
    Tiles,
    Entities,
}

/// A fall too deep for coyote time, passing one spot. It can only go on down, so falls are merged row by row.
#[derive(Clone, Copy)]
struct Fall {
    column: i32,
    /// The flight's limits: it covers the columns whose left edges lie between them.
    left: i64,
    right: i64,
    /// What each row adds to the limits.
    spread: i64,
}

impl Fall {
    fn covers(&self, column: i32) -> bool {
        (self.left..=self.right).contains(&(i64::from(column) * i64::from(TILE)))
    }

    fn widened(self) -> Self {
        Self { left: self.left - self.spread, right: self.right + self.spread, ..self }
    }
}

pub struct Flood<'a> {
    bound: ReachableSet,
    grid: &'a SpotGrid<'a>,
    envelope: &'a MovementLimits,
    launches: &'a Launches,
    budget: Budget<'a>,
    /// The last flight that passed each spot.
    visits: Vec<u32>,
    flight_count: u32,
    flights: FxHashMap<TakeOff, FlightEnvelope>,
    /// How many ceilings there are above each row.
    ceilings: Vec<i64>,
    /// Each may be one more, in any row.
    crates: i64,
    /// Each is a spot to fly from, and the one that offers the flight: itself, or one that he leans into.
    footings: Vec<(usize, usize, Source)>,
    falls: BTreeMap<i32, Vec<Fall>>,
}

/// The best flight that the terrain offers from a spot.
pub fn launch_from_tiles(grid: &SpotGrid, envelope: &MovementLimits, index: usize) -> Option<Launch> {
    let (facts, reach) = (grid.facts(index), &envelope.reach);
    let from = |below_top: i32, speed: i32, drifts: bool, is_midway: bool| {
        Some(Launch {
            feet: grid.spot(index).y * TILE + below_top,
            start: TakeOff { upward_speed: speed, may_drift: drifts, may_be_mid_move: is_midway },
        })
    };
    let (jump, climb) = (envelope.tuning.jump_speed, reach.climb_speed.filter(|_| facts & LADDER != 0));
    let ground = || grid.highest_feet(grid.spot(index)) - grid.spot(index).y * TILE;
    let is_knocked = facts & SPIKES_ABOUT != 0 && envelope.knocks_are_launches;
    if facts & SWIM != 0 || is_knocked || meetings::is_uncovered(facts, meetings::NONE) {
        from(-climb.unwrap_or(0), envelope.max_rise_speed, true, true)
    } else if climb.is_some() || facts & WALL != 0 && reach.wall_jump.is_some() {
        from(-climb.unwrap_or(0), jump, true, facts & (STEEP | SHAPED_GROUND) != 0)
    } else if facts & STEEP != 0 {
        // A slide takes him further across than a fall does, and he may leave it anywhere in the row.
        match (facts & GROUND != 0, envelope.tuning.held_jump(jump).0 >= i64::from(TILE)) {
            (true, true) => from(ground(), jump, true, true),
            (has_ground, _) => from(1, if has_ground { jump } else { 0 }, true, true),
        }
    } else if facts & SHAPED_GROUND != 0 {
        // A slope lifts a rising player without a landing, so they may leave it with any speed that they came with.
        from(ground(), jump, envelope.kept() > 0, true)
    } else if facts & if reach.survives_harm { GROUND } else { SAFE_GROUND } != 0 {
        from(ground(), jump, facts & BELT != 0, false)
    } else {
        None
    }
}

impl<'a> Flood<'a> {
    pub fn new(
        level: &Level,
        grid: &'a SpotGrid,
        envelope: &'a MovementLimits,
        launches: &'a Launches,
        bound: ReachableSet,
        budget: Budget<'a>,
    ) -> Self {
        let (visits, ceilings) = (vec![0; grid.len()], ceilings(level, grid.size.y));
        let (flights, footings, falls) = Default::default();
        let crates = pushable_solids(level).count() as i64;
        Self {
            crates,
            bound,
            grid,
            envelope,
            launches,
            budget,
            visits,
            flight_count: 0,
            flights,
            ceilings,
            footings,
            falls,
        }
    }
}

impl Flooding for Flood<'_> {
    fn bound(&mut self) -> &mut ReachableSet {
        &mut self.bound
    }

    fn enter(&mut self, entrance: Entrance) -> Result<(), Limit> {
        let (grid, midway) = (self.grid, self.envelope.best_start());
        match entrance {
            Entrance::AtRest(body) | Entrance::Midway(body) => {
                let at_rest = TakeOff { upward_speed: 0, may_drift: false, may_be_mid_move: false };
                let start = if matches!(entrance, Entrance::AtRest(_)) { at_rest } else { midway };
                self.fly(grid.spot_of(body), grid.spot_of(body).x, Launch { feet: body.max.y, start })?;
            }
            Entrance::Touching(area) => {
                for spot in
                    grid.touching(area).map(|index| grid.spot(index)).filter(|&spot| grid.free_index(spot).is_some())
                {
                    self.budget.poll()?;
                    self.fly(spot, spot.x, Launch { feet: spot.y * TILE, start: midway })?;
                }
            }
        }
        loop {
            self.budget.poll()?;
            self.budget.allows_spots(self.bound.count)?;
            if let Some((index, offering, source)) = self.footings.pop() {
                self.launch(index, offering, source)?;
            } else if let Some((row, falls)) = self.falls.pop_first() {
                self.fall(row, falls);
            } else {
                return Ok(());
            }
        }
    }
}

impl Flood<'_> {
    fn launch_at(&self, index: usize, source: Source) -> Option<Launch> {
        match source {
            Source::Entities => self.launches.at(index),
            Source::Tiles => launch_from_tiles(self.grid, self.envelope, index),
        }
    }

    /// Flies from a footing, and at once from all that are like it along its row.
    fn launch(&mut self, index: usize, offering: usize, source: Source) -> Result<(), Limit> {
        let (grid, spot, launched) = (self.grid, self.grid.spot(index), LAUNCHED[source as usize]);
        let is_new = offering != index || self.bound.marks[index] & launched == 0;
        let Some(launch) = is_new.then(|| self.launch_at(offering, source)).flatten() else { return Ok(()) };
        if offering != index {
            self.bound.marks[index] |= FOOTING;
            return self.fly(spot, spot.x, launch);
        }
        self.bound.marks[index] |= launched;
        let [first, last] = [-1, 1].map(|side| {
            let mut end = spot.x;
            while let Some(next) = grid.neighbour(ivec2(end, spot.y), IVec2::X * side)
                && self.bound.marks[next] & launched == 0
                && self.launch_at(next, source) == Some(launch)
            {
                self.bound.marks[next] |= launched;
                end += side;
            }
            end
        });
        self.fly(ivec2(first, spot.y), last, launch)
    }

    /// Floods one flight, which begins anywhere from the spot `first` to `last_column`.
    fn fly(&mut self, first: IVec2, last_column: i32, launch: Launch) -> Result<(), Limit> {
        let (grid, envelope) = (self.grid, self.envelope);
        let (tile, feet) = (i64::from(TILE), i64::from(launch.feet));
        let flight = self.flights.entry(launch.start).or_insert_with(|| envelope.flight_envelope(launch.start));
        // He steps over a lip, however low his jump is.
        let peak =
            feet + flight.peak_depth().min(if launch.start.upward_speed > 0 { -i64::from(MAX_STEP_HEIGHT) } else { 0 });
        let top = ((peak - 1).div_euclid(tile).max(0) as i32).min(first.y);
        let deepest_rise =
            if envelope.can_rise_again() { grid.size.y } else { first.y + envelope.coyote_depth() / TILE + 1 };
        let bottom = deepest_rise.min(grid.size.y - 1);

        // Each ceiling that his head passes can slide him, and he covers a spot as soon as a toe is in it.
        let ceilings_above = |row: i32| self.ceilings[(row - grid.spot_size.y + 1).clamp(0, grid.size.y) as usize];
        let rises = 1 + envelope
            .reach
            .air_moves
            .iter()
            .filter(|it| it.speed.y + it.exit_speed.y > 0)
            .map(|it| i64::from(it.count) + 1)
            .sum::<i64>();
        let slides =
            rises * (ceilings_above(bottom) - ceilings_above(top - 1) + self.crates.min((bottom - top + 1).into()));
        let off_the_spot = envelope.reach.wall_jump.unwrap_or_default().0.max(envelope.tuning.corner_correction);
        let margin = slides * i64::from(envelope.tuning.corner_correction)
            + i64::from(off_the_spot * i32::from(launch.start.may_drift));
        let margin = margin + i64::from((grid.body.x - 1) % TILE) + tile;
        let limits = |span: i64, spread| Fall {
            column: first.x,
            left: i64::from(first.x) * tile - span - margin,
            right: i64::from(last_column) * tile + span + margin,
            spread,
        };
        let depth =
            |row: i32| i64::from(row + 1 + i32::from(row == grid.size.y - 1 && !grid.terrain.floor)) * tile - feet;
        let rows: Vec<Fall> = (top..=bottom).map(|row| limits(flight.max_distance_above(depth(row)), 0)).collect();
        let (span, spread) = flight.spread(depth(bottom));
        let below = limits(span, spread);

        self.flight_count += 1;
        let mut stack = vec![first];
        for count in 0.. {
            self.budget.poll_occasionally(count)?;
            let Some(spot) = stack.pop() else { break };
            let head_above = peak - i64::from(grid.body.y) < i64::from(spot.y - grid.spot_size.y + 1) * tile;
            self.arrive(spot, head_above);
            for side in SIDES {
                let (next, Some(index)) = (spot + side, grid.neighbour(spot, side)) else { continue };
                if next.y > bottom {
                    self.falls.entry(next.y).or_default().push(Fall { column: next.x, ..below });
                } else if next.y >= top
                    && rows[(next.y - top) as usize].covers(next.x)
                    && std::mem::replace(&mut self.visits[index], self.flight_count) != self.flight_count
                {
                    stack.push(next);
                }
            }
        }
        Ok(())
    }

    /// Spreads the falls that enter `row` along it, and passes them on to the next.
    fn fall(&mut self, row: i32, mut falls: Vec<Fall>) {
        let grid = self.grid;
        falls.sort_unstable_by_key(|fall| fall.column);
        // Each is a fall with the first column that it gets to, and the last.
        let mut stretches: Vec<(Fall, i32)> = Vec::new();
        for fall in falls {
            let mut fall = if row == grid.size.y - 1 { fall.widened().widened() } else { fall.widened() };
            let mut last = fall.column;
            loop {
                if let Some((other, end)) = stretches.pop_if(|(_, end)| *end + 1 >= fall.column) {
                    (fall.column, last) = (fall.column.min(other.column), last.max(end));
                    (fall.left, fall.right) = (fall.left.min(other.left), fall.right.max(other.right));
                    fall.spread = fall.spread.max(other.spread);
                } else if fall.covers(fall.column - 1)
                    && grid.neighbour(ivec2(fall.column, row), IVec2::NEG_X).is_some()
                {
                    fall.column -= 1;
                } else if fall.covers(last + 1) && grid.neighbour(ivec2(last, row), IVec2::X).is_some() {
                    last += 1;
                } else {
                    break;
                }
            }
            stretches.push((fall, last));
        }
        let mut below = Vec::new();
        for (fall, last) in stretches {
            for column in fall.column..=last {
                self.arrive(ivec2(column, row), true);
                below.extend(grid.neighbour(ivec2(column, row), IVec2::Y).map(|_| Fall { column, ..fall }));
            }
        }
        if !below.is_empty() {
            self.falls.entry(row + 1).or_default().append(&mut below);
        }
    }

    #[inline]
    fn arrive(&mut self, spot: IVec2, head_above: bool) {
        let grid = self.grid;
        let Some(index) = grid.index(spot) else { return };
        let is_new = !self.bound.contains(index);
        self.bound.count += usize::from(is_new);
        for (covered, mark) in [(index, REACHED)].into_iter().chain(grid.leans_into(index).map(|it| (it, LEANED_INTO)))
        {
            let marks = &mut self.bound.marks[covered];
            if *marks & HEAD_ABOVE == 0 && head_above && grid.free_index(grid.spot(covered) - IVec2::Y).is_some() {
                *marks |= HEAD_ABOVE;
            }
            if is_new {
                *marks |= mark;
                let facts = grid.facts(covered);
                self.footings.extend(
                    (facts & (GROUND | STEEP | LADDER | WALL | SWIM | SPIKES_ABOUT) != 0).then_some((
                        index,
                        covered,
                        Source::Tiles,
                    )),
                );
                self.footings.extend((facts & AIDED != 0).then_some((index, covered, Source::Entities)));
            }
        }
    }
}

/// For each row, how many undersides there are in the rows above it, of terrain or of solid entities.
fn ceilings(level: &Level, rows: i32) -> Vec<i64> {
    let terrain = level.terrain();
    let mut counts = vec![0; rows as usize + 1];
    for (row, (upper, lower)) in terrain.rows().zip(terrain.rows().skip(1)).enumerate() {
        let overhangs = |(upper, lower): (&Tile, &Tile)| *upper == Tile::Solid && *lower != Tile::Solid;
        counts[row + 1] = upper.iter().zip(lower).any(overhangs).into();
    }
    let mut undersides: Vec<i32> = solids_with_ranges(level).map(|(_, range)| range.max.y).collect();
    let mut is_steep = vec![false; counts.len()];
    cover::undersides(terrain, &mut undersides).for_each(|row| is_steep[(row + 1).clamp(0, rows) as usize] = true);
    // A steep roof slides him less than a tile in each row, which two corners would.
    counts.iter_mut().zip(is_steep).for_each(|(count, is_steep)| *count += 2 * i64::from(is_steep));
    undersides.sort_unstable();
    undersides.dedup();
    for y in undersides {
        counts[(cell_of(IVec2::splat(y - 1)).y + 1).clamp(0, rows) as usize] += 1;
    }
    for row in 1..counts.len() {
        counts[row] += counts[row - 1];
    }
    counts
}
