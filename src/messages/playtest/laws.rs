//! How `check_laws` describes a kind or an ability that breaks a law.

use std::fmt::{self, Display, Formatter};

use crate::check::{LawViolation, ViolationDetail};
use crate::rules::cell_of;

impl Display for LawViolation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.kind {
            Some(kind) => write!(out, "the {kind}")?,
            None => write!(out, "a kind")?,
        }
        write!(out, " breaks the law {:?} at tick {} of a run ", self.law, self.tape.ticks())?;
        if self.is_in_test_room() {
            write!(out, "in a test room")?;
        } else {
            write!(out, "from {}", cell_of(self.start.guy().body().centre()))?;
        }
        write!(out, ": {}", self.detail)
    }
}

/// In these words, "it" is the entity or the ability that breaks the law.
impl Display for ViolationDetail {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::CannotRebuild(problem) => write!(out, "building the level again failed: {}", problem.headline()),
            Self::StepsDiffer => write!(out, "stepping one state twice with the same buttons gave different results"),
            Self::CopyDiverged { copied_at_tick } => {
                write!(out, "after a rewind to tick {copied_at_tick}, the same buttons gave a different run")
            }
            Self::CannotBuildReordered(problem) => {
                write!(out, "building the level with its entities in another order failed: {}", problem.headline())
            }
            Self::OrderMatters => write!(out, "listing the entities in another order gave a different run"),
            Self::IgnoredStateMatters { tick } => write!(
                out,
                "the run depends on something at tick {tick} that is declared not to matter: an age beyond its horizon, \
                 or the state of a bystander"
            ),
            Self::LeftRange { cell } => write!(out, "it got to {cell}, which is outside its `range`"),
            Self::ExceededTopSpeed => write!(out, "it moved further in one tick than its `top_speed` allows"),
            Self::UndeclaredMail(effect) => write!(out, "{effect}"),
            Self::HurtFromAfar => write!(out, "it declares `hurts_by_touch`, but hurt the player from a distance"),
            Self::PostedToOtherEntity => {
                write!(out, "it declares `meets_only_the_guy`, but sent mail to another entity")
            }
            Self::ChangedByOtherEntity => {
                write!(out, "it declares `meets_only_the_guy`, but mail from another entity changed it")
            }
            Self::ChangedWithoutFeet => {
                write!(out, "it declares `waits_for_feet`, but changed while the player wasn't standing on it")
            }
            Self::CrushedPlayer => write!(out, "it declares `harmless`, but crushed the player"),
            Self::OpenedWithoutKey => write!(out, "it opened before anything with its tag was taken"),
            Self::PlatePressedByNothing => write!(out, "it declares `plate`, but was pressed with nothing on it"),
            Self::StayedOpen => write!(out, "it declares `shuts_again`, but stayed open"),
            Self::WonWithoutTouch => write!(out, "the player won without touching it"),
            Self::SentOutOfReach { cell } | Self::MovedOutOfReach { cell } => {
                write!(out, "the player got to {cell}, which is further than the declarations allow")
            }
            Self::SurvivedHarm => write!(out, "declare `survives_harm`; the player was hurt and didn't die"),
            Self::KnockBackTooFast { speed, declared } => {
                write!(
                    out,
                    "`survives_harm` declares a speed of {declared}, but being hurt threw the player at {speed}"
                )
            }
            Self::TooManyKnockBacks { count, declared } => write!(
                out,
                "`survives_harm` declares {declared} knock-backs between footings, but the player was thrown {count} times"
            ),
            Self::RoseTooHigh { tiles } => {
                write!(out, "declare `jumps`, `dashes` or `floats`; the player rose {tiles:.2} tiles in one flight")
            }
            Self::FellTooSlowly { ticks, tiles_fallen } => write!(
                out,
                "declare `falls_at`, `floats` or `jumps`; after {ticks} ticks in the air, the player was still {:.2} tiles \
                 {} where they began",
                tiles_fallen.abs(),
                if *tiles_fallen < 0.0 { "above" } else { "below" }
            ),
            Self::FlewTooFar { tiles } => {
                write!(out, "declare `runs_at` or `dashes`; the player went {tiles:.2} tiles sideways in one flight")
            }
            Self::UndeclaredButton(button) => {
                write!(out, "declare the button {button} with `Moves::buttons`; it changes how the player moves")
            }
        }
    }
}
