//! Copies of a level for finding skips: one in which help from some things or from a move kills the player, and one that
//! lacks them altogether. A run that wins in both, and in the level itself, is a win without that help.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::ivec2;

use crate::rules::ability::number::USED_FORBIDDEN;
use crate::rules::part::DozeCondition;
use crate::rules::{Aid, Area, Id, Level, Mail, Mode, Moves, Moveset, Part, Power, Range, Solidity};

impl Level {
    /// This level, but that the `parts` and the ability or material called `moves` mustn't help him.
    pub(crate) fn with_help_forbidden(&self, parts: &[Id], moves: Option<&str>) -> Option<Arc<Self>> {
        // He can jump off a wall without touching it.
        let best = self.best_moveset();
        let reach = best
            .declared_reaches(self.abilities())
            .filter_map(|(_, reach)| reach.wall_jump)
            .map(|(within, _)| within)
            .max()
            .unwrap_or(0);
        let mut level = self.rebuilt_with(|_| {}).ok()?;
        let Self { parts: all, abilities: learnt, materials, moveset, guy, dozes, .. } = Arc::get_mut(&mut level)?;
        let plates = Arc::from_iter(all.iter().filter(|it| it.declared.plate.is_some()).map(|it| it.entity.body()));
        parts.iter().for_each(|id| deny(&mut all[id.index()], *guy, reach, Arc::clone(&plates)));
        parts.iter().for_each(|id| dozes[id.index()] = DozeCondition::NEVER);
        for it in learnt.iter_mut().filter(|it| Some(it.name) == moves) {
            // A belt helps whoever is on it, and mustn't bring him a crate either.
            let material = usize::from(it.material).checked_sub(1).map(|index| &mut materials[index]);
            it.moves.forbid(material.is_some_and(|it| std::mem::take(&mut it.conveyor_speed) != 0));
        }
        *moveset = Moveset::new(learnt, &moveset.tuning, Power::default());

        let guy = &mut all[guy.index()];
        let update = std::mem::replace(&mut guy.update, Box::new(|_, _| {}));
        guy.update = Box::new(move |guy, scene| {
            update(guy, scene);
            if scene.mail.numbers.get(USED_FORBIDDEN) != 0 {
                *guy = guy.keep(Mode::DEAD, scene.now());
            }
        });
        Some(level)
    }

    /// This level without the things that `parts` were made of, and with the ability or material called `moves` switched
    /// off. A part that an ability has reserved is switched off with that ability.
    pub(crate) fn with_help_removed(&self, parts: &[Id], moves: Option<&str>) -> Option<Arc<Self>> {
        let mut removed_things = BTreeSet::new();
        let mut switched_off = BTreeSet::from_iter(moves);
        for part in parts.iter().map(|&id| self.part(id)) {
            match part.thing_index {
                Some(index) => removed_things.insert(index),
                None => switched_off.insert(part.kind),
            };
        }
        let things = self.spec().things.iter().enumerate().filter(|(index, _)| !removed_things.contains(index));
        let things = things.map(|(_, thing)| thing.clone()).collect();
        let mut level = self.rebuilt_with(|spec| spec.things = things).ok()?;

        let Self { parts, abilities: learnt, materials, moveset, .. } = Arc::get_mut(&mut level)?;
        for ability in learnt.iter_mut().filter(|ability| switched_off.contains(ability.name)) {
            ability.moves = Moves::new().only_if(|_| false);
            if let Some(index) = usize::from(ability.material).checked_sub(1) {
                materials[index].conveyor_speed = 0;
            }
        }
        for reserved in parts.iter_mut().filter(|part| part.thing_index.is_none() && switched_off.contains(part.kind)) {
            reserved.update = Box::new(|_, _| {});
        }
        *moveset = Moveset::new(learnt, &moveset.tuning, Power::default());
        Some(level)
    }
}

fn deny(part: &mut Part, guy: Id, reach: i32, plates: Arc<[Area]>) {
    let is_loose = part.declared.range == Range::Pushed;
    (part.declared.aid, part.declared.is_forbidden) = (Aid::Nothing, true);
    let (update, has_tag) = (std::mem::replace(&mut part.update, Box::new(|_, _| {})), part.tag.is_some());
    part.update = Box::new(move |it, scene| {
        let (before, earlier) = (*it, scene.outbox.len());
        update(it, scene);
        let is_help =
            |&(to, mail): &(Id, Mail)| to == guy && mail != Mail { hurt: mail.hurt, steer: mail.steer, ..Mail::NONE };
        let margin = ivec2(if before.solidity == Solidity::Solid { reach } else { 0 }, 0) + 1;
        let is_touched =
            before.solidity != Solidity::None && scene.guy_touches(before.body().union(it.body()).grown(margin));
        // A crate may get to a switch without him.
        let opens =
            has_tag && it.mode == Mode::TAKEN || is_loose && plates.iter().any(|plate| plate.overlaps(it.body()));
        if is_touched || opens || scene.outbox[earlier..].iter().any(is_help) {
            scene.post_to_guy(Mail::number(USED_FORBIDDEN, 1));
        }
    });
}
