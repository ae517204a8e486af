//! Turns the grid of a text level into terrain and things.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, ivec2};

use super::submerge::submerge_row;
use super::{DEFAULT_GLYPHS, TextLevelError, hints};
use crate::format::legend::{Role, Selector, glyphs};
use crate::format::settings::{LevelSettings, Slope};
use crate::rules::{Area, FilePosition, Kind, Kinds, LevelSpec, Problem, SourceText, TILE, Terrain, Thing, Tile};

/// The slopes that need no legend, with the heights of their left and right sides.
pub const DEFAULT_SLOPES: [(char, [f64; 2]); 2] = [('/', Slope::RISING), ('\\', Slope::FALLING)];

/// Splits a grid into its rows, without the white space at their ends.
pub fn rows(grid: &str) -> impl Iterator<Item = &str> {
    grid.lines().map(str::trim_end)
}

/// Returns the number of cells in the longest row of `grid`.
fn width(grid: &str) -> usize {
    let cell_count = |row: &str| if row.is_ascii() { row.len() } else { glyphs(row).count() };
    rows(grid).map(cell_count).max().unwrap_or(0)
}

/// Removes the blank lines above and below `grid`. A line of spaces as wide as the grid is a row of air, and stays.
pub fn trim_blank_lines(grid: &str) -> &str {
    let row_of_air = " ".repeat(width(grid));
    let is_blank = |line: &&str| line.trim().is_empty() && (row_of_air.is_empty() || !line.starts_with(&row_of_air));
    let bytes_above: usize = grid.split_inclusive('\n').take_while(is_blank).map(str::len).sum();
    let grid = &grid[bytes_above..];
    let bytes_below: usize = grid.split_inclusive('\n').rev().take_while(is_blank).map(str::len).sum();
    &grid[..grid.len() - bytes_below]
}

/// Builds a level's terrain, start and things from `grid`, which must be a slice of the text of `source`.
pub fn read(
    source: &Arc<SourceText>,
    grid: &str,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<LevelSpec, Problem> {
    if grid.is_empty() {
        return Err(Problem::new(TextLevelError::NoGrid));
    }
    if let Some(comment) = hints::find_comment_made_of_glyphs(grid) {
        return Err(Problem::new(TextLevelError::RowLooksLikeComment).at(source.position_of(comment)));
    }
    let roles = glyph_roles(settings, kinds);
    let mut spec = LevelSpec::new(&source.stem(), Terrain::new(width(grid), rows(grid).count())?);
    spec.grid_position = Some(source.position_of(grid));
    let mut builder = GridBuilder { source, settings, kinds, spec, slopes: Vec::new(), materials: BTreeMap::new() };

    for (row, line) in (0..).zip(rows(grid)) {
        for (column, (offset, glyph)) in (0..).zip(glyphs(line)) {
            let cell = GridCell { cell: ivec2(column, row), glyph, rest_of_line: &line[offset..] };
            let Some(role) = roles.get(&glyph) else {
                let known = roles.keys().copied().filter(|&known| known != ' ').collect();
                let error = hints::explain_unknown_glyph(line, offset);
                let error = error.unwrap_or(TextLevelError::UnknownGlyph { glyph, known });
                return Err(Problem::new(error).at(builder.position(&cell)));
            };
            builder.add(&cell, role)?;
        }
    }
    // A cell has only one glyph, so a coin or a ladder in a pool would leave a dry hole. Fill those with the liquid.
    if !builder.materials.is_empty() {
        let holds_something =
            |glyph| !matches!(roles.get(&glyph), Some(Role::Tile(Tile::Empty | Tile::Solid | Tile::OneWay)));
        for (row, line) in (0..).zip(rows(grid)) {
            let occupied: Vec<bool> = glyphs(line).map(|(_, glyph)| holds_something(glyph)).collect();
            submerge_row(&mut builder.spec.terrain, row, &occupied);
        }
    }
    builder.finish()
}

/// Returns what each glyph stands for: the defaults, overridden by the legend in `settings`.
pub fn glyph_roles(settings: &LevelSettings, kinds: &Kinds) -> BTreeMap<char, Role> {
    let mut roles = BTreeMap::new();
    for (glyph, kind) in DEFAULT_GLYPHS {
        // A program's own set of kinds may lack some of the built-in ones.
        if let Ok(role) = Role::named(kind, kinds) {
            roles.insert(glyph, role);
        }
    }
    for (glyph, heights) in DEFAULT_SLOPES {
        roles.insert(glyph, Role::Slope(Slope { heights: Some(heights), ..Slope::default() }));
    }
    for (selector, entry) in &settings.legend {
        if let Selector::Glyph(glyph) = selector {
            roles.insert(*glyph, entry.role.clone());
        }
    }
    roles
}

/// Returns the rows of `grid`, with each glyph that stands for terrain and has a sprite sheet of its own. There are no rows if
/// no glyph does.
pub fn terrain_glyphs_with_sprites(grid: &str, settings: &LevelSettings, kinds: &Kinds) -> Vec<Vec<Option<char>>> {
    let mut roles = glyph_roles(settings, kinds);
    roles.retain(|glyph, role| settings.has_sprite_sheet(&glyph.to_string()) && role.is_terrain(kinds));
    if roles.is_empty() {
        return Vec::new();
    }
    let row_of = |row| glyphs(row).map(|(_, glyph)| roles.contains_key(&glyph).then_some(glyph)).collect();
    rows(grid).map(row_of).collect()
}

/// One glyph of a grid.
struct GridCell<'a> {
    cell: IVec2,
    glyph: char,
    /// The source's text from the glyph to the end of its row, which gives its position in the file.
    rest_of_line: &'a str,
}

