//! Works out the slope of a *ramp*: a tile or a box that is only called a slope, and has no sloping shape drawn in it.

use glam::{BVec2, DVec2, IVec2, ivec2};

use crate::format::map::model::{MapLayer, OutlineForm, Piece, Property};
use crate::format::map::roles::by_words::find_ramp_name;
use crate::format::map::roles::decision::RoleDecision;
use crate::format::map::words::{contains_word, is_ramp_name};
use crate::format::{legend::Role, settings::Slope};
use crate::rules::{Terrain, Tile};

/// A property with a number of this size or more is no height.
const MAX_HEIGHT_PIXELS: f64 = 1e9;
/// A ramp's box must reach this far into a cell, in cells, for the cell to count as part of the ramp.
const MIN_CELL_OVERLAP: f64 = 0.25;

/// Returns the slope of the tile or object in `decision`, if it is a ramp: a box that is only called a slope, by the
/// legend or by a word in a name. `layer` holds it.
///
/// The slope has no heights if neither the legend nor the piece's properties give them. A piece with a sloping shape of
/// its own is no ramp, unless the legend gives it heights.
pub fn ramp_of(decision: &RoleDecision, layer: &MapLayer) -> Option<Slope> {
    let piece = decision.piece;
    let has_own_shape =
        piece.has_sloped_shapes() || piece.object.as_ref().is_some_and(|object| object.form != OutlineForm::Box);
    let slope = match decision.role {
        Role::Slope(slope) if slope.heights.is_some() => return Some(slope),
        _ if has_own_shape => return None,
        Role::Slope(slope) => slope,
        _ if find_ramp_name(piece, layer).is_some() => Slope::default(),
        _ => return None,
    };
    let ceiling = slope.ceiling || piece.property("ceiling").is_some_and(Property::is_true);
    Some(Slope { heights: heights_from_properties(piece), ceiling, oneway: slope.oneway })
}

/// Returns whether `property` means something on a ramp: it gives a height, calls the piece a ramp, or is `ceiling`.
pub fn is_ramp_property(property: &Property) -> bool {
    side_height(property, "left").is_some()
        || side_height(property, "right").is_some()
        || is_ramp_name(&property.name)
        || property.name.trim().eq_ignore_ascii_case("ceiling")
}

/// Reads `property` as the height of one `side` (`left` or `right`) of a ramp, such as `LeftTop = 8`.
///
/// Returns `None` unless its name has the word `side`, and its value is a number that is neither negative nor huge.
fn side_height(property: &Property, side: &str) -> Option<f64> {
    let text = property.text()?;
    if !contains_word(&property.name, side) {
        return None;
    }
    text.trim().parse().ok().filter(|height| (0.0..MAX_HEIGHT_PIXELS).contains(height))
}

/// Returns the heights of the left and right sides of a ramp as fractions of its box, from two properties of `piece`
/// such as `LeftTop` and `RightTop`. The properties are in pixels if either is over 1, and are otherwise fractions.
fn heights_from_properties(piece: &Piece) -> Option<[f64; 2]> {
    let find_height = |side| piece.properties.iter().find_map(|property| side_height(property, side));
    let left = find_height("left")?;
    let right = find_height("right")?;
    let highest = left.max(right);
    if highest == 0.0 {
        return None;
    }
    let full_height = if highest > 1.0 { piece.pixels_high.max(highest) } else { 1.0 };
    Some([left / full_height, right / full_height])
}

/// What the piece itself says about the orientation of a ramp that has no heights.
#[derive(Clone, Copy, PartialEq)]
pub struct RampHints {
    /// Whether the legend or a property says that it hangs from the ceiling.
    pub ceiling: bool,
    /// Whether its tile is flipped horizontally and vertically.
    pub flips: BVec2,
}

/// The orientation that was found for a ramp with no heights.
pub enum RampOrientation {
    /// The ground beside it, or its name, shows which way it rises.
    Inferred(Slope),
    /// Nothing shows which way it rises, so it rises to the right unless its tile is flipped.
    Default(Slope),
    /// It has ground on all four sides, as the inside of a hill does, so it is a plain block.
    Block,
}

/// The ground of a map, from which the orientation of its ramps is inferred.
pub struct RampSurroundings<'a> {
    /// Has ground in every cell that has any, ramps included.
    pub any_ground: &'a Terrain,
    /// Has ground only in the cells that are completely filled.
    pub full_cells: &'a Terrain,
}

