//! The numbers that the guy's abilities keep. Only those that aren't 0 take room.

use std::{fmt, sync::Arc};

use crate::rules::ability::number::{Number, NumberLifetime, Print, hash_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules) struct MemoryEntry {
    /// The key of the ability's name. Two abilities may use one name for different numbers.
    pub owner: u32,
    pub number: Number,
    pub value: i32,
}

/// In order of owner and key. States share it until it changes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct AbilityMemory(pub(in crate::rules) Option<Arc<Vec<MemoryEntry>>>);

impl AbilityMemory {
    #[inline]
    pub(in crate::rules) fn entries(&self) -> &[MemoryEntry] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Vec<MemoryEntry>)) {
        edit(Arc::make_mut(self.0.get_or_insert_default()));
        self.0.take_if(|entries| entries.is_empty());
    }

    pub fn numbers_of(&self, ability: &str) -> Numbers<'_> {
        Numbers { memory: self, owner: hash_name(ability) }
    }

    /// One of the rules' own flags, which belong to no ability.
    #[inline]
    pub(in crate::rules) fn flag(&self, flag: Number) -> bool {
        Numbers { memory: self, owner: 0 }.get(flag) != 0
    }

    pub(in crate::rules) fn set_flag(&mut self, flag: Number, is_set: bool) {
        if self.flag(flag) != is_set {
            self.set(0, flag, is_set.into());
        }
    }

    /// How many things he has spent in the air.
    #[inline]
    pub fn spent_air_moves(&self) -> u32 {
        self.entries()
            .iter()
            .filter(|it| it.number.lifetime == NumberLifetime::UntilFooting)
            .map(|it| it.value.unsigned_abs())
            .sum()
    }

    /// Each number that is worth telling states apart by, with timers in steps of `ticks`.
    pub fn coarse_values(&self, ticks: u32) -> impl Iterator<Item = (u32, u32, i32)> {
        self.entries().iter().filter(|it| it.number.print != Print::Never).map(move |it| {
            (
                it.owner,
                it.number.key,
                if it.number.lifetime == NumberLifetime::CountsDown { it.value / ticks as i32 } else { it.value },
            )
        })
    }

    /// Each name and its value.
    pub fn named_values(&self) -> impl Iterator<Item = (&'static str, i32)> {
        self.entries().iter().filter(|it| it.number.print != Print::Never).map(|it| (it.number.name, it.value))
    }

    pub(super) fn set(&mut self, owner: u32, number: Number, value: i32) {
        self.edit(|entries| match entries.binary_search_by_key(&(owner, number.key), |it| (it.owner, it.number.key)) {
            Ok(index) if value == 0 => _ = entries.remove(index),
            Ok(index) => entries[index].value = value,
            Err(index) => entries.insert(index, MemoryEntry { owner, number, value }),
        });
    }

    #[inline]
    pub(super) fn has_number_with(&self, life: NumberLifetime) -> bool {
        self.entries().iter().any(|it| it.number.lifetime == life)
    }

    pub(super) fn refill(&mut self) {
        self.edit(|entries| entries.retain(|it| it.number.lifetime != NumberLifetime::UntilFooting));
    }

    pub(super) fn count_down(&mut self) {
        let goes_on = |it: &mut MemoryEntry| {
            it.value -= i32::from(it.number.lifetime == NumberLifetime::CountsDown);
            it.value > 0 || it.number.lifetime != NumberLifetime::CountsDown
        };
        self.edit(|entries| entries.retain_mut(goes_on));
    }
}

impl fmt::Debug for AbilityMemory {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.named_values()).finish()
    }
}

/// One ability's numbers at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Numbers<'a> {
    pub(super) memory: &'a AbilityMemory,
    pub(super) owner: u32,
}

impl Numbers<'_> {
    /// The value of one; 0 if it has never been set.
    #[inline]
    pub fn get(self, number: Number) -> i32 {
        let entry = self.memory.entries().iter().find(|it| it.number.key == number.key && it.owner == self.owner);
        entry.map_or(0, |entry| entry.value)
    }
}
