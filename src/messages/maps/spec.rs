//! The wording of the notes and errors about a level's contents as a whole.

use std::fmt;

use crate::messages::names::{listed, quoted};
use crate::rules::{LevelFull, RoomsLeftOut};

impl fmt::Display for RoomsLeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "rooms that aren't in this level, which is read from {}: {}. Rooms join where they touch, at one depth, \
             with an opening on both sides; `--room` picks another",
            quoted(&self.first_room),
            listed(&self.others)
        )
    }
}

impl fmt::Display for LevelFull {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Entities => "too many entities; the limit is 10,000, coins included",
            Self::Materials => "too many sorts of terrain; the limit is 255, counting each set of parameters",
        })
    }
}
