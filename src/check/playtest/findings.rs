//! What a playtest can find, as data. `messages::playtest` puts them into words.

use glam::IVec2;

use crate::check::{Explanation, Landmark, Retuning};
use crate::rules::{Buttons, GameState, Mode, TICKS_PER_SECOND, Tile, states_along};
use crate::timeline::Tape;

/// A change of buttons whose window is wider than this many ticks counts as easy, and isn't measured any further.
pub const EASY_WINDOW_TICKS: u32 = 30;
/// A forced wait of more ticks than this is a finding.
pub(super) const LONG_WAIT_TICKS: u32 = 15 * TICKS_PER_SECOND;
/// A finding's run is shown from this many ticks before its key moment.
const LEAD_IN_TICKS: u32 = 5 * TICKS_PER_SECOND / 2;

/// One mistake in a level, or one suggested fix, with a run that demonstrates it. It prints as an English description.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub kind: FindingKind,
    /// The column and row that the designer should look at.
    pub cell: IVec2,
    /// The state in which the run begins. For a fix, it is a state of the changed level.
    pub start: GameState,
    /// The buttons of the run.
    pub tape: Tape<Buttons>,
    /// For a fix that changes one tile, the tile that the level has there now.
    pub replaced_tile: Option<Tile>,
}

/// The sort of a [`Finding`], with the facts that belong to that sort.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FindingKind {
    /// A soft lock: the run takes the player to a place where they are alive but can no longer win, even by dying.
    Trap {
        /// Whether that is proved. If not, a long search merely found no win from there.
        proved: bool,
        /// Every cell that the player can get to from there, row by row. It is empty if the place is a trap only in
        /// some states of the level, such as before a key is taken.
        cells: Vec<IVec2>,
        /// The nearest lasting change that the player has made, which is probably the cause.
        change: Option<EntityChange>,
        /// How the player gets there, if it is by a drop or a portal.
        entry: Option<TrapEntry>,
        /// Why the place is taken to be a trap.
        evidence: Box<TrapEvidence>,
    },
    /// The run wins without some help that the level offers.
    Skip {
        /// The name of the help, as `needs` would list it: a move, a kind, a tag or a legend key.
        without: String,
        /// What sort of thing that name stands for.
        help: HelpKind,
        /// Whether the level's `needs` lists the name, which makes the skip an error.
        is_needed: bool,
        /// How the run gets by without it.
        bypass: Bypass,
    },
    /// The run wins, but the player dies on the way. No win without a death was found.
    Dying,
    /// The run wins after this change to the level.
    Fix(Fix),
    /// It is proved that the player can't get to the coin. The run ends at the nearest place that they can.
    Coin {
        /// How many more coins beside it are out of reach too.
        others: usize,
        /// What stops the player.
        explanation: Box<Explanation>,
    },
    /// The start or a checkpoint is deadly. The run ends with the death that shows it.
    Respawn(RespawnFault),
    /// The easiest route leaves the ground for a landing that is off the screen, and missing it kills. The run makes it.
    Blind {
        /// The cell of the landing.
        landing: IVec2,
    },
    /// The player can be forced to wait for more than 15 seconds. The run ends when the wait is over.
    Wait {
        /// About how long the wait is.
        seconds: u32,
        /// What the player waits for.
        subject: Landmark,
        /// Why it takes so long.
        cause: WaitCause,
    },
    /// An entity has a tag that joins it to nothing. The run ends at the nearest place to it.
    Unused {
        /// The name of the entity's kind.
        kind: &'static str,
        /// The tag, which is empty if the entity was given none.
        tag: String,
        /// Which end of the link is missing.
        fault: TagFault,
        /// The tag that was probably meant.
        suggestion: Option<String>,
    },
}

/// How serious a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It is certainly a mistake: a proved soft lock, or a win without something that the level's `needs` lists.
    Error,
    /// It is probably a mistake, but may be meant.
    Warning,
}

/// How the player gets into a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrapEntry {
    /// They drop from this cell.
    Drop(IVec2),
    /// They go through this portal.
    Warp(Landmark),
}

/// How the run of a skip gets past the obstacle that the skipped help was there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bypass {
    /// It passes above this entity, such as a door.
    Over(Landmark),
    /// It passes below this entity.
    Under(Landmark),
    /// The run goes through this door, which something else has opened.
    Through(Landmark),
    /// It never needs to pass this entity.
    AwayFrom(Landmark),
    /// Its hardest part is a flight from the finding's cell to this one.
    Flight(IVec2),
    /// It never leaves the ground.
    Walk,
}

/// What is wrong with a place where the player appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RespawnFault {
    /// With no buttons held, the player dies this many ticks after the level starts.
    DeadlyStart(u32),
    /// With no buttons held, the player dies this many ticks after coming back at the checkpoint.
    DeadlyCheckpoint(u32),
    /// The player couldn't survive at the checkpoint, so the game brings them back to this cell instead.
    UnusableCheckpoint(IVec2),
}

