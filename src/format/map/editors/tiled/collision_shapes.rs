//! Reads the shapes that were drawn on a tile in Tiled's Tile Collision Editor.
//!
//! One tile may have both ground and spikes, so its shapes are grouped by their *label*: their class, name and
//! properties.

use std::sync::Arc;

use glam::DVec2;

use super::TiledError;
use super::classes::{ClassDefaults, ClassUsage};
use super::geometry::ObjectGeometry;
use super::properties::{read_class, read_properties, with_inherited};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::{Property, ShapeLabel, TileOutline, TileOutlines};
use crate::rules::Problem;

/// Labels are limited because each one makes another piece wherever the tile is placed.
const MAX_LABELS: usize = 64;

/// The collision shapes of one tile that have the same label.
pub struct ShapeGroup {
    /// `None` if the shapes have no class, name or properties.
    pub label: Option<Arc<ShapeLabel>>,
    pub outlines: TileOutlines,
}

/// Reads the collision shapes of a Tiled tile, grouped by their class, name and properties.
///
/// The shapes are divided by `tile_size`, in pixels, as if the tile were 1 x 1. Points are left out, since they only
/// mark a place, such as where a torch's flame goes.
pub fn read_collision_shapes(
    tile: &DocumentNode,
    tile_size: DVec2,
    classes: &ClassDefaults,
) -> Result<Vec<ShapeGroup>, Problem> {
    let Some(layer) = tile.get("objectgroup")? else { return Ok(Vec::new()) };
    let mut groups: Vec<(ShapeLabel, Vec<TileOutline>)> = Vec::new();
    for node in layer.list("objects", &["object"])? {
        let (form, points) = ObjectGeometry::default().overridden_by(&node)?.outline(node.point("x", "y")?, None);
        if node.flag("point")? || points.iter().all(|&point| point == points[0]) {
            continue;
        }
        let outline = (form, points.into_iter().map(|point| point / tile_size.max(DVec2::ONE)).collect());
        let label = read_label(&node, classes)?;
        if let Some((_, outlines)) = groups.iter_mut().find(|(other, _)| is_same_label(&label, other)) {
            outlines.push(outline);
        } else if groups.len() == MAX_LABELS {
            return Err(node.problem(TiledError::TooManyShapeLabels { limit: MAX_LABELS }));
        } else {
            groups.push((label, vec![outline]));
        }
    }

    let has_others = groups.len() > 1;
    let mut finished = Vec::new();
    for (label, outlines) in groups {
        let is_blank = label.class.is_empty() && label.name.is_empty() && label.properties.is_empty();
        let label = (!is_blank).then(|| Arc::new(ShapeLabel { has_others, ..label }));
        finished.push(ShapeGroup { label, outlines: outlines.into() });
    }
    Ok(finished)
}

/// Reads the class, name and properties of one collision shape. The properties include the defaults of its class.
fn read_label(shape: &DocumentNode, classes: &ClassDefaults) -> Result<ShapeLabel, Problem> {
    let class = read_class(shape)?;
    let properties = with_inherited(read_properties(shape, classes)?, classes.defaults(&class, ClassUsage::Object));
    Ok(ShapeLabel { class, name: shape.text("name")?, properties, has_others: false })
}

/// Returns whether two collision shapes have the same class, the same name, and the same properties in the same order.
fn is_same_label(one: &ShapeLabel, other: &ShapeLabel) -> bool {
    let is_same_property = |(one, other): (&Property, &Property)| one.name == other.name && one.text() == other.text();
    one.class == other.class
        && one.name == other.name
        && one.properties.len() == other.properties.len()
        && one.properties.iter().zip(&other.properties).all(is_same_property)
}
