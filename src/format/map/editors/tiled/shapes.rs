//! A tile's collision shapes, grouped by what they are called, since one tile may have both ground and spikes.

use std::sync::Arc;

use glam::DVec2;

use super::classes::{Classes, Usage};
use super::geometry::Geometry;
use super::properties::{self, class_of};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::{OutlineForm, Property, ShapeLabel};
use crate::rules::Problem;

/// Each label makes another piece wherever the tile is placed.
const MOST_LABELS: usize = 64;

type Outline = (OutlineForm, Vec<DVec2>);

/// The shapes of a tile that have one label.
pub struct ShapeGroup {
    pub label: Option<Arc<ShapeLabel>>,
    /// As if the tile were 1 x 1.
    pub outlines: Arc<[Outline]>,
}

/// The shapes of a `tile` of `size` pixels. A point only marks a place, such as where a torch's flame goes, and is left out.
pub fn read(tile: &DocumentNode, size: DVec2, classes: &Classes) -> Result<Vec<ShapeGroup>, Problem> {
    let Some(layer) = tile.get("objectgroup")? else { return Ok(Vec::new()) };
    let mut groups: Vec<(ShapeLabel, Vec<Outline>)> = Vec::new();
    for node in layer.list("objects", &["object"])? {
        let (form, points) = Geometry::default().overridden_by(&node)?.points(&node, None)?;
        if node.flag("point")? || points.iter().all(|&point| point == points[0]) {
            continue;
        }
        let outline = (form, points.into_iter().map(|point| point / size.max(DVec2::ONE)).collect());
        let class = class_of(&node)?;
        let properties = properties::over(properties::read(&node, classes)?, classes.defaults(&class, Usage::Object));
        let label = ShapeLabel { class, name: node.text("name")?, properties, has_others: false };
        if let Some((_, outlines)) = groups.iter_mut().find(|(other, _)| is_same(&label, other)) {
            outlines.push(outline);
        } else if groups.len() == MOST_LABELS {
            return Err(node.problem("a tile has too many differently named collision shapes; the limit is 64"));
        } else {
            groups.push((label, vec![outline]));
        }
    }
    let has_others = groups.len() > 1;
    let group = |(label, outlines): (ShapeLabel, Vec<Outline>)| {
        let is_blank = label.class.is_empty() && label.name.is_empty() && label.properties.is_empty();
        let label = (!is_blank).then(|| Arc::new(ShapeLabel { has_others, ..label }));
        ShapeGroup { label, outlines: outlines.into() }
    };
    Ok(groups.into_iter().map(group).collect())
}

fn is_same(one: &ShapeLabel, other: &ShapeLabel) -> bool {
    let is_same_property = |(one, other): (&Property, &Property)| one.name == other.name && one.text() == other.text();
    one.class == other.class
        && one.name == other.name
        && one.properties.len() == other.properties.len()
        && one.properties.iter().zip(&other.properties).all(is_same_property)
}
