//! A swarm: a deadly cloud that wakes when the player comes near, and hunts them through walls.
//!
//! For the rules it is a single box. The insects are only drawn round that box.

use glam::{I64Vec2, IVec2};

use super::flock::fly_toward;
use crate::rules::{Aid, Entity, FlockLook, Horizon, Kind, Mail, Mode, Part, Pen, Placement, Problem, Scene, TILE};

/// How far each tick of an attack pushes a swarm.
const DRIVEN_BACK: i32 = TILE / 2;
const HUNT: Mode = Mode::new("hunt");
/// In each tick, a swarm on a leash makes up one part in this many of the distance by which it lags.
const CATCH_UP_DIVISOR: i64 = 8;

/// A swarm's parameters, in units and ticks.
#[derive(Clone, Copy)]
struct SwarmConfig {
    speed: i32,
    /// How near the player must come, along each axis, to wake it.
    wake_range: IVec2,
    /// The distance from the player beyond which it speeds up.
    leash: Option<i32>,
}

/// Returns the `swarm` kind.
pub fn kind() -> Kind {
    Kind::new("swarm", &["count", "speed", "range", "leash"], build_swarm)
        .describe("Wakes when the player comes near, and hunts them through walls. Its touch kills.")
        .help("count", "How many insects are drawn. This doesn't affect play.")
        .help("speed", "How fast it flies.")
        .help("range", "How near the player must come to wake it.")
        .help("leash", "If given, it speeds up whenever it is further than this from the player.")
}

/// Builds a swarm, a deadly cloud of insects that hunts the player through walls. For the rules it is one box, and
/// `count` only sets how many insects are drawn round it.
fn build_swarm(place: &Placement) -> Result<Part, Problem> {
    let boids = place.number("count", 160.0, 1.0..=2000.0)? as u32;
    let config = SwarmConfig {
        speed: place.speed("speed", 6.0)?,
        wake_range: IVec2::splat(place.length("range", 8.0, 0.0..=1000.0)?),
        leash: place.optional_length("leash", 2.0..=1000.0)?,
    };
    Ok(Part::new(place.floating([1.25, 1.25]), move |swarm, scene| update_swarm(swarm, config, scene), draw_swarm)
        .aid(Aid::Nothing)
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .glow(|_| 3 * TILE)
        .flock(FlockLook { boids, radius: 3 * TILE / 2, hostile: true }))
}

/// Steps a swarm by one tick. It hurts the player on touch, wakes when they are near, and once awake flies toward them.
#[inline]
fn update_swarm(swarm: Entity, config: SwarmConfig, scene: &mut Scene) -> Entity {
    if scene.guy_meets(&swarm) {
        scene.post_to_guy(Mail::HURT);
    }
    match swarm.mode {
        // An attack can't kill so many, but drives them back.
        _ if scene.mail.hurt => {
            let away = swarm.body().centre().x - scene.guy().body().centre().x;
            Entity { position: swarm.position + IVec2::X * away.signum() * DRIVEN_BACK, ..swarm }
        }
        HUNT if scene.guy().is_playing() => {
            let target = scene.guy().body().centre();
            let extra_speed = config.leash.map_or(0, |leash| catch_up_speed(target - swarm.body().centre(), leash));
            fly_toward(swarm, target, config.speed + extra_speed)
        }
        Mode::IDLE if scene.guy_touches(swarm.body().grown(config.wake_range)) && scene.is_in_view(swarm.body()) => {
            swarm.begin(HUNT, scene.now())
        }
        _ => swarm,
    }
}

/// Returns the extra speed of a swarm that is `to_player` away from the player. It is 0 within the distance `leash`, and
/// grows with the distance beyond that, up to one tile a tick.
fn catch_up_speed(to_player: IVec2, leash: i32) -> i32 {
    let distance = I64Vec2::from(to_player).length_squared().isqrt();
    let lag = distance - i64::from(leash);
    (lag / CATCH_UP_DIVISOR).clamp(0, TILE.into()) as i32
}

/// Draws a faint, pulsing box at the middle of a swarm, so that the player can tell which part of it kills.
fn draw_swarm(swarm: &Entity, pen: &mut Pen) {
    let pulse = (pen.clock() * 9.0).sin() * 1.5;
    for inset in [0.0, 3.0, 6.0] {
        pen.fill(pen.body(swarm).grown(pulse - inset), pen.palette.danger.faded(0.22));
    }
}
