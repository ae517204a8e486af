//! The whole input of one tick.

use std::{fmt, ops};

/// A set of the eight buttons. Combine them with `|`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Buttons(u8);

#[expect(missing_docs, reason = "the names say it")]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
    pub const UP: Self = Self(4);
    pub const DOWN: Self = Self(8);
    pub const JUMP: Self = Self(16);
    pub const DASH: Self = Self(32);
    /// For abilities.
    pub const A: Self = Self(64);
    /// For abilities.
    pub const B: Self = Self(128);
}

impl Buttons {
    /// Each button, with its letter in a replay and its name in a script.
    pub const NAMES: [(Self, char, &str); 8] = [
        (Self::LEFT, 'L', "left"),
        (Self::RIGHT, 'R', "right"),
        (Self::UP, 'U', "up"),
        (Self::DOWN, 'D', "down"),
        (Self::JUMP, 'J', "jump"),
        (Self::DASH, 'X', "dash"),
        (Self::A, 'A', "a"),
        (Self::B, 'B', "b"),
    ];

    /// The set whose [`bits`](Self::bits) these are.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// One bit a button.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether any of `other` is in the set.
    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// -1 for left, 1 for right, 0 for neither or both.
    #[inline]
    pub fn across(self) -> i32 {
        i32::from(self.has(Self::RIGHT)) - i32::from(self.has(Self::LEFT))
    }

    /// -1 for up, 1 for down, 0 for neither or both.
    #[inline]
    pub fn down(self) -> i32 {
        i32::from(self.has(Self::DOWN)) - i32::from(self.has(Self::UP))
    }
}

impl ops::BitOr for Buttons {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for Buttons {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for Buttons {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// As in a replay: `R,J`.
impl fmt::Display for Buttons {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let held = Self::NAMES.iter().filter(|(button, ..)| self.has(*button));
        out.pad(&held.map(|(_, letter, _)| letter.to_string()).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Buttons {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{self}]")
    }
}
