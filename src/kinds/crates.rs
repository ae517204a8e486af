//! A crate: a solid box that falls. The player can push it and stand on it, and it breaks if it is crushed.

use glam::{IVec2, ivec2};

use crate::engine::{Color, Event};
use crate::rules::{
    Aid, Area, Axis, Burst, Cue, Entity, Horizon, Kind, Mode, Note, Part, Passing, Pen, Placement, Problem, Range,
    Scene, Solidity, TILE, to_grid_line,
};

/// A crate is pushed at half the run speed, but never at more than this many tiles a second.
const MAX_PUSH_SPEED: f64 = 6.0;
/// A landing is heard if the crate was falling faster than this.
const THUD_SPEED: i32 = TILE / 16;
const WOOD: Color = Color::hex(0xd9a066);
const SCRAPE: Cue = Cue::new("scrape", &[Note::hiss(700, 450, 110).loud(14)]).with(Burst::dust(2, 8));
const THUD: Cue =
    Cue::new("thud", &[Note::sine(120, 45, 140).loud(40), Note::hiss(900, 300, 70)]).with(Burst::dust(8, 18)).jolt(30);

/// A warning about where a crate was placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrateNote {
    /// The crate overlaps solid terrain, so it is left out of the level.
    InsideWall {
        /// The crate's cell.
        cell: IVec2,
    },
}

/// Returns the `crate` kind.
pub fn kind() -> Kind {
    Kind::new("crate", &["size"], build_crate)
        .describe("A solid box that falls. The player can push it and stand on it.")
        .help("size", "Its width and height.")
}

/// Builds one crate's `Part`: its update, its drawing, and its promises to the level checker. A crate that is stuck in
/// a wall becomes an invisible entity that does nothing, with a note for the designer.
fn build_crate(place: &Placement) -> Result<Part, Problem> {
    let wanted = Area::new(place.area().min, place.size("size", place.area().size())?);
    let push_speed = (place.tuning.run_speed / 2).min(place.per_tick(MAX_PUSH_SPEED));
    let part = match lift_out_of_ground(place, wanted) {
        Some(body) => {
            let update = move |entity: Entity, scene: &mut Scene| update_crate(entity, push_speed, scene);
            Part::new(place.entity(body), update, draw_crate).loose().range(Range::Pushed).aid(Aid::Footing)
        }
        None => Part::new(Entity::new(wanted), |entity, _| entity, |_, _| {})
            .asleep()
            .aid(Aid::Nothing)
            .note(Some(CrateNote::InsideWall { cell: wanted.standing_cell() })),
    };
    Ok(part
        .hurts_by_touch()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .cue(Event::new(landing_cue))
        .cue(Event::new(scraping_cue))
        .cue_on(Mode::DEAD, Cue::Crumble)
        .glow(|entity| if entity.mode == Mode::DEAD { 0 } else { entity.size.x }))
}

/// Finds a free position for a crate whose `body` may reach down into the ground, by trying a few ways of lifting it.
/// Returns `None` if it overlaps terrain in all of them.
fn lift_out_of_ground(place: &Placement, body: Area) -> Option<Area> {
    let on_slope = place.terrain.lifted_out_of_slopes(body);
    let on_grid_line = body.moved(ivec2(0, to_grid_line(body.max.y, -1)));
    let on_floor_of_cell = body.moved(ivec2(0, place.area().max.y - body.max.y));
    [on_slope, body, on_grid_line, on_floor_of_cell].into_iter().find(|&candidate| place.terrain.is_free(candidate))
}

/// Returns a thud if a crate has just landed from a fall, given its values `before` and `after` a tick.
fn landing_cue(before: &Entity, after: &Entity) -> Option<Cue> {
    (after.grounded && before.velocity.y > THUD_SPEED).then_some(THUD)
}

