//! The words for what `check` finds: why a level is unbeatable or unknown, and why a proof was dropped.
//!
//! Each reason begins in lower case and has no final full stop, because it follows a label such as `unbeatable: `.

use std::fmt::{self, Display, Formatter};

use glam::IVec2;

use crate::check::{
    CheckError, Claim, Contradiction, DoorFault, Explanation, JumpEnd, JumpFault, Landmark, LimitReached, NearMiss,
    Obstacle, ObstacleKind, TentativeVerdict, UndeclaredEffect, describe_retuning,
};
use crate::format::report::DefaultMovesAndFix;
use crate::format::toml_tree::quote_string;
use crate::messages::phrases::list;
use crate::rules::{Assumption, Detail, Doubt, TILE, tiles};

const BYTES_PER_MIB: usize = 1 << 20;

impl Display for DefaultMovesAndFix {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}. The level can be won with {}", self.statement, describe_retuning(&self.changes))
    }
}

impl Detail for CheckError {}

impl Display for CheckError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::PlayerIsDead => out.write_str("the player is dead in the state that the check starts from"),
            Self::NoGoal { other_rooms, candidates } => {
                match candidates.first() {
                    Some(likeliest) => write!(
                        out,
                        "there is no goal. It may be {}. Say which in a legend, as in {} = \"goal\", or answer `boxhop edit`. \
                         The setting `goal = [column, row]` or `goal = \"right-edge\"` works too",
                        list(candidates.iter().map(|doubt| &doubt.subject), "or"),
                        quote_string(&likeliest.key)
                    )?,
                    None => out.write_str(
                        "there is no goal; add a `G` to a text level, or an object named Goal to a map. The setting \
                         `goal = [column, row]` or `goal = \"right-edge\"` works in both",
                    )?,
                }
                match other_rooms {
                    Some(note) => write!(out, ". It may be in one of the {note}"),
                    None => Ok(()),
                }
            }
        }
    }
}

impl Explanation {
    /// Returns the reason in words, without the advice on how to settle a doubt in a legend. This is for a screen that
    /// offers its own way to settle it.
    pub fn without_advice(&self) -> String {
        match self {
            Self::InDoubt { doubt, tentative } => describe_doubt(doubt, tentative),
            _ => self.to_string(),
        }
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Blocked(obstacle) => obstacle.fmt(out),
            Self::NoRunFound { limit, hold, furthest, near_miss, unbounded_helper } => {
                match limit {
                    LimitReached::Cancelled => write!(out, "no way was found before the search was stopped")?,
                    LimitReached::Exhausted => write!(out, "no way was found with the moves that the search knows")?,
                    _ => write!(out, "no way was found in {limit}")?,
                }
                if *hold > 1 {
                    write!(out, ", with buttons held for {hold} ticks")?;
                }
                if let Some(cell) = furthest {
                    write!(out, ". The player got as far as {cell}")?;
                }
                if let Some(NearMiss { cell, shortfall }) = near_miss {
                    match f64::from(*shortfall) / f64::from(TILE) {
                        ..0.01 => write!(out, ", and only just missed the ledge at {cell}")?,
                        tiles => write!(out, ", and fell about {tiles:.2} tiles short of the ledge at {cell}")?,
                    }
                }
                if let Some(helper) = unbounded_helper {
                    write!(out, ". Nothing can be proved, because the {helper} may help the player anywhere")?;
                }
                Ok(())
            }
            Self::LevelTooLarge(limit) => write!(out, "the level is too large to check within the limit of {limit}"),
            Self::WinNeedsDeath { is_proved, death, respawn } => {
                let finding = if *is_proved {
                    "the level can be won only with a death"
                } else {
                    "every win that was found has a death"
                };
                write!(out, "{finding}: the player dies at {death} and comes back at {respawn}")
            }
            Self::RunNotRepeatable => out.write_str(
                "a kind or an ability is not pure: a winning run failed when it was replayed. \
                 Test them with `check_laws`",
            ),
            Self::InDoubt { doubt, tentative } => {
                write!(out, "{}. To settle this, {}", describe_doubt(doubt, tentative), doubt.advice)
            }
            Self::ProofContradicted { search, contradiction } => write!(
                out,
                "{search}. A test of the proof failed, so nothing is proved: {contradiction}. \
                 If the level has kinds or abilities written in Rust, test them with `check_laws`"
            ),
        }
    }
}

/// Says how a guess about a map stands in the way of the `tentative` verdict.
fn describe_doubt(doubt: &Doubt, tentative: &TentativeVerdict) -> String {
    let subject = &doubt.subject;
    match tentative {
        TentativeVerdict::Blocked(obstacle) => {
            format!("the verdict depends on {subject}, which may open a way. As the map was read, {obstacle}")
        }
        TentativeVerdict::RunTouchesIt => {
            format!("the verdict depends on {subject}: a run wins, but none was found that keeps clear of it")
        }
        TentativeVerdict::FromGuessedStart { start, is_beatable } => {
            let can = if *is_beatable { "can" } else { "can't" };
            format!("{subject}. The level {can} be won from {start}, but another start may change that")
        }
    }
}

impl Display for Assumption {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "assumed: {}; {}", self.statement, self.advice)
    }
}

impl Display for LimitReached {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Time(time) => write!(out, "{} s", time.as_secs_f64()),
            Self::States(states) => write!(out, "{states} states"),
            Self::Memory(bytes) => write!(out, "{} MiB of memory", bytes / BYTES_PER_MIB),
            Self::Cancelled => out.write_str("the time before the search was stopped"),
            Self::Exhausted => out.write_str("the moves that the search knows"),
        }
    }
}

