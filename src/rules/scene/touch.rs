//! Finds what the player meets, at any speed.
//!
//! While the player moves no further in a tick than their own size, their body in one tick joins up with their body in
//! the next, and nothing can lie between. When they are faster they leave a *trail*: the boxes that they swept on the
//! way. The trail touches things just as the body does.

use glam::{I64Vec2, IVec2};

use super::physics::Gaps;
use super::{MovePath, Scene};
use crate::rules::{Area, Axis, Entity, Mail, PIXEL, Solidity};

/// A touch is a stomp only if, a tick earlier, the player's feet were at most this far below the entity's top.
const STOMP_DEPTH: i32 = 4 * PIXEL;
/// A touch is a bump only if, a tick earlier, the player's head was at most this far above the entity's bottom.
const BUMP_DEPTH: i32 = 4 * PIXEL;

impl Scene<'_> {
    /// Returns whether the player is in play and overlaps `area`, or passed right through it in the last tick.
    #[inline]
    pub fn guy_touches(&self, area: Area) -> bool {
        self.before.guy_touches(area)
    }

    /// Returns whether the player touches `entity`, or the two passed right through each other in the last tick.
    /// Use it instead of [`guy_touches`](Self::guy_touches) for an entity that may be fast and moves in straight lines.
    #[inline]
    pub fn guy_meets(&self, entity: &Entity) -> bool {
        // Nearly every entity is far off to one side, which is quick to see.
        let guy = self.guy();
        let reach =
            |entity: &Entity| u64::from(entity.size.x.unsigned_abs()) + u64::from(entity.moved.x.unsigned_abs());
        let is_far = u64::from(entity.position.x.abs_diff(guy.position.x)) > reach(entity) + reach(guy);
        if is_far && !self.guy_left_a_trail() {
            return false;
        }
        self.guy_touches_or_crossed(entity)
    }

    /// Returns whether the player, who [meets](Self::guy_meets) `entity`, came down on it from above in the last tick. That
    /// tells a stomp from any other touch.
    pub fn guy_came_down_on(&self, entity: &Entity) -> bool {
        let guy = self.guy();
        let relative_fall = guy.moved.y - entity.moved.y;
        let feet_before = guy.body().max.y - relative_fall;
        relative_fall > 0 && feet_before <= entity.position.y + STOMP_DEPTH
    }

    /// Makes `entity` an enemy for this tick. If the player has come down on it, they bounce off at `bounce_speed`, and this
    /// returns true. Any other touch hurts them.
    #[inline]
    pub fn stomp_or_hurt(&mut self, entity: &Entity, bounce_speed: i32) -> bool {
        if !self.guy_meets(entity) {
            return false;
        }
        let is_stomp = self.guy_came_down_on(entity);
        self.post_to_guy(if is_stomp { Mail::bounce(bounce_speed, entity.position.y) } else { Mail::HURT });
        is_stomp
    }

    /// Returns whether the player jumped into `entity` from below in the last tick, whether or not it is solid.
    pub fn guy_bumped(&self, entity: &Entity) -> bool {
        let guy = self.guy();
        let body = entity.body();
        let relative_rise = entity.moved.y - guy.moved.y;
        if entity.solidity == Solidity::Solid {
            relative_rise > 0 && guy.is_playing() && body.rests_on(guy.body())
        } else {
            relative_rise > 0 && self.guy_meets(entity) && guy.position.y + relative_rise >= body.max.y - BUMP_DEPTH
        }
    }

    /// Returns whether the player touches `entity`, or the two moved so fast relative to each other that they overlapped
    /// only between two ticks.
    #[cold]
    fn guy_touches_or_crossed(&self, entity: &Entity) -> bool {
        if self.guy_touches(entity.body()) {
            return true;
        }
        let guy = self.guy();
        let relative_motion = entity.moved - guy.moved;
        let is_fast_enough = relative_motion.abs().cmpge(entity.size + guy.size).any();
        let relative_start = entity.body().moved(-relative_motion);
        is_fast_enough && guy.is_playing() && runs_into(relative_start, relative_motion, guy.body())
    }

    /// Returns whether the player moved further than their own size in the last tick. Only then does the state keep a
    /// trail: the boxes that they swept through, for finding what they passed on the way.
    #[inline]
    pub(crate) fn guy_left_a_trail(&self) -> bool {
        !self.before.trail.is_empty()
    }

    /// Shortens a move of `body` by `distance` along `axis`, so that its front doesn't come out of the far side of an
    /// entity that [catches](crate::rules::Part::catches) the player, such as a portal. Returns the shortened distance.
    pub(crate) fn distance_until_caught(&self, body: Area, axis: Axis, mut distance: i32) -> i32 {
        self.level.sleeper_index.visit(body.swept(axis, distance), |id| {
            let catcher = self.entity(id).body();
            if !self.level.part(id).catches || !catcher.overlaps_along(axis.other(), body) {
                return;
            }
            let gaps = Gaps::between(body, catcher, axis);
            let depth = axis.of(catcher.size());
            if gaps.forward >= 0 {
                distance = distance.min(gaps.forward + depth);
            } else if gaps.backward <= 0 {
                distance = distance.max(gaps.backward - depth);
            }
        });
        distance
    }

    /// Checks the `path` that a player of `size` took in this tick for spikes and pits. Returns the position where they
    /// die, if they do.
    ///
    /// If they moved further than their own size, it also records their trail: the boxes that they swept through. That
    /// lets them touch things, such as coins, that they passed right through.
    #[inline]
    pub(crate) fn trace_guy_path(&mut self, path: &MovePath, size: IVec2) -> Option<IVec2> {
        if path.is_longer_than(size)
            && let Some(position) = self.record_trail_up_to_spikes(path, size)
        {
            return Some(position);
        }
        let terrain = self.terrain();
        if terrain.kills(Area::new(path.end(), size)) {
            return Some(path.end());
        }
        // A platform can take the player below the level and a jump can bring them back, all within one tick.
        let level_bottom = terrain.bounds().max.y;
        if path.end().y + path.length().y < level_bottom {
            return None;
        }
        path.corners().find(|corner| corner.y >= level_bottom)
    }

    /// Records where a fast player went, so that they touch the things that they passed through. For each straight
    /// segment of `path`, the box that a body of `size` sweeps is added to `self.trail`.
    ///
    /// If the path meets spikes, the trail ends just before them, and the position on the spikes is returned.
    fn record_trail_up_to_spikes(&mut self, path: &MovePath, size: IVec2) -> Option<IVec2> {
        let terrain = self.terrain();
        for (start, end) in path.segments() {
            if start.y >= terrain.bounds().max.y {
                break;
            }
            let swept_up_to = |position: IVec2| Area::new(start, size).union(Area::new(position, size));
            if !terrain.has_spikes(swept_up_to(end)) {
                self.trail.push(swept_up_to(end));
                continue;
            }

            // Go along the segment a body's length at a time, to find where the spikes begin.
            let stride = (end - start).signum() * size;
            let mut safe = start;
            loop {
                let next = (safe + stride).clamp(start.min(end), start.max(end));
                if next == end || terrain.has_spikes(Area::new(next, size)) {
                    self.trail.push(swept_up_to(safe));
                    return Some(next);
                }
                safe = next;
            }
        }
        None
    }
}

/// Returns whether `body` begins clear of `obstacle`, and overlaps it at some moment of a straight `motion`.
///
/// This is a separating-axis test, on x, on y, and at right angles to the motion.
fn runs_into(body: Area, motion: IVec2, obstacle: Area) -> bool {
    if body.overlaps(obstacle) || !body.union(body.moved(motion)).overlaps(obstacle) {
        return false;
    }
    // Both of these are doubled, so that the centres are whole numbers.
    let centre_to_centre = I64Vec2::from(obstacle.min - body.min) + I64Vec2::from(obstacle.max - body.max);
    let half_sizes = I64Vec2::from(body.size() + obstacle.size());
    let motion = I64Vec2::from(motion);
    centre_to_centre.perp_dot(motion).abs() < half_sizes.dot(motion.perp().abs())
}
