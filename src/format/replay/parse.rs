//! Parses the text of a replay. A line that begins with a digit is input, such as `12,R,J`. Any other line begins with
//! a keyword, such as `level` or `check`.

use std::ffi::CString;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use glam::ivec2;
use serde::de::DeserializeOwned;

use super::{FORMAT_VERSION, Replay, TickChecksum};
use crate::format::level::may_have_rooms;
use crate::format::{GameLink, RoomExtent};
use crate::rules::{Buttons, Detail, MAX_SIDE, Problem, SourceText, units};

const MAX_LINE_BYTES: usize = 64 << 10;
/// The number of hexadecimal digits with which a checksum is written.
const CHECKSUM_DIGITS: usize = 16;

/// Why the text of a replay can't be parsed.
#[derive(Debug)]
pub enum ReplayError {
    LineTooLong,
    TooManyTicks,
    UnknownButton,
    /// The line is neither input nor begins with a known keyword.
    UnknownLine,
    /// The line begins with this known keyword, but the rest is wrong.
    DamagedLine {
        keyword: String,
    },
    NewerFormat,
}

impl Detail for ReplayError {}

/// An error in a line, with the piece of the line to point at.
struct LineError<'a> {
    piece: &'a str,
    error: ReplayError,
}

impl FromStr for Replay {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        parse(&SourceText::new("replay", text))
    }
}

/// Parses a replay. The paths in it are left as they were written.
pub fn parse(source: &Arc<SourceText>) -> Result<Replay, Problem> {
    let text = source.text.as_str();
    let mut replay = Replay::default();
    for raw_line in text.split_inclusive('\n') {
        let line = raw_line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let result = if line.len() > MAX_LINE_BYTES {
            Err(LineError { piece: line, error: ReplayError::LineTooLong })
        } else if line.starts_with(|first: char| first.is_ascii_digit()) {
            read_input_line(line, &mut replay)
        } else if !raw_line.ends_with('\n') && may_be_cut_off(line, &replay, text) {
            // Half a digest or a path would be blamed on the level. Without the line, the recording is found to be cut.
            break;
        } else {
            read_keyword_line(line, &mut replay)
        };
        result.map_err(|LineError { piece, error }| Problem::new(error).at(source.position_of(piece)))?;
    }
    replay.is_recording = was_recorded(&replay, text);
    replay.checksums.sort_unstable();

    // Version 1 of the format is older than joined rooms, so a project's name meant one room of it.
    let is_version_1 = text.lines().any(|line| without_comment(line).split_whitespace().eq(["boxhop", "replay", "1"]));
    if is_version_1
        && let Some(level) = &mut replay.level
        && level.room.is_none()
        && may_have_rooms(&level.path)
    {
        level.extent = RoomExtent::Alone;
    }
    Ok(replay)
}

/// Returns whether `replay`, which has been parsed from `text`, was recorded by boxhop instead of typed by a person.
/// Only a recording is expected to have checksums.
///
/// A person may copy a recording's first lines, but not its `digest` or `tuning` line. A header with no inputs after it
/// must be a recording that has been cut off.
fn was_recorded(replay: &Replay, text: &str) -> bool {
    let is_only_a_header = text.starts_with("boxhop replay") && replay.tape.ticks() == 0;
    replay.digest.is_some() || !replay.tuning.is_empty() || is_only_a_header
}

/// Returns whether `text` may be a recording that was cut short in the middle of its `last_line`, which has no line
/// ending. The caller then ignores that line. `replay` holds the lines before it.
///
/// A `check` line with all its digits isn't cut. The `boxhop replay` header is never ignored.
fn may_be_cut_off(last_line: &str, replay: &Replay, text: &str) -> bool {
    let words: Vec<&str> = last_line.split_whitespace().collect();
    let is_whole_check_line = match words[..] {
        [keyword, _tick, checksum, ..] => keyword.eq_ignore_ascii_case("check") && checksum.len() == CHECKSUM_DIGITS,
        _ => false,
    };
    was_recorded(replay, text) && !replay.is_complete() && !is_whole_check_line && !last_line.starts_with("boxhop")
}

/// Parses a line such as `12,R,J`, which holds some buttons for a number of ticks, and adds it to the replay's tape.
fn read_input_line<'a>(line: &'a str, replay: &mut Replay) -> Result<(), LineError<'a>> {
    let line = without_comment(line);
    let digit_count = line.find(|next: char| !next.is_ascii_digit()).unwrap_or(line.len());
    let (count, letters) = line.split_at(digit_count);
    let ticks = match count.parse::<u32>() {
        Ok(ticks) if ticks <= Replay::MAX_TICKS - replay.tape.ticks() => ticks,
        _ => return Err(LineError { piece: line, error: ReplayError::TooManyTicks }),
    };
    let mut held = Buttons::NONE;
    for word in letters.split(|next: char| next == ',' || next.is_whitespace()).filter(|word| !word.is_empty()) {
        let button = parse_button(word).ok_or(LineError { piece: word, error: ReplayError::UnknownButton })?;
        held |= button;
    }
    replay.tape.push(held, ticks);
    Ok(())
}

