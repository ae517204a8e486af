//! Writes a level as text.

use glam::IVec2;

use crate::format::editing::{GlyphTable, LevelText, Stamp, TomlText};
use crate::format::settings::{LevelSettings, Slope};
use crate::format::{Bundle, Files, legend::Role};
use crate::rules::{
    Area, Detail, Kind, Kinds, Level, LevelSpec, NamedAid, Palette, Problem, TILE, Terrain, Thing, Tile, Value, cell_of,
};

/// Why a level can't be written as text, in which each cell holds one glyph.
#[derive(Debug)]
pub enum WriteError {
    /// This kind of thing doesn't fill exactly one cell of the level.
    NotInOneCell { kind: String, cell: IVec2 },
    /// The cell would need a glyph for each of these two.
    SharedCell { cell: IVec2, first: &'static str, second: &'static str },
    /// The text would play differently for some other reason, such as joined rooms or a shape that isn't a slope.
    WouldPlayDifferently,
}

impl Detail for WriteError {}

/// Returns the text of a level that plays exactly as `spec` does. The text has its name, its built-in palette and its
/// `needs` too, but no images.
///
/// ```
/// use boxhop::format::write_level;
/// use boxhop::glam::ivec2;
/// use boxhop::rules::{LevelSpec, Terrain, Thing, Tile, Value};
///
/// let mut spec = LevelSpec::new("", Terrain::new(5, 2)?);
/// for column in 0..5 {
///     spec.terrain.set(ivec2(column, 1), Tile::Solid);
/// }
/// spec.start = Some(ivec2(0, 0));
/// spec.add(Thing::at("spring", ivec2(2, 0)).with("height", Value::Number(4.0)))?;
/// spec.add(Thing::at("goal", ivec2(4, 0)))?;
///
/// let text = write_level(&spec, &boxhop::kinds::built_in())?;
/// assert_eq!(text, "+++\n[legend]\nS = { kind = \"spring\", height = 4 }\n+++\n@.S.G\n#####\n");
/// # Ok::<(), boxhop::Problem>(())
/// ```
///
/// # Errors
/// If the level can't be built from `kinds`, or if text can't hold it, as when two things share a cell.
pub fn write_level(spec: &LevelSpec, kinds: &Kinds) -> Result<String, Problem> {
    let level = Level::build(spec.clone(), kinds)?;
    let size = spec.terrain.size();
    let blank_grid = format!("{}\n", ".".repeat(size.x as usize)).repeat(size.y as usize);
    let mut text = LevelText::parse(&blank_grid, GlyphTable::of_settings(&LevelSettings::default(), kinds))?;
    write_settings(&level, &mut text.settings)?;
    for (stamp, cells) in Grid::of(level.spec(), level.kinds())?.cells_by_stamp {
        text.paint(cells, &stamp)?;
    }
    let text = text.to_string();

    let read_back =
        Level::build(super::parse_level_with(&text, kinds, &mut Files::from_bundle(Bundle::default()))?, kinds)?;
    if read_back.digest() == level.digest() { Ok(text) } else { Err(Problem::new(WriteError::WouldPlayDifferently)) }
}

/// Writes each setting of `level` that isn't at its default, but for its images.
pub fn write_settings(level: &Level, settings: &mut TomlText) -> Result<(), Problem> {
    let spec = level.spec();
    let text = |text: &str| Value::Text(text.into());
    let names = |aids: &[NamedAid]| Value::List(aids.iter().map(|aid| text(&aid.name)).collect());
    let palette = spec.look.palette;
    let top_level = [
        (!spec.name.is_empty(), "name", text(&spec.name)),
        (spec.terrain.floor, "bottom", text("floor")),
        (spec.things.iter().any(|thing| is_edge_goal(thing, spec)), "goal", text("right-edge")),
        (!spec.needs.is_empty(), "needs", names(&spec.needs)),
        (!spec.optional.is_empty(), "optional", names(&spec.optional)),
        (Palette::ALL[1..].contains(&palette), "palette", text(palette.name)),
        (spec.look.dark, "dark", Value::Flag(true)),
    ];
    for (is_needed, key, value) in top_level {
        if is_needed {
            settings.set(&[key], &value)?;
        }
    }
    for (name, setting) in level.changed_settings() {
        settings.set(&["tuning", name], &setting.value)?;
    }
    for table in &spec.kind_tables {
        for (key, parameter) in table.parameters.iter() {
            settings.set(&["kinds", &table.kind, key], &parameter.value)?;
        }
    }
    Ok(())
}

