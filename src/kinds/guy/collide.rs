//! Moves the guy by his velocity, and forgives near misses: he steps over lips, slides round corners and slips into
//! tight gaps.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Axis, Gait, Guy, MAX_STEP_HEIGHT, MovePath, Passing};

/// Lets solids and mail move him. Nothing if he is crushed.
#[inline]
pub fn ride(guy: &mut Guy) -> Option<()> {
    let warp = guy.scene.mail.warp.map(|feet| Area::new(feet, IVec2::ZERO).standing(guy.size));
    if let Some(body) =
        warp.map(|body| guy.scene.terrain().lifted_out_of_slopes(body)).filter(|&body| guy.scene.is_free(body))
    {
        guy.scene.warp = Some(body.min - guy.position);
        (guy.position, guy.path) = (body.min, MovePath::starting_at(body.min));
        return Some(());
    }
    let mut ride = guy.scene.ride_tracing(&guy.entity, &mut |corner| guy.path.move_to(corner));
    if ride.crushed {
        guy.path = MovePath::starting_at(guy.position);
        shift(guy, guy.scene.escape_from_crush(guy, guy.tuning.corner_correction)?);
        ride = guy.scene.ride_tracing(&guy.entity, &mut |corner| guy.path.move_to(corner));
    }
    if ride.carried != IVec2::ZERO {
        guy.carrier = guy.scene.carrier(&guy.entity).solid;
    }
    (guy.position, guy.ground_velocity) = (ride.body.min, ride.carried);
    if guy.scene.mail.carry != IVec2::ZERO {
        let carry = guy.scene.mail.carry.clamp(-Guy::MAX_PUSH, Guy::MAX_PUSH);
        if guy.scene.has_shapes_along(guy.body(), carry.x) {
            walk(guy, carry.x);
        } else {
            shift(guy, Axis::X.by(guy.scene.sweep(guy.body(), Axis::X, carry.x, Passing::Nothing)));
        }
        shift(guy, Axis::Y.by(guy.scene.sweep(guy.body(), Axis::Y, carry.y, Passing::Nothing)));
    }
    Some(())
}

/// Moves him across and then down, and notes the way.
#[inline(always)]
fn shift(guy: &mut Guy, by: IVec2) {
    let (from, to) = (guy.position, guy.position + by);
    if by.x != 0 {
        guy.path.move_to(ivec2(to.x, from.y));
    }
    if by.y != 0 {
        guy.path.move_to(to);
    }
    guy.position = to;
}

/// Takes him along the ground, as far as it lets him go of `distance`.
fn walk(guy: &mut Guy, distance: i32) {
    let gait = Gait::of(guy.velocity);
    guy.position = guy.scene.follow_ground(guy.body(), distance, gait, &mut |corner| guy.path.move_to(corner)).min;
}

/// Makes the move `go` along `axis`. It ends early in a part that catches him, such as a portal, and he keeps his speed.
#[inline(always)]
pub fn until_caught<T>(guy: &mut Guy, axis: Axis, go: impl FnOnce(&mut Guy) -> T) -> T {
    let speed = axis.of(guy.velocity);
    let is_swift = speed.abs() > axis.of(guy.size);
    let distance = if is_swift { guy.scene.distance_until_caught(guy.body(), axis, speed) } else { speed };
    guy.velocity += axis.by(distance - speed);
    let result = go(guy);
    if axis.of(guy.velocity) == distance {
        guy.velocity += axis.by(speed - distance);
    }
    result
}

/// Gives how far a slope has lifted him.
#[inline]
pub fn move_across(guy: &mut Guy) -> i32 {
    let (from, wanted) = (guy.position, guy.velocity.x);
    guy.path.move_to(from);
    if wanted == 0 || guy.scene.terrain().has_shapes() && take_a_plain_step(guy) {
        return from.y - guy.position.y;
    }
    let went = guy.scene.sweep(guy.body(), Axis::X, wanted, Passing::Nothing);
    let is_walking = guy.grounded && guy.velocity.y >= 0 && !guy.skims;
    let hole = if is_walking { guy.scene.skipped_hole(guy.body(), went) } else { None };
    if went != wanted || guy.scene.terrain().has_shapes() {
        return go_on(guy, went, hole);
    }
    shift(guy, Axis::X.by(hole.unwrap_or(went)));
    0
}

