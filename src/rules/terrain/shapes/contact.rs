//! Where shapes stop a box, and how it rests on them.

use glam::{IVec2, ivec2};

use super::shape::{STEEPEST, Shape};
use crate::rules::{Area, Axis, PIXEL, Passing, TILE, Terrain, Tile, to_grid_line};

/// The highest step that is walked over: a quarter of a tile, with room for a slope to begin on top.
pub const MAX_STEP_HEIGHT: i32 = TILE / 4 + 2;
/// Shapes whose ends are this close were meant to meet.
pub const SEAM_TOLERANCE: i32 = 3 * PIXEL;

impl Terrain {
    /// As much of `distance` along `axis` as the shapes let `body` go. One that it is in already doesn't stop it.
    #[inline(always)]
    pub(in crate::rules) fn sweep_shapes(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        if axis == Axis::Y && distance > 0 {
            self.fall_among_shapes(body.min, body.max, distance, passing)
        } else {
            self.go_among_shapes(body.min, body.max, axis, distance, passing)
        }
    }

    #[inline(never)]
    fn fall_among_shapes(&self, min: IVec2, max: IVec2, mut distance: i32, passing: Passing) -> i32 {
        let body = Area { min, max };
        for shape in
            self.shapes_near(Area { min: body.min.with_y(body.max.y - 1), max: body.max + IVec2::Y * distance })
        {
            if let Some(gap @ 0..) = self.floor_for(body, shape, passing).map(|top| top - body.max.y) {
                distance = distance.min(gap);
            }
        }
        distance
    }

    #[inline(never)]
    fn go_among_shapes(&self, min: IVec2, max: IVec2, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let body = Area { min, max };
        let (way, near) = (distance.signum(), self.shapes_near(body.union(body.moved(axis.by(distance)))));
        let gaps = near.filter_map(|shape| match axis {
            Axis::Y => (shape.tile == Tile::Solid).then(|| body.min.y - shape.bottom_over(body)),
            Axis::X => {
                let blocks = shape.tile == Tile::Solid || holds(shape, passing) && rises_ahead(shape, body, way);
                blocks.then(|| way * (shape.side(-way, body) - if way > 0 { body.max.x } else { body.min.x }))
            }
        });
        way * gaps.filter(|&gap| gap >= 0).fold(distance.abs(), i32::min)
    }

    /// The y at which `shape` would stop the feet of `body`, if it came from above.
    #[inline(always)]
    fn floor_for(&self, body: Area, shape: &Shape, passing: Passing) -> Option<i32> {
        let top = holds(shape, passing).then(|| shape.top_over(body))?;
        (shape.tile == Tile::Solid || top < body.max.y || !self.is_seam(body.spare(), shape, top)).then_some(top)
    }

    /// Whether `body` would rest on the end of a one-way `shape` with its corner in the next. That end is no ledge.
    fn is_seam(&self, body: Area, shape: &Shape, top: i32) -> bool {
        let (resting, uphill) = (body.moved(Axis::Y.by(top - body.max.y)), -shape.top.downhill());
        let end = ivec2(shape.extreme_x(uphill, shape.bounds), top);
        let goes_on = |next: &Shape| {
            let x = next.extreme_x(-uphill, next.bounds);
            let is_joined = (ivec2(x, next.top.y_at(x, -1)) - end).abs().max_element() <= SEAM_TOLERANCE;
            next.tile == Tile::OneWay && next.top.downhill() == -uphill && is_joined && next.overlaps(resting)
        };
        uphill != 0 && shape.extreme_x(uphill, body) == end.x && self.shapes_near(resting).any(goes_on)
    }

    /// The shapes that `body` stands on.
    pub(in crate::rules) fn shapes_under(&self, body: Area) -> impl Iterator<Item = &Shape> {
        let soles = Area { min: body.min.with_y(body.max.y), max: body.max + IVec2::Y }.grown(IVec2::Y);
        self.shapes_near(soles).filter(move |it| self.floor_for(body, it, Passing::Nothing) == Some(body.max.y))
    }

    /// Whether the feet of `body` are up against a slope that rises from them on one `side`.
    pub(in crate::rules) fn is_at_a_slope(&self, body: Area, side: i32) -> bool {
        let ahead = body.along(Axis::X, side);
        self.shapes_near(ahead).any(|it| it.tile != Tile::Spikes && rises_ahead(it, body, side) && it.overlaps(ahead))
    }

    /// Whether `body` stands on a slope.
    pub fn is_sloped_under(&self, body: Area) -> bool {
        self.shapes_under(body).any(|shape| shape.top.downhill() != 0)
    }

    /// The solid shapes that the top of `body` is against.
    pub(in crate::rules) fn shapes_over(&self, body: Area) -> impl Iterator<Item = &Shape> {
        let crown = Area { min: body.min, max: body.max.with_y(body.min.y) }.grown(IVec2::Y);
        self.shapes_near(crown).filter(move |it| it.tile == Tile::Solid && it.bottom_over(body) == body.min.y)
    }

