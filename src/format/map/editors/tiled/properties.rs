//! Tiled's custom properties.

use std::collections::{BTreeMap, BTreeSet};

use glam::dvec2;

use super::classes::{Classes, Usage};
use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::{Property, PropertyValue};
use crate::format::map::words::is_route_parameter;
use crate::rules::Problem;

/// The properties of a map, layer, tile or object.
pub fn read(owner: &DocumentNode, classes: &Classes) -> Result<Vec<Property>, Problem> {
    match owner.get("properties")? {
        Some(table) if table.is_json_object() => from_table(&table),
        Some(list) if list.tag().is_some() => with_members(list.list("", &["property"])?, classes),
        Some(list) => with_members(list.items()?, classes),
        None => Ok(Vec::new()),
    }
}

/// Before Tiled 1.2, JSON held properties as an object of names and values.
pub fn from_table(table: &DocumentNode) -> Result<Vec<Property>, Problem> {
    let property = |(name, value): (String, DocumentNode)| {
        Ok(Property { name, values: vec![PropertyValue::Text(value.content()?.into())], place: value.place() })
    };
    table.entries()?.into_iter().map(property).collect()
}

/// `own`, and then those of `inherited` that they don't override.
pub fn over(mut own: Vec<Property>, inherited: &[Property]) -> Vec<Property> {
    let names: BTreeSet<String> = own.iter().map(|property| property.name.clone()).collect();
    own.extend(inherited.iter().filter(|property| !names.contains(&property.name)).cloned());
    own
}

/// Each property. One whose value is a class says what a thing is by its name, unless it has a member such as `enabled`
/// that is false; and its members that are true or false count as properties too.
pub fn with_members<'a>(
    nodes: impl Iterator<Item = DocumentNode<'a>>,
    classes: &Classes,
) -> Result<Vec<Property>, Problem> {
    let mut all = Vec::new();
    for node in nodes {
        let (mut own, mut flags) = (property(&node, classes)?, members(&node, classes)?);
        flags.retain(|member| member.is_false() || member.is_true() && !member.is_blank());
        let is_switch = |it: &mut Property| ["enabled", "active", "on"].contains(&&*it.name.to_lowercase());
        if node.text("type")? == "class" && own.is_blank() {
            let is_on = !flags.extract_if(.., is_switch).collect::<Vec<_>>().iter().any(Property::is_false);
            own.values = vec![PropertyValue::Text(is_on.to_string())];
        }
        all.extend([own].into_iter().chain(flags));
    }
    Ok(all)
}

/// Only their text is read, so a class within a class says nothing.
fn members(class: &DocumentNode, classes: &Classes) -> Result<Vec<Property>, Problem> {
    let plain = |it: DocumentNode| {
        Ok(Property { name: it.text("name")?, values: vec![PropertyValue::Text(it.text("value")?)], place: it.place() })
    };
    let own = match (class.get("value")?.filter(DocumentNode::is_json_object), class.get("properties")?) {
        (Some(table), _) => from_table(&table),
        (_, Some(list)) => list.list("", &["property"])?.map(plain).collect(),
        _ => Ok(Vec::new()),
    }?;
    // A map spells this in small letters, and a project doesn't.
    let name = class.text("propertytype")? + &class.text("propertyType")?;
    Ok(over(own, classes.defaults(&name, Usage::Property)))
}

fn property(node: &DocumentNode, classes: &Classes) -> Result<Property, Problem> {
    let name = node.text("name")?;
    let item = |node: &DocumentNode| item(node, is_route_parameter(&name.trim().to_lowercase()), classes);
    let items = match node.text("type")?.as_str() {
        "list" => node.list("value", &["item"])?.map(|node| item(&node)).filter_map(Result::transpose).collect(),
        _ => item(node).map(Vec::from_iter),
    };
    Ok(Property { name, values: items?, place: node.place() })
}

fn item(node: &DocumentNode, is_way: bool, classes: &Classes) -> Result<Option<PropertyValue>, Problem> {
    // XML holds text of several lines as the element's content. An old object type calls its value `default`.
    let text = node.get("value")?.or(node.get("default")?).as_ref().unwrap_or(node).content()?.into_owned();
    Ok(match node.text("type")?.as_str() {
        "object" => Some(node.id("value")?).filter(|id| !id.is_empty() && id != "0").map(PropertyValue::Reference),
        "class" => Some(vector(node, is_way, classes)?.unwrap_or(PropertyValue::Text(String::new()))),
        _ => Some(PropertyValue::Text(text)),
    })
}

/// A class whose members are `x` and `y`. Tiled leaves out a member that has its default, which is 0 unless the project gives it.
/// So the point (0, 0) has no members at all, and is known for a point only if it `is_way`.
fn vector(class: &DocumentNode, is_way: bool, classes: &Classes) -> Result<Option<PropertyValue>, Problem> {
    let as_number = |it: &Property| it.text().and_then(parse_number);
    let members: BTreeMap<_, _> =
        members(class, classes)?.iter().map(|it| (it.name.to_lowercase(), as_number(it))).collect();
    let is_vector = (is_way || !members.is_empty()) && members.keys().all(|name| name == "x" || name == "y");
    let [x, y] = ["x", "y"].map(|name| members.get(name).copied().unwrap_or(Some(0.0)));
    Ok(x.zip(y).filter(|_| is_vector).map(|(x, y)| PropertyValue::Offset(dvec2(x, y))))
}

/// The class of a tile or an object. Tiled 1.9 alone saves it as `class`.
pub fn class_of(node: &DocumentNode) -> Result<String, Problem> {
    node.text("type").and_then(|class| if class.is_empty() { node.text("class") } else { Ok(class) })
}
