//! The setting `[palettes]`, in which users define their own colours.

use super::SettingsError;
use crate::engine::Color;
use crate::format::toml_tree::{Expected, TomlEntry};
use crate::rules::{Palette, Problem, unknown_name};

const KEYS: [&str; 9] = ["like", "sky", "horizon", "ground", "edge", "danger", "gold", "accent", "guy"];
const MAX_PALETTES_IN_A_FILE: usize = 256;

/// Every palette that a level can name, with its name. A later palette hides an earlier one of the same name.
#[derive(Clone)]
pub struct Palettes(Vec<(String, Palette)>);

/// The default is the built-in palettes.
impl Default for Palettes {
    fn default() -> Self {
        Self(Palette::ALL.into_iter().map(|palette| (palette.name.into(), palette)).collect())
    }
}

impl Palettes {
    /// Returns the palette whose name is the text of `entry`, ignoring letter case.
    pub fn look_up(&self, entry: &TomlEntry) -> Result<Palette, Problem> {
        let wanted = entry.text()?;
        if let Some(&(_, palette)) = self.0.iter().rfind(|(name, _)| name.to_lowercase() == wanted.to_lowercase()) {
            return Ok(palette);
        }
        let names = self.0.iter().map(|(name, _)| name.as_str());
        Err(unknown_name("palette", wanted, names).at(entry.place.clone()))
    }

    /// Adds each palette that a `[palettes]` table defines.
    pub fn add_all(&mut self, table: &TomlEntry) -> Result<(), Problem> {
        let definitions = table.table()?;
        if let Some(extra) = definitions.get(MAX_PALETTES_IN_A_FILE) {
            return Err(Problem::new(SettingsError::TooManyPalettes).at(extra.key_place.clone()));
        }
        for definition in definitions {
            let palette = self.read_palette(definition.table()?)?;
            self.0.push((definition.key.clone(), palette));
        }
        Ok(())
    }

    /// Reads the `fields` of one palette. Colours that they leave out come from the palette that `like` names.
    fn read_palette(&self, fields: &[TomlEntry]) -> Result<Palette, Problem> {
        let mut palette = match fields.iter().find(|field| field.key == "like") {
            Some(like) => self.look_up(like)?,
            None => Palette::default(),
        };
        for field in fields {
            let color = match field.key.as_str() {
                "like" => continue,
                "sky" => &mut palette.sky,
                "horizon" => &mut palette.horizon,
                "ground" => &mut palette.ground,
                "edge" => &mut palette.edge,
                "danger" => &mut palette.danger,
                "gold" => &mut palette.gold,
                "accent" => &mut palette.accent,
                "guy" => &mut palette.guy,
                key => return Err(unknown_name("colour", key, KEYS).at(field.key_place.clone())),
            };
            *color = field.text().ok().and_then(parse_color).ok_or_else(|| field.must_be(Expected::Color))?;
        }
        Ok(palette)
    }
}

/// Parses a colour such as `#2b5f8f`, or its short form such as `#25f`. The `#` is optional.
fn parse_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    if !digits.chars().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let six_digits: String = match digits.len() {
        3 => digits.chars().flat_map(|digit| [digit, digit]).collect(),
        6 => digits.into(),
        _ => return None,
    };
    u32::from_str_radix(&six_digits, 16).ok().map(Color::hex)
}
