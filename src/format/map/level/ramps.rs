//! Tiles and boxes that only say that they are ramps: how high each side is, and which way up they are.

use glam::{BVec2, DVec2, IVec2, ivec2};

use crate::format::map::model::{MapLayer, OutlineForm, Piece, Property};
use crate::format::map::roles::by_words::ramp_word;
use crate::format::map::roles::decision::RoleDecision;
use crate::format::map::words::{contains_word, is_ramp_name};
use crate::format::{legend::Role, slope::Slope};
use crate::rules::{Terrain, Tile};

/// The slope that a piece of ground is, unless it isn't one or was drawn as one.
pub fn slope_of(decision: &RoleDecision, layer: &MapLayer) -> Option<Slope> {
    let piece = decision.piece;
    let is_drawn =
        piece.has_sloped_shapes() || piece.object.as_ref().is_some_and(|object| object.form != OutlineForm::Box);
    let slope = match decision.role {
        Role::Slope(slope) if slope.heights.is_some() => return Some(slope),
        _ if is_drawn => return None,
        Role::Slope(slope) => slope,
        _ => ramp_word(piece, layer).map(|_| Slope::default())?,
    };
    let is_on = |name| piece.property(name).is_some_and(Property::is_true);
    Some(Slope { heights: heights(piece), ceiling: slope.ceiling || is_on("ceiling"), oneway: slope.oneway })
}

/// Whether a ramp reads this property.
pub fn is_read(property: &Property) -> bool {
    ["left", "right"].into_iter().any(|side| height(property, side).is_some())
        || is_ramp_name(&property.name)
        || property.name.trim().eq_ignore_ascii_case("ceiling")
}

fn height(property: &Property, side: &str) -> Option<f64> {
    let text = property.text().filter(|_| contains_word(&property.name, side))?;
    text.trim().parse().ok().filter(|it| (0.0..1e9).contains(it))
}

/// From two numbers such as `LeftTop` and `RightTop`. They are pixels if either is over 1.
fn heights(piece: &Piece) -> Option<[f64; 2]> {
    let [left, right] = ["left", "right"].map(|side| piece.properties.iter().find_map(|it| height(it, side)));
    let (heights, highest) = ([left?, right?], left?.max(right?));
    let whole = if highest > 1.0 { piece.pixels_high.max(highest) } else { 1.0 };
    (highest > 0.0).then(|| heights.map(|height| height / whole))
}

/// The ground round ramps, by which they are turned.
pub struct Surroundings<'a> {
    /// Every cell that has ground in it, ramps too.
    pub stepped: &'a Terrain,
    /// Those that are whole.
    pub whole: &'a Terrain,
}

/// What a ramp with no heights says of itself.
#[derive(Clone, Copy, PartialEq)]
pub struct Leaning {
    pub ceiling: bool,
    /// Whether its tile is mirrored, across and down.
    pub flips: BVec2,
}

pub enum Turned {
    /// By the ground beside it, or by its name.
    Surely(Slope),
    /// With nothing to go by.
    ByDefault(Slope),
    /// It is closed in on both sides, as the filling of a hill is.
    Block,
}

impl Surroundings<'_> {
    /// A ramp in a box has its square corner where there is ground on both sides. `name` and its flips settle
    /// what that doesn't.
    pub fn turn(&self, min: DVec2, max: DVec2, name: &str, Leaning { ceiling, flips }: Leaning) -> Turned {
        let first = (min + 0.25).floor().as_ivec2().clamp(IVec2::NEG_ONE, self.whole.size());
        let last = ((max - 0.25).ceil().as_ivec2().min(self.whole.size()) - 1).max(first);
        let [left, right] = [first.x - 1, last.x + 1].map(|x| self.support((first.y..=last.y).map(|y| ivec2(x, y))));
        let [above, below] = [first.y - 1, last.y + 1].map(|y| self.support((first.x..=last.x).map(|x| ivec2(x, y))));
        if left.min(right) >= 1.0 && above.min(below) >= 1.0 {
            return Turned::Block;
        }
        let name = name.to_lowercase();
        let says = |word| f64::from(name.contains(word));
        let surest = |leanings: &[f64]| leanings.iter().find(|&&leaning| leaning != 0.0).map(|&leaning| leaning > 0.0);
        let ceiling = ceiling
            || surest(&[says("ceil"), above - below, (says("bottom") - f64::from(flips.y)).abs()]) == Some(true);
        // Ramps in a row meet at their corners.
        let (foot, head) = if ceiling { (first.y - 1, last.y + 1) } else { (last.y + 1, first.y - 1) };
        let corners = |foot_x, head_x| self.support([ivec2(foot_x, foot), ivec2(head_x, head)].into_iter());
        let in_a_row = corners(first.x - 1, last.x + 1) - corners(last.x + 1, first.x - 1);
        // `top left` is the way that it faces, and `left` alone the way that it rises.
        let by_name = (says("right") - says("left")) * if says("top") + says("bottom") > 0.0 { -1.0 } else { 1.0 };
        let slope = |heights| Slope { heights: Some(heights), ceiling, oneway: false };
        let mirror = if flips.x { -1.0 } else { 1.0 };
        match surest(&[right - left, in_a_row, mirror * by_name, -mirror * says("down")]) {
            Some(rises) => Turned::Surely(slope(if rises { Slope::RISING } else { Slope::FALLING })),
            None => Turned::ByDefault(slope(if flips.x { Slope::FALLING } else { Slope::RISING })),
        }
    }

    /// Whether a row of ramps has more ground at one end than at the other, so that it is one long ramp.
    pub fn is_one_sided(&self, min: DVec2, max: DVec2) -> bool {
        let beside = |x: f64| self.support([DVec2::new(x, min.y.midpoint(max.y)).floor().as_ivec2()].into_iter());
        let [left, right] = [min.x - 0.5, max.x + 0.5].map(beside);
        left != right
    }

    /// From 0 for air to 1 for whole ground.
    fn support(&self, cells: impl Iterator<Item = IVec2> + Clone) -> f64 {
        let ground = |terrain: &Terrain| cells.clone().filter(|&cell| terrain.get(cell) >= Tile::OneWay).count() as f64;
        (ground(self.stepped) + ground(self.whole)) / (2 * cells.count()) as f64
    }
}