impl RampSurroundings<'_> {
    /// Decides which way up the ramp in the box from `min` to `max` is, and which way it rises.
    ///
    /// Its thick end goes against the side with more ground, and it hangs from the ceiling if there is more ground
    /// above than below. Where the ground doesn't decide, the words in its `name` and its `hints` do.
    pub fn orient(&self, min: DVec2, max: DVec2, name: &str, hints: RampHints) -> RampOrientation {
        let map_size = self.full_cells.size();
        // The top left and bottom right cells that the ramp, whose box is in cells, really covers.
        let first = (min + MIN_CELL_OVERLAP).floor().as_ivec2().clamp(IVec2::NEG_ONE, map_size);
        let last = ((max - MIN_CELL_OVERLAP).ceil().as_ivec2().min(map_size) - 1).max(first);
        let ground_in_column = |column| self.ground_fraction((first.y..=last.y).map(move |row| ivec2(column, row)));
        let ground_in_row = |row| self.ground_fraction((first.x..=last.x).map(move |column| ivec2(column, row)));
        let left = ground_in_column(first.x - 1);
        let right = ground_in_column(last.x + 1);
        let above = ground_in_row(first.y - 1);
        let below = ground_in_row(last.y + 1);
        if left.min(right).min(above).min(below) >= 1.0 {
            return RampOrientation::Block;
        }

        let name = name.to_lowercase();
        // A name with `bottom` says that the slope is on the underside. Flipping the tile reverses that.
        let faces_down = name.contains("bottom") != hints.flips.y;
        let ceiling = hints.ceiling || name.contains("ceil") || is_greater(above, below).unwrap_or(faces_down);

        // The ramps of a long slope meet at their corners, so ground on one diagonal shows the direction too.
        let (base_row, tip_row) = if ceiling { (first.y - 1, last.y + 1) } else { (last.y + 1, first.y - 1) };
        let ground_on_diagonal = |base_column, tip_column| {
            self.ground_fraction([ivec2(base_column, base_row), ivec2(tip_column, tip_row)].into_iter())
        };
        let rising_diagonal = ground_on_diagonal(first.x - 1, last.x + 1);
        let falling_diagonal = ground_on_diagonal(last.x + 1, first.x - 1);

        let rises_to_right = is_greater(right, left)
            .or(is_greater(rising_diagonal, falling_diagonal))
            .or(name_says_rises_to_right(&name).map(|rises| rises != hints.flips.x));
        let slope = |rises_to_right: bool| {
            let heights = if rises_to_right { Slope::RISING } else { Slope::FALLING };
            Slope { heights: Some(heights), ceiling, oneway: false }
        };
        match rises_to_right {
            Some(rises) => RampOrientation::Inferred(slope(rises)),
            None => RampOrientation::Default(slope(!hints.flips.x)),
        }
    }

    /// Returns whether the row of ramps from `min` to `max` has more ground at one end than at the other.
    ///
    /// Such a row is one long ramp, not several short ones.
    pub fn has_ground_at_one_end(&self, min: DVec2, max: DVec2) -> bool {
        let middle_y = min.y.midpoint(max.y);
        let ground_at = |x: f64| self.ground_fraction(std::iter::once(DVec2::new(x, middle_y).floor().as_ivec2()));
        ground_at(min.x - 0.5) != ground_at(max.x + 0.5)
    }

    /// Returns how much of `cells` is ground, from 0 for only air to 1 for only full cells. A partly filled cell is
    /// half.
    fn ground_fraction(&self, cells: impl Iterator<Item = IVec2> + Clone) -> f64 {
        let count_ground = |terrain: &Terrain| cells.clone().filter(|&cell| terrain.get(cell) >= Tile::OneWay).count();
        // A full cell is ground in both terrains, and a partly filled one in only the first.
        let half_cells = count_ground(self.any_ground) + count_ground(self.full_cells);
        half_cells as f64 / (2 * cells.count()) as f64
    }
}

/// Returns whether `one` is greater than `other`, or `None` if they are equal.
fn is_greater(one: f64, other: f64) -> Option<bool> {
    (one != other).then_some(one > other)
}

/// Returns whether a ramp's lower-case `name` says that it rises to the right, or `None` if the name doesn't say.
///
/// `slope_left` names the side that it rises to, but `slope_topleft` names the way that its surface faces.
fn name_says_rises_to_right(name: &str) -> Option<bool> {
    let says_right = name.contains("right");
    // With both words or neither, only `down` is a clue: read from left to right, the ramp goes down.
    if says_right == name.contains("left") {
        return name.contains("down").then_some(false);
    }
    let names_the_facing = name.contains("top") || name.contains("bottom");
    Some(if names_the_facing { !says_right } else { says_right })
}
