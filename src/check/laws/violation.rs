//! The laws, and the ways in which a kind or an ability can be seen to break them.

use std::fmt;

use glam::IVec2;

use super::test_room::is_test_room;
use crate::check::declared::UndeclaredEffect;
use crate::rules::{Buttons, GameState, Problem};
use crate::timeline::Tape;

/// The result of testing a run against a law. The violation is boxed because it holds a whole game state.
pub(super) type LawResult = Result<(), Box<LawViolation>>;

/// A rule that every kind and every ability must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Law {
    /// The same state and the same buttons always give the same next state.
    Repeatable,
    /// A state that is copied, and stepped later, has the same future as the original.
    Rewindable,
    /// The order in which a level lists its entities doesn't affect the outcome.
    Orderless,
    /// States that the search treats as equal have the same future, so declared horizons and bystanders are true.
    Horizons,
    /// An entity stays within its declared [`Range`](crate::rules::Range) and top speed.
    Range,
    /// An entity gives the player no more than its declared [`Aid`](crate::rules::Aid), and keeps its other declarations.
    Aid,
    /// An ability takes the player no further than its declared [`Reach`](crate::rules::Reach).
    Reach,
    /// An ability reads only the [buttons](crate::rules::Moves::buttons) that it declares.
    Buttons,
}

/// A broken [`Law`], with a run that shows it. It prints as an English description.
#[derive(Clone)]
pub struct LawViolation {
    /// The law that was broken.
    pub law: Law,
    /// The name of the kind or the ability that broke it, if one can be singled out.
    pub kind: Option<&'static str>,
    /// What was seen to happen.
    pub detail: ViolationDetail,
    /// The first state of the run.
    pub start: GameState,
    /// The buttons of the run, up to the tick on which the law is broken.
    pub tape: Tape<Buttons>,
}

/// A test that calls `unwrap` prints this, so it gives the English description.
impl fmt::Debug for LawViolation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl LawViolation {
    /// Returns whether the run was played in one of the empty rooms in which abilities are tested, and not in the level.
    pub fn is_in_test_room(&self) -> bool {
        is_test_room(self.start.level())
    }
}

impl std::error::Error for LawViolation {}

/// What was seen that breaks a [`Law`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ViolationDetail {
    /// The level was built once, but building it again failed.
    CannotRebuild(Problem),
    /// One state was stepped twice with the same buttons, and the results differ.
    StepsDiffer,
    /// A copy of the state at `copied_at_tick` was stepped later, and had a different future.
    CopyDiverged { copied_at_tick: usize },
    /// The level can't be built with its entities in another order.
    CannotBuildReordered(Problem),
    /// The run is different when the entities are listed in another order.
    OrderMatters,
    /// Something in the state at `tick` that the search ignores changed the run.
    IgnoredStateMatters { tick: usize },
    /// An entity got to `cell`, which is outside its range.
    LeftRange { cell: IVec2 },
    /// A solid moved faster than its `top_speed`.
    ExceededTopSpeed,
    /// An entity sent the player mail that its declarations don't allow.
    UndeclaredMail(UndeclaredEffect),
    /// An entity that declares `hurts_by_touch` hurt the player from a distance.
    HurtFromAfar,
    /// An entity that declares `meets_only_the_guy` sent mail to another entity.
    PostedToOtherEntity,
    /// An entity that declares `meets_only_the_guy` was changed by mail from another entity.
    ChangedByOtherEntity,
    /// An entity that declares `waits_for_feet` changed while the player wasn't standing on it.
    ChangedWithoutFeet,
    /// A solid that is declared `harmless` crushed the player.
    CrushedPlayer,
    /// A door opened before its lock did.
    OpenedWithoutKey,
    /// A pressure plate was down with nothing on it.
    PlatePressedByNothing,
    /// A door that declares `shuts_again` stayed open.
    StayedOpen,
    /// The player won without touching the entity that declares the win.
    WonWithoutTouch,
    /// After some entity's mail, the player got to `cell`, which the declarations rule out.
    SentOutOfReach { cell: IVec2 },
    /// With no entity's help, the player got to `cell`, which the declarations rule out.
    MovedOutOfReach { cell: IVec2 },
    /// The player survived harm, but no ability declares `survives_harm`.
    SurvivedHarm,
    /// Being hurt threw the player at `speed`, which is more than the `declared` speed. Both are in units a tick.
    KnockBackTooFast { speed: IVec2, declared: IVec2 },
    /// Being hurt threw the player `count` times between two footings, which is more than `declared`.
    TooManyKnockBacks { count: u32, declared: u32 },
    /// The player rose this many `tiles` in one flight.
    RoseTooHigh { tiles: f64 },
    /// After `ticks` in the air, the player had fallen only `tiles_fallen`, which is negative if they were still higher.
    FellTooSlowly { ticks: i64, tiles_fallen: f64 },
    /// The player went this many `tiles` sideways in one flight.
    FlewTooFar { tiles: f64 },
    /// Holding this button changed how the player moves, but no ability declares it.
    UndeclaredButton(Buttons),
}

impl ViolationDetail {
    /// Returns the law that this breaks.
    pub fn law(&self) -> Law {
        match self {
            Self::CannotRebuild(_) | Self::StepsDiffer => Law::Repeatable,
            Self::CopyDiverged { .. } => Law::Rewindable,
            Self::CannotBuildReordered(_) | Self::OrderMatters => Law::Orderless,
            Self::IgnoredStateMatters { .. } => Law::Horizons,
            Self::LeftRange { .. } | Self::ExceededTopSpeed => Law::Range,
            Self::UndeclaredMail(_)
            | Self::HurtFromAfar
            | Self::PostedToOtherEntity
            | Self::ChangedByOtherEntity
            | Self::ChangedWithoutFeet
            | Self::CrushedPlayer
            | Self::OpenedWithoutKey
            | Self::PlatePressedByNothing
            | Self::StayedOpen
            | Self::WonWithoutTouch
            | Self::SentOutOfReach { .. } => Law::Aid,
            Self::MovedOutOfReach { .. }
            | Self::SurvivedHarm
            | Self::KnockBackTooFast { .. }
            | Self::TooManyKnockBacks { .. }
            | Self::RoseTooHigh { .. }
            | Self::FellTooSlowly { .. }
            | Self::FlewTooFar { .. } => Law::Reach,
            Self::UndeclaredButton(_) => Law::Buttons,
        }
    }
}
