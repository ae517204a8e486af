//! Where shapes stop a moving box, and how a box rests on them.

use glam::{IVec2, ivec2};

use super::{STEEPEST_GROUND, Shape};
use crate::rules::{Area, Axis, PIXEL, Passing, TILE, Terrain, Tile, to_grid_line};

/// The highest step that is walked over: a quarter of a tile, with room for a slope to begin on top of it.
pub const MAX_STEP_HEIGHT: i32 = TILE / 4 + 2;
/// Two shapes whose ends are no further apart than this were meant to meet.
pub const SEAM_TOLERANCE: i32 = 3 * PIXEL;

impl Terrain {
    /// Returns as much of `distance` along `axis` as `body` can move before a shape stops it. Tiles don't count, and
    /// neither does a shape that the body overlaps already.
    #[inline]
    pub(in crate::rules) fn sweep_shapes(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        match axis {
            Axis::X => self.sweep_shapes_across(body, distance, passing),
            Axis::Y if distance > 0 => self.sweep_shapes_down(body, distance, passing),
            Axis::Y => self.sweep_shapes_up(body, distance),
        }
    }

    /// Returns as much of a positive `distance` as `body` can fall before it lands on a shape.
    fn sweep_shapes_down(&self, body: Area, mut distance: i32, passing: Passing) -> i32 {
        let below = Area { min: body.min.with_y(body.max.y - 1), max: body.max + IVec2::Y * distance };
        for shape in self.shapes_near(below) {
            if let Some(landing_y) = self.landing_height(body, shape, passing)
                && landing_y >= body.max.y
            {
                distance = distance.min(landing_y - body.max.y);
            }
        }
        distance
    }

    /// Returns as much of a negative `distance` as `body` can rise before its top meets a solid shape.
    fn sweep_shapes_up(&self, body: Area, mut distance: i32) -> i32 {
        for shape in self.shapes_near(body.swept(Axis::Y, distance)) {
            if shape.tile == Tile::Solid {
                let gap = body.min.y - shape.bottom_over(body);
                if gap >= 0 {
                    distance = distance.max(-gap);
                }
            }
        }
        distance
    }

    /// Returns as much of a sideways `distance` as `body` can move at one height before a shape stops it. A one-way shape
    /// stops it only if it is a slope that rises from under the body's feet.
    fn sweep_shapes_across(&self, body: Area, distance: i32, passing: Passing) -> i32 {
        let direction = distance.signum();
        let front = if direction > 0 { body.max.x } else { body.min.x };
        let mut free_length = distance.abs();
        for shape in self.shapes_near(body.swept(Axis::X, distance)) {
            if shape.tile == Tile::Solid || (stops_a_fall(shape, passing) && rises_from_feet(shape, body, direction)) {
                let gap = direction * (shape.side(-direction, body) - front);
                if gap >= 0 {
                    free_length = free_length.min(gap);
                }
            }
        }
        direction * free_length
    }

    /// Returns the y at which `shape` would stop the feet of `body` if the body fell on it from above, or `None` if the
    /// body would fall through.
    #[inline]
    fn landing_height(&self, body: Area, shape: &Shape, passing: Passing) -> Option<i32> {
        if !stops_a_fall(shape, passing) {
            return None;
        }
        let top = shape.top_over(body);
        let is_false_ledge =
            shape.tile != Tile::Solid && top >= body.max.y && self.would_land_on_seam(body, shape, top);
        if is_false_ledge { None } else { Some(top) }
    }

    /// Returns whether `body` would land on a mere join between two pieces of a one-way slope, which must not act as a
    /// ledge.
    ///
    /// That is so if, with its feet at the y `top`, the body would rest on the upper end of `shape`, and another piece
    /// carries the slope on upward through the body.
    fn would_land_on_seam(&self, body: Area, shape: &Shape, top: i32) -> bool {
        let uphill = -shape.top.downhill();
        let upper_end = ivec2(shape.extreme_x(uphill, shape.bounds), top);
        if uphill == 0 || shape.extreme_x(uphill, body) != upper_end.x {
            return false;
        }
        let landed = body.along(Axis::Y, top - body.max.y);
        self.shapes_near(landed).any(|next| {
            let lower_x = next.extreme_x(-uphill, next.bounds);
            let lower_end = ivec2(lower_x, next.top.y_at(lower_x, -1));
            let is_joined = (lower_end - upper_end).abs().max_element() <= SEAM_TOLERANCE;
            next.tile == Tile::OneWay && next.top.downhill() == -uphill && is_joined && next.overlaps(landed)
        })
    }

