//! Walking to and fro, as an enemy does.
//!
//! [`Scene::patrol_in_full`] is the rule. The shortcuts give the same answer sooner in the common cases, and a seeded
//! test holds them to it, apart from three rare cases that `tests.rs` describes.

use glam::{IVec2, ivec2};

use crate::rules::terrain::shapes::{MAX_STEP_HEIGHT, SEAM_TOLERANCE, max_slope_drop};
use crate::rules::{Area, Axis, Entity, Passing, Scene, TILE, Tile, cell_of};

impl Scene<'_> {
    /// Returns `entity` after one tick of patrolling. In the air it falls, and on the ground it walks at `speed` in the
    /// direction that it faces. It turns at a wall, a ledge or spikes, and walks up and down slopes.
    #[inline]
    pub fn patrol(&self, entity: Entity, speed: i32) -> Entity {
        let step = entity.forward() * speed;
        match self.patrol_shortcut(&entity, step) {
            Some(drop) => {
                let position = entity.position + ivec2(step, drop);
                Entity { position, velocity: entity.velocity.with_y(0), grounded: true, ..entity }
            }
            None => self.patrol_in_full(entity, step),
        }
    }

    /// A quick way to move a walking enemy in the common cases. If a sideways `step` is plainly safe and unobstructed,
    /// returns how far down it takes `entity`, with upward negative. `None` means that `patrol_in_full` must decide.
    #[inline]
    pub(super) fn patrol_shortcut(&self, entity: &Entity, step: i32) -> Option<i32> {
        if entity.velocity.y == 0 && self.is_safe_level_step(entity.body(), step) {
            Some(0)
        } else if entity.velocity.y >= 0 && self.terrain().has_shapes() {
            self.safe_slope_step(entity.body(), step)
        } else {
            None
        }
    }

    /// Returns whether a sideways `step` keeps the front of `body` over the same ground tile, with no spikes, solid entity
    /// or shape near. Nearly all steps do.
    #[inline]
    fn is_safe_level_step(&self, body: Area, step: i32) -> bool {
        let terrain = self.terrain();
        let front = if step > 0 { body.max.x - 1 } else { body.min.x };
        let ground_cell = cell_of(ivec2(front, body.max.y));
        let stays_on_tile = body.max.y % TILE == 0
            && terrain.is_ground(ground_cell, Passing::Nothing)
            && cell_of(ivec2(front + step, body.max.y)) == ground_cell;
        stays_on_tile
            && terrain.get(ground_cell - IVec2::Y) != Tile::Spikes
            && !self.any_solid(body.swept(Axis::X, step), |_| true)
            && (!terrain.has_shapes() || self.is_step_clear_of_terrain(body, step))
    }

    /// Returns whether a sideways `step` of `body` comes near no shape, and meets no solid tile or spikes.
    fn is_step_clear_of_terrain(&self, body: Area, step: i32) -> bool {
        let terrain = self.terrain();
        let ahead = body.along(Axis::X, step);
        let surroundings = ahead.grown(ivec2(step.abs() + 1, 2 * MAX_STEP_HEIGHT));
        terrain.shapes_near(surroundings).next().is_none()
            && terrain.is_free_of_cells(body.union(ahead))
            && !terrain.touches_cell(ahead, Tile::Spikes)
    }

    /// Returns how far down a sideways `step` takes the `body` of a walking enemy, with upward negative.
    ///
    /// This is a shortcut for a short step on an ordinary slope. It returns `None` in any other case, or if the slope
    /// ends or has spikes under the body's front corner (its toe).
    fn safe_slope_step(&self, body: Area, step: i32) -> Option<i32> {
        let slope_step = self.simple_slope_step_in_detail(body, step, true)?;
        let toe = toe_of(body.moved(ivec2(step, slope_step.drop)), step, 1);
        let toe_to_ground = toe.swept(Axis::Y, slope_step.drop_under_toe?);
        if self.terrain().touches_cell(toe_to_ground, Tile::Spikes) { None } else { Some(slope_step.drop) }
    }

    /// Moves an enemy that walks to and fro by one tick, with no shortcuts. `entity` falls and, if it is then on the
    /// ground, walks a sideways `step`.
    ///
    /// It turns round if a wall shortens the step. It turns without moving if the step would lead to a ledge or spikes.
    pub(super) fn patrol_in_full(&self, entity: Entity, step: i32) -> Entity {
        let velocity = entity.velocity.with_y(self.tuning().fall(entity.velocity.y));
        let mut entity = self.slide(Entity { velocity, ..entity }, Axis::Y, Passing::Nothing);
        entity.grounded = entity.velocity.y == 0;
        if !entity.grounded {
            return entity;
        }

        let offset = self.walk(entity.body(), step);
        let is_unsafe = self.faces_ledge_or_spikes(entity.body().moved(offset), step);
        if !is_unsafe {
            entity.position += offset;
        }
        if is_unsafe || offset.x != step {
            entity.facing = -entity.facing;
        }
        entity
    }

    /// Returns whether the front of `body` is over a ledge or in spikes. Its front is its right side for a positive
    /// `direction`, and its left side otherwise.
    fn faces_ledge_or_spikes(&self, body: Area, direction: i32) -> bool {
        let terrain = self.terrain();
        if !terrain.has_shapes() {
            let toe = toe_of(body, direction, 1);
            return !self.is_supported(toe) || terrain.touches_cell(toe, Tile::Spikes);
        }

        // The toe is wide enough that a crack between two shapes isn't taken for a ledge.
        let toe = toe_of(body, direction, body.size().x.min(SEAM_TOLERANCE));
        // Going downhill, the body rests on its rear corner and its toe is this far above the ground at most.
        let deepest = MAX_STEP_HEIGHT + max_slope_drop(body.size().x);
        let drop = self.sweep(toe, Axis::Y, deepest + 1, Passing::Nothing);
        let is_ledge = drop > deepest || (drop > MAX_STEP_HEIGHT && !self.is_on_downhill_slope(body, direction));
        let toe_on_ground = toe.along(Axis::Y, drop);
        is_ledge || self.slips(toe_on_ground) || terrain.touches(toe.union(toe_on_ground), Tile::Spikes)
    }

    /// Returns whether `body` stands on, or just above, a slope that leads down in `direction`.
    fn is_on_downhill_slope(&self, body: Area, direction: i32) -> bool {
        let just_below = Area { min: body.min.with_y(body.max.y - 1), max: body.max + IVec2::Y * MAX_STEP_HEIGHT };
        self.terrain().shapes_near(just_below).any(|shape| {
            shape.top.downhill() == direction.signum()
                && (shape.top_over(body) == body.max.y || self.is_supported(body))
        })
    }
}

/// Returns a box of `width` and one unit of height in the bottom front corner of `body`. The front is the right side for
/// a positive `direction`, and the left side otherwise.
///
/// A walking enemy tests this box to see whether it has come to a ledge or to spikes.
#[inline]
fn toe_of(body: Area, direction: i32, width: i32) -> Area {
    let left = if direction > 0 { body.max.x - width } else { body.min.x };
    Area::new(ivec2(left, body.max.y - 1), ivec2(width, 1))
}
