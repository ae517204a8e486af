//! States that no run leads to, which a designer uses to try out one part of a level or one change to it.

use std::sync::Arc;

use glam::IVec2;

use super::{Entity, GameState, Mode};
use crate::rules::tick::respawn;
use crate::rules::{Level, Part, Power, cell_of};

/// Where a trial of a level begins, and what the player has by then. It stays valid when the level is edited.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialStart {
    /// Where the player's feet are, or `None` for the level's own start.
    pub feet: Option<IVec2>,
    /// The cells of the keys, switches, powers and coins that the player has taken.
    pub taken: Vec<IVec2>,
}

impl TrialStart {
    /// Returns the first state of the trial in `level`. After a death, the player comes back where the trial began.
    pub fn state_in(&self, level: &Arc<Level>) -> GameState {
        let mut state = GameState::new(level.clone());
        let mut power = Power::default();
        for part in level.parts().iter().filter(|part| can_be_taken(part) && self.taken.contains(&cell_of_part(part))) {
            state = state.with(Entity { mode: Mode::TAKEN, ..part.entity });
            power = power.union(part.granted_power().unwrap_or_default());
        }
        state.set_power(power);
        if let Some(feet) = self.feet {
            state.place_guy(feet.clamp(IVec2::ZERO, level.terrain().bounds().max));
            let placed_feet = state.guy().body().feet();
            respawn::move_respawn_point(&mut state, placed_feet);
        }
        state
    }
}

impl GameState {
    /// Returns the state that is most like this one in `level`, which is an edited version of its level.
    ///
    /// If only the tuning and the tiles have changed, everything stays as it is, even in the middle of a jump. Otherwise
    /// the level starts afresh, with the player in the same place and with what they have taken.
    #[must_use]
    pub fn carried_into(&self, level: &Arc<Level>) -> Self {
        let is_same = |(old, new): (&Part, &Part)| old.kind == new.kind && old.entity == new.entity;
        let has_same_parts =
            self.level.parts.len() == level.parts.len() && self.level.parts.iter().zip(&level.parts).all(is_same);
        let has_same_rooms = self.level.terrain().rooms().len() == level.terrain().rooms().len();
        if has_same_parts && has_same_rooms && level.terrain().is_free(self.guy().body()) {
            let mut state = Self { level: level.clone(), ..self.clone() };
            state.set_power(self.moveset().power);
            return state;
        }
        let shift = level.relocate(&self.level, self.guy().body().feet()) - self.guy().body().feet();
        let taken = self.level.parts.iter().filter(|part| self.entity(part.entity.id).mode == Mode::TAKEN);
        let start = TrialStart {
            feet: Some(self.guy().body().feet() + shift),
            taken: taken.map(|part| cell_of_part(part) + cell_of(shift)).collect(),
        };
        Self { controls: self.controls, ..start.state_in(level) }
    }

    fn set_power(&mut self, power: Power) {
        self.moveset = (power != Power::default()).then(|| Arc::new(self.level.moveset_with(power)));
    }
}

fn can_be_taken(part: &Part) -> bool {
    part.is_coin || part.tag.is_some() || part.granted_power().is_some()
}

fn cell_of_part(part: &Part) -> IVec2 {
    cell_of(part.entity.body().centre())
}

impl Level {
    /// Lists the keys, switches and powers that a trial may begin with, each by its kind and its cell.
    pub fn pick_ups(&self) -> impl Iterator<Item = (&'static str, IVec2)> {
        let parts = self.parts.iter().filter(|part| can_be_taken(part) && !part.is_coin);
        parts.map(|part| (part.kind, cell_of_part(part)))
    }
}
