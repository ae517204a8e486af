//! A flock: fireflies that gather round the player and follow them. Once led to their lantern, they act as a key.
//!
//! For the rules they are one small box. The fireflies are only drawn round that box.

use glam::{I64Vec2, IVec2, Vec2};

use super::tag::Tag;
use crate::engine::Rect;
use crate::rules::{
    Aid, Area, Cue, Entity, FlockLook, Horizon, Kind, Mode, Part, Pen, Placement, Problem, Scene, TILE, pixels,
};

const FOLLOW: Mode = Mode::new("follow");
/// How near the player must come to wake a flock, and how near its lantern the flock must come to stay there.
const NOTICE_DISTANCE: IVec2 = IVec2::splat(2 * TILE);
/// The flock follows a point this far above the player's centre.
const FOLLOW_HEIGHT: IVec2 = IVec2::new(0, TILE);

/// Returns the `flock` kind.
pub fn kind() -> Kind {
    Kind::new("flock", &["count", "speed", "to", "tag"], build_flock)
        .describe("Fireflies that follow the player. Leading them to their lantern opens doors, as a key would.")
        .help("count", "How many fireflies are drawn. This doesn't affect play.")
        .help("speed", "How fast they fly.")
        .help("to", "Where their lantern is, measured from the flock. With no lantern, they only follow.")
        .help("tag", "The tag of the doors, platforms and saws that it triggers.")
}

/// Builds a flock of fireflies, which follow the player and act as a key once they are led to their lantern. A flock
/// with no lantern is only decoration, and has no tag to open doors with.
fn build_flock(place: &Placement) -> Result<Part, Problem> {
    let flock = place.floating([0.5, 0.5]);
    let boids = place.number("count", 40.0, 1.0..=2000.0)? as u32;
    let speed = place.speed("speed", 16.0)?;
    let lantern = place.optional_offset("to")?.map(|offset| flock.body().centre() + offset);
    let update = move |flock: Entity, scene: &mut Scene| update_flock(flock, speed, lantern, scene);
    let part = Part::new(flock, update, move |flock, pen| draw_lantern(flock, lantern, pen))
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
    let Some(lantern) = lantern else { return Ok(part.bystander()) };

    // The search should first go to the flock to wake it, and then to just under the lantern.
    let next_target = move |flock: &Entity| match flock.mode {
        Mode::IDLE => flock.body().grown(NOTICE_DISTANCE),
        _ => Area::new(lantern + FOLLOW_HEIGHT, IVec2::ZERO).grown(NOTICE_DISTANCE / 2),
    };
    Ok(part.tag(Tag::read(place)?.name).errand(next_target))
}

/// Steps a flock of fireflies by one tick. It waits until the player is near, and then follows them. Once it is near
/// its `lantern`, it settles there and enters [`Mode::TAKEN`], as a collected key does. That unlocks whatever has its
/// tag.
#[inline]
fn update_flock(flock: Entity, speed: i32, lantern: Option<IVec2>, scene: &mut Scene) -> Entity {
    let is_near = |point: IVec2| (point - flock.body().centre()).abs().cmple(NOTICE_DISTANCE).all();
    match (flock.mode, lantern) {
        (Mode::IDLE, _) if scene.guy_touches(flock.body().grown(NOTICE_DISTANCE)) => flock.begin(FOLLOW, scene.now()),
        (FOLLOW, Some(lantern)) if is_near(lantern) => flock.begin(Mode::TAKEN, scene.now()),
        (FOLLOW, _) => fly_toward(flock, scene.guy().body().centre() - FOLLOW_HEIGHT, speed),
        (Mode::TAKEN, Some(lantern)) => fly_toward(flock, lantern, speed / 4),
        _ => flock,
    }
}

/// Moves the centre of `flier` straight toward `target` by at most `speed`, ignoring walls.
#[inline]
pub fn fly_toward(flier: Entity, target: IVec2, speed: i32) -> Entity {
    let to_target = I64Vec2::from(target - flier.body().centre());
    let distance = to_target.length_squared().isqrt().max(1);
    let step = to_target * distance.min(speed.into()) / distance;
    Entity { position: flier.position + step.as_ivec2(), ..flier }
}

/// Draws a flock's lantern, if it has one. The lantern flickers dimly until the flock reaches it, and then lights up.
fn draw_lantern(flock: &Entity, lantern: Option<IVec2>, pen: &mut Pen) {
    let Some(centre) = lantern else { return };
    let glass = Rect::around(pixels(centre), Vec2::new(12.0, 14.0));
    let handle = glass.part(0.25, -0.3, 0.5, 0.4);
    let gold = pen.palette.gold;
    let brightness = if flock.mode == Mode::TAKEN { 0.9 } else { 0.15 + 0.1 * (pen.clock() * 3.0).sin() };
    pen.fill(glass, gold.faded(brightness));
    pen.outline(glass, 1.5, gold);
    pen.outline(handle, 1.0, gold);
}