    /// How far `body` must rise to be on top of the terrain that it would meet a `step` further on.
    ///
    /// One-way ground counts if he is above it or, among shapes, if it begins within a [`LIP`] of his feet.
    #[inline]
    pub(in crate::rules) fn rise_ahead(&self, body: Area, step: i32) -> i32 {
        let (ahead, feet) = (body.moved(Axis::X.by(step)), body.max.y);
        let is_outside = || !self.touches(Area { min: body.min.with_y(feet - MAX_STEP_HEIGHT), ..body }, Tile::OneWay);
        let counts = |shape: &&Shape| match shape.tile {
            Tile::OneWay => match height_at_entry(shape, body, step.signum()) {
                ..=0 => true,
                // A slope may bring his feet nearer on the way there.
                height => height <= MAX_STEP_HEIGHT + (step.abs() - 1) * STEEPEST.y / STEEPEST.x && is_outside(),
            },
            tile => tile == Tile::Solid && shape.bottom_over(ahead) > ahead.min.y,
        };
        let of_shapes = self
            .shapes_near(Area { min: ahead.min.with_y(ahead.min.y.min(feet - 2 * MAX_STEP_HEIGHT)), ..ahead })
            .filter(counts)
            .map(|shape| feet - shape.top_over(ahead))
            .fold(0, i32::max);
        let (soles, sunk) = (Area { min: ahead.min.with_y(feet - 1), ..ahead }, (feet - 1).rem_euclid(TILE) + 1);
        let is_lip = |cell| self.is_ground(cell, Passing::Nothing) && !Area::of_cell(cell).overlaps(body);
        let has_one_way_lip =
            || soles.cells().any(is_lip) && self.has_shaped_ground(body.grown(IVec2::ONE)) && is_outside();
        if self.touches_cell(ahead, Tile::Solid) {
            let above = Area { max: ahead.max.with_y(feet - sunk), ..ahead };
            if above.size().y > 0 && self.touches_cell(above, Tile::Solid) { TILE } else { of_shapes.max(sunk) }
        } else if sunk <= MAX_STEP_HEIGHT && has_one_way_lip() {
            of_shapes.max(sunk)
        } else {
            of_shapes
        }
    }

    /// The most that [`on_the_surface`](Self::on_the_surface) raises a body of `size`.
    pub(crate) fn max_lift_out_of_slopes(size: IVec2) -> i32 {
        TILE + size.x * STEEPEST.y / STEEPEST.x
    }

    /// `body`, raised out of any slope that it has sunk in, as one does that is placed by the middle of its feet.
    pub fn lifted_out_of_slopes(&self, body: Area) -> Area {
        if self.shapes.is_none() || self.is_free(body) && self.sweep(body, Axis::Y, 1, Passing::Nothing) == 0 {
            return body;
        }
        let (mut raised, most) = (body, Self::max_lift_out_of_slopes(body.size()));
        let depth = |body: Area| {
            let sunk_in = self.shapes_near(body).filter(|it| it.tile != Tile::Spikes && it.overlaps(body));
            sunk_in.map(|shape| body.max.y - shape.top_over(body)).max()
        };
        while let Some(depth) = depth(raised).filter(|_| body.min.y - raised.min.y <= most) {
            raised = raised.moved(Axis::Y.by(-depth));
        }
        if body.min.y - raised.min.y <= most && self.is_free(raised) { raised } else { body }
    }

    /// The shortest move along `axis` that `suits`, of those that bring a side of `body` at `place` in line with the
    /// grid or with a side of a shape. It is toward `reach`, and no further.
    #[inline(always)]
    pub(crate) fn nearest_alignment(
        &self,
        body: Area,
        axis: Axis,
        place: i32,
        reach: i32,
        suits: impl Fn(&i32) -> bool,
    ) -> Option<i32> {
        let suits = |distance: &i32| (0..=reach.abs()).contains(&(distance * reach.signum())) && suits(distance);
        let on_the_grid = Some(to_grid_line(place, reach.signum())).filter(suits);
        if self.shapes.is_none() || reach == 0 {
            return on_the_grid;
        }
        let near = self.shapes_near(body.grown(axis.by(reach.abs()) + IVec2::ONE));
        let sides = near.flat_map(|shape| [shape.bounds.min, shape.bounds.max].map(|corner| axis.of(corner) - place));
        sides.filter(suits).chain(on_the_grid).min_by_key(|distance| distance.abs())
    }
}

#[inline]
fn holds(shape: &Shape, passing: Passing) -> bool {
    shape.tile == Tile::Solid || shape.tile == Tile::OneWay && passing != Passing::OneWays
}

/// Whether `shape` slopes up that `way`, from no higher than the feet of `body`.
#[inline]
fn rises_ahead(shape: &Shape, body: Area, way: i32) -> bool {
    shape.top.downhill() == -way && height_at_entry(shape, body, way) <= 0
}

/// How far above the feet of `body` the top of `shape` is: under it now, or else where it first comes over it going
/// that `way`.
#[inline]
fn height_at_entry(shape: &Shape, body: Area, way: i32) -> i32 {
    let entry = shape.extreme_x(-way, shape.bounds);
    body.max.y
        - if shape.bounds.overlaps_along(Axis::X, body) { shape.top_over(body) } else { shape.top.y_at(entry, -1) }
}
