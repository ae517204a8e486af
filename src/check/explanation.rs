//! Why a check did not call a level beatable.

use std::time::Duration;

use glam::IVec2;

use super::contradiction::Contradiction;
use super::obstacle::Obstacle;
use super::search::NearMiss;
use crate::rules::Doubt;

/// The reason for an unbeatable or unknown verdict, as data. Its `Display` is the reason in words.
///
/// ```
/// use boxhop::check::{Explanation, ObstacleKind, Options, check};
///
/// let report = check(&boxhop::start("@..#..G\n#######")?, &Options::states(1_000))?;
/// let Some(Explanation::Blocked(obstacle)) = report.explanation else { panic!() };
/// assert!(matches!(obstacle.kind, ObstacleKind::WalledOff { .. }));
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explanation {
    /// It is proved that this obstacle keeps the player from the target.
    Blocked(Obstacle),
    /// The search ended without a run, and there is no proof.
    NoRunFound {
        /// What ended the search.
        limit: LimitReached,
        /// The fewest ticks for which the search held the buttons.
        hold: u32,
        /// The cell nearest to the target that the player stood in.
        furthest: Option<IVec2>,
        /// A ledge beyond that cell which a run nearly reached.
        near_miss: Option<NearMiss>,
        /// A kind or an ability that prevents every proof, because it declares too little.
        unbounded_helper: Option<&'static str>,
    },
    /// The level is so large that a limit was reached before any search began.
    LevelTooLarge(LimitReached),
    /// The only run that was found has a death in it, and the level's `needs` doesn't allow one.
    WinNeedsDeath {
        /// Whether it is proved that no run wins without a death.
        is_proved: bool,
        /// The cell where the player last dies.
        death: IVec2,
        /// The cell where the player then respawns.
        respawn: IVec2,
    },
    /// The search found a run that failed when it was replayed, so some kind or ability is not a pure function.
    RunNotRepeatable,
    /// The verdict depends on something in a map that boxhop could only guess at.
    InDoubt {
        /// What was guessed or left out.
        doubt: Box<Doubt>,
        /// What the check found, with the map as it was read.
        tentative: TentativeVerdict,
    },
    /// Real play contradicted a proof, so all proofs were dropped, and the search alone found no answer.
    ProofContradicted {
        /// Why the search found no answer.
        search: Box<Explanation>,
        /// The play that contradicted the proof.
        contradiction: Contradiction,
    },
}

/// The limit that ended a search, with its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitReached {
    /// This much time ran out.
    Time(Duration),
    /// The search stopped at this many states.
    States(u64),
    /// The search filled this many bytes of memory.
    Memory(usize),
    /// Another thread stopped the search.
    Cancelled,
    /// There was nothing left to try.
    Exhausted,
}

/// A result that would be the verdict, if a doubt about the map didn't stand in its way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TentativeVerdict {
    /// This obstacle stops the player, but the thing in doubt may be a way past it.
    Blocked(Obstacle),
    /// A run wins, but it touches the thing in doubt, which may be solid or deadly.
    RunTouchesIt,
    /// Several starts are marked, and the verdict may differ from another of them.
    FromGuessedStart {
        /// The cell that was taken for the start.
        start: IVec2,
        /// Whether the level can be won from that cell.
        is_beatable: bool,
    },
}
