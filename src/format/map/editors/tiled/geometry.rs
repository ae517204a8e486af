//! The outline of a Tiled object or collision shape. Lengths are in pixels.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::TiledError;
use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::art::PixelBox;
use crate::format::map::model::{OutlineForm, box_corners};
use crate::rules::Problem;

/// The number of corners in the polygon that approximates an ellipse or a capsule.
const ROUND_SHAPE_CORNERS: u32 = 64;

/// The shape, size and rotation of an object, but not its position.
#[derive(Clone, Default)]
pub struct ObjectGeometry {
    pub size: DVec2,
    /// The clockwise rotation about the object's position.
    pub degrees: f64,
    shape: ObjectShape,
}

#[derive(Clone, Default)]
enum ObjectShape {
    #[default]
    Box,
    Ellipse,
    Capsule,
    /// A polygon or a polyline, with its points relative to the object's position.
    Points(OutlineForm, Vec<DVec2>),
}

impl ObjectGeometry {
    /// Reads the size, rotation and shape of the Tiled object `node`, taking any that it doesn't have from `self`.
    pub fn overridden_by(&self, node: &DocumentNode) -> Result<Self, Problem> {
        Ok(Self {
            size: dvec2(node.number("width")?.unwrap_or(self.size.x), node.number("height")?.unwrap_or(self.size.y)),
            degrees: node.number("rotation")?.unwrap_or(self.degrees),
            shape: read_shape(node)?.unwrap_or_else(|| self.shape.clone()),
        })
    }

    /// Returns the form and the points of the object's outline, rotated and then moved to `position`.
    ///
    /// For an object that shows a tile, pass the box that the tile is drawn in. It replaces the object's own shape.
    pub fn outline(&self, position: DVec2, tile_box: Option<PixelBox>) -> (OutlineForm, Vec<DVec2>) {
        let size = self.size;
        let (form, points) = match (tile_box, &self.shape) {
            (Some(tile_box), _) => (OutlineForm::Box, box_corners(tile_box.corner, tile_box.size)),
            (None, ObjectShape::Box) => (OutlineForm::Box, box_corners(DVec2::ZERO, size)),
            (None, ObjectShape::Ellipse) => (OutlineForm::Polygon, rounded_box(size, size / 2.0)),
            (None, ObjectShape::Capsule) => {
                (OutlineForm::Polygon, rounded_box(size, DVec2::splat(size.min_element() / 2.0)))
            }
            (None, ObjectShape::Points(form, points)) => (*form, points.clone()),
        };
        let rotation = DVec2::from_angle(self.degrees.to_radians());
        (form, points.into_iter().map(|point| position + rotation.rotate(point)).collect())
    }
}

/// Returns a polygon that approximates a box of `size` with rounded corners. The box's top left is at zero.
///
/// Each corner is a quarter of an ellipse whose radii along x and y are `radius`.
fn rounded_box(size: DVec2, radius: DVec2) -> Vec<DVec2> {
    let point = |index: u32| {
        let direction = DVec2::from_angle(TAU * f64::from(index) / f64::from(ROUND_SHAPE_CORNERS));
        let centre_of_corner = size / 2.0 + direction.signum() * (size / 2.0 - radius);
        centre_of_corner + direction * radius
    };
    (0..ROUND_SHAPE_CORNERS).map(point).collect()
}

/// Reads whether a Tiled object is a polygon, a polyline, an ellipse or a capsule. Returns `None` if it doesn't say.
fn read_shape(object: &DocumentNode) -> Result<Option<ObjectShape>, Problem> {
    for (field, form) in [("polygon", OutlineForm::Polygon), ("polyline", OutlineForm::Line)] {
        if let Some(list) = object.get(field)? {
            let points = read_points(&list)?;
            return Ok(Some(if points.is_empty() { ObjectShape::Box } else { ObjectShape::Points(form, points) }));
        }
    }
    Ok(if object.flag("ellipse")? {
        Some(ObjectShape::Ellipse)
    } else if object.flag("capsule")? {
        Some(ObjectShape::Capsule)
    } else {
        None
    })
}

/// Reads the points of a Tiled polygon or polyline: a list of `{x, y}` in JSON, or `points="0,0 16,8"` in XML.
fn read_points(list: &DocumentNode) -> Result<Vec<DVec2>, Problem> {
    if !list.is_element() {
        return list.items()?.map(|point| point.point("x", "y")).collect();
    }
    let parse_point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(dvec2(parse_number(x)?, parse_number(y)?))
    };
    let points: Option<Vec<DVec2>> = list.text("points")?.split_whitespace().map(parse_point).collect();
    points.ok_or_else(|| list.problem(TiledError::BadPoints))
}
