//! Slopes that are too steep to be ground. They act as walls, which a falling or rising body slides along.

use super::walk::{MAX_STRIDE, OnCorner};
use crate::rules::terrain::shapes::{Edge, MAX_STEP_HEIGHT};
use crate::rules::{Area, Axis, Passing, Scene, Shape, Tile};

/// The most that walkable ground rises in one unit across, rounded up.
const MAX_RISE_PER_UNIT: i32 = 2;
/// A body on a steep slope is wedged, as in a valley, if it can't move this far downhill.
const WEDGE_GAP: i32 = 2 * MAX_RISE_PER_UNIT;

/// A steep slope or roof that is in the way of a vertical move.
struct SteepObstacle<'a> {
    shape: &'a Shape,
    /// The side of the shape that is met: its top in a fall, its bottom in a rise.
    edge: Edge,
    /// The direction, -1 or 1, in which the body slides off.
    slide_direction: i32,
}

impl Scene<'_> {
    /// Returns whether the only thing under `body` is a slope that is too steep to stand on.
    #[inline]
    pub(super) fn slips(&self, body: Area) -> bool {
        self.terrain().has_steep_shapes() && self.slope_that_body_slips_on(body).is_some()
    }

    /// Returns the steep slope that `body` rests on and would slide down.
    ///
    /// Two places on a steep slope count as ground: the bottom of a valley, where the body is wedged, and the last bit
    /// below other ground, which is stepped over as any small step is.
    fn slope_that_body_slips_on(&self, body: Area) -> Option<&Shape> {
        let slope = self.steep_slope_under(body)?;
        let downhill = slope.top.downhill();
        if self.sweep(body, Axis::X, downhill * WEDGE_GAP, Passing::Nothing).abs() < WEDGE_GAP {
            return None;
        }

        let is_near_top = body.max.y - slope.bounds.min.y <= MAX_STEP_HEIGHT;
        if is_near_top {
            // Try a small step uphill. If that ends on anything but a steep slope, the body counts as standing.
            let raised = self.moved_until_blocked(body, Axis::Y, -MAX_STEP_HEIGHT);
            let further_uphill = self.moved_until_blocked(raised, Axis::X, -downhill * MAX_STEP_HEIGHT);
            let lowered = self.moved_until_blocked(further_uphill, Axis::Y, MAX_STEP_HEIGHT);
            self.steep_slope_under(lowered)?;
        }
        Some(slope)
    }

    /// Returns `body` moved along `axis` by as much of `distance` as is free.
    fn moved_until_blocked(&self, body: Area, axis: Axis, distance: i32) -> Area {
        body.along(axis, self.sweep(body, axis, distance, Passing::Nothing))
    }

    /// Returns a steep slope that a corner of `body` rests on, unless a gentler shape, a tile or a solid holds it too.
    fn steep_slope_under(&self, body: Area) -> Option<&Shape> {
        let is_steep = |shape: &Shape| shape.top.is_steep() && reaches_corner(shape, body, -shape.top.downhill());
        let shapes = self.terrain().shapes_under(body);
        // Any shape that isn't steep ranks above those that are, so this is steep only if all of them are.
        let firmest = shapes.max_by_key(|shape| (!is_steep(shape), gentleness(shape, shape.top)))?;
        if !is_steep(firmest) {
            return None;
        }
        let is_held_otherwise = self.terrain().sweep_cells(body, Axis::Y, 1, Passing::Nothing) == 0
            || self.sweep_solids(body, Axis::Y, 1, Passing::Nothing) == 0;
        if is_held_otherwise { None } else { Some(firmest) }
    }

    /// Continues a fall or a rise that a steep slope has stopped, by sliding `body` along the slope.
    ///
    /// `remaining` is the vertical distance still to go. Returns where the body ends, and the distance that is left even
    /// then. It calls `on_corner` with the body's position after each straight move.
    pub(crate) fn slide_along_steep_slope(
        &self,
        mut body: Area,
        mut remaining: i32,
        passing: Passing,
        on_corner: OnCorner,
    ) -> (Area, i32) {
        while remaining != 0 && self.terrain().has_steep_shapes() {
            let Some(obstacle) = self.steep_obstacle(body, remaining) else { break };
            let sidestep = self.sweep(body, Axis::X, obstacle.sidestep_for(body, remaining), passing);
            let Some((aside, travelled)) = self.useful_sidestep(body, sidestep, remaining, passing) else { break };
            body = aside.along(Axis::Y, travelled);
            remaining -= travelled;
            on_corner(aside.min);
            on_corner(body.min);
        }
        (body, remaining)
    }

    /// Finds how far `body` should move sideways to get on down a steep slope, or up past a steep roof.
    ///
    /// It tries the move `longest`, then half of that, and so on. A move will do if the body can then make some of its
    /// `remaining` vertical move, or has landed. Returns the body after that move, and how far it can then go
    /// vertically.
    fn useful_sidestep(&self, body: Area, longest: i32, remaining: i32, passing: Passing) -> Option<(Area, i32)> {
        let mut sidestep = longest;
        while sidestep != 0 {
            let aside = body.along(Axis::X, sidestep);
            let travelled = self.sweep(aside, Axis::Y, remaining, passing);
            if travelled != 0 || (remaining > 0 && !self.slips(aside)) {
                return Some((aside, travelled));
            }
            // In a valley, halfway to the other side is lower than either side.
            sidestep /= 2;
        }
        None
    }

    /// Returns the steep slope that stops `body` from falling, for a positive `distance`, or the steep roof that stops it
    /// from rising, for a negative one.
    fn steep_obstacle(&self, body: Area, distance: i32) -> Option<SteepObstacle<'_>> {
        if distance > 0 {
            let shape = self.slope_that_body_slips_on(body)?;
            return Some(SteepObstacle { shape, edge: shape.top, slide_direction: shape.top.downhill() });
        }
        let is_steep = |shape: &Shape| shape.bottom.is_steep() && reaches_corner(shape, body, shape.bottom.downhill());
        let roofs = self.terrain().shapes_over(body);
        let shape = roofs.max_by_key(|shape| (!is_steep(shape), gentleness(shape, shape.bottom)))?;
        is_steep(shape).then(|| SteepObstacle { shape, edge: shape.bottom, slide_direction: -shape.bottom.downhill() })
    }

    /// Returns whether there is a wall within `distance` to one side of `body`, such as to jump off. A steep slope is a
    /// wall. Walkable ground that slopes up, a roof that slopes gently down, and the level's edge are not.
    #[inline]
    pub fn has_wall_within(&self, body: Area, distance: i32) -> bool {
        let swept = body.swept(Axis::X, distance);
        if self.terrain().has_shaped_ground(swept) {
            self.has_wall_among_shapes(body, distance)
        } else {
            self.is_wall(swept)
        }
    }

    /// Returns whether something stops `body` within `distance` sideways, and is upright or steep rather than a gentle
    /// slope.
    fn has_wall_among_shapes(&self, body: Area, distance: i32) -> bool {
        let free_distance = self.sweep(body, Axis::X, distance, Passing::OneWays);
        if free_distance == distance {
            return false;
        }
        // One unit into a gentle slope, only the very top or bottom of the body overlaps it.
        let pressed_in = body.along(Axis::X, free_distance + distance.signum());
        if self.is_wall(pressed_in.grown(Axis::Y.by(-MAX_RISE_PER_UNIT - 1))) {
            return true;
        }
        self.terrain().shapes_near(pressed_in).any(|shape| {
            let meets_steep_top = shape.top.is_steep() && shape.top_over(pressed_in) > pressed_in.min.y;
            let meets_steep_bottom = shape.bottom.is_steep() && shape.bottom_over(pressed_in) < pressed_in.max.y;
            shape.tile == Tile::Solid && shape.overlaps(pressed_in) && (meets_steep_top || meets_steep_bottom)
        })
    }
}

