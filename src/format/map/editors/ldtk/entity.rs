//! Reads LDtk's entities and their fields.

use glam::DVec2;

use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::{MapObject, OutlineForm, Piece, Property, PropertyValue, box_corners};
use crate::format::map::words::role_word;
use crate::rules::Problem;

/// How the grid of one LDtk layer relates to the cells of the map.
#[derive(Clone, Copy)]
pub struct LayerGrid {
    /// The layer's offset, in the map's cells.
    pub corner: DVec2,
    /// The side of one of the layer's cells, in the map's cells.
    pub cell_side: f64,
    /// The side of one of the map's cells, in the editor's pixels.
    pub pixels_per_map_cell: f64,
}

/// Reads an LDtk entity as a `Piece`, boxhop's form for anything placed in a map, with its box in the map's cells.
///
/// The entity's fields become properties, and so do those of its tags that suggest what it is, such as `enemy`. `grid`
/// gives the offset and the scale of the entity's layer.
pub fn read_entity(node: &DocumentNode, grid: LayerGrid) -> Result<Piece, Problem> {
    let pivot_position = node.pair("px")? / grid.pixels_per_map_cell;
    let size = node.point("width", "height")? / grid.pixels_per_map_cell;
    let corner = grid.corner + pivot_position - node.pair("__pivot")? * size;
    // A point field holds a cell of the layer. It becomes an offset from the cell that LDtk counts the entity as being
    // in.
    let own_cell = if node.has("__grid")? { node.pair("__grid")? } else { (pivot_position / grid.cell_side).floor() };
    let object = MapObject {
        id: node.text("iid")?,
        form: OutlineForm::Box,
        points: box_corners(corner, size),
        is_text: false,
        place: node.place(),
    };
    let class = node.text("__identifier")?;
    let mut properties = read_fields(node, |cell| (cell - own_cell) * grid.cell_side)?;
    properties.extend(read_role_tags(node)?);
    Ok(Piece {
        class,
        properties,
        pixels_high: size.y * grid.pixels_per_map_cell,
        count: 1,
        object: Some(object),
        ..Piece::default()
    })
}

/// Returns the tags of an LDtk entity that suggest a role, such as `enemy`, as properties whose value is true.
fn read_role_tags(entity: &DocumentNode) -> Result<Vec<Property>, Problem> {
    let mut tags = Vec::new();
    for tag in entity.json_list("__tags")? {
        let name = tag.content()?;
        if role_word([&*name]).is_some() {
            tags.push(Property::with_text(name, "true", tag.place()));
        }
    }
    Ok(tags)
}

/// Reads the custom fields of an LDtk entity or level as properties.
///
/// `offset_to_cell` converts the value of a point field, which is a column and a row, to an offset from the owner.
pub fn read_fields(owner: &DocumentNode, offset_to_cell: impl Fn(DVec2) -> DVec2) -> Result<Vec<Property>, Problem> {
    let mut properties = Vec::new();
    for field in owner.json_list("fieldInstances")? {
        let values = match field.get("__value")? {
            None => Vec::new(),
            Some(list) if list.json_list_contents().is_some() => {
                list.items()?.map(|item| read_field_value(&item, &offset_to_cell)).collect::<Result<_, _>>()?
            }
            Some(value) => vec![read_field_value(&value, &offset_to_cell)?],
        };
        properties.push(Property { name: field.text("__identifier")?, values, place: field.place() });
    }
    Ok(properties)
}

/// Reads one value of an LDtk field: a plain value, a point `{cx, cy}`, or a reference to another entity.
///
/// `offset_to_cell` converts a point's column and row to an offset from the field's owner.
fn read_field_value(value: &DocumentNode, offset_to_cell: impl Fn(DVec2) -> DVec2) -> Result<PropertyValue, Problem> {
    Ok(if !value.is_json_object() {
        PropertyValue::Text(value.content()?.into())
    } else if value.has("cx")? {
        PropertyValue::Offset(offset_to_cell(value.point("cx", "cy")?))
    } else {
        PropertyValue::Reference(value.text("entityIid")?)
    })
}