#[inline(never)]
fn take_a_plain_step(guy: &mut Guy) -> bool {
    let step = guy.velocity.x;
    let Some(drop) = (guy.velocity.y >= 0).then(|| guy.scene.simple_slope_step(guy.body(), step)).flatten() else {
        return false;
    };
    shift(guy, ivec2(0, drop.min(0)));
    shift(guy, ivec2(step, drop.max(0)));
    true
}

/// The move across where it may not be level, or where something stops it. Level, he `went` so far, perhaps past a
/// `hole`. Gives how far a slope has lifted him.
#[inline(never)]
fn go_on(guy: &mut Guy, went: i32, hole: Option<i32>) -> i32 {
    let (body, wanted, way) = (guy.body(), guy.velocity.x, guy.velocity.x.signum());
    let is_walking = guy.grounded && guy.velocity.y >= 0;
    let is_at_a_lip = || is_walking && went != wanted && guy.scene.can_step_up(body.along(Axis::X, went), way);
    let follows_ground = hole.is_none() && (guy.scene.has_shapes_along(body, wanted) || is_at_a_lip());
    if follows_ground {
        walk(guy, wanted);
    }
    let end = if follows_ground { guy.body() } else { body.along(Axis::X, went) };
    let (left, lift) = (body.min.x + wanted - end.min.x, body.min.y - end.min.y);
    if guy.velocity.y < 0 && lift >= -guy.velocity.y {
        // A jump that has yet to leave the slope goes on. Any other has landed.
        guy.velocity.y = if guy.scene.is_supported(body) { guy.velocity.y.max(-guy.tuning.jump_speed) } else { 0 };
    }
    if left != 0
        && let Some(down) = gap_in_wall(end, guy).or_else(|| ledge_to_step_on(end, guy))
    {
        shift(guy, ivec2(end.min.x - guy.position.x, down));
        shift(guy, Axis::X.by(guy.scene.sweep(guy.body(), Axis::X, left, Passing::Nothing)));
        guy.velocity.y = guy.velocity.y.min(0);
    } else {
        shift(guy, Axis::X.by(hole.unwrap_or(end.min.x - guy.position.x)));
        if left != 0 && hole.is_none() {
            keep_up(guy);
        }
    }
    lift
}

/// He stops, or keeps the speed of what he pushes. On a slope that may be over his head.
fn keep_up(guy: &mut Guy) {
    let (body, way) = (guy.body(), guy.velocity.x.signum());
    let overhead = if guy.scene.has_shapes_along(body, 0) { 2 } else { 0 };
    let ahead = Area { min: body.min - ivec2(0, overhead), ..body }.along(Axis::X, way);
    let speeds = guy.scene.loose_in(ahead).map(|it| (it.velocity.x * way).max(0));
    let speed = speeds.min().unwrap_or(0);
    guy.set_speed(speed * way);
}

/// How far down a gap lies, in the wall that `body` is against, that this tick's fall would skip.
fn gap_in_wall(body: Area, guy: &Guy) -> Option<i32> {
    let (scene, fall) = (&guy.scene, Some(guy.velocity.y).filter(|&fall| fall >= 0)?);
    scene.terrain().nearest_alignment(body, Axis::Y, body.max.y, fall.max(1), |&drop| {
        let inside = body.moved(ivec2(guy.velocity.x.signum(), drop));
        let passes = drop <= fall && scene.sweep(body, Axis::Y, drop, Passing::Nothing) == drop;
        let goes_in =
            || scene.sweep(body.along(Axis::Y, drop), Axis::X, guy.velocity.x.signum(), Passing::Nothing) != 0;
        passes && scene.is_free(inside) && scene.is_supported(inside) && goes_in()
    })
}

/// How far down, which is up, the top lies of a ledge that `body` is against, if he is lifted that far.
fn ledge_to_step_on(body: Area, guy: &Guy) -> Option<i32> {
    let (scene, forward) = (&guy.scene, Axis::X.by(guy.velocity.x.signum()));
    let lift = scene.sweep(body, Axis::Y, -Some(guy.step_up).filter(|&most| most > 0)?, Passing::Nothing);
    let above = Some(body.moved(forward + Axis::Y.by(lift))).filter(|&above| lift < 0 && scene.is_free(above))?;
    let down = scene.sweep(above, Axis::Y, -lift, Passing::OneWays);
    let on_top = above.along(Axis::Y, down);
    (scene.is_supported(on_top) && !scene.terrain().kills(on_top.moved(forward * guy.size.x / 2)))
        .then_some(lift + down)
}

