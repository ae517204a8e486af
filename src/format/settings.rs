//! A level's settings: those above its grid, with a legend file's laid over them.

use std::{path::Path, sync::Arc};

use super::legend::{self, Legend, Selector};
use super::marks::{self, CellSetting};
use super::toml_tree::{self, TomlEntry};
use super::{Files, palettes::Palettes, sprites};
use crate::kinds;
use crate::rules::{Kinds, LevelSpec, Look, NamedAid, Parameter, Problem, SourceText, Thing, TuningSpec, unknown_name};

pub const KEYS: [&str; 16] = [
    "name", "bottom", "shapes", "rooms", "start", "goal", "needs", "optional", "palette", "palettes", "dark", "art",
    "backdrop", "sprites", "tuning", "legend",
];

const MOST_NEEDS: usize = 100;

#[derive(Clone, Default)]
pub struct LevelSettings {
    pub legend: Legend,
    /// Whether the bottom edge is ground.
    pub has_floor: bool,
    /// Whether slopes and other shapes are made into whole cells.
    pub shapes_as_cells: bool,
    pub hides_art: bool,
    /// Whether rooms that touch are one level, if that is said.
    pub joins_rooms: Option<bool>,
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
    /// Lays the `entries` of the file at `path` over what is already set.
    pub fn overlay(
        &mut self,
        entries: &[TomlEntry],
        path: &Path,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<(), Problem> {
        entries.iter().filter(|entry| entry.key == "palettes").try_for_each(|entry| self.palettes.add(entry))?;
        for entry in entries {
            match entry.key.as_str() {
                "palettes" => {}
                "name" => self.name = Some(entry.text()?.into()),
                "bottom" => self.has_floor = entry.choice([("pit", false), ("floor", true)])?,
                "shapes" => self.shapes_as_cells = !entry.flag()?,
                "rooms" => self.joins_rooms = Some(entry.choice([("joined", true), ("apart", false)])?),
                "start" => self.start = marks::read(entry)?,
                "goal" => self.goal = marks::read(entry)?,
                "needs" => self.needs = helps(entry)?,
                "optional" => self.optional = helps(entry)?,
                "palette" => self.look.palette = self.palettes.named(entry)?,
                "dark" => self.look.dark = entry.flag()?,
                "art" => self.hides_art = !entry.flag()?,
                "backdrop" => self.look.backdrop = Some(self.images.get(entry, path, files)?),
                "sprites" => {
                    for entry in entry.table()? {
                        self.look.sprites.insert(entry.key.clone(), self.images.read_sheet(entry, kinds, path, files)?);
                    }
                }
                "tuning" => entry.table()?.iter().try_for_each(|entry| self.tune(entry, kinds))?,
                "legend" => self.legend.extend(legend::parse(entry, kinds, right_section)?),
                _ => return Err(unknown_key(entry, "setting", &KEYS)),
            }
        }
        if files.skips_pixels {
            (self.look.backdrop, self.look.sprites) = Default::default();
        }
        Ok(())
    }

    /// Lays a legend file over what is already set.
    pub fn overlay_legend_file(
        &mut self,
        legend: &Arc<SourceText>,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<(), Problem> {
        if legend.text.trim_start().starts_with("+++") {
            let cause = "a legend file holds only the settings, without the `+++` lines";
            return Err(Problem::new(cause).at(legend.position_of(legend.text.trim_start())));
        }
        self.overlay(&toml_tree::parse(legend)?, &legend.path, kinds, files)
    }

    fn tune(&mut self, entry: &TomlEntry, kinds: &Kinds) -> Result<(), Problem> {
        let tuning = &mut self.tuning;
        match entry.key.as_str() {
            "run_speed" => tuning.run_speed = entry.number()?,
            "jump_height" => tuning.jump_height = entry.number()?,
            "jump_time" => tuning.jump_time = entry.number()?,
            "max_fall" => tuning.max_fall = entry.number()?,
            "body" => {
                let sides = entry.numbers().and_then(|sides| sides.try_into().ok());
                tuning.body = sides.ok_or_else(|| entry.must_be("[width, height] in tiles"))?;
            }
            "coyote" => tuning.coyote = entry.number()?,
            "jump_buffer" => tuning.jump_buffer = entry.number()?,
            "wall_jump" => tuning.wall_jump = entry.flag()?,
            "dash" => tuning.dash = entry.flag()?,
            name if kinds.settings().contains(&name) => {}
            _ => return Err(unknown_key(entry, "tuning setting", &kinds.settings())),
        }
        let typed = Parameter { value: entry.value()?, place: Some(entry.place.clone()) };
        tuning.insert(&entry.key, typed);
        Ok(())
    }

    /// Whether the settings give a start of their own, which overrides the level's.
    pub fn has_start(&self) -> bool {
        !self.start.is_empty()
    }

    pub fn has_goal(&self) -> bool {
        !self.goal.is_empty()
    }

    /// These, with only the starts and the goals that hold in a level of these `rooms`.
    pub fn for_rooms(&self, rooms: &[&str]) -> Self {
        Self { start: marks::in_rooms(&self.start, rooms), goal: marks::in_rooms(&self.goal, rooms), ..self.clone() }
    }

    /// Fails at the first room named in them that `check` refuses.
    pub fn check_rooms(&self, check: impl Fn(&str) -> Result<(), Problem>) -> Result<(), Problem> {
        let check =
            |mark: &CellSetting| mark.room.as_deref().map_or(Ok(()), &check).map_err(|it| it.at(mark.place.clone()));
        self.start.iter().chain(&self.goal).try_for_each(check)
    }

    /// What a reader found in a file, with these settings applied.
    pub fn apply(self, found: LevelSpec) -> Result<LevelSpec, Problem> {
        let mut spec =
            LevelSpec { needs: self.needs, optional: self.optional, tuning: self.tuning, look: self.look, ..found };
        spec.name = self.name.unwrap_or(spec.name);
        spec.terrain.floor = self.has_floor;
        if let Some(mark) = self.start.first() {
            spec.start = Some(mark.area("start", &spec)?.standing_cell());
        }
        spec.things.retain(|thing| thing.kind != "goal" || self.goal.is_empty());
        for mark in self.goal {
            let area = mark.area("goal", &spec)?;
            spec.add(Thing { glyph: Some('G'), place: Some(mark.place), ..Thing::new("goal", area) })?;
        }
        Ok(spec)
    }
}

/// Where a known setting belongs, for when it is found somewhere else.
fn right_section(key: &str) -> Option<String> {
    let tuning =
        kinds::built_in().settings().contains(&key).then(|| format!("`{key}` belongs under a `[tuning]` line"));
    tuning.or_else(|| KEYS.contains(&key).then(|| format!("`{key}` belongs at the top, above every `[section]` line")))
}

/// An unknown key, which may be a known one in the wrong section.
pub fn unknown_key(entry: &TomlEntry, what: &str, known: &[&'static str]) -> Problem {
    let key = entry.key.as_str();
    let of_legend = || Selector::parse(key).map(|_| format!("`{key}` belongs under a `[legend]` line"));
    let problem = right_section(key).or_else(of_legend).map(Problem::new);
    problem.unwrap_or_else(|| unknown_name(what, key, known.iter().copied())).at(entry.key_place.clone())
}

fn helps(entry: &TomlEntry) -> Result<Vec<NamedAid>, Problem> {
    if let Some(extra) = entry.items().get(MOST_NEEDS) {
        return Err(
            Problem::new(format!("too many names in `{}`; the limit is 100", entry.key)).at(extra.place.clone())
        );
    }
    let need =
        |item: &TomlEntry| Some(NamedAid { name: item.text().ok()?.trim().into(), place: Some(entry.place.clone()) });
    let needs: Option<_> = entry.items().iter().map(need).collect();
    needs.ok_or_else(|| entry.must_be("a list of names in quotes, such as [\"dash\", \"key\"]"))
}
