//! Slopes that are too steep to be ground: they are walls, which a body slides along.

use glam::IVec2;

use crate::rules::scene::physics::walk::{Corners, STRIDE};
use crate::rules::terrain::shapes::{Edge, MAX_STEP_HEIGHT, Shape};
use crate::rules::{Area, Axis, Passing, Scene, Tile};

/// Ground rises by no more than this in one unit across.
const HAIR: i32 = 2;

impl Scene<'_> {
    /// Whether `body` rests only on a slope that is too steep to stand on.
    #[inline(always)]
    pub(in crate::rules) fn slips(&self, body: Area) -> bool {
        self.terrain().has_steep_shapes() && self.slips_between(body.min, body.max)
    }

    #[inline(never)]
    fn slips_between(&self, min: IVec2, max: IVec2) -> bool {
        self.slipping_on(Area { min, max }).is_some()
    }

    /// That slope. The bottom of a valley is ground, and so is the last of a slope below other ground, as a lip is.
    fn slipping_on(&self, body: Area) -> Option<&Shape> {
        let slope = self.steep_under(body)?;
        let (downhill, sweep) = (slope.top.downhill(), |body: Area, axis, distance| {
            body.along(axis, self.sweep(body, axis, distance, Passing::Nothing))
        });
        let is_wedged = (sweep(body, Axis::X, downhill * 2 * HAIR).min.x - body.min.x).abs() < 2 * HAIR;
        let is_at_crest = || {
            let beyond = sweep(
                sweep(sweep(body, Axis::Y, -MAX_STEP_HEIGHT), Axis::X, -downhill * MAX_STEP_HEIGHT),
                Axis::Y,
                MAX_STEP_HEIGHT,
            );
            body.max.y - slope.bounds.min.y <= MAX_STEP_HEIGHT && self.steep_under(beyond).is_none()
        };
        (!is_wedged && !is_at_crest()).then_some(slope)
    }

    /// A steep slope that a corner of `body` rests on, if nothing better holds it.
    fn steep_under(&self, body: Area) -> Option<&Shape> {
        let is_steep = |shape: &Shape| shape.top.is_steep() && is_met_by_a_corner(shape, body, -shape.top.downhill());
        let slope = self.terrain().shapes_under(body).max_by_key(|it| (!is_steep(it), rank(it, it.top)))?;
        let is_held_otherwise = || {
            self.terrain().sweep_cells(body, Axis::Y, 1, Passing::Nothing) == 0
                || self.sweep_solids(body, Axis::Y, 1, Passing::Nothing) == 0
        };
        (is_steep(slope) && !is_held_otherwise()).then_some(slope)
    }

    /// Goes on with what is `left` of a fall or a rise that a steep slope has stopped, by sliding along it. Gives where
    /// it ends, and what is still left.
    pub(crate) fn slide_along_steep_slope(
        &self,
        mut body: Area,
        mut left: i32,
        passing: Passing,
        corners: Corners,
    ) -> (Area, i32) {
        while left != 0 && self.terrain().has_steep_shapes() {
            let Some((slope, away)) = self.slope_in_the_way(body, left) else { break };
            let along = if left > 0 { slope.top.along } else { slope.bottom.along }.abs().as_i64vec2();
            let enough = (i64::from(left.abs()) * along.x + along.y - 1) / along.y;
            let to_its_end = slope.extreme_x(away, slope.bounds) - if away > 0 { body.min.x } else { body.max.x };
            let wanted = away * (enough as i32).min(to_its_end.abs()).min(STRIDE);
            // In a valley, halfway to the other side is lower than either.
            let free = self.sweep(body, Axis::X, wanted, passing);
            let halves = std::iter::successors(Some(free), |half| Some(half / 2)).take_while(|&half| half != 0);
            let tries =
                halves.map(|half| body.along(Axis::X, half)).map(|it| (it, self.sweep(it, Axis::Y, left, passing)));
            let is_progress = |&(aside, went): &(Area, i32)| went != 0 || left > 0 && !self.slips(aside);
            let Some((aside, went)) = { tries }.find(is_progress) else { break };
            (body, left) = (aside.along(Axis::Y, went), left - went);
            [aside.min, body.min].into_iter().for_each(&mut *corners);
        }
        (body, left)
    }

    /// The steep slope that stops a move of `distance` up or down, and the way across that leads off it.
    fn slope_in_the_way(&self, body: Area, distance: i32) -> Option<(&Shape, i32)> {
        if distance > 0 {
            return self.slipping_on(body).map(|slope| (slope, slope.top.downhill()));
        }
        let is_steep = |it: &Shape| it.bottom.is_steep() && is_met_by_a_corner(it, body, it.bottom.downhill());
        let roof = self.terrain().shapes_over(body).max_by_key(|it| (!is_steep(it), rank(it, it.bottom)))?;
        is_steep(roof).then(|| (roof, -roof.bottom.downhill()))
    }

    /// Whether there is a wall within `distance` to one side of `body`. Ground that slopes up to it is none, nor is a
    /// roof that slopes down, nor the level's edge.
    #[inline]
    pub fn has_wall_within(&self, body: Area, distance: i32) -> bool {
        let swept = body.union(body.along(Axis::X, distance));
        if !self.terrain().has_shaped_ground(swept) {
            return self.is_wall(swept);
        }
        let free = self.sweep(body, Axis::X, distance, Passing::OneWays);
        let inside = body.along(Axis::X, free + distance.signum());
        let is_steep = |shape: &Shape| {
            shape.top.is_steep() && shape.top_over(inside) > inside.min.y
                || shape.bottom.is_steep() && shape.bottom_over(inside) < inside.max.y
        };
        let mut met = self.terrain().shapes_near(inside).filter(|it| it.tile == Tile::Solid && it.overlaps(inside));
        free != distance && (self.is_wall(inside.grown(Axis::Y.by(-HAIR - 1))) || met.any(is_steep))
    }
}

/// Whether `shape` reaches the corner of `body` on one `side`. Otherwise the body meets its tip, which holds.
fn is_met_by_a_corner(shape: &Shape, body: Area, side: i32) -> bool {
    shape.extreme_x(side, body) == if side > 0 { body.max.x } else { body.min.x }
}

/// Of several slopes that meet a body at once, the greatest counts: the least steep, then the same in a mirror.
fn rank(shape: &Shape, edge: Edge) -> (i64, [i32; 3]) {
    let Area { min, max } = shape.bounds;
    ((i64::from(edge.along.x) << 24) / i64::from(edge.along.y).abs().max(1), [min.y, max.y, max.x - min.x])
}
