//! What a pickup can give the guy.

/// What the guy is given for good. Of each thing he keeps the most that he has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Power {
    /// Jumps before he lands, besides the first.
    pub air_jumps: u32,
    /// Dashes before he lands.
    pub dashes: u32,
    /// Whether he jumps off walls.
    pub wall_jump: bool,
    /// In units.
    pub jump_height: i32,
    /// A bit for each of the level's abilities, from [`Placement::ability`](crate::rules::Placement::ability).
    pub(in crate::rules) abilities: u64,
}

impl Power {
    /// The most of each.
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