    /// Yields the shapes that `body` stands on.
    pub(in crate::rules) fn shapes_under(&self, body: Area) -> impl Iterator<Item = &Shape> {
        let around_feet = body.strip_below().grown(IVec2::Y);
        self.shapes_near(around_feet)
            .filter(move |shape| self.landing_height(body, shape, Passing::Nothing) == Some(body.max.y))
    }

    /// Yields the solid shapes that the top of `body` is up against.
    pub(in crate::rules) fn shapes_over(&self, body: Area) -> impl Iterator<Item = &Shape> {
        let around_top = Area { min: body.min, max: body.max.with_y(body.min.y) }.grown(IVec2::Y);
        self.shapes_near(around_top)
            .filter(move |shape| shape.tile == Tile::Solid && shape.bottom_over(body) == body.min.y)
    }

    /// Returns whether `body` is right up against a slope that rises from its feet on one `side` (-1 or 1).
    pub(in crate::rules) fn is_at_foot_of_slope(&self, body: Area, side: i32) -> bool {
        let ahead = body.along(Axis::X, side);
        self.shapes_near(ahead)
            .any(|shape| shape.tile != Tile::Spikes && rises_from_feet(shape, body, side) && shape.overlaps(ahead))
    }

    /// Returns whether `body` stands on a shape whose top isn't level.
    pub fn is_sloped_under(&self, body: Area) -> bool {
        self.shapes_under(body).any(|shape| shape.top.downhill() != 0)
    }

    /// Returns how far `body` must rise to clear the tiles and shapes that a sideways move of `step` would take it
    /// into. For a wall that goes up past the cell of the body's feet, it returns a whole tile, which is too high to
    /// step on to.
    pub(in crate::rules) fn rise_ahead(&self, body: Area, step: i32) -> i32 {
        let ahead = body.along(Axis::X, step);
        let feet = body.max.y;
        let rise_of_shapes = self.rise_of_shapes_ahead(body, step);
        // On a slope, the feet may be part of the way down their cell.
        let depth_in_cell = (feet - 1).rem_euclid(TILE) + 1;

        if self.touches_cell(ahead, Tile::Solid) {
            let above_cell_of_feet = Area { max: ahead.max.with_y(feet - depth_in_cell), ..ahead };
            let is_wall = above_cell_of_feet.size().y > 0 && self.touches_cell(above_cell_of_feet, Tile::Solid);
            return if is_wall { TILE } else { rise_of_shapes.max(depth_in_cell) };
        }
        if depth_in_cell <= MAX_STEP_HEIGHT && self.leads_from_shape_to_one_way_tile(body, ahead) {
            return rise_of_shapes.max(depth_in_cell);
        }
        rise_of_shapes
    }

    /// Returns how far `body` must rise to clear the shapes, such as slopes, that a sideways move of `step` would take
    /// it into. A one-way shape counts only if the body is above it, or could step up on to its end.
    fn rise_of_shapes_ahead(&self, body: Area, step: i32) -> i32 {
        let ahead = body.along(Axis::X, step);
        let feet = body.max.y;
        // A very short body must still notice a step that is taller than itself.
        let searched = Area { min: ahead.min.with_y(ahead.min.y.min(feet - 2 * MAX_STEP_HEIGHT)), ..ahead };
        let mut rise = 0;
        for shape in self.shapes_near(searched) {
            let is_in_the_way = match shape.tile {
                Tile::Solid => shape.bottom_over(ahead) > ahead.min.y,
                Tile::OneWay => {
                    let height = height_where_first_met(shape, body, step.signum());
                    // A slope may carry the feet upward on the way to the shape's end.
                    let climb_on_the_way = (step.abs() - 1) * STEEPEST_GROUND.y / STEEPEST_GROUND.x;
                    height <= 0 || (height <= MAX_STEP_HEIGHT + climb_on_the_way && !self.has_feet_in_one_way(body))
                }
                _ => false,
            };
            if is_in_the_way {
                rise = rise.max(feet - shape.top_over(ahead));
            }
        }
        rise
    }

    /// Returns whether `body` is next to a shape, and moving it to `ahead` would put its feet into a new cell of one-way
    /// ground, as where a slope ends just below a one-way platform.
    fn leads_from_shape_to_one_way_tile(&self, body: Area, ahead: Area) -> bool {
        let soles = Area { min: ahead.min.with_y(ahead.max.y - 1), ..ahead };
        let is_new_ground = |cell| self.is_ground(cell, Passing::Nothing) && !Area::of_cell(cell).overlaps(body);
        soles.cells().any(is_new_ground)
            && self.has_shaped_ground(body.grown(IVec2::ONE))
            && !self.has_feet_in_one_way(body)
    }