/// Why the player has to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitCause {
    /// They have just missed something that comes round again, such as a lift.
    Cycle,
    /// They ride it, and have nothing to do.
    Ride,
    /// They have used it, and it has to grow back.
    Regrowth,
}

/// Which end of a link between entities is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagFault {
    /// The entity waits for the tag, as a door does, and nothing sets it.
    NeverSet,
    /// The entity sets the tag, as a key does, and nothing waits for it.
    NeverAwaited,
}

/// What one finger does in a change of buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimedAction {
    /// It presses this button.
    Press(Buttons),
    /// It lets go of this button.
    Release(Buttons),
    /// Starting to move from a standstill, so as to get past a danger. The slack's cell is then where a miss is fatal.
    SetOff,
}

/// Why a place is taken to be a trap.
#[derive(Clone, Debug, PartialEq)]
pub enum TrapEvidence {
    /// It is proved that the player can't win from there.
    Proof {
        /// What stops the player.
        explanation: Explanation,
        /// Why dying doesn't help.
        after_death: AfterDeath,
    },
    /// There is a proof, but it rests on a guess about the map that may be wrong.
    DoubtfulProof(Explanation),
    /// A long search found no win.
    SearchFailed,
}

/// What dying does for a player who is in a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterDeath {
    /// Nothing within the player's reach can kill them.
    CannotDie,
    /// The player returns to the checkpoint in this cell, and can't win from there either.
    Checkpoint(IVec2),
    /// The player returns to the start in this cell, and can no longer win from there.
    Start(IVec2),
}

/// A lasting change that the player has made to an entity of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum EntityChange {
    /// The entity is dead.
    Gone { kind: &'static str },
    /// The entity is now in `mode`, such as "stomped".
    InMode { kind: &'static str, mode: Mode },
    /// The entity has been pushed to `cell`.
    Moved { kind: &'static str, cell: IVec2 },
}

/// The sort of help that a skip does without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum HelpKind {
    /// A move, such as the dash.
    Move,
    /// All the entities of one kind, of which the level has `count`.
    WholeKind { count: usize },
    /// The `count` entities of `kind` that have a certain tag.
    Tag { kind: &'static str, count: usize },
    /// The `count` entities of `kind` that one key of the legend places.
    LegendKey { kind: &'static str, count: usize },
    /// A move or a kind that `needs` lists, but that the level doesn't have.
    Absent,
    /// Dying, which `needs` lists as "death".
    Death,
}

/// A small change that makes a level winnable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fix {
    /// Give these settings of `[tuning]` these values.
    Tuning(Retuning),
    /// Put ground in this cell.
    Solid(IVec2),
    /// Clear this cell.
    Empty(IVec2),
    /// Make all of these changes of one tile.
    Tiles(Vec<Fix>),
}

impl Finding {
    pub(super) fn new(kind: FindingKind, cell: IVec2, start: GameState, tape: Tape<Buttons>) -> Self {
        Self { kind, cell, start, tape, replaced_tile: None }
    }

    /// Returns the tick from which to show the run: a little before the moment that matters.
    ///
    /// For a soft lock, that moment is the last tick with a button held. For any other finding, it is the tick at which the
    /// player is nearest to the finding's cell.
    pub fn first_tick_to_show(&self) -> u32 {
        let states = states_along(&self.start, self.tape.inputs());
        let key_state = if matches!(self.kind, FindingKind::Trap { .. }) {
            states.filter(|state| state.buttons() != Buttons::NONE).last()
        } else {
            states.min_by_key(|state| state.guy().body().standing_cell().manhattan_distance(self.cell))
        };
        key_state.map_or(0, |state| state.tick()).saturating_sub(LEAD_IN_TICKS)
    }

    /// Returns whether this finding is an error or only a warning.
    pub fn severity(&self) -> Severity {
        match self.kind {
            FindingKind::Trap { proved: true, .. } | FindingKind::Skip { is_needed: true, .. } => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// Returns whether this finding is certainly a mistake in the level.
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }
}

impl FindingKind {
    /// The [name](Self::name) of every sort of finding.
    pub const NAMES: [&str; 9] = ["trap", "skip", "dying", "fix", "coin", "respawn", "blind", "wait", "unused"];

    /// Returns the word for this sort of finding in JSON, in the names of saved replays, and in a level's `optional`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Trap { .. } => "trap",
            Self::Skip { .. } => "skip",
            Self::Dying => "dying",
            Self::Fix(_) => "fix",
            Self::Coin { .. } => "coin",
            Self::Respawn(_) => "respawn",
            Self::Blind { .. } => "blind",
            Self::Wait { .. } => "wait",
            Self::Unused { .. } => "unused",
        }
    }
}
