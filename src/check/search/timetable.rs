//! Where moving solids go and when, so that the search tries the jumps that will meet one. It proves nothing.

use std::cell::OnceCell;

use glam::{IVec2, ivec2};

use crate::check::declared::moving_solids;
use crate::rules::{Area, GameState, Horizon, Id, TILE, step_solids, with_all_solids_active};

/// The longest period that is followed, and the most positions that are kept in all.
const LONGEST_PERIOD: u32 = 7200;
const MOST_POSITIONS: u32 = 1_000_000;
/// How many ticks ahead a landing is looked for.
const FORESIGHT: u32 = 90;
/// Two solids meet when their middles are within this many tiles. He is ready so many ticks before, and waits at most so long.
const MEETING: i32 = 8;
const READY: u32 = 40;
const LONGEST_WAIT: u32 = 3600;

#[derive(Clone)]
pub struct Mover {
    pub id: Id,
    pub range: Area,
    /// Its position at each age within its period. It is made when the solid is first seen to be going.
    track: OnceCell<Vec<IVec2>>,
}

#[derive(Clone)]
pub struct Timetable {
    pub movers: Vec<Mover>,
    /// The sideways distance that he can add to a run.
    burst: i32,
}

impl Timetable {
    pub fn new(start: &GameState, burst: i32) -> Self {
        let movers = moving_solids(start.level()).map(|(part, range)| Mover {
            id: part.entity.id,
            range,
            track: OnceCell::new(),
        });
        Self { movers: movers.collect(), burst }
    }

    fn period(&self, mover: &Mover, state: &GameState) -> Option<u32> {
        let longest = LONGEST_PERIOD.min(MOST_POSITIONS / self.movers.len() as u32);
        match (state.level().part(mover.id).declared.mode_horizon)(state.entity(mover.id)) {
            Horizon::Repeats(period) if (1..=longest).contains(&period) => Some(period),
            _ => None,
        }
    }

    /// Its position at each age within its period, if it is known to repeat from `state` on.
    pub fn track<'a>(&'a self, mover: &'a Mover, state: &GameState) -> Option<&'a [IVec2]> {
        self.period(mover, state)?;
        if mover.track.get().is_none() {
            self.follow_all(state);
        }
        mover.track.get().map(Vec::as_slice)
    }

    /// Follows each solid that has no track yet through one period.
    fn follow_all(&self, from: &GameState) {
        let untracked = self.movers.iter().filter(|mover| mover.track.get().is_none());
        let mut tracks: Vec<_> =
            untracked.filter_map(|it| Some((it, vec![IVec2::ZERO; self.period(it, from)? as usize]))).collect();
        let mut state = with_all_solids_active(from);
        for _ in 0..tracks.iter().map(|(_, track)| track.len()).max().unwrap_or(0) {
            state = step_solids(&state);
            for (mover, track) in &mut tracks {
                let (solid, period) = (state.entity(mover.id), track.len());
                track[state.age(solid.since) as usize % period] = solid.position;
            }
        }
        tracks.into_iter().for_each(|(mover, track)| _ = mover.track.set(track));
    }

    /// If he rides a solid, how many tiles there will be from it to the nearest other after any number of ticks.
    fn gaps<'a>(&'a self, state: &'a GameState) -> Option<impl Fn(u32) -> Option<i32> + 'a> {
        let guy = state.guy();
        let ridden = self.movers.iter().find(|it| guy.grounded && guy.body().rests_on(state.entity(it.id).body()))?;
        let middle = move |mover: &Mover, ticks: u32| {
            let (solid, track) = (state.entity(mover.id), self.track(mover, state)?);
            Some(track[state.age(solid.since).wrapping_add(ticks) as usize % track.len()] + solid.size / 2)
        };
        let near = ridden.range.grown(IVec2::splat(MEETING * TILE));
        Some(move |ticks| {
            let others = self.movers.iter().filter(|it| it.id != ridden.id && it.range.overlaps(near));
            others.filter_map(|it| Some((middle(it, ticks)? - middle(ridden, ticks)?).abs().max_element() / TILE)).min()
        })
    }

    /// How long to stay on the solid that he rides, to be ready for its closest meeting with another. Two with
    /// different periods may meet only once in many turns.
    pub fn wait_for_a_meeting(&self, state: &GameState) -> Option<u32> {
        let gap = self.gaps(state).filter(|gap| gap(0).is_some_and(|_| !self.is_meeting(state)))?;
        Some((READY..LONGEST_WAIT).step_by(8).min_by_key(|&ticks| gap(ticks))? - READY).filter(|&ticks| ticks > READY)
    }

    /// Whether such a meeting is at hand.
    pub fn is_meeting(&self, state: &GameState) -> bool {
        self.gaps(state).and_then(|gap| gap(READY)).is_some_and(|gap| gap <= MEETING)
    }

    /// Calls `land` with each place where the guy in mid-air could come down on a moving solid, and the ticks to then.
    pub fn landings(&self, state: &GameState, mut land: impl FnMut(Area, u32)) {
        let (guy, tuning) = (state.guy(), state.tuning());
        let speed = guy.velocity.x.abs().max(tuning.run_speed);
        let around = guy.body().grown(ivec2(speed, tuning.max_fall.max(-guy.velocity.y)) * FORESIGHT as i32);
        for mover in self.movers.iter().filter(|mover| mover.range.overlaps(around)) {
            let (solid, track) = (state.entity(mover.id), self.track(mover, state));
            let position = |ticks: u32| match track {
                Some(track) => track[(state.age(solid.since).wrapping_add(ticks) % track.len() as u32) as usize],
                None => (solid.position.as_i64vec2() + solid.moved.as_i64vec2() * i64::from(ticks))
                    .clamp(mover.range.min.into(), mover.range.max.into())
                    .as_ivec2(),
            };
            for holds_jump in [true, false] {
                let (mut feet, mut fall, mut top) = (guy.body().max.y, guy.velocity.y, solid.position.y);
                for ticks in 1..=FORESIGHT {
                    let (was_above, body) = (feet <= top, Area::new(position(ticks), solid.size));
                    fall = tuning.fall_in_jump(fall, holds_jump);
                    (feet, top) = (feet + fall, body.min.y);
                    if was_above && feet >= top {
                        let (least, most) = (body.min.x - guy.size.x / 2, body.max.x - guy.size.x / 2);
                        let x = (guy.position.x + guy.velocity.x * ticks as i32 / 2).clamp(least, most);
                        let gap = (body.min.x - guy.body().max.x).max(guy.position.x - body.max.x);
                        if gap < speed * ticks as i32 + self.burst {
                            land(Area::new(ivec2(x, top - guy.size.y), guy.size), ticks);
                        }
                    }
                    if fall > 0 && feet > mover.range.max.y {
                        break;
                    }
                }
            }
        }
    }
}
