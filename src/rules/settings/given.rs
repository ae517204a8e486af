//! Reads what a designer typed for a thing or under `[tuning]`, in tiles and seconds, and gives units and ticks.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use crate::rules::{Parameters, Problem, TICKS_PER_SECOND, Thing, Value, units};

/// Tiles that an offset can reach each way. With a level's own limit, no sum of positions can overflow.
const FURTHEST: f64 = 100_000.0;

/// The parameters of a thing, or a level's settings. Each method takes a name and the default.
pub struct Given<'a> {
    parameters: &'a Parameters,
    /// None for settings.
    kind: Option<&'a str>,
    pub(in crate::rules) ticks_per_second: u32,
    /// The settings that were typed just as their defaults are, and so count for nothing in a digest.
    pub(in crate::rules) needless: RefCell<BTreeSet<String>>,
}

impl<'a> Given<'a> {
    pub(in crate::rules) fn new(parameters: &'a Parameters, kind: Option<&'a str>, ticks_per_second: u32) -> Self {
        Self { parameters, kind, ticks_per_second, needless: RefCell::default() }
    }

    /// A thing's parameters, for reading lengths before it is placed.
    pub(crate) fn of(thing: &'a Thing) -> Self {
        Self::new(&thing.parameters, Some(&thing.kind), TICKS_PER_SECOND)
    }

    /// The parameter as it was given, if it was.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.parameters.get(name).map(|parameter| &parameter.value)
    }

    /// A problem with a parameter, placed where it was typed: "the `name` of a kind `complaint`".
    pub fn problem(&self, name: &str, complaint: &str) -> Problem {
        let place = self.parameters.get(name).and_then(|parameter| parameter.place.clone());
        let subject = self.kind.map_or(format!("`{name}`"), |kind| format!("the `{name}` of a {kind}"));
        Problem::new(format!("{subject} {complaint}")).at(place)
    }

    fn noted<T: PartialEq>(&self, name: &str, value: T, default: T) -> T {
        if value == default && self.kind.is_none() {
            self.needless.borrow_mut().insert(name.into());
        }
        value
    }

    /// `true` or `false`.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool, Problem> {
        match self.value(name) {
            None => Ok(default),
            Some(&Value::Flag(flag)) => Ok(self.noted(name, flag, default)),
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
            Some(value) => Ok(self.noted(name, line(value)?, default.into())),
        }
    }

    /// A plain number within `range`.
    pub fn number(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        match self.value(name) {
            None => Ok(default),
            Some(Value::Number(number)) if range.contains(number) => Ok(self.noted(name, *number, default)),
            Some(_) => Err(self.problem(name, &format!("must be a number from {} to {}", range.start(), range.end()))),
        }
    }

    /// A whole number within `range`.
    pub fn count(&self, name: &str, default: u32, range: RangeInclusive<u32>) -> Result<u32, Problem> {
        let number = self.number(name, default.into(), f64::from(*range.start())..=f64::from(*range.end()));
        let whole = number.ok().filter(|number| number.fract() == 0.0).map(|number| number as u32);
        whole.ok_or_else(|| {
            self.problem(name, &format!("must be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// A length in tiles, as units.
    pub fn length(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<i32, Problem> {
        self.number(name, default, range).map(units)
    }

    /// Tiles a second, up to 60, as units a tick.
    pub fn speed(&self, name: &str, default: f64) -> Result<i32, Problem> {
        self.speed_within(name, default, 0.0..=60.0)
    }

    /// Tiles a second within `range`, as units a tick.
    pub fn speed_within(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<i32, Problem> {
        self.number(name, default, range).map(|tiles| self.per_tick(tiles))
    }

    /// The nearest number of units a tick to so many `tiles` a second.
    pub fn per_tick(&self, tiles: f64) -> i32 {
        units(tiles / f64::from(self.ticks_per_second))
    }

    /// A time in seconds, as ticks.
    pub fn time(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<u32, Problem> {
        self.number(name, default, range).map(|seconds| self.ticks(seconds))
    }

    /// The nearest number of ticks to `seconds`.
    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.ticks_per_second)).round() as u32
    }

    /// `[across, down]` in tiles, as units.
    pub fn offset(&self, name: &str, default: [f64; 2]) -> Result<IVec2, Problem> {
        let given = self.value(name).map_or(Some(default), |given| Some(self.noted(name, pair(given)?, default)));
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

pub(in crate::rules) fn pair(value: &Value) -> Option<[f64; 2]> {
    let Value::List(items) = value else { return None };
    let [Value::Number(across), Value::Number(down)] = items[..] else { return None };
    (across.abs() <= FURTHEST && down.abs() <= FURTHEST).then_some([across, down])
}

fn vector([across, down]: [f64; 2]) -> IVec2 {
    ivec2(units(across), units(down))
}

/// An even size has a middle, so left mirrors right exactly.
pub(in crate::rules) fn even([width, height]: [f64; 2]) -> IVec2 {
    vector([width / 2.0, height / 2.0]) * 2
}
