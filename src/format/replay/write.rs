//! Writes a replay as text.

use std::fmt;
use std::path::Path;

use super::{Replay, TickChecksum};
use crate::format::level::may_have_rooms;
use crate::format::toml_tree::quote_string;
use crate::format::{GameLink, LevelName, RoomExtent};
use crate::rules::{Buttons, tiles};

impl fmt::Display for Replay {
    /// Writes the replay in its text format: a header, the inputs and the checksums, with blank lines between them.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_header(out)?;
        writeln!(out)?;
        for (buttons, ticks) in self.tape.runs() {
            if buttons == Buttons::NONE {
                writeln!(out, "{ticks}")?;
            } else {
                writeln!(out, "{ticks},{buttons}")?;
            }
        }
        writeln!(out)?;
        for TickChecksum { tick, checksum } in &self.checksums {
            writeln!(out, "check {tick} {checksum:016x}")?;
        }
        Ok(())
    }
}

impl Replay {
    /// Writes the lines that come before the inputs: the format's version, the level, and how the run began.
    fn write_header(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let version = self.level.as_ref().map_or(1, oldest_version_that_can_name);
        writeln!(out, "boxhop replay {version}")?;
        if let Some(rules) = self.rules {
            writeln!(out, "rules {rules}")?;
        }
        if let Some(level) = &self.level {
            write_level(out, level, version)?;
        }
        if let Some(digest) = self.digest {
            writeln!(out, "digest {digest:016x}")?;
        }
        if !self.tuning.is_empty() {
            let pairs: Vec<String> = self.tuning.iter().map(|(name, value)| format!("{name}={value}")).collect();
            writeln!(out, "tuning {}", pairs.join(" "))?;
        }
        if let Some(feet) = self.start {
            writeln!(out, "start {} {}", tiles(feet.x), tiles(feet.y))?;
        }
        if self.assisted {
            writeln!(out, "assisted")?;
        }
        Ok(())
    }
}

/// Writes the lines of a replay that identify its `level`, in the given `version` of the format.
fn write_level(out: &mut fmt::Formatter, level: &LevelName, version: u32) -> fmt::Result {
    if let Some(GameLink::Embedded { game, level: key }) = &level.game {
        writeln!(out, "game {}", quote_string(game))?;
        writeln!(out, "level-name {}", quote_string(key))?;
    } else {
        let keyword = if level.is_built_in { "built-in" } else { "level" };
        writeln!(out, "{keyword} {}", quote_path(&level.path))?;
    }
    if let Some(GameLink::File(path)) = &level.game {
        writeln!(out, "game-file {}", quote_path(path))?;
    }
    if let Some(legend) = &level.legend {
        writeln!(out, "legend {}", quote_path(legend))?;
    }
    if let Some(room) = &level.room {
        let keyword = if level.extent == RoomExtent::Joined { "from" } else { "room" };
        writeln!(out, "{keyword} {}", quote_string(room))?;
    }
    // In version 1 every room is alone.
    if level.extent == RoomExtent::Alone && version > 1 {
        writeln!(out, "alone")?;
    }
    Ok(())
}

/// Returns `path` as a JSON string with `/` between its folders or, if it isn't valid Unicode, as a JSON list of bytes.
fn quote_path(path: &Path) -> String {
    match path.to_str() {
        Some(text) => quote_string(&text.replace(std::path::MAIN_SEPARATOR, "/")),
        None => format!("{:?}", path.as_os_str().as_encoded_bytes()),
    }
}

/// Returns the oldest version of the replay format that can identify `level`, so that older programs can play it.
fn oldest_version_that_can_name(level: &LevelName) -> u32 {
    // Version 2 added games and joined rooms, and version 3 added paths that begin with `~`.
    let is_from_home = |path: &Path| path.starts_with("~");
    let has_path_from_home = is_from_home(&level.path)
        || level.legend.as_deref().is_some_and(is_from_home)
        || matches!(&level.game, Some(GameLink::File(path)) if is_from_home(path));
    let joins_rooms = may_have_rooms(&level.path) && level.extent.joins_rooms(level.room.is_some());
    if has_path_from_home {
        3
    } else if level.game.is_some() || joins_rooms {
        2
    } else {
        1
    }
}
