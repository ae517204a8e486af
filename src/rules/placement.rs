//! What a kind is given when a level places it: where, and with what parameters.

use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use super::{Area, Entity, Problem, Terrain, Thing, Tuning, Value, units};

/// Tiles that an offset can reach each way. With a level's own limit, no sum of positions can overflow.
const FURTHEST: f64 = 100_000.0;

/// One thing being placed. Its methods read parameters in tiles and seconds, and give units and ticks.
pub struct Placement<'a> {
    pub(super) thing: &'a Thing,
    /// The level's tiles.
    pub terrain: &'a Terrain,
    /// The level's tuning.
    pub tuning: &'a Tuning,
    /// The guy as he starts.
    pub guy: Entity,
}

impl Placement<'_> {
    /// Its cell in a text level, or its box in a map.
    pub fn area(&self) -> Area {
        self.thing.area
    }

    /// An entity of `size` tiles that stands on the bottom of the area, facing the guy.
    pub fn standing(&self, size: [f64; 2]) -> Entity {
        self.entity(self.area().standing(even(size)))
    }

    /// An entity of `size` tiles in the middle of the area, facing the guy.
    pub fn floating(&self, size: [f64; 2]) -> Entity {
        self.entity(Area::new(self.area().centre() - even(size) / 2, even(size)))
    }

    /// An entity that fills `body`, facing the guy.
    pub fn entity(&self, body: Area) -> Entity {
        let toward = (self.guy.body().centre().x - body.centre().x).signum() as i8;
        Entity { facing: if toward == 0 { self.guy.facing } else { toward }, ..Entity::new(body) }
    }

    /// The parameter as it was given, if it was.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.thing.parameters.get(name).map(|parameter| &parameter.value)
    }

    /// A problem with a parameter, placed where it was typed: "the `name` of a kind `complaint`".
    pub fn problem(&self, name: &str, complaint: &str) -> Problem {
        let place = self.thing.parameters.get(name).and_then(|parameter| parameter.place.clone());
        Problem::new(format!("the `{name}` of a {} {complaint}", self.thing.kind)).at(place)
    }

    /// `true` or `false`.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool, Problem> {
        match self.value(name) {
            None => Ok(default),
            Some(&Value::Flag(flag)) => Ok(flag),
            Some(_) => Err(self.problem(name, "must be true or false")),
        }
    }

    /// Text. A number is taken as its digits, and a list of texts as lines.
    pub fn text(&self, name: &str, default: &str) -> Result<String, Problem> {
        let line = |value: &Value| match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.problem(name, "must be text in quotes")),
        };
        match self.value(name) {
            None => Ok(default.into()),
            Some(Value::List(lines)) => Ok(lines.iter().map(line).collect::<Result<Vec<_>, _>>()?.join("\n")),
            Some(value) => line(value),
        }
    }

    /// A plain number within `range`.
    pub fn number(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        match self.value(name) {
            None => Ok(default),
            Some(Value::Number(number)) if range.contains(number) => Ok(*number),
            Some(_) => Err(self.problem(name, &format!("must be a number from {} to {}", range.start(), range.end()))),
        }
    }

    /// A length in tiles, as units.
    pub fn length(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<i32, Problem> {
        self.number(name, default, range).map(units)
    }

    /// Tiles a second, up to 60, as units a tick.
    pub fn speed(&self, name: &str, default: f64) -> Result<i32, Problem> {
        Ok(units(self.number(name, default, 0.0..=60.0)? / f64::from(self.tuning.ticks_per_second)))
    }

    /// A time in seconds, as ticks.
    pub fn time(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<u32, Problem> {
        self.number(name, default, range).map(|seconds| self.ticks(seconds))
    }

    /// The nearest number of ticks to `seconds`.
    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.tuning.ticks_per_second)).round() as u32
    }

    /// `[across, down]` in tiles, as units.
    pub fn offset(&self, name: &str, default: [f64; 2]) -> Result<IVec2, Problem> {
        let given = self.value(name).map_or(Some(default), pair);
        given.map(vector).ok_or_else(|| self.problem(name, "must be [across, down], each within 100,000 tiles"))
    }

    /// A list of offsets; empty if it wasn't given.
    pub fn offsets(&self, name: &str) -> Result<Vec<IVec2>, Problem> {
        let given = match self.value(name) {
            None => Some(Vec::new()),
            Some(Value::List(items)) => items.iter().map(|item| pair(item).map(vector)).collect(),
            Some(_) => None,
        };
        given.ok_or_else(|| self.problem(name, "must be a list of [across, down], each within 100,000 tiles"))
    }

    /// `[width, height]` in tiles, as units.
    pub fn size(&self, name: &str, default: IVec2) -> Result<IVec2, Problem> {
        let Some(given) = self.value(name) else { return Ok(default) };
        let size = pair(given).filter(|size| size.iter().all(|&side| side >= 0.0625));
        size.map(even).ok_or_else(|| self.problem(name, "must be [width, height], each 0.0625 to 100,000 tiles"))
    }
}

fn pair(value: &Value) -> Option<[f64; 2]> {
    let Value::List(items) = value else { return None };
    let [Value::Number(across), Value::Number(down)] = items[..] else { return None };
    (across.abs() <= FURTHEST && down.abs() <= FURTHEST).then_some([across, down])
}

fn vector([across, down]: [f64; 2]) -> IVec2 {
    ivec2(units(across), units(down))
}

/// An even size has a middle, so left mirrors right exactly.
fn even([width, height]: [f64; 2]) -> IVec2 {
    vector([width / 2.0, height / 2.0]) * 2
}