/// A level that is being filled in, one glyph at a time.
struct GridBuilder<'a> {
    source: &'a Arc<SourceText>,
    settings: &'a LevelSettings,
    kinds: &'a Kinds,
    spec: LevelSpec,
    /// The slopes so far, each with its cell. They are added to the terrain together, at the end.
    slopes: Vec<(IVec2, Slope)>,
    /// The terrain's number for each glyph that is a material, such as ice.
    materials: BTreeMap<char, u8>,
}

impl GridBuilder<'_> {
    /// Returns where a glyph is in the level's file.
    fn position(&self, cell: &GridCell) -> FilePosition {
        self.source.position_of(cell.rest_of_line)
    }

    /// Adds to the level whatever the glyph in `cell` stands for, which is `role`.
    fn add(&mut self, cell: &GridCell, role: &Role) -> Result<(), Problem> {
        match role {
            Role::Tile(tile) => self.spec.terrain.set(cell.cell, *tile),
            Role::Slope(slope) if self.settings.shapes_as_cells => self.spec.terrain.set(cell.cell, slope.tile()),
            Role::Slope(slope) => {
                self.slopes.push((cell.cell, *slope));
                Terrain::check_shape_count(self.slopes.len()).map_err(|problem| problem.at(self.position(cell)))?;
            }
            Role::Start => self.set_start(cell)?,
            Role::Thing { kind, parameters } => {
                let source = self.source;
                let make_thing = || Thing {
                    parameters: parameters.clone(),
                    glyph: Some(cell.glyph),
                    key: Some(cell.glyph.to_string().into()),
                    place: Some(source.position_of(cell.rest_of_line)),
                    ..Thing::new(kind, Area::of_cell(cell.cell))
                };
                match self.kinds.get(kind).and_then(Kind::tile) {
                    Some(tile) => self.set_material(cell, tile, make_thing)?,
                    None => self.spec.add(make_thing())?,
                }
            }
        }
        Ok(())
    }

    /// Makes `cell` the level's start. Fails if the grid has a start already, unless a `start` setting overrides both.
    fn set_start(&mut self, cell: &GridCell) -> Result<(), Problem> {
        if let Some(first) = self.spec.start.replace(cell.cell)
            && !self.settings.has_start()
        {
            let position = self.position(cell);
            // Each row of the grid is one line of the file, so the first start is as many lines up as it is rows up.
            let first_line = position.line() - (cell.cell.y - first.y) as usize;
            let error = TextLevelError::SecondStart { first_line, first_column: first.x as usize + 1 };
            return Err(Problem::new(error).at(position));
        }
        Ok(())
    }

    /// Fills `cell` with a `tile` of a material, such as ice. `describe` gives the material's kind and parameters, and
    /// is called only the first time that a glyph is met.
    fn set_material(&mut self, cell: &GridCell, tile: Tile, describe: impl FnOnce() -> Thing) -> Result<(), Problem> {
        let material = match self.materials.get(&cell.glyph) {
            Some(&material) => material,
            None => {
                let material = self.spec.intern_material(&describe())?;
                self.materials.insert(cell.glyph, material);
                material
            }
        };
        self.spec.terrain.set(cell.cell, tile);
        self.spec.terrain.set_material(cell.cell, material);
        Ok(())
    }

    /// Adds the slopes to the terrain, and returns the finished level.
    fn finish(mut self) -> Result<LevelSpec, Problem> {
        if self.slopes.is_empty() {
            return Ok(self.spec);
        }
        // Terrain with shapes also keeps a version of itself in which each slope is a whole cell.
        let mut in_whole_cells = self.spec.terrain.clone();
        let mut shapes = Vec::new();
        for (cell, slope) in self.slopes {
            shapes.extend(slope.shapes()?.into_iter().map(|shape| shape.moved(cell * TILE)));
            in_whole_cells.set(cell, slope.tile());
        }
        self.spec.terrain = self.spec.terrain.with_shapes(shapes, in_whole_cells)?;
        Ok(self.spec)
    }
}
