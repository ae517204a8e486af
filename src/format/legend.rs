//! A `[legend]`: what each glyph, or each selected part of an editor's map, is.

use std::sync::Arc;

use super::toml_tree::Entry;
use crate::rules::{Kind, Kinds, Parameter, Parameters, Place, Problem, Tile, unknown};

/// What a key can stand for.
#[derive(Clone, Debug)]
pub enum Role {
    Tile(Tile),
    Start,
    Thing { kind: &'static str, parameters: Arc<Parameters> },
}

/// What a key picks out. Names are held in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Glyph(char),
    Tile(u32),
    IntGrid(u32),
    Class(String),
    Name(String),
    PropertyValue(String, String),
    Property(String),
    Layer(String),
}

#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub role: Role,
    pub place: Place,
}

impl Role {
    /// The tile, the start or the kind called `name`, with no parameters.
    pub fn named(name: &str, kinds: &Kinds) -> Result<Self, Problem> {
        let tiles = Tile::NAMES.into_iter().map(|(tile, name)| (name, Self::Tile(tile)));
        let things =
            kinds.placeable().map(Kind::name).map(|kind| (kind, Self::Thing { kind, parameters: Arc::default() }));
        let known: Vec<(&str, Self)> = tiles.chain([("start", Self::Start)]).chain(things).collect();
        match known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, role)) => Ok(role.clone()),
            None => Err(unknown("kind", name, known.iter().map(|&(name, _)| name))),
        }
    }
}

impl Selector {
    fn parse(key: &str) -> Option<Self> {
        let mut characters = key.chars();
        if let (Some(glyph), None) = (characters.next(), characters.next()) {
            return Some(Self::Glyph(glyph));
        }
        let key = key.to_lowercase();
        let (sort, name) = key.split_once(':')?;
        let name = name.trim();
        Some(match (sort.trim(), name.split_once('=')) {
            ("tile", _) => Self::Tile(name.parse().ok()?),
            ("intgrid", _) => Self::IntGrid(name.parse().ok()?),
            ("class", _) => Self::Class(name.into()),
            ("name", _) => Self::Name(name.into()),
            ("layer", _) => Self::Layer(name.into()),
            ("prop", Some((name, value))) => Self::PropertyValue(name.trim().into(), value.trim().into()),
            ("prop", None) => Self::Property(name.into()),
            _ => return None,
        })
    }
}

/// Reads one line of a legend: `P = "platform"`, or `P = { kind = "platform", to = [6, 0] }`.
pub fn parse_entry(entry: &Entry, kinds: &Kinds) -> Result<(Selector, LegendEntry), Problem> {
    let selector = Selector::parse(&entry.key).ok_or_else(|| {
        let forms =
            "one glyph, layer:NAME, class:NAME, name:NAME, prop:NAME, prop:NAME=VALUE, intgrid:NUMBER or tile:NUMBER";
        Problem::new(format!("the legend key `{}` must be {forms}", entry.key)).at(entry.key_place.clone())
    })?;
    let fields = entry.table().unwrap_or_default();
    let named = fields.iter().find(|field| field.key == "kind").unwrap_or(entry);
    let name = named.text().map_err(|_| named.must_be("a kind's name in quotes, or a table with `kind`"))?;
    let mut role = Role::named(name, kinds).map_err(|problem| problem.at(named.place.clone()))?;

    for field in fields.iter().filter(|field| field.key != "kind") {
        let (Role::Thing { parameters, .. }, Some(kind)) =
            (&mut role, kinds.get(&name.to_lowercase()).or(kinds.get(name)))
        else {
            return Err(Problem::new(format!("`{name}` takes no parameters")).at(field.key_place.clone()));
        };
        kind.check_parameter(&field.key).map_err(|problem| problem.at(field.key_place.clone()))?;
        let parameter = Parameter { value: field.value()?.clone(), place: Some(field.place.clone()) };
        Arc::make_mut(parameters).insert(field.key.clone(), parameter);
    }
    Ok((selector, LegendEntry { role, place: entry.place.clone() }))
}
