//! A `[legend]`: what each glyph, or each selected part of an editor's map, is.

use std::{collections::BTreeMap, sync::Arc};

use super::slope::{SLOPE, Slope};
use super::toml_tree::TomlEntry;
use crate::rules::{Kinds, Parameter, Parameters, Problem, Tile, unknown_name};

/// What a key can stand for.
#[derive(Clone, Debug)]
pub enum Role {
    Tile(Tile),
    Slope(Slope),
    Start,
    Thing { kind: &'static str, parameters: Arc<Parameters> },
}

/// What a key picks out, from the strongest sort of key. Names are held in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Glyph(char),
    Object(String),
    /// By its tileset's name and its id there.
    TileInTileset(String, u32),
    Tile(u32),
    /// By its layer's name and its value there.
    IntGridInLayer(String, u32),
    IntGrid(u32),
    Class(String),
    Name(String),
    PropertyValue(String, String),
    Property(String),
    Layer(String),
}

#[derive(Clone, Debug)]
pub struct LegendEntry {
    /// As it was typed.
    pub key: String,
    pub role: Role,
    /// For each parameter that is `{ from = "Field" }`, the name of that field.
    pub parameter_sources: Fields,
    /// Whether it is a whole game's, and so may be meant for another level.
    pub is_from_game_file: bool,
}

type Fields = BTreeMap<String, String>;

pub type Legend = BTreeMap<Selector, LegendEntry>;

impl Role {
    /// Each tile, a slope, the start, and each kind with no parameters.
    pub fn all(kinds: &Kinds) -> impl Iterator<Item = Self> {
        let things = kinds.placeable().map(|kind| Self::Thing { kind: kind.name(), parameters: Arc::default() });
        // A program may have a kind of its own by that name.
        let slope = kinds.get(SLOPE).is_none().then(|| Self::Slope(Slope::default()));
        Tile::NAMES.into_iter().map(|(tile, _)| Self::Tile(tile)).chain(slope).chain([Self::Start]).chain(things)
    }

    /// The tile, the start or the kind called `name`, with no parameters.
    pub fn named(name: &str, kinds: &Kinds) -> Result<Self, Problem> {
        let role = Self::all(kinds).find(|role| role.name().eq_ignore_ascii_case(name.trim()));
        role.ok_or_else(|| unknown_name("kind", name, Self::all(kinds).map(|role| role.name())))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Tile(tile) => Tile::NAMES.iter().find(|(known, _)| known == tile).map_or("", |&(_, name)| name),
            Self::Slope(_) => SLOPE,
            Self::Start => "start",
            Self::Thing { kind, .. } => kind,
        }
    }
}

impl Selector {
    pub fn parse(key: &str) -> Option<Self> {
        let mut glyphs = glyphs(key);
        if let (Some((_, glyph)), None) = (glyphs.next(), glyphs.next()) {
            return Some(Self::Glyph(glyph));
        }
        let (sort, name) = key.split_once(':')?;
        Some(match (Self::normalize(sort).as_str(), name.split_once('=')) {
            ("object", _) => Self::Object(Self::normalize(name)),
            ("tile", _) => match name.rsplit_once('/') {
                Some((tileset, id)) => Self::TileInTileset(Self::normalize(tileset), id.trim().parse().ok()?),
                None => Self::Tile(name.trim().parse().ok()?),
            },
            ("intgrid", _) => match name.rsplit_once('/') {
                Some((layer, value)) => Self::IntGridInLayer(Self::normalize(layer), value.trim().parse().ok()?),
                None => Self::IntGrid(name.trim().parse().ok()?),
            },
            ("class", _) => Self::Class(Self::normalize(name)),
            ("name", _) => Self::Name(Self::normalize(name)),
            ("layer", _) => Self::Layer(Self::normalize(name)),
            ("prop", Some((name, value))) => Self::property_value(name, value),
            ("prop", None) => Self::Property(Self::normalize(name)),
            _ => return None,
        })
    }

    /// A name as a selector holds it.
    pub fn normalize(name: &str) -> String {
        name.trim().to_lowercase()
    }

