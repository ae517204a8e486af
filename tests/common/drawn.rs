//! Text levels with polygons and lines drawn over them, as a map can have.

use boxhop::rules::{Kinds, Level, Shape, Tile, units};
use boxhop::{GameState, format};
use glam::{DVec2, IVec2, dvec2};

use super::dice::Dice;

/// A polygon or a chain of lines. Its points are measured in tiles.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub points: Vec<DVec2>,
    pub tile: Tile,
    pub is_line: bool,
}

impl Drawn {
    pub fn polygon(points: &[[f64; 2]]) -> Self {
        Self { points: points.iter().map(|&point| point.into()).collect(), tile: Tile::Solid, is_line: false }
    }

    pub fn line(points: &[[f64; 2]], tile: Tile) -> Self {
        Self { tile, is_line: true, ..Self::polygon(points) }
    }

    pub fn block(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self::polygon(&[[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    /// Returns a random box, ramp, chain of lines or polygon that reaches at most `most` tiles from `around`.
    pub fn any(dice: &mut Dice, around: DVec2, most: f64) -> Self {
        let steps_per_tile = dice.pick(&[1.0, 2.0, 16.0, 4096.0]);
        let size = dice.pick(&[0.3, 1.0, most, most]);
        let point = |dice: &mut Dice| {
            let offset = dvec2(dice.between(-size, size), dice.between(-size, size));
            (((around + offset) * steps_per_tile).round() / steps_per_tile).to_array()
        };
        let [x, y] = point(dice);
        let [right, bottom] = point(dice);
        let point_count = 2 + dice.below(5);
        let points: Vec<[f64; 2]> = (0..point_count).map(|_| point(dice)).collect();
        let tile =
            dice.pick(&[Tile::Solid, Tile::Solid, Tile::Solid, Tile::Solid, Tile::OneWay, Tile::OneWay, Tile::Spikes]);
        match dice.below(4) {
            0 => Self { tile, ..Self::block(x, y, right, bottom) },
            1 => Self { tile, ..Self::polygon(&[[x, y], [right, y], [right, bottom]]) },
            2 => Self::line(&points, tile),
            _ => Self { tile, ..Self::polygon(&points) },
        }
    }

    /// Returns this shape's mirror image in a level that is `width` tiles wide.
    pub fn mirrored(&self, width: usize) -> Self {
        Self { points: self.points.iter().map(|point| point.with_x(width as f64 - point.x)).collect(), ..*self }
    }

    /// Returns the points in the rules' units of length.
    pub fn corners(&self) -> Vec<IVec2> {
        self.points.iter().map(|point| point.to_array().map(units).into()).collect()
    }

    fn shapes(&self) -> Vec<Shape> {
        if self.is_line {
            self.corners().windows(2).filter_map(|ends| Shape::of_line(ends[0], ends[1], self.tile)).collect()
        } else {
            Shape::of_polygon(&self.corners(), self.tile).unwrap()
        }
    }
}

/// Returns the first state of the level `text`, with the `drawn` shapes added to its terrain.
pub fn start(kinds: &Kinds, text: &str, drawn: &[Drawn]) -> Result<GameState, boxhop::Problem> {
    let mut spec = format::parse_level(text, kinds)?;
    let shapes = spec.terrain.shapes().iter().copied().chain(drawn.iter().flat_map(Drawn::shapes)).collect();
    spec.terrain = spec.terrain.clone().with_shapes(shapes, spec.terrain.stepped().clone())?;
    Ok(GameState::new(Level::build(spec, kinds)?))
}
