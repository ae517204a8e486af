//! An object's properties as its kind's parameters. Editors have no lists of numbers, so text and drawings stand in.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::format::map::editors::node::parse_number;
use crate::format::map::model::{MapObject, OutlineForm, Piece, Property, PropertyValue, round_to_game_units};
use crate::format::map::{limits::Quota, words::PORTAL};
use crate::rules::{Kind, Parameter, Parameters, Problem, Value};

/// Parameters whose text is never taken for numbers or a flag.
const TEXTS: [&str; 3] = ["text", "script", "tag"];
/// The least side of a box that counts as a size.
const LEAST_SIDE: f64 = 1.0 / 16.0;

/// A map's objects, by id.
pub type Objects<'a> = BTreeMap<&'a str, &'a MapObject>;

/// Whether a piece of the class `platform` is meant to move. A bare line is a ledge; one with a pace or a size is a path.
pub fn has_path(piece: &Piece) -> bool {
    let has = |name: &&str| piece.property(name).is_some();
    let is_line = piece.object.as_ref().is_some_and(|object| object.form == OutlineForm::Line);
    ["to", "path"].iter().any(has) || (is_line && ["period", "wait", "phase", "size"].iter().any(has))
}

/// Whether a piece of the class `platform` is meant to wait for a tag or for the guy.
pub fn waits(piece: &Piece) -> bool {
    piece.property("tag").is_some() || piece.property("on_touch").is_some_and(Property::is_true)
}

/// Whether it has a `to` or a `path` that is drawn or made of numbers, and so isn't the name of another map or of a file.
pub fn has_clear_path(piece: &Piece) -> bool {
    let is_way = |item: &PropertyValue| !matches!(item, PropertyValue::Text(text) if matches!(typed(text), Value::Text(_) | Value::Flag(_)));
    ["to", "path"].iter().filter_map(|name| piece.property(name)).any(|way| way.values.iter().all(is_way))
}

/// What a piece's properties and shape give to `kind`, and the name and the problem of each that gives nothing.
pub fn of(piece: &Piece, kind: &Kind, objects: &Objects, quota: &mut Quota) -> (Parameters, Vec<(String, Problem)>) {
    let takes = |name: &str| kind.parameters().contains(&name);
    let (mut parameters, mut problems) = (Parameters::new(), Vec::new());
    if let Some(object) = &piece.object {
        let (min, max) = object.bounds();
        let mut give = |name: &str, value| parameters.insert(name.into(), Parameter { value, place: None });
        if object.form == OutlineForm::Line && takes("path") {
            give("path", Value::List(stops(object).map(pair).collect()));
        } else if takes("size") && (max - min).min_element() >= LEAST_SIDE {
            give("size", pair(max - min));
        }
    }
    for (name, property) in kind.parameters().iter().filter_map(|&name| Some((name, piece.property(name)?))) {
        let value = match value(name, property, piece, kind, objects, quota) {
            // LDtk gives an entity all of its fields, and a number that was left alone is 0.
            Ok(Value::Number(0.0)) if kind.name() == "power" => continue,
            Ok(value) => value,
            Err(problem) => {
                problems.push((name.into(), problem.at(property.place.clone())));
                continue;
            }
        };
        // A `to` that leads through several points is a path.
        let is_path = name == "to" && takes("path") && piece.property("path").is_none() && is_nested(&value);
        let parameter = Parameter { value, place: Some(property.place.clone()) };
        parameters.insert(if is_path { "path" } else { name }.into(), parameter);
    }
    (parameters, problems)
}

fn value(
    name: &str,
    given: &Property,
    piece: &Piece,
    kind: &Kind,
    objects: &Objects,
    quota: &mut Quota,
) -> Result<Value, Problem> {
    quota.spend(given.bytes() * 16)?;
    let (mut lines, mut offsets) = (Vec::new(), Vec::new());
    for item in &given.values {
        match item {
            PropertyValue::Text(text) => lines.push(text.as_str()),
            _ if TEXTS.contains(&name) => return Err(Problem::new(format!("`{name}` must be text"))),
            PropertyValue::Offset(offset) => offsets.push(*offset),
            PropertyValue::Reference(id) => {
                let missing = || Problem::new(format!("`{name}` refers to an object that isn't in this level"));
                let target = objects.get(id.as_str()).ok_or_else(missing)?;
                quota.spend(target.points.len() * 4 * size_of::<Value>())?;
                match (&piece.object, target.form) {
                    (Some(object), OutlineForm::Box) => offsets.push(target.centre() - object.centre()),
                    (Some(object), _) if kind.name() == PORTAL => offsets.push(target.centre() - object.centre()),
                    _ => offsets.extend(stops(target)),
                }
            }
        }
    }
    let value = match offsets[..] {
        // A tag that is a number is the same as an int and as a float.
        [] if name == "tag" && parse_number(&lines.concat()).is_some() => {
            Value::Text(lines.concat().trim_end_matches(".0").into())
        }
        [] if TEXTS.contains(&name) => Value::Text(lines.join("\n")),
        [] => typed(&lines.join("\n")),
        _ if lines.iter().any(|line| !line.trim().is_empty()) => {
            return Err(Problem::new(format!("`{name}` mixes text with points or objects; use one or the other")));
        }
        [only] => pair(only),
        _ => Value::List(offsets.into_iter().map(pair).collect()),
    };
    let is_one_stop = name == "path" && matches!(value, Value::List(_)) && !is_nested(&value);
    Ok(if is_one_stop { Value::List(vec![value]) } else { value })
}

/// The way along a line or round a polygon, from its first point.
fn stops(drawn: &MapObject) -> impl Iterator<Item = DVec2> {
    let back = (drawn.form == OutlineForm::Polygon).then_some(DVec2::ZERO);
    drawn.points.iter().skip(1).map(|&point| point - drawn.points[0]).chain(back)
}

/// A flag, a number, a pair such as `6, 0` or `3x1`, pairs such as `6,0; 6,-3`, or else the text itself.
fn typed(text: &str) -> Value {
    if let Ok(flag) = text.trim().to_lowercase().parse() {
        return Value::Flag(flag);
    }
    let words = text.split(|next: char| next.is_whitespace() || ",;()[]xX×".contains(next));
    let numbers: Option<Vec<_>> =
        words.filter(|word| !word.is_empty()).map(|it| parse_number(it).map(Value::Number)).collect();
    match numbers.as_deref() {
        None | Some([]) => Value::Text(text.trim().into()),
        Some([only]) => only.clone(),
        Some(two @ [_, _]) => Value::List(two.into()),
        Some(many) => Value::List(many.chunks(2).map(|two| Value::List(two.into())).collect()),
    }
}

/// Rounded finer than the game's own units, so that the noise of turning and scaling is in no level's digest.
pub fn pair(vector: DVec2) -> Value {
    Value::List(round_to_game_units(vector).to_array().map(Value::Number).into())
}

fn is_nested(value: &Value) -> bool {
    matches!(value, Value::List(items) if matches!(items.first(), Some(Value::List(_))))
}
