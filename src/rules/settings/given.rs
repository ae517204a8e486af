//! Reads the values that a designer typed for a thing or under `[tuning]`, checks them, and converts tiles and seconds to
//! units and ticks.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use super::error::{ParameterError, Requirement};
use super::table::{ParameterInfo, Unit, ValueType};
use crate::rules::{FilePosition, Message, Parameters, Problem, TICKS_PER_SECOND, Thing, Value, units};

/// The most tiles in an offset or a size. With the limit on a level's own size, no sum of positions can overflow.
const MAX_TILES: f64 = 100_000.0;
/// The least tiles in a side of a thing's size: one pixel.
const MIN_SIDE_TILES: f64 = 0.0625;
/// The most tiles a second that [`Given::speed`] accepts.
const MAX_SPEED: f64 = 60.0;

/// The values that a level gives for one thing's parameters, or for its `[tuning]` settings.
///
/// Most methods take a name and a default. They return the value in the game's own units, or a [`Problem`] that points to
/// where a wrong value was typed. A kind or an ability calls them through its [`Placement`](crate::rules::Placement).
#[derive(Debug)]
pub struct Given<'a> {
    parameters: &'a Parameters,
    /// The name of the kind whose parameters these are, or `None` for tuning settings.
    kind: Option<&'a str>,
    pub(in crate::rules) ticks_per_second: u32,
    /// What has been read so far, if that is being recorded.
    log: Option<RefCell<ReadLog>>,
}

/// A record of the calls that were made to a [`Given`].
#[derive(Debug, Default)]
pub(in crate::rules) struct ReadLog {
    /// The type, default and range that each read asked for, in order.
    pub reads: Vec<ParameterInfo>,
    /// The names whose raw value was looked at, usually to find out whether it was given at all.
    pub inspected: BTreeSet<String>,
    /// The names that were given a value equal to their default.
    pub given_as_default: BTreeSet<String>,
}

impl<'a> Given<'a> {
    /// Makes a reader for the `parameters` of a thing of that `kind`, or for tuning settings if `kind` is `None`.
    pub(in crate::rules) fn new(parameters: &'a Parameters, kind: Option<&'a str>, ticks_per_second: u32) -> Self {
        Self { parameters, kind, ticks_per_second, log: None }
    }

    /// Makes a reader for a thing's parameters, so that its lengths can be read before the level is built.
    pub(crate) fn of(thing: &'a Thing) -> Self {
        Self::new(&thing.parameters, Some(&thing.kind), TICKS_PER_SECOND)
    }

    /// Makes this reader keep a record of what it is asked for, which [`take_log`](Self::take_log) returns.
    pub(in crate::rules) fn recording(self) -> Self {
        Self { log: Some(RefCell::default()), ..self }
    }

    /// Returns the record of what has been read, and starts a new one. It is empty unless this reader is recording.
    pub(in crate::rules) fn take_log(&self) -> ReadLog {
        self.log.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Returns the unchecked value of the parameter called `name`, if the level gives one.
    pub fn value(&self, name: &str) -> Option<&Value> {
        if let Some(log) = &self.log {
            log.borrow_mut().inspected.insert(name.into());
        }
        self.parameters.get(name).map(|parameter| &parameter.value)
    }

    /// Returns the value that the level gives for `name`, if any.
    ///
    /// If reads are being recorded, it also logs what `describe` returns: the parameter's type, default and range. The
    /// tables that list parameters are made from that log.
    fn look_up(&self, name: &str, describe: impl FnOnce() -> ParameterInfo) -> Option<&Value> {
        if let Some(log) = &self.log {
            log.borrow_mut().reads.push(describe());
        }
        self.parameters.get(name).map(|parameter| &parameter.value)
    }

    /// Records that `name` was given a value equal to its default, if `is_default` is true and reads are being recorded.
    ///
    /// A setting that only repeats its default can then be left out of the level's digest, the hash that identifies it.
    fn record_if_default(&self, name: &str, is_default: bool) {
        if is_default && let Some(log) = &self.log {
            log.borrow_mut().given_as_default.insert(name.into());
        }
    }

    /// Returns the position in the level's file where the value of `name` was typed, if it was.
    pub(in crate::rules) fn position_of(&self, name: &str) -> Option<FilePosition> {
        self.parameters.get(name)?.place.clone()
    }

    /// Makes an error that points to where the parameter `name` was typed. `complaint` finishes a sentence that begins with
    /// the parameter, such as "must be even".
    pub fn problem(&self, name: &str, complaint: &str) -> Problem {
        self.reject(name, complaint.to_owned())
    }

    /// Makes a [`ParameterError`] about the parameter `name` that points to where it was typed. The `complaint` may be data
    /// such as a [`Requirement`], and its words finish a sentence that begins with the parameter.
    pub fn reject(&self, name: &str, complaint: impl Into<Message>) -> Problem {
        let error =
            ParameterError { kind: self.kind.map(str::to_owned), name: name.into(), complaint: complaint.into() };
        Problem::new(error).at(self.position_of(name))
    }

    /// Reads a parameter that is `true` or `false`.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool, Problem> {
        match self.look_up(name, || ParameterInfo::new(name, ValueType::Flag).with_default(Value::Flag(default))) {
            None => Ok(default),
            Some(&Value::Flag(flag)) => {
                self.record_if_default(name, flag == default);
                Ok(flag)
            }
            Some(value) => Err(self.reject(name, Requirement::Flag.or_unquote(value))),
        }
    }