impl Display for Landmark {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "the {} at {}", self.kind, self.cell)
    }
}

impl Display for Obstacle {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.kind.fmt(out)?;
        match self.unreachable_power {
            Some(power) => write!(out, ". The player can't get to {power}, which might help"),
            None => Ok(()),
        }
    }
}

impl Display for ObstacleKind {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::WalledOff { target, is_from_start: true } => write!(out, "{target} is walled off from the start"),
            Self::WalledOff { target, is_from_start: false } => write!(out, "{target} is walled off from the player"),
            Self::NoOpeningFits { target, body } => {
                let width = (tiles(body.x) * 100.0).round() / 100.0;
                let height = (tiles(body.y) * 100.0).round() / 100.0;
                write!(out, "{target} is walled off: no opening fits the player, who is {width} x {height} tiles")
            }
            Self::FallsFromStart { start } => {
                write!(out, "the player falls from the start at {start}, with nothing safe to land on")
            }
            Self::ImpossibleJump { from, to, end, fault, has_steep_slope } => {
                let kind = match end {
                    JumpEnd::Target(kind) => kind,
                    JumpEnd::Ladder => "ladder",
                    JumpEnd::Ledge => "ledge",
                };
                write_impossible_jump(out, *from, Landmark { kind, cell: *to }, fault)?;
                if *has_steep_slope {
                    out.write_str(". The slope there is too steep to stand on")?;
                }
                Ok(())
            }
            Self::ClosedDoor { door, fault, .. } if door.kind == "goal" => write!(out, "{door} is locked. {fault}"),
            Self::ClosedDoor { target, door, fault } => write!(out, "{door} blocks the way to {target}. {fault}"),
            Self::KeyBeyondJump { target, key, jump } => {
                write!(out, "{jump}. That keeps the player from {key}, which is needed for {target}")
            }
            Self::OutOfReach { target } => write!(out, "{target} is beyond every jump that the player can make"),
        }
    }
}

/// Says why the player can't jump from the take-off point `from` to the place `to`.
fn write_impossible_jump(out: &mut Formatter, from: IVec2, to: Landmark, fault: &JumpFault) -> fmt::Result {
    match *fault {
        JumpFault::Spikes { cell } => {
            write!(out, "the spikes at {cell} are in the way: no jump gets past them to {to}")
        }
        JumpFault::TooHigh { height, max_rise, counts_air_moves } => {
            let moves = if counts_air_moves { "all the player's moves together rise at most" } else { "a jump rises" };
            write!(
                out,
                "{to} is too high: it is {height} tiles above the take-off point at {from}, and {moves} {max_rise}"
            )
        }
        JumpFault::TooHighFromHelper { helper } => write!(out, "{to} is too high, even from {helper}"),
        JumpFault::TooWide { gap } => {
            write!(out, "the gap of {gap} tiles between the take-off point at {from} and {to} is too wide to jump")
        }
        JumpFault::NoPath => write!(out, "no jump or fall leads from the take-off point at {from} to {to}"),
    }
}

impl Display for DoorFault {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NeverSetOff => write!(out, "The player can't bump it, hit it or otherwise make it give way"),
            Self::OpensOnlyUnderfoot => out.write_str("It gives way only when the player stands on it"),
            Self::TooFewCoins { needed, available } => {
                let coins = if *needed == 1 { "coin" } else { "coins" };
                write!(out, "It needs {needed} {coins}, and the player can get at most {available}")
            }
            Self::NoKey { tag } if tag.is_empty() => {
                out.write_str("It never opens, because the level has no key or switch for it")
            }
            Self::NoKey { tag } => write!(out, "It never opens, because nothing in the level has its tag, `{tag}`"),
            Self::SwitchNotHeld(switch) => {
                write!(out, "It shuts when the player leaves {switch}, and no crate can get there to hold it")
            }
            Self::KeyOutOfReach(key) => write!(out, "The player can't get to its {} at {}", key.kind, key.cell),
        }
    }
}

impl Display for Contradiction {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let cell = self.cell;
        match self.claim {
            Claim::Target | Claim::Place => write!(out, "the player got to {cell}, which the proof had ruled out"),
            Claim::Speed => write!(out, "the player moved faster at {cell} than the proof allows"),
            Claim::Footing => write!(out, "the player had a better take-off point at {cell} than the proof allows"),
            Claim::Exit => write!(out, "the player was teleported to {cell}, which the proof had ruled out"),
            Claim::Survival => write!(out, "the player died at {cell}, where the proof knew of nothing deadly"),
            Claim::Power => write!(out, "the player got a power at {cell} that the proof had ruled out"),
            Claim::Unchanged(kind) => write!(out, "the {kind} at {cell} changed, which the proof had ruled out"),
            Claim::Range(kind) => write!(out, "a {kind} got to {cell}, which the proof had ruled out"),
        }
    }
}

impl Display for UndeclaredEffect {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(self.description())
    }
}

impl UndeclaredEffect {
    /// Says what the entity did, in a clause that calls the entity "it".
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Win => "it won the level without declaring `Aid::Wins`",
            Self::Bounce => "it bounced the player higher than its `Aid::Lift`",
            Self::Respawn => "it set a respawn point, which only an `Aid::Checkpoint` may do, and only at its own feet",
            Self::Push => "it moved the player faster than its `Aid::Push`",
            Self::Warp => "it warped the player to a place that its `Aid::Warp` doesn't declare",
            Self::Refill => "it refilled the player's air moves without declaring `Aid::Refill`",
            Self::Grant => "it granted more than its `Aid::Grant`",
            Self::Hurt => "it hurt the player, though it is declared `harmless`",
        }
    }
}
