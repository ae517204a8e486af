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
    /// Returns every number that isn't 0, sorted by owner and then by key.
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

    /// Returns a view of the numbers that belong to the ability with the given name.
    pub fn numbers_of(&self, ability: &str) -> Numbers<'_> {
        Numbers { memory: self, owner: hash_name(ability) }
    }

    /// Returns whether one of the rules' own flags, which belong to no ability, is set.
    #[inline]
    pub(in crate::rules) fn flag(&self, flag: Number) -> bool {
        Numbers { memory: self, owner: NO_ABILITY }.get(flag) != 0
    }

    /// Sets or clears one of the rules' own flags, which belong to no ability.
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

    /// Returns the owner, key and value of each number by which a coarse search should tell states apart. Timers are divided
    /// by `timer_step`, so that timers which are nearly equal look the same.
    pub fn coarse_values(&self, timer_step: u32) -> impl Iterator<Item = (u32, u32, i32)> {
        self.entries().iter().filter(|entry| !entry.number.is_minor).map(move |entry| {
            let is_timer = entry.number.lifetime == NumberLifetime::CountsDown;
            let value = if is_timer { entry.value / timer_step as i32 } else { entry.value };
            (entry.owner, entry.number.key, value)
        })
    }

    /// Returns the name and value of each number that is worth showing to someone who is debugging.
    pub fn named_values(&self) -> impl Iterator<Item = (&'static str, i32)> {
        self.entries().iter().filter(|entry| !entry.number.is_minor).map(|entry| (entry.number.name, entry.value))
    }

    /// Sets the `number` of the ability whose name hashes to `owner`. A value of 0 removes the entry, so callers must not
    /// pass 0 for a number that is already 0.
    pub(super) fn set(&mut self, owner: u32, number: Number, value: i32) {
        self.edit(|entries| {
            match entries.binary_search_by_key(&(owner, number.key), |entry| (entry.owner, entry.number.key)) {
                Ok(index) if value == 0 => _ = entries.remove(index),
                Ok(index) => entries[index].value = value,
                Err(index) => entries.insert(index, MemoryEntry { owner, number, value }),
            }
        });
    }

    /// Returns whether any number that isn't 0 has the given `lifetime`.
    #[inline]
    pub(super) fn has_number_with(&self, lifetime: NumberLifetime) -> bool {
        self.entries().iter().any(|entry| entry.number.lifetime == lifetime)
    }

    /// Resets every count of moves made in the air to 0.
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
    /// Returns this ability's value for `number`, which is 0 if it has never been set.
    #[inline]
    pub fn get(self, number: Number) -> i32 {
        let is_wanted = |entry: &&MemoryEntry| entry.number.key == number.key && entry.owner == self.owner;
        self.memory.entries().iter().find(is_wanted).map_or(0, |entry| entry.value)
    }
}
