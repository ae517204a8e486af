//! Everything that the player can do at one time: their tuning, and the abilities that they have. Collecting a power gives
//! them a new moveset.

use super::moves::{Hook, Moves, When};
use super::number::hash_name;
use super::{Power, Reach};
use crate::rules::{Buttons, Mode, Tuning};

/// The moves that one ability, or one material such as water, has in one level.
pub struct AbilityInstance {
    /// The name of the ability, or of the material's kind.
    pub name: &'static str,
    pub moves: Moves,
    /// The bit of [`Power::abilities`] that the player needs in order to have it, or 0 if they need none.
    pub(in crate::rules) required_power_bit: u64,
    /// The number of the material that the player must be on or in for it to act, or 0 for an ability.
    pub material: u8,
}

impl AbilityInstance {
    /// Returns whether this ability needs no pick-up, or is given by `power`, the sum of the player's pick-ups.
    pub(crate) fn is_unlocked_by(&self, power: Power) -> bool {
        self.required_power_bit & !power.abilities == 0
    }
}

/// One closure of an ability, with what is needed to call it.
pub(super) struct AbilityHook {
    /// The hash of the ability's name, which selects the numbers that the closure reads and writes.
    pub owner: u32,
    /// The number of the material that the player must be on or in, or 0 if there is none.
    pub material: u8,
    pub run: Hook,
}

/// The tuning and the abilities that the player has with a certain power, arranged so that a tick can call them quickly.
pub struct Moveset {
    /// All the powers that the player has collected, as one.
    pub power: Power,
    /// The level's tuning, as changed by that power.
    pub tuning: Tuning,
    /// The indexes, among the level's abilities, of those that the player has.
    pub ability_indexes: Vec<usize>,
    /// The buttons that those abilities read, apart from left, right, down and jump.
    pub buttons: Buttons,
    /// The closures to call at each [`When`].
    hooks: [Vec<AbilityHook>; When::COUNT],
    /// The modes in which an ability moves the player, each with the closure that does it.
    takeovers: Vec<(Mode, AbilityHook)>,
    /// The modes, apart from [`Mode::JUMP`], in which the player rises and falls as in a jump.
    jump_modes: Vec<Mode>,
}

impl Moveset {
    /// Works out which of a level's `abilities` the player has, and gathers their closures. `power` is the sum of all
    /// that the player's pick-ups have given them.
    pub(in crate::rules) fn new(abilities: &[AbilityInstance], tuning: &Tuning, power: Power) -> Self {
        let mut moveset = Self {
            power,
            tuning: tuning.with_power(power),
            ability_indexes: Vec::new(),
            buttons: Buttons::NONE,
            hooks: Default::default(),
            takeovers: Vec::new(),
            jump_modes: Vec::new(),
        };
        for (index, ability) in abilities.iter().enumerate() {
            if ability.is_unlocked_by(power) && (ability.moves.is_enabled)(&moveset.tuning) {
                moveset.add(index, ability);
            }
        }
        moveset
    }

    /// Adds the closures, modes and buttons of `ability`, which has the given `index` among the level's abilities.
    fn add(&mut self, index: usize, ability: &AbilityInstance) {
        let moves = &ability.moves;
        let owner = hash_name(ability.name);
        let bind = |hook: &Hook| AbilityHook { owner, material: ability.material, run: hook.clone() };
        for (when, hook) in &moves.hooks {
            self.hooks[*when as usize].push(bind(hook));
        }
        for (mode, drive) in &moves.takeovers {
            self.takeovers.push((*mode, bind(drive)));
        }
        self.jump_modes.extend(&moves.jump_modes);
        self.buttons |= moves.buttons;
        self.ability_indexes.push(index);
    }

    /// Returns each ability that the player has, with its reach: the limits that it declares on how it can move the
    /// player, such as a top speed. `abilities` must be the level's whole list, since this moveset holds indexes into
    /// it.
    pub fn declared_reaches<'a>(
        &'a self,
        abilities: &'a [AbilityInstance],
    ) -> impl Iterator<Item = (&'a AbilityInstance, Reach)> {
        self.ability_indexes.iter().map(|&index| {
            let ability = &abilities[index];
            (ability, (ability.moves.reach)(&self.tuning))
        })
    }

    /// Returns the closures to call at the moment `when` of the player's tick, in order.
    #[inline]
    pub(super) fn hooks(&self, when: When) -> &[AbilityHook] {
        &self.hooks[when as usize]
    }

    /// Returns the closure that moves the player in place of running and gravity during `mode`, an activity such as
    /// dashing. Returns `None` if no ability controls that mode.
    #[inline]
    pub(super) fn takeover(&self, mode: Mode) -> Option<&AbilityHook> {
        self.takeovers.iter().find(|(taken_over, _)| *taken_over == mode).map(|(_, drive)| drive)
    }

    /// Returns whether `mode` is the normal jump, or one that an ability has declared to be a jump.
    #[inline]
    pub(in crate::rules) fn is_jump(&self, mode: Mode) -> bool {
        mode == Mode::JUMP || self.jump_modes.contains(&mode)
    }
}
