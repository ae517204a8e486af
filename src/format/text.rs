//! Text levels: a grid of glyphs, with optional settings above it between two `+++` lines.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::{ops::Range, sync::Arc};

use glam::{IVec2, ivec2};

use super::legend::{self, Role, Selector, glyphs};
use super::text_hints::{self, FENCE};
use super::{Files, edits::LegendSuggestion, marks::no_such_room, settings::LevelSettings, slope::Slope, toml_tree};
use crate::rules::{Area, Kind, Kinds, LevelSpec, Problem, SourceText, TILE, Terrain, Thing, Tile};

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
const SLOPES: [(char, [f64; 2]); 2] = [('/', Slope::RISING), ('\\', Slope::FALLING)];

/// Reads a text level from a string. Any images that it names are on the disk, from the working folder.
pub fn parse_level(text: &str, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    let source = &SourceText::new("level", text.trim_start_matches('\u{feff}'));
    TextReader { source, game_settings: LevelSettings::default(), legend: None, kinds }.spec(&mut Files::default())
}

/// A text level's file, and what to read it by.
pub struct TextReader<'a> {
    pub source: &'a Arc<SourceText>,
    /// The settings of its game.
    pub game_settings: LevelSettings,
    pub legend: Option<&'a Arc<SourceText>>,
    pub kinds: &'a Kinds,
}

impl TextReader<'_> {
    /// Its settings with the legend's laid over them, and its grid without the blank lines round it.
    fn open(&self, files: &mut Files) -> Result<(LevelSettings, &str), Problem> {
        let ((header, grid), mut settings) = (split(self.source)?, self.game_settings.clone());
        settings.overlay(&toml_tree::parse_span(self.source, header)?, &self.source.path, self.kinds, files)?;
        self.legend.map_or(Ok(()), |legend| settings.overlay_legend_file(legend, self.kinds, files))?;
        Ok((settings, without_blank_lines(grid)))
    }

    pub fn spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (settings, grid) = self.open(files)?;
        settings.check_rooms(|room| Err(no_such_room(room)))?;
        let mut found = read_grid(self.source, grid, &settings, self.kinds)?;
        // One legend may serve many levels, so a glyph that this one lacks is worth no note.
        found
            .notes
            .extend(legend::unused_key_notes(&settings.legend, |selector| matches!(selector, Selector::Glyph(_))));
        settings.apply(found)
    }

    /// A legend's line for each glyph of the grid that no legend has yet.
    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<LegendSuggestion>, Problem> {
        let ((settings, grid), mut found) = (self.open(files)?, BTreeSet::new());
        found.extend(rows(grid).flat_map(glyphs).map(|(_, glyph)| glyph));
        let terrain =
            self.kinds.placeable().filter(|kind| kind.tile().is_some()).map(|kind| format!(", {}", kind.name()));
        let unknown = format!("unknown: choose its kind, such as solid{}", String::from_iter(terrain));
        let suggestion = |glyph: char| {
            let usual = GLYPHS.iter().find(|&&(usual, _)| usual == glyph);
            let (role, comment) = usual.map_or(("decor", &*unknown), |&(_, role)| (role, "as usual"));
            // A line for a usual glyph would overrule whatever the level's own legend is later given for it.
            LegendSuggestion { key: glyph.into(), role, comment: comment.into(), is_active: usual.is_none() }
        };
        let is_settled =
            |it: char| settings.legend.contains_key(&Selector::Glyph(it)) || SLOPES.iter().any(|usual| usual.0 == it);
        Ok(found.into_iter().filter(|&it| !is_settled(it)).map(suggestion).collect())
    }
}

/// The glyph that a text level has for a kind without any legend.
pub(super) fn default_glyph(kind: &str) -> Option<char> {
    GLYPHS.iter().find(|&&(_, name)| name == kind).map(|&(glyph, _)| glyph)
}

/// A line of spaces as wide as the grid is a row, not a blank line.
fn without_blank_lines(grid: &str) -> &str {
    let spaces = " ".repeat(width(grid));
    let is_blank = |line: &&str| line.trim().is_empty() && (spaces.is_empty() || !line.starts_with(&spaces));
    let grid = &grid[grid.split_inclusive('\n').take_while(is_blank).map(str::len).sum()..];
    &grid[..grid.len() - grid.split_inclusive('\n').rev().take_while(is_blank).map(str::len).sum::<usize>()]
}

fn width(grid: &str) -> usize {
    let length = |row: &str| if row.is_ascii() { row.len() } else { glyphs(row).count() };
    rows(grid).map(length).max().unwrap_or(0)
}

fn rows(grid: &str) -> impl Iterator<Item = &str> {
    grid.lines().map(str::trim_end)
}

/// The span of the settings, and the text after them.
fn split(source: &Arc<SourceText>) -> Result<(Range<usize>, &str), Problem> {
    let text = source.text.as_str();
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len()..end, line.trim())
    });
    let Some((opening, _)) = lines.find(|&(_, line)| line == FENCE) else { return Ok((0..0, text)) };
    let above = &text[..opening.start];
    if !above.trim().is_empty() && !text_hints::are_comments(above) {
        return Ok((0..0, text));
    }
    match lines.find(|&(_, line)| line == FENCE) {
        Some((closing, _)) => Ok((opening.end..closing.start, &text[closing.end..])),
        None => Err(Problem::new("the settings that begin here need a closing `+++` line")
            .at(source.position_at(opening.start))),
    }
}

