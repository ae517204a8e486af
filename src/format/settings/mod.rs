//! A level's settings, which may come from its game's `game.toml`, from above its grid, and from a legend file.

mod cells;
mod goal_needs;
mod kind_tables;
mod palettes;
mod slope;
mod tuning;

use std::{path::Path, sync::Arc};

use glam::IVec2;

use super::legend::{self, Legend, Selector};
use super::text::grid::glyph_roles;
use super::toml_tree::{self, Expected, TomlEntry};
use super::{Files, sprites};
use crate::kinds;
use crate::rules::{
    Detail, FilePosition, Kinds, LevelSpec, Look, NamedAid, Problem, SourceText, Terrain, Thing, Tile, TuningSpec,
    unknown_name_meaning,
};
use cells::CellSetting;
pub use cells::no_such_room;
pub use goal_needs::GoalNeeds;
use palettes::Palettes;
pub use slope::{SLOPE, Slope, cells_to_units};

/// The top-level keys of a level's settings.
pub const KEYS: [&str; 19] = [
    "name",
    "bottom",
    "shapes",
    "rooms",
    "start",
    "goal",
    "goal_needs",
    "deadly_row",
    "needs",
    "optional",
    "palette",
    "palettes",
    "dark",
    "art",
    "backdrop",
    "sprites",
    "tuning",
    "legend",
    "kinds",
];

/// The most names that `needs` or `optional` may list.
const MAX_NAMED_AIDS: usize = 100;

/// A mistake in a level's settings, other than bad TOML or a value of the wrong type.
#[derive(Debug)]
pub enum SettingsError {
    /// A known key has been typed in the wrong section.
    Misplaced {
        key: String,
        belongs_in: SettingsSection,
    },
    FenceInLegendFile,
    /// The list under `key` is longer than its limit.
    TooManyNames {
        key: String,
    },
    TooManyPalettes,
    /// The `start` or the `goal` is beyond the `last_cell` of the level, or of its room if the level has rooms.
    CellOutside {
        setting: &'static str,
        has_rooms: bool,
        last_cell: IVec2,
    },
    /// A room has been named in a file that can't have any.
    NoRooms {
        room: String,
    },
    OneWayCeiling,
    SlopeWithNoHeight,
    SlopeWithOneHeight,
}

impl Detail for SettingsError {}

/// A part of a file of settings.
#[derive(Debug)]
pub enum SettingsSection {
    Top,
    Tuning,
    Legend,
}

/// The settings of one level. Each file that has some is laid over those before it, with [`overlay`](Self::overlay).
#[derive(Clone, Default)]
pub struct LevelSettings {
    pub legend: Legend,
    /// Whether the bottom edge is ground instead of a pit.
    pub has_floor: bool,
    /// Whether slopes and other shapes are turned into whole cells.
    pub shapes_as_cells: bool,
    /// Whether a map is drawn without its own art.
    pub hides_art: bool,
    /// Whether rooms that touch form one level. With `None`, their starts and goals decide.
    pub joins_rooms: Option<bool>,
    /// The tables under `[kinds]`, each with its keys as parameters.
    pub kind_tables: Vec<Thing>,
    /// What unlocks the goal. With `None`, only the goal's own parameters do, or a guess about a map.
    pub goal_needs: Option<GoalNeeds>,
    /// A row whose empty cells kill, with where that was typed.
    deadly_row: Option<(u32, FilePosition)>,
    name: Option<String>,
    start: Vec<CellSetting>,
    goal: Vec<CellSetting>,
    needs: Vec<NamedAid>,
    optional: Vec<NamedAid>,
    tuning: TuningSpec,
    look: Look,
    palettes: Palettes,
    images: sprites::LevelImages,
}

