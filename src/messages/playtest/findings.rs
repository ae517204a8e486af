//! What the playtester reports: its findings, the tightest timing, its stages, and mistakes in `needs`.

use std::fmt::{self, Display, Formatter};

use glam::IVec2;

use crate::check::playtest::{
    AfterDeath, Bypass, EASY_WINDOW_TICKS, EntityChange, Finding, FindingKind, Fix, HelpKind, NeedError, RespawnFault,
    Slack, Stage, TagFault, TightestTiming, TimedAction, TrapEntry, TrapEvidence, WaitCause,
};
use crate::check::{Explanation, Landmark, describe_retuning};
use crate::messages::phrases::count;
use crate::rules::{Buttons, TICKS_PER_SECOND, Tile};

impl FindingKind {
    /// Returns the words that introduce this sort of finding to a person, such as "soft lock".
    pub fn label(&self) -> &'static str {
        match self {
            Self::Trap { proved: true, .. } => "soft lock",
            Self::Trap { proved: false, .. } => "possible soft lock",
            Self::Skip { .. } => "skip",
            Self::Dying => "win by dying",
            Self::Fix(_) => "fix",
            Self::Coin { .. } => "coin out of reach",
            Self::Respawn(_) => "deadly respawn",
            Self::Blind { .. } => "blind jump",
            Self::Wait { .. } => "long wait",
            Self::Unused { .. } => "unused tag",
        }
    }
}

/// The description doesn't include the finding's [label](FindingKind::label).
impl Display for Finding {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let text = match &self.kind {
            FindingKind::Trap { change, entry, evidence, .. } => describe_trap(self.cell, *change, *entry, evidence),
            FindingKind::Skip { without, help: HelpKind::Absent, .. } => {
                return write!(
                    out,
                    "`needs` lists `{without}`, which the level doesn't have; add it, or take it off the list"
                );
            }
            FindingKind::Skip { without, help, is_needed, bypass } => {
                let objection = if *is_needed { ", but `needs` forbids that" } else { "" };
                // A name isn't a cell, so it must not be given a room even if it looks like one.
                write!(out, "the player can win without {}{objection}. ", describe_help(without, *help))?;
                describe_bypass(self.cell, *bypass)
            }
            FindingKind::Dying => format!(
                "the only win that was found has the player die at {}; if that is intended, add \"death\" to `needs`",
                self.cell
            ),
            FindingKind::Fix(fix) => format!("{}, and the level can be won", describe_fix(fix, self.replaced_tile)),
            FindingKind::Coin { others: 0, explanation } => explanation.to_string(),
            FindingKind::Coin { others, explanation } => {
                format!("{explanation}. The same goes for {} beside it", count(*others, "more coin"))
            }
            FindingKind::Respawn(fault) => describe_respawn(self.cell, *fault),
            FindingKind::Blind { landing } => format!(
                "from {}, the landing at {landing} is off the screen, and missing it kills. Bring it nearer, or make a miss safe",
                self.cell
            ),
            FindingKind::Wait { seconds, subject, cause } => describe_wait(self.cell, *seconds, *subject, *cause),
            FindingKind::Unused { kind, tag, fault, suggestion } => {
                let place = self.start.level().terrain().with_room_names(&self.cell.to_string());
                return write!(
                    out,
                    "the {kind} at {place} {}",
                    describe_unused_tag(tag, *fault, suggestion.as_deref())
                );
            }
        };
        out.write_str(&self.start.level().terrain().with_room_names(&text))
    }
}

