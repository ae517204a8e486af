//! The text of a replay. A line that starts with a digit is input; any other starts with a word.

use std::path::{Path, PathBuf};
use std::{ffi::CString, fmt, str::FromStr, sync::Arc};

use glam::ivec2;

use super::Replay;
use crate::format::{GameLink, LevelName, RoomExtent, level::may_have_rooms, toml_tree::quote_string};
use crate::rules::{Buttons, MAX_SIDE, Problem, SourceText, tiles, units};

/// The second has joined rooms and games, and the third has paths that begin with `~`. A replay is written in the
/// earliest that can hold it.
pub const FORMAT_VERSION: u32 = 3;
const LONGEST_LINE: usize = 64 << 10;

impl FromStr for Replay {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        parse(&SourceText::new("replay", text))
    }
}

pub fn parse(source: &Arc<SourceText>) -> Result<Replay, Problem> {
    let (mut replay, text) = (Replay::default(), source.text.as_str());
    let is_input = |line: &str| line.starts_with(|first: char| first.is_ascii_digit());
    // Someone who types a replay may copy a recording's first lines, but not its digest or its tuning.
    let is_recording = |replay: &Replay| {
        let is_only_begun = text.starts_with("boxhop replay") && replay.tape.ticks() == 0;
        replay.digest.is_some() || !replay.tuning.is_empty() || is_only_begun
    };
    for whole_line in text.split_inclusive('\n') {
        let line = whole_line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        } else if line.len() > LONGEST_LINE {
            return Err(Problem::new("this line is too long; the limit is 64 KiB").at(source.position_of(line)));
        }
        let may_be_cut =
            !whole_line.ends_with('\n') && !line.starts_with("boxhop") && !is_input(line) && is_recording(&replay);
        // Half a line would be blamed on the level or the run. Without it, the recording is seen to be cut short.
        if may_be_cut && !is_whole_check(line) && !replay.is_complete() {
            break;
        }
        let read = if is_input(line) { input_line } else { header_line };
        read(line, &mut replay).map_err(|(piece, cause)| Problem::new(cause).at(source.position_of(piece)))?;
    }
    replay.is_recording = is_recording(&replay);
    replay.checksums.sort_unstable();
    let is_first = text.lines().any(|line| uncommented(line).split_whitespace().eq(["boxhop", "replay", "1"]));
    let of_a_project = replay.level.iter_mut().filter(|level| level.room.is_none() && may_have_rooms(&level.path));
    of_a_project.filter(|_| is_first).for_each(|level| level.extent = RoomExtent::Alone);
    Ok(replay)
}

fn is_whole_check(line: &str) -> bool {
    matches!(line.split_whitespace().collect::<Vec<_>>()[..], [key, _, checksum, ..] if key.eq_ignore_ascii_case("check") && checksum.len() == 16)
}

/// The piece of a line that is wrong, and why.
type Mistake<'a> = (&'a str, String);

fn input_line<'a>(line: &'a str, replay: &mut Replay) -> Result<(), Mistake<'a>> {
    let line = uncommented(line);
    let (count, letters) = line.split_at(line.find(|next: char| !next.is_ascii_digit()).unwrap_or(line.len()));
    let ticks = count.parse().ok().filter(|&ticks| ticks <= Replay::MAX_TICKS - replay.tape.ticks());
    let ticks = ticks.ok_or((line, "the replay is too long; the limit is 24 hours (5,184,000 ticks)".into()))?;
    let mut held = Buttons::NONE;
    // A word such as `Left` or `Dud` is a mistake, not several buttons.
    for word in letters.split(|next: char| next == ',' || next.is_whitespace()).filter(|word| !word.is_empty()) {
        let button =
            Buttons::NAMES.iter().find(|(_, letter, _)| word.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4])));
        let cause = || {
            "expected a number of ticks, then any of the buttons L, R, U, D, J, X, A and B with commas between, as in `12,R,J`".into()
        };
        held |= button.ok_or_else(|| (word, cause()))?.0;
    }
    replay.tape.push(held, ticks);
    Ok(())
}

