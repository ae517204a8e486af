//! A slope that is given by the heights of its two sides, in a legend or by a map's own properties.

use glam::{DVec2, IVec2, dvec2};

use super::toml_tree::TomlEntry;
use crate::rules::{Problem, Shape, TILE, Tile, unknown_name};

pub const SLOPE: &str = "slope";
const PARAMETERS: [&str; 4] = ["left", "right", "ceiling", "oneway"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slope {
    /// At the left and the right, as shares of its cell's or its box's height. A map can do without them.
    pub heights: Option<[f64; 2]>,
    /// Whether it hangs from the top.
    pub ceiling: bool,
    pub oneway: bool,
}

impl Slope {
    pub const RISING: [f64; 2] = [0.0, 1.0];
    pub const FALLING: [f64; 2] = [1.0, 0.0];

    /// Reads the `fields` of a legend's `line`, other than its kind.
    pub fn read<'a>(line: &TomlEntry, fields: impl Iterator<Item = &'a TomlEntry>) -> Result<Self, Problem> {
        let (mut slope, mut heights) = (Self::default(), [None; 2]);
        let height = |field: &TomlEntry| match field.number()? {
            height @ 0.0..=1.0 => Ok(Some(height)),
            _ => Err(field.must_be("a height from 0 to 1")),
        };
        for field in fields {
            match field.key.as_str() {
                "left" => heights[0] = height(field)?,
                "right" => heights[1] = height(field)?,
                "ceiling" => slope.ceiling = field.flag()?,
                "oneway" => slope.oneway = field.flag()?,
                key => return Err(unknown_name("slope parameter", key, PARAMETERS).at(field.key_place.clone())),
            }
        }
        let cause = match heights {
            _ if slope.ceiling && slope.oneway => {
                "a slope that is a `ceiling` can't be `oneway`, which only bears feet"
            }
            [Some(0.0), Some(0.0)] => "a slope's `left` and `right` can't both be 0; for no ground, use \"empty\"",
            [Some(_), None] | [None, Some(_)] => "a slope needs both heights, as in `left = 0, right = 0.5`",
            [left, right] => return Ok(Self { heights: left.zip(right).map(Into::into), ..slope }),
        };
        Err(Problem::new(cause).at(line.place.clone()))
    }

    pub fn tile(self) -> Tile {
        if self.oneway { Tile::OneWay } else { Tile::Solid }
    }

    /// Within a box of 1 x 1. With no heights it rises to the right.
    pub fn corners(self) -> [DVec2; 4] {
        let [left, right] = self.heights.unwrap_or(Self::RISING);
        let corner = |x: f64, height: f64| dvec2(x, if self.ceiling { height } else { 1.0 - height });
        [corner(0.0, 0.0), corner(0.0, left), corner(1.0, right), corner(1.0, 0.0)]
    }

    /// In the first cell of a level.
    pub fn shapes(self) -> Result<Vec<Shape>, Problem> {
        Shape::of_polygon(&self.corners().map(cells_to_units), self.tile())
    }
}

/// A point that is given in cells. One far outside any level is brought nearer, so that no length overflows.
pub fn cells_to_units(point: DVec2) -> IVec2 {
    (point.clamp(DVec2::splat(-200_000.0), DVec2::splat(200_000.0)) * f64::from(TILE)).round().as_ivec2()
}
