//! What a whole cell can be.

use serde::{Deserialize, Serialize};

/// What fills one cell. Where several meet in a cell, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Tile {
    /// Air.
    #[default]
    Empty,
    /// Drawn, but never touched.
    Decor,
    /// Lethal, and not solid.
    Spikes,
    /// Climbed. The top of a ladder is one-way ground.
    Ladder,
    /// Ground from above, air from elsewhere.
    OneWay,
    /// Blocks on every side.
    Solid,
}

impl Tile {
    /// Each tile, with its name in a legend.
    pub const NAMES: [(Self, &str); 6] = [
        (Self::Empty, "empty"),
        (Self::Solid, "solid"),
        (Self::OneWay, "oneway"),
        (Self::Spikes, "spikes"),
        (Self::Ladder, "ladder"),
        (Self::Decor, "decor"),
    ];

    /// Its character in a text level. Decor has none, and shows as air.
    pub fn glyph(self) -> char {
        match self {
            Self::Empty | Self::Decor => '.',
            Self::Spikes => '^',
            Self::Ladder => 'H',
            Self::OneWay => '=',
            Self::Solid => '#',
        }
    }
}

/// Which one-way surfaces a downward move goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// None of them.
    Nothing,
    /// The tops of ladders, as when climbing down.
    LadderTops,
    /// All of them, as when dropping through.
    OneWays,
}