    /// Reads a parameter that is text. A number is taken as its digits, and a list of texts as lines.
    pub fn text(&self, name: &str, default: &str) -> Result<String, Problem> {
        let describe = || ParameterInfo::new(name, ValueType::Text).with_default(Value::Text(default.into()));
        let Some(value) = self.look_up(name, describe) else { return Ok(default.into()) };
        let text = self.to_text(name, value)?;
        self.record_if_default(name, text == default && !matches!(value, Value::List(_)));
        Ok(text)
    }

    /// Reads a parameter that is text and has no default. Returns `None` if it isn't given.
    pub fn optional_text(&self, name: &str) -> Result<Option<String>, Problem> {
        match self.look_up(name, || ParameterInfo::new(name, ValueType::Text)) {
            Some(value) => Ok(Some(self.to_text(name, value)?)),
            None => Ok(None),
        }
    }

    /// Converts the `value` of the parameter `name` to text. A number becomes its digits, and a list is joined as lines.
    fn to_text(&self, name: &str, value: &Value) -> Result<String, Problem> {
        let to_line = |value: &Value| match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(self.reject(name, Requirement::Text)),
        };
        let Value::List(items) = value else { return to_line(value) };
        let lines: Vec<String> = items.iter().map(to_line).collect::<Result<_, _>>()?;
        Ok(lines.join("\n"))
    }

    /// Reads a parameter that must be one of `choices`, in any letter case, and returns that choice. The `default` needn't be
    /// among the choices, so `""` can stand for "not given".
    pub fn choice<'c>(&self, name: &str, default: &'c str, choices: &[&'c str]) -> Result<&'c str, Problem> {
        let choice_values = || choices.iter().map(|&choice| Value::Text(choice.into())).collect();
        let describe = || {
            let info = ParameterInfo::new(name, ValueType::Choice(choice_values()));
            if choices.contains(&default) { info.with_default(Value::Text(default.into())) } else { info }
        };
        let Some(value) = self.look_up(name, describe) else { return Ok(default) };
        let text = self
            .to_text(name, value)
            .map_err(|_| self.reject(name, Requirement::OneOf(choice_values())))?
            .to_lowercase();
        let Some(&chosen) = choices.iter().chain([&default]).find(|choice| choice.to_lowercase() == text) else {
            return Err(self.reject(name, Requirement::OneOf(choice_values())));
        };
        self.record_if_default(name, chosen == default);
        Ok(chosen)
    }

    /// Reads a parameter that must be one of the whole numbers in `choices`.
    pub(in crate::rules) fn count_among(&self, name: &str, default: u32, choices: &[u32]) -> Result<u32, Problem> {
        let to_value = |count: u32| Value::Number(count.into());
        let choice_values = || choices.iter().copied().map(to_value).collect();
        let describe = || ParameterInfo::new(name, ValueType::Choice(choice_values())).with_default(to_value(default));
        let Some(value) = self.look_up(name, describe) else { return Ok(default) };
        let Some(&chosen) = choices.iter().find(|&&choice| to_value(choice) == *value) else {
            return Err(self.reject(name, Requirement::OneOf(choice_values())));
        };
        self.record_if_default(name, chosen == default);
        Ok(chosen)
    }

    /// Reads a parameter that is a number within `range`, and has no unit.
    pub fn number(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        Ok(self.read_number(name, None, Some(default), range)?.unwrap_or(default))
    }

    /// Reads a parameter that is a number of `unit` within `range`, and returns it as it was typed, with no conversion.
    pub fn measure(&self, name: &str, unit: Unit, default: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        Ok(self.read_number(name, Some(unit), Some(default), range)?.unwrap_or(default))
    }

    /// Returns the number given for `name` after checking that it is within `range`, or `None` if none is given. The `unit`
    /// and the `default` are only used to describe the parameter.
    fn read_number(
        &self,
        name: &str,
        unit: Option<Unit>,
        default: Option<f64>,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>, Problem> {
        let describe = || ParameterInfo {
            unit,
            // A default that is out of range stands for "not given", and can't be typed.
            default: default.filter(|default| range.contains(default)).map(Value::Number),
            range: Some(range.clone()),
            ..ParameterInfo::new(name, ValueType::Number)
        };
        match self.look_up(name, describe) {
            None => Ok(None),
            Some(&Value::Number(number)) if range.contains(&number) => {
                self.record_if_default(name, Some(number) == default);
                Ok(Some(number))
            }
            Some(value) => Err(self.reject(name, Requirement::Number { range, unit }.or_unquote(value))),
        }
    }

    /// Reads a parameter that is a whole number within `range`.
    pub fn count(&self, name: &str, default: u32, range: RangeInclusive<u32>) -> Result<u32, Problem> {
        let float_range = f64::from(*range.start())..=f64::from(*range.end());
        let describe = || ParameterInfo {
            default: range.contains(&default).then(|| Value::Number(default.into())),
            range: Some(float_range.clone()),
            ..ParameterInfo::new(name, ValueType::WholeNumber)
        };
        match self.look_up(name, describe) {
            None => Ok(default),
            Some(&Value::Number(number)) if float_range.contains(&number) && number.fract() == 0.0 => {
                self.record_if_default(name, number as u32 == default);
                Ok(number as u32)
            }
            Some(value) => Err(self.reject(name, Requirement::WholeNumber { range }.or_unquote(value))),
        }
    }

    /// Reads a length that is typed in tiles, within `range`, and returns it in units of 1/256 pixel.
    pub fn length(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<i32, Problem> {
        self.measure(name, Unit::Tiles, default, range).map(units)
    }

    /// Reads a length that is typed in tiles, within `range`, and returns it in units. Returns `None` if it isn't given.
    pub fn optional_length(&self, name: &str, range: RangeInclusive<f64>) -> Result<Option<i32>, Problem> {
        Ok(self.read_number(name, Some(Unit::Tiles), None, range)?.map(units))
    }

    /// Reads a speed that is typed in tiles a second, from 0 to 60, and returns it in units (1/256 pixel) a tick.
    pub fn speed(&self, name: &str, default: f64) -> Result<i32, Problem> {
        self.speed_within(name, default, 0.0..=MAX_SPEED)
    }

    /// Reads a speed that is typed in tiles a second, within `range`, and returns it in units a tick.
    pub fn speed_within(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<i32, Problem> {
        Ok(self.per_tick(self.measure(name, Unit::TilesPerSecond, default, range)?))
    }

    /// Converts a speed in tiles a second to the nearest whole number of units (1/256 pixel) a tick.
    pub fn per_tick(&self, tiles_per_second: f64) -> i32 {
        units(tiles_per_second / f64::from(self.ticks_per_second))
    }

    /// Reads a time that is typed in seconds, within `range`, and returns it in ticks.
    pub fn time(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Result<u32, Problem> {
        Ok(self.ticks(self.measure(name, Unit::Seconds, default, range)?))
    }

    /// Converts a time in seconds to the nearest whole number of ticks.
    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.ticks_per_second)).round() as u32
    }

    /// Reads an offset that is typed as `[across, down]` in tiles, and returns it in units.
    pub fn offset(&self, name: &str, default: [f64; 2]) -> Result<IVec2, Problem> {
        Ok(to_units(self.read_offset(name, Some(default))?.unwrap_or(default)))
    }

    /// Reads an offset that is typed as `[across, down]` in tiles, and returns it in units. Returns `None` if it isn't given.
    pub fn optional_offset(&self, name: &str) -> Result<Option<IVec2>, Problem> {
        Ok(self.read_offset(name, None)?.map(to_units))
    }

    /// Returns the `[across, down]` given for `name` in tiles, or `None` if none is given. The `default` is only used to
    /// describe the parameter.
    fn read_offset(&self, name: &str, default: Option<[f64; 2]>) -> Result<Option<[f64; 2]>, Problem> {
        let describe = || ParameterInfo {
            unit: Some(Unit::Tiles),
            default: default.map(Value::from_pair),
            ..ParameterInfo::new(name, ValueType::Offset)
        };
        let Some(value) = self.look_up(name, describe) else { return Ok(None) };
        let offset = to_offset(value).ok_or_else(|| self.reject(name, Requirement::Offset))?;
        self.record_if_default(name, Some(offset) == default);
        Ok(Some(offset))
    }

    /// Reads a list of offsets, each typed as `[across, down]` in tiles, and returns them in units. The list is empty if the
    /// parameter isn't given.
    pub fn offsets(&self, name: &str) -> Result<Vec<IVec2>, Problem> {
        let describe = || ParameterInfo { unit: Some(Unit::Tiles), ..ParameterInfo::new(name, ValueType::OffsetList) };
        let offsets = match self.look_up(name, describe) {
            None => Some(Vec::new()),
            Some(Value::List(items)) => items.iter().map(|item| to_offset(item).map(to_units)).collect(),
            Some(_) => None,
        };
        offsets.ok_or_else(|| self.reject(name, Requirement::OffsetList))
    }

    /// Reads a size that is typed as `[width, height]` in tiles, and returns it as an even number of units each way. The
    /// `default` is in units.
    pub fn size(&self, name: &str, default: IVec2) -> Result<IVec2, Problem> {
        Ok(self.optional_size(name, default, MAX_TILES)?.unwrap_or(default))
    }

    /// Reads a size of at most `max_tiles` each way. Returns `None` if it isn't given; the `default` only describes it.
    pub(crate) fn optional_size(&self, name: &str, default: IVec2, max_tiles: f64) -> Result<Option<IVec2>, Problem> {
        let default_in_tiles = default.to_array().map(crate::rules::tiles);
        Ok(self.read_size(name, default_in_tiles, MIN_SIDE_TILES..=max_tiles)?.map(even_size))
    }

    /// Returns the `[width, height]` given for `name` in tiles, after checking that both are within `range`, or `None` if
    /// none is given. The `default` is only used to describe the parameter.
    pub(in crate::rules) fn read_size(
        &self,
        name: &str,
        default: [f64; 2],
        range: RangeInclusive<f64>,
    ) -> Result<Option<[f64; 2]>, Problem> {
        let describe = || ParameterInfo {
            unit: Some(Unit::Tiles),
            default: Some(Value::from_pair(default)),
            range: Some(range.clone()),
            ..ParameterInfo::new(name, ValueType::Size)
        };
        let Some(value) = self.look_up(name, describe) else { return Ok(None) };
        match value.as_pair() {
            Some(size) if size.iter().all(|side| range.contains(side)) => Ok(Some(size)),
            _ => Err(self.reject(name, Requirement::Size { range })),
        }
    }
}

/// Returns `value` as `[across, down]` in tiles, if it is a list of two numbers that are both within the limit on offsets.
fn to_offset(value: &Value) -> Option<[f64; 2]> {
    value.as_pair().filter(|pair| pair.iter().all(|tiles| tiles.abs() <= MAX_TILES))
}

/// Converts a pair of lengths from tiles to units of 1/256 pixel.
fn to_units([x, y]: [f64; 2]) -> IVec2 {
    ivec2(units(x), units(y))
}

/// Converts a size from tiles to the nearest even number of units each way. An even size has an exact middle, so a mirrored
/// level plays as an exact mirror image.
pub(in crate::rules) fn even_size([width, height]: [f64; 2]) -> IVec2 {
    to_units([width / 2.0, height / 2.0]) * 2
}
