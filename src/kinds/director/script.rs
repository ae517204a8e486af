//! Reads a director's script. Only `wait` takes time, so each `wait` ends a beat.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Buttons, Placement, Problem, cell_of};

const FORMS: &str = "`say TEXT`, `say`, `steer BUTTONS`, `steer`, `release`, `camera COLUMN ROW`, `camera`, \
                     `wait SECONDS`, `wait for BUTTONS`, `wait here`, `wait at COLUMN` or `wait at COLUMN ROW`";
/// How long a line is shown when nothing follows it.
const LAST_LINE_SECONDS: f64 = 3.0;

/// What goes on until something happens.
#[derive(Clone)]
pub struct Beat {
    pub line: Option<String>,
    pub steer: Option<Buttons>,
    pub camera: Option<IVec2>,
    pub until: Until,
}

#[derive(Clone, Copy)]
pub enum Until {
    Ticks(u32),
    Press(Buttons),
    Touch(Area),
}

pub fn parse(place: &Placement) -> Result<Vec<Beat>, Problem> {
    let mut beats = Vec::new();
    let mut beat = Beat { line: None, steer: None, camera: None, until: Until::Ticks(0) };
    let room = place.terrain.room_around(place.area().standing_cell());
    let (mut line_unseen, mut last_place) = (false, place.guy.body().centre().x.clamp(room.min.x, room.max.x));
    let script = place.text("script", "")?;
    for (index, line) in script.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()) {
        let mistake = |why: &str| place.problem("script", &format!("has `{line}` as its line {}, {why}", index + 1));
        let malformed = || mistake(&format!("which is none of {FORMS}"));
        let buttons = |names: &[&str]| {
            buttons(names).ok_or_else(|| mistake("but the buttons are left, right, up, down, jump, dash, a and b"))
        };
        let cell = |column: &str, row: &str| {
            let cell = ivec2(column.parse().map_err(|_| malformed())?, row.parse().map_err(|_| malformed())?);
            let cell = cell.saturating_add(cell_of(room.min));
            place
                .terrain
                .has_cell(cell)
                .then(|| Area::of_cell(cell))
                .ok_or_else(|| mistake("which is outside the level"))
        };

        let lowered = line.to_lowercase();
        let words: Vec<&str> = lowered.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["say", ..] => {
                beat.line = line.split_once([' ', '\t', ',']).map(|(_, text)| text.trim().to_owned());
                line_unseen = beat.line.is_some();
            }
            ["steer", ref names @ ..] => beat.steer = Some(buttons(names)?),
            ["release"] => beat.steer = None,
            ["camera"] => beat.camera = None,
            ["camera", column, row] => beat.camera = Some(cell(column, row)?.centre()),
            ["wait", ref what @ ..] => {
                beat.until = match *what {
                    ["for", ref names @ ..] if !names.is_empty() => Until::Press(buttons(names)?),
                    ["here"] => Until::Touch(at_or_past(place.area(), last_place)),
                    ["at", column] => Until::Touch(at_or_past(cell(column, "0")?, last_place)),
                    ["at", column, row] => Until::Touch(cell(column, row)?),
                    [seconds] => {
                        let seconds = seconds.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
                        Until::Ticks(place.ticks(seconds.ok_or_else(malformed)?))
                    }
                    _ => return Err(malformed()),
                };
                if let Until::Touch(area) = beat.until {
                    last_place = last_place.clamp(area.min.x, area.max.x);
                }
                beats.push(beat.clone());
                line_unseen = false;
            }
            _ => return Err(malformed()),
        }
    }
    if line_unseen {
        beats.push(Beat { until: Until::Ticks(place.ticks(LAST_LINE_SECONDS)), ..beat });
    }
    Ok(beats)
}

/// The whole height of `column`, and all that is beyond it for someone who comes `from` that x. So a script that
/// begins again after a death catches up with a guy who is back at a checkpoint further on.
fn at_or_past(column: Area, from: i32) -> Area {
    let left = if from > column.max.x { i32::MIN } else { column.min.x };
    let right = if from < column.min.x { i32::MAX } else { column.max.x };
    Area { min: ivec2(left, i32::MIN), max: ivec2(right, i32::MAX) }
}

fn buttons(names: &[&str]) -> Option<Buttons> {
    names.iter().try_fold(Buttons::NONE, |all, name| {
        Buttons::NAMES.iter().find(|(.., known)| known == name).map(|&(button, ..)| all | button)
    })
}