fn header_line<'a>(line: &'a str, replay: &mut Replay) -> Result<(), Mistake<'a>> {
    let (key, rest) = line.split_once(char::is_whitespace).unwrap_or((line, &line[line.len()..]));
    let key = key.to_lowercase();
    let damaged = || (line, format!("this `{key}` line is damaged"));
    let quoted = || {
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<CString>();
        strings.next().and_then(Result::ok).ok_or_else(damaged)
    };
    let words = || {
        serde_json::Deserializer::from_str(rest).into_iter::<String>().next().and_then(Result::ok).ok_or_else(damaged)
    };
    let hex = |word| u64::from_str_radix(word, 16).map_err(|_| damaged());
    let whole = |word: &str| word.parse::<u32>().map_err(|_| damaged());
    let length = |word: &str| {
        let within_a_level = |tiles: &f64| tiles.abs() <= 2.0 * MAX_SIDE as f64;
        word.parse().ok().filter(within_a_level).map(units).ok_or_else(damaged)
    };
    match (key.as_str(), &uncommented(rest).split_whitespace().collect::<Vec<_>>()[..]) {
        ("boxhop", [_, version]) if whole(version)? <= FORMAT_VERSION => {}
        ("boxhop", [_, version]) => return Err((version, "this replay's format is from a newer boxhop".into())),
        ("rules", [version]) => replay.rules = Some(whole(version)?),
        ("level" | "built-in", _) => {
            let level = replay.level.get_or_insert_default();
            (level.path, level.is_built_in) = (path_of(quoted()?), key == "built-in");
        }
        ("legend", _) => replay.level.get_or_insert_default().legend = Some(path_of(quoted()?)),
        ("room" | "from", _) => {
            let level = replay.level.get_or_insert_default();
            (level.room, level.extent) =
                (Some(words()?), if key == "from" { RoomExtent::Joined } else { RoomExtent::Automatic });
        }
        ("alone", []) => replay.level.get_or_insert_default().extent = RoomExtent::Alone,
        ("game-file", _) => replay.level.get_or_insert_default().game = Some(GameLink::File(path_of(quoted()?))),
        ("game" | "level-name", _) => {
            let known = &mut replay.level.get_or_insert_default().game;
            let (game, level) = match known.take() {
                Some(GameLink::Embedded { game, level }) => (game, level),
                _ => Default::default(),
            };
            let (game, level) = if key == "game" { (words()?, level) } else { (game, words()?) };
            *known = Some(GameLink::Embedded { game, level });
        }
        ("digest", [digest]) => replay.digest = Some(hex(digest)?),
        ("tuning", pairs) => {
            let pair = |pair: &&str| pair.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
            replay.tuning = pairs.iter().map(pair).collect::<Option<_>>().ok_or_else(damaged)?;
        }
        ("start", [x, y]) => replay.start = Some(ivec2(length(x)?, length(y)?)),
        ("assisted", []) => replay.assisted = true,
        ("check", [tick, checksum]) => replay.checksums.push((whole(tick)?, hex(checksum)?)),
        ("boxhop" | "rules" | "digest" | "start" | "assisted" | "check", _) => return Err(damaged()),
        _ => return Err((line, "expected a number of ticks and then the buttons held, as in `12,R,J`".into())),
    }
    Ok(())
}

#[cfg(unix)]
fn path_of(bytes: CString) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes.into_bytes()).into()
}

#[cfg(not(unix))]
fn path_of(bytes: CString) -> PathBuf {
    bytes.to_string_lossy().into_owned().into()
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}

/// The earliest version of the format that can name `level`.
fn version_for(level: &LevelName) -> u32 {
    let game_file = if let Some(GameLink::File(path)) = &level.game { Some(path) } else { None };
    if [Some(&level.path), level.legend.as_ref(), game_file].into_iter().flatten().any(|path| path.starts_with("~")) {
        3
    } else if level.game.is_some() || may_have_rooms(&level.path) && level.extent.joins_rooms(level.room.is_some()) {
        2
    } else {
        1
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let portable = |path: &Path| match path.to_str() {
            Some(text) => quote_string(&text.replace(std::path::MAIN_SEPARATOR, "/")),
            None => format!("{:?}", path.as_os_str().as_encoded_bytes()),
        };
        let version = self.level.as_ref().map_or(1, version_for);
        writeln!(out, "boxhop replay {version}")?;
        self.rules.iter().try_for_each(|rules| writeln!(out, "rules {rules}"))?;
        if let Some(level) = &self.level {
            match &level.game {
                Some(GameLink::Embedded { game, level }) => {
                    writeln!(out, "game {}\nlevel-name {}", quote_string(game), quote_string(level))?
                }
                _ => {
                    writeln!(out, "{} {}", if level.is_built_in { "built-in" } else { "level" }, portable(&level.path))?
                }
            }
            if let Some(GameLink::File(path)) = &level.game {
                writeln!(out, "game-file {}", portable(path))?;
            }
            level.legend.iter().try_for_each(|legend| writeln!(out, "legend {}", portable(legend)))?;
            let key = if level.extent == RoomExtent::Joined { "from" } else { "room" };
            level.room.iter().try_for_each(|room| writeln!(out, "{key} {}", quote_string(room)))?;
            if level.extent == RoomExtent::Alone && version > 1 {
                writeln!(out, "alone")?;
            }
        }
        self.digest.iter().try_for_each(|digest| writeln!(out, "digest {digest:016x}"))?;
        if !self.tuning.is_empty() {
            let pairs: Vec<String> = self.tuning.iter().map(|(name, value)| format!("{name}={value}")).collect();
            writeln!(out, "tuning {}", pairs.join(" "))?;
        }
        self.start.iter().try_for_each(|feet| writeln!(out, "start {} {}", tiles(feet.x), tiles(feet.y)))?;
        if self.assisted {
            writeln!(out, "assisted")?;
        }
        writeln!(out)?;
        for (buttons, ticks) in self.tape.runs() {
            writeln!(out, "{ticks}{}{buttons}", if buttons == Buttons::NONE { "" } else { "," })?;
        }
        writeln!(out)?;
        self.checksums.iter().try_for_each(|(tick, checksum)| writeln!(out, "check {tick} {checksum:016x}"))
    }
}
