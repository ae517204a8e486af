//! Reads a `[legend]` table, which gives roles to the glyphs of a text level or to the pieces of an editor's map.

use std::{collections::BTreeMap, sync::Arc};

use super::map::words::role_word;
use super::settings::{SLOPE, Slope};
use super::toml_tree::TomlEntry;
use crate::rules::{Detail, Kind, Kinds, Message, Parameter, Parameters, Problem, Tile, unknown_name_meaning};

/// A number in a `prop:NAME=VALUE` key is compared as text if it is this large, because a float would lose digits.
const MAX_EXACT_NUMBER: f64 = 1e15;

/// The lines of a legend, by what their keys select.
pub type Legend = BTreeMap<Selector, LegendEntry>;

/// What a glyph or a piece of a map becomes in the level.
#[derive(Clone, Debug)]
pub enum Role {
    /// Plain terrain. `Tile::Empty` leaves the piece out.
    Tile(Tile),
    Slope(Slope),
    /// The place where the player starts.
    Start,
    /// A thing of some kind, with the parameters that the legend gives it.
    Thing {
        kind: &'static str,
        parameters: Arc<Parameters>,
    },
}

/// A parsed legend key, which says what its line applies to. Names are held trimmed and in lower case.
///
/// The variants are in order of strength: if several keys select one piece, the earliest wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    /// A character in the grid of a text level.
    Glyph(char),
    /// `object:ID`
    Object(String),
    /// `tile:TILESET/ID`
    TileInTileset(String, u32),
    /// `tile:ID`
    Tile(u32),
    /// `intgrid:LAYER/VALUE`
    IntGridInLayer(String, u32),
    /// `intgrid:VALUE`
    IntGrid(u32),
    /// `class:NAME`
    Class(String),
    /// `name:NAME`
    Name(String),
    /// `prop:NAME=VALUE`
    PropertyValue(String, String),
    /// `prop:NAME`
    Property(String),
    /// `layer:NAME`
    Layer(String),
}

/// One line of a legend.
#[derive(Clone, Debug)]
pub struct LegendEntry {
    /// The key, spelt as it is in the file.
    pub key: String,
    pub role: Role,
    /// For each parameter that is written as `{ from = "Field" }`, the name of the property to take it from.
    pub parameter_sources: BTreeMap<String, String>,
    /// Whether it comes from the settings of a whole game, and so may be meant for another level.
    pub is_shared: bool,
}

/// A mistake in a legend.
#[derive(Debug)]
pub enum LegendError {
    /// The key is neither one glyph nor any of the forms such as `class:NAME`.
    InvalidKey { key: String },
    /// Two keys differ only in spelling.
    DuplicateKeys { first: String, second: String },
    /// A glyph's line has `{ from = ".." }`, but a glyph has no properties.
    FromOnGlyph,
    /// A role that isn't a kind, such as `solid`, was given parameters.
    UnexpectedParameters { role: String },
    /// The file couldn't be parsed for editing. Holds the TOML parser's reason.
    NotEditable { toml_error: String },
}

impl Detail for LegendError {}

/// A part of a legend that has no effect on the level, and so may be a mistake.
#[derive(Debug)]
pub enum LegendNote {
    UnusedKey {
        key: String,
    },
    /// No piece that `key` selects has the property that its `{ from = ".." }` names.
    FieldNotFound {
        key: String,
        field: String,
    },
}

impl Detail for LegendNote {}

impl Role {
    /// Returns every role that a legend can name. A role is what a glyph or a piece of a map becomes in the level.
    /// There is one for each plain tile, a slope, the start, and each of `kinds` with no parameters.
    pub fn all(kinds: &Kinds) -> impl Iterator<Item = Self> {
        let mut roles: Vec<Self> = Tile::NAMES.into_iter().map(|(tile, _)| Self::Tile(tile)).collect();
        // A program may have a kind of its own that is called `slope`.
        if kinds.get(SLOPE).is_none() {
            roles.push(Self::Slope(Slope::default()));
        }
        roles.push(Self::Start);
        roles.extend(kinds.placeable().map(|kind| Self::Thing { kind: kind.name(), parameters: Arc::default() }));
        roles.into_iter()
    }

