//! Reads an object's properties and shape as the parameters of its kind.
//!
//! Editors have no type for a list of numbers, so a list can be typed as text, or drawn as a line or a point.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::format::map::editors::node::parse_number;
use crate::format::map::model::{MapObject, OutlineForm, Piece, Property, PropertyValue, round_to_game_units};
use crate::format::map::{limits::Quota, words::PORTAL};
use crate::rules::{Detail, Kind, Parameter, Parameters, Problem, Value};

/// The parameters whose text is kept as text, even if it looks like a number or a flag.
const TEXT_PARAMETERS: [&str; 3] = ["text", "script", "tag"];
/// A box that is narrower or lower than this, in cells, only marks a place and gives no `size`.
const MIN_SIZE_SIDE: f64 = 1.0 / 16.0;
/// A generous estimate of the memory that one byte of a property can take once it is parsed into values.
const MEMORY_PER_PROPERTY_BYTE: usize = 16;
/// A generous estimate of the memory that one point of a drawn path takes as a value.
const MEMORY_PER_PATH_POINT: usize = 4 * size_of::<Value>();

/// A map's objects, by their ids.
pub type ObjectsById<'a> = BTreeMap<&'a str, &'a MapObject>;

/// The parameters that a piece gives its kind, and the properties that couldn't be used.
pub struct PieceParameters {
    pub parameters: Parameters,
    pub dropped: Vec<DroppedProperty>,
}

/// A property that isn't used as a parameter, and what is wrong with it.
pub struct DroppedProperty {
    pub name: String,
    pub problem: Problem,
}

/// Why the property for a `parameter` can't be read as a value.
#[derive(Debug)]
pub enum PropertyError {
    /// It must be text, but is a point or a reference.
    NotText { parameter: String },
    /// It refers to an object that isn't in the level.
    MissingObject { parameter: String },
    /// It is a list that has both text and points or references.
    MixedValues { parameter: String },
}

impl Detail for PropertyError {}

/// Returns whether a piece of the class `platform` is meant to move.
///
/// It is if it has a `to` or a `path`, or is a line with a timing or a size. A line with neither is just a ledge.
pub fn is_meant_to_move(piece: &Piece) -> bool {
    let has_any = |names: &[&str]| names.iter().any(|name| piece.property(name).is_some());
    let is_line = piece.object.as_ref().is_some_and(|object| object.form == OutlineForm::Line);
    has_any(&["to", "path"]) || (is_line && has_any(&["period", "wait", "phase", "size"]))
}

/// Returns whether a piece of the class `platform` is meant to stay still until something starts it.
///
/// That is either the player's touch, or a signal from something such as a switch that has the same `tag`.
pub fn waits_for_trigger(piece: &Piece) -> bool {
    piece.property("tag").is_some() || piece.property("on_touch").is_some_and(Property::is_true)
}

/// Returns whether `piece` has a `to` or a `path` that is drawn or is made of numbers.
///
/// In a map for another game, such a property may instead hold the name of a file or of another map.
pub fn has_usable_path(piece: &Piece) -> bool {
    let is_geometry = |value: &PropertyValue| match value {
        PropertyValue::Text(text) => !matches!(parse_text(text), Value::Text(_) | Value::Flag(_)),
        PropertyValue::Offset(_) | PropertyValue::Reference(_) => true,
    };
    let mut routes = ["to", "path"].into_iter().filter_map(|name| piece.property(name));
    routes.any(|route| route.values.iter().all(is_geometry))
}

/// Reads the parameters of `kind` from the shape and the properties of `piece`. A property wins over the shape.
///
/// A property that can't be read as a value is listed as dropped. Values aren't checked against the kind's ranges.
pub fn read_parameters(
    piece: &Piece,
    kind: &Kind,
    objects: &ObjectsById,
    memory_budget: &mut Quota,
) -> PieceParameters {
    let mut parameters = Parameters::new();
    let mut dropped = Vec::new();
    if let Some(object) = &piece.object
        && let Some((name, value)) = parameter_from_shape(object, kind)
    {
        parameters.insert(name.into(), Parameter { value, place: None });
    }
    let may_add_path = kind.parameters().contains(&"path") && piece.property("path").is_none();
    for &name in kind.parameters() {
        let Some(property) = piece.property(name) else { continue };
        match read_property(name, property, piece, kind, objects, memory_budget) {
            Ok(value) if is_unset(kind.name(), &value) => {}
            Ok(value) => {
                // A `to` that leads through several points is really a path.
                let name = if name == "to" && may_add_path && is_list_of_lists(&value) { "path" } else { name };
                parameters.insert(name.into(), Parameter { value, place: Some(property.place.clone()) });
            }
            Err(problem) => {
                dropped.push(DroppedProperty { name: name.into(), problem: problem.at(property.place.clone()) });
            }
        }
    }
    PieceParameters { parameters, dropped }
}

/// Returns the name and value of the parameter that the shape of `object` gives to `kind`: a line gives a `path`, and
/// anything with an area gives a `size`.
fn parameter_from_shape(object: &MapObject, kind: &Kind) -> Option<(&'static str, Value)> {
    if object.form == OutlineForm::Line && kind.parameters().contains(&"path") {
        return Some(("path", Value::List(path_offsets(object).into_iter().map(vector_value).collect())));
    }
    let (min, max) = object.bounds();
    let size = max - min;
    if kind.parameters().contains(&"size") && size.min_element() >= MIN_SIZE_SIDE {
        return Some(("size", vector_value(size)));
    }
    None
}

