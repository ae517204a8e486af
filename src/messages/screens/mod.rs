//! The status lines and hints that the game's screens show. They are short, because they must fit on a phone.

mod designer;
mod keys;
mod player;
