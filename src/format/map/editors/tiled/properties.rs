//! Reads Tiled's custom properties.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, dvec2};

use super::classes::{ClassDefaults, ClassUsage};
use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::{Property, PropertyValue};
use crate::format::map::words::is_route_parameter;
use crate::rules::Problem;

/// The names of a class's members that turn a whole property of that class on or off.
const SWITCH_MEMBERS: [&str; 3] = ["enabled", "active", "on"];

/// Reads the class of a Tiled tile or object. Tiled 1.9 saves it as `class`, and every other version as `type`.
pub fn read_class(node: &DocumentNode) -> Result<String, Problem> {
    let class = node.text("type")?;
    if class.is_empty() { node.text("class") } else { Ok(class) }
}

/// Reads the custom properties of a Tiled map, layer, tile or object, in any of the forms that Tiled has written.
pub fn read_properties(owner: &DocumentNode, classes: &ClassDefaults) -> Result<Vec<Property>, Problem> {
    match owner.get("properties")? {
        Some(table) if table.is_json_object() => read_property_table(&table),
        Some(element) if element.is_element() => read_property_list(element.children_tagged("property"), classes),
        Some(list) => read_property_list(list.items()?, classes),
        None => Ok(Vec::new()),
    }
}

/// Reads properties from a JSON object of names and values, which is how Tiled wrote them before version 1.2.
pub fn read_property_table(table: &DocumentNode) -> Result<Vec<Property>, Problem> {
    let mut properties = Vec::new();
    for (name, value) in table.entries()? {
        properties.push(Property::with_text(name, value.content()?, value.place()));
    }
    Ok(properties)
}

/// Returns the properties in `own`, followed by those in `inherited` whose names aren't in `own`.
pub fn with_inherited(mut own: Vec<Property>, inherited: &[Property]) -> Vec<Property> {
    let own_names: BTreeSet<String> = own.iter().map(|property| property.name.clone()).collect();
    own.extend(inherited.iter().filter(|property| !own_names.contains(&property.name)).cloned());
    own
}

/// Reads a list of Tiled properties, and flattens those whose value is a custom class.
///
/// Such a property becomes a flag under its own name. The flag is true, unless the class has a member such as `enabled`
/// that is false. The class's other boolean members become properties of their own.
pub fn read_property_list<'a>(
    nodes: impl Iterator<Item = DocumentNode<'a>>,
    classes: &ClassDefaults,
) -> Result<Vec<Property>, Problem> {
    let is_boolean = |member: &Property| member.is_false() || (member.is_true() && !member.is_blank());
    let is_switch = |member: &Property| SWITCH_MEMBERS.contains(&member.name.to_lowercase().as_str());
    let mut properties = Vec::new();
    for node in nodes {
        let mut property = read_property(&node, classes)?;
        let mut boolean_members = read_class_members(&node, classes)?;
        boolean_members.retain(is_boolean);
        // A class that holds a point already has that point as its value.
        if node.text("type")? == "class" && property.is_blank() {
            let is_switched_off = boolean_members.iter().any(|member| is_switch(member) && member.is_false());
            property.values = vec![PropertyValue::Text((!is_switched_off).to_string())];
            boolean_members.retain(|member| !is_switch(member));
        }
        properties.push(property);
        properties.extend(boolean_members);
    }
    Ok(properties)
}

/// Reads the members of a Tiled property whose value is a custom class, and adds the class's defaults.
///
/// Members are read as plain text, so one that is itself of a class is empty. Other properties have no members.
fn read_class_members(property: &DocumentNode, classes: &ClassDefaults) -> Result<Vec<Property>, Problem> {
    let mut members = Vec::new();
    if let Some(table) = property.get("value")?.filter(DocumentNode::is_json_object) {
        members = read_property_table(&table)?;
    } else if let Some(element) = property.get("properties")? {
        for member in element.children_tagged("property") {
            members.push(Property::with_text(member.text("name")?, member.text("value")?, member.place()));
        }
    }
    // A map spells this field in lower case, and a project file doesn't. Only one of the two is present.
    let class_name = property.text("propertytype")? + &property.text("propertyType")?;
    Ok(with_inherited(members, classes.defaults(&class_name, ClassUsage::Property)))
}

/// Reads the name and the values of one Tiled property, which may be a list.
fn read_property(node: &DocumentNode, classes: &ClassDefaults) -> Result<Property, Problem> {
    let name = node.text("name")?;
    let expects_point = is_route_parameter(&name.trim().to_lowercase());
    let mut values = Vec::new();
    if node.text("type")? == "list" {
        for item in node.list("value", &["item"])? {
            values.extend(read_value(&item, expects_point, classes)?);
        }
    } else {
        values.extend(read_value(node, expects_point, classes)?);
    }
    Ok(Property { name, values, place: node.place() })
}

/// Reads the value of a Tiled property, or of one item of a list. Returns `None` for an object reference that is unset.
///
/// A value of a custom class gives a point if it looks like one, and otherwise empty text. `expects_point` says that
/// the property's name, such as `to`, calls for a point.
fn read_value(
    node: &DocumentNode,
    expects_point: bool,
    classes: &ClassDefaults,
) -> Result<Option<PropertyValue>, Problem> {
    Ok(match node.text("type")?.as_str() {
        "object" => {
            let id = node.id("value")?;
            let is_unset = id.is_empty() || id == "0";
            (!is_unset).then_some(PropertyValue::Reference(id))
        }
        "class" => Some(match read_point(node, expects_point, classes)? {
            Some(point) => PropertyValue::Offset(point),
            None => PropertyValue::Text(String::new()),
        }),
        _ => {
            // An old object type calls its value `default`. XML holds text of several lines inside the element.
            let field = node.get("value")?.or(node.get("default")?);
            Some(PropertyValue::Text(field.as_ref().unwrap_or(node).content()?.into_owned()))
        }
    })
}

/// Reads a Tiled property of a custom class as a point, if its only members are the numbers `x` and `y`.
///
/// Tiled doesn't save a member that has its default value, so a missing coordinate is 0. The point (0, 0) therefore has
/// no members at all, and is taken for a point only if `expects_point` is set.
fn read_point(property: &DocumentNode, expects_point: bool, classes: &ClassDefaults) -> Result<Option<DVec2>, Problem> {
    let members = read_class_members(property, classes)?;
    if members.is_empty() && !expects_point {
        return Ok(None);
    }
    let members: BTreeMap<String, &Property> =
        members.iter().map(|member| (member.name.to_lowercase(), member)).collect();
    let mut point = dvec2(0.0, 0.0);
    for (name, member) in members {
        let Some(number) = member.text().and_then(parse_number) else { return Ok(None) };
        match name.as_str() {
            "x" => point.x = number,
            "y" => point.y = number,
            _ => return Ok(None),
        }
    }
    Ok(Some(point))
}
