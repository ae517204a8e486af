//! `boxhop inspect`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use glam::{IVec2, ivec2};
use serde::Serialize;

use super::arguments::LevelArguments;
use super::output;
use super::output_file::{Output, Overwrite};
use crate::check::{Options, describe_retuning, fit, has_goal};
use crate::engine::{escape_control_characters, one_line, printable};
use crate::format::edits::{LegendEdit, apply_edits, with_line_endings_of};
use crate::format::{Files, LevelName};
use crate::rules::{self, Kind, Kinds, Level, Problem, Thing, Tile, cell_of};

const FIT_TIME: Duration = Duration::from_secs(30);

/// Show how a level or a map was read: its grid, start and goal, and all that was guessed or left out
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boxhop inspect cave.tmx\n  boxhop inspect game.ldtk --room Cellar --json\n  \
                        boxhop inspect cave.tmx --write-legend --fit")]
pub struct Arguments {
    /// A text level, a Tiled map, an LDtk project, or the name of a built-in level
    level: PathBuf,
    #[arg(hide = true)]
    extra_levels: Vec<PathBuf>,
    #[command(flatten)]
    reading: LevelArguments,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Add the guesses to the legend in use, or to a new NAME.legend.toml, for you to edit
    #[arg(long, group = "legend_text", conflicts_with = "json")]
    write_legend: bool,
    /// Print what --write-legend would write
    #[arg(long, group = "legend_text", conflicts_with = "json")]
    print_legend: bool,
    /// With either, add the least tuning found with which the level is won or, with no goal, got round
    #[arg(long, requires = "legend_text")]
    fit: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Serialize)]
struct Reading<'a> {
    name: &'a str,
    width: i32,
    height: i32,
    /// Terrain only.
    grid: Vec<String>,
    start: [i32; 2],
    goal: Option<Goal>,
    counts: BTreeMap<&'a str, usize>,
    /// How many cells there are of each kind of terrain.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    terrain: BTreeMap<&'a str, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<Room<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Room<'a> {
    name: &'a str,
    /// Its column, row, width and height.
    r#box: [i32; 4],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Goal {
    Cell([i32; 2]),
    Edge(&'static str),
}

