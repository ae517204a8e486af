//! What keeps the player from the target in a level that is proved unbeatable.

use glam::IVec2;

/// The thing to change in a level that is proved unbeatable. Its `Display` is the reason in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// What stops the player.
    pub kind: ObstacleKind,
    /// The column and row to look at.
    pub cell: IVec2,
    /// A power that might help with an impossible jump, but that the player can't get to.
    pub unreachable_power: Option<Landmark>,
}

impl Obstacle {
    pub(super) fn new(kind: ObstacleKind, cell: IVec2) -> Self {
        Self { kind, cell, unreachable_power: None }
    }
}

/// An entity as a message names it: by its kind and its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landmark {
    /// The name of the entity's kind, such as `key`.
    pub kind: &'static str,
    /// The entity's column and row.
    pub cell: IVec2,
}

/// The ways in which a level can keep the player from a target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// Walls close every way to the target.
    WalledOff {
        /// What the player can't get to.
        target: Landmark,
        /// Whether the check began at the level's start, and not in the middle of a run.
        is_from_start: bool,
    },
    /// The player is larger than one tile, and fits through no opening that leads to the target.
    NoOpeningFits {
        /// What the player can't get to.
        target: Landmark,
        /// The player's width and height, in the game's units of length.
        body: IVec2,
    },
    /// The player starts in the air and has nothing safe to land on.
    FallsFromStart {
        /// The cell that the player starts in.
        start: IVec2,
    },
    /// The way to the target needs a jump that the player can't make.
    ImpossibleJump {
        /// The take-off point that is nearest to the target.
        from: IVec2,
        /// The cell that the player needs to get to next.
        to: IVec2,
        /// What is in the cell `to`.
        end: JumpEnd,
        /// Why the jump fails.
        fault: JumpFault,
        /// Whether there is a slope between the two cells that is too steep to stand on.
        has_steep_slope: bool,
    },
    /// A door that the player can't open closes the way to the target.
    ClosedDoor {
        /// What the player can't get to.
        target: Landmark,
        /// The solid that stays shut.
        door: Landmark,
        /// Why it stays shut.
        fault: DoorFault,
    },
    /// The target is behind a door, and the way to that door's key needs a jump that the player can't make.
    KeyBeyondJump {
        /// What is behind the door.
        target: Landmark,
        /// What opens the door.
        key: Landmark,
        /// What keeps the player from the key.
        jump: Box<ObstacleKind>,
    },
    /// The target is proved out of reach, but no more exact cause was found.
    OutOfReach {
        /// What the player can't get to.
        target: Landmark,
    },
}

impl ObstacleKind {
    /// Returns whether stronger moves might get the player past this obstacle.
    pub fn is_about_a_jump(&self) -> bool {
        matches!(self, Self::FallsFromStart { .. } | Self::ImpossibleJump { .. } | Self::KeyBeyondJump { .. })
    }
}

/// What an impossible jump would have led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JumpEnd {
    /// The target itself, which is of this kind.
    Target(&'static str),
    /// A ladder on the way to the target.
    Ladder,
    /// Ground on the way to the target.
    Ledge,
}

/// Why a jump is impossible.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JumpFault {
    /// There are spikes in the way.
    Spikes {
        /// The cell of the spikes that are nearest to the take-off point.
        cell: IVec2,
    },
    /// The end of the jump is too far above the take-off point.
    TooHigh {
        /// How far above it is, in tiles.
        height: f64,
        /// The most that the player can rise, in tiles.
        max_rise: f64,
        /// Whether `max_rise` includes air jumps and dashes.
        counts_air_moves: bool,
    },
    /// The end of the jump is too far above an entity that throws the player upward, such as a spring.
    TooHighFromHelper {
        /// That entity.
        helper: Landmark,
    },
    /// The gap is too wide.
    TooWide {
        /// The width of the gap, in tiles.
        gap: i32,
    },
    /// No one measurement is to blame.
    NoPath,
}

// The heights are never NaN, so every value equals itself.
impl Eq for JumpFault {}

/// Why a door never opens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DoorFault {
    /// It gives way only when the player stands on it, and the player can't get on top of it.
    OpensOnlyUnderfoot,
    /// Its kind is a table, and the player can do nothing that would take it out of its first state.
    NeverSetOff,
    /// It needs more coins than the player can get.
    TooFewCoins {
        /// How many coins open it.
        needed: usize,
        /// The most coins that the player can get.
        available: usize,
    },
    /// Nothing in the level has the tag that opens it.
    NoKey {
        /// The door's tag, which may be empty.
        tag: String,
    },
    /// It shuts as soon as the player leaves this switch, and no crate can get to the switch.
    SwitchNotHeld(Landmark),
    /// The player can't get to this key.
    KeyOutOfReach(Landmark),
}
