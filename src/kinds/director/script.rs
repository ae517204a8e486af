//! Parses a director's script into beats. Only `wait` takes time, so each `wait` ends a beat.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Buttons, Placement, Problem, cell_of};

/// How long a `say` is shown when no `wait` follows it.
const LAST_LINE_SECONDS: f64 = 3.0;
const MAX_WAIT_SECONDS: f64 = 3600.0;
const WORD_SEPARATORS: [char; 3] = [' ', '\t', ','];

/// A line of a director's script that can't be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    /// The line's number within the script, from 1.
    pub line_number: usize,
    /// The line's text.
    pub line: String,
    /// What is wrong with it.
    pub mistake: ScriptMistake,
}

/// What is wrong with a line of a director's script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScriptMistake {
    /// The line has the form of no command.
    UnknownCommand,
    /// It names a button that doesn't exist.
    UnknownButton,
    /// It names a cell that is outside the level.
    OutsideLevel,
}

/// One stretch of a script: what is said, held and looked at until a `wait` is over.
#[derive(Clone)]
pub struct Beat {
    /// The words on screen.
    pub line: Option<String>,
    /// The buttons that the player is made to hold. With `None`, the player is in control.
    pub steer: Option<Buttons>,
    /// Where the camera looks. With `None`, it follows the player.
    pub camera: Option<IVec2>,
    pub end: BeatEnd,
}

impl Beat {
    /// Returns whether the player can only watch this step of a script: it holds their buttons for them, and doesn't
    /// wait for them to press one.
    pub fn is_cutscene(&self) -> bool {
        self.steer.is_some() && !matches!(self.end, BeatEnd::OnPress(_))
    }
}

/// What ends a [`Beat`].
#[derive(Clone, Copy)]
pub enum BeatEnd {
    /// This many ticks pass.
    AfterTicks(u32),
    /// The player presses one of these buttons.
    OnPress(Buttons),
    /// The player touches this area.
    OnTouch(Area),
}

/// Parses the `script` parameter of a cutscene's director, or reports the first line that is wrong. The result has a
/// beat for each `wait`, which holds what is said, held and looked at until that wait is over.
pub fn parse(place: &Placement) -> Result<Vec<Beat>, Problem> {
    let script = place.text("script", "")?;
    let mut parser = ScriptParser::new(place);
    for (index, line) in script.lines().map(str::trim).enumerate() {
        if line.is_empty() {
            continue;
        }
        if let Err(mistake) = parser.parse_line(line) {
            return Err(place.reject("script", ScriptError { line_number: index + 1, line: line.into(), mistake }));
        }
    }
    Ok(parser.finish())
}

/// Collects beats from a script, one line at a time.
struct ScriptParser<'a> {
    place: &'a Placement<'a>,
    /// The top left cell of the director's room, from which the script counts columns and rows.
    origin: IVec2,
    finished_beats: Vec<Beat>,
    /// The beat that the next `wait` will end. Its line, steering and camera carry over from beat to beat.
    beat: Beat,
    /// Whether there has been a `say TEXT` since the last `wait`.
    has_unshown_line: bool,
    /// The x at which the player is expected to be: their start, or the last place that the script waited for.
    expected_x: i32,
}

impl<'a> ScriptParser<'a> {
    /// Starts parsing the script of the director that is being placed at `place`.
    fn new(place: &'a Placement<'a>) -> Self {
        let room = place.terrain.room_around(place.area().standing_cell());
        Self {
            place,
            origin: cell_of(room.min),
            finished_beats: Vec::new(),
            beat: Beat { line: None, steer: None, camera: None, end: BeatEnd::AfterTicks(0) },
            has_unshown_line: false,
            expected_x: place.guy.body().centre().x.clamp(room.min.x, room.max.x),
        }
    }

