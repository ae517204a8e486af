//! Lets a unit test update one entity by itself, while the rest of the level stands still.

use std::borrow::Cow;

use glam::IVec2;

use super::Scene;
use crate::rules::{Entity, GameState, LastUpdate};

impl<'a> Scene<'a> {
    /// Runs `update` on `entity` in a scene that a test made with [`Scene::new`], and returns the entity's next value.
    ///
    /// If `entity` is itself the result of such an update, this one takes place a tick after that one. So a test can call
    /// an update in a loop, and ages come out right.
    #[cold]
    pub(crate) fn update_standalone(&mut self, entity: Entity, update: fn(Entity, &mut Scene) -> Entity) -> Entity {
        let state = self.state_before_update_of(entity);
        let mut scene = Scene::in_tick(&[], &state, self.buttons, state.entities.has_stray_solid(), None);
        scene.current = entity.id;
        scene.mail = self.mail;
        let updated = update(entity, &mut scene);

        // The test looks at `self`, so copy across all that the update did.
        self.current = entity.id;
        self.mail = scene.mail;
        self.outbox.append(&mut scene.outbox);
        self.cues.append(&mut scene.cues);
        self.memory = Cow::Owned(scene.memory.into_owned());

        let last_update = LastUpdate {
            tick: (state.tick + 1).to_le_bytes(),
            buttons: self.buttons,
            changed_ability_numbers: entity.id == self.level.guy && *self.memory != self.before.memory,
        };
        let moved = updated.position - entity.position - scene.warp.unwrap_or_default();
        Entity { moved, last_update, ..updated }
    }

    /// Builds the state from which a unit test updates `entity` by itself: this scene's state, with `entity` put into
    /// it.
    ///
    /// If the test has updated `entity` before, the clock is moved on to the tick of that update, so that time passes
    /// when a test calls an update in a loop.
    fn state_before_update_of(&self, entity: Entity) -> Cow<'a, GameState> {
        let is_unchanged = entity == *self.before.entity(entity.id);
        let state = if is_unchanged { Cow::Borrowed(self.before) } else { Cow::Owned(self.before.with(entity)) };
        let last_update = entity.last_update;
        let last_tick = u32::from_le_bytes(last_update.tick);
        if last_tick <= state.tick {
            return state;
        }

        let has_run_an_update = matches!(self.memory, Cow::Owned(_));
        assert!(
            !last_update.changed_ability_numbers || has_run_an_update,
            "the numbers of the player's abilities were left in the last `Scene`; keep one scene for the whole loop, or \
             use `step_with` or `boxhop::play`, and arrange the first state with `GameState::with`"
        );
        let mut state = state.into_owned();
        state.tick = last_tick;
        state.buttons = last_update.buttons;
        state.memory = self.memory.clone().into_owned();
        for other in state.entities.active_mut() {
            if other.id != entity.id {
                other.moved = IVec2::ZERO;
            }
        }
        Cow::Owned(state)
    }
}