    /// Returns the role called `name`, in any letter case, with no parameters. The error suggests the nearest name.
    pub fn named(name: &str, kinds: &Kinds) -> Result<Self, Problem> {
        let role = Self::all(kinds).find(|role| role.name().eq_ignore_ascii_case(name.trim()));
        role.ok_or_else(|| {
            let known = Self::all(kinds).map(|role| role.name());
            // The words by which a map is read also say what a name such as `trampoline` means.
            unknown_name_meaning("kind", name, known, role_word([name]))
        })
    }

    /// Returns whether this role fills cells of the terrain, and has no entity.
    pub fn is_terrain(&self, kinds: &Kinds) -> bool {
        match self {
            Self::Tile(_) | Self::Slope(_) => true,
            Self::Start => false,
            Self::Thing { kind, .. } => kinds.get(kind).and_then(Kind::tile).is_some(),
        }
    }

    /// Returns the name by which a legend gives this role, such as `solid`, `start` or `coin`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Tile(tile) => tile.name(),
            Self::Slope(_) => SLOPE,
            Self::Start => "start",
            Self::Thing { kind, .. } => kind,
        }
    }
}

impl Selector {
    /// Parses the key of a legend's line, which says what the line applies to. It is either one glyph of a text level,
    /// or a form such as `class:Bat` that selects tiles or objects of a map. Returns `None` if it is neither.
    pub fn parse(key: &str) -> Option<Self> {
        let mut key_glyphs = glyphs(key);
        if let Some((_, glyph)) = key_glyphs.next()
            && key_glyphs.next().is_none()
        {
            return Some(Self::Glyph(glyph));
        }
        let (prefix, rest) = key.split_once(':')?;
        let number = |text: &str| text.trim().parse::<u32>().ok();
        Some(match Self::normalize(prefix).as_str() {
            "object" => Self::Object(Self::normalize(rest)),
            "tile" => match rest.rsplit_once('/') {
                Some((tileset, id)) => Self::TileInTileset(Self::normalize(tileset), number(id)?),
                None => Self::Tile(number(rest)?),
            },
            "intgrid" => match rest.rsplit_once('/') {
                Some((layer, value)) => Self::IntGridInLayer(Self::normalize(layer), number(value)?),
                None => Self::IntGrid(number(rest)?),
            },
            "class" => Self::Class(Self::normalize(rest)),
            "name" => Self::Name(Self::normalize(rest)),
            "layer" => Self::Layer(Self::normalize(rest)),
            "prop" => match rest.split_once('=') {
                Some((name, value)) => Self::property_value(name, value),
                None => Self::Property(Self::normalize(rest)),
            },
            _ => return None,
        })
    }

    /// Trims `name` and puts it in lower case, which is the form in which selectors compare names.
    pub fn normalize(name: &str) -> String {
        name.trim().to_lowercase()
    }

    /// Returns the selector `prop:NAME=VALUE`. A number is respelt in one way, so that `1`, `1.0` and `1.00` all match.
    pub fn property_value(name: &str, value: &str) -> Self {
        let value = match value.trim().parse::<f64>() {
            Ok(number) if number.abs() < MAX_EXACT_NUMBER => number.to_string(),
            _ => Self::normalize(value),
        };
        Self::PropertyValue(Self::normalize(name), value)
    }
}

/// Returns each glyph of `text` with its byte offset. The invisible marks that turn a symbol into an emoji are skipped.
pub fn glyphs(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, character)| !matches!(character, '\u{fe0e}' | '\u{fe0f}'))
}

/// Returns a note for each key of `legend` for which `is_used` is false.
///
/// Keys from the settings of a whole game or of a tileset get no note, since they may be meant for another level.
pub fn unused_key_notes(legend: &Legend, is_used: impl Fn(&Selector) -> bool) -> impl Iterator<Item = Message> {
    let unused = legend.iter().filter(move |(selector, entry)| !entry.is_shared && !is_used(selector));
    unused.map(|(_, entry)| LegendNote::UnusedKey { key: entry.key.clone() }.into())
}