impl SteepObstacle<'_> {
    /// Returns how far `body` must move sideways to slide its `remaining` vertical distance along this steep slope. The
    /// move is cut short at the slope's end, and at `MAX_STRIDE`, the longest that is made in one piece.
    fn sidestep_for(&self, body: Area, remaining: i32) -> i32 {
        let slope = self.edge.along.abs().as_i64vec2();
        let needed = (i64::from(remaining.abs()) * slope.x + slope.y - 1) / slope.y;
        let rear = if self.slide_direction > 0 { body.min.x } else { body.max.x };
        let to_slope_end = self.shape.extreme_x(self.slide_direction, self.shape.bounds) - rear;
        self.slide_direction * (needed as i32).min(to_slope_end.abs()).min(MAX_STRIDE)
    }
}

/// Returns whether `shape` extends as far as the corner of `body` on one `side` (-1 or 1). If it doesn't, the body meets
/// the shape's tip, which holds it however steep the shape is.
fn reaches_corner(shape: &Shape, body: Area, side: i32) -> bool {
    let corner_x = if side > 0 { body.max.x } else { body.min.x };
    shape.extreme_x(side, body) == corner_x
}

/// Returns a sort key that is greater the less steep `edge` of `shape` is. Ties are broken by measures of the shape that
/// a mirror doesn't change, so that a mirrored level picks the same shape.
fn gentleness(shape: &Shape, edge: Edge) -> (i64, [i32; 3]) {
    const FRACTION_BITS: u32 = 24;
    let run_per_rise = (i64::from(edge.along.x) << FRACTION_BITS) / i64::from(edge.along.y).abs().max(1);
    (run_per_rise, [shape.bounds.min.y, shape.bounds.max.y, shape.bounds.size().x])
}
