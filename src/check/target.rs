//! What a check tries to reach.

use super::declared::waits_for_touch;
use crate::rules::{Aid, Area, GameState, Id, Level, Mode, Part, Phase, Range, Status};

/// What the player must reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// Winning the level.
    #[default]
    Win,
    /// One entity. A coin, or an entity with a tag such as a key, must be taken. Any other must be touched.
    Entity(Id),
}

impl Target {
    /// Returns whether the player has reached this target in `state`.
    #[inline]
    pub fn is_reached(self, state: &GameState) -> bool {
        let Self::Entity(id) = self else { return state.status() == Status::Won };
        if state.status() == Status::Dead {
            return false;
        }
        let entity = state.entity(id);
        let part = state.level().part(id);
        let must_be_taken = part.is_coin || part.tag.is_some();
        if must_be_taken {
            entity.mode == Mode::TAKEN
        } else {
            state.guy().body().overlaps(entity.body()) || state.guy_touches(entity.body())
        }
    }

    /// Returns a box to head for, for each entity that counts as this target. If an entity's declarations don't say
    /// where it must be touched, its box is where it is in `state`.
    pub(super) fn areas(self, state: &GameState) -> Vec<Area> {
        let level = state.level();
        let area_of =
            |part: &Part| self.required_area(level, part).unwrap_or_else(|| state.entity(part.entity.id).body());
        self.parts(level).map(area_of).collect()
    }

    /// Returns whether it is certain that the player must touch one of [`Target::areas`] to reach this target. A proof
    /// needs this to be true.
    pub(super) fn has_certain_areas(self, state: &GameState) -> bool {
        let level = state.level();
        self.parts(level).all(|part| self.required_area(level, part).is_some())
    }

    /// Returns the parts that count as this target: every goal, or the one entity.
    fn parts(self, level: &Level) -> impl Iterator<Item = &Part> {
        level.parts().iter().filter(move |part| match self {
            Self::Win => part.declared.aid == Aid::Wins,
            Self::Entity(id) => part.entity.id == id,
        })
    }

    /// Returns the box that the player must touch to reach this target through the entity that `part` describes.
    /// Returns `None` if its declarations promise no such box. For example, something other than the player's touch
    /// might set it off.
    fn required_area(self, level: &Level, part: &Part) -> Option<Area> {
        let Range::Within(area) = part.declared.range else { return None };
        let is_active_goal = self == Self::Win && part.phase != Phase::Asleep;
        (waits_for_touch(level, part) || is_active_goal).then_some(area)
    }
}
