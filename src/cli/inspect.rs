//! `boxhop inspect`: shows how a level was read, and saves the guesses about a map in a legend.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use glam::{IVec2, ivec2};
use serde::Serialize;

use super::console;
use super::level_arguments::{LevelArguments, require_one_input};
use super::level_notes::needs_note;
use super::output_file::{OutputFile, Overwrite};
use crate::check::{Options, Retuning, check, fit, has_goal};
use crate::engine::{escape_control_characters, one_line, printable};
use crate::format::edits::{LegendEdit, apply_edits, with_line_endings_of};
use crate::format::{Files, LevelName};
use crate::rules::{Detail, Doubt, GameState, Kind, Kinds, Level, Problem, Room, Thing, Tile, cell_of};

/// The longest time that `--fit` searches for a tuning.
const FIT_TIME: Duration = Duration::from_secs(30);

/// Show how boxhop read a level or a map: its grid, its start and goal, and everything that was guessed or left out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boxhop inspect cave.tmx
  boxhop inspect game.ldtk --room Cellar --json
  boxhop inspect cave.tmx --write-legend --fit")]
pub struct Arguments {
    /// One text level, Tiled map or LDtk project, or the name of a built-in level
    level: PathBuf,
    /// Accepted only in order to explain that the command takes one level
    #[arg(hide = true)]
    extra_levels: Vec<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Add the guesses to the level's legend, or to a new NAME.legend.toml, so that you can edit them
    #[arg(long, group = "legend_text", conflicts_with = "json")]
    write_legend: bool,
    /// Print what --write-legend would write
    #[arg(long, group = "legend_text", conflicts_with = "json")]
    print_legend: bool,
    /// With --write-legend or --print-legend: also add the smallest change of tuning found that lets the player win
    /// the level, or get around it if it has no goal
    #[arg(long, requires = "legend_text")]
    fit: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// `--write-legend` was used on a built-in level, which has no folder to put a legend in.
#[derive(Debug)]
pub struct BuiltInLevelHasNoLegend;

impl Detail for BuiltInLevelHasNoLegend {}

/// A remark about the legend that `inspect` has made.
#[derive(Debug)]
pub enum LegendNote {
    /// The result of `--fit`: `None` if no tuning was found, and an empty list if the present one is enough.
    Fitted {
        has_goal: bool,
        changes: Option<Retuning>,
        /// A piece of the map that leaves the verdict unknown even with that tuning.
        doubt: Option<Box<Doubt>>,
    },
    NothingToAdd(PathBuf),
    Written(PathBuf),
}

/// What `inspect` reports about a level. The fields' names are those of its JSON.
#[derive(Serialize)]
pub struct LevelSummary<'a> {
    pub name: &'a str,
    pub width: i32,
    pub height: i32,
    /// The terrain without the entities, as one string for each row.
    pub grid: Vec<String>,
    pub start: [i32; 2],
    pub goal: Option<GoalPosition>,
    /// The number of placed things of each kind.
    pub counts: BTreeMap<&'a str, usize>,
    /// The number of cells of each material, such as ice or water.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub terrain: BTreeMap<&'a str, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<RoomSummary<'a>>,
    pub notes: Vec<String>,
}

/// The name and the extent of one room of a joined level.
#[derive(Serialize)]
pub struct RoomSummary<'a> {
    pub name: &'a str,
    /// The room's column, row, width and height, in cells.
    #[serde(rename = "box")]
    pub bounds: [i32; 4],
}

/// Where a level's goal is.
#[derive(Serialize)]
#[serde(untagged)]
pub enum GoalPosition {
    Cell([i32; 2]),
    /// A whole edge of the level, by the name that the `goal` setting uses for it.
    Edge(&'static str),
}

/// What `inspect` prints for a person to read: a [`LevelSummary`], with a picture of the level and a key to its glyphs.
pub struct ReadableSummary<'a> {
    pub summary: &'a LevelSummary<'a>,
    /// The rows of the grid, with the entities and the start drawn in.
    pub picture: Vec<String>,
    /// The legend file that was used, if any.
    pub legend: Option<PathBuf>,
    pub things: Vec<KindCount<'a>>,
    pub materials: Vec<KindCount<'a>>,
}

/// How many things or cells of one kind a level has, and the glyphs that stand for them in its picture.
pub struct KindCount<'a> {
    pub kind: &'a str,
    pub count: usize,
    pub glyphs: BTreeSet<char>,
}

