//! Help about which keys to press.

use std::fmt::{self, Display, Formatter};

use crate::screens::status::{KeyHelp, PauseHint, ReplayHelp};

impl Display for KeyHelp {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::SkipCutscene { key } => write!(formatter, "[{key}] skips"),
            Self::UpAims { up, jump } => write!(formatter, "[{up}] aims and climbs   [{jump}] jumps"),
            Self::Ability { keys, abilities } => write!(formatter, "[{}] {}", keys.join(" or "), abilities.join(", ")),
            Self::StickyBasics { left, right, down, jump, rewind, quit } => write!(
                formatter,
                "{left}/{right}: run  {down}: stop  {}: jump  {rewind}: rewind on/off  {quit}: quit",
                jump.join("/")
            ),
            Self::StickyAimedDash { up, down, dash } => write!(formatter, "{up}/{down} then {dash}: aimed dash"),
            Self::StickyAbility { key, abilities } => write!(formatter, "{key}: {}", abilities.join(", ")),
        }
    }
}

impl Display for PauseHint {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            // No-break spaces keep the step keys on one line.
            Self::MenuKeys { restart, step } => {
                write!(formatter, "[{restart}] restart   [{}]\u{a0}[{}]\u{a0}step", step.forward, step.back)
            }
            Self::Stepping(step) => {
                write!(formatter, "[{}] next tick   [{}] previous tick   [Enter] resume", step.forward, step.back)
            }
            Self::Editing => write!(formatter, "Paused. Your saves still show. Click or move to resume."),
            Self::HowToResume { is_touch: true } => write!(formatter, "Tap to resume."),
            Self::HowToResume { is_touch: false } => write!(formatter, "Click or move to resume."),
        }
    }
}

impl Display for ReplayHelp {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Running { confirm, rewind } => {
                write!(formatter, "{confirm}: pause   {rewind}: rewind   F3: hitboxes")
            }
            Self::Paused { confirm, rewind, step } => write!(
                formatter,
                "Paused.   {confirm}: go on   [{}] [{}]: step   {rewind}: rewind   Esc: quit",
                step.back, step.forward
            ),
            Self::Ended { confirm, rewind } => {
                write!(formatter, "The end.   {confirm}: again   {rewind}: rewind   Esc: quit")
            }
        }
    }
}
