//! Decides which game states the search may treat as the same.
//!
//! The search works at several *grains*, from 0, the coarsest, to the finest. At a coarse grain, states get the same
//! key if the player is in about the same place and the entities that matter there are about the same. What matters is
//! decided only by what parts declare.

use std::hash::{Hash, Hasher};

use glam::{IVec2, ivec2};
use rustc_hash::FxHasher;

use super::timetable::Timetable;
use crate::check::declared::moving_axes;
use crate::rules::{Aid, Area, Buttons, Entity, GameState, Grip, Level, Part, Phase, Range, TILE};
use crate::timeline::GRAINS;

/// For each grain, how many ticks the buttons are held for in one move.
pub const TICKS_PER_MOVE: [u32; GRAINS] = [8, 4, 2, 1];
/// About the length of a jump.
const JUMP_DISTANCE: IVec2 = IVec2::splat(7 * TILE);

/// When an entity's state is part of the key.
#[derive(Clone, Copy)]
enum Relevance {
    /// While the player is in this box, or is near the entity at any grain but the coarsest.
    Within(Area),
    /// While the player is near the entity, at any grain but the coarsest.
    Nearby,
    /// Wherever the player is. At the coarsest grain its position counts only while the player stands still.
    Always,
    /// Wherever the player is, with its position at every grain, because it stays where the player leaves it.
    AlwaysWithPosition,
}

impl Relevance {
    /// Decides when the search must tell states apart by the entity of `part`: always, or only while the player is near
    /// it. It goes by what the part declares, such as where it can move. Returns `None` for a bystander, which never
    /// matters, and for the player and the sleepers, which are hashed apart.
    fn of(part: &Part) -> Option<Self> {
        if part.declared.is_bystander || matches!(part.phase, Phase::Guy | Phase::Asleep) {
            return None;
        }
        Some(match part.declared.range {
            _ if part.phase == Phase::Loose => Self::AlwaysWithPosition,
            _ if part.declared.aid == Aid::Unknown || part.tag.is_some() => Self::Always,
            Range::Within(range) if moving_axes(part, range).any() || has_routine(part) => {
                Self::Within(range.grown(JUMP_DISTANCE))
            }
            Range::Within(range) if matches!(part.phase, Phase::Solids | Phase::Blocks) => {
                Self::Within(range.grown(IVec2::ONE))
            }
            Range::Within(_) | Range::Walks => Self::Nearby,
            Range::Anywhere | Range::Pushed => Self::Always,
        })
    }
}

/// Returns whether the entity of `part` changes mode by itself, as a blinking block does.
fn has_routine(part: &Part) -> bool {
    part.declared.states.as_ref().is_some_and(|facts| facts.routine_modes.len() > 1)
}

/// Computes the keys of one level's states.
pub struct StateKey {
    /// The relevance of each entity, by the index of its id.
    relevance: Vec<Option<Relevance>>,
    /// Whether any entity that starts asleep, or is in another room, can change what happens.
    sleepers_matter: bool,
    /// The fewest ticks for which buttons must be held.
    hold: u32,
}

impl StateKey {
    /// Works out which of the entities in `level` matter to the search, and when.
    pub fn new(level: &Level, hold: u32) -> Self {
        let relevance = level.parts().iter().map(Relevance::of).collect();
        let is_relevant_sleeper =
            |part: &Part| part.phase == Phase::Asleep && !part.declared.is_bystander && part.declared.aid != Aid::Wins;
        let sleepers_matter = level.parts().iter().any(is_relevant_sleeper) || !level.terrain().rooms().is_empty();
        Self { relevance, sleepers_matter, hold }
    }

