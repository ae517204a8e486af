//! The storage for the numbers that the player's abilities keep. Only numbers that aren't 0 take up room.

use std::{fmt, sync::Arc};

use super::number::{Number, NumberLifetime, hash_name};

/// The owner of the numbers that belong to the rules, and not to any ability.
pub(in crate::rules) const NO_ABILITY: u32 = 0;

/// One number that isn't 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules) struct MemoryEntry {
    /// The hash of the name of the ability that it belongs to. Two abilities may use one name for different numbers.
    pub owner: u32,
    pub number: Number,
    pub value: i32,
}

/// The numbers of all the player's abilities. Copies of a state share them until one is changed.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct AbilityMemory {
    /// Sorted by owner and then by key. It is `None` when every number is 0, so that equal memories compare equal.
    pub(in crate::rules) entries: Option<Arc<Vec<MemoryEntry>>>,
}

impl AbilityMemory {
    /// Returns every stored variable, with its value. Those that are 0 aren't stored. They are sorted by the hash of
    /// the owning ability's name, and then by the hash of their own name.
    #[inline]
    pub(in crate::rules) fn entries(&self) -> &[MemoryEntry] {
        self.entries.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Calls `edit` on the list of entries, first copying the list if another state shares it. An empty list is then freed.
    fn edit(&mut self, edit: impl FnOnce(&mut Vec<MemoryEntry>)) {
        let entries = Arc::make_mut(self.entries.get_or_insert_default());
        edit(entries);
        if entries.is_empty() {
            self.entries = None;
        }
    }

    /// Returns a read-only view of the integer variables that the named `ability` keeps, such as a count of dashes
    /// used.
    pub fn numbers_of(&self, ability: &str) -> Numbers<'_> {
        Numbers { memory: self, owner: hash_name(ability) }
    }

    /// Returns whether the variable that `flag` names is set. This is for flags that the rules keep for themselves,
    /// such as "a script is steering the player", which belong to no ability.
    #[inline]
    pub(in crate::rules) fn flag(&self, flag: Number) -> bool {
        Numbers { memory: self, owner: NO_ABILITY }.get(flag) != 0
    }

    /// Sets or clears the variable that `flag` names. This is for flags that the rules keep for themselves, such as "a
    /// script is steering the player", which belong to no ability.
    pub(in crate::rules) fn set_flag(&mut self, flag: Number, is_set: bool) {
        if self.flag(flag) != is_set {
            self.set(NO_ABILITY, flag, is_set.into());
        }
    }

    /// Returns how many dashes, air jumps and other such moves the player has used since they last landed or were refilled.
    #[inline]
    pub fn spent_air_moves(&self) -> u32 {
        let counts = self.entries().iter().filter(|entry| entry.number.lifetime == NumberLifetime::UntilFooting);
        counts.map(|entry| entry.value.unsigned_abs()).sum()
    }

    /// Lists the abilities' variables roughly, so that the search for a win can treat similar states as the same.
    ///
    /// Each item is the hash of the ability's name, the hash of the variable's name, and the value. Timers are divided
    /// by `timer_step` ticks, so that nearly equal ones look the same. Mere bookkeeping variables are left out.
    pub fn coarse_values(&self, timer_step: u32) -> impl Iterator<Item = (u32, u32, i32)> {
        self.entries().iter().filter(|entry| !entry.number.is_minor).map(move |entry| {
            let is_timer = entry.number.lifetime == NumberLifetime::CountsDown;
            let value = if is_timer { entry.value / timer_step as i32 } else { entry.value };
            (entry.owner, entry.number.key, value)
        })
    }

    /// Returns the name and value of each of the abilities' variables, for debugging. Those that are 0, or are mere
    /// bookkeeping, are left out.
    pub fn named_values(&self) -> impl Iterator<Item = (&'static str, i32)> {
        self.entries().iter().filter(|entry| !entry.number.is_minor).map(|entry| (entry.number.name, entry.value))
    }

    /// Stores `value` in one of an ability's integer variables, such as the dash's count of dashes used. `variable` is
    /// its name, and `ability_hash` is the hash of the ability's name.
    ///
    /// A variable that is 0 has no entry, so that equal memories compare equal. Storing 0 therefore removes the entry.
    /// Don't store 0 in a variable that is 0 already: that would insert an entry which holds 0.
    pub(super) fn set(&mut self, ability_hash: u32, variable: Number, value: i32) {
        self.edit(|entries| {
            match entries.binary_search_by_key(&(ability_hash, variable.key), |entry| (entry.owner, entry.number.key)) {
                Ok(index) if value == 0 => _ = entries.remove(index),
                Ok(index) => entries[index].value = value,
                Err(index) => entries.insert(index, MemoryEntry { owner: ability_hash, number: variable, value }),
            }
        });
    }

    /// Returns whether any of the abilities' variables with this `lifetime` is other than 0: for example, whether any
    /// timer is running.
    #[inline]
    pub(super) fn has_number_with(&self, lifetime: NumberLifetime) -> bool {
        self.entries().iter().any(|entry| entry.number.lifetime == lifetime)
    }

    /// Gives the player back their dashes, air jumps and so on, by resetting each count of those used to 0.
    pub(super) fn refill(&mut self) {
        self.edit(|entries| entries.retain(|entry| entry.number.lifetime != NumberLifetime::UntilFooting));
    }

    /// Takes one tick off every timer, and removes the timers that have run out.
    pub(super) fn count_down(&mut self) {
        self.edit(|entries| {
            entries.retain_mut(|entry| {
                if entry.number.lifetime != NumberLifetime::CountsDown {
                    return true;
                }
                entry.value -= 1;
                entry.value > 0
            });
        });
    }
}

impl fmt::Debug for AbilityMemory {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.named_values()).finish()
    }
}

/// A read-only view of one ability's numbers at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Numbers<'a> {
    pub(super) memory: &'a AbilityMemory,
    /// The hash of the ability's name.
    pub(super) owner: u32,
}

impl Numbers<'_> {
    /// Returns the value of this ability's variable that `number` names, such as "dashes". It is 0 until it is set.
    #[inline]
    pub fn get(self, number: Number) -> i32 {
        let is_wanted = |entry: &&MemoryEntry| entry.number.key == number.key && entry.owner == self.owner;
        self.memory.entries().iter().find(is_wanted).map_or(0, |entry| entry.value)
    }
}
