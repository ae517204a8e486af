//! Which of several joined rooms the player sees. The camera shows that room, and enemies attack only from it.

use std::sync::Arc;

use crate::rules::{Area, GameState, Guy, TILE};

/// In the air, the view follows the guy once he is this far above its room. No ordinary jump from that room gets there.
const ABOVE: i32 = 4 * TILE;
/// The same at the sides and below.
const BESIDE: i32 = 3 * TILE / 2;

impl GameState {
    /// The box of the room that the player sees, if the level has several. It is the one that the guy last had a footing
    /// in, or has gone well into.
    pub fn room_in_view(&self) -> Option<Area> {
        Some(self.level.terrain().rooms()[self.roster.as_ref()?.in_view?].area)
    }

    /// Moves the view to the room that the guy is in, unless he may only be passing through its edge.
    #[inline]
    pub(in crate::rules) fn follow_with_view(&mut self) {
        if self.roster.as_ref().is_none_or(|roster| roster.in_view == roster.room) {
            return;
        }
        let guy = self.guy();
        let has_footing = guy.grounded || self.age(guy.stamps[Guy::FOOTING_STAMP]) == 0;
        let is_near = self.room_in_view().is_some_and(|room| {
            let centre = guy.body().centre();
            let outside = centre - centre.clamp(room.min, room.max);
            outside.x.abs() < BESIDE && -ABOVE < outside.y && outside.y < BESIDE
        });
        if has_footing || self.has_warped || !is_near {
            self.cut_view_to_guy();
        }
    }

    /// Moves the view to the room that the guy is in.
    pub(in crate::rules) fn cut_view_to_guy(&mut self) {
        if let Some(roster) = &mut self.roster
            && roster.in_view != roster.room
        {
            let roster = Arc::make_mut(roster);
            roster.in_view = roster.room;
        }
    }
}
