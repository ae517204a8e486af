//! Copies of a level that take some help away from the player, for finding out whether a win needs that help.
//!
//! In one copy the help is *forbidden*: it is still there, but using it kills the player. In the other it is *removed*.
//! A run that wins in both copies, and in the level itself, is a win without that help.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::ivec2;

use super::{Blocks, Level};
use crate::rules::ability::number::USED_FORBIDDEN;
use crate::rules::part::DozeCondition;
use crate::rules::{Aid, Area, Id, Mail, Mode, Moves, Part, Power, Range, Solidity};

impl Level {
    /// Returns a copy of this level in which the player dies on getting any help from the entities `parts`, or from the
    /// ability or material (terrain such as ice) called `ability_name`.
    ///
    /// Searching the copy shows whether the level can be won without that help. Returns `None` if it can't be built.
    pub(crate) fn with_help_forbidden(&self, parts: &[Id], ability_name: Option<&str>) -> Option<Arc<Self>> {
        let mut shared_copy = self.rebuilt_with(|_| {}).ok()?;
        let copy = Arc::get_mut(&mut shared_copy)?;

        let wall_jump_reach = self.wall_jump_reach();
        let plates = self.parts.iter().filter(|part| part.declared.plate.is_some());
        let plates: Arc<[Area]> = plates.map(|part| part.entity.body()).collect();
        for id in parts {
            forbid_part(&mut copy.parts[id.index()], self.guy, wall_jump_reach, plates.clone());
        }
        copy.blocks = Blocks::new(copy.terrain().bounds(), &copy.parts);

        for ability in &mut copy.abilities {
            if Some(ability.name) != ability_name {
                continue;
            }
            // A belt helps whoever stands on it. It is stopped too, so that it can't deliver a crate.
            let mut is_belt = false;
            if let Some(index) = usize::from(ability.material).checked_sub(1) {
                is_belt = copy.materials[index].conveyor_speed != 0;
                copy.materials[index].conveyor_speed = 0;
            }
            ability.moves.forbid(is_belt);
        }
        copy.moveset = copy.moveset_with(Power::default());

        die_on_using_forbidden(&mut copy.parts[self.guy.index()]);
        Some(shared_copy)
    }

    /// Returns how far from a wall the player can be and still jump off it, once they have every pick-up in the level.
    /// It is 0 if they can never wall-jump.
    fn wall_jump_reach(&self) -> i32 {
        let moveset = self.best_moveset();
        let wall_jumps = moveset.declared_reaches(self.abilities()).filter_map(|(_, reach)| reach.wall_jump);
        wall_jumps.map(|(distance, _)| distance).max().unwrap_or(0)
    }

    /// Returns a copy of this level for testing whether a win needs some help. Returns `None` if it can't be built.
    ///
    /// The copy lacks the things that the entities `parts` were made from. The ability or material (terrain such as
    /// ice) called `ability_name` is switched off. If one of `parts` belongs to an ability, as a shot does, that
    /// ability is switched off too.
    pub(crate) fn with_help_removed(&self, parts: &[Id], ability_name: Option<&str>) -> Option<Arc<Self>> {
        let mut removed_things = BTreeSet::new();
        let mut switched_off = BTreeSet::from_iter(ability_name);
        for &id in parts {
            let part = self.part(id);
            match part.thing_index {
                Some(index) => removed_things.insert(index),
                None => switched_off.insert(part.kind),
            };
        }
        let things = self.spec().things.iter().enumerate();
        let kept_things = things.filter(|(index, _)| !removed_things.contains(index)).map(|(_, thing)| thing.clone());
        let mut shared_copy = self.rebuilt_with(|spec| spec.things = kept_things.collect()).ok()?;
        let copy = Arc::get_mut(&mut shared_copy)?;

        for ability in &mut copy.abilities {
            if switched_off.contains(ability.name) {
                ability.moves = Moves::new().only_if(|_| false);
                if let Some(index) = usize::from(ability.material).checked_sub(1) {
                    copy.materials[index].conveyor_speed = 0;
                }
            }
        }
        for part in &mut copy.parts {
            if part.thing_index.is_none() && switched_off.contains(part.kind) {
                part.update = Box::new(|_, _| {});
            }
        }
        copy.moveset = copy.moveset_with(Power::default());
        Some(shared_copy)
    }
}

/// Makes one entity deadly to use, for testing whether a level can be won without it. It wraps the update in `part` so
/// that, whenever the entity could be helping, it sends the player (whose id is `guy`) a message that kills them.
///
/// Helping is any of: being a solid that the player touches or could wall-jump off, being collected as a key, being a
/// crate on one of the pressure `plates`, and sending the player any message that doesn't just hurt or steer them.
fn forbid_part(part: &mut Part, guy: Id, wall_jump_reach: i32, plates: Arc<[Area]>) {
    part.declared.aid = Aid::Nothing;
    part.declared.is_forbidden = true;
    // It must notice the player even in ticks when it has nothing else to do.
    part.doze = DozeCondition::NEVER;
    part.wake_block_in(part.entity.body().grown(ivec2(wall_jump_reach + 1, 1)));

    let is_crate = part.declared.range == Range::Pushed;
    let has_tag = part.tag.is_some();
    let inner_update = std::mem::replace(&mut part.update, Box::new(|_, _| {}));
    part.update = Box::new(move |entity, scene| {
        let before = *entity;
        let posted_earlier = scene.outbox.len();
        inner_update(entity, scene);

        let sideways_reach = if before.solidity == Solidity::Solid { wall_jump_reach } else { 0 };
        let within_reach = before.body().union(entity.body()).grown(ivec2(sideways_reach + 1, 1));
        let is_used_as_solid = before.solidity != Solidity::None && scene.guy_touches(within_reach);
        let is_used_as_key = has_tag && entity.mode == Mode::TAKEN;
        // A crate may get to a plate without the player's touch, as on a belt.
        let presses_plate = is_crate && plates.iter().any(|plate| plate.overlaps(entity.body()));
        let sent_help = scene.outbox[posted_earlier..].iter().any(|(to, mail)| *to == guy && is_helpful(mail));
        if is_used_as_solid || is_used_as_key || presses_plate || sent_help {
            scene.post_to_guy(Mail::number(USED_FORBIDDEN, 1));
        }
    });
}

/// Returns whether `mail`, a message to the player, could help them, as a bounce or a teleport can. Anything counts
/// except hurting them and taking over their buttons.
fn is_helpful(mail: &Mail) -> bool {
    Mail { hurt: false, steer: None, ..*mail } != Mail::NONE
}

/// Wraps the update of the player's entity, `guy`, so that the player dies in any tick when they are marked as having
/// used something forbidden. This is for a copy of a level that tests whether it can be won without that thing.
fn die_on_using_forbidden(guy: &mut Part) {
    let inner_update = std::mem::replace(&mut guy.update, Box::new(|_, _| {}));
    guy.update = Box::new(move |guy, scene| {
        inner_update(guy, scene);
        if scene.mail.numbers.get(USED_FORBIDDEN) != 0 {
            *guy = guy.keep(Mode::DEAD, scene.now());
        }
    });
}
