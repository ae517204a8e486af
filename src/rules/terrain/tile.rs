//! What a whole cell can be.

use serde::{Deserialize, Serialize};

/// What fills one cell. Where a map puts several in the same cell, the one listed last here wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Tile {
    /// Air.
    #[default]
    Empty,
    /// Scenery, which is drawn but never touched.
    Decor,
    /// Spikes, which kill and aren't solid.
    Spikes,
    /// A ladder. The top of a ladder is one-way ground.
    Ladder,
    /// Ground that stops a fall from above, and is air from every other side.
    OneWay,
    /// Ground that blocks on every side.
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

    /// Returns the tile's name in a legend.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(known, _)| *known == self).map_or("", |&(_, name)| name)
    }

    /// Returns the tile's character in a text level. Decor has none, and is shown as air.
    pub fn glyph(self) -> char {
        match self {
            Self::Empty | Self::Decor => '.',
            Self::Spikes => '^',
            Self::Ladder => 'H',
            Self::OneWay => '=',
            Self::Solid => '#',
        }
    }

    /// Returns whether the tile is solid or one-way ground.
    #[inline]
    pub(super) fn is_ground(self) -> bool {
        matches!(self, Self::OneWay | Self::Solid)
    }
}

/// Which one-way surfaces a downward move goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// None of them, as in an ordinary fall.
    Nothing,
    /// Only the tops of ladders, as when climbing down.
    LadderTops,
    /// All of them, as when dropping through a platform.
    OneWays,
}
