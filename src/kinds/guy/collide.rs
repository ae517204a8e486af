//! Changes the player's position, and stops them at terrain and solids.
//!
//! Near misses are forgiven: the player steps over small ledges, slides round corners, and slips into gaps that they only
//! just fit. Every change of position is recorded in the player's path, which is checked for spikes at the end of the tick.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Axis, Gait, Guy, MAX_STEP_HEIGHT, MovePath, Passing};

/// The player was squeezed between solids, with no way out.
pub struct Crushed;

/// Moves the player in all the ways that aren't their own doing. A teleport comes alone. Otherwise solids carry and
/// push them, and then any wind moves them. Fails if the solids crush them.
///
/// Teleports and wind arrive as mail, the messages that other entities have sent to the player.
#[inline]
pub fn apply_outside_movement(guy: &mut Guy) -> Result<(), Crushed> {
    if try_warp(guy) {
        return Ok(());
    }
    ride_solids(guy)?;
    if guy.scene.mail.carry != IVec2::ZERO {
        carry(guy, guy.scene.mail.carry.clamp(-Guy::MAX_PUSH, Guy::MAX_PUSH));
    }
    Ok(())
}

/// Teleports the player if an entity such as a portal has sent them a destination, and they fit there. Returns whether
/// it did.
#[inline]
fn try_warp(guy: &mut Guy) -> bool {
    let Some(feet) = guy.scene.mail.warp else { return false };
    let body = guy.scene.terrain().lifted_out_of_slopes(Area::new(feet, IVec2::ZERO).standing(guy.size));
    if !guy.scene.is_free(body) {
        return false;
    }
    guy.scene.warp = Some(body.min - guy.position);
    guy.position = body.min;
    guy.path = MovePath::starting_at(body.min);
    true
}

/// Lets moving solids and conveyors carry and push the player. If that would crush them, they are first slid a short way
/// aside. Fails if no such slide gets them clear.
#[inline]
fn ride_solids(guy: &mut Guy) -> Result<(), Crushed> {
    let mut ride = guy.scene.ride_tracing(&guy.entity, &mut |corner| guy.path.move_to(corner));
    if ride.crushed {
        // Forget the path of the ride that failed, so that it isn't checked for spikes.
        guy.path = MovePath::starting_at(guy.position);
        let escape = guy.scene.escape_from_crush(guy, guy.tuning.corner_correction).ok_or(Crushed)?;
        shift(guy, escape);
        ride = guy.scene.ride_tracing(&guy.entity, &mut |corner| guy.path.move_to(corner));
    }
    if ride.carried != IVec2::ZERO {
        guy.carrier = guy.scene.carrier(&guy.entity).solid;
    }
    guy.position = ride.body.min;
    guy.ground_velocity = ride.carried;
    Ok(())
}

/// Moves the player by `offset` without changing their velocity, as a wind does. They follow slopes, and walls stop them.
fn carry(guy: &mut Guy, offset: IVec2) {
    if guy.scene.has_shapes_along(guy.body(), offset.x) {
        walk_along_ground(guy, offset.x);
    } else {
        slide(guy, Axis::X, offset.x, Passing::Nothing);
    }
    slide(guy, Axis::Y, offset.y, Passing::Nothing);
}

/// Moves the player by `offset`, first horizontally and then vertically, without checking for collisions. The move is
/// recorded in their path, which is checked for spikes at the end of the tick.
#[inline(always)]
fn shift(guy: &mut Guy, offset: IVec2) {
    let from = guy.position;
    let to = from + offset;
    if offset.x != 0 {
        guy.path.move_to(ivec2(to.x, from.y));
    }
    if offset.y != 0 {
        guy.path.move_to(to);
    }
    guy.position = to;
}

/// Moves the player up to `distance` along `axis`, stopping at the first obstacle. Returns how far they went. `passing`
/// says which one-way ground, if any, they go through.
#[inline(always)]
fn slide(guy: &mut Guy, axis: Axis, distance: i32, passing: Passing) -> i32 {
    let moved = guy.scene.sweep(guy.body(), axis, distance, passing);
    shift(guy, axis.by(moved));
    moved
}

/// Moves the player up to `distance` sideways, following slopes and small steps up and down.
fn walk_along_ground(guy: &mut Guy, distance: i32) {
    let gait = Gait::of(guy.velocity);
    guy.position = guy.scene.follow_ground(guy.body(), distance, gait, &mut |corner| guy.path.move_to(corner)).min;
}