/// Describes a trap in `cell`: what the player did to get stuck, why dying doesn't help, and what stops them.
fn describe_trap(
    cell: IVec2,
    change: Option<EntityChange>,
    entry: Option<TrapEntry>,
    evidence: &TrapEvidence,
) -> String {
    let cause = match (change, entry) {
        (Some(change), _) => format!("with {change}, "),
        (None, Some(TrapEntry::Drop(take_off))) => format!("after dropping from {take_off}, "),
        (None, Some(TrapEntry::Warp(portal))) => format!("after going through {portal}, "),
        (None, None) => String::new(),
    };
    match evidence {
        TrapEvidence::Proof { explanation, after_death } => {
            let summary = match after_death {
                AfterDeath::CannotDie => format!("{cause}the player is stuck at {cell} and can't die to start again"),
                AfterDeath::Checkpoint(checkpoint)
                    if change.is_none() && !matches!(entry, Some(TrapEntry::Warp(_))) =>
                {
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

/// Says how the run of a skip gets by at `cell`.
fn describe_bypass(cell: IVec2, bypass: Bypass) -> String {
    match bypass {
        Bypass::Over(door) => format!("They pass over {door}, by way of {cell}"),
        Bypass::Under(door) => format!("They pass under {door}, by way of {cell}"),
        Bypass::Through(door) => format!("Something else opens {door} too"),
        Bypass::AwayFrom(door) => format!("They get round {door} by way of {cell}"),
        Bypass::Flight(landing) => format!("They get from {cell} to {landing} without it"),
        _ => "Nothing on the way calls for it".into(),
    }
}

/// Says what goes wrong for a player who appears in `cell`.
fn describe_respawn(cell: IVec2, fault: RespawnFault) -> String {
    let seconds = |ticks: u32| f64::from(ticks) / f64::from(TICKS_PER_SECOND);
    match fault {
        RespawnFault::DeadlyStart(ticks) => format!(
            "a player who presses nothing dies {:.1} s after starting at {cell}. Move the start, or the danger",
            seconds(ticks)
        ),
        RespawnFault::DeadlyCheckpoint(ticks) => format!(
            "a player who keeps still dies {:.1} s after coming back at the checkpoint at {cell}. Move it, or the danger",
            seconds(ticks)
        ),
        RespawnFault::UnusableCheckpoint(fallback) => format!(
            "nobody could survive at the checkpoint at {cell}, so the player comes back at {fallback} instead. Move it to safe ground"
        ),
    }
}

/// Says why the player spends `seconds` in `cell`, waiting for `subject`.
fn describe_wait(cell: IVec2, seconds: u32, subject: Landmark, cause: WaitCause) -> String {
    match cause {
        WaitCause::Cycle => {
            format!("a player who just misses {subject} waits {seconds} s for it at {cell}. Make it come round sooner")
        }
        WaitCause::Ride => {
            format!("from {cell}, the player rides {subject} for {seconds} s with nothing to do. Make it faster")
        }
        WaitCause::Regrowth => format!(
            "a player who has used {subject} can be left waiting {seconds} s for it at {cell}. Make it come back sooner"
        ),
    }
}

/// Says what is wrong with an entity's `tag`, in words that follow the entity's name.
fn describe_unused_tag(tag: &str, fault: TagFault, suggestion: Option<&str>) -> String {
    let problem = match (fault, tag) {
        (TagFault::NeverSet, "") => "has no tag, and the level has no untagged key or switch to open it".into(),
        (TagFault::NeverSet, _) => format!("waits for the tag `{tag}`, which no key or switch has"),
        (TagFault::NeverAwaited, "") => "has no tag, and the level has no untagged door for it to open".into(),
        (TagFault::NeverAwaited, _) => format!("sets the tag `{tag}`, which nothing waits for"),
    };
    match suggestion {
        Some("") => format!("{problem}. Did you mean to give that tag to the one that has none?"),
        Some(other) => format!("{problem}. Did you mean `{other}`?"),
        None => problem,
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
        Fix::Tiles(tiles) => {
            let describe_tile = |tile: &Fix| match tile {
                Fix::Empty(cell) => format!("clear {cell}"),
                _ => describe_fix(tile, None),
            };
            tiles.iter().map(describe_tile).collect::<Vec<String>>().join(", ")
        }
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

impl Display for TimedAction {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = |button: Buttons| match button {
            Buttons::LEFT => "left",
            Buttons::RIGHT => "right",
            Buttons::UP => "up",
            Buttons::DOWN => "down",
            Buttons::JUMP => "jump",
            Buttons::DASH => "dash",
            Buttons::A => "button A",
            Buttons::B => "button B",
            _ => "the buttons",
        };
        match *self {
            Self::Press(button @ (Buttons::JUMP | Buttons::DASH)) => write!(out, "the {}", name(button)),
            Self::Press(button) => write!(out, "pressing {}", name(button)),
            Self::SetOff => write!(out, "setting off to pass the danger"),
            Self::Release(button) => write!(out, "letting go of {}", name(button)),
        }
    }
}

impl Display for TightestTiming {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (ticks, cell, press) = match (self.slack, self.action) {
            (Some(Slack::Tight(ticks, cell)), Some(action)) => (ticks, cell, action),
            (Some(Slack::Easy), _) => {
                return write!(
                    out,
                    "tightest timing: every change of buttons has a window of more than {EASY_WINDOW_TICKS} frames"
                );
            }
            _ => return write!(out, "tightest timing: not measured"),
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
            Self::MeasuringSlack => write!(out, "measuring slack"),
            Self::FindingSkips => write!(out, "looking for skips"),
            Self::ReadingLevel => write!(out, "checking tags"),
            Self::CheckingPickUps => write!(out, "checking coins and checkpoints"),
            Self::CheckingRoute => write!(out, "checking the route"),
        }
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
