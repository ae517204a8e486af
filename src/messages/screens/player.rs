//! What the game tells the player about their runs and their progress.

use std::fmt::{self, Display, Formatter};

use crate::messages::phrases::count;
use crate::rules::TICKS_PER_SECOND;
use crate::screens::status::{CoinsFound, LastLifeLost, LevelNote, MoreNotices, RunTime, WinLine};

/// Explains the mark after the time of an assisted run.
const ASSISTED: &str = "* with rewind or an assist";

impl Display for RunTime {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let seconds = self.ticks / TICKS_PER_SECOND;
        let hundredths = self.ticks % TICKS_PER_SECOND * 100 / TICKS_PER_SECOND;
        write!(formatter, "{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
    }
}

impl Display for WinLine {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::FirstWin => write!(formatter, "first win!"),
            Self::NewBest => write!(formatter, "a new best!"),
            Self::FasterThanComputer => write!(formatter, "you beat the computer!"),
            Self::NotBest(best) => write!(formatter, "your best is {best}"),
            Self::StartedMidLevel => write!(formatter, "not a best: you started partway"),
            // No-break spaces keep each number on the same line as its name.
            Self::Counts { coins, all_coins, deaths, score } => {
                if *all_coins > 0 {
                    write!(formatter, "coins\u{a0}{coins}/{all_coins}   ")?;
                }
                write!(formatter, "deaths\u{a0}{deaths}   score\u{a0}{score}")
            }
            Self::Assisted => formatter.write_str(ASSISTED),
        }
    }
}

impl Display for LevelNote {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Assisted => formatter.write_str(ASSISTED),
            Self::FasterThanComputer => write!(formatter, "! faster than the computer"),
            Self::ColumnNames => write!(formatter, "best time, coins, deaths"),
            Self::LevelLocked => write!(formatter, "win one of the two levels before it first"),
            Self::WorldLocked { coins_needed } => {
                write!(formatter, "find {} to open this world", count(*coins_needed as usize, "more coin"))
            }
            Self::ThreeLives => write!(formatter, "win the world on three lives"),
            Self::ThreeLivesLocked => write!(formatter, "win every level of this world first"),
            Self::HowToChangeWorld => write!(formatter, "left and right change the world"),
        }
    }
}

impl Display for LastLifeLost<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "You lost your last life in {}.", self.level_name)
    }
}

impl Display for CoinsFound {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "You found {} of {}.", self.found, count(self.total, "coin"))
    }
}

impl Display for MoreNotices {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "There are more messages, which are listed when you quit.")
    }
}
