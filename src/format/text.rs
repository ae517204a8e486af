//! Text levels: a grid of glyphs, with optional settings above it between two `+++` lines.

use std::{collections::BTreeMap, ops::Range, path::Path, sync::Arc};

use glam::ivec2;

use super::Files;
use super::legend::{Role, Selector};
use super::settings::Settings;
use crate::rules::{Area, Kinds, LevelSpec, MAX_SIDE, Problem, Source, Terrain, Thing};

const FENCE: &str = "+++";
const GLYPHS: [(char, &str); 11] = [
    ('.', "empty"),
    (' ', "empty"),
    ('#', "solid"),
    ('=', "oneway"),
    ('^', "spikes"),
    ('H', "ladder"),
    ('@', "start"),
    ('G', "goal"),
    ('o', "coin"),
    ('e', "walker"),
    ('C', "checkpoint"),
];

/// Reads a text level from a string.
pub fn parse_level(text: &str, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    read(&Source::new("level", text), None, kinds, &mut Files::default())
}

pub(super) fn read(
    source: &Arc<Source>,
    legend: Option<&Arc<Source>>,
    kinds: &Kinds,
    files: &mut Files,
) -> Result<LevelSpec, Problem> {
    let (header, grid) = split(source)?;
    let mut settings = Settings::default();
    settings.read(source, header, kinds, files)?;
    if let Some(legend) = legend {
        settings.read(legend, 0..legend.text.len(), kinds, files)?;
    }
    let found = read_grid(source, grid, &settings, kinds)?;
    settings.apply(found)
}

/// The span of the settings, and the text after them.
fn split(source: &Arc<Source>) -> Result<(Range<usize>, &str), Problem> {
    let text = source.text.as_str();
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len()..end, line.trim())
    });
    let Some((opening, FENCE)) = lines.find(|(_, line)| !line.is_empty()) else { return Ok((0..0, text)) };
    match lines.find(|&(_, line)| line == FENCE) {
        Some((closing, _)) => Ok((opening.end..closing.start, &text[closing.end..])),
        None => {
            Err(Problem::new("the settings that begin here need a closing `+++` line").at(source.at(opening.start)))
        }
    }
}

fn read_grid(source: &Arc<Source>, grid: &str, settings: &Settings, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    let rows = || grid.trim_end().lines().map(str::trim_end).skip_while(|row| row.is_empty());
    let height = rows().count();
    if height == 0 {
        return Err(Problem::new("there is no grid; the smallest level is an `@` above a `#`"));
    }
    let width = rows().take(MAX_SIDE).map(|row| row.chars().count()).max().unwrap_or(0);
    let name = Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
    let mut spec = LevelSpec::new(&name, Terrain::new(width, height)?);

    let roles = roles(settings, kinds);
    for (row, line) in rows().enumerate() {
        for (column, (offset, glyph)) in line.char_indices().enumerate() {
            let (cell, place) = (ivec2(column as i32, row as i32), || source.place_of(&line[offset..]));
            match roles.get(&glyph).ok_or_else(|| unknown_glyph(glyph, line, &roles).at(place()))? {
                Role::Tile(tile) => spec.terrain.set(cell, *tile),
                Role::Start => match spec.start.replace(cell) {
                    Some(first) if !settings.has_start() => {
                        let line = place().line() - (cell.y - first.y) as usize;
                        let cause = format!("a second start; the first is at line {line}, column {}", first.x + 1);
                        return Err(Problem::new(cause).at(place()));
                    }
                    _ => {}
                },
                Role::Thing { kind, parameters } => spec.add(Thing {
                    parameters: parameters.clone(),
                    glyph: Some(glyph),
                    place: Some(place()),
                    ..Thing::new(kind, Area::of_cell(cell))
                })?,
            }
        }
    }
    Ok(spec)
}

fn roles(settings: &Settings, kinds: &Kinds) -> BTreeMap<char, Role> {
    let usual = GLYPHS.into_iter().filter_map(|(glyph, name)| Some((glyph, Role::named(name, kinds).ok()?)));
    let own = settings.legend.iter().filter_map(|(selector, entry)| match selector {
        Selector::Glyph(glyph) => Some((*glyph, entry.role.clone())),
        _ => None,
    });
    usual.chain(own).collect()
}

fn unknown_glyph(glyph: char, line: &str, roles: &BTreeMap<char, Role>) -> Problem {
    if glyph == '\t' {
        return Problem::new("a tab in the grid has no one width; write empty cells as dots");
    }
    if line.trim() == FENCE || line.contains(" = ") {
        return Problem::new("settings must come first in the file, between two `+++` lines");
    }
    let known: Vec<String> = roles.keys().filter(|&&glyph| glyph != ' ').map(char::to_string).collect();
    let code = if glyph.is_ascii_graphic() { String::new() } else { format!(" (U+{:04X})", u32::from(glyph)) };
    Problem::new(format!(
        "unknown glyph `{glyph}`{code}; give it a kind under `[legend]`, or use one of {}",
        known.join(" ")
    ))
}