    /// Applies one command of a cutscene's script to the beat that is being built. A beat is what is said, held and
    /// looked at during one `wait`, so a `wait` also finishes it.
    fn parse_line(&mut self, line: &str) -> Result<(), ScriptMistake> {
        let lower_case = line.to_lowercase();
        let words: Vec<&str> = lower_case.split(WORD_SEPARATORS).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["say", ..] => {
                self.beat.line = line.split_once(WORD_SEPARATORS).map(|(_, text)| text.trim().to_owned());
                self.has_unshown_line = self.beat.line.is_some();
            }
            ["steer", ref names @ ..] => self.beat.steer = Some(parse_buttons(names)?),
            ["release"] => self.beat.steer = None,
            ["camera"] => self.beat.camera = None,
            ["camera", column, row] => self.beat.camera = Some(self.parse_cell(column, row)?.centre()),
            ["wait", ref arguments @ ..] => {
                let end = self.parse_wait(arguments)?;
                // Track where the player will be, so that the next wait for a column knows which side they come from.
                if let BeatEnd::OnTouch(area) = end {
                    self.expected_x = self.expected_x.clamp(area.min.x, area.max.x);
                }
                self.finished_beats.push(Beat { end, ..self.beat.clone() });
                self.has_unshown_line = false;
            }
            _ => return Err(ScriptMistake::UnknownCommand),
        }
        Ok(())
    }

    /// Parses the words that follow `wait` in a script, and returns the condition that they describe.
    fn parse_wait(&self, arguments: &[&str]) -> Result<BeatEnd, ScriptMistake> {
        Ok(match *arguments {
            ["for", ref names @ ..] if !names.is_empty() => BeatEnd::OnPress(parse_buttons(names)?),
            ["here"] => BeatEnd::OnTouch(at_or_past(self.place.area(), self.expected_x)),
            ["at", column] => BeatEnd::OnTouch(at_or_past(self.parse_cell(column, "0")?, self.expected_x)),
            ["at", column, row] => BeatEnd::OnTouch(self.parse_cell(column, row)?),
            [seconds] => match seconds.parse() {
                Ok(seconds) if (0.0..=MAX_WAIT_SECONDS).contains(&seconds) => {
                    BeatEnd::AfterTicks(self.place.ticks(seconds))
                }
                _ => return Err(ScriptMistake::UnknownCommand),
            },
            _ => return Err(ScriptMistake::UnknownCommand),
        })
    }

    /// Parses a column and a row, counted from the corner of the director's room, and returns the area of that cell.
    fn parse_cell(&self, column: &str, row: &str) -> Result<Area, ScriptMistake> {
        let (Ok(column), Ok(row)) = (column.parse(), row.parse()) else { return Err(ScriptMistake::UnknownCommand) };
        let cell = ivec2(column, row).saturating_add(self.origin);
        if self.place.terrain.has_cell(cell) { Ok(Area::of_cell(cell)) } else { Err(ScriptMistake::OutsideLevel) }
    }

    /// Returns the script's beats. If the script ends with a `say`, one more beat is added to show it for a few seconds.
    fn finish(mut self) -> Vec<Beat> {
        if self.has_unshown_line {
            let end = BeatEnd::AfterTicks(self.place.ticks(LAST_LINE_SECONDS));
            self.finished_beats.push(Beat { end, ..self.beat });
        }
        self.finished_beats
    }
}

/// Returns the area that a player must touch to have reached or passed `column`, if they come from the x position
/// `from_x`. It has unlimited height, and covers the column and everything on its far side.
///
/// Covering the far side lets a script that restarts after a death catch up with a player at a later checkpoint.
fn at_or_past(column: Area, from_x: i32) -> Area {
    let left = if from_x > column.max.x { i32::MIN } else { column.min.x };
    let right = if from_x < column.min.x { i32::MAX } else { column.max.x };
    Area { min: ivec2(left, i32::MIN), max: ivec2(right, i32::MAX) }
}

/// Returns the set of buttons that have the given lower-case `names`, such as "left" and "jump".
fn parse_buttons(names: &[&str]) -> Result<Buttons, ScriptMistake> {
    let mut buttons = Buttons::NONE;
    for name in names {
        let known = Buttons::NAMES.iter().find(|(.., known_name)| known_name == name);
        let &(button, ..) = known.ok_or(ScriptMistake::UnknownButton)?;
        buttons |= button;
    }
    Ok(buttons)
}
