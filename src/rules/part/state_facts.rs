//! Declarations that are worked out from the table of a kind that is written as data. No law tests them, so a kind that is
//! written in Rust can't make them.

use super::Part;
use crate::rules::{Area, Entity, Mode};

/// What is known of an entity from its table of states.
pub(crate) struct StateFacts {
    /// What must happen before it can leave its first mode, if it can't do so by itself.
    pub wake: Option<Wake>,
    /// The modes that it goes through by itself, so that being in one doesn't show that the player has changed it.
    pub routine_modes: Vec<Mode>,
    /// The modes from which it can never again be stood on or bounce the player, unless a death resets it.
    pub spent_modes: Vec<Mode>,
    /// The modes from which it can never again hurt or crush the player, unless a death resets it.
    pub harmless_modes: Vec<Mode>,
    /// How far it can rise above the ground that it last stood on, unless it can fly.
    pub max_rise: Option<i32>,
    /// The tags that its exits test.
    pub tags_read: Vec<String>,
}

/// All the ways in which an entity can be made to leave its first mode for any but a destroyed one.
#[derive(Clone)]
pub(crate) struct Wake {
    /// The player touches one of these boxes.
    pub zones: Vec<Area>,
    /// If being hit will do too, everywhere that it can be until then.
    pub hit_area: Option<Area>,
    /// Whether it is still until then.
    pub stays_in_place: bool,
}

impl Part {
    /// Returns whether `entity` has no body in the level: it is gone, or it only stands for a tag or a coin of its owner.
    pub(crate) fn is_bodiless(&self, entity: &Entity) -> bool {
        if self.declared.states.is_some() { entity.mode == Mode::GONE } else { self.declared.is_controlled }
    }

    /// Returns whether the entity only stands for a tag that its owner can set, or for a coin that its owner can give.
    pub(crate) fn stands_for_tag_or_coin(&self) -> bool {
        self.declared.is_controlled && self.declared.states.is_none()
    }

    pub(crate) fn state_facts(mut self, facts: StateFacts) -> Self {
        self.declared.states = Some(Box::new(facts));
        self
    }

    /// Declares that this reserved entity stays as it was placed until its owner has left its first mode and sent it mail.
    /// Mail to such an entity doesn't break the sender's promise to meet only the player.
    pub(crate) fn controlled(mut self) -> Self {
        self.declared.is_controlled = true;
        self
    }

    /// Tells the search for a win how many more times the player must act on this entity's owner, in each of the owner's
    /// modes, before this entity is triggered.
    pub(crate) fn steps_to_trigger(mut self, steps: Vec<(Mode, u32)>) -> Self {
        self.declared.steps_to_trigger = steps;
        self
    }

    /// Gives this reserved entity a kind other than its owner's.
    pub(crate) fn of_kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }
}