    /// Returns whether the lowest part of `body` is inside one-way ground already, as when it passes under a platform.
    fn has_feet_in_one_way(&self, body: Area) -> bool {
        self.touches(Area { min: body.min.with_y(body.max.y - MAX_STEP_HEIGHT), ..body }, Tile::OneWay)
    }

    /// Returns the most that [`lifted_out_of_slopes`](Self::lifted_out_of_slopes) raises a body of `size`: a tile, plus
    /// the rise of the steepest walkable slope across the body's width.
    pub(crate) fn max_lift_out_of_slopes(size: IVec2) -> i32 {
        TILE + size.x * STEEPEST_GROUND.y / STEEPEST_GROUND.x
    }

    /// Returns `body` raised out of any slope that it is sunk in, as happens to a body that is placed by the middle of its
    /// feet. If it is sunk too deep, or wouldn't fit on top, it is returned unchanged.
    pub fn lifted_out_of_slopes(&self, body: Area) -> Area {
        if !self.has_shapes() || (self.is_free(body) && self.supports(body)) {
            return body;
        }
        let max_lift = Self::max_lift_out_of_slopes(body.size());
        let mut raised = body;
        while let Some(depth) = self.depth_in_shapes(raised) {
            raised = raised.along(Axis::Y, -depth);
            if body.min.y - raised.min.y > max_lift {
                return body;
            }
        }
        if self.is_free(raised) { raised } else { body }
    }

    /// Returns how far the feet of `body` are below the top of the highest solid or one-way shape that it overlaps, or
    /// `None` if it overlaps none.
    fn depth_in_shapes(&self, body: Area) -> Option<i32> {
        let overlapped = self.shapes_near(body).filter(|shape| shape.tile != Tile::Spikes && shape.overlaps(body));
        overlapped.map(|shape| body.max.y - shape.top_over(body)).max()
    }

    /// Finds the shortest move of `body` along `axis` that lines up one of its sides with a grid line or with the side
    /// of a shape, and that `is_acceptable`. This is how a body finds a gap that is exactly its own size.
    ///
    /// `side_coordinate` is the x or y of that side of the body. `reach` is the longest move allowed, and its sign
    /// gives the direction.
    #[inline]
    pub(crate) fn nearest_alignment(
        &self,
        body: Area,
        axis: Axis,
        side_coordinate: i32,
        reach: i32,
        is_acceptable: impl Fn(&i32) -> bool,
    ) -> Option<i32> {
        let is_usable = |distance: &i32| {
            let is_within_reach = (0..=reach.abs()).contains(&(distance * reach.signum()));
            is_within_reach && is_acceptable(distance)
        };
        let with_grid = Some(to_grid_line(side_coordinate, reach.signum())).filter(is_usable);
        if !self.has_shapes() || reach == 0 {
            return with_grid;
        }
        let shapes = self.shapes_near(body.grown(axis.by(reach.abs()) + IVec2::ONE));
        let with_shapes = shapes.flat_map(|shape| {
            [axis.of(shape.bounds.min) - side_coordinate, axis.of(shape.bounds.max) - side_coordinate]
        });
        with_shapes.filter(is_usable).chain(with_grid).min_by_key(|distance| distance.abs())
    }
}

/// Returns whether the top of `shape` stops a fall that goes through the one-way surfaces named by `passing`.
#[inline]
fn stops_a_fall(shape: &Shape, passing: Passing) -> bool {
    shape.tile == Tile::Solid || (shape.tile == Tile::OneWay && passing != Passing::OneWays)
}

/// Returns whether `shape` slopes up in `direction` (-1 or 1), starting from no higher than the feet of `body`.
#[inline]
fn rises_from_feet(shape: &Shape, body: Area, direction: i32) -> bool {
    shape.top.downhill() == -direction && height_where_first_met(shape, body, direction) <= 0
}

/// Returns how far the top of `shape` is above the feet of `body`. It is measured under the body if the body is over the
/// shape already, and otherwise at the end of the shape that the body meets first as it moves in `direction`.
#[inline]
fn height_where_first_met(shape: &Shape, body: Area, direction: i32) -> i32 {
    let top = if shape.bounds.overlaps_along(Axis::X, body) {
        shape.top_over(body)
    } else {
        shape.top.y_at(shape.extreme_x(-direction, shape.bounds), -1)
    };
    body.max.y - top
}