fn read_grid(
    source: &Arc<SourceText>,
    grid: &str,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<LevelSpec, Problem> {
    if grid.is_empty() {
        return Err(Problem::new("there is no grid; the smallest level is an `@` above a `#`"));
    }
    if let Some((comment, cause)) = text_hints::comment_of_glyphs(grid) {
        return Err(Problem::new(cause).at(source.position_of(comment)));
    }
    let mut spec = LevelSpec::new(&source.stem(), Terrain::new(width(grid), rows(grid).count())?);

    let (roles, mut materials) = (roles(settings, kinds), BTreeMap::new());
    let mut slopes = Vec::new();
    for (row, line) in rows(grid).enumerate() {
        for (column, (offset, glyph)) in glyphs(line).enumerate() {
            let (cell, place) = (ivec2(column as i32, row as i32), || source.position_of(&line[offset..]));
            match roles.get(&glyph).ok_or_else(|| unknown_glyph(glyph, line, offset, &roles).at(place()))? {
                Role::Tile(tile) => spec.terrain.set(cell, *tile),
                Role::Slope(slope) if !settings.shapes_as_cells => {
                    slopes.push((cell, *slope));
                    Terrain::check_shape_count(slopes.len()).map_err(|problem| problem.at(place()))?;
                }
                Role::Slope(slope) => spec.terrain.set(cell, slope.tile()),
                Role::Start => match spec.start.replace(cell) {
                    Some(first) if !settings.has_start() => {
                        let line = place().line() - (cell.y - first.y) as usize;
                        let cause = format!("a second start; the first is at line {line}, column {}", first.x + 1);
                        return Err(Problem::new(cause).at(place()));
                    }
                    _ => {}
                },
                Role::Thing { kind, parameters } => {
                    let thing = || Thing {
                        parameters: parameters.clone(),
                        glyph: Some(glyph),
                        key: Some(glyph.to_string().into()),
                        place: Some(place()),
                        ..Thing::new(kind, Area::of_cell(cell))
                    };
                    let Some(tile) = kinds.get(kind).and_then(Kind::tile) else {
                        spec.add(thing())?;
                        continue;
                    };
                    let number = match materials.entry(glyph) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => *new.insert(spec.intern_material(&thing())?),
                    };
                    spec.terrain.set(cell, tile);
                    spec.terrain.set_material(cell, number);
                }
            }
        }
    }
    if !materials.is_empty() {
        let is_occupied =
            |glyph| !matches!(roles.get(&glyph), Some(Role::Tile(Tile::Empty | Tile::Solid | Tile::OneWay)));
        for (row, line) in (0..).zip(rows(grid)) {
            submerge(&mut spec.terrain, row, &Vec::from_iter(glyphs(line).map(|(_, glyph)| is_occupied(glyph))));
        }
    }
    if !slopes.is_empty() {
        let (mut shapes, mut stepped) = (Vec::new(), spec.terrain.clone());
        for (cell, slope) in slopes {
            shapes.extend(slope.shapes()?.into_iter().map(|shape| shape.moved(cell * TILE)));
            stepped.set(cell, slope.tile());
        }
        spec.terrain = spec.terrain.with_shapes(shapes, stepped)?;
    }
    Ok(spec)
}

/// A cell has one glyph, so what stands in water would leave a hole in it. Each cell of a `row` that is `occupied` takes
/// any material that isn't ground from above it, or, if there is no air at either end of its run, from beside or above that.
fn submerge(terrain: &mut Terrain, row: i32, occupied: &[bool]) {
    let liquid = |terrain: &Terrain, cell| if terrain.get(cell) < Tile::OneWay { terrain.material(cell) } else { 0 };
    let is_dry = |column: usize| occupied[column] && terrain.material(ivec2(column as i32, row)) == 0;
    let (dry, mut end): (Vec<bool>, i32) = ((0..occupied.len()).map(is_dry).collect(), 0);
    for run in dry.chunk_by(|one, next| one == next) {
        let columns = end..end + run.len() as i32;
        end = columns.end;
        let sides = [columns.start - 1, end].map(|column| ivec2(column, row));
        let is_air = |cell| terrain.get(cell) != Tile::Solid && liquid(terrain, cell) == 0;
        let beside = if sides.into_iter().any(is_air) {
            0
        } else {
            let above = columns.clone().map(|column| ivec2(column, row - 1));
            sides.into_iter().chain(above).map(|it| liquid(terrain, it)).fold(0, u8::max)
        };
        for cell in columns.filter(|_| run[0]).map(|column| ivec2(column, row)) {
            let number = Some(liquid(terrain, cell - IVec2::Y)).filter(|&above| above != 0).unwrap_or(beside);
            terrain.set_material(cell, number);
        }
    }
}

fn roles(settings: &LevelSettings, kinds: &Kinds) -> BTreeMap<char, Role> {
    let usual = GLYPHS.into_iter().filter_map(|(glyph, name)| Some((glyph, Role::named(name, kinds).ok()?)));
    let own = settings.legend.iter().filter_map(|(selector, entry)| match selector {
        Selector::Glyph(glyph) => Some((*glyph, entry.role.clone())),
        _ => None,
    });
    let slopes =
        SLOPES.map(|(glyph, heights)| (glyph, Role::Slope(Slope { heights: Some(heights), ..Slope::default() })));
    usual.chain(slopes).chain(own).collect()
}

fn unknown_glyph(glyph: char, line: &str, offset: usize, roles: &BTreeMap<char, Role>) -> Problem {
    if let Some(cause) = text_hints::cause_of_unknown_glyph(line, offset) {
        return Problem::new(cause);
    }
    let known: Vec<String> = roles.keys().filter(|&&glyph| glyph != ' ').map(char::to_string).collect();
    let code = if glyph.is_ascii_graphic() { String::new() } else { format!(" (U+{:04X})", u32::from(glyph)) };
    Problem::new(format!(
        "unknown glyph `{glyph}`{code}; give it a kind under `[legend]`, or use one of {}",
        known.join(" ")
    ))
}