    /// Returns each awake entity in `state` that can matter to the search, other than the player, with when it does.
    fn relevant_entities<'a>(&self, state: &'a GameState) -> impl Iterator<Item = (&'a Entity, Relevance)> {
        state.awake().filter_map(|entity| Some((entity, self.relevance[entity.id.index()]?)))
    }

    /// Returns whether anything that matters is moving or running a timer in `state`, so that waiting might change
    /// something.
    pub fn is_waiting_worthwhile(&self, state: &GameState) -> bool {
        self.relevant_entities(state).any(|(entity, relevance)| match relevance {
            Relevance::Within(area) => area.overlaps(state.guy().body()) && has_running_timer(state, entity),
            Relevance::Nearby => false,
            Relevance::Always | Relevance::AlwaysWithPosition => {
                entity.moved != IVec2::ZERO || has_running_timer(state, entity)
            }
        })
    }

    /// Returns a hash that is equal for states which the search treats as the same at `grain`. The finest grain merges
    /// only states that have the same near future.
    ///
    /// `grain` is the search's level of detail, from 0, the coarsest. A coarser one rounds positions and speeds more,
    /// so that there are fewer states to try.
    pub fn key(&self, state: &GameState, grain: usize, timetable: &Timetable) -> u64 {
        if grain == GRAINS - 1 {
            return state.nearby_future_key();
        }
        let tuning = state.tuning();
        // Positions are rounded finely enough that one move at full speed always leads somewhere new.
        let distance_per_move = ivec2(tuning.run_speed, tuning.max_fall) * TICKS_PER_MOVE[grain] as i32;
        let position_step = distance_per_move.min(IVec2::splat(TILE >> grain));

        let mut hasher = FxHasher::default();
        self.hash_player(state, grain, position_step, &mut hasher);
        self.hash_active_entities(state, grain, position_step, timetable, &mut hasher);
        if self.sleepers_matter {
            let matters = |part: &Part| !part.declared.is_bystander && part.phase != Phase::Blocks;
            for entity in state.changed().filter(|entity| matters(state.level().part(entity.id))) {
                (entity.id, entity.mode, entity.memo, entity.position / TILE).hash(&mut hasher);
                (!has_running_timer(state, entity)).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Adds the player's rounded position and velocity, their buttons and the state of their abilities to `hasher`.
    ///
    /// States that round alike get the same hash, and the search treats them as one. `grain` is the level of detail,
    /// from 0, the coarsest. Positions are rounded to multiples of `position_step`.
    #[inline]
    fn hash_player(&self, state: &GameState, grain: usize, position_step: IVec2, hasher: &mut FxHasher) {
        let guy = state.guy();
        let tuning = state.tuning();
        let ticks = TICKS_PER_MOVE[grain];
        // Speeds are rounded finely enough that speeding up leads somewhere new, however slowly the player accelerates.
        let speed_gained = (tuning.ground_grip.start / Grip::SUBUNITS).saturating_mul(ticks as i32) << grain;
        let speed_step =
            (ivec2(tuning.run_speed.min(speed_gained), tuning.jump_speed / 2) >> grain as i32).max(IVec2::ONE);
        let position = guy.body().feet() / position_step;
        let velocity = (guy.velocity + speed_step / 2).div_euclid(speed_step);
        // If a move is shorter than the hold, it can only repeat the buttons that are down, so all of them matter.
        let buttons = if self.hold > ticks {
            state.buttons()
        } else {
            state.buttons() & (Buttons::JUMP | Buttons::DASH | Buttons::A | Buttons::B)
        };
        let mode = (grain > 0).then_some(guy.mode);
        (position, velocity, guy.grounded, guy.memo, buttons, mode).hash(hasher);
        for value in state.memory.coarse_values(ticks) {
            value.hash(hasher);
        }
    }

    /// Adds the rounded state of each active entity that matters to `hasher`, so that the search can tell apart states
    /// that differ in them. Their positions are rounded to twice `position_step`.
    ///
    /// `grain` is the search's level of detail. At 0, the coarsest, most entities count only while the player stands
    /// still. Nearby solids also count while the player is on the ground or may land on a moving solid.
    #[inline]
    fn hash_active_entities(
        &self,
        state: &GameState,
        grain: usize,
        position_step: IVec2,
        timetable: &Timetable,
        hasher: &mut FxHasher,
    ) {
        let guy = state.guy();
        let distant_entities_count = grain > 0 || guy.velocity == IVec2::ZERO;
        let mut nearby_solids_count = distant_entities_count || guy.grounded;
        if !nearby_solids_count {
            timetable.visit_landings(state, |_, _| nearby_solids_count = true);
        }
        for (entity, relevance) in self.relevant_entities(state) {
            let counts = match relevance {
                Relevance::Within(area) if area.overlaps(guy.body()) => nearby_solids_count,
                Relevance::Within(_) | Relevance::Nearby => {
                    grain > 0 && entity.body().grown(JUMP_DISTANCE / 2).overlaps(guy.body())
                }
                Relevance::AlwaysWithPosition => true,
                Relevance::Always => {
                    (entity.mode, entity.memo).hash(hasher);
                    distant_entities_count
                }
            };
            if counts {
                let age_in_moves = relevant_age(state, entity, 0) / TICKS_PER_MOVE[grain];
                (entity.id, entity.mode, entity.memo, age_in_moves).hash(hasher);
                (entity.position / (2 * position_step), entity.facing).hash(hasher);
            }
        }
    }
}

/// Returns a timer for `entity`: how long it will have been in its present mode (such as crumbling), `ticks` after
/// `state`.
///
/// Ages that lead to the same behaviour give the same number, so that the search can merge them. The entity's declared
/// *horizon* says which those are. For example, a platform that repeats every 100 ticks is the same at 30 and at 130.
fn relevant_age(state: &GameState, entity: &Entity, ticks: u32) -> u32 {
    let horizon = (state.level().part(entity.id).declared.mode_horizon)(entity);
    horizon.reduce(state.age(entity.since).saturating_add(ticks))
}

/// Returns whether `entity` is counting time in `state`, as a platform on its round or a crumbling block does. If it
/// isn't, being one tick older makes no difference to it.
fn has_running_timer(state: &GameState, entity: &Entity) -> bool {
    relevant_age(state, entity, 0) != relevant_age(state, entity, 1)
}
