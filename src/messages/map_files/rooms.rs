//! Errors and notes about joining the rooms of a project or a world.

use std::fmt::{self, Display, Formatter};

use crate::format::map::joining::{JoinedLevelTooLarge, RoomNotJoined};
use crate::format::map::reader::RoomsNote;
use crate::messages::names::{listed, quoted};

impl Display for RoomNotJoined {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::DifferentTileSize { room } => {
                write!(
                    out,
                    "the room {} isn't joined to the level, because its tiles are of another size",
                    quoted(room)
                )
            }
            Self::Overlaps { room, other_room } => {
                let other_room = quoted(other_room);
                write!(
                    out,
                    "the room {} isn't joined to the level, because it lies on top of {other_room}",
                    quoted(room)
                )
            }
            Self::Unreadable { room, cause } => {
                write!(out, "the room {} is left out, because it can't be read: {cause}", quoted(room))
            }
        }
    }
}

impl Display for JoinedLevelTooLarge {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "with its rooms joined, {}. Set `rooms = \"apart\"` to make each room a level", self.cause)
    }
}

impl Display for RoomsNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::MissingFiles(names) => write!(
                out,
                "some rooms are left out because their files are missing: {}",
                listed(names.iter().map(String::as_str))
            ),
            Self::OnlyOneExported { room } => {
                write!(out, "the picture shows only the room {}; choose another with `--room`", quoted(room))
            }
        }
    }
}
