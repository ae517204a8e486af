//! Going along ground that rises and falls. A walk is made of straight sweeps, so it can go through nothing.

use glam::{IVec2, ivec2};

use crate::rules::terrain::shapes::{MAX_STEP_HEIGHT, PlainStep, STEEPEST, max_slope_drop};
use crate::rules::{Area, Axis, Passing, Phase, Scene, Solidity};

/// So far across, the steepest ground rises no more than a lip.
pub(in crate::rules) const STRIDE: i32 = (MAX_STEP_HEIGHT - 2) * STEEPEST.x / STEEPEST.y;

/// Is told of each corner of a move.
pub(crate) type Corners<'a> = &'a mut dyn FnMut(IVec2);

/// How a body meets the ground as it goes across.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gait {
    /// It is drawn down to ground that it was on.
    Walking,
    /// It is only pushed up.
    Rising,
}

impl Gait {
    pub fn of(velocity: IVec2) -> Self {
        if velocity.y < 0 { Self::Rising } else { Self::Walking }
    }
}

impl Scene<'_> {
    /// The move that takes `body` up to `distance` across. Slopes lift it, and if it stands on the ground it keeps to
    /// it, down slopes and over their lips. On whole tiles that is a level [`sweep`](Self::sweep).
    #[inline(always)]
    pub fn walk(&self, body: Area, distance: i32) -> IVec2 {
        match self.terrain().has_shapes() {
            true => self.walk_among_shapes(body.min, body.max, distance),
            false => Axis::X.by(self.sweep(body, Axis::X, distance, Passing::Nothing)),
        }
    }

    #[inline(never)]
    fn walk_among_shapes(&self, min: IVec2, max: IVec2, distance: i32) -> IVec2 {
        match self.simple_slope_step(Area { min, max }, distance) {
            Some(drop) => ivec2(distance, drop),
            None => self.follow_ground(Area { min, max }, distance, Gait::Walking, &mut |_| {}).min - min,
        }
    }

    /// How far down a walk of `distance` leads, if it is one plain step on a slope.
    #[inline(always)]
    pub(crate) fn simple_slope_step(&self, body: Area, distance: i32) -> Option<i32> {
        self.plain_step_minding(body, distance, false).map(|step| step.drop)
    }

    #[inline(always)]
    pub(in crate::rules) fn plain_step_minding(&self, body: Area, distance: i32, minds_toe: bool) -> Option<PlainStep> {
        if distance.abs() > STRIDE || distance == 0 {
            return None;
        }
        let (around, mut is_alone) = (body.grown(ivec2(STRIDE, MAX_STEP_HEIGHT)), true);
        self.visit_solids(around, |solid| is_alone &= !solid.body().overlaps(around));
        if is_alone { self.terrain().plain_step(body, distance, minds_toe) } else { None }
    }

    /// Whether a shape may have a part in a walk.
    #[inline(always)]
    pub(crate) fn has_shapes_along(&self, body: Area, distance: i32) -> bool {
        let around =
            || body.union(body.along(Axis::X, distance)).grown(ivec2(1, MAX_STEP_HEIGHT + max_slope_drop(distance)));
        self.terrain().shapes.is_some() && self.terrain().has_shaped_ground(around())
    }

    /// Where a walk ends. It goes over the lips of solid entities too.
    pub(crate) fn follow_ground(&self, mut body: Area, distance: i32, gait: Gait, corners: Corners) -> Area {
        let (end, mut is_on_ground) = (body.min.x + distance, self.is_supported(body));
        let mut go = |body: &mut Area, axis: Axis, distance: i32| {
            *body = body.along(axis, distance);
            corners(body.min);
        };
        while body.min.x != end {
            let wanted = (end - body.min.x).clamp(-STRIDE, STRIDE);
            let (step, rise) = if is_on_ground { self.stride(body, wanted) } else { self.stride_in_air(body, wanted) };
            if step == 0 {
                break;
            }
            go(&mut body, Axis::Y, -rise);
            go(&mut body, Axis::X, step);
            let is_drawn_down = rise == 0 && is_on_ground && gait == Gait::Walking;
            let reach = MAX_STEP_HEIGHT + self.terrain().shapes.as_ref().map_or(0, |_| max_slope_drop(step));
            let drop = is_drawn_down.then(|| self.ground_within(body, reach)).flatten();
            go(&mut body, Axis::Y, drop.unwrap_or(0));
            is_on_ground = rise > 0 || drop.is_some();
        }
        body
    }

    /// How far below `body` there is ground to stand on, if that is within `reach`.
    #[inline]
    pub fn ground_within(&self, body: Area, reach: i32) -> Option<i32> {
        let drop = self.sweep(body, Axis::Y, reach + 1, Passing::Nothing);
        (drop <= reach && !self.slips(body.along(Axis::Y, drop))).then_some(drop)
    }

    /// As much of `step` as `body`, which is on the ground, can take in one piece; and how far it must rise first.
    fn stride(&self, body: Area, step: i32) -> (i32, i32) {
        let rise = self.rise_ahead(body, step);
        if rise > 0 && self.can_climb(body, step, rise) {
            return (step, rise);
        }
        let (free, nudge) = (self.sweep(body, Axis::X, step, Passing::Nothing), step.signum());
        if rise == 0 || step == nudge {
            (free, 0)
        } else if free != 0 && free != step {
            self.stride(body, free)
        } else if free != 0 || self.can_climb(body, nudge, self.rise_ahead(body, nudge)) {
            // A slope leads to a lip, or under a low roof.
            self.stride(body, step / 2)
        } else {
            (0, 0)
        }
    }

    /// The same in the air, where it is lifted only by what it could walk on to from the ground just below it.
    fn stride_in_air(&self, body: Area, step: i32) -> (i32, i32) {
        let level = |step| (self.sweep(body, Axis::X, step, Passing::Nothing), 0);
        if self.rise_ahead(body, step) == 0 {
            return level(step);
        }
        let at_its_foot = || self.terrain().is_at_a_slope(body, step.signum()).then_some(0);
        let Some(drop) = self.ground_within(body, MAX_STEP_HEIGHT + max_slope_drop(step)).or_else(at_its_foot) else {
            return level(step);
        };
        match self.stride(body.along(Axis::Y, drop), step) {
            (0, _) => level(step),
            (step, rise) if rise > drop => (step, rise - drop),
            (step, _) => level(step),
        }
    }

    /// Whether `body`, which is up against something on one `side`, could step on to it.
    #[inline]
    pub(crate) fn can_step_up(&self, body: Area, side: i32) -> bool {
        self.level.solid_count > 0 && (1..=MAX_STEP_HEIGHT).contains(&self.rise_ahead(body, side))
    }

    #[inline]
    fn rise_ahead(&self, body: Area, step: i32) -> i32 {
        let (ahead, mut rise) = (body.along(Axis::X, step), self.terrain().rise_ahead(body, step));
        self.visit_solids(ahead, |solid| {
            if solid.solidity == Solidity::Solid && solid.body().overlaps(ahead) && !solid.body().overlaps(body) {
                // A crate is pushed, however little of it shows above a slope.
                let is_loose = self.level.part(solid.id).phase == Phase::Loose;
                rise = rise.max(if is_loose { MAX_STEP_HEIGHT + 1 } else { body.max.y - solid.position.y });
            }
        });
        rise
    }

    #[inline]
    fn can_climb(&self, body: Area, step: i32, rise: i32) -> bool {
        let raised = body.along(Axis::Y, -rise);
        rise <= MAX_STEP_HEIGHT
            && self.sweep(body, Axis::Y, -rise, Passing::Nothing) == -rise
            && self.sweep(raised, Axis::X, step, Passing::Nothing) == step
            && !self.slips(raised.along(Axis::X, step))
    }
}
