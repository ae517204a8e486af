//! Named numbers: what an ability remembers, and what one entity can send another by mail.

/// The name of an integer that an ability keeps, or that is sent by mail. Its value is 0 until it is set. Declare each as a
/// `const`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub(in crate::rules) name: &'static str,
    /// The hash of the name, by which numbers are sorted and looked up.
    pub(in crate::rules) key: u32,
    pub(in crate::rules) lifetime: NumberLifetime,
    /// See [`Number::minor`].
    pub(in crate::rules) is_minor: bool,
}

/// When a [`Number`] goes back to 0 by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rules) enum NumberLifetime {
    /// When the player dies.
    UntilDeath,
    /// When the player lands, bounces or is refilled.
    UntilFooting,
    /// It goes down by one in each tick.
    CountsDown,
}

impl Number {
    /// Names an integer variable that an ability keeps, or that one entity sends to another. An ability's variable
    /// starts at 0, and goes back to 0 when the player respawns.
    pub const fn new(name: &'static str) -> Self {
        Self { name, key: hash_name(name), lifetime: NumberLifetime::UntilDeath, is_minor: false }
    }

    /// Names a variable that counts moves used in the air, such as dashes. It goes back to 0 when the player lands,
    /// bounces or is given those moves back by a pick-up.
    pub const fn spent(name: &'static str) -> Self {
        Self { lifetime: NumberLifetime::UntilFooting, ..Self::new(name) }
    }

    /// Names a variable that is a countdown in ticks. It goes down by one at the start of each tick, until it is 0.
    pub const fn timer(name: &'static str) -> Self {
        Self { lifetime: NumberLifetime::CountsDown, ..Self::new(name) }
    }

    /// Marks this variable as mere bookkeeping. The search for a win ignores it when comparing states roughly, and
    /// debugging displays leave it out.
    pub(crate) const fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}

/// Mail that tells the player that they have used a move or a thing that this copy of the level forbids.
pub(in crate::rules) const USED_FORBIDDEN: Number = Number::new("foul");

// The rules keep these flags among the player's numbers, where no ability owns them.

/// Something steered the player in the last tick, even if it held no buttons.
pub(in crate::rules) const IS_STEERED: Number = Number::new("steered").minor();
/// The player has just respawned in danger, and everything stands still until they press a button.
pub(in crate::rules) const AWAITS_INPUT: Number = Number::new("awaits input").minor();
/// This state is only a forecast of where the player lands if they make no jump in the air.
pub(in crate::rules) const IS_FORECAST: Number = Number::new("forecast").minor();

/// Hashes the name of a number or an ability with 32-bit FNV-1a. Stored checksums include these hashes, so it must not change.
pub(in crate::rules) const fn hash_name(name: &str) -> u32 {
    const OFFSET_BASIS: u32 = 0x811c_9dc5;
    const PRIME: u32 = 0x0100_0193;
    let bytes = name.as_bytes();
    let mut hash = OFFSET_BASIS;
    let mut index = 0;
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u32).wrapping_mul(PRIME);
        index += 1;
    }
    hash
}

/// The most names of numbers that a program may send to one entity in one tick.
const MAX_NAMES: usize = 15;
/// The key of an unused slot in [`MailNumbers`].
const NO_KEY: u32 = 0;

/// The numbers in some [`Mail`](crate::rules::Mail). Those that are sent under the same name are added together.
///
/// It holds 15 names. A step in which one entity is sent more than that panics, so that none is silently lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MailNumbers {
    /// Keys and their sums, in descending order of key, so the unused slots come last. There is one extra slot for
    /// [`USED_FORBIDDEN`].
    slots: [(u32, i32); MAX_NAMES + 1],
}

impl MailNumbers {
    pub(in crate::rules) const NONE: Self = Self { slots: [(NO_KEY, 0); MAX_NAMES + 1] };

    /// Returns the sum of all the integers that were sent to this entity under the name `number`, or 0 if none was.
    pub fn get(&self, number: Number) -> i32 {
        self.slots.iter().find(|&&(key, _)| key == number.key).map_or(0, |&(_, sum)| sum)
    }

    /// Returns the key and the sum of each name that was sent, in descending order of key.
    pub(in crate::rules) fn entries(&self) -> impl Iterator<Item = (u32, i32)> {
        self.slots.iter().copied().take_while(|&(key, _)| key != NO_KEY)
    }

    /// Returns these named sums with `value` added to the one for `key`, which is the hash of a name. A new name is
    /// inserted so that the keys stay in descending order.
    ///
    /// # Panics
    /// If `key` is new and 15 other names are already held.
    pub(in crate::rules) fn plus(mut self, (key, value): (u32, i32)) -> Self {
        if key == NO_KEY {
            return self;
        }
        let index = self.slots.iter().position(|&(other, _)| other <= key).unwrap_or(MAX_NAMES);
        let (key_there, sum) = &mut self.slots[index];
        if *key_there == key {
            *sum = sum.wrapping_add(value);
            return self;
        }
        // The rules' own `USED_FORBIDDEN` has a slot to itself, so it doesn't count toward the limit.
        let names_held = self.entries().filter(|&(other, _)| other != USED_FORBIDDEN.key).count();
        assert!(
            key == USED_FORBIDDEN.key || names_held < MAX_NAMES,
            "one entity was sent numbers under more than {MAX_NAMES} names in one tick; let some share a name"
        );
        self.slots[index..].rotate_right(1);
        self.slots[index] = (key, value);
        self
    }
}
