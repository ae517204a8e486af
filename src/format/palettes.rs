//! The setting `[palettes]`: colours of one's own.

use super::toml_tree::TomlEntry;
use crate::engine::Color;
use crate::rules::{Palette, Problem, unknown_name};

const KEYS: [&str; 9] = ["like", "sky", "horizon", "ground", "edge", "danger", "gold", "accent", "guy"];
const MOST_IN_A_FILE: usize = 256;

/// Every palette that can be named. A later one hides an earlier one of its name.
#[derive(Clone)]
pub struct Palettes(Vec<(String, Palette)>);

impl Default for Palettes {
    fn default() -> Self {
        Self(Palette::ALL.map(|palette| (palette.name.into(), palette)).into())
    }
}

impl Palettes {
    /// The one that `entry` names.
    pub fn named(&self, entry: &TomlEntry) -> Result<Palette, Problem> {
        let name = entry.text()?;
        let found = self.0.iter().rfind(|(known, _)| known.to_lowercase() == name.to_lowercase()).map(|it| it.1);
        found
            .ok_or_else(|| unknown_name("palette", name, self.0.iter().map(|it| it.0.as_str())).at(entry.place.clone()))
    }

    pub fn add(&mut self, table: &TomlEntry) -> Result<(), Problem> {
        if let Some(extra) = table.table()?.get(MOST_IN_A_FILE) {
            return Err(Problem::new("too many palettes; the limit is 256").at(extra.key_place.clone()));
        }
        for entry in table.table()? {
            let like = entry.table()?.iter().find(|it| it.key == "like");
            let mut palette = like.map_or(Ok(Palette::default()), |like| self.named(like))?;
            for field in entry.table()?.iter().filter(|it| it.key != "like") {
                let Palette { sky, horizon, ground, edge, danger, gold, accent, guy, .. } = &mut palette;
                let mut colors = KEYS[1..].iter().zip([sky, horizon, ground, edge, danger, gold, accent, guy]);
                let found = colors.find(|(key, _)| **key == field.key).map(|(_, color)| color);
                *found.ok_or_else(|| unknown_name("colour", &field.key, KEYS).at(field.key_place.clone()))? =
                    color(field)?;
            }
            self.0.push((entry.key.clone(), palette));
        }
        Ok(())
    }
}

fn color(entry: &TomlEntry) -> Result<Color, Problem> {
    let digits = entry.text().unwrap_or_default().trim().trim_start_matches('#');
    let digits = if digits.len() == 3 { digits.chars().flat_map(|it| [it, it]).collect() } else { digits.to_owned() };
    let is_whole = digits.len() == 6 && digits.chars().all(|it| it.is_ascii_hexdigit());
    let rgb = u32::from_str_radix(&digits, 16).ok().filter(|_| is_whole);
    rgb.map(Color::hex).ok_or_else(|| entry.must_be("a colour in quotes, such as \"#2b5f8f\""))
}
