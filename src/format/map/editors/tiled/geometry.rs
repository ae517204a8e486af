//! The points of an object, or of one of a tile's collision shapes. Lengths are in pixels.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::{OutlineForm, box_corners};
use crate::rules::Problem;

/// Corners of the polygon that stands for a round shape.
const ROUND_CORNERS: u32 = 64;

#[derive(Clone, Default)]
pub struct Geometry {
    pub size: DVec2,
    pub degrees: f64,
    contour: Contour,
}

#[derive(Clone, Default)]
enum Contour {
    #[default]
    Box,
    Ellipse,
    Capsule,
    Points(OutlineForm, Vec<DVec2>),
}

impl Geometry {
    pub fn overridden_by(&self, node: &DocumentNode) -> Result<Self, Problem> {
        Ok(Self {
            size: dvec2(node.number("width")?.unwrap_or(self.size.x), node.number("height")?.unwrap_or(self.size.y)),
            degrees: node.number("rotation")?.unwrap_or(self.degrees),
            contour: contour(node)?.unwrap_or_else(|| self.contour.clone()),
        })
    }

    /// Without its points, which may be long to copy.
    pub fn as_box(&self) -> Self {
        Self { contour: Contour::Box, ..*self }
    }

    /// Its points, where `node` puts it. A tile object is the `tile_box`, a corner and a size, whatever else it says.
    pub fn points(
        &self,
        node: &DocumentNode,
        tile_box: Option<(DVec2, DVec2)>,
    ) -> Result<(OutlineForm, Vec<DVec2>), Problem> {
        let (form, points) = match (tile_box, &self.contour) {
            (Some((corner, size)), _) => (OutlineForm::Box, box_corners(corner, size)),
            (_, Contour::Box) => (OutlineForm::Box, box_corners(DVec2::ZERO, self.size)),
            (_, Contour::Ellipse) => (OutlineForm::Polygon, rounded(self.size, self.size / 2.0)),
            (_, Contour::Capsule) => {
                (OutlineForm::Polygon, rounded(self.size, DVec2::splat(self.size.min_element() / 2.0)))
            }
            (_, Contour::Points(form, points)) => (*form, points.clone()),
        };
        let (position, turn) = (node.point("x", "y")?, DVec2::from_angle(self.degrees.to_radians()));
        Ok((form, points.into_iter().map(|point| position + turn.rotate(point)).collect()))
    }
}

/// A box of `size` whose corners are rounded by `radius`.
fn rounded(size: DVec2, radius: DVec2) -> Vec<DVec2> {
    let point = |corner: u32| {
        let way = DVec2::from_angle(TAU * f64::from(corner) / f64::from(ROUND_CORNERS));
        size / 2.0 + way.signum() * (size / 2.0 - radius) + way * radius
    };
    (0..ROUND_CORNERS).map(point).collect()
}

fn contour(node: &DocumentNode) -> Result<Option<Contour>, Problem> {
    for (name, form) in [("polygon", OutlineForm::Polygon), ("polyline", OutlineForm::Line)] {
        if let Some(list) = node.get(name)? {
            let points = points(&list)?;
            return Ok(Some(if points.is_empty() { Contour::Box } else { Contour::Points(form, points) }));
        }
    }
    Ok(node.flag("ellipse")?.then_some(Contour::Ellipse).or(node.flag("capsule")?.then_some(Contour::Capsule)))
}

fn points(list: &DocumentNode) -> Result<Vec<DVec2>, Problem> {
    if list.tag().is_none() {
        return list.items()?.map(|point| point.point("x", "y")).collect();
    }
    let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(dvec2(parse_number(x)?, parse_number(y)?)));
    let points: Option<_> = list.text("points")?.split_whitespace().map(point).collect();
    points.ok_or_else(|| list.problem("`points` must be pairs of numbers, as in \"0,0 16,8\""))
}
