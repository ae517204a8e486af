//! Predicts where moving solids will be, so that the search tries the jumps that meet one. No proof depends on this.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{IVec2, ivec2};

use crate::check::declared::moving_solids;
use crate::rules::{Area, Entity, GameState, Horizon, Id, TILE, step_solids, with_all_solids_active};

/// A solid whose path takes more ticks than this to repeat gets no track.
const MAX_PERIOD: u32 = 7200;
/// The most positions that are kept for all the tracks together.
const MAX_POSITIONS: u32 = 1_000_000;
/// How many ticks ahead a landing on a moving solid is looked for.
const LANDING_LOOKAHEAD: u32 = 90;
/// Two solids *meet* when their centres are within this many tiles of each other.
const MEETING_TILES: i32 = 8;
/// The player should be ready to jump this many ticks before two solids meet.
const TICKS_TO_GET_READY: u32 = 40;
/// The most ticks that the player waits for two solids to meet.
const MAX_WAIT: u32 = 3600;
/// The possible lengths of that wait are tried in steps of this many ticks.
const WAIT_STEP: usize = 8;

/// A solid entity that moves.
#[derive(Clone)]
pub struct TimedSolid {
    pub id: Id,
    /// The box that it stays within.
    pub range: Area,
    /// Its position at each tick of its period. This is worked out when the solid is first seen to repeat a path.
    track: OnceLock<Vec<IVec2>>,
}

/// The paths of all the moving solids in a level.
#[derive(Clone)]
pub struct Timetable {
    pub solids: Vec<TimedSolid>,
    /// The sideways distance that the player's dashes can add to a jump.
    dash_distance: i32,
}

impl Timetable {
    /// Lists the level's moving solids. Their tracks are worked out later, when they are first needed.
    pub fn new(start: &GameState, dash_distance: i32) -> Self {
        let solids = moving_solids(start.level());
        let solids = solids.map(|(part, range)| TimedSolid { id: part.entity.id, range, track: OnceLock::new() });
        Self { solids: solids.collect(), dash_distance }
    }

    /// Returns how many ticks the moving `solid` takes to repeat its path, by what it declares for its situation in
    /// `state`. Returns `None` if it isn't repeating a path, or if the path is too long to store.
    fn period(&self, solid: &TimedSolid, state: &GameState) -> Option<u32> {
        let max_period = MAX_PERIOD.min(MAX_POSITIONS / self.solids.len() as u32);
        let horizon = (state.level().part(solid.id).declared.mode_horizon)(state.entity(solid.id));
        match horizon {
            Horizon::Repeats(period) if (1..=max_period).contains(&period) => Some(period),
            _ => None,
        }
    }

    /// Returns the position of `solid` at each tick of its period, if it is known to repeat a path from `state` on.
    pub fn track<'a>(&'a self, solid: &'a TimedSolid, state: &GameState) -> Option<&'a [IVec2]> {
        self.period(solid, state)?;
        if solid.track.get().is_none() {
            self.record_missing_tracks(state);
        }
        solid.track.get().map(Vec::as_slice)
    }

    /// Records the track of each repeating solid that has none yet. A track is the solid's position at each tick of one
    /// round of its path. They are found by stepping the solids from the state `from` through the longest of those
    /// rounds.
    fn record_missing_tracks(&self, from: &GameState) {
        let mut tracks: Vec<(&TimedSolid, Vec<IVec2>)> = Vec::new();
        for solid in self.solids.iter().filter(|solid| solid.track.get().is_none()) {
            if let Some(period) = self.period(solid, from) {
                tracks.push((solid, vec![IVec2::ZERO; period as usize]));
            }
        }
        let longest_period = tracks.iter().map(|(_, track)| track.len()).max().unwrap_or(0);
        let mut state = with_all_solids_active(from);
        for _ in 0..longest_period {
            state = step_solids(&state);
            for (solid, track) in &mut tracks {
                let entity = state.entity(solid.id);
                let phase = state.age(entity.since) as usize % track.len();
                track[phase] = entity.position;
            }
        }
        for (solid, track) in tracks {
            solid.track.get_or_init(|| track);
        }
    }

    /// Returns how many ticks after `state`, within `ticks`, the middle of `solid` is nearest to `point`. Returns `None` if
    /// it isn't repeating a known path.
    pub fn tick_when_nearest(
        &self,
        solid: &TimedSolid,
        state: &GameState,
        point: IVec2,
        ticks: Range<u32>,
    ) -> Option<u32> {
        let entity = state.entity(solid.id);
        let track = self.track(solid, state)?;
        let distance =
            |&tick: &u32| (position_on_track(track, entity, state, tick) + entity.size / 2).manhattan_distance(point);
        ticks.take(track.len()).min_by_key(distance)
    }

    /// Returns the moving solid that the player is standing on in `state`, if any.
    fn ridden_solid(&self, state: &GameState) -> Option<&TimedSolid> {
        let guy = state.guy();
        if !guy.grounded {
            return None;
        }
        self.solids.iter().find(|solid| guy.body().rests_on(state.entity(solid.id).body()))
    }

