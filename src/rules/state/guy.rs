//! What a state knows about the guy, the entity that the player controls.

use glam::IVec2;

use super::{Entity, GameState, Mode, Status};
use crate::rules::level::start::{is_supported, nearest_free, solid_bodies};
use crate::rules::tick::respawn;
use crate::rules::{AbilityInstance, Area, Buttons, Guy, Moveset, Numbers, Solidity, Tuning};

impl GameState {
    /// Returns the guy: the entity that the player controls.
    #[inline]
    pub fn guy(&self) -> &Entity {
        self.active().last().expect("the guy is always active")
    }

    /// Returns whether the player is playing, is dead or has won.
    #[inline]
    pub fn status(&self) -> Status {
        match self.guy().mode {
            Mode::DEAD => Status::Dead,
            Mode::WON => Status::Won,
            _ => Status::Playing,
        }
    }

    /// Returns the level's tuning, as changed by the powers that the player has collected.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.moveset().tuning
    }

    /// Returns the integer variables that the ability called `name` keeps, such as a count of dashes used.
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        self.memory.numbers_of(name)
    }

    /// Returns the buttons that the player's abilities read, besides left, right, down and jump.
    pub fn ability_buttons(&self) -> Buttons {
        self.moveset().buttons
    }

    /// Returns the player's present tuning and abilities.
    #[inline]
    pub(crate) fn moveset(&self) -> &Moveset {
        self.moveset.as_deref().unwrap_or(&self.level.moveset)
    }

    /// Yields each ability that the player has, with the integer variables that it keeps.
    pub(crate) fn abilities(&self) -> impl Iterator<Item = (&AbilityInstance, Numbers<'_>)> {
        self.moveset().ability_indexes.iter().map(|&index| {
            let ability = &self.level.abilities()[index];
            (ability, self.memory.numbers_of(ability.name))
        })
    }

    /// Returns the respawn point: where the player's feet are put after a death.
    pub fn respawn(&self) -> IVec2 {
        self.respawn
    }

    /// Yields the respawn point, and then its fallbacks from the newest to the oldest, which is the level's start. A
    /// fallback is used if the player couldn't survive at any newer point.
    pub fn respawns(&self) -> impl Iterator<Item = IVec2> {
        let earlier: &[IVec2] = self.earlier_respawns.as_deref().map_or(&[], Vec::as_slice);
        std::iter::once(self.respawn).chain(earlier.iter().copied())
    }

    /// Returns whether a portal or the like moved the player in the last tick.
    pub(crate) fn has_warped(&self) -> bool {
        self.has_warped
    }

    /// Returns the state in which the player would be back in play, if they died now with their respawn point at `feet`.
    pub(crate) fn respawned_at(&self, feet: IVec2) -> Self {
        let mut state = self.clone();
        respawn::move_respawn_point(&mut state, feet);
        respawn::respawned(&state)
    }

    /// Returns whether pressing jump would give a ground jump: the player is on the ground, or left it within the
    /// coyote time, the few ticks of grace after running off a ledge.
    #[inline]
    pub(crate) fn can_jump(&self) -> bool {
        let guy = self.guy();
        guy.grounded || self.age(guy.stamps[Guy::FOOTING_STAMP]) < self.tuning().coyote
    }

    /// Returns whether the player may have an air jump or a dash left.
    pub(crate) fn has_air_move_left(&self) -> bool {
        let tuning = self.tuning();
        self.memory.spent_air_moves() < tuning.air_jumps + if tuning.dash { tuning.dashes } else { 0 }
    }

    /// Returns whether a recent press of jump is unused, and can still become a jump in the next tick.
    pub(crate) fn has_buffered_jump(&self) -> bool {
        self.age(self.guy().stamps[Guy::JUMP_PRESS_STAMP]) < self.tuning().jump_buffer
    }

    /// Returns whether the player has stood still on the ground for a tick, with no move in progress, and no entity has
    /// a message still to read.
    pub(crate) fn is_guy_at_rest(&self) -> bool {
        let guy = self.guy();
        let is_standing = guy.grounded && matches!(guy.mode, Mode::STAND | Mode::LAND);
        let is_still = guy.velocity == IVec2::ZERO && guy.moved == IVec2::ZERO && self.trail.is_empty();
        is_standing && is_still && !self.has_warped && !self.has_pending_mail()
    }

    /// Returns whether the player is in play and overlaps `area`, or passed right through it in the last tick.
    /// Passing through counts even if the player died at the end of that move.
    #[inline]
    pub fn guy_touches(&self, area: Area) -> bool {
        let guy = self.guy();
        if guy.body().overlaps(area) && guy.is_playing() {
            return true;
        }
        !self.trail.is_empty() && self.guy_passed_through(area)
    }

    /// Returns whether the player's trail, the boxes that a fast move swept through in the last tick, crosses `area`.
    /// An area that they overlapped before the move doesn't count, because it was touched in the previous tick.
    #[cold]
    fn guy_passed_through(&self, area: Area) -> bool {
        self.trail.iter().any(|swept| swept.overlaps(area)) && !self.guy().previous_body().overlaps(area)
    }

    /// Returns a box around the player and, if they moved further than their own size in the last tick, all that they
    /// passed through. They can touch nothing outside it.
    #[inline]
    pub(crate) fn guy_swept_area(&self) -> Area {
        self.trail.iter().copied().fold(self.guy().body(), Area::union)
    }

    /// Moves the player so that their `feet` are at that point, or at the nearest place where they fit. If they fit
    /// nowhere, they stay where they are.
    pub(in crate::rules) fn place_guy(&mut self, feet: IVec2) {
        let guy = *self.guy();
        let terrain = self.level.terrain();
        let obstacles: Vec<Entity> =
            self.entities().filter(|entity| entity.solidity != Solidity::None).copied().collect();
        let wanted = Area::new(feet, IVec2::ZERO).standing(guy.size);
        let body = nearest_free(terrain, &solid_bodies(&obstacles), wanted, guy.forward()).unwrap_or(guy.body());
        let grounded = is_supported(terrain, &obstacles, body);

        self.entities.set(Entity { position: body.min, grounded, ..guy });
        self.activate_guys_room();
        self.move_view_to_guy();
    }

    /// Puts the player at rest in `body`, even inside a wall. This is for finding out what entities do when touched.
    pub(crate) fn force_guy_to(&mut self, body: Area) {
        let placed = self.level.part(self.level.guy).entity;
        self.entities.set(Entity { position: body.min, grounded: true, ..placed });
    }
}