/// Calls `make_move`, which moves the player by their velocity along `axis`. If that would take them right through an
/// entity that must not be skipped, such as a portal, the move ends inside that entity.
///
/// It does so by lowering the velocity for the length of the call. The full speed is restored afterwards, unless a
/// collision has changed it.
#[inline]
pub fn move_until_caught<T>(guy: &mut Guy, axis: Axis, make_move: impl FnOnce(&mut Guy) -> T) -> T {
    let full_speed = axis.of(guy.velocity);
    // Only a move that is longer than the body can skip over something.
    let may_skip = full_speed.abs() > axis.of(guy.size);
    let distance = if may_skip { guy.scene.distance_until_caught(guy.body(), axis, full_speed) } else { full_speed };
    guy.velocity += axis.by(distance - full_speed);
    let result = make_move(guy);
    if axis.of(guy.velocity) == distance {
        guy.velocity += axis.by(full_speed - distance);
    }
    result
}

/// Moves the player sideways by their velocity, and returns how far a slope has lifted them on the way.
///
/// A walking player stops above any hole that they exactly fit, so that they fall in and don't skip over it.
#[inline]
pub fn move_horizontally(guy: &mut Guy) -> i32 {
    let start = guy.position;
    let wanted = guy.velocity.x;
    guy.path.move_to(start);
    if wanted == 0 {
        return 0;
    }
    // Shapes are ground that isn't whole tiles, such as slopes.
    let has_shapes = guy.scene.terrain().has_shapes();
    if has_shapes && try_simple_slope_step(guy) {
        return start.y - guy.position.y;
    }
    let free_distance = guy.scene.sweep(guy.body(), Axis::X, wanted, Passing::Nothing);
    // A player who skims, as in a dash, passes over holes.
    let is_walking = guy.grounded && guy.velocity.y >= 0 && !guy.skims;
    let distance_to_hole = if is_walking { guy.scene.skipped_hole(guy.body(), free_distance) } else { None };
    if free_distance != wanted || has_shapes {
        return move_over_uneven_ground(guy, free_distance, distance_to_hole);
    }
    shift(guy, Axis::X.by(distance_to_hole.unwrap_or(free_distance)));
    0
}

/// Makes the player's sideways move by a shortcut, if it stays on one slope with nothing in the way. Returns whether it did.
#[inline(never)]
fn try_simple_slope_step(guy: &mut Guy) -> bool {
    if guy.velocity.y < 0 {
        return false;
    }
    let step = guy.velocity.x;
    let Some(drop) = guy.scene.simple_slope_step(guy.body(), step) else { return false };
    // Rising before the step, or dropping after it, keeps the recorded path out of the ground.
    shift(guy, ivec2(0, drop.min(0)));
    shift(guy, ivec2(step, drop.max(0)));
    true
}

/// Makes the player's sideways move where there may be a slope, a step or a wall. Returns how far a slope has lifted them.
///
/// `free_distance` is how far they could go on the level, and `distance_to_hole` is the distance to a hole that they fit,
/// if there is one on the way.
///
/// 1. They follow any slope or small step, unless they are about to fall into the hole.
/// 2. If a slope has lifted them faster than they were rising, they have landed on it.
/// 3. If a wall has stopped them, they try to slip into a gap in it or on to its top, and go on from there.
/// 4. Otherwise they stop at the wall.
#[inline(never)]
fn move_over_uneven_ground(guy: &mut Guy, free_distance: i32, distance_to_hole: Option<i32>) -> i32 {
    let start = guy.body();
    let wanted = guy.velocity.x;
    let level_end = start.along(Axis::X, free_distance);
    let is_blocked_on_foot = guy.grounded && guy.velocity.y >= 0 && free_distance != wanted;
    let follows_ground = distance_to_hole.is_none()
        && (guy.scene.has_shapes_along(start, wanted)
            || (is_blocked_on_foot && guy.scene.can_step_up(level_end, wanted.signum())));
    let end = if follows_ground {
        walk_along_ground(guy, wanted);
        guy.body()
    } else {
        level_end
    };

    let lift = start.min.y - end.min.y;
    if guy.velocity.y < 0 && lift >= -guy.velocity.y {
        // A jump that has yet to leave the slope is allowed to go on.
        let is_taking_off = guy.scene.is_supported(start);
        guy.velocity.y = if is_taking_off { guy.velocity.y.max(-guy.tuning.jump_speed) } else { 0 };
    }

    let distance_left = start.min.x + wanted - end.min.x;
    let distance_to_end = end.min.x - guy.position.x;
    if distance_left != 0
        && let Some(drop) = find_gap_in_wall(end, guy).or_else(|| find_ledge_to_step_on(end, guy))
    {
        shift(guy, ivec2(distance_to_end, drop));
        slide(guy, Axis::X, distance_left, Passing::Nothing);
        guy.velocity.y = guy.velocity.y.min(0);
        return lift;
    }

    shift(guy, Axis::X.by(distance_to_hole.unwrap_or(distance_to_end)));
    if distance_left != 0 && distance_to_hole.is_none() {
        match_speed_of_obstacle(guy);
    }
    lift
}

