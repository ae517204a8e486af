//! Tiled's objects. Each takes what it doesn't say from its template, and then from its tile.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::properties;
use super::tileset::{Tile, Tilesets, class_of, is_blank};
use crate::format::map::art::tiled::is_visible;
use crate::format::map::model::{Item, Object, Piece, Property, Shape, corners};
use crate::format::map::node::{Node, number};
use crate::rules::Problem;

/// Corners of the polygon that stands for a round shape.
const ROUND_CORNERS: u32 = 64;

/// All of an object that a template can give it. Lengths are in pixels.
#[derive(Clone, Default)]
pub struct Draft {
    name: String,
    class: String,
    properties: Vec<Property>,
    pub tile: Option<Tile>,
    pub size: DVec2,
    pub degrees: f64,
    pub is_hidden: bool,
    pub opacity: Option<f64>,
    outline: Outline,
}

#[derive(Clone, Default)]
enum Outline {
    #[default]
    Box,
    Ellipse,
    Capsule,
    Points(Shape, Vec<DVec2>),
}

pub fn read(
    node: &Node,
    template: &Draft,
    tilesets: &Tilesets,
    to_cells: impl Fn(DVec2) -> DVec2,
) -> Result<Piece, Problem> {
    let draft = template.overridden_by(node, tilesets)?;

    let (shape, points) = draft.placed(node)?;
    let points = points.into_iter().map(to_cells).collect();
    let plain = Piece { pixels_high: draft.size.y, ..Piece::default() };
    let tile = draft.tile.map_or(plain, |tile| tile.piece(tilesets.gid_of(&tile)));
    Ok(Piece {
        class: if draft.class.is_empty() { tile.class } else { draft.class },
        name: draft.name,
        properties: properties::over(draft.properties, &tile.properties),
        count: 1,
        object: Some(Object {
            id: node.id("id")?,
            shape,
            points,
            is_text: node.get("text")?.is_some(),
            place: node.place(),
        }),
        ..tile
    })
}

impl Draft {
    pub fn overridden_by(&self, node: &Node, tilesets: &Tilesets) -> Result<Self, Problem> {
        let or = |own: String, inherited: &str| if own.is_empty() { inherited.into() } else { own };
        let gid = node.get("gid")?.map(|_| node.whole("gid", 0)).transpose()?;
        let mut own = properties::read(node)?;
        // The words of a text object are a sign's `text`.
        if let Some(text) = node.get("text")? {
            let words = if text.is_json_object() { text.text("text")? } else { text.content()?.into() };
            own.push(Property { name: "text".into(), items: vec![Item::Text(words)], place: text.place() });
        }
        Ok(Self {
            name: or(node.text("name")?, &self.name),
            class: or(class_of(node)?, &self.class),
            properties: properties::over(own, &self.properties),
            tile: gid.filter(|&gid| !is_blank(gid)).map(|gid| tilesets.tile(gid)).or_else(|| self.tile.clone()),
            size: dvec2(node.number("width")?.unwrap_or(self.size.x), node.number("height")?.unwrap_or(self.size.y)),
            degrees: node.number("rotation")?.unwrap_or(self.degrees),
            is_hidden: is_visible(node)?.map_or(self.is_hidden, |is_visible| !is_visible),
            opacity: number(&node.text("opacity")?).or(self.opacity),
            outline: outline(node)?.unwrap_or_else(|| self.outline.clone()),
        })
    }

    /// Without its words and points, which may be long to copy.
    pub fn only_its_look(&self) -> Self {
        let Self { size, degrees, is_hidden, opacity, .. } = *self;
        Self { tile: self.tile.clone(), size, degrees, is_hidden, opacity, ..Self::default() }
    }

    /// Its points in pixels, where `node` puts it.
    pub fn placed(&self, node: &Node) -> Result<(Shape, Vec<DVec2>), Problem> {
        let (position, turn) = (node.point("x", "y")?, DVec2::from_angle(self.degrees.to_radians()));
        let (shape, points) = self.shape();
        Ok((shape, points.into_iter().map(|point| position + turn.rotate(point)).collect()))
    }

    /// Its points, from its position and before it is turned.
    fn shape(&self) -> (Shape, Vec<DVec2>) {
        if let Some(tile) = &self.tile {
            // Early maps give a tile object no size.
            let size = DVec2::select(self.size.cmpeq(DVec2::ZERO), tile.size(), self.size);
            let offset = tile.set.offset * size / tile.size().max(DVec2::ONE);
            return (Shape::Box, corners(offset - tile.set.anchor * size, size));
        }
        match &self.outline {
            Outline::Box => (Shape::Box, corners(DVec2::ZERO, self.size)),
            Outline::Ellipse => (Shape::Polygon, rounded(self.size, self.size / 2.0)),
            Outline::Capsule => (Shape::Polygon, rounded(self.size, DVec2::splat(self.size.min_element() / 2.0))),
            Outline::Points(shape, points) => (*shape, points.clone()),
        }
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

fn outline(node: &Node) -> Result<Option<Outline>, Problem> {
    for (name, shape) in [("polygon", Shape::Polygon), ("polyline", Shape::Line)] {
        if let Some(list) = node.get(name)? {
            let points = points(&list)?;
            return Ok(Some(if points.is_empty() { Outline::Box } else { Outline::Points(shape, points) }));
        }
    }
    Ok(node.flag("ellipse")?.then_some(Outline::Ellipse).or(node.flag("capsule")?.then_some(Outline::Capsule)))
}

fn points(list: &Node) -> Result<Vec<DVec2>, Problem> {
    if list.tag().is_none() {
        return list.items()?.map(|point| point.point("x", "y")).collect();
    }
    let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(dvec2(number(x)?, number(y)?)));
    let points: Option<_> = list.text("points")?.split_whitespace().map(point).collect();
    points.ok_or_else(|| list.problem("`points` must be pairs of numbers, as in \"0,0 16,8\""))
}
