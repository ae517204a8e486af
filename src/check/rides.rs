//! Where moving solids go and when, so that the search tries the jumps that will meet one. It proves nothing.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::aids::{moves, solids};
use super::grid::{Grid, RIDE};
use super::options::{Budget, Limit};
use crate::rules::{Area, Entity, GameState, Horizon, Id, step_solids};

/// The longest period that is followed, and the most positions that are kept in all.
const LONGEST_PERIOD: u32 = 7200;
const MOST_POSITIONS: u32 = 1_000_000;
/// The most spots that are marked for a solid whose track is unknown.
const MOST_SPOTS: usize = 100_000;
/// How many ticks ahead a landing is looked for.
const FORESIGHT: u32 = 90;

struct Ride {
    id: Id,
    range: Area,
    /// Its position in each tick of its period, from the start. Empty if it isn't known to repeat.
    track: Vec<IVec2>,
}

pub struct Rides {
    rides: Vec<Ride>,
    first_tick: u32,
    /// For each spot that is marked [`RIDE`], a solid that passes it.
    owners: FxHashMap<usize, Id>,
}

impl Rides {
    /// Follows each moving solid through one period, and marks the spots that its top passes.
    pub fn new(start: &GameState, grid: &Grid, budget: Budget) -> Result<Self, Limit> {
        let (mut rides, mut periods, mut positions) = (Vec::new(), Vec::new(), 0);
        for (part, range) in solids(start.level()).filter(|&(part, range)| moves(part, range).any()) {
            rides.push(Ride { id: part.entity.id, range, track: Vec::new() });
            periods.push(match (part.mode_horizon)(start.entity(part.entity.id)) {
                Horizon::Repeats(period) if period <= LONGEST_PERIOD && positions < MOST_POSITIONS => period,
                _ => 0,
            });
            positions += periods[periods.len() - 1];
        }
        let mut state = start.clone();
        for tick in 0..periods.iter().copied().max().unwrap_or(0) {
            budget.poll()?;
            let unfinished = rides.iter_mut().zip(&periods).filter(|&(_, &period)| tick < period);
            unfinished.for_each(|(ride, _)| ride.track.push(state.entity(ride.id).position));
            state = step_solids(&state);
        }
        let mut owners = FxHashMap::default();
        for ride in &rides {
            budget.poll()?;
            let size = start.entity(ride.id).size;
            let steps = || ride.track.iter().zip(ride.track.iter().skip(1));
            let swept = steps().map(|(&from, &to)| Area::new(from, size).union(Area::new(to, size)));
            for area in swept.chain(ride.track.is_empty().then_some(ride.range)) {
                for spot in grid.with_feet(area, area.min.y, area.max.y - size.y).take(MOST_SPOTS) {
                    grid.mark(spot, RIDE);
                    owners.insert(spot, ride.id);
                }
            }
        }
        Ok(Self { rides, first_tick: start.tick(), owners })
    }

    pub fn is_empty(&self) -> bool {
        self.rides.is_empty()
    }

    pub fn owner(&self, spot: usize) -> Option<Id> {
        self.owners.get(&spot).copied()
    }

    /// Calls `land` with each place where the guy in mid-air could come down on a moving solid, and the ticks to then.
    pub fn landings(&self, state: &GameState, mut land: impl FnMut(Area, u32)) {
        let (guy, tuning) = (state.guy(), state.level().tuning());
        let speed = guy.velocity.x.abs().max(tuning.run_speed);
        let dash = if tuning.dash { tuning.dash_speed * tuning.dash_ticks as i32 } else { 0 };
        let around = guy.body().grown(ivec2(speed, tuning.max_fall.max(-guy.velocity.y)) * FORESIGHT as i32);
        for ride in self.rides.iter().filter(|ride| ride.range.overlaps(around)) {
            let solid = state.entity(ride.id);
            for holds_jump in [true, false] {
                let (mut feet, mut fall, mut top) = (guy.body().max.y, guy.velocity.y, solid.position.y);
                for ticks in 1..=FORESIGHT {
                    let was_above = feet <= top;
                    let body = Area::new(self.position(ride, solid, state.tick(), ticks), solid.size);
                    fall = tuning.fall_in_jump(fall, holds_jump);
                    (feet, top) = (feet + fall, body.min.y);
                    if was_above && feet >= top {
                        let (least, most) = (body.min.x - guy.size.x / 2, body.max.x - guy.size.x / 2);
                        let x = (guy.position.x + guy.velocity.x * ticks as i32 / 2).clamp(least, most);
                        let gap = (body.min.x - guy.body().max.x).max(guy.position.x - body.max.x);
                        if gap < speed * ticks as i32 + dash {
                            land(Area::new(ivec2(x, top - guy.size.y), guy.size), ticks);
                        }
                    }
                    if fall > 0 && feet > ride.range.max.y {
                        break;
                    }
                }
            }
        }
    }

    #[inline]
    fn position(&self, ride: &Ride, solid: &Entity, now: u32, ticks: u32) -> IVec2 {
        match (now - self.first_tick + ticks).checked_rem(ride.track.len() as u32) {
            Some(index) => ride.track[index as usize],
            None => (solid.position + solid.moved * ticks as i32).clamp(ride.range.min, ride.range.max),
        }
    }
}