/// Reads a `[legend]` table, which says what each glyph or piece of a map becomes, as in `"~" = "water"`.
///
/// If a key is invalid, `misplaced_setting` is asked whether it is a setting that belongs in another section, and
/// returns the message to give if so.
pub fn parse<M: Into<Message>>(
    table: &TomlEntry,
    kinds: &Kinds,
    misplaced_setting: fn(&str) -> Option<M>,
) -> Result<Legend, Problem> {
    let mut legend = Legend::new();
    for line in table.table()? {
        let problem_at_key = |cause: Message| Problem::new(cause).at(line.key_place.clone());
        let Some(selector) = Selector::parse(&line.key) else {
            return Err(problem_at_key(match misplaced_setting(&line.key) {
                Some(cause) => cause.into(),
                None => LegendError::InvalidKey { key: line.key.clone() }.into(),
            }));
        };
        let entry = parse_line(line, kinds)?;
        if matches!(selector, Selector::Glyph(_)) && !entry.parameter_sources.is_empty() {
            return Err(problem_at_key(LegendError::FromOnGlyph.into()));
        }
        if let Some(first) = legend.insert(selector, entry) {
            let error = LegendError::DuplicateKeys { first: first.key, second: line.key.clone() };
            return Err(problem_at_key(error.into()));
        }
    }
    Ok(legend)
}

/// Reads one `line` of a legend, which says what a glyph or a piece of a map becomes.
///
/// Its value is either a name such as `"solid"`, or a table with parameters such as `{ kind = "walker", speed = 5 }`.
fn parse_line(line: &TomlEntry, kinds: &Kinds) -> Result<LegendEntry, Problem> {
    let fields = line.table().unwrap_or_default();
    let name_field = fields.iter().find(|field| field.key == "kind").unwrap_or(line);
    let name = name_field.text().map_err(|_| name_field.must_be("a kind's name in quotes, or a table with `kind`"))?;
    let role = Role::named(name, kinds).map_err(|problem| problem.at(name_field.place.clone()))?;
    let kind = kinds.get(role.name());
    let mut entry = LegendEntry { key: line.key.clone(), role, parameter_sources: BTreeMap::new(), is_shared: false };

    let mut parameter_fields = fields.iter().filter(|field| field.key != "kind");
    match (&mut entry.role, kind) {
        (Role::Slope(slope), _) => *slope = Slope::read(line, parameter_fields)?,
        (Role::Thing { parameters, .. }, Some(kind)) => {
            for field in parameter_fields {
                parse_parameter(field, kind, Arc::make_mut(parameters), &mut entry.parameter_sources)?;
            }
        }
        _ => {
            if let Some(field) = parameter_fields.next() {
                let error = LegendError::UnexpectedParameters { role: name.into() };
                return Err(Problem::new(error).at(field.key_place.clone()));
            }
        }
    }
    Ok(entry)
}

/// Reads one parameter of `kind` from a `field` of a legend's line.
///
/// A plain value, as in `speed = 5`, is added to `parameters`. `speed = { from = "Pace" }` means that each piece of the
/// map gives its own value, in its property `Pace`. Then the property's name is added to `sources`.
fn parse_parameter(
    field: &TomlEntry,
    kind: &Kind,
    parameters: &mut Parameters,
    sources: &mut BTreeMap<String, String>,
) -> Result<(), Problem> {
    kind.check_parameter(&field.key).map_err(|problem| problem.at(field.key_place.clone()))?;
    match field.table() {
        Ok([from]) if from.key == "from" => {
            sources.insert(field.key.clone(), from.text()?.trim().into());
        }
        Ok(_) => return Err(field.must_be("a number, text, true, false, a list, or { from = \"FIELD\" }")),
        Err(_) => {
            parameters.insert(field.key.clone(), Parameter { value: field.value()?, place: Some(field.place.clone()) });
        }
    }
    Ok(())
}