pub fn run(arguments: &Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    super::arguments::require_one_input("inspect", &arguments.level, &arguments.extra_levels)?;
    let (name, mut files) = (arguments.reading.name(&arguments.level), Files::default());
    if arguments.print_legend {
        return output::print(escape_control_characters(legend(&name, arguments.fit, kinds)?.trim_end()))
            .map(|()| ExitCode::SUCCESS);
    } else if arguments.write_legend {
        return write_legend(&name, arguments, kinds).map(|()| ExitCode::SUCCESS);
    }
    let level = name.load(kinds, &mut files)?;
    output::mention_needs(&level, &name);
    let reading = Reading::of(&level);
    match arguments.json {
        true => output::print_json(&reading)?,
        false => output::print(printable(&reading.plain(&level, kinds, name.legend_in_use(&files))))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The legend in use with the guesses, and with the moves that the level was drawn for if it is to be `fitted`.
fn legend(name: &LevelName, fitted: bool, kinds: &Kinds) -> Result<String, Problem> {
    let text = name.guessed_legend(kinds, &mut Files::without_pixels())?;
    if !fitted {
        return Ok(text);
    }
    let level = name.load(kinds, &mut Files::without_pixels())?;
    let job = if has_goal(&level) { "wins" } else { "gets round" };
    let changes = fit(&level, &Options { time: Some(FIT_TIME), ..Options::default() });
    output::note(match changes.as_deref() {
        None => format!("no tuning was found with which he {job} the level; `boxhop inspect` shows how it was read"),
        Some([]) => format!("he {job} the level with the tuning that it has"),
        Some(changes) => format!("he {job} the level with {}", describe_retuning(changes)),
    });
    apply_edits(
        &text,
        &Vec::from_iter(changes.into_iter().flatten().map(|(name, value)| LegendEdit::SetTuning(name, value))),
    )
}

fn write_legend(name: &LevelName, arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let path = name.legend_to_write(&Files::default());
    let path =
        path.ok_or_else(|| Problem::new("a built-in level has no legend beside it; name one with `--legend`"))?;
    let output =
        Output::new(&path, &Files { paths: vec![name.path.clone()], ..Files::default() }, arguments.overwrite)?;
    let old = if path.exists() { Files::default().read_bytes(&path)? } else { Vec::new() };
    // The legend that `--legend` names may be yet to be made.
    let name = LevelName { legend: name.legend.clone().filter(|legend| legend.exists()), ..name.clone() };
    let new = with_line_endings_of(&old, &legend(&name, arguments.fit, kinds)?);
    if new.as_bytes() == old {
        output::note(format!("there is no guess to add to {}", path.display()));
    } else {
        output.write(new.as_bytes())?;
        output::note(format!("the guesses are in {}; a line that begins with `#` is switched off", path.display()));
    }
    Ok(())
}

impl<'a> Reading<'a> {
    fn of(level: &'a Level) -> Self {
        let (spec, size) = (level.spec(), level.terrain().size());
        let mut counts = BTreeMap::new();
        spec.things.iter().for_each(|thing| *counts.entry(thing.kind.as_str()).or_default() += 1);
        let mut terrain = BTreeMap::new();
        material_cells(level).for_each(|(_, material)| *terrain.entry(material.kind.as_str()).or_default() += 1);
        let goal = |goal: &Thing| match goal.area == spec.right_edge_goal_area() {
            true => Goal::Edge("right-edge"),
            false => Goal::Cell(goal.area.standing_cell().into()),
        };
        let cells = level.terrain().stepped();
        let glyph = |cell| if cells.is_between_rooms(cell) { '.' } else { cells.get(cell).glyph() };
        let room = |room: &'a rules::Room| {
            let (corner, size) = (cell_of(room.area.min), cell_of(room.area.size()));
            Room { name: &room.name, r#box: [corner.x, corner.y, size.x, size.y] }
        };
        Self {
            name: &spec.name,
            width: size.x,
            height: size.y,
            grid: (0..size.y).map(|row| (0..size.x).map(|column| glyph(ivec2(column, row))).collect()).collect(),
            rooms: cells.rooms().iter().map(room).collect(),
            start: level.start().into(),
            goal: spec.things.iter().find(|thing| thing.kind == "goal").map(goal),
            counts,
            terrain,
            notes: level.notes().chain(spec.look.art.notes().iter().map(|note| note.as_str())).map(one_line).collect(),
        }
    }

    fn plain(&self, level: &Level, kinds: &Kinds, legend: Option<PathBuf>) -> String {
        let mut lines = vec![format!("{}: {} x {} cells", one_line(self.name), self.width, self.height), String::new()];
        lines.extend(self.grid_with_things(level, kinds).into_iter().chain([String::new()]));
        lines.extend(legend.map(|path| format!("legend  {}", one_line(&path.to_string_lossy()))));
        lines.push(format!("start   {:?}", self.start));
        lines.push(match self.goal {
            Some(Goal::Cell(cell)) => format!("goal    {cell:?}"),
            Some(Goal::Edge(edge)) => format!("goal    {edge}"),
            None => "goal    none: the level can be played, but not won".into(),
        });
        lines.extend(listed(&self.counts, &level.spec().things).map(|list| format!("things  {list}")));
        lines.extend(listed(&self.terrain, &level.spec().materials).map(|list| format!("terrain {list}")));
        for Room { name, r#box: [column, row, width, height] } in &self.rooms {
            lines.push(format!("room    {}: {width} x {height} at [{column}, {row}]", one_line(name)));
        }
        if !self.notes.is_empty() {
            lines.push("\nnotes".into());
            lines.extend(self.notes.iter().map(|note| format!("  {note}")));
        }
        lines.join("\n")
    }

    fn grid_with_things(&self, level: &Level, kinds: &Kinds) -> Vec<String> {
        let terrain = level.terrain();
        // A ladder or spikes in water show as they are.
        let shows = |(cell, material): &(IVec2, &Thing)| {
            let tile = terrain.stepped().get(*cell);
            tile <= Tile::Decor || kinds.get(&material.kind).and_then(Kind::tile) == Some(tile)
        };
        let things = level.spec().things.iter().map(|thing| (thing.area.standing_cell(), thing));
        let marks = material_cells(level).filter(shows).chain(things).map(|(cell, thing)| (cell, glyph(thing)));
        let mut rows: Vec<Vec<char>> = self.grid.iter().map(|row| row.chars().collect()).collect();
        let shaped = terrain.bounds().cells().take_while(|_| !terrain.shapes().is_empty());
        let shaped = shaped.map(|cell| (cell, terrain.glyph(cell)));
        let beyond = terrain.bounds().cells().filter(|&cell| terrain.is_between_rooms(cell)).map(|cell| (cell, ' '));
        for (cell, glyph) in
            shaped.chain(beyond).chain(marks).chain([(level.start(), '@')]).filter(|&(cell, _)| terrain.has_cell(cell))
        {
            rows[cell.y as usize][cell.x as usize] = glyph;
        }
        rows.into_iter().map(String::from_iter).collect()
    }
}

fn material_cells(level: &Level) -> impl Iterator<Item = (IVec2, &Thing)> {
    let materials = &level.spec().materials;
    level
        .terrain()
        .stepped()
        .materials()
        .filter_map(|(cell, number)| Some((cell, materials.get(usize::from(number) - 1)?)))
}

/// `2 coin (o), 1 goal (G)`, unless there are none.
fn listed(counts: &BTreeMap<&str, usize>, things: &[Thing]) -> Option<String> {
    let counted = counts.iter().map(|(&kind, count)| {
        let glyphs: BTreeSet<char> = things.iter().filter(|it| it.kind == kind).map(glyph).collect();
        format!("{count} {kind} ({})", String::from_iter(glyphs))
    });
    (!counts.is_empty()).then(|| Vec::from_iter(counted).join(", "))
}

fn glyph(thing: &Thing) -> char {
    thing.glyph.or(thing.kind.chars().next()).unwrap_or('?')
}