    /// Predicts how many tiles there will be from the solid `ridden` to the nearest other moving solid, `ticks` after
    /// `state`. Returns `None` if no such pair of solids has known tracks.
    fn tiles_to_nearest_solid(&self, ridden: &TimedSolid, state: &GameState, ticks: u32) -> Option<i32> {
        let future_centre = |solid: &TimedSolid| {
            let entity = state.entity(solid.id);
            Some(position_on_track(self.track(solid, state)?, entity, state, ticks) + entity.size / 2)
        };
        let surroundings = ridden.range.grown(IVec2::splat(MEETING_TILES * TILE));
        let others = self.solids.iter().filter(|other| other.id != ridden.id && other.range.overlaps(surroundings));
        let offsets = others.filter_map(|other| Some(future_centre(other)? - future_centre(ridden)?));
        offsets.map(|offset| offset.abs().max_element() / TILE).min()
    }

    /// Returns how many ticks the player should stay on the solid that they ride, to be ready for its closest approach
    /// to another. Two solids with different periods may meet only once in many trips. Returns `None` if no long wait
    /// is needed.
    pub fn ticks_to_wait_for_meeting(&self, state: &GameState) -> Option<u32> {
        let ridden = self.ridden_solid(state)?;
        self.tiles_to_nearest_solid(ridden, state, 0)?;
        if self.is_meeting_soon(state) {
            return None;
        }
        let candidates = (TICKS_TO_GET_READY..MAX_WAIT).step_by(WAIT_STEP);
        let closest_approach = candidates.min_by_key(|&ticks| self.tiles_to_nearest_solid(ridden, state, ticks))?;
        let wait = closest_approach - TICKS_TO_GET_READY;
        (wait > TICKS_TO_GET_READY).then_some(wait)
    }

    /// Returns whether the player is riding a solid that is about to come close to another moving solid.
    pub fn is_meeting_soon(&self, state: &GameState) -> bool {
        let Some(ridden) = self.ridden_solid(state) else { return false };
        self.tiles_to_nearest_solid(ridden, state, TICKS_TO_GET_READY).is_some_and(|tiles| tiles <= MEETING_TILES)
    }

    /// Predicts where a player in mid-air could come down on a moving solid, with jump either held or released. It
    /// calls `visit` with the player's body at each such landing, and with the ticks until then.
    pub fn visit_landings(&self, state: &GameState, mut visit: impl FnMut(Area, u32)) {
        let guy = state.guy();
        let tuning = state.tuning();
        let sideways_speed = guy.velocity.x.abs().max(tuning.run_speed);
        let vertical_speed = tuning.max_fall.max(-guy.velocity.y);
        let within_reach = guy.body().grown(ivec2(sideways_speed, vertical_speed) * LANDING_LOOKAHEAD as i32);
        for solid in self.solids.iter().filter(|solid| solid.range.overlaps(within_reach)) {
            let entity = state.entity(solid.id);
            let track = self.track(solid, state);
            for holds_jump in [true, false] {
                let mut feet = guy.body().max.y;
                let mut fall_speed = guy.velocity.y;
                let mut solid_top = entity.position.y;
                for ticks in 1..=LANDING_LOOKAHEAD {
                    let was_above = feet <= solid_top;
                    let position = match track {
                        Some(track) => position_on_track(track, entity, state, ticks),
                        None => extrapolated_position(entity, solid.range, ticks),
                    };
                    fall_speed = tuning.fall_in_jump(fall_speed, holds_jump);
                    feet += fall_speed;
                    solid_top = position.y;
                    if was_above && feet >= solid_top {
                        let max_distance = sideways_speed * ticks as i32 + self.dash_distance;
                        if let Some(body) = landing_body(guy, Area::new(position, entity.size), ticks, max_distance) {
                            visit(body, ticks);
                        }
                    }
                    if fall_speed > 0 && feet > solid.range.max.y {
                        break;
                    }
                }
            }
        }
    }
}

/// Returns where `entity` will be `ticks` after `state`, given its position at each tick of its period in `track`.
#[inline]
fn position_on_track(track: &[IVec2], entity: &Entity, state: &GameState, ticks: u32) -> IVec2 {
    let phase = state.age(entity.since).wrapping_add(ticks) % track.len() as u32;
    track[phase as usize]
}

/// Guesses where `entity` will be in `ticks`, if it keeps its present speed and stays within `range`.
#[inline]
fn extrapolated_position(entity: &Entity, range: Area, ticks: u32) -> IVec2 {
    let position = entity.position.as_i64vec2() + entity.moved.as_i64vec2() * i64::from(ticks);
    position.clamp(range.min.into(), range.max.into()).as_ivec2()
}

/// Guesses where the body of the player `guy` would be if they landed on the box `solid` in `ticks`. Returns `None` if
/// the solid is `max_distance` or more to one side of them.
fn landing_body(guy: &Entity, solid: Area, ticks: u32, max_distance: i32) -> Option<Area> {
    let gap = (solid.min.x - guy.body().max.x).max(guy.position.x - solid.max.x);
    if gap >= max_distance {
        return None;
    }
    // Assume that the player drifts on at half their speed, and steers enough to land with their middle on the solid.
    let drifted_x = guy.position.x + guy.velocity.x * ticks as i32 / 2;
    let x = drifted_x.clamp(solid.min.x - guy.size.x / 2, solid.max.x - guy.size.x / 2);
    Some(Area::new(ivec2(x, solid.min.y - guy.size.y), guy.size))
}
