//! All that the guy can do at one time: his tuning and the abilities that he has. A power gives him another.

use super::{Act, Moves, Reach, When};
use crate::rules::ability::number::hash_name;
use crate::rules::{Buttons, Mode, Power, Tuning};

/// An ability or a material, as one level has placed it.
pub struct AbilityInstance {
    pub name: &'static str,
    pub moves: Moves,
    /// He must have been given this bit of [`Power::abilities`], if it is any.
    pub(in crate::rules) required_power_bit: u64,
    /// It acts only while he is on or in the material of this number, if that isn't 0.
    pub material: u8,
}

pub(super) struct AbilityHook {
    pub owner: u32,
    pub material: u8,
    pub act: Act,
}

pub struct Moveset {
    /// All that he has been given.
    pub power: Power,
    pub tuning: Tuning,
    /// The indexes of those that he has, among the level's.
    pub ability_indexes: Vec<usize>,
    /// Besides left, right, down and jump.
    pub buttons: Buttons,
    /// For each [`When`].
    pub(super) hooks: [Vec<AbilityHook>; 5],
    pub(super) modes: Vec<(Mode, Option<AbilityHook>)>,
}

impl Moveset {
    pub(in crate::rules) fn new(all: &[AbilityInstance], tuning: &Tuning, power: Power) -> Self {
        let tuning = tuning.with_power(power);
        let is_had =
            |it: &AbilityInstance| it.required_power_bit & !power.abilities == 0 && (it.moves.is_enabled)(&tuning);
        let had: Vec<usize> = (0..all.len()).filter(|&index| is_had(&all[index])).collect();
        let (mut hooks, mut modes, mut buttons) = (<[Vec<AbilityHook>; 5]>::default(), Vec::new(), Buttons::NONE);
        for AbilityInstance { name, moves, material, .. } in had.iter().map(|&index| &all[index]) {
            let hook = |act: &Act| AbilityHook { owner: hash_name(name), material: *material, act: act.clone() };
            moves.hooks.iter().for_each(|(when, act)| hooks[*when as usize].push(hook(act)));
            modes.extend(moves.modes.iter().map(|(mode, drive)| (*mode, drive.as_ref().map(hook))));
            buttons |= moves.buttons;
        }
        Self { power, tuning, ability_indexes: had, buttons, hooks, modes }
    }

    /// Each that he has, with what it declares.
    pub fn declared_reaches<'a>(
        &'a self,
        all: &'a [AbilityInstance],
    ) -> impl Iterator<Item = (&'a AbilityInstance, Reach)> {
        self.ability_indexes.iter().map(|&index| (&all[index], (all[index].moves.reach)(&self.tuning)))
    }

    #[inline]
    pub(super) fn hooks(&self, when: When) -> &[AbilityHook] {
        &self.hooks[when as usize]
    }
}