    /// A number matches however it is spelt: `1`, `1.0` or `1.00`.
    pub fn property_value(name: &str, value: &str) -> Self {
        let number = value.trim().parse::<f64>().ok().filter(|number| number.abs() < 1e15);
        Self::PropertyValue(
            Self::normalize(name),
            number.map_or_else(|| Self::normalize(value), |number| number.to_string()),
        )
    }
}

/// Each glyph of `text`, with its offset. The unseen marks that make a sign an emoji are no glyphs of their own.
pub fn glyphs(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, character)| !matches!(character, '\u{fe0e}' | '\u{fe0f}'))
}

/// A note for each key that `is_used` doesn't hold for.
pub fn unused_key_notes(
    legend: &Legend,
    is_used: impl Fn(&Selector) -> bool,
) -> impl Iterator<Item = crate::rules::Message> {
    let unused = legend.iter().filter(move |(selector, entry)| !entry.is_from_game_file && !is_used(selector));
    unused.map(|(_, entry)| format!("the legend key `{}` selects nothing here", entry.key).into())
}

/// Reads a `[legend]` table. `right_section` says where a setting that has strayed into it belongs.
pub fn parse(table: &TomlEntry, kinds: &Kinds, right_section: fn(&str) -> Option<String>) -> Result<Legend, Problem> {
    let mut legend = Legend::new();
    for entry in table.table()? {
        let problem = |cause| Problem::new(cause).at(entry.key_place.clone());
        let mistake = || problem(right_section(&entry.key).unwrap_or_else(|| not_a_key(&entry.key)));
        let selector = Selector::parse(&entry.key).ok_or_else(mistake)?;
        let (role, fields) = role(entry, kinds)?;
        if matches!(selector, Selector::Glyph(_)) && !fields.is_empty() {
            return Err(problem("a glyph has no fields for `from` to name; give the value itself".into()));
        }
        if let Some(first) = legend.insert(
            selector,
            LegendEntry { key: entry.key.clone(), role, parameter_sources: fields, is_from_game_file: false },
        ) {
            return Err(problem(format!("the legend keys `{}` and `{}` select the same things", first.key, entry.key)));
        }
    }
    Ok(legend)
}

fn not_a_key(key: &str) -> String {
    let forms = "one glyph, layer:NAME, class:NAME, name:NAME, prop:NAME, prop:NAME=VALUE, object:ID, intgrid:NUMBER, \
                 intgrid:LAYER/NUMBER, tile:NUMBER or tile:TILESET/NUMBER";
    format!("the legend key `{key}` must be {forms}")
}

/// Reads the value of one line: `"platform"`, or `{ kind = "platform", to = [6, 0] }`.
fn role(entry: &TomlEntry, kinds: &Kinds) -> Result<(Role, Fields), Problem> {
    let fields = entry.table().unwrap_or_default();
    let named = fields.iter().find(|field| field.key == "kind").unwrap_or(entry);
    let name = named.text().map_err(|_| named.must_be("a kind's name in quotes, or a table with `kind`"))?;
    let mut role = Role::named(name, kinds).map_err(|problem| problem.at(named.place.clone()))?;
    let (kind, fields) = (kinds.get(role.name()), fields.iter().filter(|field| field.key != "kind"));
    if let Role::Slope(_) = role {
        return Ok((Role::Slope(Slope::read(entry, fields)?), Fields::new()));
    }
    let mut lent = Fields::new();
    for field in fields {
        let (Role::Thing { parameters, .. }, Some(kind)) = (&mut role, kind) else {
            return Err(Problem::new(format!("`{name}` takes no parameters")).at(field.key_place.clone()));
        };
        kind.check_parameter(&field.key).map_err(|problem| problem.at(field.key_place.clone()))?;
        match field.table() {
            Ok([from]) if from.key == "from" => _ = lent.insert(field.key.clone(), from.text()?.trim().into()),
            Ok(_) => return Err(field.must_be("a number, text, true, false, a list, or { from = \"FIELD\" }")),
            Err(_) => {
                let parameter = Parameter { value: field.value()?, place: Some(field.place.clone()) };
                Arc::make_mut(parameters).insert(field.key.clone(), parameter);
            }
        }
    }
    Ok((role, lent))
}