/// Sets the sideways speed of a player who has run into something. It becomes 0 at a wall, or the speed of the crate that
/// they are pushing.
fn match_speed_of_obstacle(guy: &mut Guy) {
    let body = guy.body();
    let direction = guy.velocity.x.signum();
    // On a slope, the pushed crate may be just above the player's head.
    let extra_height = if guy.scene.has_shapes_along(body, 0) { 2 } else { 0 };
    let ahead = Area { min: body.min - ivec2(0, extra_height), ..body }.along(Axis::X, direction);
    let crate_speeds = guy.scene.loose_in(ahead).map(|pushed| (pushed.velocity.x * direction).max(0));
    let slowest = crate_speeds.min().unwrap_or(0);
    guy.set_speed(slowest * direction);
}

/// Looks for an opening in the wall that the falling player's `body` is against. It must be one that they fit, and that
/// this tick's fall would take them past. Returns how far down it is, so that they can slip into it and not miss it.
fn find_gap_in_wall(body: Area, guy: &Guy) -> Option<i32> {
    let scene = &guy.scene;
    let fall = guy.velocity.y;
    if fall < 0 {
        return None;
    }
    let direction = guy.velocity.x.signum();
    let is_gap = |&drop: &i32| {
        let can_fall_that_far = drop <= fall && scene.sweep(body, Axis::Y, drop, Passing::Nothing) == drop;
        let inside_gap = body.moved(ivec2(direction, drop));
        can_fall_that_far
            && scene.is_free(inside_gap)
            && scene.is_supported(inside_gap)
            && scene.sweep(body.along(Axis::Y, drop), Axis::X, direction, Passing::Nothing) != 0
    };
    scene.terrain().nearest_alignment(body, Axis::Y, body.max.y, fall.max(1), is_gap)
}

/// Looks for the top of the wall that `body` is against, within the height that a move such as the dash may lift the player.
/// Returns the change in y that puts them on it, which is negative. A ledge with spikes on it doesn't count.
fn find_ledge_to_step_on(body: Area, guy: &Guy) -> Option<i32> {
    if guy.step_up <= 0 {
        return None;
    }
    // Lift the body as far as is allowed, move it one unit over the wall, and lower it on to whatever is there.
    let scene = &guy.scene;
    let forward = Axis::X.by(guy.velocity.x.signum());
    let lift = scene.sweep(body, Axis::Y, -guy.step_up, Passing::Nothing);
    let above_ledge = body.moved(forward + Axis::Y.by(lift));
    if lift >= 0 || !scene.is_free(above_ledge) {
        return None;
    }
    let drop = scene.sweep(above_ledge, Axis::Y, -lift, Passing::OneWays);
    let on_ledge = above_ledge.along(Axis::Y, drop);
    let half_a_body_further = on_ledge.moved(forward * guy.size.x / 2);
    (scene.is_supported(on_ledge) && !scene.terrain().kills(half_a_body_further)).then_some(lift + drop)
}

/// Moves the player up or down by their velocity. If they land squarely on ground, it returns their body there.
///
/// `slope_lift` is how far a slope has already lifted them in this tick, which counts toward a rise.
#[inline]
pub fn move_vertically(guy: &mut Guy, slope_lift: i32) -> Option<Area> {
    let wanted = if guy.velocity.y < 0 { (guy.velocity.y + slope_lift.max(0)).min(0) } else { guy.velocity.y };
    let moved = slide(guy, Axis::Y, wanted, guy.passing);
    if moved == wanted {
        step_down_small_ledge(guy);
        None
    } else if wanted > 0 && !guy.scene.terrain().has_steep_shapes() {
        guy.velocity.y = 0;
        Some(guy.body())
    } else {
        continue_past_obstacle(guy, wanted - moved);
        None
    }
}

