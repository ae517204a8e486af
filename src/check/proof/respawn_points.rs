//! Finds every place where the player may come back after a death, so that a proof can flood-fill from there too.

use glam::IVec2;

use super::Prover;
use crate::check::budget::Budget;
use crate::check::declared::is_solid;
use crate::check::options::Limit;
use crate::rules::{Aid, Area, Buttons, Id, Part, Phase, Range, Solidity, TILE, nearest_free, step_with};

/// A place where the player may come back after a death.
#[derive(Clone, Copy)]
pub struct RespawnPoint {
    /// The player's body after the respawn.
    pub body: Area,
    /// The checkpoint that must be touched first, or `None` if the point is already set at the start.
    pub checkpoint: Option<Id>,
}

impl Prover<'_> {
    /// Lists every place where the player may respawn. A player who doesn't fit at a respawn point is moved to the
    /// nearest free place, which may be beyond a wall, so each place is worked out just as a real respawn does it.
    pub(super) fn find_respawn_points(&mut self, budget: Budget) -> Result<(), Limit> {
        let level = self.start.level();
        let player = level.part(self.start.guy().id).entity;
        let mut solids_reset_by_death: Vec<Area> = Vec::new();
        let mut solids_that_outlast_death: Vec<&Part> = Vec::new();
        for part in level.parts() {
            if part.entity.solidity == Solidity::Solid && !part.may_outlast_death() {
                solids_reset_by_death.push(part.entity.body());
            }
            if is_solid(part) && part.may_outlast_death() {
                solids_that_outlast_death.push(part);
            }
        }
        // The points that are already set come first, from the latest to the earliest.
        let already_set = self.start.respawns().map(|feet| (feet, None));
        let checkpoints = level.parts().iter().filter(|part| part.declared.aid == Aid::Checkpoint);
        let at_checkpoints = checkpoints.map(|part| (part.entity.body().feet(), Some(part.entity.id)));
        let has_earlier_points = self.start.respawns().nth(1).is_some();

        let mut found_safe_point = false;
        for (feet, checkpoint) in already_set.chain(at_checkpoints) {
            budget.poll()?;
            // The game falls back on an earlier respawn point only if the player can't survive at a later one.
            if found_safe_point && checkpoint.is_none() {
                continue;
            }
            let wanted = Area::new(feet, IVec2::ZERO).standing(player.size);
            let body = nearest_free(level.terrain(), &solids_reset_by_death, wanted, player.forward())
                .unwrap_or(player.body());
            let keeps_clear =
                |part: &Part| matches!(part.declared.range, Range::Within(range) if !range.overlaps(body));
            if let Some(part) = solids_that_outlast_death.iter().find(|part| !keeps_clear(part)) {
                // That solid may or may not be there at the respawn, so the player may be put anywhere around it.
                self.unbounded_helper.get_or_insert(part.kind);
                self.walls_hold = false;
            }
            self.grid.allow_wall_jump_from_spikes(body);
            self.respawn_points.push(RespawnPoint { body, checkpoint });
            if checkpoint.is_none() && has_earlier_points && self.is_always_safe(body) {
                found_safe_point = true;
            }
        }
        Ok(())
    }

    /// Returns whether the player can rest in the box `body` for ever, whatever the rest of the level is doing.
    ///
    /// It errs toward `false`. If a respawn point is always safe, the game never falls back on an earlier one, so the
    /// proof can leave those out.
    fn is_always_safe(&self, body: Area) -> bool {
        let level = self.start.level();
        let surroundings = body.grown(IVec2::splat(TILE));
        let is_near = |area: &Area| area.overlaps(surroundings);
        let leaves_player_alone = |part: &Part| match (part.declared.aid, part.declared.range) {
            _ if part.phase == Phase::Guy => true,
            (Aid::Nothing | Aid::Checkpoint | Aid::Wins | Aid::Grant(_) | Aid::Refill, _) => !part.is_script,
            (_, Range::Within(range)) => !is_near(&range),
            // A walker that can hurt is covered by the test for killers below.
            (_, Range::Walks) => !part.declared.is_harmless,
            (_, Range::Pushed) => !self.roaming.crate_areas(true).iter().any(is_near),
            _ => false,
        };
        // While the level waits for a button, nothing happens to the player anywhere, so resting would show nothing.
        !self.start.awaits_input()
            && level.best_moveset().declared_reaches(level.abilities()).all(|(_, reach)| !reach.hurts)
            && level.parts().iter().all(leaves_player_alone)
            && !self.entity_may_kill(level.parts().iter(), is_near)
            && self.rests_for_a_second(body)
    }

    /// Returns whether a player who is put in the box `body` stays there, alive, for a second with no buttons held.
    fn rests_for_a_second(&self, body: Area) -> bool {
        let mut state = self.start.clone();
        state.force_guy_to(body);
        for _ in 0..self.start.level().tuning().ticks_per_second {
            state = step_with(&state, Buttons::NONE);
            if !state.guy().is_playing() || state.guy().body() != body {
                return false;
            }
        }
        true
    }
}
