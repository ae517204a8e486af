//! Named numbers: what an ability remembers, and what one entity can tell another.

/// The name of a number, which is 0 until it is set. Make each as a `const`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub(in crate::rules) name: &'static str,
    pub(in crate::rules) key: u32,
    pub(in crate::rules) lifetime: NumberLifetime,
    pub(in crate::rules) print: Print,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rules) enum NumberLifetime {
    UntilDeath,
    UntilFooting,
    CountsDown,
}

/// How a number goes into a checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rules) enum Print {
    ByName,
    /// As the guy's `memo` at this index, which is where the first release kept it.
    InMemo(u8),
    /// Not at all: it is so slight that it shows only in what it leads to.
    Never,
}

impl Number {
    /// One that an ability keeps until he dies.
    pub const fn new(name: &'static str) -> Self {
        Self { name, key: hash_name(name), lifetime: NumberLifetime::UntilDeath, print: Print::ByName }
    }

    /// A count of what he has spent in the air. It goes back to 0 when he has a footing, bounces or is refilled.
    pub const fn spent(name: &'static str) -> Self {
        Self { lifetime: NumberLifetime::UntilFooting, ..Self::new(name) }
    }

    /// Ticks that are left of something. It goes down by one as each tick begins, as far as 0.
    pub const fn timer(name: &'static str) -> Self {
        Self { lifetime: NumberLifetime::CountsDown, ..Self::new(name) }
    }

    pub(crate) const fn printed_in_memo(self, index: u8) -> Self {
        Self { print: Print::InMemo(index), ..self }
    }

    pub(crate) const fn slight(self) -> Self {
        Self { print: Print::Never, ..self }
    }
}

/// Mail that tells the guy that he has been helped.
pub(in crate::rules) const USED_FORBIDDEN: Number = Number::new("foul");

// The rules keep these flags in the guy's memory. They are in no checksum, since they show in what they lead to.

/// Something steered him in the last tick, even if with no buttons.
pub(in crate::rules) const IS_STEERED: Number = Number::new("steered").slight();
/// He has just respawned in danger, and everything stands still until the player presses a button.
pub(in crate::rules) const AWAITS_INPUT: Number = Number::new("awaits input").slight();
/// The state is only a forecast of where he lands if he makes no jump in the air.
pub(in crate::rules) const IS_FORECAST: Number = Number::new("forecast").slight();

/// 32-bit FNV-1a, which is part of checksums.
pub(in crate::rules) const fn hash_name(name: &str) -> u32 {
    let (mut key, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, later @ ..] = rest {
        (key, rest) = ((key ^ *byte as u32).wrapping_mul(0x0100_0193), later);
    }
    key
}

/// The most names that a program may send to one entity in one tick.
const MOST_NAMES: usize = 15;

/// The numbers in some [`Mail`](crate::rules::Mail). Those of one name add up.
///
/// It holds 15 names. A step in which one entity is sent more than that panics, so that none is lost in silence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// The last place is for `FOUL`.
pub struct MailNumbers(pub(in crate::rules) [(u32, i32); MOST_NAMES + 1]);

impl MailNumbers {
    pub(in crate::rules) const NONE: Self = Self([(0, 0); MOST_NAMES + 1]);

    /// The sum of what was sent under a name.
    pub fn get(&self, number: Number) -> i32 {
        self.0.iter().find(|(key, _)| *key == number.key).map_or(0, |&(_, value)| value)
    }

    pub(in crate::rules) fn plus(mut self, (key, value): (u32, i32)) -> Self {
        // They are kept in falling order of key, and 0 is no key.
        match self.0.iter().position(|&(other, _)| other <= key).or(Some(MOST_NAMES)).filter(|_| key != 0) {
            Some(index) if self.0[index].0 == key => self.0[index].1 = self.0[index].1.wrapping_add(value),
            Some(index) => {
                let names = self.0.iter().filter(|&&(other, _)| other != 0 && other != USED_FORBIDDEN.key).count();
                assert!(
                    key == USED_FORBIDDEN.key || names < MOST_NAMES,
                    "one entity was sent numbers under more than {MOST_NAMES} names in one tick; let some share a name"
                );
                self.0[index..].rotate_right(1);
                self.0[index] = (key, value);
            }
            None => {}
        }
        self
    }
}
