//! For tests: arranging a state, and updating one entity by itself while the rest of the level stands still.

use std::borrow::Cow;

use glam::IVec2;

use crate::rules::{Entity, GameState, LastUpdate, Scene};

impl GameState {
    /// This state with `entity` in place of the one that has its id, so that a test can begin anywhere.
    ///
    /// ```
    /// use boxhop::rules::TILE;
    /// use boxhop::{Entity, glam::ivec2};
    ///
    /// let start = boxhop::start("....\n....\n@..^\n####")?;
    /// let over_spikes = start.with(Entity { position: ivec2(3 * TILE, 0), grounded: false, ..*start.guy() });
    /// assert_eq!(boxhop::play(&over_spikes, "30")?.count("death"), 1);
    /// # Ok::<(), boxhop::Problem>(())
    /// ```
    ///
    /// # Panics
    /// If the level has no entity with that id.
    #[must_use]
    pub fn with(&self, entity: Entity) -> Self {
        let mut state = self.clone();
        let entity = Entity { last_update: LastUpdate::default(), ..entity };
        if let Some(index) = entity.id.index().checked_sub(self.level.stepped_count()) {
            state.sleepers.set(index, entity);
            return state;
        }
        if self.is_dormant(entity.id) {
            state.wake(None, |_, _| true);
        }
        let slot = state.slot(entity.id);
        state.active[slot] = entity;
        state.has_strays |=
            entity.id.index() < self.level.loose.start && !self.level.part(entity.id).bounds.contains(entity.body());
        state.wake_room(state.guy().body().centre());
        if entity.id == self.level.guy {
            state.cut_view_to_guy();
        }
        state
    }
}

impl Scene<'_> {
    /// Runs `update` on `entity` in a scene that a test has made. If `entity` came out of such an update, this one is in
    /// the tick after it, so that a loop of them gives the right answers.
    #[cold]
    pub(crate) fn update_standalone(&mut self, entity: Entity, update: fn(Entity, &mut Scene) -> Entity) -> Entity {
        let mut state = Cow::Borrowed(self.before);
        if entity != *state.entity(entity.id) {
            state = Cow::Owned(state.with(entity));
        }
        let last = entity.last_update;
        if u32::from_le_bytes(last.tick) > state.tick {
            assert!(
                !last.has_numbers || matches!(self.memory, Cow::Owned(_)),
                "the numbers of the guy's abilities were left in the last `Scene`; for several ticks with abilities, \
                 use `step_with` or `boxhop::play`, and arrange the first state with `GameState::with`"
            );
            let state = state.to_mut();
            state.tick = u32::from_le_bytes(last.tick);
            state.buttons = last.buttons;
            state.memory = self.memory.clone().into_owned();
            for other in state.active.iter_mut().filter(|other| other.id != entity.id) {
                other.moved = IVec2::ZERO;
            }
        }

        let mut scene = Scene::of(&[], &state, self.buttons(), state.has_strays, None);
        scene.current = entity.id;
        scene.mail = self.mail;
        let next = update(entity, &mut scene);

        self.current = entity.id;
        self.mail = scene.mail;
        self.outbox.append(&mut scene.outbox);
        self.cues.append(&mut scene.cues);
        self.memory = Cow::Owned(scene.memory.into_owned());
        let last_update = LastUpdate {
            tick: (state.tick + 1).to_le_bytes(),
            buttons: self.buttons(),
            has_numbers: entity.id == self.level.guy && *self.memory != self.before.memory,
        };
        Entity { moved: next.position - entity.position - scene.warp.unwrap_or_default(), last_update, ..next }
    }
}
