//! Which states the search may take for one another at each grain. It knows only what parts declare.

use std::hash::{Hash, Hasher};

use glam::{IVec2, ivec2};
use rustc_hash::FxHasher;

use super::aids::moves;
use crate::rules::{Aid, Area, Buttons, Entity, GameState, Level, Phase, Range, TILE};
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
    /// Always, though at the coarsest grain its position doesn't unless it has a tag.
    Always,
}

pub struct Likeness {
    /// By their index among those awake.
    actors: Vec<(usize, Matters)>,
    /// Whether any sleeper can change what happens.
    sleepers_matter: bool,
    hold: u32,
}

impl Likeness {
    pub fn new(level: &Level, hold: u32) -> Self {
        let actors = level.parts().iter().enumerate().filter(|(_, part)| !part.is_bystander);
        let awake = actors.clone().filter(|(_, part)| part.phase < Phase::Guy).map(|(index, part)| {
            let matters = match part.range {
                _ if part.aid == Aid::Unknown || part.tag.is_some() => Matters::Always,
                Range::Within(range) if moves(part, range).any() => Matters::Within(range.grown(NEAR)),
                Range::Within(range) if part.phase == Phase::Solids => Matters::Within(range.grown(IVec2::ONE)),
                Range::Within(_) | Range::Walks => Matters::Nearby,
                Range::Anywhere => Matters::Always,
            };
            (index, matters)
        });
        let sleepers_matter = actors.clone().any(|(_, part)| part.phase == Phase::Asleep && part.aid != Aid::Wins);
        Self { actors: awake.collect(), sleepers_matter, hold }
    }

    /// Whether anything might be worth waiting for.
    pub fn is_lively(&self, state: &GameState) -> bool {
        self.actors.iter().any(|&(_, matters)| match matters {
            Matters::Within(area) => area.overlaps(state.guy().body()),
            Matters::Nearby => false,
            Matters::Always => true,
        })
    }

    pub fn key(&self, state: &GameState, grain: usize) -> u64 {
        if grain == GRAINS - 1 {
            return state.future_key();
        }
        let (level, guy, ticks) = (state.level(), state.guy(), TICKS[grain]);
        let tuning = level.tuning();
        let mut key = FxHasher::default();
        // Fine enough that a move at full speed always leads somewhere new.
        let stride = (ivec2(tuning.run_speed, tuning.max_fall) * ticks as i32).min(IVec2::splat(TILE >> grain));
        let speed_step = (ivec2(tuning.run_speed, tuning.jump_speed / 2) >> grain as i32).max(IVec2::ONE);
        let (place, speed) = (guy.body().feet() / stride, (guy.velocity + speed_step / 2).div_euclid(speed_step));
        // Buttons that he has just taken up may be held for less time than others.
        let buttons =
            if self.hold > ticks { state.buttons() } else { state.buttons() & (Buttons::JUMP | Buttons::DASH) };
        (place, speed, guy.grounded, guy.memo, buttons, (grain > 0).then_some(guy.mode)).hash(&mut key);

        let note = |key: &mut FxHasher, entity: &Entity, with_place: bool| {
            let age = (level.part(entity.id).mode_horizon)(entity).reduce(state.age(entity.since));
            // An age that matters for ever would make every state new.
            let age = if level.part(entity.id).aid == Aid::Unknown && grain == 0 { 0 } else { age / ticks };
            (entity.id, entity.mode, entity.memo, age).hash(key);
            if with_place {
                (entity.position / (2 * stride), entity.facing).hash(key);
            }
        };
        for &(index, matters) in &self.actors {
            let entity = &state.awake()[index];
            let is_near = || entity.body().grown(NEAR / 2).overlaps(guy.body());
            match matters {
                Matters::Within(area) if area.overlaps(guy.body()) => note(&mut key, entity, grain > 0),
                Matters::Within(_) | Matters::Nearby if grain > 0 && is_near() => note(&mut key, entity, true),
                Matters::Always => note(&mut key, entity, grain > 0 || level.part(entity.id).tag.is_some()),
                _ => {}
            }
        }
        if self.sleepers_matter {
            state.woken().filter(|it| !level.part(it.id).is_bystander).for_each(|it| note(&mut key, it, false));
        }
        key.finish()
    }
}
