//! Walking to and fro.

use glam::{IVec2, ivec2};

use crate::rules::terrain::shapes::{MAX_STEP_HEIGHT, SEAM_TOLERANCE, max_slope_drop};
use crate::rules::{Area, Axis, Entity, Passing, Scene, TILE, Tile, cell_of};

impl Scene<'_> {
    /// `entity` after it has fallen for a tick or, on the ground, walked at `speed` the way that it faces. It turns at
    /// a wall, a ledge or spikes; a slope is none of those.
    #[inline(always)]
    pub fn patrol(&self, entity: Entity, speed: i32) -> Entity {
        let wanted = entity.forward() * speed;
        if entity.velocity.y == 0 && self.is_level_step(entity.body(), wanted) {
            return Entity { position: entity.position + Axis::X.by(wanted), grounded: true, ..entity };
        }
        // Only what changes is passed, which lets the rest stay where it is.
        let (mut position, mut fall) = (entity.position, entity.velocity.y);
        let turns = self.patrol_with_care(&mut position, &mut fall, entity.size, wanted);
        let (velocity, facing) = (entity.velocity.with_y(fall), if turns { -entity.facing } else { entity.facing });
        Entity { position, velocity, facing, grounded: fall == 0, ..entity }
    }

    /// Whether a `step` keeps the front of `body` over the same safe tile, with nothing else near. Nearly all do.
    #[inline(always)]
    fn is_level_step(&self, body: Area, step: i32) -> bool {
        let (terrain, front) = (self.terrain(), if step > 0 { body.max.x - 1 } else { body.min.x });
        let (under, ahead) = (cell_of(ivec2(front, body.max.y)), body.along(Axis::X, step));
        let is_on_a_tile = body.max.y % TILE == 0 && terrain.is_ground(under, Passing::Nothing);
        let mut is_level = is_on_a_tile && cell_of(ivec2(front + step, body.max.y)) == under;
        self.visit_solids(body.union(ahead), |_| is_level = false);
        is_level
            && terrain.get(under - IVec2::Y) != Tile::Spikes
            && (!terrain.has_shapes() || self.is_clear_of_shapes(ahead.min, ahead.max, step))
    }

    #[inline(never)]
    fn is_clear_of_shapes(&self, min: IVec2, max: IVec2, step: i32) -> bool {
        let (terrain, body) = (self.terrain(), Area { min, max });
        terrain.shapes_near(body.grown(ivec2(step.abs() + 1, 2 * MAX_STEP_HEIGHT))).next().is_none()
            && terrain.is_free_of_cells(body.union(body.along(Axis::X, -step)))
            && !terrain.touches_cell(body, Tile::Spikes)
    }

    /// Gives whether it turns.
    #[inline(never)]
    fn patrol_with_care(&self, position: &mut IVec2, fall: &mut i32, size: IVec2, wanted: i32) -> bool {
        if self.terrain().has_shapes()
            && *fall >= 0
            && let Some(drop) = self.safe_plain_step(*position, size, wanted)
        {
            (*position, *fall) = (*position + ivec2(wanted, drop), 0);
            return false;
        }
        let velocity = Axis::Y.by(self.tuning().fall(*fall));
        let fallen =
            self.slide(Entity { velocity, ..Entity::new(Area::new(*position, size)) }, Axis::Y, Passing::Nothing);
        (*position, *fall) = (fallen.position, fallen.velocity.y);
        if *fall != 0 {
            return false;
        }
        let step = self.walk(fallen.body(), wanted);
        let is_at_the_end = self.safe_ground_ends(fallen.body().moved(step), wanted);
        *position += if is_at_the_end { IVec2::ZERO } else { step };
        is_at_the_end || step.x != wanted
    }

    #[inline(always)]
    fn safe_plain_step(&self, corner: IVec2, size: IVec2, distance: i32) -> Option<i32> {
        let step = self.plain_step_minding(Area::new(corner, size), distance, true)?;
        let toe = toe(Area::new(corner + ivec2(distance, step.drop), size), distance, 1);
        let ground = toe.along(Axis::Y, step.to_toe?);
        (!self.terrain().touches_cell(toe.union(ground), Tile::Spikes)).then_some(step.drop)
    }

    /// Whether the front of `body`, as it faces right for a `way` above 0, is over a ledge or in spikes. A slope that
    /// leads on down is no ledge, and nor is a crack between shapes.
    #[inline(always)]
    fn safe_ground_ends(&self, body: Area, way: i32) -> bool {
        if self.terrain().shapes.is_some() {
            return self.shaped_ground_ends(body.min, body.max, way);
        }
        let toe = toe(body, way, 1);
        !self.is_supported(toe) || self.terrain().touches_cell(toe, Tile::Spikes)
    }

    #[inline(never)]
    fn shaped_ground_ends(&self, min: IVec2, max: IVec2, way: i32) -> bool {
        let (terrain, body) = (self.terrain(), Area { min, max });
        let (toe, deepest) =
            (toe(body, way, body.size().x.min(SEAM_TOLERANCE)), MAX_STEP_HEIGHT + max_slope_drop(body.size().x));
        let drop = self.sweep(toe, Axis::Y, deepest + 1, Passing::Nothing);
        let leads_on = || {
            let below = Area { min: body.min.with_y(body.max.y - 1), max: body.max + IVec2::Y * MAX_STEP_HEIGHT };
            let mut slopes = terrain.shapes_near(below).filter(|shape| shape.top.downhill() == way.signum());
            slopes.any(|slope| slope.top_over(body) == body.max.y || self.is_supported(body))
        };
        let ground = toe.along(Axis::Y, drop);
        drop > deepest
            || drop > MAX_STEP_HEIGHT && !leads_on()
            || self.slips(ground)
            || terrain.touches(toe.union(ground), Tile::Spikes)
    }
}

/// The front of the soles of `body`.
#[inline(always)]
fn toe(body: Area, way: i32, width: i32) -> Area {
    Area::new(ivec2(if way > 0 { body.max.x - width } else { body.min.x }, body.max.y - 1), ivec2(width, 1))
}
