//! Walking along ground that rises and falls. A walk is made of straight sweeps, so it can't go through anything.
//!
//! A *lip* is a step of up to [`MAX_STEP_HEIGHT`], which is walked over. How [`Scene::follow_ground`] works:
//!
//! 1. The walk is cut into *strides*, each so short that the steepest ground rises no more than a lip in it.
//! 2. For each stride, the body is raised by as much as the ground ahead rises, and then moved across.
//! 3. If it didn't rise and was on the ground, it is lowered on to any ground just below.
//!
//! [`Scene::simple_slope_step`] is a shortcut for the common case. A seeded test holds the two to the same answers,
//! apart from one rare case that `tests.rs` describes.

use glam::{IVec2, ivec2};

use crate::rules::terrain::shapes::{MAX_STEP_HEIGHT, STEEPEST_GROUND, SlopeStep, max_slope_drop};
use crate::rules::{Area, Axis, Passing, Phase, Scene, Solidity};

/// The longest sideways move that is made in one piece. The steepest ground rises no more than a lip over it.
pub(super) const MAX_STRIDE: i32 = (MAX_STEP_HEIGHT - 2) * STEEPEST_GROUND.x / STEEPEST_GROUND.y;

/// A function that is called with a body's position at each corner of its move.
pub(crate) type OnCorner<'a> = &'a mut dyn FnMut(IVec2);

/// How a body treats the ground as it moves sideways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gait {
    /// It keeps to the ground, both uphill and downhill.
    Walking,
    /// It is pushed up by rising ground, but never pulled down.
    Rising,
}

impl Gait {
    /// Returns how a body at `velocity` treats the ground as it moves sideways. It normally keeps to the ground, but
    /// one that is moving upward must not be pulled back down.
    pub fn of(velocity: IVec2) -> Self {
        if velocity.y < 0 { Self::Rising } else { Self::Walking }
    }
}

/// One piece of a walk: a move upward, and then a move sideways.
#[derive(Clone, Copy)]
struct Stride {
    rise: i32,
    across: i32,
}