/// Prints how a level was read or, with a legend option, prints or writes the legend of its guesses.
pub fn run(arguments: &Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    require_one_input("inspect", &arguments.level, &arguments.extra_levels)?;
    let name = arguments.level_options.level_name(&arguments.level);
    if arguments.print_legend {
        let legend = legend_with_guesses(&name, arguments.fit, kinds)?;
        console::print_line(escape_control_characters(legend.trim_end()))?;
    } else if arguments.write_legend {
        write_legend(&name, arguments, kinds)?;
    } else {
        print_summary(&name, arguments.json, kinds)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Loads a level and prints what is in it, as JSON or as text.
fn print_summary(name: &LevelName, as_json: bool, kinds: &Kinds) -> Result<(), Problem> {
    let mut files = Files::default();
    let level = name.load(kinds, &mut files)?;
    console::print_notes(needs_note(&level, name));
    let summary = LevelSummary::new(&level);
    if as_json {
        return console::print_json(&summary);
    }
    let readable = ReadableSummary {
        summary: &summary,
        picture: draw_things_on_grid(&summary.grid, &level, kinds),
        legend: name.legend_in_use(&files),
        things: with_glyphs(&summary.counts, &level.spec().things),
        materials: with_glyphs(&summary.terrain, &level.spec().materials),
    };
    console::print_line(printable(&readable.to_string()))
}

/// Returns the text of a level's legend, its file of settings, with boxhop's guesses about the map written into it so
/// that the user can edit them.
///
/// If `fit_tuning` is set, it also searches for movement settings with which the level can be played, and adds those.
fn legend_with_guesses(name: &LevelName, fit_tuning: bool, kinds: &Kinds) -> Result<String, Problem> {
    let text = name.guessed_legend(kinds, &mut Files::without_pixels())?;
    if !fit_tuning {
        return Ok(text);
    }
    let level = name.load(kinds, &mut Files::without_pixels())?;
    let changes = fit(&level, &Options { time: Some(FIT_TIME), ..Options::default() });
    let doubt = changes.as_ref().and_then(|changes| doubt_left_after(changes, &level)).map(Box::new);
    console::print_note(LegendNote::Fitted { has_goal: has_goal(&level), changes: changes.clone(), doubt });
    let edits: Vec<LegendEdit> =
        changes.unwrap_or_default().into_iter().map(|(setting, value)| LegendEdit::SetTuning(setting, value)).collect();
    apply_edits(&text, &edits)
}

/// Returns the guess about a map that keeps `check` from a verdict once `level` has these `changes` to its tuning, if any does.
fn doubt_left_after(changes: &Retuning, level: &Level) -> Option<Doubt> {
    let retuned = level.rebuilt_with(|spec| {
        for (name, value) in changes {
            spec.tuning.set(name, value.clone());
        }
    });
    check(&GameState::new(retuned.ok()?), &Options::default()).ok()?.doubt().cloned()
}

/// Carries out `--write-legend`: adds boxhop's guesses about a map to its legend, the file of settings beside it. It
/// creates the file if there is none.
fn write_legend(name: &LevelName, arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let path = name.legend_to_write(&Files::default()).ok_or_else(|| Problem::new(BuiltInLevelHasNoLegend))?;
    // The legend is read too, but it is meant to be replaced, so only the level counts as an input.
    let inputs = Files { paths: vec![name.path.clone()], ..Files::default() };
    let file = OutputFile::new(&path, &inputs, arguments.overwrite)?;
    let old_bytes = if path.exists() { Files::default().read_bytes(&path)? } else { Vec::new() };

    // `--legend` may name a file that doesn't exist yet, which mustn't stop the level from loading.
    let name = LevelName { legend: name.legend.clone().filter(|legend| legend.exists()), ..name.clone() };
    let new_text = with_line_endings_of(&old_bytes, &legend_with_guesses(&name, arguments.fit, kinds)?);
    if new_text.as_bytes() == old_bytes {
        console::print_note(LegendNote::NothingToAdd(path));
    } else {
        file.write(new_text.as_bytes())?;
        console::print_note(LegendNote::Written(path));
    }
    Ok(())
}

impl<'a> LevelSummary<'a> {
    /// Collects the facts that `inspect` reports about `level`.
    fn new(level: &'a Level) -> Self {
        let spec = level.spec();
        let goal = spec.things.iter().find(|thing| thing.kind == "goal").map(|goal| {
            if goal.area == spec.right_edge_goal_area() {
                GoalPosition::Edge("right-edge")
            } else {
                GoalPosition::Cell(goal.area.standing_cell().into())
            }
        });
        let mut notes: Vec<String> = level.notes().map(one_line).collect();
        notes.extend(
            spec.assumptions.iter().filter(|guess| guess.affects_a_win).map(|guess| one_line(&guess.to_string())),
        );
        notes.extend(spec.look.art.notes().iter().map(|note| one_line(note.as_str())));
        Self {
            name: &spec.name,
            width: level.terrain().size().x,
            height: level.terrain().size().y,
            grid: terrain_rows(level),
            start: level.start().into(),
            goal,
            counts: count_by_kind(spec.things.iter()),
            terrain: count_by_kind(material_cells(level).map(|(_, material)| material)),
            rooms: level.terrain().stepped().rooms().iter().map(RoomSummary::new).collect(),
            notes,
        }
    }
}

impl<'a> RoomSummary<'a> {
    fn new(room: &'a Room) -> Self {
        let corner = cell_of(room.area.min);
        let size = cell_of(room.area.size());
        Self { name: &room.name, bounds: [corner.x, corner.y, size.x, size.y] }
    }
}

/// Writes a level's terrain as the rows of a text level, with slopes as whole cells and no entities.
fn terrain_rows(level: &Level) -> Vec<String> {
    // `stepped` is the terrain with steps of whole cells in place of slopes.
    let terrain = level.terrain().stepped();
    let size = level.terrain().size();
    let glyph_at = |cell| if terrain.is_between_rooms(cell) { '.' } else { terrain.get(cell).glyph() };
    (0..size.y).map(|row| (0..size.x).map(|column| glyph_at(ivec2(column, row))).collect()).collect()
}

/// Draws a level's slopes, materials, entities and start over `grid`, its rows of plain terrain. Each of those covers
/// the ones before it. Cells between rooms become spaces.
fn draw_things_on_grid(grid: &[String], level: &Level, kinds: &Kinds) -> Vec<String> {
    let terrain = level.terrain();
    let mut rows: Vec<Vec<char>> = grid.iter().map(|row| row.chars().collect()).collect();
    let mut draw = |cell: IVec2, glyph: char| {
        if terrain.has_cell(cell) {
            rows[cell.y as usize][cell.x as usize] = glyph;
        }
    };
    let has_slopes = !terrain.shapes().is_empty();
    for cell in terrain.bounds().cells() {
        if terrain.is_between_rooms(cell) {
            draw(cell, ' ');
        } else if has_slopes {
            draw(cell, terrain.glyph(cell));
        }
    }
    for (cell, material) in material_cells(level) {
        // A ladder or spikes that lie in water keep their own glyph.
        let tile = terrain.stepped().get(cell);
        if tile <= Tile::Decor || kinds.get(&material.kind).and_then(Kind::tile) == Some(tile) {
            draw(cell, glyph_of(material));
        }
    }
    for thing in &level.spec().things {
        draw(thing.area.standing_cell(), glyph_of(thing));
    }
    draw(level.start(), '@');
    rows.into_iter().map(String::from_iter).collect()
}

/// Returns each cell of a level that is made of a material, such as ice or water, with that material.
fn material_cells(level: &Level) -> impl Iterator<Item = (IVec2, &Thing)> {
    let materials = &level.spec().materials;
    let numbered_cells = level.terrain().stepped().materials();
    // Materials are numbered from 1, since 0 means that a cell has none.
    numbered_cells.filter_map(|(cell, number)| Some((cell, materials.get(usize::from(number) - 1)?)))
}

/// Counts how many of `things` there are of each kind.
fn count_by_kind<'a>(things: impl Iterator<Item = &'a Thing>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for thing in things {
        *counts.entry(thing.kind.as_str()).or_default() += 1;
    }
    counts
}

/// Pairs the count of each kind with the glyphs that `things` of that kind are drawn with.
fn with_glyphs<'a>(counts: &BTreeMap<&'a str, usize>, things: &[Thing]) -> Vec<KindCount<'a>> {
    let mut result = Vec::new();
    for (&kind, &count) in counts {
        let glyphs = things.iter().filter(|thing| thing.kind == kind).map(glyph_of).collect();
        result.push(KindCount { kind, count, glyphs });
    }
    result
}

/// Returns the character to draw `thing` with: its glyph in a text level, or else the first letter of its kind.
fn glyph_of(thing: &Thing) -> char {
    thing.glyph.or(thing.kind.chars().next()).unwrap_or('?')
}