/// Parses the single letter of a button, in either case. A longer word such as `Left` is a mistake, not four buttons.
fn parse_button(word: &str) -> Option<Buttons> {
    let typed: char = word.parse().ok()?;
    let (button, ..) = Buttons::NAMES.into_iter().find(|(_, letter, _)| letter.eq_ignore_ascii_case(&typed))?;
    Some(button)
}

/// Parses a line that begins with a keyword, such as `digest 00ff` or `level "a.txt"`, and stores it in `replay`.
fn read_keyword_line<'a>(line: &'a str, replay: &mut Replay) -> Result<(), LineError<'a>> {
    let keyword_length = line.find(char::is_whitespace).unwrap_or(line.len());
    let (keyword, rest) = line.split_at(keyword_length);
    let keyword = keyword.to_lowercase();
    let words: Vec<&str> = without_comment(rest).split_whitespace().collect();

    let parsed = match (keyword.as_str(), &words[..]) {
        ("boxhop", &[_, version]) => match version.parse::<u32>() {
            Ok(number) if number > FORMAT_VERSION => {
                return Err(LineError { piece: version, error: ReplayError::NewerFormat });
            }
            Ok(_) => Some(()),
            Err(_) => None,
        },
        ("alone", []) => {
            replay.level.get_or_insert_default().extent = RoomExtent::Alone;
            Some(())
        }
        ("level" | "built-in" | "legend" | "room" | "from" | "game-file" | "game" | "level-name", _) => {
            read_level_line(&keyword, rest, replay)
        }
        ("boxhop" | "rules" | "digest" | "tuning" | "start" | "assisted" | "check", _) => {
            read_run_line(&keyword, &words, replay)
        }
        _ => return Err(LineError { piece: line, error: ReplayError::UnknownLine }),
    };
    parsed.ok_or(LineError { piece: line, error: ReplayError::DamagedLine { keyword } })
}

/// Stores in `replay` a line that helps to identify its level. The line is `keyword` followed by `quoted`, which must
/// be a string in quotes. Returns `None` if it isn't.
fn read_level_line(keyword: &str, quoted: &str, replay: &mut Replay) -> Option<()> {
    let level = replay.level.get_or_insert_default();
    match keyword {
        "level" | "built-in" => {
            level.path = parse_path(quoted)?;
            level.is_built_in = keyword == "built-in";
        }
        "legend" => level.legend = Some(parse_path(quoted)?),
        "room" | "from" => {
            level.room = Some(parse_json_prefix(quoted)?);
            level.extent = if keyword == "from" { RoomExtent::Joined } else { RoomExtent::Automatic };
        }
        "game-file" => level.game = Some(GameLink::File(parse_path(quoted)?)),
        // These two lines together identify a level of an embedded game, and may come in either order.
        "game" | "level-name" => {
            let (mut game, mut key) = match level.game.take() {
                Some(GameLink::Embedded { game, level }) => (game, level),
                _ => (String::new(), String::new()),
            };
            let field = if keyword == "game" { &mut game } else { &mut key };
            *field = parse_json_prefix(quoted)?;
            level.game = Some(GameLink::Embedded { game, level: key });
        }
        _ => return None,
    }
    Some(())
}

/// Stores in `replay` a line that describes the run, which is `keyword` followed by `words`. Returns `None` if the
/// words aren't what that keyword needs.
fn read_run_line(keyword: &str, words: &[&str], replay: &mut Replay) -> Option<()> {
    let parse_hex = |word| u64::from_str_radix(word, 16).ok();
    match (keyword, words) {
        ("rules", [version]) => replay.rules = Some(version.parse().ok()?),
        ("digest", [digest]) => replay.digest = Some(parse_hex(digest)?),
        ("tuning", pairs) => {
            replay.tuning.clear();
            for pair in pairs {
                let (name, value) = pair.split_once('=')?;
                replay.tuning.push((name.into(), value.into()));
            }
        }
        ("start", [x, y]) => replay.start = Some(ivec2(parse_coordinate(x)?, parse_coordinate(y)?)),
        ("assisted", []) => replay.assisted = true,
        ("check", [tick, checksum]) => {
            replay.checksums.push(TickChecksum { tick: tick.parse().ok()?, checksum: parse_hex(checksum)? });
        }
        _ => return None,
    }
    Some(())
}

/// Parses a coordinate in tiles, and converts it to the game's units of 1/256 pixel. One that is far outside any
/// possible level is rejected.
fn parse_coordinate(word: &str) -> Option<i32> {
    let tiles: f64 = word.parse().ok()?;
    (tiles.abs() <= 2.0 * MAX_SIDE as f64).then(|| units(tiles))
}

/// Parses the JSON value at the start of `text`, and ignores whatever follows it, such as a comment.
fn parse_json_prefix<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::Deserializer::from_str(text).into_iter().next()?.ok()
}

/// Parses a path that is written as a JSON string or, if it isn't valid Unicode, as a JSON list of bytes.
fn parse_path(text: &str) -> Option<PathBuf> {
    // A `CString` deserializes from either form.
    let bytes: CString = parse_json_prefix(text)?;
    #[cfg(unix)]
    let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes.into_bytes());
    #[cfg(not(unix))]
    let path = bytes.to_string_lossy().into_owned();
    Some(path.into())
}

/// Returns the part of `line` before any `#`.
fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}