/// Uses the `distance_left` of a rise or fall that an obstacle has stopped. The player slides along a steep slope, or round
/// a corner that their head has clipped. If they can do neither, their vertical speed becomes 0.
#[inline(never)]
fn continue_past_obstacle(guy: &mut Guy, mut distance_left: i32) {
    if guy.scene.terrain().has_steep_shapes() {
        let (body, left_after_slope) =
            guy.scene.slide_along_steep_slope(guy.body(), distance_left, guy.passing, &mut |corner| {
                guy.path.move_to(corner)
            });
        let has_slid_down = distance_left > 0 && left_after_slope != distance_left;
        if has_slid_down {
            guy.lose_footing();
        }
        guy.position = body.min;
        distance_left = left_after_slope;
    }
    if distance_left < 0
        && let Some(sideways) = find_way_round_corner(guy)
    {
        shift(guy, Axis::X.by(sideways));
        slide(guy, Axis::Y, distance_left, guy.passing);
    } else if distance_left != 0 {
        guy.velocity.y = 0;
    }
}

/// Puts a player who has just walked off a small ledge straight down on the ground below it, so that they don't fall for a
/// tick. It does nothing if the ledge or that ground is moving.
#[inline]
fn step_down_small_ledge(guy: &mut Guy) {
    // The stamp is the last tick on which they had ground to jump from. Jumping clears it.
    let has_walked_off = guy.grounded && guy.velocity.y > 0 && guy.stamps[Guy::FOOTING_STAMP] == guy.scene.now();
    if !has_walked_off || guy.passing != Passing::Nothing || guy.ground_velocity != IVec2::ZERO {
        return;
    }
    // This tick's fall has already covered part of the step.
    let max_drop = (MAX_STEP_HEIGHT - guy.velocity.y).max(0);
    if let Some(drop) = guy.scene.ground_within(guy.body(), max_drop)
        && !guy.scene.is_on_moving_ground(guy.body().along(Axis::Y, drop))
    {
        shift(guy, Axis::Y.by(drop));
        guy.velocity.y = 0;
    }
}

/// Looks for a small sideways slide that gets the player's head out from under a corner that it has hit, so that their
/// jump can go on. Returns the shortest, which is negative to the left. Of two equal slides, it chooses the way that
/// they face.
///
/// The `corner_correction` setting limits its length.
fn find_way_round_corner(guy: &Guy) -> Option<i32> {
    let terrain = guy.scene.terrain();
    let body = guy.body();
    let limit = guy.tuning.corner_correction;
    let to_the_right =
        terrain.nearest_alignment(body, Axis::X, body.min.x, limit, |&offset| clears_corner(guy, offset));
    let to_the_left =
        terrain.nearest_alignment(body, Axis::X, body.max.x, -limit, |&offset| clears_corner(guy, offset));
    [to_the_right, to_the_left].into_iter().flatten().min_by_key(|offset| (offset.abs(), -offset * guy.forward()))
}

/// Returns whether sliding the player sideways by `offset` is possible and would leave room above their head. A slide
/// against the way that they are moving never counts.
fn clears_corner(guy: &Guy, offset: i32) -> bool {
    /// How many units above the head are looked at.
    const PROBE: i32 = 3;
    let scene = &guy.scene;
    let body = guy.body();
    let is_against_motion = offset.signum() * guy.velocity.x.signum() < 0;
    if is_against_motion || scene.sweep(body, Axis::X, offset, Passing::Nothing) != offset {
        return false;
    }
    let headroom_at = |offset| -scene.sweep(body.along(Axis::X, offset), Axis::Y, -PROBE, Passing::Nothing);
    let headroom = headroom_at(offset);
    if headroom <= 0 {
        return false;
    }
    // Under a sloping roof, any slide gains a little headroom. Only at a real corner does it all come in the last unit.
    let is_near_slope = scene.terrain().has_shaped_ground(body.grown(IVec2::ONE));
    !is_near_slope || (headroom == PROBE && headroom_at(offset - offset.signum()) == 0)
}

/// Returns whether the player has died in this tick: their path met spikes or the pit, or an ability hurt them. If so, they
/// are moved back to where that happened. An ability may save them from anything but the pit.
#[inline]
pub fn check_for_death(guy: &mut Guy) -> bool {
    let position = guy.position;
    let size = guy.size;
    guy.path.move_to(position);
    let place_of_death = match guy.scene.trace_guy_path(&guy.path, size) {
        Some(deadly_position) => deadly_position,
        None if guy.scene.mail.hurt => position,
        None => return false,
    };
    let is_in_pit = guy.path.enters_pit(size, guy.scene.terrain());
    if !is_in_pit && guy.try_survive_hurt() {
        return false;
    }
    guy.position = place_of_death;
    true
}
