//! What the playtester reports: its findings, the tightest timing, its stages, and mistakes in `needs`.

use std::fmt::{self, Display, Formatter};

use glam::IVec2;

use crate::check::playtest::{
    AfterDeath, EASY_WINDOW_TICKS, EntityChange, Finding, FindingKind, Fix, HelpKind, NeedError, Slack, Stage,
    TightestTiming, TrapEvidence,
};
use crate::check::{Explanation, describe_retuning};
use crate::messages::phrases::count;
use crate::rules::{Buttons, TICKS_PER_SECOND, Terrain, Tile};

impl FindingKind {
    /// Returns the words that introduce this sort of finding to a person, such as "soft lock".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Trap { proved: true, .. } => "soft lock",
            Self::Trap { proved: false, .. } => "possible soft lock",
            Self::Skip { .. } => "skip",
            Self::Dying => "win by dying",
            Self::Fix(_) => "fix",
        }
    }
}

/// The description doesn't include the finding's [label](FindingKind::label).
impl Display for Finding {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let text = match &self.kind {
            FindingKind::Trap { change, evidence, .. } => describe_trap(self.cell, *change, evidence),
            FindingKind::Skip { without, help: HelpKind::Absent, .. } => {
                return write!(
                    out,
                    "`needs` lists `{without}`, which the level doesn't have; add it, or take it off the list"
                );
            }
            FindingKind::Skip { without, help, is_needed } => {
                let objection = if *is_needed { ", but `needs` forbids that" } else { "" };
                // A name isn't a cell, so it must not be given a room even if it looks like one.
                return write!(out, "the player can win without {}{objection}", describe_help(without, *help));
            }
            FindingKind::Dying => format!(
                "the only win that was found has the player die at {}; if that is intended, add \"death\" to `needs`",
                self.cell
            ),
            FindingKind::Fix(fix) => format!("{}, and the level can be won", describe_fix(fix, self.replaced_tile)),
        };
        out.write_str(&self.start.level().terrain().with_room_names(&text))
    }
}

/// Describes a trap in `cell`: what the player did to get stuck, why dying doesn't help, and what stops them.
fn describe_trap(cell: IVec2, change: Option<EntityChange>, evidence: &TrapEvidence) -> String {
    let cause = change.map(|change| format!("with {change}, ")).unwrap_or_default();
    match evidence {
        TrapEvidence::Proof { explanation, after_death } => {
            let summary = match after_death {
                AfterDeath::CannotDie => format!("{cause}the player is stuck at {cell} and can't die to start again"),
                AfterDeath::Checkpoint(checkpoint) if change.is_none() => {
                    format!("after the checkpoint at {checkpoint}, the player is stuck at {cell}, even if they die")
                }
                AfterDeath::Checkpoint(checkpoint) => format!(
                    "{cause}the player is stuck at {cell}. Dying only returns them to the checkpoint at {checkpoint}"
                ),
                AfterDeath::Start(start) => {
                    format!("{cause}the player is stuck at {cell}. Dying returns them to {start}, but doesn't help")
                }
            };
            format!("{summary}. {}", as_sentence(explanation))
        }
        TrapEvidence::DoubtfulProof(explanation) => {
            format!("{cause}the player may be stuck at {cell}. It seems that {explanation}")
        }
        TrapEvidence::SearchFailed => {
            format!("{cause}the player may be stuck at {cell}. No way to win from there was found, even by dying")
        }
    }
}

/// Words `explanation` with a capital letter, so that it can follow a full stop.
fn as_sentence(explanation: &Explanation) -> String {
    let mut text = explanation.to_string();
    if let Some(first_letter) = text.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    text
}

/// Words the help called `name` so that it can follow "without", as in "the key tagged `red`" or "any spring".
fn describe_help(name: &str, help: HelpKind) -> String {
    let article = |count: usize| if count > 1 { "any" } else { "the" };
    match help {
        HelpKind::Move | HelpKind::Absent => format!("`{name}`"),
        HelpKind::WholeKind { count } => format!("{} {name}", article(count)),
        HelpKind::Tag { kind, count } => format!("{} {kind} tagged `{name}`", article(count)),
        HelpKind::LegendKey { kind, count } => format!("{} {kind} `{name}`", article(count)),
        HelpKind::Death => "dying".into(),
    }
}

/// Words `fix` as an instruction to the designer. `replaced_tile` is what the level now has in the fix's cell.
fn describe_fix(fix: &Fix, replaced_tile: Option<Tile>) -> String {
    let replaces_spikes = replaced_tile == Some(Tile::Spikes);
    match fix {
        Fix::Tuning(changes) => format!("set {}", describe_retuning(changes)),
        Fix::Solid(cell) if replaces_spikes => format!("replace the spikes at {cell} with ground"),
        Fix::Solid(cell) => format!("add ground at {cell}"),
        Fix::Empty(cell) if replaces_spikes => format!("remove the spikes at {cell}"),
        Fix::Empty(cell) => format!("remove the solid tile at {cell}"),
    }
}

/// The words are meant to follow "with", as in "with the walker stomped".
impl Display for EntityChange {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Gone { kind } => write!(out, "the {kind} gone"),
            Self::InMode { kind, mode } => write!(out, "the {kind} {mode}"),
            Self::Moved { kind, cell } => write!(out, "the {kind} at {cell}"),
        }
    }
}

impl Display for TightestTiming {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Slack::Tight(ticks, cell) = self.slack else {
            return write!(out, "tightest timing: every press has a window of more than {EASY_WINDOW_TICKS} frames");
        };
        let press = match self.button {
            Some(Buttons::JUMP) => "the jump",
            Some(Buttons::DASH) => "the dash",
            Some(Buttons::A) => "the press of button A",
            Some(Buttons::B) => "the press of button B",
            _ => "the press",
        };
        let at_least = if self.is_lower_bound { "at least " } else { "" };
        let frames = count(ticks as usize, "frame");
        let millis = f64::from(ticks) * 1000.0 / f64::from(TICKS_PER_SECOND);
        write!(out, "tightest timing: {press} at {cell} has a window of {at_least}{frames} ({millis:.0} ms)")
    }
}

/// The words are meant to follow "while", as in "the budget ran out while exploring". JSON lists them too.
impl Display for Stage {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::FindingWin => write!(out, "looking for a win"),
            Self::FindingFix => write!(out, "looking for a fix"),
            Self::Exploring => write!(out, "exploring"),
            Self::FindingTraps => write!(out, "looking for traps"),
            Self::ConfirmingTrap { cell, change: None } => write!(out, "looking for a way on from {cell}"),
            Self::ConfirmingTrap { cell, change: Some(change) } => {
                write!(out, "looking for a way on from {cell} with {change}")
            }
            Self::MeasuringSlack => write!(out, "measuring slack"),
            Self::FindingSkips => write!(out, "looking for skips"),
        }
    }
}

impl Stage {
    /// Words this stage, and names the room of any cell that it mentions if `terrain` is made of joined rooms.
    pub fn describe(&self, terrain: &Terrain) -> String {
        terrain.with_room_names(&self.to_string())
    }
}

impl Display for NeedError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Ladder => write!(out, "write `climb` in `needs` to require ladders; that is the name of their move"),
            Self::NotAHelp { kind } => write!(
                out,
                "remove this from `needs`: a {kind} is no help to the player. `needs` lists moves, and things that lift \
                 the player or open doors"
            ),
        }
    }
}