/// Converts a custom `property` of the tile or object `piece` to a value for the parameter `name` of `kind`.
///
/// Text is parsed. A point, or a reference to one of the map's `objects`, becomes one or more offsets in cells. A
/// mixture of text with those is an error.
fn read_property(
    name: &str,
    property: &Property,
    piece: &Piece,
    kind: &Kind,
    objects: &ObjectsById,
    memory_budget: &mut Quota,
) -> Result<Value, Problem> {
    memory_budget.spend(property.bytes() * MEMORY_PER_PROPERTY_BYTE)?;
    let mut lines = Vec::new();
    let mut offsets = Vec::new();
    for value in &property.values {
        match value {
            PropertyValue::Text(text) => lines.push(text.as_str()),
            _ if TEXT_PARAMETERS.contains(&name) => {
                return Err(Problem::new(PropertyError::NotText { parameter: name.into() }));
            }
            PropertyValue::Offset(offset) => offsets.push(*offset),
            PropertyValue::Reference(id) => {
                let Some(target) = objects.get(id.as_str()) else {
                    return Err(Problem::new(PropertyError::MissingObject { parameter: name.into() }));
                };
                memory_budget.spend(target.points.len() * MEMORY_PER_PATH_POINT)?;
                // A box is a destination, and so is anything that a portal refers to. Other shapes are paths.
                let is_destination = target.form == OutlineForm::Box || kind.name() == PORTAL;
                match &piece.object {
                    Some(object) if is_destination => offsets.push(target.centre() - object.centre()),
                    _ => offsets.extend(path_offsets(target)),
                }
            }
        }
    }
    let has_text = lines.iter().any(|line| !line.trim().is_empty());
    let value = match offsets[..] {
        [] => value_of_lines(name, &lines),
        _ if has_text => return Err(Problem::new(PropertyError::MixedValues { parameter: name.into() })),
        [only] => vector_value(only),
        _ => Value::List(offsets.into_iter().map(vector_value).collect()),
    };
    Ok(as_path_if_lone_point(name, value))
}

/// Returns whether a property that holds `text` gives the parameter `name` of `kind` exactly this `value`.
pub fn is_read_as(kind: &str, name: &str, text: &str, value: &Value) -> bool {
    let read = value_of_lines(name, &[text]);
    !is_unset(kind, &read) && as_path_if_lone_point(name, read) == *value
}

/// Returns whether `value` stands for no value. LDtk gives an entity all of its fields, and an untouched number is 0.
fn is_unset(kind: &str, value: &Value) -> bool {
    kind == "power" && *value == Value::Number(0.0)
}

/// A path is a list of points, so for that parameter this turns a lone `[x, y]` into `[[x, y]]`.
fn as_path_if_lone_point(name: &str, value: Value) -> Value {
    let is_path_of_one_point = name == "path" && matches!(value, Value::List(_)) && !is_list_of_lists(&value);
    if is_path_of_one_point { Value::List(vec![value]) } else { value }
}

/// Converts the `lines` of text in a property to the value of the parameter `name`.
fn value_of_lines(name: &str, lines: &[&str]) -> Value {
    // A numeric tag must match whether the editor saved it as an integer or as a float.
    if name == "tag" && parse_number(&lines.concat()).is_some() {
        return Value::Text(lines.concat().trim_end_matches(".0").into());
    }
    let text = lines.join("\n");
    if TEXT_PARAMETERS.contains(&name) { Value::Text(text) } else { parse_text(&text) }
}

/// Returns the offset from the first point of a line or a polygon to each later point. A polygon ends back at zero.
fn path_offsets(object: &MapObject) -> Vec<DVec2> {
    let mut offsets: Vec<DVec2> = object.points.iter().skip(1).map(|&point| point - object.points[0]).collect();
    if object.form == OutlineForm::Polygon {
        offsets.push(DVec2::ZERO);
    }
    offsets
}

/// Parses a property's text as a flag, a number, a pair (`6, 0` or `3x1`) or a list of pairs (`6,0; 6,-3`).
///
/// Anything else stays text.
fn parse_text(text: &str) -> Value {
    if let Ok(flag) = text.trim().to_lowercase().parse() {
        return Value::Flag(flag);
    }
    let is_separator = |character: char| character.is_whitespace() || ",;()[]xX×".contains(character);
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    let numbers: Option<Vec<Value>> = words.map(|word| parse_number(word).map(Value::Number)).collect();
    match numbers.as_deref() {
        None | Some([]) => Value::Text(text.trim().into()),
        Some([only]) => only.clone(),
        Some(pair @ [_, _]) => Value::List(pair.into()),
        Some(many) => Value::List(many.chunks(2).map(|pair| Value::List(pair.into())).collect()),
    }
}

/// Converts `vector`, in cells, to the parameter value `[x, y]`.
///
/// It is rounded to 1/256 pixel, so that floating-point noise from rotating and scaling can't change the hash that
/// identifies the level.
pub fn vector_value(vector: DVec2) -> Value {
    let rounded = round_to_game_units(vector);
    Value::List(vec![Value::Number(rounded.x), Value::Number(rounded.y)])
}

/// Returns whether `value` is a list whose first item is itself a list, as a path of points is.
fn is_list_of_lists(value: &Value) -> bool {
    matches!(value, Value::List(items) if matches!(items.first(), Some(Value::List(_))))
}