/// Returns a scraping sound when a crate starts to be pushed, and again each time that it enters another column.
fn scraping_cue(before: &Entity, after: &Entity) -> Option<Cue> {
    let is_pushed = after.velocity.x != 0;
    let was_still = before.velocity.x == 0;
    let has_changed_column = before.position.x / TILE != after.position.x / TILE;
    (is_pushed && (was_still || has_changed_column)).then_some(SCRAPE)
}

/// Steps a crate by one tick: other solids carry it, the player pushes it, and then it falls. It breaks if it is crushed
/// or is in the pit.
fn update_crate(mut entity: Entity, push_speed: i32, scene: &mut Scene) -> Entity {
    if entity.mode == Mode::DEAD {
        return entity;
    }
    let push = push_distance(&entity, push_speed, scene);
    let ride = scene.ride(&entity);
    if ride.crushed || scene.terrain().is_in_pit(entity.body()) {
        return Entity { solidity: Solidity::None, ..entity.begin(Mode::DEAD, scene.now()) };
    }
    entity.position = ride.body.min;

    // If a step on flat ground would skip over a hole that the crate fits, it stops above the hole and so falls in.
    let step = scene.walk(entity.body(), push);
    let distance_to_hole = if step.y == 0 { scene.skipped_hole(entity.body(), step.x) } else { None };
    entity.position += distance_to_hole.map_or(step, |distance| ivec2(distance, 0));
    let is_blocked = step.x != push;
    entity.velocity.x = if is_blocked { 0 } else { push.signum() * push_speed };

    entity.velocity.y = scene.tuning().fall(entity.velocity.y);
    entity = scene.slide(entity, Axis::Y, Passing::Nothing);
    Entity { grounded: entity.velocity.y == 0, ..entity }
}

/// Returns how far the player pushes the crate `entity` in this tick: positive to the right, and 0 for no push.
///
/// Crates move before the player does, so the crate moves far enough to leave a gap of `push_speed` for the player to walk
/// into. Both must be on the ground, and the player must be facing the crate and holding that direction.
fn push_distance(entity: &Entity, push_speed: i32, scene: &Scene) -> i32 {
    let guy = scene.guy();
    let body = entity.body();
    let direction = scene.guys_buttons().across();
    if !(entity.grounded && guy.grounded && guy.is_playing() && guy.forward() == direction) {
        return 0;
    }
    let gap = if direction > 0 { body.min.x - guy.body().max.x } else { guy.position.x - body.max.x };
    let is_beside = (0..push_speed).contains(&gap) && guy.body().overlaps_along(Axis::Y, body);

    // Going up a slope, the crate may ride higher than the player's head. They then push it from under its edge.
    let headroom = guy.position.y - body.max.y;
    let is_behind = (body.centre().x - guy.body().centre().x) * direction > 0;
    let is_under_edge =
        (0..push_speed).contains(&headroom) && gap < 0 && is_behind && scene.terrain().is_sloped_under(body);
    if !is_beside && !is_under_edge {
        return 0;
    }

    // A tall player pushes only the lowest crate of a stack, and that carries the others.
    let is_on_pushed_crate =
        scene.loose().any(|lower| lower.velocity.x != 0 && body.rests_on(lower.body().moved(-lower.moved)));
    if is_on_pushed_crate { 0 } else { direction * (push_speed - gap.max(0)) }
}

/// Draws an unbroken crate as a wooden frame with a diagonal brace.
fn draw_crate(entity: &Entity, pen: &mut Pen) {
    if entity.mode == Mode::DEAD {
        return;
    }
    let body = pen.body(entity);
    let dark_wood = WOOD.mix(pen.palette.ground, 0.5);
    pen.fill(body, dark_wood);
    for step in 1..7 {
        let brace_piece = body.part(step as f32 / 8.0 - 0.03, (7 - step) as f32 / 8.0 - 0.03, 0.19, 0.19);
        pen.fill(brace_piece, WOOD.mix(dark_wood, 0.3));
    }
    pen.outline(body, 2.0_f32.min(body.size().min_element() / 2.0), WOOD);
    pen.outline(body, 0.5, dark_wood);
}