impl LevelSettings {
    /// Overrides these settings with the `entries` of the file at `path`. Paths of images are relative to that file.
    pub fn overlay(
        &mut self,
        entries: &[TomlEntry],
        path: &Path,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<(), Problem> {
        // `palette` may name one of these, and is usually typed above them.
        if let Some(palettes) = entries.iter().find(|entry| entry.key == "palettes") {
            self.palettes.add_all(palettes)?;
        }
        // The legend and the sprites may name these kinds, wherever they are typed.
        if let Some(tables) = entries.iter().find(|entry| entry.key == "kinds") {
            kind_tables::overlay(&mut self.kind_tables, tables, kinds)?;
        }
        let kinds = &*kinds.with_tables(&self.kind_tables)?;
        for entry in entries {
            match entry.key.as_str() {
                "palettes" | "kinds" | "sprites" => {}
                "name" => self.name = Some(entry.text()?.into()),
                "bottom" => self.has_floor = entry.choice([("pit", false), ("floor", true)])?,
                "shapes" => self.shapes_as_cells = !entry.flag()?,
                "rooms" => self.joins_rooms = Some(entry.choice([("joined", true), ("apart", false)])?),
                "start" => self.start = cells::read(entry)?,
                "goal" => self.goal = cells::read(entry)?,
                "goal_needs" => self.goal_needs = Some(GoalNeeds::read(entry)?),
                "deadly_row" => {
                    let row = entry.number().ok().filter(|row| *row >= 0.0 && row.fract() == 0.0);
                    let row = row.ok_or_else(|| entry.must_be("the number of a row, counted from 0"))?;
                    self.deadly_row = Some((row as u32, entry.place.clone()));
                }
                "needs" => self.needs = read_named_aids(entry)?,
                "optional" => self.optional = read_named_aids(entry)?,
                "palette" => self.look.palette = self.palettes.look_up(entry)?,
                "dark" => self.look.dark = entry.flag()?,
                "art" => self.hides_art = !entry.flag()?,
                "backdrop" => self.look.backdrop = Some(self.images.get(entry, path, files)?),
                "tuning" => {
                    for setting in entry.table()? {
                        tuning::overlay_setting(&mut self.tuning, setting, kinds)?;
                    }
                }
                "legend" => self.legend.extend(legend::parse(entry, kinds, misplaced_setting)?),
                _ => return Err(unknown_key(entry, "setting", &KEYS)),
            }
        }
        // A sprite sheet may be for a key of the legend, wherever that is typed.
        if let Some(sprites) = entries.iter().find(|entry| entry.key == "sprites") {
            let roles = sprites::RolesByKey { legend: &self.legend, glyphs: glyph_roles(self, kinds), kinds };
            for sprite in sprites.table()? {
                let (key, subject) = roles.subject_of(sprite)?;
                self.look.sprites.insert(key, self.images.read_sheet(sprite, subject, kinds, path, files)?);
            }
        }
        // The images have been measured, to find mistakes, but they have no pixels to draw.
        if files.skips_pixels {
            self.look.backdrop = None;
            self.look.sprites.clear();
        }
        Ok(())
    }

    /// Parses a `legend` file, and overrides these settings with those in it. Such a file, `NAME.legend.toml`, can hold
    /// any of a level's settings, and not only its `[legend]` table.
    pub fn overlay_legend_file(
        &mut self,
        legend: &Arc<SourceText>,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<(), Problem> {
        let text = legend.text.trim_start();
        // `+++` lines surround the settings in a text level, but a legend file is plain TOML.
        if text.starts_with("+++") {
            return Err(Problem::new(SettingsError::FenceInLegendFile).at(legend.position_of(text)));
        }
        self.overlay(&toml_tree::parse(legend)?, &legend.path, kinds, files)
    }

    /// Records that the legend so far serves many levels, so that a line which this level doesn't use gets no note.
    pub fn mark_legend_as_shared(&mut self) {
        for line in self.legend.values_mut() {
            line.is_shared = true;
        }
    }

    /// Returns whether `[sprites]` has an entry for `key`.
    pub fn has_sprite_sheet(&self, key: &str) -> bool {
        self.look.sprites.contains_key(key)
    }

    /// Returns whether the settings give a `start`, which overrides any in the level's grid or map.
    pub fn has_start(&self) -> bool {
        !self.start.is_empty()
    }

    /// Returns whether the settings give a `goal`, which overrides any in the level's grid or map.
    pub fn has_goal(&self) -> bool {
        !self.goal.is_empty()
    }

    /// Returns a copy that has only the starts and the goals that apply to a level made of these `rooms`.
    pub fn for_rooms(&self, rooms: &[&str]) -> Self {
        Self { start: cells::for_rooms(&self.start, rooms), goal: cells::for_rooms(&self.goal, rooms), ..self.clone() }
    }

    /// Calls `check` with the name of each room that a `start` or a `goal` setting mentions, so that the caller can
    /// refuse a room that doesn't exist. The first error is returned, pointing at that setting.
    pub fn check_rooms(&self, check: impl Fn(&str) -> Result<(), Problem>) -> Result<(), Problem> {
        for setting in self.start.iter().chain(&self.goal) {
            if let Some(room) = &setting.room {
                check(room).map_err(|problem| problem.at(setting.place.clone()))?;
            }
        }
        Ok(())
    }

    /// Applies these settings to `spec`, which holds what was read from a level's grid or map.
    pub fn apply(self, mut spec: LevelSpec) -> Result<LevelSpec, Problem> {
        spec.kind_tables = self.kind_tables;
        spec.needs = self.needs;
        spec.optional = self.optional;
        spec.tuning = self.tuning;
        spec.look = self.look;
        spec.terrain.floor = self.has_floor;
        if let Some(name) = self.name {
            spec.name = name;
        }
        if let Some(start) = self.start.first() {
            spec.start = Some(start.area("start", &spec)?.standing_cell());
        }
        // Goals in the settings replace those in the grid or the map.
        if !self.goal.is_empty() {
            spec.things.retain(|thing| thing.kind != "goal");
        }
        for goal in self.goal {
            let area = goal.area("goal", &spec)?;
            spec.add(Thing { glyph: Some('G'), place: Some(goal.place), ..Thing::new("goal", area) })?;
        }
        if let Some(needs) = self.goal_needs {
            needs.apply(&mut spec);
        }
        if let Some((row, place)) = self.deadly_row {
            fill_row_with_spikes(&mut spec.terrain, row).map_err(|problem| problem.at(place))?;
        }
        Ok(spec)
    }
}

/// Puts spikes in each cell of `row` that holds no ground. Fails if `terrain` has no such row.
fn fill_row_with_spikes(terrain: &mut Terrain, row: u32) -> Result<(), Problem> {
    let last_cell = terrain.size() - 1;
    if row > last_cell.y as u32 {
        return Err(Problem::new(SettingsError::CellOutside { setting: "deadly_row", has_rooms: false, last_cell }));
    }
    for cell in (0..=last_cell.x).map(|column| IVec2::new(column, row as i32)) {
        if terrain.stepped().get(cell) <= Tile::Decor {
            terrain.set(cell, Tile::Spikes);
        }
    }
    Ok(())
}

/// If `key` is a tuning setting or a top-level setting, returns the error that says which section it belongs in.
fn misplaced_setting(key: &str) -> Option<SettingsError> {
    let belongs_in = if kinds::built_in().settings().contains(&key) {
        SettingsSection::Tuning
    } else if KEYS.contains(&key) {
        SettingsSection::Top
    } else {
        return None;
    };
    Some(SettingsError::Misplaced { key: key.into(), belongs_in })
}

/// Returns the tuning setting that does the job which other engines give to a setting called `name`.
fn setting_for_other_engines_name(name: &str) -> Option<&'static str> {
    match name {
        // Gravity is worked out from the height and the time of a jump.
        "gravity" => Some("jump_time"),
        "jump_speed" | "jump_velocity" | "jump_force" => Some("jump_height"),
        "double_jump" => Some("air_jumps"),
        "speed" | "move_speed" | "max_speed" => Some("run_speed"),
        _ => None,
    }
}

/// Returns the problem that the key of `entry` isn't one of the `known` keys of its section. If the key belongs in
/// another section, the problem says which. `what` is the noun for a key of this section, such as "setting".
pub fn unknown_key(entry: &TomlEntry, what: &str, known: &[&'static str]) -> Problem {
    let key = entry.key.as_str();
    let problem = if let Some(error) = misplaced_setting(key) {
        Problem::new(error)
    } else if Selector::parse(key).is_some() {
        Problem::new(SettingsError::Misplaced { key: key.into(), belongs_in: SettingsSection::Legend })
    } else {
        unknown_name_meaning(what, key, known.iter().copied(), setting_for_other_engines_name(key))
    };
    problem.at(entry.key_place.clone())
}

/// Reads the setting `needs` or `optional`. Each is a `list` of aids: things that help the player to win, such as
/// `"dash"` or `"spring"`. A playtest checks that every win uses those in `needs`.
fn read_named_aids(list: &TomlEntry) -> Result<Vec<NamedAid>, Problem> {
    if let Some(extra) = list.items().get(MAX_NAMED_AIDS) {
        return Err(Problem::new(SettingsError::TooManyNames { key: list.key.clone() }).at(extra.place.clone()));
    }
    let mut aids = Vec::new();
    for item in list.items() {
        let name = item.text().map_err(|_| list.must_be(Expected::ListOfNames))?;
        aids.push(NamedAid { name: name.trim().into(), place: Some(list.place.clone()) });
    }
    Ok(aids)
}
