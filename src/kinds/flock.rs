//! Fireflies that gather round the guy and follow him. Led to their home, they open doors as a key does.
//!
//! For the rules they are one small box. The boids are only drawn round it.

use glam::{I64Vec2, IVec2, Vec2};

use super::lock::Lock;
use crate::engine::Rect;
use crate::rules::{Aid, Area, Cue, Entity, FlockLook, Horizon, Kind, Mode, Part, Pen, Scene, TILE, pixels};

const FOLLOW: Mode = Mode::new("follow");
/// How near the guy must come to wake them, and how near home they must come to stay.
const NOTICE: IVec2 = IVec2::splat(2 * TILE);

pub fn kind() -> Kind {
    Kind::new("flock", &["count", "speed", "to", "tag"], |place| {
        let flock = place.floating([0.5, 0.5]);
        let boids = place.number("count", 40.0, 1.0..=2000.0)? as u32;
        let speed = place.speed("speed", 16.0)?;
        let home = place.value("to").map(|_| place.offset("to", [0.0; 2])).transpose()?;
        let home = home.map(|offset| flock.body().centre() + offset);
        let part = Part::new(
            flock,
            move |flock, scene| update(flock, speed, home, scene),
            move |flock, pen| draw(flock, home, pen),
        )
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .outlasts_death(|flock| flock.mode != Mode::IDLE)
        .points(Mode::TAKEN, 500)
        .cue_on(FOLLOW, Cue::Checkpoint)
        .cue_on(Mode::TAKEN, Cue::Key)
        .glow(|flock| if flock.mode == Mode::IDLE { 4 * TILE } else { 7 * TILE })
        .flock(FlockLook { boids, radius: 2 * TILE, hostile: false });
        let Some(home) = home else { return Ok(part.bystander()) };
        Ok(part.tag(Lock::of(place)?.tag).errand(move |flock| match flock.mode {
            Mode::IDLE => flock.body().grown(NOTICE),
            _ => Area::new(home + TILE * IVec2::Y, IVec2::ZERO).grown(NOTICE / 2),
        }))
    })
}

#[inline]
fn update(flock: Entity, speed: i32, home: Option<IVec2>, scene: &mut Scene) -> Entity {
    let near_home = |home: IVec2| (home - flock.body().centre()).abs().cmple(NOTICE).all();
    match (flock.mode, home) {
        (Mode::IDLE, _) if scene.guy_touches(flock.body().grown(NOTICE)) => flock.begin(FOLLOW, scene.now()),
        (FOLLOW, Some(home)) if near_home(home) => flock.begin(Mode::TAKEN, scene.now()),
        (FOLLOW, _) => fly(flock, scene.guy().body().centre() - TILE * IVec2::Y, speed),
        (Mode::TAKEN, Some(home)) => fly(flock, home, speed / 4),
        _ => flock,
    }
}

/// `flier` moved at most `speed` straight toward `target`, through anything.
#[inline]
pub fn fly(flier: Entity, target: IVec2, speed: i32) -> Entity {
    let way = I64Vec2::from(target - flier.body().centre());
    let distance = way.length_squared().isqrt().max(1);
    Entity { position: flier.position + (way * distance.min(speed.into()) / distance).as_ivec2(), ..flier }
}

/// Their home, a lantern that lights when they reach it.
fn draw(flock: &Entity, home: Option<IVec2>, pen: &mut Pen) {
    let Some(home) = home else { return };
    let (lantern, gold) = (Rect::around(pixels(home), Vec2::new(12.0, 14.0)), pen.palette.gold);
    let lit = if flock.mode == Mode::TAKEN { 0.9 } else { 0.15 + 0.1 * (pen.clock() * 3.0).sin() };
    pen.fill(lantern, gold.faded(lit));
    pen.outline(lantern, 1.5, gold);
    pen.outline(lantern.part(0.25, -0.3, 0.5, 0.4), 1.0, gold);
}