impl Scene<'_> {
    /// Returns the offset by which `body` moves if it walks up to `distance` sideways.
    ///
    /// Slopes lift it, and if it stands on the ground it keeps to the ground, down slopes and over small steps. In a level
    /// of whole tiles, this is just a horizontal [`sweep`](Self::sweep).
    #[inline]
    pub fn walk(&self, body: Area, distance: i32) -> IVec2 {
        if !self.terrain().has_shapes() {
            return ivec2(self.sweep(body, Axis::X, distance, Passing::Nothing), 0);
        }
        match self.simple_slope_step(body, distance) {
            Some(drop) => ivec2(distance, drop),
            None => self.follow_ground(body, distance, Gait::Walking, &mut |_| {}).min - body.min,
        }
    }

    /// Returns how far down `body` goes in walking `distance` sideways, if that is a short step on an ordinary slope with
    /// nothing else near. Upward is negative. `None` means that [`follow_ground`](Self::follow_ground) must decide.
    #[inline]
    pub(crate) fn simple_slope_step(&self, body: Area, distance: i32) -> Option<i32> {
        self.simple_slope_step_in_detail(body, distance, false).map(|step| step.drop)
    }

    /// A shortcut for walking `body` a short `distance` sideways on an ordinary slope, with no solid entity near.
    /// Returns how far down the body goes, or `None` in any other case, when the full `follow_ground` must decide.
    ///
    /// With `measure_toe`, it also finds how far the ground is below the body's front corner, to detect a ledge.
    #[inline]
    pub(super) fn simple_slope_step_in_detail(
        &self,
        body: Area,
        distance: i32,
        measure_toe: bool,
    ) -> Option<SlopeStep> {
        if distance == 0 || distance.abs() > MAX_STRIDE {
            return None;
        }
        let surroundings = body.grown(ivec2(MAX_STRIDE, MAX_STEP_HEIGHT));
        if self.any_solid(surroundings, |solid| solid.body().overlaps(surroundings)) {
            return None;
        }
        self.terrain().slope_step(body, distance, measure_toe)
    }

    /// Returns whether a slope or another shape is near enough to affect `body` as it walks `distance` sideways.
    #[inline]
    pub(crate) fn has_shapes_along(&self, body: Area, distance: i32) -> bool {
        if !self.terrain().has_shapes() {
            return false;
        }
        let margin = ivec2(1, MAX_STEP_HEIGHT + max_slope_drop(distance));
        self.terrain().has_shaped_ground(body.swept(Axis::X, distance).grown(margin))
    }

    /// Walks `body` up to `distance` sideways, over slopes and small steps of terrain or of solid entities, and returns
    /// where it ends. It calls `on_corner` with the body's position after each straight move.
    ///
    /// `gait` says whether the body is also pulled down to keep to ground that falls away. The walk is made in strides,
    /// each so short that walkable ground rises no more than a small step in it.
    pub(crate) fn follow_ground(&self, mut body: Area, distance: i32, gait: Gait, on_corner: OnCorner) -> Area {
        let target_x = body.min.x + distance;
        let mut is_on_ground = self.is_supported(body);
        while body.min.x != target_x {
            let wanted = (target_x - body.min.x).clamp(-MAX_STRIDE, MAX_STRIDE);
            let stride =
                if is_on_ground { self.stride_on_ground(body, wanted) } else { self.stride_in_air(body, wanted) };
            if stride.across == 0 {
                break;
            }
            body = body.along(Axis::Y, -stride.rise);
            on_corner(body.min);
            body = body.along(Axis::X, stride.across);
            on_corner(body.min);

            let keeps_to_ground = stride.rise == 0 && is_on_ground && gait == Gait::Walking;
            is_on_ground = stride.rise > 0;
            if keeps_to_ground {
                let slope_drop = if self.terrain().has_shapes() { max_slope_drop(stride.across) } else { 0 };
                if let Some(drop) = self.ground_within(body, MAX_STEP_HEIGHT + slope_drop) {
                    body = body.along(Axis::Y, drop);
                    on_corner(body.min);
                    is_on_ground = true;
                }
            }
        }
        body
    }

    /// Returns how far below `body` there is ground to stand on, if that is no more than `reach`.
    #[inline]
    pub fn ground_within(&self, body: Area, reach: i32) -> Option<i32> {
        let drop = self.sweep(body, Axis::Y, reach + 1, Passing::Nothing);
        let is_ground = drop <= reach && !self.slips(body.along(Axis::Y, drop));
        is_ground.then_some(drop)
    }

    /// Plans one short piece of a walk for `body`, which is on the ground: a rise, and then as much of the sideways
    /// `step` as is possible. If the whole step can't be climbed, a shorter one is tried.
    fn stride_on_ground(&self, body: Area, step: i32) -> Stride {
        let rise = self.rise_ahead(body, step);
        if rise > 0 && self.can_climb(body, step, rise) {
            return Stride { rise, across: step };
        }
        let free_distance = self.sweep(body, Axis::X, step, Passing::Nothing);
        let smallest_step = step.signum();
        if rise == 0 || step == smallest_step {
            return Stride { rise: 0, across: free_distance };
        }
        if free_distance != 0 && free_distance != step {
            // Go up to the obstacle. The next stride tries to climb it.
            return self.stride_on_ground(body, free_distance);
        }
        if free_distance != 0 || self.can_climb(body, smallest_step, self.rise_ahead(body, smallest_step)) {
            // Part of the step is possible, as where a slope leads to a wall or under a low roof.
            return self.stride_on_ground(body, step / 2);
        }
        Stride { rise: 0, across: 0 }
    }

    /// Plans one short piece of a sideways move for `body`, which is in the air: a rise, and then as much of `step` as
    /// is possible.
    ///
    /// The body is lifted only on to what it could walk on to from ground just below it. So it can skim up a slope, but
    /// a jump that falls short of a ledge gets no help.
    fn stride_in_air(&self, body: Area, step: i32) -> Stride {
        let level_stride = |step| Stride { rise: 0, across: self.sweep(body, Axis::X, step, Passing::Nothing) };
        if self.rise_ahead(body, step) == 0 {
            return level_stride(step);
        }
        let height_above_ground = match self.ground_within(body, MAX_STEP_HEIGHT + max_slope_drop(step)) {
            Some(drop) => drop,
            None if self.terrain().is_at_foot_of_slope(body, step.signum()) => 0,
            None => return level_stride(step),
        };

        // Plan the step as if from that ground, and rise only by what the body's height doesn't already cover.
        let from_ground = self.stride_on_ground(body.along(Axis::Y, height_above_ground), step);
        if from_ground.across == 0 {
            level_stride(step)
        } else if from_ground.rise > height_above_ground {
            Stride { rise: from_ground.rise - height_above_ground, across: from_ground.across }
        } else {
            level_stride(from_ground.across)
        }
    }

    /// Returns whether what blocks `body` on one `side` (-1 or 1) is low enough to step on to. Whole tiles never are, so
    /// this is false in a level with no solid entities.
    #[inline]
    pub(crate) fn can_step_up(&self, body: Area, side: i32) -> bool {
        self.level.has_solids() && (1..=MAX_STEP_HEIGHT).contains(&self.rise_ahead(body, side))
    }

    /// Returns how far `body` must rise to clear the terrain and the solid entities that a sideways move of `step`
    /// would take it into. It is 0 if nothing is in the way.
    fn rise_ahead(&self, body: Area, step: i32) -> i32 {
        let ahead = body.along(Axis::X, step);
        let mut rise = self.terrain().rise_ahead(body, step);
        self.visit_solids(ahead, |solid| {
            if solid.solidity == Solidity::Solid && solid.body().overlaps(ahead) && !solid.body().overlaps(body) {
                // A crate is pushed and never stepped on to, however little of it shows above a slope.
                let is_loose = self.level.part(solid.id).phase == Phase::Loose;
                let height = if is_loose { MAX_STEP_HEIGHT + 1 } else { body.max.y - solid.position.y };
                rise = rise.max(height);
            }
        });
        rise
    }

    /// Returns whether `body` can go up by `rise` and then sideways by `step`: the rise is no more than a small step,
    /// nothing is in the way, and it doesn't end on a slope too steep to stand on.
    fn can_climb(&self, body: Area, step: i32, rise: i32) -> bool {
        let raised = body.along(Axis::Y, -rise);
        rise <= MAX_STEP_HEIGHT
            && self.sweep(body, Axis::Y, -rise, Passing::Nothing) == -rise
            && self.sweep(raised, Axis::X, step, Passing::Nothing) == step
            && !self.slips(raised.along(Axis::X, step))
    }
}
