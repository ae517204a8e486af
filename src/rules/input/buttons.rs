//! The whole input of one tick.

use std::fmt;

bitflags::bitflags! {
    /// A set of the eight buttons. Combine them with `|`.
    ///
    /// ```
    /// use boxhop::Buttons;
    ///
    /// let held = Buttons::RIGHT | Buttons::JUMP;
    /// assert!(held.has(Buttons::JUMP));
    /// assert_eq!((held.across(), held.to_string().as_str()), (1, "R,J"));
    /// ```
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u8 {
        /// Runs to the left.
        const LEFT = 1;
        /// Runs to the right.
        const RIGHT = 1 << 1;
        /// Climbs a ladder, or aims a dash upward.
        const UP = 1 << 2;
        /// Climbs down, or aims a dash downward. With `JUMP`, it drops through one-way ground.
        const DOWN = 1 << 3;
        /// Jumps.
        const JUMP = 1 << 4;
        /// Dashes.
        const DASH = 1 << 5;
        /// A spare button for abilities.
        const A = 1 << 6;
        /// A second spare button for abilities.
        const B = 1 << 7;
    }
}

impl Buttons {
    /// The empty set.
    pub const NONE: Self = Self::empty();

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

    /// Returns whether any button of `other` is in this set.
    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.intersects(other)
    }

    /// Returns the horizontal direction that is held: -1 for left, 1 for right, and 0 for neither or both.
    #[inline]
    pub fn across(self) -> i32 {
        i32::from(self.has(Self::RIGHT)) - i32::from(self.has(Self::LEFT))
    }

    /// Returns the vertical direction that is held: -1 for up, 1 for down, and 0 for neither or both.
    #[inline]
    pub fn down(self) -> i32 {
        i32::from(self.has(Self::DOWN)) - i32::from(self.has(Self::UP))
    }
}

/// Prints the buttons' letters as a replay has them, such as `R,J`.
impl fmt::Display for Buttons {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut letters = Vec::new();
        for (button, letter, _) in Self::NAMES {
            if self.has(button) {
                letters.push(letter.to_string());
            }
        }
        out.pad(&letters.join(","))
    }
}

impl fmt::Debug for Buttons {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{self}]")
    }
}
