//! What a glyph stands for, and the choice of a glyph for something that a level doesn't have yet.

use std::collections::BTreeMap;

use super::EditError;
use super::toml_text::to_toml;
use crate::format::legend::Role;
use crate::format::level::LevelReader;
use crate::format::settings::{LevelSettings, SLOPE, Slope};
use crate::format::text::grid::glyph_roles;
use crate::format::{Files, LevelName};
use crate::rules::{Kinds, Problem, Value};

/// The characters that are given to new legend lines, after the letters of the kind's own name. None of them can make a
/// row look like a comment or like the line round the settings.
const SPARE_GLYPHS: [std::ops::RangeInclusive<char>; 7] =
    ['A'..='Z', 'a'..='z', '0'..='9', 'À'..='Ö', 'Ø'..='ö', 'α'..='ω', 'Ā'..='ǿ'];

/// What can be put in one cell of a text level: a tile, a slope, the start, or a kind with its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// The name by which a legend gives it.
    pub kind: &'static str,
    pub parameters: BTreeMap<String, Value>,
}

impl Stamp {
    pub const AIR: Self = Self::new("empty");
    pub const SOLID: Self = Self::new("solid");
    pub const START: Self = Self::new("start");

    pub const fn new(kind: &'static str) -> Self {
        Self { kind, parameters: BTreeMap::new() }
    }

    /// Returns this stamp with the parameter `name` set to `value`, or left out if that is `None`.
    pub fn with(mut self, name: &str, value: Option<Value>) -> Self {
        match value {
            Some(value) => self.parameters.insert(name.into(), value),
            None => self.parameters.remove(name),
        };
        self
    }

    /// Returns a slope from one corner of its cell to the opposite one, which is highest or, on a `ceiling`, thickest on
    /// its right side or on its left.
    pub fn slope(is_thick_on_right: bool, ceiling: bool) -> Self {
        let heights = if is_thick_on_right { Slope::RISING } else { Slope::FALLING };
        Self::of_role(&Role::Slope(Slope { heights: Some(heights), ceiling, oneway: false }))
    }

    /// Lists one stamp for each tile and each of `kinds`, with no parameters.
    pub fn all(kinds: &Kinds) -> impl Iterator<Item = Self> {
        Role::all(kinds).map(|role| Self::new(role.name()))
    }

    pub fn is_slope(&self) -> bool {
        self.kind == SLOPE
    }

    pub(in crate::format) fn of_role(role: &Role) -> Self {
        let mut stamp = Self::new(role.name());
        match role {
            Role::Thing { parameters, .. } => {
                stamp.parameters.extend(parameters.iter().map(|(name, given)| (name.clone(), given.value.clone())));
            }
            Role::Slope(slope) => {
                let [left, right] = slope.heights.unwrap_or(Slope::RISING);
                stamp = stamp.with("left", Some(Value::Number(left))).with("right", Some(Value::Number(right)));
                stamp = stamp.with("ceiling", slope.ceiling.then_some(Value::Flag(true)));
                stamp = stamp.with("oneway", slope.oneway.then_some(Value::Flag(true)));
            }
            Role::Tile(_) | Role::Start => {}
        }
        stamp
    }

    /// Returns the value of a legend's line that gives this stamp.
    pub(in crate::format) fn to_toml(&self) -> String {
        let kind = to_toml(&Value::Text(self.kind.into()));
        if self.parameters.is_empty() {
            return kind;
        }
        let parameters: String =
            self.parameters.iter().map(|(name, value)| format!(", {name} = {}", to_toml(value))).collect();
        format!("{{ kind = {kind}{parameters} }}")
    }
}

/// What each glyph stands for in one text level, by its game's, its own and its legend file's settings together.
#[derive(Clone, Default)]
pub struct GlyphTable(pub(super) BTreeMap<char, Stamp>);

impl GlyphTable {
    /// Reads the table of the level `name`. It is empty for a map.
    pub fn read(name: &LevelName, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        name.with_reader(kinds, files, |reader, _, files| {
            let LevelReader::Text(reader) = reader else { return Ok(Self::default()) };
            Ok(Self::of_settings(&reader.settings_and_grid(files)?.0, kinds))
        })
    }

    pub(in crate::format) fn of_settings(settings: &LevelSettings, kinds: &Kinds) -> Self {
        Self(glyph_roles(settings, kinds).iter().map(|(&glyph, role)| (glyph, Stamp::of_role(role))).collect())
    }

    /// Chooses a glyph that stands for nothing yet. It is a letter of the name of `kind` if one is free.
    pub(super) fn free_glyph(&self, kind: &str) -> Result<char, Problem> {
        let letters = kind.chars().filter(char::is_ascii_alphabetic);
        let own_letters = letters.flat_map(|letter| [letter.to_ascii_uppercase(), letter.to_ascii_lowercase()]);
        let mut candidates = own_letters.chain(SPARE_GLYPHS.into_iter().flatten());
        candidates.find(|glyph| !self.0.contains_key(glyph)).ok_or_else(|| Problem::new(EditError::NoFreeGlyph))
    }
}