/// What a slope has `lifted` him counts toward a rise. Gives his body if he has plainly come down on ground.
#[inline]
pub fn move_down(guy: &mut Guy, lifted: i32) -> Option<Area> {
    let wanted = if guy.velocity.y < 0 { (guy.velocity.y + lifted.max(0)).min(0) } else { guy.velocity.y };
    let went = guy.scene.sweep(guy.body(), Axis::Y, wanted, guy.passing);
    shift(guy, Axis::Y.by(went));
    if went == wanted {
        step_down(guy);
        None
    } else if wanted > 0 && !guy.scene.terrain().has_steep_shapes() {
        guy.velocity.y = 0;
        Some(guy.body())
    } else {
        go_round(guy, wanted - went);
        None
    }
}

/// Goes on with what is `left` of a rise or a fall, along a steep slope or round a corner; or else stops.
#[inline(never)]
fn go_round(guy: &mut Guy, mut left: i32) {
    if guy.scene.terrain().has_steep_shapes() {
        let (body, rest) =
            guy.scene.slide_along_steep_slope(guy.body(), left, guy.passing, &mut |corner| guy.path.move_to(corner));
        if rest != left && left > 0 {
            guy.lose_footing();
        }
        (guy.position, left) = (body.min, rest);
    }
    match (left < 0).then(|| way_round_corner(guy)).flatten() {
        Some(sideways) => {
            shift(guy, Axis::X.by(sideways));
            shift(guy, Axis::Y.by(guy.scene.sweep(guy.body(), Axis::Y, left, guy.passing)));
        }
        None if left != 0 => guy.velocity.y = 0,
        None => {}
    }
}

/// Puts him on the ground just below a lip that he has walked off, if neither is moving.
#[inline]
fn step_down(guy: &mut Guy) {
    let has_walked_off = guy.grounded && guy.velocity.y > 0 && guy.stamps[Guy::FOOTING_STAMP] == guy.scene.now();
    if has_walked_off && guy.passing == Passing::Nothing && guy.ground_velocity == IVec2::ZERO {
        let drop = guy.scene.ground_within(guy.body(), (MAX_STEP_HEIGHT - guy.velocity.y).max(0));
        if let Some(drop) = drop.filter(|&drop| !guy.scene.is_on_moving_ground(guy.body().along(Axis::Y, drop))) {
            shift(guy, Axis::Y.by(drop));
            guy.velocity.y = 0;
        }
    }
}

/// The shortest slide that clears what his head is against, never against the way he is going.
fn way_round_corner(guy: &Guy) -> Option<i32> {
    let (scene, body) = (&guy.scene, guy.body());
    let clears = |&slide: &i32| {
        let headroom = |slide| -scene.sweep(body.along(Axis::X, slide), Axis::Y, -3, Passing::Nothing);
        // Under a sloping roof any slide gains a little height, but not all at once.
        let is_round_a_corner = || headroom(slide - slide.signum()) == 0 && headroom(slide) == 3;
        slide.signum() * guy.velocity.x.signum() >= 0
            && scene.sweep(body, Axis::X, slide, Passing::Nothing) == slide
            && headroom(slide) > 0
            && (!scene.terrain().has_shaped_ground(body.grown(IVec2::ONE)) || is_round_a_corner())
    };
    let slides = [(body.min.x, 1), (body.max.x, -1)].into_iter().filter_map(|(side, way)| {
        scene.terrain().nearest_alignment(body, Axis::X, side, way * guy.tuning.corner_correction, clears)
    });
    slides.min_by_key(|slide| (slide.abs(), -slide * guy.forward()))
}

/// Whether the pit, spikes or an ability has killed him on his way. He is then left where that was.
#[inline]
pub fn is_killed(guy: &mut Guy) -> bool {
    let (position, size) = (guy.position, guy.size);
    guy.path.move_to(position);
    let place = guy.scene.trace_guy_path(&guy.path, size).or(guy.scene.mail.hurt.then_some(position));
    let Some(place) = place.filter(|_| guy.path.enters_pit(size, guy.scene.terrain()) || !guy.try_survive_hurt())
    else {
        return false;
    };
    guy.position = place;
    true
}
