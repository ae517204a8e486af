//! A walker: an enemy that walks to and fro, turning at walls and ledges. Landing on it kills it, and any other touch
//! kills the player.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Aid, Area, Cue, Entity, Horizon, Kind, Mode, Part, Pen, Placement, Problem, Range, Scene, TILE};

const WALK: Mode = Mode::new("walk");
const STOMPED: Mode = Mode::new("stomped");

/// A walker's parameters, in units and ticks.
#[derive(Clone, Copy)]
struct WalkerConfig {
    speed: i32,
    bounce_speed: i32,
    /// How long it stays dead, if it ever comes back.
    dead_ticks: Option<u32>,
}

/// Returns the `walker` kind.
pub fn kind() -> Kind {
    Kind::new("walker", &["speed", "facing", "bounce", "back"], build_walker)
        .describe("Walks to and fro. Landing on it kills it, and any other touch kills the player.")
        .help("speed", "How fast it walks.")
        .help("facing", "The way that it walks first. By default it walks toward the player's start.")
        .help("bounce", "How far above the walker's top a stomp throws the player.")
        .help("back", "How long after it is killed it comes back, where it died. By default it never does.")
}

/// Builds a walker, an enemy that walks to and fro and can be stomped. The `Part` holds its update, its drawing, and
/// its promises to the level checker.
fn build_walker(place: &Placement) -> Result<Part, Problem> {
    let mut walker = Entity { mode: WALK, ..place.standing([0.875, 0.75]) };
    match place.choice("facing", "", &["left", "right"])? {
        "left" => walker.facing = -1,
        "right" => walker.facing = 1,
        _ => {} // It already faces the player's start.
    }
    let speed = place.speed("speed", 3.0)?;
    let bounce_height = place.length("bounce", 2.5, 0.25..=64.0)?;
    let dead_ticks = Some(place.time("back", 0.0, 0.05..=3600.0)?).filter(|&ticks| ticks > 0);
    let config = WalkerConfig { speed, bounce_speed: place.tuning.launch_speed(bounce_height), dead_ticks };
    let mut part = Part::new(walker, move |walker, scene| update_walker(walker, config, scene), draw_walker);
    if dead_ticks.is_none() {
        // A walker that stays dead needs no more updates.
        part = part.dozes([STOMPED, Mode::DEAD], Area::default());
    }
    Ok(part
        .target(|walker| walker.mode == WALK)
        .range(Range::Walks)
        .aid(Aid::Lift(bounce_height))
        .hurts_by_touch()
        .meets_only_the_guy()
        .mode_horizon(move |walker| Horizon::Until(dead_ticks.filter(|_| walker.mode != WALK).unwrap_or(0)))
        .points(STOMPED, 200)
        .cue_on(STOMPED, Cue::Stomp)
        .glow(|walker| if walker.mode == WALK { TILE } else { 0 }))
}

/// Steps a walker by one tick.
///
/// A player who lands on it kills it and bounces off at `bounce_speed`, while any other touch hurts the player. It also
/// dies if it is hurt by mail, crushed, or in the pit. Otherwise it walks on at `speed`.
#[inline]
fn update_walker(walker: Entity, config: WalkerConfig, scene: &mut Scene) -> Entity {
    let WalkerConfig { speed, bounce_speed, dead_ticks } = config;
    if walker.mode != WALK {
        let is_due = dead_ticks.is_some_and(|ticks| scene.age(walker.since) >= ticks);
        let has_room = || !scene.guy_touches(walker.body()) && !scene.terrain().is_in_pit(walker.body());
        return if is_due && has_room() { walker.begin(WALK, scene.now()) } else { walker };
    }
    if scene.stomp_or_hurt(&walker, bounce_speed) {
        return walker.begin(STOMPED, scene.now());
    }
    let ride = scene.ride(&walker);
    if scene.mail.hurt {
        scene.cue(Cue::Stomp);
    }
    if scene.mail.hurt || ride.crushed || scene.terrain().is_in_pit(walker.body()) {
        return walker.begin(Mode::DEAD, scene.now());
    }
    scene.patrol(Entity { position: ride.body.min, ..walker }, speed)
}

/// Draws a walker with moving feet and frowning eyes. A dead one is a flat shape that fades away.
fn draw_walker(walker: &Entity, pen: &mut Pen) {
    let body = pen.body(walker);
    let palette = pen.palette;
    if walker.mode != WALK {
        let opacity = 1.0 - pen.age(walker.since) * 2.5;
        if opacity > 0.0 {
            pen.fill(body.part(-0.15, 0.75, 1.3, 0.25), palette.danger.faded(opacity));
        }
        return;
    }
    pen.fill(body.part(0.0, 0.0, 1.0, 0.82), palette.danger);

    let stride = [0.0, 1.0, 2.0, 1.0][pen.frame(walker, 4)];
    let left_foot = body.part(0.08, 0.8, 0.25, 0.2).moved(vec2(stride, 0.0));
    let right_foot = body.part(0.67, 0.8, 0.25, 0.2).moved(vec2(-stride, 0.0));
    pen.fill(left_foot, palette.danger);
    pen.fill(right_foot, palette.danger);

    let face = body.centre() + vec2(2.0 * f32::from(walker.facing), -1.5);
    for side in [-1.0, 1.0] {
        let eye = Rect::around(face + vec2(2.5 * side, 0.0), vec2(3.0, 2.0));
        let brow = Rect::around(face + vec2(3.5 * side, -1.5), vec2(2.0, 1.0));
        pen.fill(eye, palette.ground);
        pen.fill(brow, palette.ground);
    }
}
