//! Which states the search may take for one another at each grain. It knows only what parts declare.

use std::hash::{Hash, Hasher};

use glam::{IVec2, ivec2};
use rustc_hash::FxHasher;

use super::timetable::Timetable;
use crate::check::declared::moving_axes;
use crate::rules::{Aid, Area, Buttons, Entity, GameState, Grip, Level, Part, Phase, Range, TILE};
use crate::timeline::GRAINS;

/// The ticks of one move at each grain.
pub const TICKS: [u32; GRAINS] = [8, 4, 2, 1];
/// About a jump away.
const NEAR: IVec2 = IVec2::splat(7 * TILE);

/// When an entity tells one state from another.
#[derive(Clone, Copy)]
enum Matters {
    /// While the guy is in this box.
    Within(Area),
    /// While he is near it, and not at the coarsest grain.
    Nearby,
    /// Wherever he is.
    Always,
    /// The same, and even its place at the coarsest grain, since it stays where he leaves it.
    Lasting,
}

pub struct StateKey {
    /// By id, for all that come before the guy. A bystander never does.
    actors: Vec<Option<Matters>>,
    /// Whether any sleeper can change what happens.
    sleepers_matter: bool,
    hold: u32,
}

impl StateKey {
    pub fn new(level: &Level, hold: u32) -> Self {
        let actors = level.parts().iter().filter(|part| part.phase < Phase::Guy).map(|part| {
            let matters = match part.declared.range {
                _ if part.phase == Phase::Loose => Matters::Lasting,
                _ if part.declared.aid == Aid::Unknown || part.tag.is_some() => Matters::Always,
                Range::Within(range) if moving_axes(part, range).any() => Matters::Within(range.grown(NEAR)),
                Range::Within(range) if part.phase == Phase::Solids => Matters::Within(range.grown(IVec2::ONE)),
                Range::Within(_) | Range::Walks => Matters::Nearby,
                Range::Anywhere | Range::Pushed => Matters::Always,
            };
            (!part.declared.is_bystander).then_some(matters)
        });
        let matters =
            |it: &Part| it.phase == Phase::Asleep && !it.declared.is_bystander && it.declared.aid != Aid::Wins;
        let sleepers_matter = level.parts().iter().any(matters) || !level.terrain().rooms().is_empty();
        Self { actors: actors.collect(), sleepers_matter, hold }
    }

    fn actors<'a>(&self, state: &'a GameState) -> impl Iterator<Item = (&'a Entity, Matters)> {
        state.active().iter().filter_map(|it| Some((it, (*self.actors.get(it.id.index())?)?)))
    }

    /// Whether anything is going on that might be worth waiting for.
    pub fn is_lively(&self, state: &GameState) -> bool {
        self.actors(state).any(|(entity, matters)| {
            let is_timed = || age(state, entity, 0) != age(state, entity, 1);
            match matters {
                Matters::Within(area) => area.overlaps(state.guy().body()) && is_timed(),
                Matters::Nearby => false,
                Matters::Always | Matters::Lasting => entity.moved != IVec2::ZERO || is_timed(),
            }
        })
    }

    pub fn key(&self, state: &GameState, grain: usize, timetable: &Timetable) -> u64 {
        if grain == GRAINS - 1 {
            return state.nearby_future_key();
        }
        let (level, guy, ticks) = (state.level(), state.guy(), TICKS[grain]);
        let tuning = state.tuning();
        let mut key = FxHasher::default();
        // Fine enough that a move at full speed always leads somewhere new.
        let stride = (ivec2(tuning.run_speed, tuning.max_fall) * ticks as i32).min(IVec2::splat(TILE >> grain));
        // And that gathering speed does, however slowly.
        let gained = (tuning.ground_grip.start / Grip::SUBUNITS).saturating_mul(ticks as i32) << grain;
        let speed_step = (ivec2(tuning.run_speed.min(gained), tuning.jump_speed / 2) >> grain as i32).max(IVec2::ONE);
        let (place, speed) = (guy.body().feet() / stride, (guy.velocity + speed_step / 2).div_euclid(speed_step));
        // Buttons that he has just taken up may be held for less time than others.
        let buttons = if self.hold > ticks {
            state.buttons()
        } else {
            state.buttons() & (Buttons::JUMP | Buttons::DASH | Buttons::A | Buttons::B)
        };
        (place, speed, guy.grounded, guy.memo, buttons, (grain > 0).then_some(guy.mode)).hash(&mut key);
        state.memory.coarse_values(ticks).for_each(|number| number.hash(&mut key));

        // At the coarsest grain, what roams tells apart only the states in which he is waiting for it.
        let heeds_roamers = grain > 0 || guy.velocity == IVec2::ZERO;
        // And the solids round him only those in which he stands, or may land on one.
        let mut heeds_solids = grain > 0 || guy.grounded || guy.velocity == IVec2::ZERO;
        if !heeds_solids {
            timetable.landings(state, |_, _| heeds_solids = true);
        }
        for (entity, matters) in self.actors(state) {
            let heeds = match matters {
                Matters::Within(area) if area.overlaps(guy.body()) => heeds_solids,
                Matters::Within(_) | Matters::Nearby => grain > 0 && entity.body().grown(NEAR / 2).overlaps(guy.body()),
                Matters::Lasting => true,
                Matters::Always => {
                    (entity.mode, entity.memo).hash(&mut key);
                    heeds_roamers
                }
            };
            if heeds {
                (entity.id, entity.mode, entity.memo, age(state, entity, 0) / ticks).hash(&mut key);
                (entity.position / (2 * stride), entity.facing).hash(&mut key);
            }
        }
        if self.sleepers_matter {
            let actors = state.changed().filter(|entity| !level.part(entity.id).declared.is_bystander);
            actors.for_each(|entity| {
                (entity.id, entity.mode, entity.memo, entity.position / TILE).hash(&mut key);
                (age(state, entity, 0) == age(state, entity, 1)).hash(&mut key);
            });
        }
        key.finish()
    }
}

/// The age of an entity's mode `ticks` from now, as far as it matters.
fn age(state: &GameState, entity: &Entity, ticks: u32) -> u32 {
    (state.level().part(entity.id).declared.mode_horizon)(entity).reduce(state.age(entity.since).saturating_add(ticks))
}