pub fn is_edge_goal(thing: &Thing, spec: &LevelSpec) -> bool {
    thing.kind == "goal" && thing.area == spec.right_edge_goal_area()
}

/// What goes in each cell of a level.
#[derive(Default)]
struct Grid {
    cells_by_stamp: Vec<(Stamp, Vec<IVec2>)>,
    /// The name of what is in each cell that isn't air.
    names: rustc_hash::FxHashMap<IVec2, &'static str>,
}

impl Grid {
    fn of(spec: &LevelSpec, kinds: &Kinds) -> Result<Self, Problem> {
        let mut grid = Self::default();
        let terrain = &spec.terrain;
        if let Some(cell) = spec.start {
            grid.put(cell, Stamp::START)?;
        }
        for thing in spec.things.iter().filter(|thing| !is_edge_goal(thing, spec)) {
            let cell = cell_of(thing.area.min);
            if thing.area != Area::of_cell(cell) || !terrain.has_cell(cell) {
                return Err(Problem::new(WriteError::NotInOneCell { kind: thing.kind.clone(), cell }));
            }
            grid.put(cell, stamp_of(thing, kinds)?)?;
        }
        for cell in terrain.bounds().cells() {
            let tile = terrain.get(cell);
            let material = usize::from(terrain.material(cell)).checked_sub(1).map(|index| &spec.materials[index]);
            if let Some(slope) = slope_in(terrain, cell) {
                grid.put(cell, Stamp::of_role(&Role::Slope(slope)))?;
            } else if let Some(material) =
                material.filter(|thing| kinds.get(&thing.kind).and_then(Kind::tile) == Some(tile))
            {
                // A reader puts the liquid back round whatever is in a pool.
                if tile != Tile::Empty || !grid.names.contains_key(&cell) {
                    grid.put(cell, stamp_of(material, kinds)?)?;
                }
            } else if tile > Tile::Decor || (tile == Tile::Decor && !grid.names.contains_key(&cell)) {
                grid.put(cell, Stamp::new(tile.name()))?;
            }
        }
        Ok(grid)
    }

    fn put(&mut self, cell: IVec2, stamp: Stamp) -> Result<(), Problem> {
        if let Some(first) = self.names.insert(cell, stamp.kind) {
            return Err(Problem::new(WriteError::SharedCell { cell, first, second: stamp.kind }));
        }
        match self.cells_by_stamp.iter_mut().find(|(known, _)| *known == stamp) {
            Some((_, cells)) => cells.push(cell),
            None => self.cells_by_stamp.push((stamp, vec![cell])),
        }
        Ok(())
    }
}

pub fn stamp_of(thing: &Thing, kinds: &Kinds) -> Result<Stamp, Problem> {
    let kind = Role::named(&thing.kind, kinds)?.name();
    Ok(Stamp::of_role(&Role::Thing { kind, parameters: thing.parameters.clone() }))
}

/// Returns the slope that has the heights of the shape in `cell` at the cell's two sides, if there is a shape there.
pub fn slope_in(terrain: &Terrain, cell: IVec2) -> Option<Slope> {
    let area = Area::of_cell(cell);
    let shape = terrain.shapes_near(area).find(|shape| shape.overlaps(area.grown(IVec2::NEG_X)))?;
    let sides = [area.min.x, area.max.x];
    let ceiling = shape.tile != Tile::OneWay && sides.iter().any(|&x| shape.bottom.y_at(x, 1) < area.max.y);
    let height_at = |x: i32| {
        let height = if ceiling { shape.bottom.y_at(x, 1) - area.min.y } else { area.max.y - shape.top.y_at(x, -1) };
        f64::from(height.clamp(0, TILE)) / f64::from(TILE)
    };
    Some(Slope { heights: Some(sides.map(height_at)), ceiling, oneway: shape.tile == Tile::OneWay })
}
