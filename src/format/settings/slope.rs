//! A slope that is described by the heights of its two sides, in a legend or in a map's properties.

use glam::{DVec2, IVec2, dvec2};

use super::SettingsError;
use crate::format::toml_tree::{Expected, TomlEntry};
use crate::rules::{Problem, Shape, TILE, Tile, unknown_name};

/// The name of the kind.
pub const SLOPE: &str = "slope";
const PARAMETERS: [&str; 4] = ["left", "right", "ceiling", "oneway"];
/// No level reaches this many cells from the origin, and a length up to twice this can't overflow in units.
const FARTHEST_CELL: f64 = 200_000.0;

/// The form of a slope, without its position or its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slope {
    /// The heights of the left and right sides, from 0 to 1. A map may leave them out, to be worked out from its art.
    pub heights: Option<[f64; 2]>,
    /// Whether the slope hangs from the top of its cell.
    pub ceiling: bool,
    /// Whether the player can jump up through it.
    pub oneway: bool,
}

impl Slope {
    /// The heights of a slope that rises to the right.
    pub const RISING: [f64; 2] = [0.0, 1.0];
    /// The heights of a slope that falls to the right.
    pub const FALLING: [f64; 2] = [1.0, 0.0];

    /// Reads a slope from the `fields` of a `line` of a legend, which mustn't include its `kind`.
    pub fn read<'a>(line: &TomlEntry, fields: impl Iterator<Item = &'a TomlEntry>) -> Result<Self, Problem> {
        let mut slope = Self::default();
        let mut left = None;
        let mut right = None;
        for field in fields {
            match field.key.as_str() {
                "left" => left = Some(read_height(field)?),
                "right" => right = Some(read_height(field)?),
                "ceiling" => slope.ceiling = field.flag()?,
                "oneway" => slope.oneway = field.flag()?,
                key => return Err(unknown_name("slope parameter", key, PARAMETERS).at(field.key_place.clone())),
            }
        }
        let fail = |error: SettingsError| Err(Problem::new(error).at(line.place.clone()));
        if slope.ceiling && slope.oneway {
            return fail(SettingsError::OneWayCeiling);
        }
        match (left, right) {
            (Some(0.0), Some(0.0)) => fail(SettingsError::SlopeWithNoHeight),
            (Some(left), Some(right)) => Ok(Self { heights: Some([left, right]), ..slope }),
            (None, None) => Ok(slope),
            _ => fail(SettingsError::SlopeWithOneHeight),
        }
    }

    /// Returns the sort of ground that this slope is: one that the player can jump up through, or a solid one.
    pub fn tile(self) -> Tile {
        if self.oneway { Tile::OneWay } else { Tile::Solid }
    }

    /// Returns the slope's corners within a square of side 1, with y downward. One without heights rises to the right.
    pub fn corners(self) -> [DVec2; 4] {
        let [left, right] = self.heights.unwrap_or(Self::RISING);
        let corner = |x: f64, height: f64| dvec2(x, if self.ceiling { height } else { 1.0 - height });
        [corner(0.0, 0.0), corner(0.0, left), corner(1.0, right), corner(1.0, 0.0)]
    }

    /// Returns the collision shapes of this slope, placed in the cell `[0, 0]`.
    pub fn shapes(self) -> Result<Vec<Shape>, Problem> {
        Shape::of_polygon(&self.corners().map(cells_to_units), self.tile())
    }
}

/// Reads the height of one side of a slope, which must be from 0 to 1.
fn read_height(field: &TomlEntry) -> Result<f64, Problem> {
    let height = field.number()?;
    if (0.0..=1.0).contains(&height) { Ok(height) } else { Err(field.must_be(Expected::SlopeHeight)) }
}

/// Converts a point from cells to the game's integer units of 1/256 pixel. A point far outside any level is first
/// brought nearer, so that no length overflows.
pub fn cells_to_units(point: DVec2) -> IVec2 {
    let clamped = point.clamp(DVec2::splat(-FARTHEST_CELL), DVec2::splat(FARTHEST_CELL));
    (clamped * f64::from(TILE)).round().as_ivec2()
}
