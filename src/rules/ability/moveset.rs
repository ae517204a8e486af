//! All that the guy can do at one time: his tuning and the abilities that he has. A power gives him another.

use super::{Act, Moves, Reach, When};
use crate::rules::number::key_of;
use crate::rules::{Buttons, Mode, Power, Tuning};

/// An ability or a material, as one level has placed it.
pub struct Learnt {
    pub name: &'static str,
    pub moves: Moves,
    /// He must have been given this bit of [`Power::abilities`], if it is any.
    pub(in crate::rules) withheld: u64,
    /// It acts only while he is on or in the material of this number, if that isn't 0.
    pub material: u8,
}

pub(super) struct Hook {
    pub owner: u32,
    pub material: u8,
    pub act: Act,
}

pub struct Moveset {
    /// All that he has been given.
    pub power: Power,
    pub tuning: Tuning,
    /// The indexes of those that he has, among the level's.
    pub had: Vec<usize>,
    /// Besides left, right, down and jump.
    pub buttons: Buttons,
    /// For each [`When`].
    pub(super) hooks: [Vec<Hook>; 5],
    pub(super) modes: Vec<(Mode, Option<Hook>)>,
}

impl Moveset {
    pub(in crate::rules) fn new(all: &[Learnt], tuning: &Tuning, power: Power) -> Self {
        let tuning = tuning.with(power);
        let is_had = |it: &Learnt| it.withheld & !power.abilities == 0 && (it.moves.is_had)(&tuning);
        let had: Vec<usize> = (0..all.len()).filter(|&index| is_had(&all[index])).collect();
        let (mut hooks, mut modes, mut buttons) = (<[Vec<Hook>; 5]>::default(), Vec::new(), Buttons::NONE);
        for Learnt { name, moves, material, .. } in had.iter().map(|&index| &all[index]) {
            let hook = |act: &Act| Hook { owner: key_of(name), material: *material, act: act.clone() };
            moves.acts.iter().for_each(|(when, act)| hooks[*when as usize].push(hook(act)));
            modes.extend(moves.modes.iter().map(|(mode, drive)| (*mode, drive.as_ref().map(hook))));
            buttons = buttons | moves.buttons;
        }
        Self { power, tuning, had, buttons, hooks, modes }
    }

    /// Each that he has, with what it declares.
    pub fn reaches<'a>(&'a self, all: &'a [Learnt]) -> impl Iterator<Item = (&'a Learnt, Reach)> {
        self.had.iter().map(|&index| (&all[index], (all[index].moves.reach)(&self.tuning)))
    }

    #[inline]
    pub(super) fn hooks(&self, when: When) -> &[Hook] {
        &self.hooks[when as usize]
    }
}
