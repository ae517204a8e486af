//! Errors and notes about where the player starts.

use std::fmt;

use crate::messages::phrases;
use crate::rules::{StartError, StartNote};

impl fmt::Display for StartError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BodyLargerThanLevel { body: [width, height], level_size } => write!(
                out,
                "a `body` of {width} x {height} tiles doesn't fit a level of {} x {}",
                level_size.x, level_size.y
            ),
            Self::NoStartOrGround => write!(
                out,
                "there is no start, and no ground to stand on; add an `@` (in a map, an object named Player), or the \
                 setting `start = [column, row]`"
            ),
            Self::NoRoomForBody => {
                write!(out, "there is no free place where the player's body fits; clear some space, or reduce `body`")
            }
        }
    }
}

impl fmt::Display for StartNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Guessed { cell } => {
                write!(
                    out,
                    "no start is marked, so the player starts on the leftmost ground, at {}",
                    phrases::cell(cell)
                )
            }
            Self::Moved { from, to, was_on_spikes } => {
                let fault = if was_on_spikes { "is on spikes" } else { "is too cramped" };
                write!(out, "the start at {} {fault}, so the player is moved ", phrases::cell(from))?;
                if to == from {
                    write!(out, "a little within that cell")
                } else {
                    write!(out, "to the nearest free place, {}", phrases::cell(to))
                }
            }
        }
    }
}
