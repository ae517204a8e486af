//! Powers: the moves that a pick-up can give the player.

/// Moves that the player is given for the rest of the level. For each field, they keep the highest value that they have had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Power {
    /// How many extra jumps they have before landing.
    pub air_jumps: u32,
    /// How many dashes they have before landing.
    pub dashes: u32,
    /// Whether they can jump off walls.
    pub wall_jump: bool,
    /// The height of their jump in units, or 0 to leave it as it is.
    pub jump_height: i32,
    /// One bit for each of the program's abilities. [`Placement::ability`](crate::rules::Placement::ability) sets it.
    pub(in crate::rules) abilities: u64,
}

impl Power {
    /// Returns the power that gives everything that either of these gives: the higher value of each field.
    pub fn union(self, other: Self) -> Self {
        Self {
            air_jumps: self.air_jumps.max(other.air_jumps),
            dashes: self.dashes.max(other.dashes),
            wall_jump: self.wall_jump || other.wall_jump,
            jump_height: self.jump_height.max(other.jump_height),
            abilities: self.abilities | other.abilities,
        }
    }
}
