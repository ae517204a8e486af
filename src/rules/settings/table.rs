//! The rows of the tables that describe tuning settings and kinds' parameters, and how those tables are filled.
//!
//! No table is written out by hand. A kind or an ability already states each parameter's type, default and range in the call
//! that reads it, so the table is made by running that code with a [`Given`] that records its calls.

use std::ops::RangeInclusive;

use super::given::{Given, ReadLog};
use crate::rules::{Parameter, Parameters, TICKS_PER_SECOND, Value};

/// A description of one tuning setting, or of one parameter of a kind: enough to build a slider or a form for it.
///
/// ```
/// use boxhop::rules::{TuningSpec, Unit, Value};
///
/// let table = boxhop::kinds::built_in().setting_table(&TuningSpec::default());
/// let coyote = table.iter().find(|setting| setting.name == "coyote").unwrap();
/// assert_eq!(coyote.group, "jumping");
/// assert_eq!(coyote.unit, Some(Unit::Seconds));
/// assert_eq!(coyote.default, Some(Value::Number(0.1)));
/// assert_eq!(coyote.range, Some(0.0..=0.5));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// The name that is typed in a level.
    pub name: String,
    /// The form that its value must have.
    pub value_type: ValueType,
    /// What its numbers measure, if anything.
    pub unit: Option<Unit>,
    /// The value that is used when none is given. It is `None` if no value stands for leaving it out.
    pub default: Option<Value>,
    /// The least and the greatest value of a number, or of each side of a size.
    pub range: Option<RangeInclusive<f64>>,
    /// A heading to show it under: a topic such as "jumping", or else the name of its ability or kind.
    pub group: &'static str,
    /// A sentence or two about what it does. It is empty if the kind or ability gives none.
    pub help: &'static str,
}

/// The form of a parameter's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ValueType {
    /// `true` or `false`.
    Flag,
    /// A number, which may have a fraction.
    Number,
    /// A number with no fraction.
    WholeNumber,
    /// Any text.
    Text,
    /// One of these values.
    Choice(Vec<Value>),
    /// `[across, down]`.
    Offset,
    /// A list of `[across, down]`.
    OffsetList,
    /// `[width, height]`.
    Size,
    /// The kind or ability names the parameter, but wasn't seen to read it with a method that implies a type.
    Unknown,
}

/// What a number that is typed in a level measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A length.
    Tiles,
    /// A time.
    Seconds,
    /// A speed.
    TilesPerSecond,
}

impl ParameterInfo {
    /// Makes a row that has only a name and a type.
    pub(super) fn new(name: &str, value_type: ValueType) -> Self {
        Self { name: name.into(), value_type, unit: None, default: None, range: None, group: "", help: "" }
    }

    /// Returns this row with `default` as its default value.
    pub(super) fn with_default(self, default: Value) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Returns a value that this parameter accepts, for a trial run of a kind's code that shows which parameters it
    /// reads. Flags are true and offsets aren't zero, since those are the values most likely to make it go on and read
    /// the others.
    pub(crate) fn sample_value(&self) -> Value {
        match (&self.value_type, &self.default) {
            (ValueType::Flag, _) => Value::Flag(true),
            (ValueType::Offset, _) => Value::from_pair([1.0, 0.0]),
            (_, Some(default)) => default.clone(),
            (ValueType::Text, None) => Value::Text("text".into()),
            (ValueType::Choice(choices), None) if !choices.is_empty() => choices[0].clone(),
            (ValueType::OffsetList, None) => Value::List(Vec::new()),
            _ => Value::Number(self.range.as_ref().map_or(1.0, |range| *range.start())),
        }
    }
}

/// The lines of help that a kind or an ability gives for its parameters.
#[derive(Clone, Debug, Default)]
pub(in crate::rules) struct HelpLines(Vec<(&'static str, &'static str)>);

impl HelpLines {
    /// Sets the line of help for the parameter called `name`, replacing any earlier one.
    pub fn set(&mut self, name: &'static str, help: &'static str) {
        self.0.retain(|&(other, _)| other != name);
        self.0.push((name, help));
    }

    /// Returns the line of help for the parameter called `name`, if it has one.
    pub fn get(&self, name: &str) -> Option<&'static str> {
        self.0.iter().find(|&&(other, _)| other == name).map(|&(_, help)| help)
    }
}

/// Finds the type, unit, default and range of each parameter in `names`, by calling `read` and recording what it asks for.
/// The rows that it returns have no group or help yet.
///
/// 1. `read` is called with only the `given` values. For most kinds, that shows every parameter.
/// 2. But a kind may stop early because a required parameter is missing, or read one only if it or another is present. So
///    while some are unknown, `read` is called again with a sample value for every parameter.
/// 3. This ends when a call reveals nothing new. A parameter that was never read has the type [`ValueType::Unknown`].
pub(in crate::rules) fn discover_parameters(
    names: &[&str],
    given: &Parameters,
    read: impl Fn(&Given),
) -> Vec<ParameterInfo> {
    let record = |parameters: &Parameters| {
        let reader = Given::new(parameters, None, TICKS_PER_SECOND).recording();
        read(&reader);
        reader.take_log()
    };
    let mut rows: Vec<ParameterInfo> = names.iter().map(|name| ParameterInfo::new(name, ValueType::Unknown)).collect();
    fill_unknown_rows(&mut rows, &record(given));

    while rows.iter().any(|row| row.value_type == ValueType::Unknown) {
        let mut samples = given.clone();
        for row in &rows {
            samples.insert(row.name.clone(), Parameter { value: row.sample_value(), place: None });
        }
        if !fill_unknown_rows(&mut rows, &record(&samples)) {
            break;
        }
    }
    rows
}

/// Fills in a table of parameters from `log`, a record of which parameters a kind's code read, and as what type. Each
/// row whose type is still unknown is replaced with the first read of that name. Returns whether any was replaced.
///
/// If the code also checked whether a parameter was given at all, leaving it out means something of its own. So its row
/// gets no default.
fn fill_unknown_rows(rows: &mut [ParameterInfo], log: &ReadLog) -> bool {
    let mut has_replaced = false;
    for row in rows.iter_mut().filter(|row| row.value_type == ValueType::Unknown) {
        if let Some(read) = log.reads.iter().find(|read| read.name == row.name) {
            *row = read.clone();
            if log.inspected.contains(&row.name) {
                row.default = None;
            }
            has_replaced = true;
        }
    }
    has_replaced
}
